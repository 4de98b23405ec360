// Package scenes builds the worlds that the tests and benchmarks of physics
// share. Y points up, and a box is 10 across.
package scenes

import (
	"hash/fnv"
	"math"
	"strconv"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/internal/geom"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/ecs/transform"
)

// The scenes' measures: to scale, a box of one metre on Earth.
const (
	Side    = 10.0
	Gravity = 100.0
)

var crate = physics.Collider{Shape: physics.Box(Side, Side), Friction: 0.6}

// Pit returns a world with gravity, a floor at y = 0, and walls at x = 0 and x = width.
func Pit(width float64) *ecs.World {
	const thickness, height = 40, 4000
	w := ecs.NewWorld()
	ecs.Resource[physics.Settings](w).Gravity.Y = -Gravity
	wall := physics.Collider{Shape: physics.Box(thickness, height), Friction: 0.6}
	w.Spawn(transform.Position{Y: -thickness / 2}, physics.Collider{Shape: physics.Box(4*width, thickness), Friction: 0.6})
	w.Spawn(transform.Position{X: -thickness / 2, Y: height / 2}, wall)
	w.Spawn(transform.Position{X: float64(width) + thickness/2, Y: height / 2}, wall)
	return w
}

// Crate spawns a box of unit mass.
func Crate(w *ecs.World, x, y, angle float64) ecs.Entity {
	return w.Spawn(transform.Position{X: x, Y: y}, transform.Rotation{Angle: angle}, crate, physics.Dynamic(crate.Shape, 1))
}

// Pile returns boxes laid like bricks, each on two others.
func Pile(columns, rows int) *ecs.World {
	const pitch = 1.1 * Side
	w := Pit(float64(2*columns+1) * pitch / 2)
	for row := range rows {
		for column := range columns {
			Crate(w, float64(2*column+1+row%2)*pitch/2, float64(2*row+1)*Side/2, 0)
		}
	}
	return w
}

// Heap returns boxes at all angles, about to fall on each other.
func Heap(columns, rows int) *ecs.World {
	const pitch = 1.45 * Side
	w := Pit(float64(2*columns+1) * pitch / 2)
	for row := range rows {
		for column := range columns {
			Crate(w, float64(2*column+1+row%2)*pitch/2, float64(2*row+1)*pitch/2, float64((row*columns+column)*7919%628)/100)
		}
	}
	return w
}

// Medley returns a world that uses everything: each shape, bounces, damping,
// locks, a trigger, a hierarchy, and a plank with more contacts than there are colours.
func Medley(count int) *ecs.World {
	const columns, pitch = 50, 14
	w := Pit(columns * pitch)
	shapes := []physics.Shape{
		crate.Shape, physics.Circle(5), physics.Box(12, 4),
		physics.Polygon(physics.Vec2{X: -5, Y: -4}, physics.Vec2{X: 6, Y: -3}, physics.Vec2{X: 1, Y: 6}),
	}
	plank := physics.Collider{Shape: physics.Box(600, 6), Friction: 0.5}
	w.Spawn(transform.Position{X: 350, Y: 4}, plank, physics.Dynamic(plank.Shape, 40))
	w.Spawn(transform.Position{X: 200, Y: 30}, physics.Collider{Shape: physics.Circle(40), Trigger: true})
	mill := w.Spawn(transform.Position{X: 500, Y: 60}, physics.Body{Spin: 2})
	sail := w.Spawn(transform.Position{X: 15}, transform.Rotation{Angle: 0.3}, transform.Scale{X: 3, Y: 0.5}, crate)
	if err := w.SetParent(sail, mill); err != nil {
		panic(err)
	}
	for i := range count {
		collider := physics.Collider{Shape: shapes[i%len(shapes)], Friction: float64(i%7) / 8, Restitution: float64(i%3) / 4}
		body := physics.Dynamic(collider.Shape, float64(1+i%4))
		body.Damping = float64(i%5) / 10
		body.AddImpulseAt(physics.Vec2(geom.Axis(float64(i)).Scale(40)), physics.Vec2{X: 2})
		if i%19 == 0 {
			body.Spin, body.InverseInertia = 0, 0
		}
		w.Spawn(transform.Position{X: float64(i%columns*pitch + pitch/2), Y: float64(i/columns*pitch + 16)},
			transform.Rotation{Angle: float64(i)}, collider, body)
	}
	return w
}

// Digest hashes every bit of every body's place and velocity.
func Digest(w *ecs.World) string {
	sum := fnv.New64a()
	bodies := ecs.NewQuery(w, ecs.With[physics.Body]())
	for e := range bodies.EntitiesInOrder() {
		p, r, b := ecs.LookupOf[transform.Position](w).Get(e), ecs.LookupOf[transform.Rotation](w).Get(e), ecs.LookupOf[physics.Body](w).Get(e)
		for _, x := range [...]float64{p.X, p.Y, r.Angle, b.Velocity.X, b.Velocity.Y, b.Spin} {
			sum.Write(strconv.AppendUint(nil, math.Float64bits(x), 16))
		}
	}
	return strconv.FormatUint(sum.Sum64(), 16)
}

// Reference runs the world whose digest is the same on every platform.
func Reference(workers int) *ecs.World {
	w := Medley(1600)
	w.SetWorkers(workers)
	schedule := ecs.NewSchedule(physics.Step())
	for range 45 {
		schedule.Run(w)
	}
	return w
}
