// Package crew shares a run of very short stages among goroutines.
//
// A physics step has about a hundred stages of tens of microseconds each, which
// is too little to wake a parked goroutine for. So helpers spin for the length
// of the step, and each takes the same part of every stage, whose data is then
// already in its core's cache. On a busy machine the leader works alone: see [pool.Pacer].
package crew

import (
	"runtime"
	"sync/atomic"
	"time"

	"github.com/molt/molt/ecs/internal/pool"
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
	_       [64]byte

	lead     func()
	joinOnce func(start, end int) // join, bound once since that allocates
	tally    pool.Tally
	finished time.Time // when lead returned
	pacer    pool.Pacer
}

// share holds a member's jobs that nobody has taken: the first in its low half
// and the end in its high half. It fills a cache line.
type share struct {
	jobs atomic.Uint64
	_    [56]byte
}

// Run calls lead, with up to size-1 helpers for its stages. It gets them from
// parallel, which is a loop such as ecs.World.Parallel.
func (c *Crew) Run(size int, parallel func(n, grain int, body func(start, end int)), lead func()) {
	if size < 2 || c.pacer.Rests() {
		c.shares = c.shares[:0]
		lead()
		return
	}
	if c.joinOnce == nil {
		c.joinOnce = c.join
	}
	c.shares, c.lead, c.tally = Resize(c.shares, size), lead, pool.Tally{}
	clear(c.shares) // a panic may have left jobs
	c.arrived.Store(0)
	c.done.Store(false)

	began := time.Now()
	parallel(size, 1, c.joinOnce)
	c.tally.Took, c.tally.Waited = time.Since(began), c.tally.Waited+time.Since(c.finished)
	c.pacer.Record(c.tally)
}

// join leads if the caller is the first to arrive. Later callers help with the
// stages until the leader is done. It never waits for a helper to arrive.
func (c *Crew) join(_, _ int) {
	member := int(c.arrived.Add(1)) - 1
	if member == 0 {
		defer c.done.Store(true)
		c.lead()
		c.finished = time.Now()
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
	c.tally.Steps += n
	c.tally.Led += c.work(0)
	if c.pending.Load() == 0 {
		return
	}
	began := time.Now()
	for idle := 1; c.pending.Load() != 0; idle++ {
		if idle%patience == 0 {
			runtime.Gosched()
		}
	}
	c.tally.Waited += time.Since(began)
}

// work does a member's own jobs from the front, then the others' from the
// back, and returns how many it did.
func (c *Crew) work(member int) (taken int) {
	defer func() { // also after a panic, or the leader would wait for ever
		if taken > 0 {
			c.pending.Add(int64(-taken))
		}
	}()
	for i := range c.shares {
		s := &c.shares[(member+i)%len(c.shares)]
		for job, ok := s.take(i == 0); ok; job, ok = s.take(i == 0) {
			taken++
			c.job(job)
		}
	}
	return taken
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
