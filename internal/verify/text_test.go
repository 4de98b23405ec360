package verify_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/internal/verify"
)

func TestATimeTooSmallToMeasureHasNoFigure(t *testing.T) {
	report := verify.Report{Verdict: verify.Same, Frames: 10, Time: &verify.Timing{Frames: 10, After: verify.Cost{Update: 1234 * time.Nanosecond}}}
	assert.Contains(t, report.String(), "  Update  under 250ns  1.23µs\n")
}

func TestAGameThatDidNotStartHasOnlyItsCause(t *testing.T) {
	report := verify.Report{
		Verdict: verify.Unknown, Cause: "no frame was played", Systems: []verify.SystemRun{{Name: "main.move"}},
		Change: verify.Change{Statements: 3, Unrun: []verify.Function{{Name: "main.move"}}},
	}
	assert.Equal(t, "unknown: no frame was played\n", report.String())
}
