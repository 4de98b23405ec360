package physics

import (
	"fmt"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/internal/geom"
	"github.com/molt/molt/ecs/physics/internal/engine"
	"github.com/molt/molt/ecs/physics/internal/solver"
)

// gather turns a chunk's rows into the engine's items.
func (s *stepper) gather(job int) {
	c := &s.chunks[job]
	for row, e := range c.entities {
		if err := s.fill(&s.engine.Items[c.first+row], c, row); err != nil {
			c.faults = append(c.faults, Fault{Entity: e, Cause: err.Error()})
			s.engine.Omit(c.first + row)
		} else {
			s.engine.Place(c.first + row)
		}
	}
}

func (s *stepper) fill(item *engine.Item, c *chunk, row int) error {
	at, err := s.pose(&c.placement, row)
	if err != nil {
		return err
	}
	*item = engine.Item{Entity: c.entities[row], Hull: geom.Hull{Center: at.origin}}
	if c.colliders != nil {
		if err := fillCollider(item, &c.colliders[row], at, &c.edges); err != nil {
			return err
		}
	}
	if c.parents != nil {
		if carrier := s.carrier(c.parents[row].Entity()); !carrier.IsZero() {
			return s.fillCarried(item, carrier, c.bodies != nil)
		}
	}
	if c.bodies == nil {
		return nil
	}
	gravity := geom.Vec(s.settings.Gravity)
	if c.gravities != nil {
		scale := float64(c.gravities[row])
		if gravity = gravity.Scale(scale); !within(Vec2(gravity), maxRate) {
			return fmt.Errorf("GravityScale is %v: keep the scaled gravity between %g and %g", scale, -maxRate, maxRate)
		}
	}
	return fillBody(item, &c.bodies[row], Vec2(gravity))
}

func fillCollider(item *engine.Item, c *Collider, at pose, edges *[]geom.Edge) (err error) {
	if err := c.check(); err != nil {
		return err
	}
	item.Friction, item.Restitution = float32(c.Friction), float32(c.Restitution)
	item.Layers, item.Ignore, item.Trigger = uint32(c.layers()), uint32(c.Ignore), c.Trigger
	item.Hull, err = c.Shape.place(at, edges)
	return err
}

func fillBody(item *engine.Item, b *Body, gravity Vec2) error {
	if err := b.check(); err != nil {
		return err
	}
	item.Carrier = item.Entity
	item.Body = solver.Body{
		Velocity:     axes(b.Velocity, b.Spin),
		Acceleration: axes(sum(b.Acceleration, b.unlocked(gravity)), b.SpinAcceleration),
		InverseMass:  axes(b.InverseMass, b.InverseInertia),
		Damping:      float32(b.Damping),
		SpinDamping:  float32(b.SpinDamping),
	}
	return nil
}

func axes(v Vec2, spin float64) solver.Axes {
	return solver.Axes{X: float32(v.X), Y: float32(v.Y), Spin: float32(spin)}
}

// carrier returns the nearest of e and its ancestors that has a Body.
func (s *stepper) carrier(e ecs.Entity) ecs.Entity {
	for !e.IsZero() && !s.bodies.Has(e) {
		e = s.world.Parent(e)
	}
	return e
}

// fillCarried gives a collider the velocity of the body that it is fixed to.
func (s *stepper) fillCarried(item *engine.Item, carrier ecs.Entity, hasBody bool) error {
	b := s.bodies.Get(carrier)
	switch {
	case hasBody:
		return fmt.Errorf("it has a Body, and so has its ancestor %v: detach it, or remove one of the two", carrier)
	case b.check() != nil:
		return fmt.Errorf("the Body of its ancestor %v is at fault", carrier)
	case !item.Trigger && (b.InverseMass != Vec2{} || b.InverseInertia != 0):
		return fmt.Errorf("its ancestor %v is a dynamic body, which has only its own collider: make this one a Trigger, or detach it", carrier)
	}
	var centroid Vec2
	if s.shapes.Has(carrier) {
		centroid = s.shapes.Get(carrier).Shape.Centroid()
	}
	f := s.frame(carrier)
	arm := item.Hull.Center.Sub(f.origin.Add(f.x.Scale(centroid.X)).Add(f.y.Scale(centroid.Y)))
	item.Carrier, item.Body.Velocity = carrier, axes(sum(b.Velocity, Vec2(arm.Perp().Scale(b.Spin))), b.Spin)
	return nil
}
