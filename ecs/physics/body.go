package physics

import "github.com/molt/molt/ecs/internal/geom"

// Body is the component that makes physics move an entity. The zero value is
// kinematic: it keeps whatever velocity it is given, and pushes others without
// being pushed. [Dynamic] makes one with mass.
type Body struct {
	// Velocity is that of the centre of mass, in units per second.
	Velocity Vec2
	// Spin is in radians per second, from the X axis toward the Y axis.
	Spin float64
	// InverseMass is one over the mass, for each axis. Zero locks the axis against
	// gravity, forces and contacts.
	InverseMass Vec2
	// InverseInertia is one over the moment of inertia. Zero locks the rotation.
	InverseInertia float64
	// Damping and SpinDamping are the rates per second at which Velocity and Spin
	// die away: after t seconds, about e^(-Damping*t) is left.
	Damping, SpinDamping float64
	// Acceleration and SpinAcceleration act during the next step, which then
	// clears them.
	Acceleration     Vec2
	SpinAcceleration float64
}

// GravityScale is a component that multiplies the gravity on a [Body]. Without
// it the scale is 1.
type GravityScale float64

// Dynamic returns a body at rest, with its mass spread evenly over the shape. The
// first step reports a mass or a shape that cannot be.
func Dynamic(shape Shape, mass float64) Body {
	hull := shape.hull()
	return Body{InverseMass: Vec2{X: 1 / mass, Y: 1 / mass}, InverseInertia: 1 / (mass * hull.Gyration())}
}

// AddForce pushes on the centre of mass during the next step.
func (b *Body) AddForce(force Vec2) { b.Acceleration = sum(b.Acceleration, b.perMass(force)) }

// AddAcceleration is [Body.AddForce] whatever the mass.
func (b *Body) AddAcceleration(acceleration Vec2) {
	b.Acceleration = sum(b.Acceleration, b.unlocked(acceleration))
}

// AddImpulse changes the momentum at once.
func (b *Body) AddImpulse(impulse Vec2) { b.Velocity = sum(b.Velocity, b.perMass(impulse)) }

// AddVelocity is [Body.AddImpulse] whatever the mass.
func (b *Body) AddVelocity(change Vec2) { b.Velocity = sum(b.Velocity, b.unlocked(change)) }

// AddTorque turns the body during the next step.
func (b *Body) AddTorque(torque float64) {
	b.SpinAcceleration = geom.MulAdd(torque, b.InverseInertia, b.SpinAcceleration)
}

// AddAngularImpulse changes the angular momentum at once.
func (b *Body) AddAngularImpulse(impulse float64) {
	b.Spin = geom.MulAdd(impulse, b.InverseInertia, b.Spin)
}

// AddImpulseAt strikes the body at a point, which also turns it. arm leads from
// the centre of mass to the point, along the world's axes.
func (b *Body) AddImpulseAt(impulse, arm Vec2) {
	b.AddImpulse(impulse)
	b.AddAngularImpulse(geom.Vec(arm).Cross(geom.Vec(impulse)))
}

func (b *Body) dynamic() bool { return b.InverseMass != Vec2{} || b.InverseInertia != 0 }

func (b *Body) perMass(v Vec2) Vec2 { return Vec2(geom.Vec(v).Mul(geom.Vec(b.InverseMass))) }

// unlocked drops the axes of v that are locked.
func (b *Body) unlocked(v Vec2) Vec2 {
	if b.InverseMass.X == 0 {
		v.X = 0
	}
	if b.InverseMass.Y == 0 {
		v.Y = 0
	}
	return v
}

func sum(a, b Vec2) Vec2 { return Vec2{X: a.X + b.X, Y: a.Y + b.Y} }
