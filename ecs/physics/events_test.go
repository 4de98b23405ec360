package physics_test

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/ecs/physics/internal/scenes"
)

func TestContactBeginsOnceAndEndsOnce(t *testing.T) {
	r, floor := field(t)
	contacts, touching := ecs.ReaderOf[physics.Contact](r.World), physics.Touching(r.World)
	box := r.loose(cube, 3, 5.5)
	r.step(120)

	landed := slices.Collect(contacts.Read())
	require.Len(t, landed, 1)
	assert.Equal(t, []any{floor, box, true}, []any{landed[0].A, landed[0].B, landed[0].Began})
	near(t, vec{3, 0}, landed[0].Point, 0.01)
	near(t, vec{0, 1}, landed[0].Normal, 1e-6)
	assert.InEpsilon(t, math.Sqrt(2*gravity*5), landed[0].Impulse, 0.03)
	assert.Equal(t, map[ecs.Entity]ecs.Entity{floor: box}, maps.Collect(touching))

	r.Despawn(box)
	r.step(1)
	assert.Equal(t, []physics.Contact{{A: floor, B: box}}, slices.Collect(contacts.Read()))
	assert.Empty(t, maps.Collect(touching))
}

func TestTrigger(t *testing.T) {
	for _, speed := range []float64{5, 900} {
		r := outerSpace(t)
		triggers := ecs.ReaderOf[physics.Trigger](r.World)
		shot := r.loose(ball, -4, 0)
		gate := r.fixed(physics.Collider{Shape: physics.Box(0.1, 4), Trigger: true}, 0, 0)
		r.fixed(cube, 0, 2) // static, so the gate does not report it
		r.fixed(physics.Collider{Shape: cube.Shape}, 4, 0)
		r.fixed(physics.Collider{Shape: cube.Shape, Trigger: true}, 6, 0) // out of reach behind that
		r.body(shot).Velocity.X = speed
		r.step(120)
		assert.Equal(t, []physics.Trigger{{gate, shot, true}, {gate, shot, false}}, slices.Collect(triggers.Read()))
		near(t, vec{3, 0}, r.at(shot), 0.02)
	}
}

func TestTriggerUnderABodyIgnoresIt(t *testing.T) {
	r, floor := field(t)
	triggers := ecs.ReaderOf[physics.Trigger](r.World)
	player, foot := r.loose(cube, 0, 2), r.fixed(physics.Collider{Shape: physics.Circle(0.2), Trigger: true}, 0, -0.5)
	require.NoError(t, r.SetParent(foot, player))
	r.step(90)
	assert.Equal(t, []physics.Trigger{{foot, floor, true}}, slices.Collect(triggers.Read()))
}

func TestTwoTriggersEachHearOfTheOther(t *testing.T) {
	for _, speed := range []float64{5, 900} {
		r, sensor := outerSpace(t), physics.Collider{Shape: cube.Shape, Trigger: true}
		triggers := ecs.ReaderOf[physics.Trigger](r.World)
		pickup, hitBox := r.fixed(sensor, 0, 0), r.fixed(sensor, -4, 0, physics.Body{Velocity: vec{speed, 0}})
		r.step(120)
		want := []physics.Trigger{{pickup, hitBox, true}, {hitBox, pickup, true}, {pickup, hitBox, false}, {hitBox, pickup, false}}
		assert.Equal(t, want, slices.Collect(triggers.Read()))
	}
}

func TestStruckBodySetsOffATriggerThatItPasses(t *testing.T) {
	r := outerSpace(t)
	triggers := ecs.ReaderOf[physics.Trigger](r.World)
	gate, target := r.fixed(physics.Collider{Shape: physics.Box(0.1, 4), Trigger: true}, 2, 0), r.loose(ball, 0, 0)
	r.body(r.loose(ball, -1.5, 0)).Velocity.X = 900
	r.step(2)
	assert.Contains(t, slices.Collect(triggers.Read()), physics.Trigger{Trigger: gate, Other: target, Began: true})
}

func TestTriggerUnderABodyStopsWithIt(t *testing.T) {
	r, sensor := outerSpace(t), physics.Collider{Shape: cube.Shape, Trigger: true}
	triggers := ecs.ReaderOf[physics.Trigger](r.World)
	player, hurtBox := r.loose(cube, 0, 0), r.fixed(sensor, 0, 0)
	require.NoError(t, r.SetParent(hurtBox, player))
	r.fixed(physics.Collider{Shape: cube.Shape, Layers: 2}, 3, 0)
	r.collider(hurtBox).Ignore = 2
	r.fixed(sensor, 5, 0) // behind the wall
	r.body(player).Velocity.X = 900
	r.step(2)
	assert.Empty(t, slices.Collect(triggers.Read()))
}

func TestEventsAddUpToWhatTouches(t *testing.T) {
	r := rigOf(t, scenes.Medley(300))
	contacts, open := ecs.ReaderOf[physics.Contact](r.World), map[[2]ecs.Entity]bool{}
	for range 150 {
		r.step(1)
		for c := range contacts.Read() {
			pair := [2]ecs.Entity{c.A, c.B}
			require.NotEqual(t, open[pair], c.Began)
			open[pair] = c.Began
		}
	}
	maps.DeleteFunc(open, func(_ [2]ecs.Entity, began bool) bool { return !began })
	touching := map[[2]ecs.Entity]bool{}
	for a, b := range physics.Touching(r.World) {
		touching[[2]ecs.Entity{a, b}] = true
	}
	assert.Greater(t, len(touching), 300)
	assert.Equal(t, touching, open)
}
