package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/molt/molt/internal/port/report"
)

// Agrees reports whether nothing speaks against the port but, perhaps, that too little of it ran.
func (r *Report) Agrees() bool { return r.Verdict == Same || r.unplayed }

// Exercised reports whether the plays have put one of the original's types to use: whether a
// loop that updates it had a turn or, if it has no such loop, whether the state held a value of it.
func (r *Report) Exercised(t report.Type) bool {
	hasLoop := false
	for _, pass := range t.Passes {
		found, ran := r.tracker.LoopRan(pass.Position)
		if ran {
			return true
		}
		hasLoop = hasLoop || found
	}
	return !hasLoop && slices.Contains(r.met, t.Name)
}

// WayTo says where the original would make a value of a type, and what that lies behind. It returns "" if it cannot tell.
func (r *Report) WayTo(t report.Type) string {
	maker, behind := r.tracker.Maker(t.Name[strings.LastIndex(t.Name, ".")+1:])
	switch {
	case maker == nil:
		return ""
	case behind == nil:
		return fmt.Sprintf("it is made at %s", maker.Position)
	}
	return fmt.Sprintf("it is made at %s, %s", maker.Position, describeGuard(behind))
}
