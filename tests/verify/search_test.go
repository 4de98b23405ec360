package verify_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/migrate"
	"github.com/molt/molt/internal/verify"
)

func TestTheSearchFindsAFaultBehindMenusAndItsInputReplays(t *testing.T) {
	t.Parallel()
	options := verify.Options{Before: game(t, "arcade"), After: game(t, "arcade", "-= 50", "+= 50"), Frames: 100, Search: 5 * time.Minute}
	found := run(t, verify.Different, options)
	assert.Equal(t, "Game.health, -50 before and 50 after", found.Differences[0].String())
	require.NotNil(t, found.Search)

	file, err := os.Create(filepath.Join(t.TempDir(), "found.txt"))
	require.NoError(t, err)
	require.NoError(t, errors.Join(found.SaveInput(file), file.Close()))
	replayed := run(t, verify.Different, verify.Options{Before: options.Before, After: options.After, Input: file.Name()})
	assert.Equal(t, found.Frame, replayed.Frame)
	assert.Nil(t, replayed.Search)
}

func TestAChangeThatNeverRanIsUnknown(t *testing.T) {
	t.Parallel()
	report := run(t, verify.Unknown, verify.Options{Before: game(t, "arcade"), After: game(t, "arcade", "fall: 2", "fall: 3"), Frames: 10})
	assert.Contains(t, report.Cause, "under half of the change ran")
	assert.Regexp(t, `0 of 1 changed statement ran \(0%\), after a search (?s:.*)

Never ran
  main.Game.haunt  main.go:\d+  behind main.go:\d+: if os.Getenv\("ARCADE_HAUNTED"\) != ""
`, report.String())
}

func TestAProgramThatTakesNoInputIsPlayedForLonger(t *testing.T) {
	t.Parallel()
	options := verify.Options{Before: game(t, "orbit"), After: orbit(t, "", "", "if frame == 40 { g.moons = nil }"), Frames: 5}
	assert.Equal(t, 40, run(t, verify.Different, options).Frame)
}

func TestNoFrameIsNoProof(t *testing.T) {
	t.Parallel()
	idle := orbit(t, "", "if len(g.moons) > 0 { return }", "")
	assert.Contains(t, run(t, verify.Unknown, verify.Options{Before: idle, After: idle}).Cause, "no frame was played")
}

func TestAPortWritesOnlyTheTypesThatRan(t *testing.T) {
	t.Parallel()
	out := filepath.Join(t.TempDir(), "out")
	result, err := migrate.Port(t.Context(), migrate.Request{Target: game(t, "arcade"), Out: out, Verify: &verify.Options{Frames: 10, Builds: &builds}})
	require.NoError(t, err)
	require.Equal(t, verify.Same, result.Verification.Verdict, result.String())
	assert.Regexp(t, `main.Ghost never ran, and stays as it is: it is made at main.go:\d+, behind main.go:\d+: if os.Getenv`, result.String())
	written := fixture.Read(t, out, "main.go")
	assert.Contains(t, written, "type Ghost struct{ y, fall float64 }")
	assert.NotContains(t, written, "type Spark struct{ x, speed float64 }")
}

// Every form of statement must still compile, and keep its meaning, with a flag in front.
func TestEachStatementIsCounted(t *testing.T) {
	t.Parallel()
	const update = `
		n := 0
	again:
		n++
		if n < 2 { goto again } else if n > 9 { println("never") } else { n += func() int { return 1 }() }
	outer:
		for range 2 { switch any(n).(type) { case string: ; default: continue outer } }
		switch { case n == 3: fallthrough; case n == 4: select { default: } }`
	report := run(t, verify.Same, verify.Options{Before: game(t, "orbit"), After: orbit(t, "", "", update)})
	assert.Equal(t, []int{17, 19}, []int{report.Change.Ran, report.Change.Statements})
}
