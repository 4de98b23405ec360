package probe

import (
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"time"

	"github.com/molt/molt/internal/verify/internal/harness/probe/canvas"
	"github.com/molt/molt/internal/verify/internal/harness/probe/pin"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

// defaultTPS is the rate of the pinned clock, in frames a second, unless the game sets one.
const defaultTPS = 60

var (
	frame    wire.Frame // the one being played
	played   atomic.Uint64
	effort   wire.Effort
	skipDraw bool

	systems struct {
		sync.Mutex
		entities []int
	}
)

// nextFrame reports the frame that has ended, waits for leave to play the next,
// and moves the clock on by a tick.
func nextFrame(tps int) wire.Input {
	playing.Store(false)
	rest()
	talking.Lock()
	command := converse(finishFrame())
	frame, effort = wire.Frame{}, command.Effort
	talking.Unlock()
	if config.Mode == wire.Time && !config.Display {
		canvas.Submit = !command.Hurry
	} else if config.Mode == wire.Explore {
		canvas.Follow, skipDraw = !command.Hurry, command.SkipDraw
	}

	if played.Add(1) == 1 && config.Profile {
		must(pprof.StartCPUProfile(&profile))
	}
	if tps <= 0 {
		tps = defaultTPS
	}
	tick := int64(time.Second) / int64(tps)
	if config.Mode == wire.Record {
		keepPace(tick)
	}
	pin.Advance(tick, rest)
	return command.Input
}

// finishFrame adds to the frame what has been collected elsewhere.
func finishFrame() wire.Frame {
	frame.RandCalls, frame.RandSum = pin.Tally()
	if config.Mode != wire.Explore {
		noteLibraryGoroutines()
	}
	frame.Sightings = takeSightings()
	frame.Asked, frame.Milestones = takeAsked(), takeMilestones()
	screen.describe(&frame)
	if config.Mode == wire.Compare {
		describeFiles(effort == wire.Thorough || played.Load()%wire.ThoroughEvery == 0)
		frame.Effects = effects.take()
	}
	systems.Lock()
	frame.Systems, systems.entities = systems.entities, nil
	systems.Unlock()
	// Reading a map while a goroutine writes it would end the program.
	if config.Mode == wire.Compare && effort != wire.None && !restless.Load() {
		frame.State = walker.Hash(effort == wire.Thorough)
		frame.Survey, frame.Objects = walker.TakeSurvey(), walker.Objects()
	}
	return frame
}

var due int64 // on the real clock

func keepPace(tick int64) {
	now := pin.RealNow()
	due = max(due+tick, now)
	pin.RealSleep(due - now)
}

// Ran says that a system has run on some entities.
func Ran(system, entities int) {
	if config.Mode == wire.Compare {
		ran(system, entities)
	}
}

func ran(system, entities int) {
	systems.Lock()
	defer systems.Unlock()
	for len(systems.entities) <= system {
		systems.entities = append(systems.entities, 0)
	}
	systems.entities[system] += entities
}

// Starting reports whether the first frame is yet to begin.
func Starting() bool { return played.Load() == 0 }

var lap stopwatch

// Lap starts a frame of a program that has no engine, and ends the one before.
func Lap() {
	endLap()
	nextFrame(defaultTPS)
	playing.Store(true)
	lap.start()
}

func endLap() {
	if lap.clock != nil {
		frame.Update = lap.stop()
	}
}

// End is deferred by main. A panic is left to end the program as it would.
func End() {
	for caller := range callers(stackHere()) {
		if caller.Function == "runtime.gopanic" || caller.Function == "runtime.Goexit" {
			return
		}
	}
	endLap()
	playing.Store(false)
	rest()
	end(0)
}

// end reports the last frame. Molt answers it with Stop.
func end(status int) {
	endLap()
	playing.Store(false)
	talking.Lock()
	frame.Ended, frame.Status, effort = true, status, wire.Thorough
	converse(finishFrame())
}
