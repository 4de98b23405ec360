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
	"github.com/molt/molt/ecs/transform"
)

func TestSpace(t *testing.T) {
	const glass physics.Layers = 2
	r := outerSpace(t)
	mist := r.fixed(physics.Collider{Shape: physics.Circle(1), Trigger: true}, 2, 0)
	window := r.fixed(physics.Collider{Shape: physics.Box(1, 4), Layers: glass}, 5, 0)
	diamond := r.loose(cube, 9, 0, transform.Rotation{Angle: math.Pi / 4})
	r.fixed(physics.Collider{}, 1, 0)
	space := physics.NewSpace(r.World)
	assert.PanicsWithValue(t, "physics: this Space has not seen the world yet; call Refresh before each batch of questions",
		func() { space.Ray(vec{}, vec{1, 0}, physics.Filter{}) })
	space.Refresh()

	hit, _ := space.Ray(vec{}, vec{10, 0}, physics.Filter{})
	assert.Equal(t, physics.Hit{Entity: window, Point: vec{4.5, 0}, Normal: vec{-1, 0}, Fraction: 0.45}, hit)
	hit, _ = space.Ray(vec{}, vec{10, 0}, physics.Filter{Triggers: true})
	assert.Equal(t, mist, hit.Entity)
	hit, _ = space.Ray(vec{0, 0.2}, vec{10, 0.2}, physics.Filter{Ignore: glass})
	near(t, vec{9.2 - math.Sqrt(0.5), 0.2}, hit.Point, 1e-9)
	for _, to := range []vec{{4, 0}, {}, {math.NaN(), 0}} {
		_, ok := space.Ray(vec{}, to, physics.Filter{})
		assert.False(t, ok)
	}

	assert.Equal(t, []ecs.Entity{diamond}, slices.Collect(space.At(vec{9.6, 0}, physics.Filter{})))
	assert.Empty(t, slices.Collect(space.At(vec{9.45, 0.45}, physics.Filter{})))
	assert.ElementsMatch(t, []ecs.Entity{window, diamond}, slices.Collect(space.Overlapping(physics.Box(0.1, 4), vec{7, 0}, math.Pi/2, physics.Filter{})))
	assert.Empty(t, slices.Collect(space.Overlapping(physics.Box(0.1, 4), vec{7, 0}, 0, physics.Filter{})))
	assert.Panics(t, func() { _ = slices.Collect(space.Overlapping(physics.Circle(-1), vec{}, 0, physics.Filter{})) })

	r.Despawn(diamond)
	space.Refresh()
	assert.Empty(t, slices.Collect(space.At(vec{9, 0}, physics.Filter{})))
}

func TestSpaceInASystem(t *testing.T) {
	r, floor := field(t)
	var below physics.Hit
	ecs.NewSchedule(ecs.NewSystem("look", func(s *ecs.Setup) func() {
		space := physics.NewSpace(s)
		return func() {
			space.Refresh()
			below, _ = space.Ray(vec{0, 5}, vec{0, -5}, physics.Filter{})
		}
	})).Run(r.World)
	assert.Equal(t, floor, below.Entity)
}

func TestRayFindsTheNearestOfMany(t *testing.T) {
	random, r := rand.New(rand.NewPCG(1, 1)), outerSpace(t)
	point := func() vec { return vec{1e5 + 100*random.Float64(), 100 * random.Float64()} }
	centers := map[ecs.Entity]vec{}
	for range 700 {
		at := point()
		centers[r.fixed(ball, at.X, at.Y)] = at
	}
	space := physics.NewSpace(r.World)
	space.Refresh()
	for range 300 {
		from, to := point(), point()
		length := math.Hypot(to.X-from.X, to.Y-from.Y)
		want, nearest := ecs.Entity{}, length
		for e, c := range centers {
			along := ((c.X-from.X)*(to.X-from.X) + (c.Y-from.Y)*(to.Y-from.Y)) / length
			aside := ((c.X-from.X)*(to.Y-from.Y) - (c.Y-from.Y)*(to.X-from.X)) / length
			if d := along - math.Sqrt(0.25-aside*aside); d >= 0 && d < nearest {
				want, nearest = e, d
			}
		}
		hit, _ := space.Ray(from, to, physics.Filter{})
		require.Equal(t, want, hit.Entity)
	}
}
