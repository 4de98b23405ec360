package verify

import (
	"io"
	"time"

	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/verify/internal/cover"
	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/harness/probe/state"
	"github.com/molt/molt/internal/verify/internal/input"
)

// A Verdict says whether two versions of a game play the same.
type Verdict string

// The verdicts.
const (
	Same      Verdict = "same"
	Different Verdict = "different"
	Unknown   Verdict = "unknown" // the report's Cause says why
)

// A Report is the result of a comparison, in the shape that --json prints.
type Report struct {
	Verdict Verdict `json:"verdict"`
	// Frame is the first frame that differs, or else the last of the main play.
	// The first Update is frame 1, and what comes before it frame 0.
	Frame int    `json:"frame"`
	Cause string `json:"cause,omitempty"`
	// Differences are those in Frame. Under Unknown, the port may not be their cause.
	Differences []Difference `json:"differences,omitempty"`
	// Plays counts those that were compared, each from the game's start, and Frames their frames.
	Plays   int         `json:"plays"`
	Frames  int         `json:"frames"`
	Change  Change      `json:"change"`
	Search  *SearchRun  `json:"search,omitempty"`
	Systems []SystemRun `json:"systems,omitempty"`
	Time    *Timing     `json:"time,omitempty"`
	// Picture is the PNG file that Options.Pixels has saved.
	Picture string   `json:"picture,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	Seed    uint64   `json:"seed"`

	recording input.Recording
	tracker   *cover.Tracker
	met       []string // the original's types of which the state has held a value
	unplayed  bool     // only too little of the change was put to the test
}

// SaveInput writes the input that was compared, for Options.Input. If the two parted, that is the play in which they did.
func (r *Report) SaveInput(out io.Writer) error { return r.recording.Write(out) }

// A Change says how much of the difference between the two sources ran in the plays that were compared.
type Change struct {
	Statements int        `json:"statements"`
	Ran        int        `json:"ran"`
	Unrun      []Function `json:"unrun,omitempty"`
	Unproven   []Edit     `json:"unproven,omitempty"`
}

// An Edit is an expression that the port has changed, with an effect that the plays may have missed.
type Edit = cover.Edit

// A Function is one with changed statements that never ran.
type Function = cover.Function

// A SearchRun says what the search for input has cost.
type SearchRun struct {
	Plays  int           `json:"plays"`
	Frames int           `json:"frames"`
	Time   time.Duration `json:"ns"`
}

// A Kind is something that is compared.
type Kind string

// The kinds.
const (
	Ending  Kind = "ending" // one version exits, panics or hangs
	State   Kind = "state"
	Rand    Kind = "rand"
	Output  Kind = "output"
	Drawing Kind = "drawing"
	Sound   Kind = "sound"
	File    Kind = "file"
	Setting Kind = "setting" // of the engine
)

// A Difference is one thing that differs.
type Difference struct {
	Kind   Kind   `json:"kind"`
	Path   string `json:"path"` // such as Game.bullets[17].y
	Before string `json:"before"`
	After  string `json:"after"`
	// OrderOnly says that Container holds the same things in both versions, in another order.
	OrderOnly bool   `json:"orderOnly"`
	Container string `json:"container,omitempty"`
	// The lines that write the field, or the container if only the order differs.
	WrittenBefore []Line `json:"writtenBefore,omitempty"`
	WrittenAfter  []Line `json:"writtenAfter,omitempty"`

	fields [2][]state.FieldInfo
}

// A Line is a line of source: its File within the module, its number and its Text.
type Line = diff.Line

func newDifference(kind Kind, c diff.Change) Difference {
	return Difference{
		Kind: kind, Path: c.Path, Before: c.Values[diff.Before], After: c.Values[diff.After],
		OrderOnly: c.Reordered != "", Container: c.Reordered, fields: c.Fields,
	}
}

// A SystemRun says how much a system that only the port has was used.
type SystemRun struct {
	Name     string          `json:"name"`
	Position report.Position `json:"position"`
	Frames   int             `json:"frames"`   // in which it had an entity
	Entities int             `json:"entities"` // over all frames
	Peak     int             `json:"peak"`     // in one frame
}

// A Timing compares the time of a frame.
type Timing struct {
	Frames int  `json:"frames"` // how many were timed
	Before Cost `json:"before"`
	After  Cost `json:"after"`
	// Noise is by how much the two may differ by chance.
	Noise Cost `json:"noise"`
}

// A Cost is the mean CPU time of a frame's two parts, without the slowest twentieth
// of the frames. Draw includes the engine's work, but not the graphics card's.
// A program with no engine has only Update.
type Cost struct {
	Update time.Duration `json:"updateNs"`
	Draw   time.Duration `json:"drawNs"`
}
