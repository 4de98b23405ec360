package pool

import "time"

// Tally is how some shared work went, as the goroutine that led it saw it.
type Tally struct {
	Took, Waited time.Duration
	// Led is how many of the Steps it did itself.
	Steps, Led int
}

// paid reports whether the leader alone would have taken clearly longer.
func (t Tally) paid() bool {
	const gain = 1.1
	return float64(t.Took-t.Waited)*float64(t.Steps) >= gain*float64(t.Took)*float64(t.Led)
}

// maxRest is about two seconds of frames.
const maxRest = 128

// Pacer decides whether work that comes again and again, in steps of like size,
// gets helpers. On a busy machine they come late, or lose their cores in the
// middle of a step while the leader waits. So they rest after a run in which
// they did not pay, and for longer each time that it happens again.
type Pacer struct{ rest, left int }

// Rests reports whether the leader is to do this run alone.
func (p *Pacer) Rests() bool {
	if p.left == 0 {
		return false
	}
	p.left--
	return true
}

// Record takes note of a run that had helpers.
func (p *Pacer) Record(t Tally) {
	if t.paid() {
		p.rest /= 2
		return
	}
	p.rest = min(4*p.rest+1, maxRest)
	p.left = p.rest
}
