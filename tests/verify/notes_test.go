package verify_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/verify"
)

func TestChangesThatAreNoStatementsAreNoted(t *testing.T) {
	t.Parallel()
	version := func(declarations, level string) string {
		dir := game(t, "orbit", "// declarations", declarations)
		for name, text := range map[string]string{"level1.txt": "#", "level2.txt": level, "README.md": level, "main_plan9.go": "package main //" + level} {
			fixture.Write(t, filepath.Join(dir, name), text)
		}
		return dir
	}
	report := run(t, verify.Same, verify.Options{
		Before: version("var score, lives int; var level, wave uint8", "#.#"),
		After:  version("var score int16; var lives uint; var level int16; var wave byte", "##."),
	})
	assert.Subset(t, report.Notes, []string{
		"The port has narrower integers, which a longer game may overflow: lives (uint), score (int16).",
		"These files have changed too, and count only as far as the plays used them: level2.txt, main_plan9.go.",
	})
}

func TestALargeStateIsComparedInSomeFramesAndItsFirstDifferenceFound(t *testing.T) {
	t.Parallel()
	const grid = `type Cell struct{ moons []*Moon }; cells := make([]*Cell, 50_000); for i := range cells { cells[i] = &Cell{} }; g.note = cells`
	before := orbit(t, "", grid, "")
	report := run(t, verify.Different, verify.Options{Before: before, After: orbit(t, "", grid, "if frame == 17 { g.moons[3].angle = -1 }")})
	assert.Contains(t, report.String(), "different: frame 17, g.moons[3].angle")
	assert.Contains(t, report.Notes, "The state is large, so it was compared only in some frames, and all else in each.")
}
