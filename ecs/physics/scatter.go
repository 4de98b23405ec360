package physics

import (
	"math"

	"github.com/molt/molt/ecs/internal/geom"
	"github.com/molt/molt/ecs/physics/internal/solver"
)

const overflowed = "its motion overflowed, so it was not moved: bring the masses and speeds of the bodies around it closer together"

// scatter writes the step's results to a chunk's rows. It reads only ancestors
// that have no Body, which no other job writes.
func (s *stepper) scatter(job int) {
	c := &s.chunks[job]
	for i := range c.bodies {
		m := s.engine.Motion(c.first + i)
		if m == nil {
			continue
		}
		if all := float64(m.X + m.Y + m.Spin + m.MovedX + m.MovedY + m.Turned); math.IsNaN(all - all) {
			c.faults = append(c.faults, Fault{Entity: c.entities[i], Cause: overflowed})
			continue
		}
		s.move(c, i, m)
		b := &c.bodies[i]
		b.Velocity.X, b.Velocity.Y, b.Spin = refined(b.Velocity.X, m.X), refined(b.Velocity.Y, m.Y), refined(b.Spin, m.Spin)
		b.Acceleration, b.SpinAcceleration = Vec2{}, 0
	}
}

func (s *stepper) move(c *chunk, i int, m *solver.Motion) {
	move, turn := geom.Vec{X: float64(m.MovedX), Y: float64(m.MovedY)}, float64(m.Turned)
	if c.colliders != nil && len(c.colliders[i].Shape.Points) > 0 { // its origin swings around its centroid
		var r row
		c.read(i, &r)
		at, _ := s.pose(&r)
		arm := at.origin.Sub(s.engine.Items[c.first+i].Hull.Center)
		move = move.Add(arm.Turn(geom.Axis(turn)).Sub(arm))
	}
	if c.parents != nil {
		move, turn = s.frame(c.parents[i].Entity()).own(move, turn)
	}
	c.positions[i].X += move.X
	c.positions[i].Y += move.Y
	c.rotations[i].Angle += turn
}

// refined keeps all the digits of a number that the step did not change.
func refined(before float64, after float32) float64 {
	if float32(before) == after {
		return before
	}
	return float64(after)
}
