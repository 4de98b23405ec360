package live

import (
	"sync"
	"time"
)

// watchdogSteps is in how many steps a watchdog counts its limit.
const watchdogSteps = 100

// A watchdog barks each time that its limit has passed. A step counts once
// however long it took, so a machine that is suspended or overloaded does not
// use the limit up.
type watchdog struct {
	mu    sync.Mutex
	timer *time.Timer // nil once stopped
}

func newWatchdog(limit time.Duration, bark func()) *watchdog {
	w, steps := &watchdog{}, 0
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer = time.AfterFunc(limit/watchdogSteps, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.timer == nil {
			return
		}
		if steps++; steps%watchdogSteps == 0 {
			bark()
		}
		w.timer.Reset(limit / watchdogSteps)
	})
	return w
}

func (w *watchdog) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer.Stop()
	w.timer = nil
}
