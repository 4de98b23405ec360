package physics

import (
	"fmt"
	"iter"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics/internal/engine"
)

// Contact is the event of two solid colliders that begin or cease to touch. At
// least one of them is dynamic. When they cease, either may be gone.
type Contact struct {
	A, B ecs.Entity
	// Began is false when they part. Then the fields below are zero.
	Began bool
	// Point is where they touch, and Normal leads from A to B.
	Point, Normal Vec2
	// Impulse is how hard they pushed on each other in this step.
	Impulse float64
}

// Trigger is the event of a collider that begins or ceases to overlap one that
// is a trigger. At least one of them has a [Body], or an ancestor with one. When
// they cease, either may be gone. If both are triggers, each is the Trigger of
// one event, and the second directly follows the first.
type Trigger struct {
	Trigger, Other ecs.Entity
	Began          bool
}

// Fault is the event, and the error, of an entity whose data cannot be
// simulated. It is sent at each step until the data is put right. Meanwhile the
// entity stays as it is, and the others move as if it did not exist.
//
// The causes are a NaN, a degenerate shape, a [transform.Velocity] on a body, a body beneath another, a solid collider
// beneath a dynamic body, and a value out of these ranges:
//
//   - position, angle and scale: up to 1e12;
//   - from a shape's centre to its outline: 1e-6 to 1e9;
//   - speed, acceleration, damping and friction: up to 1e9;
//   - mass and moment of inertia: 1e-18 to 1e24, or locked.
type Fault struct {
	// Entity is zero for a fault in [Settings], which stops the whole step.
	Entity ecs.Entity
	Name   ecs.Name
	Cause  string
}

// Error names the entity and the cause.
func (f Fault) Error() string {
	switch {
	case f.Entity.IsZero():
		return "physics: " + f.Cause
	case f.Name == "":
		return fmt.Sprintf("physics: entity %v: %s", f.Entity, f.Cause)
	}
	return fmt.Sprintf("physics: entity %v (%q): %s", f.Entity, f.Name, f.Cause)
}

// memory is the resource that holds all that one step tells the next.
type memory struct{ pairs []engine.Pair }

// Touching returns a sequence of the solid pairs that touched in the latest
// step. Make it once, as with a query, and range over it at any time.
func Touching(in ecs.Scope) iter.Seq2[ecs.Entity, ecs.Entity] {
	last := ecs.ReadResource[memory](in)
	return func(yield func(a, b ecs.Entity) bool) {
		for _, p := range last().pairs {
			if p.Touching && !p.Trigger && !yield(p.A, p.B) {
				return
			}
		}
	}
}
