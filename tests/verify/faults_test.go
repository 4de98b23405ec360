package verify_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/verify"
)

// split moves the shooter's motion behind an embedded pointer, as a port with views does.
var split = []string{
	"type Bullet struct {\n\tx, y, speed float64", "type Motion struct{ x, y, speed float64 }\n\ntype Bullet struct {\n\t*Motion\n\tnext float64",
	"&Bullet{x: 60 * x, speed: 1 + speed}", "&Bullet{Motion: &Motion{x: 60 * x, speed: 1 + speed}}",
}

// plant returns the options that compare the shooter with a split copy that has a fault.
func plant(t *testing.T, edits ...string) verify.Options {
	return verify.Options{Before: game(t, "shooter"), After: game(t, "shooter", append(edits, split...)...), Input: recording(t, "100 end")}
}

func TestAFaithfulPortIsTheSame(t *testing.T) {
	t.Parallel()
	options := plant(t)
	options.Input, options.Frames = "", 300
	report := run(t, verify.Same, options)
	assert.Equal(t, 300, report.Frame)
	assert.Equal(t, []string{"The input left out X, which ended the game."}, report.Notes)
	assert.Positive(t, min(report.Time.Before.Draw, report.Time.After.Draw))
	assert.Equal(t, verify.Change{Statements: 1, Ran: 1}, report.Change)
}

func TestSwapRemoveWhereOrderWasKept(t *testing.T) {
	t.Parallel()
	report := run(t, verify.Different, plant(t, "g.bullets = g.bullets[1:]", "last := len(g.bullets) - 1; g.bullets[0] = g.bullets[last]; g.bullets = g.bullets[:last]"))
	assert.Equal(t, 45, report.Frame, "the first bullet is fired in frame 10, and lives for 35")
	assert.Contains(t, report.String(), "only the order of Game.bullets differs")
	assert.Contains(t, report.String(), "only the order of the screen differs")
	assert.Contains(t, report.Differences[0].WrittenAfter[0].Text, "g.bullets[0] = g.bullets[last]")
}

func TestASyncOneFrameLate(t *testing.T) {
	t.Parallel()
	report := run(t, verify.Different, plant(t, "b.y += b.speed", "b.y = b.next\n\t\tb.next += b.speed"))
	assert.Regexp(t, `^different: frame 11, Game.bullets\[0\].y, 1\.\d+ before and 0 after

Written before by
  main.go:43  b.y \+= b.speed

Written after by
  main.go:46  b.y = b.next
`, report.String())
}

func TestTwoRandResultsExchanged(t *testing.T) {
	t.Parallel()
	report := run(t, verify.Different, plant(t, "x, speed := rand", "speed, x := rand"))
	assert.Equal(t, 10, report.Frame)
	assert.Equal(t, "Game.bullets[0].x", report.Differences[0].Path)
	assert.Equal(t, "Game.bullets[0].speed", report.Differences[1].Path)
}

func TestALastBitChangeThatDrawsTheSame(t *testing.T) {
	t.Parallel()
	frame, wind, gust := 0, 0.1, 0.2
	var before, after float64
	for ; before == after; frame++ {
		before, after = before+wind+gust, after+(wind+gust)
	}
	report := run(t, verify.Different, plant(t, "g.drift + wind + gust", "g.drift + (wind + gust)"))
	assert.Equal(t, frame, report.Frame)
	require.Len(t, report.Differences, 1)
	assert.Equal(t, fmt.Sprintf("Game.drift, %v before and %v after", before, after), report.Differences[0].String())
}

func TestAFaultThatShowsOnlyAfterAKeyPress(t *testing.T) {
	t.Parallel()
	options := plant(t, "g.bombs++", "g.bombs--")
	options.Input = recording(t, "77 press B\n100 end")
	assert.Equal(t, 77, run(t, verify.Different, options).Frame)
	options.Input = ""
	assert.Equal(t, "Game.bombs", run(t, verify.Different, options).Differences[0].Path)
}

func TestAFaultOutsideTheState(t *testing.T) {
	t.Parallel()
	report := run(t, verify.Different, plant(t, "Translate(b.x, b.y)", "Translate(b.x, b.y+1); rand.Int(); println(b.age)"))
	assert.Equal(t, 10, report.Frame)
	assert.Regexp(t, `random numbers drawn, 2 before and 3 after(?s:.*)standard error, "" before and "0\\n" after
  triangle 1 on the screen, at [\d.]+, 0 before and at [\d.]+, 1 after`, report.String())
}

func TestAPanicExitOrHangIsReportedWithItsFrame(t *testing.T) {
	t.Parallel()
	for fault, want := range map[string]string{
		"_ = g.moons[99]": "panics at main.go:20 (runtime error: index out of range [99] with length 20)",
		"os.Exit(3)":      "exits with status 3",
		"select {}":       "hangs at main.go:20 (stopped after 5s)",
	} {
		after := orbit(t, `"os"`, "_ = os.Args", "if frame == 7 { "+fault+" }")
		report := run(t, verify.Different, verify.Options{Before: game(t, "orbit"), After: after, Timeout: 5 * time.Second})
		assert.Contains(t, report.String(), "different: frame 7, the original goes on, and the port "+want)
	}
}

func TestAnOriginalThatFailsProvesNothing(t *testing.T) {
	t.Parallel()
	broken := orbit(t, "", "", `if frame == 7 { panic("no fuel") }`)
	report := run(t, verify.Unknown, verify.Options{Before: broken, After: broken})
	assert.Equal(t, "at frame 7 the original panics at main.go:20 (no fuel), and so does the port", report.Cause)
}

func TestAKeyWithOtherUsesIsOnlyAvoidedWhereItQuits(t *testing.T) {
	t.Parallel()
	quits := game(t, "shooter", "ebiten.IsKeyPressed(ebiten.KeyX)", "g.tick > 100 && g.tick < 140 && ebiten.IsKeyPressed(ebiten.KeyB) || g.tick == 200")
	report := run(t, verify.Same, verify.Options{Before: quits, After: quits})
	assert.Equal(t, []string{"The original ends by itself at frame 200."}, report.Notes)
}
