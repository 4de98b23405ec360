package physics_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/ecs/transform"
)

func (r rig) space() *physics.Space {
	space := physics.NewSpace(r.World)
	space.Refresh()
	return space
}

func TestCastStopsWhereOverlapBegins(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	shapes := []physics.Shape{physics.Circle(5), physics.Box(20, 3), physics.Polygon(vec{0, 0}, vec{12, 1}, vec{3, 9})}
	hits := 0
	for range 300 {
		r := outerSpace(t)
		for range 4 {
			r.fixed(physics.Collider{Shape: pick(random, shapes...)}, 60*random.Float64()-30, 60*random.Float64()-30, transform.Rotation{Angle: 7 * random.Float64()})
		}
		space, shape, angle := r.space(), pick(random, shapes...), 7*random.Float64()
		from, to := vec{-80, 30 * random.NormFloat64()}, vec{80, 30 * random.NormFloat64()}
		overlaps := func(share float64) bool {
			at := vec{from.X + share*(to.X-from.X), from.Y + share*(to.Y-from.Y)}
			return len(slices.Collect(space.Overlapping(shape, at, angle, physics.Filter{}))) > 0
		}
		hit, ok := space.Cast(shape, from, to, angle, physics.Filter{})
		if ok {
			hits++
			require.True(t, overlaps(hit.Fraction+1e-6))
			require.Contains(t, slices.Collect(space.Overlapping(physics.Circle(0.5), hit.Point, 0, physics.Filter{})), hit.Entity)
			require.Negative(t, hit.Normal.X*(to.X-from.X)+hit.Normal.Y*(to.Y-from.Y))
		} else {
			hit.Fraction = 1
		}
		for share := hit.Fraction - 1e-6; share > 0; share -= 0.01 {
			require.False(t, overlaps(share))
		}
	}
	assert.Greater(t, hits, 150)
}

func TestCastOfAPlayerWhoStandsOnTiles(t *testing.T) {
	for _, shape := range figures {
		for _, sunk := range []float64{0, 0.05} {
			r, from := level(t), vec{3, 12 - sunk}
			r.pave(16, 2)
			wall, filter := r.fixed(physics.Collider{Shape: physics.Box(16, 64)}, 208, 32), physics.Filter{Except: r.upright(shape, from.X, from.Y)}
			r.fixed(physics.Collider{Shape: physics.Box(100, 4)}, 0, 48, upward)
			space := r.space()

			hit, _ := space.Cast(shape, from, vec{403, from.Y}, 0, filter)
			assert.Equal(t, wall, hit.Entity)
			near(t, vec{200, from.Y}, hit.Point, 0.05)
			near(t, vec{-1, 0}, hit.Normal, 1e-9)
			assert.InDelta(t, 197-shape.Radius-shape.Size.X/2, 400*hit.Fraction, 1e-9)

			hit, grounded := space.Cast(shape, from, vec{3, from.Y - 1}, 0, filter)
			assert.True(t, grounded)
			assert.Zero(t, hit.Fraction)
			near(t, vec{0, 1}, hit.Normal, 1e-9)

			_, blocked := space.Cast(shape, from, vec{3, 100}, 0, filter)
			assert.False(t, blocked)
			_, blocked = space.Ray(from, vec{3, 100}, filter)
			assert.False(t, blocked)
			hit, _ = space.Cast(shape, vec{3, 100}, from, 0, filter)
			near(t, vec{3, 50}, hit.Point, 1e-9)

			_, blocked = space.Cast(shape, from, vec{math.NaN(), 0}, 0, filter)
			assert.False(t, blocked)
		}
	}
}

func TestCastAlongAFloorHitsTheFootOfARamp(t *testing.T) {
	for _, shape := range figures {
		for _, rise := range []float64{4, 16, 40} {
			for _, sunk := range []float64{0, 0.01} {
				r := level(t)
				r.pave(16, 2)
				ramp := r.fixed(physics.Collider{Shape: physics.Polygon(vec{}, vec{16, 0}, vec{16, rise})}, 32, 0)
				hit, _ := r.space().Cast(shape, vec{0, 12 - sunk}, vec{100, 12 - sunk}, 0, physics.Filter{})
				assert.Equal(t, ramp, hit.Entity)
				near(t, vec{-rise / math.Hypot(16, rise), 16 / math.Hypot(16, rise)}, hit.Normal, 1e-9)
			}
		}
	}
}
