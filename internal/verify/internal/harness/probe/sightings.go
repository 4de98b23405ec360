package probe

import (
	"fmt"
	"iter"
	"path"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"sync"

	"github.com/molt/molt/internal/verify/internal/harness/probe/pin"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

type stack [24]uintptr

type cause struct {
	event pin.Event
	stack stack
}

var sightings struct {
	sync.Mutex
	causes map[cause]bool
	all    []wire.Sighting
	told   int
}

// Go is called before each go statement of the game.
func Go() {
	delegates.Store(true)
	note(pin.Goroutine)
}

// enginesGoroutines is at most how many the engine and the runtime start after the set-up.
const enginesGoroutines = 8

var (
	created       = []metrics.Sample{{Name: "/sched/goroutines-created:goroutines"}}
	createdBefore uint64 // the first frame
)

// noteLibraryGoroutines notices those that no go statement of the game's has started.
func noteLibraryGoroutines() {
	if delegates.Load() || config.Display {
		return
	}
	if metrics.Read(created); played.Load() == 0 {
		createdBefore = created[0].Value.Uint64()
	} else if created[0].Value.Uint64() > createdBefore+enginesGoroutines {
		delegates.Store(true)
		sightings.Lock()
		defer sightings.Unlock()
		sightings.all = append(sightings.all, wire.Sighting{Event: pin.Goroutine})
	}
}

// note remembers an event, once for each line of the game that causes it. It
// reports whether the event is the game's.
func note(event pin.Event) bool {
	if config.Mode != wire.Compare {
		return false
	}
	c := cause{event, stackHere()}
	sightings.Lock()
	defer sightings.Unlock()
	if counts, known := sightings.causes[c]; known {
		return counts
	}
	if sightings.causes == nil {
		sightings.causes = map[cause]bool{}
	}
	s, counts := c.sighting()
	if sightings.causes[c] = counts; counts && !slices.Contains(sightings.all, s) {
		sightings.all = append(sightings.all, s)
	}
	return counts
}

func (c cause) sighting() (wire.Sighting, bool) {
	s := wire.Sighting{Event: c.event}
	for caller := range callers(c.stack) {
		switch {
		case c.event == pin.Restless:
			return s, true
		case isOwn(caller):
			s.Place = fmt.Sprintf("%s:%d", strings.TrimPrefix(caller.File, config.Module+"/"), caller.Line)
			return s, true
		case c.event == pin.AddressOrder && isMachinery(caller):
			return s, false
		}
	}
	return s, c.event != pin.AddressOrder
}

// isOwn relies on -trimpath, which names a file by its package's import path.
func isOwn(caller runtime.Frame) bool {
	return strings.HasPrefix(caller.Function, "main.") || slices.Contains(config.Own, path.Dir(caller.File))
}

// isMachinery reports whether a function's maps cannot order anything in the game.
func isMachinery(caller runtime.Frame) bool {
	return strings.Contains(caller.Function, "probe/state.") || strings.Contains(caller.File, "hajimehoshi/ebiten")
}

func takeSightings() []wire.Sighting {
	sightings.Lock()
	defer sightings.Unlock()
	fresh := sightings.all[sightings.told:]
	sightings.told = len(sightings.all)
	return fresh
}

func stackHere() (s stack) {
	runtime.Callers(2, s[:])
	return s
}

func callers(s stack) iter.Seq[runtime.Frame] {
	return func(yield func(runtime.Frame) bool) {
		frames := runtime.CallersFrames(slices.DeleteFunc(s[:], func(pc uintptr) bool { return pc == 0 }))
		for {
			if frame, more := frames.Next(); !yield(frame) || !more {
				return
			}
		}
	}
}
