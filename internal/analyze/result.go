// Package analyze says where a game's frame goes and what would cure that, and
// sets beside it what a port would do to each type.
package analyze

import (
	"cmp"
	"slices"
	"time"

	"github.com/molt/molt/internal/port/report"
)

// Result is the analysis of a game, in the shape that --json prints.
type Result struct {
	Target string `json:"target"`
	// Advice is the answer in plain words, a paragraph an element.
	Advice []string `json:"advice"`
	// Next is the command to run next, if any is worth running.
	Next string `json:"next,omitempty"`
	// Frame is nil if the game was not run, and Unmeasured then says why.
	Frame      *Frame `json:"frame,omitempty"`
	Unmeasured string `json:"unmeasured,omitempty"`
	// Types stand in the order to port them.
	Types []Type `json:"types"`
}

// Type is what a port would do to one type, and what its loops cost.
type Type struct {
	report.Type
	// Time is what the type's passes take in a frame outside Ebitengine, drawing and
	// pairwise loops, and Liftable the part of it in passes that would get a system.
	Time     time.Duration `json:"timeNs"`
	Liftable time.Duration `json:"liftableNs"`
}

// Stays returns the statements of a pass that keep their place, other than the type's blockers.
func (t Type) Stays(pass report.Pass) []report.Blocker {
	return slices.DeleteFunc(slices.Clone(pass.Kept), func(b report.Blocker) bool { return slices.Contains(t.Blockers, b) })
}

// Frame is the CPU time of an average frame.
type Frame struct {
	// Frames is the number of frames averaged, and Samples that of the profile's samples in them.
	Frames  int `json:"frames"`
	Samples int `json:"samples"`
	// Update and Draw make up the frame. Without Ebitengine, all of it is Update.
	Update time.Duration `json:"updateNs"`
	Draw   time.Duration `json:"drawNs"`
	// DrawImage is the part spent in calls of ebiten.Image.DrawImage by the game itself.
	DrawImage time.Duration `json:"drawImageNs"`
	// Causes are the parts of the frame that have a known cure, the costliest first.
	Causes []Cause `json:"causes,omitempty"`
	// Functions are the game's costliest, each with the library code that it calls.
	Functions []Cost `json:"functions,omitempty"`
}

// Cost is the time that something takes in a frame.
type Cost struct {
	Name string        `json:"name"`
	Time time.Duration `json:"timeNs"`
}

// Total returns the time of the whole frame.
func (f *Frame) Total() time.Duration { return f.Update + f.Draw }

// share returns the fraction of the frame that part is.
func (f *Frame) share(part time.Duration) float64 {
	return min(1, float64(part)/float64(max(1, f.Total())))
}

// rank orders types by the time that systems would take over, then by how far they would get.
func rank(types []Type) {
	outcomes := []report.Outcome{report.Lifted, report.Partial, report.Tracked, report.Split, report.Refused}
	slices.SortStableFunc(types, func(a, b Type) int {
		return cmp.Or(
			cmp.Compare(b.Liftable, a.Liftable),
			cmp.Compare(slices.Index(outcomes, a.Outcome), slices.Index(outcomes, b.Outcome)),
			cmp.Compare(b.Time, a.Time),
		)
	})
}
