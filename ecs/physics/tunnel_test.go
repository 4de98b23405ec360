package physics_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/ecs/transform"
)

// room builds four walls around the square from -100 to 100, each of some pieces.
func (r rig) room(thickness float64, pieces int) {
	length, out := 240/float64(pieces), 100+thickness/2
	for i := range pieces {
		along := (float64(i)+0.5)*length - 120
		for _, side := range []float64{-out, out} {
			r.fixed(physics.Collider{Shape: physics.Box(length, thickness), Friction: 0.3}, along, side)
			r.fixed(physics.Collider{Shape: physics.Box(thickness, length), Friction: 0.3}, side, along)
		}
	}
}

func TestNothingLeavesAClosedRoom(t *testing.T) {
	shapes := []physics.Shape{physics.Circle(1), physics.Circle(9), physics.Box(8, 8), physics.Box(30, 2), physics.Polygon(vec{-7, -5}, vec{8, -4}, vec{0, 9})}
	for seed := range uint64(60) {
		random, r := rand.New(rand.NewPCG(seed, 0)), level(t)
		r.room(pick(random, 0.1, 8), pick(random, 1, 15))
		var all []ecs.Entity
		for i := range 16 {
			c := physics.Collider{Shape: pick(random, shapes...), Friction: 0.3, Restitution: pick(random, 0, 0.5, 1)}
			body, speed := physics.Dynamic(c.Shape, pick(random, 0.01, 1, 100)), pick(random, 0, 2e3, 1e5)
			body.Velocity, body.Spin = vec{speed * random.NormFloat64(), speed * random.NormFloat64()}, pick(random, 0.0, 100)
			all = append(all, r.fixed(c, float64(i%4*50-75), float64(i/4*50-75), body))
		}
		for step := range 90 {
			r.step(1)
			for _, e := range all { // the triangle's origin is a third of a pixel from its centroid
				require.Less(t, max(math.Abs(r.at(e).X), math.Abs(r.at(e).Y)), 100.4, "seed %d, step %d, %v", seed, step, r.collider(e).Shape)
			}
		}
	}
}

func TestStruckBallBouncesOffTheWallBehindIt(t *testing.T) {
	r := outerSpace(t)
	r.fixed(physics.Collider{Shape: physics.Box(8, 400)}, 104, 0)
	elastic := physics.Collider{Shape: physics.Circle(5), Restitution: 1}
	target, cue := r.loose(elastic, 90, 0), r.loose(elastic, 0, 0)
	r.body(cue).Velocity.X = 6000
	r.step(1)
	near(t, vec{95, 0}, r.at(target), 0.01)
	r.Despawn(cue)
	r.step(1)
	near(t, vec{-6000, 0}, r.body(target).Velocity, 1)
}

func TestStruckBoxDoesNotPassOverAPost(t *testing.T) {
	r := outerSpace(t)
	r.fixed(physics.Collider{Shape: physics.Circle(0.5)}, 20, 15)
	door := r.upright(physics.Box(4, 40), 0, 0)
	r.body(r.loose(physics.Collider{Shape: physics.Circle(2)}, -5, 0)).Velocity.X = 6000
	r.step(10)
	assert.Less(t, r.at(door).X, 20.0)
}

func TestPressDoesNotPushABodyThroughTheFloor(t *testing.T) {
	for _, shape := range figures {
		r := level(t)
		r.fixed(physics.Collider{Shape: physics.Box(400, 1)}, 0, -0.5)
		e := r.upright(shape, 0, 12)
		r.Spawn(transform.Position{Y: 130}, physics.Collider{Shape: physics.Box(400, 200)}, physics.Body{Velocity: vec{0, -40}})
		for range 240 {
			r.step(1)
			require.Positive(t, r.at(e).Y)
		}
	}
}

func TestLiftThatAScriptMovesKeepsItsRider(t *testing.T) {
	for _, shape := range figures {
		for _, more := range [][]any{nil, {upward}} {
			r := level(t)
			lift, rider := r.fixed(physics.Collider{Shape: physics.Box(64, 8)}, 0, -4, more...), r.upright(shape, 0, 12)
			r.step(5)
			for range 50 {
				ecs.StoreOf[transform.Position](r.World).Edit(lift).Y += 4
				r.step(1)
			}
			r.step(30)
			near(t, vec{0, 212}, r.at(rider), 0.1)
		}
	}
}

func TestBulletDoesNotStrikeThroughAWall(t *testing.T) {
	for start := range 20 {
		r := outerSpace(t)
		r.fixed(physics.Collider{Shape: physics.Box(4, 64)}, 100, 0)
		target := r.loose(physics.Collider{Shape: physics.Box(8, 8)}, 110, 0)
		r.body(r.loose(physics.Collider{Shape: physics.Circle(1)}, float64(3*start), 0)).Velocity.X = 6000
		r.step(4)
		near(t, vec{110, 0}, r.at(target), 0)
	}
}
