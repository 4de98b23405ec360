package migrate

import (
	"context"
	"fmt"
	"strings"

	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/verify"
)

// Unproven is a type that could be ported, and never ran.
type Unproven struct {
	Name string `json:"name"`
	// Way says where the game makes one, and behind which line.
	Way string `json:"way,omitempty"`
}

// sortByProof divides the types that a port has changed by whether they ran.
func sortByProof(types []report.Type, proof *verify.Report) (proven []string, unproven []Unproven) {
	for _, t := range types {
		unchanged := t.Outcome == report.Refused || t.Earlier && t.Stage != "full"
		switch {
		case unchanged:
		case proof.Exercised(t):
			proven = append(proven, t.Name)
		default:
			unproven = append(unproven, Unproven{t.Name, proof.WayTo(t)})
		}
	}
	return proven, unproven
}

// portProven ports again, with only the proven types, and verifies that on the same plays.
func portProven(ctx context.Context, whole *Result, proven []string, unproven []Unproven) (*Result, error) {
	req := whole.request
	if len(proven) == 0 || req.Verify.Replay != nil {
		whole.Unproven, whole.Verification.Verdict, whole.Verification.Cause = unproven, verify.Unknown, "a ported type never ran"
		return whole, nil
	}
	replay := *req.Verify
	replay.Replay, replay.Search = whole.Verification, -1
	req.Types, req.Verify = proven, &replay
	part, err := Port(ctx, req)
	if err != nil {
		return nil, fmt.Errorf("porting only the types that ran (%s): %w", strings.Join(proven, ", "), err)
	}
	part.Unproven = append(unproven, part.Unproven...)
	return part, nil
}

func describeUnproven(types []Unproven) string {
	if len(types) == 0 {
		return ""
	}
	var text strings.Builder
	for _, t := range types {
		text.WriteString(strings.TrimSuffix(t.Name+" never ran, and stays as it is: "+t.Way, ": ") + "\n")
	}
	return text.String() + "To reach them, play there under molt record and give port that --input, or a longer --search.\n\n"
}
