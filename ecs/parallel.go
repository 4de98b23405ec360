package ecs

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/molt/molt/ecs/internal/pool"
)

// worthSharing is the least work that pays for waking another worker. Tests set it to zero, to share all work.
var worthSharing = 12 * time.Microsecond

// SetWorkers sets how many goroutines, the caller's included, may work for this
// world at once. Zero, the default, means GOMAXPROCS. Results do not depend on it.
func (w *World) SetWorkers(n int) {
	if n < 0 {
		panic(fmt.Sprintf("ecs: SetWorkers(%d); pass 1 or more, or 0 for one on each core", n))
	}
	w.refuseInSystems("SetWorkers")
	w.Join()
	w.workers = n
}

// Workers returns how many goroutines may work for this world at once.
func (w *World) Workers() int {
	if w.workers == 0 {
		return runtime.GOMAXPROCS(0)
	}
	return w.workers
}

// Parallel calls body for each run of grain indices in [0, n), on the world's
// workers, and waits. The runs are the same for any number of workers, so
// start/grain can index scratch space. It may be called in a system, and
// allocates nothing if body was made beforehand.
func (w *World) Parallel(n, grain int, body func(start, end int)) {
	if grain < 1 {
		panic(fmt.Sprintf("ecs: Parallel with a grain of %d; pass 1 or more", grain))
	}
	w.share(n, grain, body)
}

// share is Parallel, and says how the sharing went if there was any.
func (w *World) share(n, grain int, body func(start, end int)) pool.Tally {
	if n > grain {
		if helpers := min(w.Workers()-1, (n-1)/grain); helpers > 0 {
			tally, p := pool.For(n, grain, helpers, body)
			if p != nil {
				panic(asPanic(p.Value, p.Stack))
			}
			return tally
		}
	}
	for start := 0; start < n; start += min(grain, n-start) {
		body(start, start+min(grain, n-start))
	}
	return pool.Tally{}
}

// Panic is what the caller's goroutine panics with after a system or a worker did.
type Panic struct {
	// System is the name of the system, if there was one.
	System string
	// Value is what was passed to panic, and Stack shows where.
	Value any
	Stack []byte
}

// Error gives the system's name, the value and the stack.
func (p *Panic) Error() string {
	who := "a worker"
	if p.System != "" {
		who = "system " + p.System
	}
	return fmt.Sprintf("ecs: %s panicked: %v\n\n%s", who, p.Value, p.Stack)
}

// Unwrap returns the value if it is an error.
func (p *Panic) Unwrap() error {
	err, _ := p.Value.(error)
	return err
}

func asPanic(value any, stack []byte) *Panic {
	if p, ok := value.(*Panic); ok {
		return p
	}
	if stack == nil {
		stack = debug.Stack()
	}
	return &Panic{Value: value, Stack: stack}
}
