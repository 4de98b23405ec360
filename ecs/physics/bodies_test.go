package physics_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/ecs/transform"
)

func TestLockedAxesHoldAgainstContacts(t *testing.T) {
	r := sky(t)
	r.fixed(physics.Collider{Shape: physics.Box(20, 1)}, 0, 0, transform.Rotation{Angle: 0.5})
	piston, bead := r.loose(cube, 0, 3), r.loose(cube, -30, 5)
	r.body(piston).InverseMass.X, r.body(piston).InverseInertia = 0, 0
	r.body(bead).InverseMass.Y = 0
	r.loose(ball, -30, 7) // lands squarely on the bead
	r.step(120)

	assert.Zero(t, r.at(piston).X)
	assert.Zero(t, r.angle(piston))
	assert.InDelta(t, 0.5+0.5*math.Tan(0.5)+0.5/math.Cos(0.5), r.at(piston).Y, 0.01)
	assert.Equal(t, 5.0, r.at(bead).Y)
}

func TestKinematicPlatformCarriesAndIsNotPushed(t *testing.T) {
	r := sky(t)
	platform := r.fixed(physics.Collider{Shape: physics.Box(8, 1), Friction: 1}, 0, 0, physics.Body{Velocity: vec{1, 0.5}})
	r.fixed(cube, -3, 0) // which it passes through
	box := r.loose(cube, 0, 1)
	r.step(120)
	assert.Equal(t, vec{1, 0.5}, r.body(platform).Velocity)
	near(t, vec{2, 1}, r.at(platform), 1e-5)
	near(t, vec{1, 0.5}, r.body(box).Velocity, 1e-3)
}

func TestMovedStaticColliderCollidesWhereItIs(t *testing.T) {
	r := sky(t)
	shelf := r.fixed(physics.Collider{Shape: physics.Box(3, 1)}, 0, 0)
	left, right := r.loose(cube, 0, 1), r.loose(cube, 10, 8)
	r.step(30)
	*ecs.StoreOf[transform.Position](r.World).Edit(shelf) = transform.Position{X: 10, Y: 2}
	r.step(90)
	assert.Less(t, r.at(left).Y, -5.0)
	near(t, vec{10, 3}, r.at(right), 0.01)
}

func TestLayers(t *testing.T) {
	const ghosts physics.Layers = 1 << 3
	r, floor := field(t)
	r.collider(floor).Ignore = ghosts
	ignored := r.loose(physics.Collider{Shape: cube.Shape, Layers: ghosts}, 0, 1)
	ignoring := r.loose(physics.Collider{Shape: cube.Shape, Ignore: physics.DefaultLayer}, 3, 1)
	other := r.loose(physics.Collider{Shape: cube.Shape, Layers: 1 << 4, Ignore: ghosts}, 6, 1)
	r.step(90)
	assert.Less(t, r.at(ignored).Y, -5.0)
	assert.Less(t, r.at(ignoring).Y, -5.0)
	near(t, vec{6, 0.5}, r.at(other), 0.01)
}

func TestFastBodiesDoNotPassThroughAThinWall(t *testing.T) {
	for _, shot := range []physics.Collider{ball, cube} {
		r := outerSpace(t)
		r.fixed(physics.Collider{Shape: physics.Box(0.05, 10)}, 0, 0)
		hits, misses := r.loose(shot, -25, 0), r.loose(shot, -25, 5.6)
		r.body(hits).Velocity.X, r.body(misses).Velocity.X = 1000, 1000
		r.step(30)
		near(t, vec{-0.525, 0}, r.at(hits), 0.02)
		assert.Equal(t, vec{1000, 0}, r.body(misses).Velocity)
	}
}

func TestSeamsBetweenTilesDoNotCatch(t *testing.T) {
	for _, shape := range []physics.Shape{cube.Shape, ball.Shape} {
		for _, speed := range []float64{1, 7, 40} {
			r := sky(t)
			for x := range 100 {
				r.fixed(cube, float64(x), -0.5)
			}
			e := r.loose(physics.Collider{Shape: shape}, 0, 0.5)
			r.body(e).Velocity.X = speed
			r.step(120)
			near(t, vec{2 * speed, 0.5}, r.at(e), 0.01*speed)
		}
	}
}

func TestPolygonTurnsAboutItsCentroid(t *testing.T) {
	r := outerSpace(t)
	triangle := physics.Polygon(vec{0, 0}, vec{3, 0}, vec{0, 3})
	e := r.loose(physics.Collider{Shape: triangle}, 0, 0)
	r.body(e).Spin = math.Pi
	r.step(60)
	assert.Equal(t, vec{1, 1}, triangle.Centroid())
	near(t, vec{2, 2}, r.at(e), 1e-5)
}

func TestBodiesSpawnedInOnePlaceComeApart(t *testing.T) {
	r, _ := field(t)
	var all []ecs.Entity
	for range 40 {
		all = append(all, r.loose(ball, 0, 2))
	}
	r.step(240)
	for i, a := range all {
		for _, b := range all[:i] {
			require.Greater(t, math.Hypot(r.at(a).X-r.at(b).X, r.at(a).Y-r.at(b).Y), 0.95)
		}
	}
}

func TestContactsOfACrowdAtOnePointGrowLinearly(t *testing.T) {
	const crowd = 600
	r := outerSpace(t)
	for range crowd {
		r.loose(cube, 0, 0)
	}
	for range 10 {
		r.step(1)
		require.Less(t, countTouching(r.World), 50*crowd)
	}
}

func TestHeavyBoxRestsOnALightOne(t *testing.T) {
	r, _ := field(t)
	r.loose(cube, 0, 0.5)
	heavy := r.fixed(cube, 0, 1.5, physics.Dynamic(cube.Shape, 100))
	r.step(300)
	near(t, vec{0, 1.5}, r.at(heavy), 0.03)
	near(t, vec{}, r.body(heavy).Velocity, 0.01)
}

func TestHierarchyPlacesAndScales(t *testing.T) {
	r := sky(t)
	group := r.Spawn(transform.Position{X: 10}, transform.Rotation{Angle: math.Pi / 2}, transform.Scale{X: 2, Y: 2})
	// The group's X axis points up, and its units are two metres.
	shelf := r.fixed(physics.Collider{Shape: physics.Box(1, 4)}, 1, 0)
	inside, outside := r.loose(cube, 4, 1), r.loose(cube, 12, 6, transform.Scale{X: 1, Y: 3})
	require.NoError(t, r.SetParent(shelf, group))
	require.NoError(t, r.SetParent(inside, group))
	r.step(120)
	near(t, vec{2, 1}, r.at(inside), 0.01)
	near(t, vec{12, 4.5}, r.at(outside), 0.01)
}

func TestColliderUnderAKinematicBodyMovesWithIt(t *testing.T) {
	r := sky(t)
	lift := r.Spawn(physics.Body{Velocity: vec{1, 0}})
	require.NoError(t, r.SetParent(r.fixed(physics.Collider{Shape: physics.Box(8, 1), Friction: 1}, 0, 2), lift))
	box := r.loose(cube, 0, 3)
	r.step(60)
	near(t, vec{1, 0}, r.body(box).Velocity, 1e-3)
}

func TestDisabledEntitiesTakeNoPart(t *testing.T) {
	r, floor := field(t)
	r.SetAny(floor, ecs.Disabled{})
	falls, waits := r.loose(cube, 0, 1), r.loose(cube, 5, 1, ecs.Disabled{})
	r.step(60)
	assert.Less(t, r.at(falls).Y, -3.0)
	assert.Equal(t, vec{5, 1}, r.at(waits))
}

func TestUnitsDoNotMatter(t *testing.T) {
	topple := func(unit float64) vec {
		r := outerSpace(t)
		ecs.Resource[physics.Settings](r.World).Gravity.Y = -gravity * unit
		r.fixed(physics.Collider{Shape: physics.Box(99*unit, 2*unit), Friction: 0.6}, 0, -unit)
		var top ecs.Entity
		for i := range 8 {
			top = r.loose(physics.Collider{Shape: physics.Box(unit, unit), Friction: 0.6, Restitution: 0.2}, 0.3*float64(i)*unit, float64(2*i+1)*unit)
		}
		r.step(240)
		return vec{r.at(top).X / unit, r.at(top).Y / unit}
	}
	assert.Equal(t, topple(1), topple(64))
}
