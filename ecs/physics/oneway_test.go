package physics_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/ecs/transform"
)

var upward = physics.OneWay{Up: vec{0, 1}}

func TestJumpThroughAOneWayPlatformAndLandOnIt(t *testing.T) {
	for _, shape := range figures {
		r := level(t)
		r.pave(16, 1, upward)
		contacts := ecs.ReaderOf[physics.Contact](r.World)
		high, short, free := r.upright(shape, 0, -50), r.upright(shape, 104, -50), r.upright(shape, 2000, -50)
		r.body(high).Velocity, r.body(free).Velocity = vec{20, 400}, vec{20, 400}
		r.body(short).Velocity.Y = math.Sqrt(2 * 500 * 59) // its feet stay 3 below the top
		r.step(45)
		assert.Equal(t, r.at(free).Y, r.at(high).Y)
		assert.Empty(t, slices.Collect(contacts.Read()))
		r.step(75)
		near(t, vec{40, 12}, r.at(high), 0.05)
		assert.Less(t, r.at(short).Y, -100.0)
	}
}

func TestOneWayPlatformHasNoSides(t *testing.T) {
	for _, shape := range figures {
		r := outerSpace(t)
		r.fixed(tile, 0, 0, upward)
		e := r.upright(shape, -50, 3)
		r.body(e).Velocity.X = 100
		r.step(60)
		near(t, vec{50, 3}, r.at(e), 1e-3)
	}
}

func TestOneWayPlatformStopsFastAndStruckBodies(t *testing.T) {
	r, shot := outerSpace(t), physics.Collider{Shape: physics.Circle(4)}
	r.fixed(physics.Collider{Shape: physics.Box(400, 1)}, 0, -0.5, upward)
	fast, struck := r.loose(shot, -50, 100), r.loose(shot, 50, 10)
	r.body(fast).Velocity.Y, r.body(r.loose(shot, 50, 20)).Velocity.Y = -1e5, -6000
	r.step(30)
	assert.InDelta(t, 4, r.at(fast).Y, 0.1)
	assert.Positive(t, r.at(struck).Y)
}

func TestOneWayTurnsWithItsEntityAndCarries(t *testing.T) {
	r := level(t)
	// The zero value faces up on a screen, and so down here until it is turned over.
	r.fixed(physics.Collider{Shape: physics.Box(100, 4)}, 0, -2, physics.OneWay{}, transform.Rotation{Angle: math.Pi}, physics.Body{Velocity: vec{0, 30}})
	e := r.upright(figures[0], 0, 20)
	r.step(120)
	near(t, vec{0, 72}, r.at(e), 0.05)
}

func TestDropThroughByIgnoringTheLayerBriefly(t *testing.T) {
	r := level(t)
	r.pave(16, 1, upward)
	e := r.upright(figures[0], 0, 12)
	r.step(30)
	r.collider(e).Ignore = physics.DefaultLayer
	r.step(6)
	r.collider(e).Ignore = 0
	r.step(60)
	assert.Less(t, r.at(e).Y, -100.0)
}
