package gameobject_test

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/gameobject"
)

func family(t *testing.T) (tree *gameobject.Tree, body, arm, hand *gameobject.Object) {
	t.Helper()
	tree = gameobject.NewTree()
	body, arm, hand = gameobject.New("Body", &Mover{1}), gameobject.New("Arm"), gameobject.New("Hand", &Mover{2})
	require.NoError(t, hand.SetParent(arm))
	require.NoError(t, arm.SetParent(tree.Add(body)))
	return tree, body, arm, hand
}

func TestSearches(t *testing.T) {
	tree, body, arm, hand := family(t)
	hand.Tag = "grip"
	assert.Same(t, hand, tree.Find("Body/Arm/Hand"))
	assert.Nil(t, tree.Find("Body/Hand"))
	assert.Equal(t, "Body/Arm/Hand", hand.Path())
	assert.Equal(t, []*gameobject.Object{hand}, slices.Collect(tree.Tagged("grip")))
	assert.Same(t, gameobject.Get[*Mover](hand), gameobject.First(gameobject.InChildren[*Mover](arm)))
	assert.Same(t, gameobject.Get[*Mover](body), gameobject.First(gameobject.InParents[gameobject.Updater](arm)))
	assert.Len(t, maps.Collect(gameobject.All[*Mover](tree)), 2)
	assert.Nil(t, gameobject.Get[*Mover](arm))
}

type misdeclared struct{}

func (*misdeclared) Update() {}

func TestMistakesAreNamed(t *testing.T) {
	tree, body, _, hand := family(t)
	require.EqualError(t, body.SetParent(hand), `gameobject: making "Body/Arm/Hand" the parent of "Body" would make a cycle`)
	require.ErrorContains(t, body.SetParent(gameobject.New("Loose")), "not in the same tree")
	for message, mistake := range map[string]func(){
		"gameobject: a component must be a pointer that is not nil, got gameobject_test.Mover({0})":              func() { gameobject.Add(body, Mover{}) },
		`gameobject: "Body" already has a *gameobject_test.Mover: remove it first, or put the second on a child`: func() { gameobject.Add(body, &Mover{}) },
		"gameobject: components are pointers: ask for *gameobject_test.Mover, not gameobject_test.Mover":         func() { gameobject.Get[Mover](body) },
		`gameobject: "Body" is in a tree already: add a Clone of it`:                                             func() { tree.Add(body) },

		"gameobject: *gameobject_test.misdeclared.Update would never be called: declare it as Update(o *gameobject.Object, dt float64), or rename it": func() {
			gameobject.Add(body, &misdeclared{})
		},
	} {
		assert.PanicsWithValue(t, message, mistake)
	}
}

func TestTransformHierarchy(t *testing.T) {
	_, body, arm, hand := family(t)
	body.Transform = gameobject.Transform{Position: gameobject.Vec2{X: 10}, Rotation: math.Pi / 2, Scale: gameobject.Vec2{X: 2, Y: -2}}
	arm.Transform.Position.X, hand.Transform.Position.X = 1, 2
	assertAt := func(x, y float64) {
		t.Helper()
		got := hand.WorldPosition()
		assert.InDeltaSlice(t, []float64{x, y}, []float64{got.X, got.Y}, 1e-9)
	}
	assertAt(10, 6)
	require.True(t, hand.SetWorldPosition(gameobject.Vec2{X: 3, Y: 4}))
	assertAt(3, 4)

	require.NoError(t, hand.SetParentInPlace(nil))
	assertAt(3, 4)
	assert.InDeltaSlice(t, []float64{math.Pi / 2, 2, -2}, []float64{hand.Transform.Rotation, hand.Transform.Scale.X, hand.Transform.Scale.Y}, 1e-9)
	require.NoError(t, hand.SetParentInPlace(arm))
	assertAt(3, 4)

	body.Transform.Scale.X = 0
	assert.False(t, hand.SetWorldPosition(gameobject.Vec2{}))
	require.NoError(t, hand.SetParent(nil))
	require.ErrorContains(t, hand.SetParentInPlace(body), "scale is zero")
}

type links struct {
	child   *gameobject.Object
	outside *gameobject.Object
	movers  []gameobject.Updater
	scores  map[*gameobject.Object][]int
	prefab  gameobject.Prefab
}

func TestCloneRemapsWhatIsInsideAndSharesTheRest(t *testing.T) {
	_, body, arm, hand := family(t)
	original := gameobject.Add(arm, &links{
		child: hand, outside: body, movers: []gameobject.Updater{gameobject.Get[*Mover](hand)},
		scores: map[*gameobject.Object][]int{hand: {1}}, prefab: gameobject.Prefab{Root: arm},
	})
	clone := arm.Clone()
	got, clonedHand := gameobject.Get[*links](clone), clone.Find("Hand")

	assert.Nil(t, clone.Tree())
	assert.Same(t, clonedHand, got.child)
	assert.Same(t, gameobject.Get[*Mover](clonedHand), got.movers[0])
	assert.Same(t, body, got.outside)
	assert.Same(t, arm, got.prefab.Root)
	got.scores[clonedHand][0]++
	assert.Equal(t, []int{1}, original.scores[hand])
	assert.Same(t, gameobject.Get[*Mover](hand), original.movers[0])
}
