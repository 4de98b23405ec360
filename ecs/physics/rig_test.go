package physics_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/ecs/transform"
)

type vec = physics.Vec2

const (
	gravity = 10.0
	dt      = 1.0 / 60
)

var (
	schedule = ecs.NewSchedule(physics.Step())
	cube     = physics.Collider{Shape: physics.Box(1, 1), Friction: 0.6}
	ball     = physics.Collider{Shape: physics.Circle(0.5), Friction: 0.6}
)

// rig is a world under test, in metres, with Y up.
type rig struct {
	*ecs.World
	t      testing.TB
	faults ecs.Reader[physics.Fault]
}

func rigOf(t testing.TB, w *ecs.World) rig { return rig{w, t, ecs.ReaderOf[physics.Fault](w)} }

func outerSpace(t testing.TB) rig { return rigOf(t, ecs.NewWorld()) }

func sky(t testing.TB) rig {
	r := outerSpace(t)
	ecs.Resource[physics.Settings](r.World).Gravity.Y = -gravity
	return r
}

// field has a floor whose top is at y = 0.
func field(t testing.TB) (r rig, floor ecs.Entity) {
	r = sky(t)
	return r, r.fixed(physics.Collider{Shape: physics.Box(200, 2), Friction: 0.6}, 0, -1)
}

func (r rig) fixed(c physics.Collider, x, y float64, more ...any) ecs.Entity {
	e := r.Spawn(transform.Position{X: x, Y: y}, transform.Rotation{}, c)
	r.SetAny(e, more...)
	return e
}

func (r rig) loose(c physics.Collider, x, y float64, more ...any) ecs.Entity {
	return r.fixed(c, x, y, append([]any{physics.Dynamic(c.Shape, 1)}, more...)...)
}

func (r rig) body(e ecs.Entity) *physics.Body { return ecs.StoreOf[physics.Body](r.World).Edit(e) }

func (r rig) collider(e ecs.Entity) *physics.Collider {
	return ecs.StoreOf[physics.Collider](r.World).Edit(e)
}

func (r rig) at(e ecs.Entity) vec { return vec(ecs.LookupOf[transform.Position](r.World).Get(e)) }

func (r rig) angle(e ecs.Entity) float64 {
	return ecs.LookupOf[transform.Rotation](r.World).Get(e).Angle
}

// step fails on any fault.
func (r rig) step(steps int) {
	r.t.Helper()
	for range steps {
		schedule.Run(r.World)
		require.Empty(r.t, slices.Collect(r.faults.Read()))
	}
}

func near(t testing.TB, want, got vec, within float64) {
	t.Helper()
	assert.LessOrEqual(t, math.Hypot(want.X-got.X, want.Y-got.Y), within, "want %v, got %v", want, got)
}
