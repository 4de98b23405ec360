package probe

import (
	"runtime"
	"sync/atomic"
	"time"

	"github.com/molt/molt/internal/verify/internal/harness/probe/pin"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

// The CPU time of the thread and of the whole process, which other programs on the machine
// do not add to. A shim sets them where the system counts finely enough.
var (
	threadTime  = func() int64 { return pin.RealNow() }
	processTime = threadTime
)

// delegates is set once the game has started a goroutine, whose work its thread's clock would miss.
var delegates atomic.Bool

// A stopwatch times a part of a frame.
type stopwatch struct {
	clock   func() int64 // nil while it stands
	started int64
}

func (w *stopwatch) start() {
	if config.Mode != wire.Time {
		// A rough time will do, and needs no system call.
		w.clock, w.started = pin.RealNow, pin.RealNow()
		return
	}
	runtime.LockOSThread()
	if w.clock = threadTime; delegates.Load() {
		w.clock = processTime
	}
	// Reading the clock takes a system call, which two readings in a row measure.
	before := w.clock()
	w.started = 2*w.clock() - before
}

func (w *stopwatch) stop() time.Duration {
	elapsed := w.clock() - w.started
	if w.clock = nil; config.Mode == wire.Time {
		runtime.UnlockOSThread()
	}
	return time.Duration(elapsed)
}
