package solver

import "github.com/molt/molt/ecs/internal/geom"

const width = 8

type lanes = [width]float32

// batch is eight contacts that share no movable body, one to a lane. Each has
// two points that push along its normal, and one friction between them.
type batch struct {
	readA, readB   [width]int32
	writeA, writeB [width]int32 // the sink, for a body that contacts cannot move

	normalX, normalY          lanes
	massAX, massAY, massASpin lanes // inverse, as in Body
	massBX, massBY, massBSpin lanes

	armA0, armB0, gap0 lanes // the lever arms of a push at the first point
	armA1, armB1, gap1 lanes
	mass0, mass1       lanes // impulse per velocity at each point alone
	coupling           lanes // velocity at one point per impulse at the other
	joint0, joint1     lanes // impulse at the second point per velocity at each, if both push
	maxPush            lanes // negative: the fastest that an overlap is undone

	depthA, depthB    lanes // the lever arms of friction
	rubMass, friction lanes

	push0, push1, rub lanes // the impulses of one substep
	total             lanes // the pushes of all substeps
}

// Forces is what a contact carries from one step to the next.
type Forces struct {
	Push [2]float32
	Rub  float32
}

// Contact is a manifold with the material and the forces of its two bodies.
type Contact struct {
	normalX, normalY  float32
	armA, armB, gap   [2]float32
	depthA, depthB    float32
	friction, maxPush float32
	forces            Forces
	single            bool
}

// Set fills the contact. An overlap is undone at no more than the speed maxPush.
func (c *Contact) Set(m *geom.Manifold, friction, maxPush float64, last *Forces) {
	c.normalX, c.normalY = level(m.Normal.X), level(m.Normal.Y)
	for i := range 2 {
		p := &m.Points[i&(m.Count-1)]
		c.armA[i], c.armB[i], c.gap[i] = float32(-p.AlongA), float32(-p.AlongB), float32(p.Gap+m.Lead)
	}
	c.depthA, c.depthB = float32(m.DepthA), float32(m.DepthB)
	c.friction, c.maxPush, c.forces, c.single = float32(friction), float32(-maxPush), *last, m.Count == 1
	if c.single {
		c.forces.Push = [2]float32{last.Push[0] + last.Push[1]}
	}
}

// level drops a slope that only rounding made, on which a stack with no friction would slide apart.
func level(x float64) float32 {
	if x*x < 1e-10 {
		return 0
	}
	return float32(x)
}

// Normal leads from the first body to the second.
func (c *Contact) Normal() geom.Vec { return geom.Vec{X: float64(c.normalX), Y: float64(c.normalY)} }

// GapAfter returns the smaller of the contact's gaps once its bodies have moved.
func (c *Contact) GapAfter(a, b *Motion) float32 {
	parted := mulAdd(b.MovedX-a.MovedX, c.normalX, float32((b.MovedY-a.MovedY)*c.normalY))
	gap := func(i int) float32 { return mulSub(a.Turned, c.armA[i], mulAdd(b.Turned, c.armB[i], c.gap[i]+parted)) }
	return smaller(gap(0), gap(1))
}

// distinct is how far from parallel two points' pushes must be, for single
// precision to solve them together. Otherwise they are solved in turn.
const distinct = 1e-3

// Load puts a contact in the lane that [Solver.Arrange] gave its link.
// Different contacts may be loaded at the same time.
func (s *Solver) Load(link *Link, c *Contact) {
	b, i := s.lane(link)
	b.readA[i], b.readB[i], b.writeA[i], b.writeB[i] = link.A, link.B, s.sink(), s.sink()
	if link.MovesA {
		b.writeA[i] = link.A
	}
	if link.MovesB {
		b.writeB[i] = link.B
	}
	massA, massB := s.masses[link.A], s.masses[link.B]
	b.normalX[i], b.normalY[i] = c.normalX, c.normalY
	b.massAX[i], b.massAY[i], b.massASpin[i] = massA.X, massA.Y, massA.Spin
	b.massBX[i], b.massBY[i], b.massBSpin[i] = massB.X, massB.Y, massB.Spin
	b.armA0[i], b.armB0[i], b.gap0[i] = c.armA[0], c.armB[0], c.gap[0]
	b.armA1[i], b.armB1[i], b.gap1[i] = c.armA[1], c.armB[1], c.gap[1]
	b.depthA[i], b.depthB[i], b.friction[i], b.maxPush[i] = c.depthA, c.depthB, c.friction, c.maxPush
	b.push0[i], b.push1[i] = c.forces.Push[0]*s.substep, c.forces.Push[1]*s.substep
	b.rub[i], b.total[i] = c.forces.Rub*s.substep, 0

	xx, yy, x, y := c.normalX*c.normalX, c.normalY*c.normalY, massA.X+massB.X, massA.Y+massB.Y
	linear, sideways := mulAdd(xx, x, float32(yy*y)), mulAdd(yy, x, float32(xx*y))
	turnA, turnB := c.armA[0]*massA.Spin, c.armB[0]*massB.Spin
	give0 := mulAdd(turnA, c.armA[0], mulAdd(turnB, c.armB[0], linear))
	coupling := mulAdd(turnA, c.armA[1], mulAdd(turnB, c.armB[1], linear))
	give1 := mulAdd(c.armA[1]*massA.Spin, c.armA[1], mulAdd(c.armB[1]*massB.Spin, c.armB[1], linear))
	rubGive := mulAdd(c.depthA*massA.Spin, c.depthA, mulAdd(c.depthB*massB.Spin, c.depthB, sideways))

	// Along a locked axis a contact has next to no give, and must not push.
	least := (x + y) * 1e-6
	mass0, mass1, joint := invert(give0, least), invert(give1, least), float32(0)
	if c.single {
		mass1 = 0
	} else if rest := mulSub(coupling*mass0, coupling, give1); mass1 > 0 {
		joint = invert(rest, distinct*give1)
	}
	b.mass0[i], b.mass1[i], b.coupling[i], b.rubMass[i] = mass0, mass1, coupling, invert(rubGive, least)
	b.joint0[i], b.joint1[i] = -(coupling*mass0)*joint, joint
}

func invert(x, least float32) float32 {
	if x > least && x > 1e-30 {
		return 1 / x
	}
	return 0
}

// Result sets forces to a contact's at the end of the step, and returns the
// impulse with which it pushed in the whole step.
func (s *Solver) Result(link *Link, forces *Forces) float32 {
	b, i := s.lane(link)
	forces.Push[0], forces.Push[1], forces.Rub = flush(b.push0[i]*s.rate), flush(b.push1[i]*s.rate), flush(b.rub[i]*s.rate)
	return b.total[i]
}

func (s *Solver) lane(link *Link) (*batch, uint32) {
	return &s.batches[link.slot/width], link.slot % width
}
