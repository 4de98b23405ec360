package solver

import "math"

// Bounce is a contact that may be hit in this step, and would spring back.
type Bounce struct {
	Link        *Link
	Approach    [2]float32 // the speed at which each point would hit; 0 if it is resting
	Gaining     float32    // the acceleration toward each other
	Restitution float32
	Within      float32 // the widest gap at which a point counts as hit
	push        [2]float32
}

// bounceRounds lets bounces that share a body settle between them.
const bounceRounds = 4

// Bounce gives back the speed that [Solver.Run] took from the contacts that
// were hit. These impulses happen once, so the next step does not start from them.
func (s *Solver) Bounce(bounces []Bounce) {
	for range bounceRounds {
		for i := range bounces {
			s.bounce(&bounces[i])
		}
	}
}

func (s *Solver) bounce(c *Bounce) {
	b, i := s.lane(c.Link)
	if b.total[i] == 0 {
		return
	}
	ma, mb := &s.motions[b.readA[i]], &s.motions[b.readB[i]]
	va, vb := ma.velocity(), mb.velocity()
	gap0, gap1 := b.along(i, ma.moved(), mb.moved())
	speed0, speed1 := b.along(i, va, vb)
	push0, push1 := b.pushes(i, c.push[0], c.push[1],
		speed0-c.target(0, gap0+b.gap0[i], s), speed1-c.target(1, gap1+b.gap1[i], s))
	va, vb = b.applyPush(i, va, vb, push0-c.push[0], push1-c.push[1])
	b.store(i, s.motions, va, vb)
	b.total[i] += (push0 + push1) - (c.push[0] + c.push[1])
	c.push = [2]float32{push0, push1}
}

// target returns the speed at which a point should leave.
func (c *Bounce) target(point int, gap float32, s *Solver) float32 {
	approach := c.Approach[point]
	if gap > c.Within+approach/(s.rate*lastHaste) {
		return float32(-gap * s.rate) // not hit: it is free to come closer
	}
	if approach == 0 {
		return 0
	}
	// It leaves from where it is, which is not quite the surface.
	speed := float32(math.Sqrt(float64(larger(mulSub(2*c.Gaining, gap, float32(approach*approach)), 0))))
	return larger(mulAdd(speed, c.Restitution, s.Lag(c.Gaining)), 0)
}

// Lag returns how far a stored velocity trails the true one under an acceleration:
// it is that of the middle of the last substep. A bounce that ignored this would lose height.
func (s *Solver) Lag(acceleration float32) float32 { return float32(acceleration * s.substep / 2) }
