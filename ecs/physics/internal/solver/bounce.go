package solver

// Bounce is a contact that may be hit in this step, and would spring back.
type Bounce struct {
	Link        *Link
	Approach    [2]float32 // the speed at which each point would hit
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
	b, i := s.lane(*c.Link)
	if b.total[i] == 0 {
		return
	}
	ma, mb := &s.motions[b.readA[i]], &s.motions[b.readB[i]]
	va, vb := ma.velocity(), mb.velocity()
	gap0, gap1 := b.along(i, ma.moved(), mb.moved())
	speed0, speed1 := b.along(i, va, vb)
	push0, push1 := b.pushes(i, c.push[0], c.push[1],
		speed0-c.target(0, gap0+b.gap0[i], s.rate), speed1-c.target(1, gap1+b.gap1[i], s.rate))
	va, vb = b.applyPush(i, va, vb, push0-c.push[0], push1-c.push[1])
	b.store(i, s.motions, va, vb)
	b.total[i] += (push0 + push1) - (c.push[0] + c.push[1])
	c.push = [2]float32{push0, push1}
}

func (c *Bounce) target(point int, gap, rate float32) float32 {
	if gap > c.Within+c.Approach[point]/(rate*lastHaste) {
		return float32(-gap * rate) // not hit: it is free to come closer
	}
	return float32(c.Approach[point] * c.Restitution)
}
