// Package wire holds the messages between molt and the probe in a game.
//
// Molt sends a Config. From then on the probe sends a Frame, for the set-up and
// for each frame played, and answers commands until one lets it go on.
package wire

import (
	"image"
	"time"

	"github.com/molt/molt/internal/verify/internal/harness/probe/canvas"
	"github.com/molt/molt/internal/verify/internal/harness/probe/pin"
	"github.com/molt/molt/internal/verify/internal/harness/probe/state"
)

// PipesVariable is the environment variable that holds two file descriptors:
// the one that the probe reads, and the one that it writes.
const PipesVariable = "MOLT_PIPES"

// SharedSize is the size from which a file in the scratch folder is a hard link that all runs share.
const SharedSize = 32 << 10

// MaxBlocks is how many blocks of statements a game may have.
const MaxBlocks = 1 << 22

// The blocks that a watched comparison reports, counted from its first.
const (
	WasFalse = iota
	WasTrue
	// Disagreed says that the original's comparison would have come out otherwise: once, 16 times and 256 times.
	Disagreed
	WatchBlocks = Disagreed + 3
)

// A Mode is what a run is for.
type Mode int

// The modes.
const (
	Compare Mode = iota // hash the state and what is drawn
	Time                // hash nothing, and let the engine do its real work
	Explore             // hash nothing, and only say which code runs
	Record              // take input from a real window, at the game's pace
)

// A Config sets up a run.
type Config struct {
	Mode        Mode
	Display     bool          // the game has a real window
	Profile     bool          // take a CPU profile
	SkipObjects bool          // leave the tree of package gameobject out of the state
	Backwards   bool          // the game ranges over maps with addresses in their keys from the newest key
	OneThread   bool          // goroutines take turns, and each new one runs until it blocks
	Patience    time.Duration // how long goroutines get to come to rest; they may be loading assets
	Sandbox     string        // the only folder that the game may change
	Blocks      int           // how many it has
	Module      string        // the path of the game's module
	Own         []string      // the import paths of the game's packages
	NamedKeys   []string      // the keys that its source mentions
}

// An Op is what a command asks for.
type Op int

// The ops. Step and Stop let the game go on.
const (
	Step Op = iota
	Stop
	GetShapes
	Rehash
	GetGraph
	GetTriangles
	GetPicture
)

// An Effort says how much of the state is hashed after a frame.
type Effort int

// The efforts.
const (
	Thorough Effort = iota // all of it
	Quick                  // but for large data that seems constant
	None
)

// ThoroughEvery is how often all state is read, in frames.
const ThoroughEvery = 32

// A Command goes from molt to the probe.
type Command struct {
	Op       Op
	Input    Input             // for Step
	Effort   Effort            // for Step
	Hurry    bool              // for Step, when timing or exploring: spend no work on what is drawn
	SkipDraw bool              // for Step, when exploring
	Renamed  map[string]string // for Rehash; see [state.Walker.Use]
	Layouts  []state.Layout    // for Rehash
	Ignored  []string          // for Rehash
}

// A Reply goes from the probe to molt. It has the field that was asked for.
type Reply struct {
	Frame     Frame
	Shapes    []state.Shape
	Graph     *state.Graph
	Triangles []canvas.Triangle
	Picture   *image.RGBA
	Profile   []byte
}

// A Frame is what happened in one frame.
type Frame struct {
	State              uint64
	Objects            int // in the state, if that was hashed
	Drawn              canvas.History
	Pixels             uint64
	RandCalls, RandSum uint64
	Effects            []Effect

	Update, Draw time.Duration
	Systems      []int // how many entities each ran on, by the number that the harness gave it
	Sightings    []Sighting
	Survey       state.Survey
	Milestones   []Milestone

	Screen image.Point   // its size
	Spots  []image.Point // places where something was drawn, if the game asked for the cursor
	Asked  Asked
	Input  Input    // when recording
	Keys   []string // the name of every key, in the first report only
	Unread string   // the type of the ebiten.Game if its state cannot be read, in the first report only

	Ended  bool // the program is about to exit
	Status int
}

// A Milestone says that a block of statements has now run in a number of frames, which is a power of two.
type Milestone struct{ Block, Frames int }

// A Sighting is the first time that a line of the game caused an event.
type Sighting struct {
	Event pin.Event
	Place string // file:line, or empty when the game's code is not on the stack
}

// An Effect is something that the player meets besides the screen: an event, or a value that has changed.
type Effect struct {
	Kind             EffectKind
	Name, Value, Old string
}

// An EffectKind is a kind of effect.
type EffectKind int

// The kinds.
const (
	Setting EffectKind = iota // of the engine
	File                      // its value is the content
	Action                    // an event, such as a vibration
	Sound                     // an event: the samples that one player has played
)
