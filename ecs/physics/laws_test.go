package physics_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/ecs/transform"
)

func TestFreeFall(t *testing.T) {
	r := sky(t)
	stone, feather, balloon := r.loose(ball, 0, 0), r.Spawn(physics.Dynamic(ball.Shape, 0.001)), r.loose(ball, 9, 0, physics.GravityScale(-0.5))
	r.body(stone).Velocity.X = 0.1
	r.step(120)

	const seconds, substep = 2, dt / 4
	drop := gravity * seconds * (seconds + substep) / 2 // each substep moves at its final speed
	near(t, vec{0.2, -drop}, r.at(stone), 1e-3)
	near(t, vec{0, -drop}, r.at(feather), 1e-3)
	near(t, vec{9, drop / 2}, r.at(balloon), 1e-3)
	assert.InDelta(t, -gravity*seconds, r.body(stone).Velocity.Y, 1e-3)
	assert.Equal(t, 0.1, r.body(stone).Velocity.X)
}

func TestDampingDecaysExponentially(t *testing.T) {
	r := outerSpace(t)
	e := r.Spawn(physics.Body{Velocity: vec{8, 0}, Spin: 3, Damping: 1, SpinDamping: 0.5})
	r.step(120)
	assert.InEpsilon(t, 8*math.Exp(-2), r.body(e).Velocity.X, 0.01)
	assert.InEpsilon(t, 3*math.Exp(-1), r.body(e).Spin, 0.01)
}

func TestElasticHitHeadOn(t *testing.T) {
	for _, shape := range []physics.Shape{ball.Shape, cube.Shape} {
		r, elastic := outerSpace(t), physics.Collider{Shape: shape, Restitution: 1}
		light, heavy := r.loose(elastic, -3.03, 0), r.fixed(elastic, 0, 0, physics.Dynamic(shape, 3))
		r.body(light).Velocity.X = 8
		r.step(60)
		near(t, vec{8 * (1 - 3) / 4.0, 0}, r.body(light).Velocity, 1e-4)
		near(t, vec{8 * 2 / 4.0, 0}, r.body(heavy).Velocity, 1e-4)
		assert.InDelta(t, 0, r.body(heavy).Spin, 1e-4)
	}
}

func TestElasticHitOffCentreKeepsMomentumAndEnergy(t *testing.T) {
	triangle := physics.Polygon(vec{-0.5, -0.4}, vec{0.7, -0.2}, vec{-0.2, 0.6})
	for _, shapes := range [][2]physics.Shape{{ball.Shape, ball.Shape}, {ball.Shape, cube.Shape}, {cube.Shape, triangle}} {
		r := outerSpace(t)
		a := r.loose(physics.Collider{Shape: shapes[0], Restitution: 1}, -3, 0.45)
		b := r.fixed(physics.Collider{Shape: shapes[1]}, 0, 0, physics.Dynamic(shapes[1], 2), transform.Rotation{Angle: 0.3})
		r.body(a).Velocity.X = 5
		r.step(90)

		var momentum vec
		var angular, energy float64
		for _, e := range []ecs.Entity{a, b} {
			v, spin, at := r.body(e).Velocity, r.body(e).Spin, r.at(e)
			mass, inertia := 1/r.body(e).InverseMass.X, 1/r.body(e).InverseInertia
			momentum = vec{momentum.X + mass*v.X, momentum.Y + mass*v.Y}
			angular += mass*(at.X*v.Y-at.Y*v.X) + inertia*spin
			energy += (mass*(v.X*v.X+v.Y*v.Y) + inertia*spin*spin) / 2
		}
		assert.Greater(t, r.body(b).Velocity.X, 1.0)
		near(t, vec{5, 0}, momentum, 1e-4)
		assert.InEpsilon(t, -0.45*5, angular, 0.05) // the bounce comes at the end of the step, a little way on
		assert.InEpsilon(t, 12.5, energy, 1e-3)
	}
}

func TestGlancingHitLeavesAlongTheLineOfCentres(t *testing.T) {
	for _, speed := range []float64{2, 30, 500} {
		r, elastic := outerSpace(t), physics.Collider{Shape: ball.Shape, Restitution: 1}
		cue, target := r.loose(elastic, -2.9, -0.5), r.loose(elastic, 0, 0)
		r.body(cue).Velocity.X = speed
		r.step(90)
		assert.InDelta(t, math.Pi/6, math.Atan2(r.body(target).Velocity.Y, r.body(target).Velocity.X), 0.002, "speed %v", speed)
	}
}

func TestBoxSlidesBeyondTheAngleOfFriction(t *testing.T) {
	slide := func(angle float64) float64 {
		r, tilt := sky(t), transform.Rotation{Angle: angle}
		r.fixed(physics.Collider{Shape: physics.Box(100, 2), Friction: 0.6}, 0, 0, tilt)
		box := r.loose(cube, -1.5*math.Sin(angle), 1.5*math.Cos(angle), tilt)
		r.step(180)
		return math.Hypot(r.body(box).Velocity.X, r.body(box).Velocity.Y)
	}
	const degree = math.Pi / 180
	limit := math.Atan(0.6)
	assert.Less(t, slide(limit-degree/4), 1e-4)
	for _, angle := range []float64{limit + degree/4, limit + 10*degree} {
		assert.InEpsilon(t, 3*gravity*(math.Sin(angle)-0.6*math.Cos(angle)), slide(angle), 0.05)
	}
}

func TestDiscRollsDownASlopeWithoutSlipping(t *testing.T) {
	const angle = 0.3
	r := sky(t)
	r.fixed(physics.Collider{Shape: physics.Box(100, 2), Friction: 0.6}, 0, 0, transform.Rotation{Angle: angle})
	disc := r.loose(ball, -1.5*math.Sin(angle), 1.5*math.Cos(angle))
	r.step(120)
	assert.InEpsilon(t, 2*gravity*math.Sin(angle)*2/3, r.body(disc).Spin*0.5, 0.005)
}

func TestBounceHeight(t *testing.T) {
	for _, shape := range []physics.Shape{ball.Shape, cube.Shape} {
		for _, restitution := range []float64{0.3, 0.7, 1} {
			r, _ := field(t)
			e := r.loose(physics.Collider{Shape: shape, Restitution: restitution}, 0, 10.5)
			for r.body(e).Velocity.Y <= 0 {
				r.step(1)
			}
			for r.body(e).Velocity.Y > 0 {
				r.step(1)
			}
			assert.InEpsilon(t, 10*restitution*restitution, r.at(e).Y-0.5, 0.015)
			assert.InDelta(t, 0, r.angle(e), 1e-3)
		}
	}
}

func TestPerfectBounceKeepsItsHeight(t *testing.T) {
	for _, shape := range []physics.Shape{physics.Circle(8), physics.Box(16, 16)} {
		for _, height := range []float64{10, 100, 777} {
			r := level(t)
			r.pave(16, 1)
			e, peak := r.loose(physics.Collider{Shape: shape, Restitution: 1}, 3, height+8), 0.0
			r.body(e).InverseInertia = 0
			r.step(3600)
			for range 240 {
				r.step(1)
				peak = max(peak, r.at(e).Y-8)
			}
			assert.InEpsilon(t, height, peak, 0.005)
		}
	}
}

// tower stacks boxes of 16 pixels, each a little above the last and off it by shift(i).
func tower(t *testing.T, boxes int, shift func(i int) float64) (r rig, top ecs.Entity) {
	r = level(t)
	r.fixed(physics.Collider{Shape: physics.Box(2000, 20), Friction: 0.6}, 0, -10)
	for i := range boxes {
		top = r.loose(physics.Collider{Shape: physics.Box(16, 16), Friction: 0.6}, shift(i), 8+16.5*float64(i))
	}
	return r, top
}

func TestTowerStands(t *testing.T) {
	for _, boxes := range []int{20, 30} {
		r, top := tower(t, boxes, func(i int) float64 { return float64(i*7%5-2) / 2 })
		want := vec{r.at(top).X, float64(16*boxes - 8)}
		r.step(3600)
		near(t, want, r.at(top), 0.01*want.Y)
		near(t, vec{}, r.body(top).Velocity, 0.05)
	}
}

func TestStraightTowerOfIceStands(t *testing.T) {
	r := level(t)
	r.pave(16, 1)
	var top ecs.Entity
	for i := range 20 {
		top = r.loose(tile, 5, 8+16*float64(i))
	}
	r.step(3600)
	near(t, vec{5, 312}, r.at(top), 2)
}

func TestTowerThatLeansTooFarFalls(t *testing.T) {
	r, top := tower(t, 20, func(i int) float64 { return float64(i) })
	r.step(300)
	assert.Less(t, r.at(top).Y, 100.0)
}

func TestBouncingEnds(t *testing.T) {
	r, _ := field(t)
	e := r.loose(physics.Collider{Shape: ball.Shape, Restitution: 0.6}, 0, 3)
	r.step(300)
	near(t, vec{}, r.body(e).Velocity, 1e-4)
	near(t, vec{0, 0.5}, r.at(e), 1e-3)
}

func TestPyramidStandsForAMinute(t *testing.T) {
	const rows = 20
	r, _ := field(t)
	start := map[ecs.Entity]vec{}
	for row := range rows {
		for column := range rows - row {
			at := vec{float64(column) + float64(row)/2, float64(row) + 0.5}
			start[r.loose(cube, at.X, at.Y)] = at
		}
	}
	r.step(60 * 60)
	for e, at := range start {
		near(t, at, r.at(e), 0.02)
		near(t, vec{}, r.body(e).Velocity, 1e-3)
	}
}

func TestForces(t *testing.T) {
	// A box of 3 by 1 and mass 6 has a moment of inertia of 5.
	for name, c := range map[string]struct {
		push     func(*physics.Body)
		velocity vec
		spin     float64
	}{
		"force":           {func(b *physics.Body) { b.AddForce(vec{360, 0}); b.AddForce(vec{0, 720}) }, vec{1, 2}, 0},
		"acceleration":    {func(b *physics.Body) { b.AddAcceleration(vec{60, 120}) }, vec{1, 2}, 0},
		"impulse":         {func(b *physics.Body) { b.AddImpulse(vec{6, 12}) }, vec{1, 2}, 0},
		"velocity":        {func(b *physics.Body) { b.AddVelocity(vec{1, 2}) }, vec{1, 2}, 0},
		"torque":          {func(b *physics.Body) { b.AddTorque(600) }, vec{}, 2},
		"angular impulse": {func(b *physics.Body) { b.AddAngularImpulse(10) }, vec{}, 2},
		"impulse at":      {func(b *physics.Body) { b.AddImpulseAt(vec{6, 12}, vec{1.5, 0.5}) }, vec{1, 2}, 3},
	} {
		t.Run(name, func(t *testing.T) {
			r := outerSpace(t)
			free, locked := r.Spawn(physics.Dynamic(physics.Box(3, 1), 6)), r.Spawn(physics.Body{InverseMass: vec{0, 1.0 / 6}})
			c.push(r.body(free))
			c.push(r.body(locked))
			r.step(3) // a force lasts for one
			near(t, c.velocity, r.body(free).Velocity, 1e-5)
			assert.InDelta(t, c.spin, r.body(free).Spin, 1e-5)
			near(t, vec{0, c.velocity.Y}, r.body(locked).Velocity, 1e-5)
			assert.Zero(t, r.body(locked).Spin)
		})
	}
}
