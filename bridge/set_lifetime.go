package bridge

import "unsafe"

// A set cannot see a container's owner go away, and it has no clock but its own passes. The container is
// the truth, so letting go of one too early costs only a new link for each of its objects.
const (
	// A container is abandoned when one other has had this many passes since its last.
	patience = 16
	// Containers that come and go in fewer passes than that abandon nobody, so their weight is capped.
	firstAllowance = 1 << 16
	// A container weighs this much, and one more for each element.
	containerWeight = 16
)

// lifetimes decides when a set lets go of a container.
type lifetimes struct {
	clock          uint64 // counts passes
	young, settled queue  // with fewer passes than patience, and the rest
	allowance      int    // for the young ones' weight, beyond that of the settled

	// The key of one container that the cap pushed out. If it returns, the cap was too low. It is replaced
	// at doubling intervals, which finds a cycle of any length (Brent's method).
	probe                unsafe.Pointer
	sinceProbe, interval int
}

// passed records the end of a pass, and lets go of the containers that it shows to be abandoned.
func (l *lifetimes) passed(c *container) {
	l.clock++
	c.dequeue()
	c.lastPass = l.clock
	if c.passes == 0 {
		c.checkpoint = l.clock
	}
	c.passes++
	if c.passes < patience {
		l.young.push(c)
		l.cap(c)
		return
	}
	l.settled.push(c)
	if c.passes%patience == 0 {
		l.young.letGoBefore(c.checkpoint)
		l.settled.letGoBefore(c.checkpoint)
		c.checkpoint = l.clock
	}
}

// cap lets go of the stalest young containers, but not of the newest, until they are within the allowance.
func (l *lifetimes) cap(newest *container) {
	for l.young.weight-newest.weight > firstAllowance+l.allowance+l.settled.weight {
		c := l.young.oldest
		if l.sinceProbe += c.weight; l.sinceProbe > l.interval {
			l.probe, l.interval, l.sinceProbe = c.key, 2*l.sinceProbe, c.weight
		}
		c.letGo()
	}
}

// arrived notes a container that the set does not hold.
func (l *lifetimes) arrived(key unsafe.Pointer) {
	if key == l.probe {
		l.allowance += firstAllowance + 2*l.sinceProbe
		l.probe, l.interval, l.sinceProbe = nil, 0, 0
	}
}

// A queue holds the containers that are not in a pass, in the order of their last passes.
type queue struct {
	oldest, newest *container
	weight         int
}

// queued is a container's place in a queue.
type queued struct {
	queue        *queue
	older, newer *container
	weight       int

	passes               int
	lastPass, checkpoint uint64
}

func (q *queue) push(c *container) {
	c.queue, c.older, c.weight = q, q.newest, containerWeight+c.length
	if q.newest == nil {
		q.oldest = c
	} else {
		q.newest.newer = c
	}
	q.newest = c
	q.weight += c.weight
}

func (q *queue) letGoBefore(pass uint64) {
	for q.oldest != nil && q.oldest.lastPass < pass {
		q.oldest.letGo()
	}
}

func (c *container) dequeue() {
	q := c.queue
	if q == nil {
		return
	}
	if c.older == nil {
		q.oldest = c.newer
	} else {
		c.older.newer = c.newer
	}
	if c.newer == nil {
		q.newest = c.older
	} else {
		c.newer.older = c.older
	}
	q.weight -= c.weight
	c.queue, c.older, c.newer = nil, nil, nil
}
