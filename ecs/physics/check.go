package physics

import (
	"fmt"
	"math"
)

// The limits of the data, which keep the solver's single precision finite.
const (
	minSize, maxSize = 1e-6, 1e9
	maxCoordinate    = 1e12 // also of an angle and a scale
	maxRate          = 1e9  // of speeds, accelerations, damping and friction
	minInverse       = 1e-24
	maxInverse       = 1e18
	maxSubsteps      = 256
	minStep          = 1e-9 // seconds; a shorter step is a pause
)

// between is false for NaN.
func between(x, low, high float64) bool { return x >= low && x <= high }

func within(v Vec2, limit float64) bool { return math.Abs(v.X) <= limit && math.Abs(v.Y) <= limit }

func isInverse(x float64) bool { return between(x, minInverse, maxInverse) || x == 0 }

func outOfRange[T float64 | int | Vec2](field string, value T, low, high float64) error {
	return fmt.Errorf("%s is %v: keep it between %g and %g", field, value, low, high)
}

func badInverse[T float64 | Vec2](field string, value T, of string) error {
	return fmt.Errorf("%s is %v: give the body a positive %s between %g and %g, or lock it with an inverse of 0",
		field, value, of, 1/maxInverse, 1/minInverse)
}

func (s *Settings) check() error {
	switch {
	case !within(s.Gravity, maxRate):
		return outOfRange("Settings.Gravity", s.Gravity, -maxRate, maxRate)
	case s.Substeps < 0 || s.Substeps > maxSubsteps:
		return outOfRange("Settings.Substeps", s.Substeps, 0, maxSubsteps)
	}
	return nil
}

func (c *Collider) check() error {
	switch {
	case !between(c.Friction, 0, maxRate):
		return outOfRange("Collider.Friction", c.Friction, 0, maxRate)
	case !between(c.Restitution, 0, 1):
		return outOfRange("Collider.Restitution", c.Restitution, 0, 1)
	}
	return nil
}

func (b *Body) check() error {
	switch {
	case !isInverse(b.InverseMass.X) || !isInverse(b.InverseMass.Y):
		return badInverse("Body.InverseMass", b.InverseMass, "mass")
	case !isInverse(b.InverseInertia):
		return badInverse("Body.InverseInertia", b.InverseInertia, "moment of inertia")
	case !within(b.Velocity, maxRate):
		return outOfRange("Body.Velocity", b.Velocity, -maxRate, maxRate)
	case !between(b.Spin, -maxRate, maxRate):
		return outOfRange("Body.Spin", b.Spin, -maxRate, maxRate)
	case !within(b.Acceleration, maxRate):
		return outOfRange("Body.Acceleration", b.Acceleration, -maxRate, maxRate)
	case !between(b.SpinAcceleration, -maxRate, maxRate):
		return outOfRange("Body.SpinAcceleration", b.SpinAcceleration, -maxRate, maxRate)
	case !between(b.Damping, 0, maxRate):
		return outOfRange("Body.Damping", b.Damping, 0, maxRate)
	case !between(b.SpinDamping, 0, maxRate):
		return outOfRange("Body.SpinDamping", b.SpinDamping, 0, maxRate)
	}
	return nil
}

func (t *local) check() error {
	switch {
	case !within(t.position, maxCoordinate):
		return outOfRange("Position", t.position, -maxCoordinate, maxCoordinate)
	case !between(t.angle, -maxCoordinate, maxCoordinate):
		return outOfRange("Rotation", t.angle, -maxCoordinate, maxCoordinate)
	case !within(t.scale, maxCoordinate):
		return outOfRange("Scale", t.scale, -maxCoordinate, maxCoordinate)
	}
	return nil
}
