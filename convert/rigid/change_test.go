package rigid_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/convert/rigid"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/gameobject"
)

// inUpdate runs one frame, and f in it.
func (y *yard) inUpdate(f func()) error {
	y.Tree().Add(gameobject.New("script", &script{func(o *gameobject.Object) { f(); o.Destroy() }}))
	return y.Step(1.0 / 60)
}

func TestComponentsThatAreAddedLaterAreBaked(t *testing.T) {
	y := newYard(t)
	ledge := y.add("ledge", 0, 0, round())
	y.step(2)
	saved, err := y.Save()
	require.NoError(t, err)
	require.NoError(t, y.Restore(saved))

	ledge, y.floor = y.Tree().Find(ledge.Name), y.Tree().Find("floor")
	require.NoError(t, y.inUpdate(func() {
		gameobject.Add(ledge, &rigid.GravityScale{})
		gameobject.Add(ledge, &rigid.Body{})
		rigid.BodyOf(ledge).Velocity.X = 60
		gameobject.Add(y.floor, &rigid.OneWay{})
	}))
	y.step(9)
	assert.InDelta(t, 10, ledge.Transform.Position.X, 1e-3)
	assert.Zero(t, ledge.Transform.Position.Y)
	assert.True(t, ecs.LookupOf[physics.OneWay](y.World()).Has(y.Entity(y.floor)))
}

func TestABodyIsPickedUpAndThrown(t *testing.T) {
	y := newYard(t)
	body, collider := &rigid.Body{}, round()
	hero, stone := y.add("hero", 0, 90, round(), &rigid.Body{}), y.add("stone", 50, 90, collider, body)
	y.step(2)
	require.NoError(t, y.inUpdate(func() {
		stone.SetEnabled(body, false)
		stone.SetEnabled(collider, false)
		require.NoError(t, stone.SetParent(hero))
		stone.Transform.Position = gameobject.Vec2{Y: -40}
		rigid.BodyOf(hero).Velocity.X = 60
	}))
	y.step(9)
	assert.InDelta(t, 10, stone.WorldPosition().X, 0.1)

	require.NoError(t, y.inUpdate(func() {
		require.NoError(t, stone.SetParentInPlace(nil))
		stone.SetEnabled(body, true)
		stone.SetEnabled(collider, true)
		rigid.BodyOf(stone).Velocity.X = -120
	}))
	y.step(9)
	assert.InDelta(t, -10, stone.Transform.Position.X, 0.1)
}

func TestAWriteToABodysTransformIsReportedAfterAnyChange(t *testing.T) {
	for name, change := range map[string]func(y *yard, o *gameobject.Object){
		"a new component": func(_ *yard, o *gameobject.Object) { gameobject.Add(o, &ear{}) },
		"a new parent":    func(y *yard, o *gameobject.Object) { require.NoError(t, o.SetParentInPlace(y.floor)) },
		"a restore": func(y *yard, _ *gameobject.Object) {
			saved, err := y.Save()
			require.NoError(t, err)
			require.NoError(t, y.Restore(saved))
		},
	} {
		y := newYard(t)
		ball := y.add("ball", 0, 0, round(), &rigid.Body{})
		y.step(2)
		change(y, ball)
		for o := range gameobject.All[*rigid.Body](y.Tree()) {
			o.Transform.Position.X = 50
		}
		assert.ErrorContains(t, y.Step(1.0/60), "the write is lost", name)
	}
}
