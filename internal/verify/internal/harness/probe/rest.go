package probe

import (
	"bytes"
	"errors"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/molt/molt/internal/verify/internal/harness/probe/pin"
)

// alone is the number of goroutines of a game that starts none: main and keepTime.
const alone = 2

var (
	// playing is set while the game's own code has the frame.
	playing atomic.Bool
	// restless is set for good once a goroutine has failed to come to rest.
	restless atomic.Bool
)

// carefulStarts is for how many goroutines of one go statement and frame the stacks are read, which is slow.
const carefulStarts = 32

var starts = struct {
	sync.Mutex
	frame  uint64
	counts map[uintptr]int
}{counts: map[uintptr]int{}}

// Started is called after each go statement of the game. On one thread, it lets the new goroutine run until it blocks.
func Started() {
	if !config.OneThread {
		return
	}
	var statement [1]uintptr
	runtime.Callers(2, statement[:])
	starts.Lock()
	if frame := played.Load(); frame != starts.frame {
		starts.frame = frame
		clear(starts.counts)
	}
	starts.counts[statement[0]]++
	careful := starts.counts[statement[0]] <= carefulStarts
	starts.Unlock()
	// Yielding is enough, unless the goroutine makes a system call or runs for long.
	if runtime.Gosched(); careful {
		rest()
	}
}

// A goroutine that was waited for may start another and wait in turn. The last to begin goes on first.
var waiters, waiterChanges atomic.Int64

// rest waits until the game's other goroutines are blocked, so that what they
// do falls in the same frame in every run.
func rest() {
	waiterChanges.Add(1)
	waitAs(waiters.Add(1))
	waiters.Add(-1)
	waiterChanges.Add(1)
}

// waiting appears in the stack of a goroutine that is counted among the waiters.
const waiting = "probe.waitAs("

func waitAs(place int64) {
	var waited time.Duration
	for runtime.NumGoroutine() > alone && !restless.Load() {
		start := pin.RealNow()
		runtime.Gosched()
		if changes := waiterChanges.Load(); waiters.Load() <= place && othersRest(waiting) && waiterChanges.Load() == changes {
			return
		}
		if waited > config.Patience {
			restless.Store(true)
			note(pin.Restless)
		}
		pin.RealSleep(int64(min(waited/4, 10*time.Millisecond)))
		// One long stall, as when the machine is suspended, does not use the patience up.
		waited += min(time.Duration(pin.RealNow()-start), config.Patience/50)
	}
}

// sleeping lets the only goroutine sleep in no time.
func sleeping() {
	if runtime.NumGoroutine() == alone {
		pin.Skip()
	}
}

// keepTime moves the clock when the whole game waits for it within a frame.
// It also ends a game that hangs after molt was killed.
func keepTime() {
	parent := os.Getppid()
	for os.Getppid() == parent {
		if !pin.Waiting() {
			pin.RealSleep(int64(20 * time.Millisecond))
			continue
		}
		before := played.Load()
		pin.RealSleep(int64(time.Millisecond))
		stuck := func() bool { return playing.Load() && played.Load() == before }
		if stuck() && othersRest() && stuck() {
			pin.Skip()
		}
	}
	must(errors.New("molt has ended"))
}

var (
	// blocked holds how the states begin from which only another goroutine or a timer wakes one.
	// "semacquire" is not one: a goroutine that starts a collection waits there while the stacks are read.
	blocked = []string{"chan ", "select", "sync.", "IO wait", "coroutine"}
	// bystanders appear in the stacks of goroutines that are not the game's.
	bystanders = []string{"probe.keepTime(", "\nos/signal.", "\nruntime/pprof.profileWriter", "/internal/thread.(*OSThread).Loop", "/jezek/xgb"}
)

// engineCall appears in the stack of a goroutine that waits for the window's thread.
const engineCall = "/internal/thread.(*OSThread).Call"

// othersRest reports whether every other goroutine of the game is blocked, or has one of the calls in its stack.
func othersRest(calls ...string) bool {
	stacks := make([]byte, 16<<10)
	for {
		if n := runtime.Stack(stacks, true); n < len(stacks) {
			stacks = stacks[:n]
			break
		}
		stacks = make([]byte, 4*len(stacks))
	}
	// The first stack is the caller's. Each opens with "goroutine 7 [state]:".
	for _, stack := range bytes.Split(stacks, []byte("\n\n"))[1:] {
		_, state, _ := bytes.Cut(stack, []byte("["))
		has := func(s string) bool { return bytes.Contains(stack, []byte(s)) }
		is := func(s string) bool { return bytes.HasPrefix(state, []byte(s)) }
		if !slices.ContainsFunc(bystanders, has) && !slices.ContainsFunc(calls, has) && (has(engineCall) || !slices.ContainsFunc(blocked, is)) {
			return false
		}
	}
	return true
}
