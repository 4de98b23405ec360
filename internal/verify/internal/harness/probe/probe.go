// Package probe runs inside a game under test. It stops the game after each
// frame, tells molt what happened, and takes the next frame's input.
//
// The harness lays this package and those beneath it over GOROOT, where the
// standard library, the engine and the game can all import them. They use the
// standard library only. Molt itself imports only the packages beneath.
package probe

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"fmt"
	"os"
	"runtime"
	"runtime/pprof"
	"sync"
	"syscall"

	"github.com/molt/molt/internal/verify/internal/harness/probe/canvas"
	"github.com/molt/molt/internal/verify/internal/harness/probe/pin"
	"github.com/molt/molt/internal/verify/internal/harness/probe/state"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

var (
	config   wire.Config
	commands *gob.Decoder
	replies  *gob.Encoder
	walker   *state.Walker
	profile  bytes.Buffer

	// talking is held from a report until the command that lets the game go on.
	talking sync.Mutex
)

func init() {
	var in, out uintptr
	_, err := fmt.Sscan(os.Getenv(wire.PipesVariable), &in, &out)
	must(err)
	commands = gob.NewDecoder(bufio.NewReader(os.NewFile(in, "commands")))
	replies = gob.NewEncoder(os.NewFile(out, "replies"))
	must(commands.Decode(&config))

	walker = state.New(config.Own, config.Sandbox)
	walker.SkipObjects = config.SkipObjects
	canvas.Follow = config.Mode == wire.Compare
	canvas.Submit = config.Mode == wire.Time || config.Display
	canvas.Display = config.Display
	pin.Note = func(event pin.Event) { note(event) }
	pin.Backwards = func() bool { return note(pin.AddressOrder) && config.Backwards }
	pin.MayChange, pin.Changed, pin.Wrote, pin.Owns = mayChange, changed, wrote, owns
	pin.Exit, pin.Sleeping = end, sleeping
	pin.LocalSockets = config.Display
	if config.Mode == wire.Time {
		pin.UnpinMaps()
	}
	// Whoever starts the first collection waits on a channel for its workers, and would seem to be at rest.
	runtime.GC()
	playing.Store(true)
	go keepTime()
}

// must ends the game when molt is gone.
func must(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "molt's probe:", err)
		syscall.Exit(1)
	}
}

// Watch makes a variable part of the state.
func Watch(name string, pointer any) { walker.Watch(name, pointer) }

// StandIn makes a function's result part of the state. See [state.Walker.StandIn].
func StandIn(name string, function any) { walker.StandIn(name, function) }

// Query makes the matches of a query part of the state. See [state.Query].
func Query[E comparable, R any](label, name string, each func(yield func(E, R))) {
	state.Query(walker, label, name, each)
}

// converse reports a frame, and answers commands until one lets the game go on.
func converse(frame wire.Frame) wire.Command {
	reply := wire.Reply{Frame: frame}
	for {
		must(replies.Encode(&reply))
		var command wire.Command
		must(commands.Decode(&command))
		switch command.Op {
		case wire.Step:
			return command
		case wire.Stop:
			pprof.StopCPUProfile()
			must(replies.Encode(&wire.Reply{Profile: profile.Bytes()}))
			syscall.Exit(0)
		case wire.GetShapes:
			reply = wire.Reply{Shapes: walker.Shapes()}
		case wire.Rehash:
			walker.Use(command.Layouts, command.Ignored, command.Renamed)
			reply = wire.Reply{Frame: wire.Frame{State: walker.Hash(true), Survey: walker.TakeSurvey()}}
		case wire.GetGraph:
			reply = wire.Reply{Graph: walker.Graph()}
		case wire.GetTriangles:
			reply = wire.Reply{Triangles: screen.triangles}
		case wire.GetPicture:
			reply = wire.Reply{Picture: screen.picture}
		}
	}
}
