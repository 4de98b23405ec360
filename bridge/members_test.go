package bridge_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
)

// A sled is written as molt port would leave it, but each test gives its tree the systems.
type sled struct {
	speed int32
	then  func(o *gameobject.Object)
}

type sledSpeed struct{ speed int32 }

func (s *sled) Update(o *gameobject.Object, _ float64) {
	if s.then != nil {
		s.then(o)
	}
}

var sledSystems bridge.Systems

func (*sled) UpdateSystem() gameobject.System {
	return gameobject.SystemFor(func(members gameobject.Members[sled], dt float64) {
		for s, o := range bridge.Turns(members, sledSystems) {
			s.Update(o, dt)
		}
	})
}

var slide = ecs.Columns2("slide", func(t []gameobject.Transform, s []sledSpeed) {
	for i := range t {
		s[i].speed++
		t[i].Position.X += float64(s[i].speed)
	}
})

func sleds(count int, systems ...ecs.System) (tree *gameobject.Tree, objects []*gameobject.Object) {
	sledSystems, tree = bridge.NewSystems[sled](systems...).Mirror(sledSpeed{}), gameobject.NewTree()
	for range count {
		objects = append(objects, tree.Add(gameobject.New("sled", &sled{})))
	}
	return tree, objects
}

func distances(objects []*gameobject.Object) (xs []float64) {
	for _, o := range objects {
		xs = append(xs, o.Transform.Position.X)
	}
	return xs
}

func countSleds(tree *gameobject.Tree) int {
	return ecs.NewQuery(bridge.WorldOf(tree).ECS(), ecs.With[sledSpeed](), ecs.With[gameobject.Transform]()).Count()
}

func TestOnlyComponentsThatUpdateHaveEntities(t *testing.T) {
	tree, objects := sleds(5, slide)
	tree.Step(tick)
	assert.Equal(t, 5, countSleds(tree))

	objects[0].Destroy()
	objects[1].SetActive(false)
	objects[2].SetSuspended(gameobject.Get[*sled](objects[2]), true)
	gameobject.Remove[*sled](objects[4])
	gameobject.Add(objects[4], &sled{speed: 10})
	tree.Step(tick)
	assert.Equal(t, 2, countSleds(tree))
	assert.Equal(t, []float64{1, 1, 1, 3, 12}, distances(objects))

	tree.Clear()
	tree.Step(tick)
	assert.Zero(t, countSleds(tree))
}

func TestEachTreeHasItsOwnWorld(t *testing.T) {
	first, objects := sleds(2, slide)
	second, _ := sleds(3, slide)
	first.Step(tick)
	second.Step(tick)
	assert.Equal(t, []int{2, 3}, []int{countSleds(first), countSleds(second)})
	assert.Equal(t, []float64{1, 1}, distances(objects))
}

func TestASharedComponentIsUpdatedOnceForEachObject(t *testing.T) {
	tree, objects := sleds(0, slide)
	shared := &sled{}
	for range 3 {
		objects = append(objects, tree.Add(gameobject.New("sled", shared)))
	}
	tree.Step(tick)
	assert.Equal(t, []float64{1, 2, 3}, distances(objects))
}

func TestAnObjectThatGoesWithItsParentLosesItsTurn(t *testing.T) {
	tree, objects := sleds(3, slide)
	sledSystems = sledSystems.MayDestroy()
	tree.Step(tick)
	require.NoError(t, objects[2].SetParent(objects[0]))
	gameobject.Get[*sled](objects[0]).then = (*gameobject.Object).Destroy
	tree.Step(tick)
	assert.Equal(t, []float64{3, 3, 1}, distances(objects))
}

func TestAScheduleReachesComponentsAndDespawningDestroys(t *testing.T) {
	tree, objects := sleds(3)
	objects[1].Transform.Position.X = 100
	tree.Step(tick)
	bridge.WorldOf(tree).RunAll(ecs.NewSchedule(slide, ecs.DespawnIf(func(t gameobject.Transform) bool { return t.Position.X > 50 })))
	assert.Equal(t, []float64{1, 101, 1}, distances(objects))
	assert.EqualValues(t, 1, gameobject.Get[*sled](objects[0]).speed)

	gameobject.Get[*sled](objects[1]).then = func(*gameobject.Object) { t.Error("a despawned component was updated") }
	tree.Step(tick)
	assert.True(t, objects[1].Destroyed())
	assert.Equal(t, 2, tree.Len())
}

func TestTheSystemsOfAnotherTypeAreRefused(t *testing.T) {
	tree, _ := sleds(1)
	sledSystems = bridge.NewSystems[sledSpeed]()
	assert.PanicsWithValue(t, "bridge: a tree's bridge_test.sled components were given the systems of bridge_test.sledSpeed", func() { tree.Step(tick) })
}
