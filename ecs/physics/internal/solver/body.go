package solver

import "math"

// Motion is a body's velocity, and how far it has come in this step. The vector
// kernels move it in two halves of four numbers.
type Motion struct {
	X, Y, Spin, _          float32
	MovedX, MovedY, Turned float32
	_                      float32
}

// Axes is a number for each way that a body can move.
type Axes struct{ X, Y, Spin float32 }

// Body is what a step needs to know about a body.
type Body struct {
	Velocity, Acceleration Axes
	InverseMass            Axes
	Damping, SpinDamping   float32
}

// drive is what acts on a body in one substep, contacts aside.
type drive struct {
	gain           Axes
	keep, keepSpin float32
	free           Axes // the velocity before this substep's contacts
}

// SetBody fills in body i. Different bodies may be set at the same time.
func (s *Solver) SetBody(i int, b *Body) {
	h, d, m := s.substep, &s.drives[i], &s.motions[i]
	d.gain = Axes{b.Acceleration.X * h, b.Acceleration.Y * h, b.Acceleration.Spin * h}
	d.keep, d.keepSpin = 1/mulAdd(h, b.Damping, 1), 1/mulAdd(h, b.SpinDamping, 1)
	free := d.apply(flush(b.Velocity.X), flush(b.Velocity.Y), flush(b.Velocity.Spin))
	*m = Motion{}
	d.free, m.X, m.Y, m.Spin = free, free.X, free.Y, free.Spin
	s.masses[i], s.loads[i] = b.InverseMass, load{}
}

// Motion returns where the step has left body i.
func (s *Solver) Motion(i int) *Motion { return &s.motions[i] }

func (d *drive) apply(x, y, spin float32) Axes {
	return Axes{float32((x + d.gain.X) * d.keep), float32((y + d.gain.Y) * d.keep), float32((spin + d.gain.Spin) * d.keepSpin)}
}

// accelerate starts a substep after the first. The contacts start from their
// last impulses, and what those do to a body is what they did a substep ago:
// adding that again saves a pass over the contacts.
func accelerate(motions []Motion, drives []drive) {
	for i := range motions {
		m, d := &motions[i], &drives[i]
		free := d.apply(m.X, m.Y, m.Spin)
		m.X, m.Y, m.Spin = free.X+(m.X-d.free.X), free.Y+(m.Y-d.free.Y), free.Spin+(m.Spin-d.free.Spin)
		d.free = free
	}
}

func advance(motions []Motion, h float32) {
	for i := range motions {
		m := &motions[i]
		m.MovedX, m.MovedY, m.Turned = mulAdd(m.X, h, m.MovedX), mulAdd(m.Y, h, m.MovedY), mulAdd(m.Spin, h, m.Turned)
	}
}

// flush zeroes a number on its way to becoming denormal, which is slow, and
// a NaN, which must not outlive its step.
func flush(x float32) float32 {
	if math.Float32frombits(math.Float32bits(x)&^(1<<31)) > 1e-20 {
		return x
	}
	return 0
}

// The conversions below keep the compiler from fusing a product with a sum.

func mulAdd(x, y, z float32) float32 { return float32(x*y) + z }

func mulSub(x, y, from float32) float32 { return from - float32(x*y) }

// larger and smaller choose as VMAXPS and VMINPS do, between zeros too.

func larger(a, b float32) float32 {
	if a > b {
		return a
	}
	return b
}

func smaller(a, b float32) float32 {
	if a < b {
		return a
	}
	return b
}
