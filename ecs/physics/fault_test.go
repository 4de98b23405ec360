package physics_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/ecs/physics/internal/scenes"
	"github.com/molt/molt/ecs/transform"
)

func TestBadDataIsNamedAndDoesNotSpread(t *testing.T) {
	nan := math.NaN()
	shaped := func(s physics.Shape) physics.Collider { return physics.Collider{Shape: s} }
	clean := rigOf(t, scenes.Heap(6, 6))
	clean.step(40)

	for _, c := range []struct {
		bad   any
		cause string
	}{
		{transform.Position{X: nan}, "Position is {NaN 0}"},
		{transform.Rotation{Angle: math.Inf(1)}, "Rotation is +Inf"},
		{transform.Scale{X: 1}, "at scale {1 0} is degenerate"},
		{transform.Scale{X: nan, Y: 1}, "Scale is {NaN 1}"},
		{physics.GravityScale(nan), "GravityScale is NaN"},
		{physics.Dynamic(cube.Shape, -2), "Body.InverseMass is {-0.5 -0.5}: give the body a positive mass"},
		{physics.Dynamic(cube.Shape, 0), "Body.InverseMass is {+Inf +Inf}"},
		{physics.Body{InverseInertia: nan}, "Body.InverseInertia is NaN"},
		{physics.Body{Velocity: vec{1e30, 0}}, "Body.Velocity is {1e+30 0}"},
		{physics.Body{Spin: nan}, "Body.Spin is NaN"},
		{physics.Body{Acceleration: vec{0, nan}}, "Body.Acceleration is {0 NaN}"},
		{physics.Body{Damping: -1}, "Body.Damping is -1"},
		{physics.Collider{Shape: cube.Shape, Friction: -1}, "Collider.Friction is -1"},
		{physics.Collider{Shape: cube.Shape, Restitution: 2}, "Collider.Restitution is 2: keep it between 0 and 1"},
		{transform.Velocity{X: 3}, "the transform.Velocity {3 0}: set Body.Velocity"},
		{physics.OneWay{}, "only a static or kinematic collider can be one-way"},
		{physics.OneWay{Up: vec{nan, 0}}, "OneWay.Up is {NaN 0}"},
		{physics.Collider{}, "just one of"},
		{shaped(physics.Shape{Radius: 1, Size: vec{1, 1}}), "just one of"},
		{shaped(physics.Circle(-1)), "degenerate"},
		{shaped(physics.Circle(nan)), "degenerate"},
		{shaped(physics.Box(1, 0)), "degenerate"},
		{shaped(physics.Box(nan, 1)), "degenerate"},
		{shaped(physics.Box(-1, -1)), "degenerate"},
		{shaped(physics.Polygon(vec{0, 0}, vec{1, 1})), "has 2 points"},
		{shaped(physics.Polygon(make([]vec, 33)...)), "has 33 points"},
		{shaped(physics.Polygon(vec{0, 0}, vec{1, 1}, vec{2, 2})), "no area"},
		{shaped(physics.Polygon(vec{0, 0}, vec{1, nan}, vec{2, 2})), "a point of the polygon is {1 NaN}"},
		{shaped(physics.Polygon(vec{0, 0}, vec{4, 0}, vec{1, 1}, vec{0, 4})), "not convex"},
	} {
		t.Run(c.cause, func(t *testing.T) {
			r := rigOf(t, scenes.Heap(6, 6))
			culprit := scenes.Crate(r.World, 40, 20, 0)
			r.SetAny(culprit, c.bad, ecs.Name("culprit"))
			for range 40 {
				schedule.Run(r.World)
			}
			faults := slices.Collect(r.faults.Read())
			require.Len(t, faults, 40)
			require.ErrorContains(t, faults[0], "physics: entity "+culprit.String()+` ("culprit"): `)
			require.ErrorContains(t, faults[0], c.cause)
			r.Despawn(culprit)
			assert.Equal(t, scenes.Digest(clean.World), scenes.Digest(r.World))
		})
	}
}

func TestBadHierarchiesAreFaults(t *testing.T) {
	r := sky(t)
	car, lost := r.loose(cube, 0, 0), r.Spawn(transform.Position{X: math.NaN()})
	wheel, bumper, orphan := r.loose(ball, 1, 0), r.fixed(cube, -1, 0), r.loose(ball, 0, 0)
	require.NoError(t, r.SetParent(wheel, car))
	require.NoError(t, r.SetParent(bumper, car))
	require.NoError(t, r.SetParent(orphan, lost))
	schedule.Run(r.World)

	causes := map[ecs.Entity]string{}
	for fault := range r.faults.Read() {
		causes[fault.Entity] = fault.Cause
	}
	assert.Len(t, causes, 3)
	assert.Contains(t, causes[wheel], "so has its ancestor "+car.String())
	assert.Contains(t, causes[bumper], "is a dynamic body")
	assert.Contains(t, causes[orphan], "under its parent "+lost.String())
}

func TestBadSettingsStopTheStep(t *testing.T) {
	r := sky(t)
	e := r.loose(cube, 0, 1)
	ecs.Resource[physics.Settings](r.World).Gravity.X = math.NaN()
	schedule.Run(r.World)
	faults := slices.Collect(r.faults.Read())
	require.Len(t, faults, 1)
	require.ErrorContains(t, faults[0], "physics: Settings.Gravity is {NaN -10}")
	assert.Equal(t, vec{0, 1}, r.at(e))
}

func TestExtremeDataStaysFinite(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	power := func(low, high float64) float64 { return math.Pow(10, low+random.Float64()*(high-low)) }
	for range 100 {
		r := sky(t)
		var all []ecs.Entity
		for i := range 12 {
			shape := []physics.Shape{physics.Circle(power(-5, 8)), physics.Box(power(-5, 8), power(-5, 8))}[i%2]
			body := physics.Dynamic(shape, power(-6, 20))
			body.Velocity, body.Spin = vec{power(-30, 9), -power(-30, 9)}, power(-30, 9)
			collider := physics.Collider{Shape: shape, Friction: power(-3, 9), Restitution: random.Float64()}
			all = append(all, r.fixed(collider, power(-5, 5), power(-5, 5), body))
		}
		for range 20 {
			schedule.Run(r.World)
		}
		for _, e := range all {
			total := r.at(e).X + r.at(e).Y + r.angle(e) + r.body(e).Velocity.X + r.body(e).Velocity.Y + r.body(e).Spin
			require.False(t, math.IsNaN(total) || math.IsInf(total, 0))
		}
	}
}
