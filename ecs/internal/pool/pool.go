// Package pool runs the steps of a loop on goroutines that the whole process shares.
package pool

import (
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// An idle goroutine polls for about 50 µs before it parks: waking one costs
// about 8 µs, and a solver starts its next loop sooner than that.
const (
	pollRounds    = 200
	pollsPerRound = 256
)

// Panic is a panic that a step raised.
type Panic struct {
	Value any
	Stack []byte
	start int
}

type loop struct {
	body     func(start, end int)
	n, grain int
	seats    int // helpers that may still join; guarded by shared.mu
	next     atomic.Int64
	inside   atomic.Int32 // the caller, and helpers that have joined
	left     chan struct{}
	failure  atomic.Pointer[Panic]
}

var shared struct {
	mu      sync.Mutex
	wake    sync.Cond
	open    []*loop
	spare   []*loop
	started int
	parked  int
	posted  atomic.Uint32
}

func init() { shared.wake.L = &shared.mu }

// For calls body for each run of grain indices in [0, n), on the calling
// goroutine and up to helpers others. Calls may nest. If steps panic, For
// returns the panic of the lowest, and later steps may not run.
func For(n, grain, helpers int, body func(start, end int)) (Tally, *Panic) {
	began := time.Now()
	l := post(n, grain, helpers, body)
	led := l.work()
	worked := time.Since(began)

	shared.mu.Lock()
	i := slices.Index(shared.open, l)
	shared.open = slices.Delete(shared.open, i, i+1)
	shared.mu.Unlock()
	poll(func() bool { return l.inside.Load() == 1 })
	if l.inside.Add(-1) != 0 {
		<-l.left
	}

	failure := l.failure.Swap(nil)
	l.body = nil
	shared.mu.Lock()
	shared.spare = append(shared.spare, l)
	shared.mu.Unlock()
	took := time.Since(began)
	return Tally{Took: took, Waited: took - worked, Steps: (n-1)/grain + 1, Led: led}, failure
}

func post(n, grain, helpers int, body func(start, end int)) *loop {
	shared.mu.Lock()
	var l *loop
	if last := len(shared.spare) - 1; last >= 0 {
		l, shared.spare = shared.spare[last], shared.spare[:last]
	} else {
		l = &loop{left: make(chan struct{}, 1)}
	}
	l.body, l.n, l.grain, l.seats = body, n, grain, helpers
	l.next.Store(0)
	l.inside.Store(1)
	shared.open = append(shared.open, l)
	for ; shared.started < helpers; shared.started++ {
		go help()
	}
	for range min(helpers, shared.parked) {
		shared.parked--
		shared.wake.Signal()
	}
	shared.mu.Unlock()
	shared.posted.Add(1)
	return l
}

// work takes steps until none is left, and returns how many.
func (l *loop) work() (steps int) {
	start := 0
	defer func() {
		if value := recover(); value != nil {
			l.fail(&Panic{Value: value, Stack: debug.Stack(), start: start})
		}
	}()
	for ; ; steps++ {
		claimed := l.next.Add(int64(l.grain)) - int64(l.grain)
		if claimed >= int64(l.n) {
			return steps
		}
		start = int(claimed)
		l.body(start, start+min(l.grain, l.n-start))
	}
}

func (l *loop) fail(p *Panic) {
	l.next.Store(int64(l.n))
	for {
		old := l.failure.Load()
		if old != nil && old.start < p.start || l.failure.CompareAndSwap(old, p) {
			return
		}
	}
}

func help() {
	for {
		seen := shared.posted.Load()
		if l := join(false); l != nil {
			l.assist()
		} else if !poll(func() bool { return shared.posted.Load() != seen }) {
			join(true).assist()
		}
	}
}

func (l *loop) assist() {
	if l == nil {
		return
	}
	// Deferred, so that a step that calls runtime.Goexit does not hang the caller.
	defer func() {
		if l.inside.Add(-1) == 0 {
			l.left <- struct{}{}
		}
	}()
	l.work()
}

// join takes a seat in a loop that has steps left. With none it returns nil,
// after waiting for the next loop if park is set.
func join(park bool) *loop {
	shared.mu.Lock()
	defer shared.mu.Unlock()
	for _, l := range shared.open {
		if l.seats > 0 && l.next.Load() < int64(l.n) {
			l.seats--
			l.inside.Add(1)
			return l
		}
	}
	if park {
		shared.parked++
		shared.wake.Wait()
	}
	return nil
}

func poll(ready func() bool) bool {
	for range pollRounds {
		for range pollsPerRound {
			if ready() {
				return true
			}
		}
		runtime.Gosched()
	}
	return false
}
