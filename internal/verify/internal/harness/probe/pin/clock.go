package pin

import (
	"slices"
	"sync"
	"sync/atomic"
)

// The machine's own clock, in nanoseconds. The patched package time sets these.
var (
	RealNow   func() int64
	RealSleep func(int64)
)

const (
	second = 1_000_000_000
	// shortestStep bounds the work that a very fast ticker causes in a frame.
	shortestStep = second / 2000

	// Code that reads the clock this often between two steps is waiting for it.
	firstSpin, laterSpin = 1 << 22, 1 << 10
)

// Epoch is the Unix time at which the clock starts: an instant of the first
// day of 2026 that the seed chooses, since games seed generators from it.
var Epoch = int64(1_767_225_600*second + scramble(seed)%(86_400*second))

var (
	now, reads atomic.Int64
	spins      atomic.Bool

	mu     sync.Mutex
	alarms []*Alarm // by time, then in the order set
	// waiting is read without mu, since a goroutine that waits for mu seems to be at rest.
	waiting atomic.Bool
)

// Now returns the nanoseconds since Epoch. The clock stands still within a
// frame, unless the game spins on it.
func Now() int64 {
	if n := reads.Add(1); n > firstSpin || n > laterSpin && spins.Load() {
		spins.Store(true)
		return now.Add(second / 10_000)
	}
	return now.Load()
}

// Advance moves the clock on by d. On the way it rings each alarm that falls
// due, and calls rest to let the goroutines that it woke finish.
func Advance(d int64, rest func()) {
	reads.Store(0)
	end := now.Load() + d
	for {
		due, ok := nextDue()
		if !ok || due > end {
			break
		}
		if at := now.Load(); due > at {
			now.Store(min(max(due, at+shortestStep), end))
		}
		for ringNext() {
			rest()
		}
	}
	now.Store(max(now.Load(), end))
}

// Skip moves the clock to the first alarm, and rings that one.
func Skip() {
	if due, ok := nextDue(); ok {
		now.Store(max(now.Load(), due))
		ringNext()
	}
}

// Waiting reports whether any alarm is set.
func Waiting() bool { return waiting.Load() }

func nextDue() (when int64, ok bool) {
	mu.Lock()
	defer mu.Unlock()
	if len(alarms) == 0 {
		return 0, false
	}
	return alarms[0].when, true
}

// ringNext rings the first alarm, if it is due.
func ringNext() bool {
	mu.Lock()
	defer mu.Unlock()
	if len(alarms) == 0 || alarms[0].when > now.Load() {
		return false
	}
	a := alarms[0]
	a.remove()
	a.ring()
	return true
}

// An Alarm is a timer on the pinned clock.
type Alarm struct {
	// Ring must not block, nor use an alarm.
	Ring func()

	when, period int64
}

// Set makes the alarm ring at a time, and then at each period if that is not zero.
func (a *Alarm) Set(when, period int64) {
	mu.Lock()
	defer mu.Unlock()
	a.remove()
	a.when, a.period = when, period
	if when <= now.Load() {
		a.ring()
	} else {
		a.insert()
	}
}

// Stop reports whether the alarm was set.
func (a *Alarm) Stop() bool {
	mu.Lock()
	defer mu.Unlock()
	return a.remove()
}

func (a *Alarm) ring() {
	a.Ring()
	if a.period > 0 {
		a.when += a.period * (1 + (now.Load()-a.when)/a.period)
		a.insert()
	}
}

func (a *Alarm) insert() {
	i := len(alarms)
	for i > 0 && alarms[i-1].when > a.when {
		i--
	}
	alarms = slices.Insert(alarms, i, a)
	waiting.Store(true)
}

func (a *Alarm) remove() bool {
	i := slices.Index(alarms, a)
	if i >= 0 {
		alarms = slices.Delete(alarms, i, i+1)
		waiting.Store(len(alarms) > 0)
	}
	return i >= 0
}
