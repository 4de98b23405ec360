package verify_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/verify"
)

// Each moon's speed is a whole number from 0 to 19.
const rules = `
	for _, m := range g.moons {
		if m.speed > 30 { g.note = "fast" }
		if m.speed > 7 { m.speed = 7 }
		if len(fmt.Sprint(m.angle)) >
			math.MaxInt8 || m.angle < -math.Pi { g.note = 2 * frame }
		if frame == 45 && m.speed < 3 { m.angle = 0 }
	}`

func withRules(t *testing.T, edits ...string) string {
	return game(t, "orbit", append([]string{"// imports", `"math"`, "// update", rules}, edits...)...)
}

func TestAnEditThatNoPlayDecidesIsUnknown(t *testing.T) {
	t.Parallel()
	// The limit of 7 meets its deciding value, and is none the worse.
	after := withRules(t, "> 30", "> 31", "> 7", ">= 7", ") >\n", ") >=\n", "< -math.Pi", "<= -math.Pi", "2 * frame", "3 * frame")
	report := run(t, verify.Unknown, verify.Options{Before: withRules(t), After: after})
	assert.Contains(t, report.Cause, "no play has shown what 4 edits would change")
	assert.Regexp(t, `
An edit that never met a value for which the two differ
  before  main.go:22  m.speed > 30
  after   main.go:22  m.speed > 31
(?s:.*)
An edit that never ran
  before  main.go:25  2 \* frame
  after   main.go:25  3 \* frame
`, report.String())
}

func TestRespeltConditionsAreTheSame(t *testing.T) {
	t.Parallel()
	after := withRules(t, "m.speed > 7", "m.speed >= 7", "m.speed > 30", "!(30 >= m.speed)", "frame == 45 && m.speed < 3", "m.speed < 3 && 45 == frame",
		"m.angle += m.speed", "m.angle = m.speed + m.angle")
	report := run(t, verify.Same, verify.Options{Before: withRules(t), After: after, Search: -1})
	assert.Empty(t, report.Change.Unproven)
}

func TestTheSearchLooksForADecidingValue(t *testing.T) {
	t.Parallel()
	// Every statement runs in the main play, which ends before the count is 40.
	const update = "if g.frame < 40 { g.health++ }"
	before := game(t, "arcade", "// update", update)
	report := run(t, verify.Different, verify.Options{Before: before, After: game(t, "arcade", "// update", update, "< 40", "<= 40"), Frames: 10})
	assert.Equal(t, 40, report.Frame)
	require.NotNil(t, report.Search)
}
