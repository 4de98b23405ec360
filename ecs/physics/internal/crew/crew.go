// Package crew shares a run of very short stages among goroutines.
//
// A physics step has about a hundred stages of tens of microseconds each, which
// is too little to wake a parked goroutine for. So helpers spin for the length
// of the step, and each takes the same part of every stage, whose data is then
// already in its core's cache.
package crew

import (
	"runtime"
	"sync/atomic"
)

// patience is how often a goroutine looks for work before it lets others run.
const patience = 4096

// Crew is one leader and its helpers. The zero value is a leader alone.
type Crew struct {
	shares  []share
	job     func(int)
	_       [64]byte
	pending atomic.Int64
	_       [64]byte
	arrived atomic.Int32
	done    atomic.Bool
}

// share holds a member's jobs that nobody has taken: the first in its low half
// and the end in its high half. It fills a cache line.
type share struct {
	jobs atomic.Uint64
	_    [56]byte
}

// Reset readies the crew for size calls of [Crew.Join].
func (c *Crew) Reset(size int) {
	if len(c.shares) != size {
		c.shares = make([]share, size)
	}
	c.arrived.Store(0)
	c.done.Store(false)
}

// Join runs lead if the caller is the first to arrive. Later callers help with
// its stages until it returns. The leader never waits for a helper to arrive.
func (c *Crew) Join(lead func()) {
	member := int(c.arrived.Add(1)) - 1
	if member == 0 {
		defer c.done.Store(true)
		lead()
		return
	}
	for idle := 1; !c.done.Load(); idle++ {
		c.work(member)
		if idle%patience == 0 {
			runtime.Gosched()
		}
	}
}

// Each is one stage: it calls job for 0 to n-1, in any order and on any member,
// and returns when all have returned. Only the leader calls it.
func (c *Crew) Each(n int, job func(int)) {
	size := len(c.shares)
	if size < 2 || n < 2 {
		for i := range n {
			job(i)
		}
		return
	}
	c.job = job
	c.pending.Store(int64(n))
	for i := range c.shares {
		c.shares[i].jobs.Store(uint64(n*(i+1)/size)<<32 | uint64(n*i/size))
	}
	c.work(0)
	for idle := 1; c.pending.Load() != 0; idle++ {
		if idle%patience == 0 {
			runtime.Gosched()
		}
	}
}

// work does a member's own jobs from the front, then the others' from the back.
func (c *Crew) work(member int) {
	taken := int64(0)
	defer func() { // also after a panic, or the leader would wait for ever
		if taken > 0 {
			c.pending.Add(-taken)
		}
	}()
	for i := range c.shares {
		s := &c.shares[(member+i)%len(c.shares)]
		for job, ok := s.take(i == 0); ok; job, ok = s.take(i == 0) {
			taken++
			c.job(job)
		}
	}
}

func (s *share) take(front bool) (int, bool) {
	for {
		jobs := s.jobs.Load()
		first, end := int(uint32(jobs)), int(jobs>>32)
		switch {
		case first == end:
			return 0, false
		case front && s.jobs.CompareAndSwap(jobs, jobs+1):
			return first, true
		case !front && s.jobs.CompareAndSwap(jobs, jobs-1<<32):
			return end - 1, true
		}
	}
}

// Jobs returns how many jobs of the given size cover n items.
func Jobs(n, size int) int { return (n + size - 1) / size }

// Part returns the items of one job of the given size.
func Part[T any](items []T, job, size int) []T {
	return items[job*size : min((job+1)*size, len(items))]
}

// Resize returns s with length n and unspecified contents. It leaves room to
// grow, so that a count that wavers from step to step does not allocate.
func Resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/4+8)
	}
	return s[:n]
}
