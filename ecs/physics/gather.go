package physics

import (
	"errors"
	"fmt"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/internal/geom"
	"github.com/molt/molt/ecs/physics/internal/engine"
	"github.com/molt/molt/ecs/physics/internal/solver"
	"github.com/molt/molt/ecs/transform"
)

// gather turns a chunk's rows into the engine's items.
func (s *stepper) gather(job int) {
	c := &s.chunks[job]
	for i, e := range c.entities {
		if err := s.fill(&s.engine.Items[c.first+i], c, i); err != nil {
			c.faults = append(c.faults, Fault{Entity: e, Cause: err.Error()})
			s.engine.Omit(c.first + i)
		} else {
			s.engine.Place(c.first + i)
		}
	}
}

var errOneWayBody = errors.New("it is OneWay and has a dynamic Body: only a static or kinematic collider can be one-way")

func (s *stepper) fill(item *engine.Item, c *chunk, i int) error {
	if c.bodies == nil {
		if err := s.placeEntity(item, c.entities[i], &c.edges); err != nil {
			return err
		}
		return s.fillCarried(item, s.carrier(c.entities[i]))
	}
	var r row
	c.read(i, &r)
	if err := s.place(item, &r, &c.edges); err != nil {
		return err
	}
	switch carrier := s.carrier(r.parent); {
	case !carrier.IsZero():
		return fmt.Errorf("it has a Body, and so has its ancestor %v: detach it, or remove one of the two", carrier)
	case c.velocities != nil && c.velocities[i] != transform.Velocity{}:
		return fmt.Errorf("it has a Body and the transform.Velocity %v: set Body.Velocity, and remove the other", c.velocities[i])
	case r.oneWay != nil && c.bodies[i].dynamic():
		return errOneWayBody
	}
	gravity := geom.Vec(s.settings.Gravity)
	if c.gravities != nil {
		scale := float64(c.gravities[i])
		if gravity = gravity.Scale(scale); !within(Vec2(gravity), maxRate) {
			return fmt.Errorf("GravityScale is %v: keep the scaled gravity between %g and %g", scale, -maxRate, maxRate)
		}
	}
	return fillBody(item, &c.bodies[i], Vec2(gravity))
}

func fillBody(item *engine.Item, b *Body, gravity Vec2) error {
	if err := b.check(); err != nil {
		return err
	}
	item.Carrier = item.Entity
	to := &item.Body
	to.Velocity, to.InverseMass = axes(b.Velocity, b.Spin), axes(b.InverseMass, b.InverseInertia)
	to.Acceleration = axes(sum(b.Acceleration, b.unlocked(gravity)), b.SpinAcceleration)
	to.Damping, to.SpinDamping = float32(b.Damping), float32(b.SpinDamping)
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
func (s *stepper) fillCarried(item *engine.Item, carrier ecs.Entity) error {
	b := s.bodies.Get(carrier)
	switch {
	case b.check() != nil:
		return fmt.Errorf("the Body of its ancestor %v is at fault", carrier)
	case !item.Trigger && b.dynamic():
		return fmt.Errorf("its ancestor %v is a dynamic body, which has only its own collider: make this one a Trigger, or detach it", carrier)
	}
	var centroid Vec2
	if s.colliders.Has(carrier) {
		centroid = s.colliders.Get(carrier).Shape.Centroid()
	}
	f := s.frame(carrier)
	arm := item.Hull.Center.Sub(f.origin.Add(f.x.Scale(centroid.X)).Add(f.y.Scale(centroid.Y)))
	item.Carrier, item.Body.Velocity = carrier, axes(sum(b.Velocity, Vec2(arm.Perp().Scale(b.Spin))), b.Spin)
	return nil
}
