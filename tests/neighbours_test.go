package tests

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
)

// side returns the lines of a diff as they stand before it ("-") or after it ("+").
func side(diff []string, sign string) string {
	var lines []string
	for _, line := range diff {
		if rest, ours := strings.CutPrefix(line, sign); ours || strings.IndexAny(line, "+-") != 0 {
			lines = append(lines, strings.TrimSpace(rest))
		}
	}
	return strings.Join(lines, "\n")
}

func TestVerifyProvesTheNeighboursEdit(t *testing.T) {
	slow(t)
	t.Parallel()
	diff := readPage(t, filepath.Join(repository, "docs/neighbours.md")).blocks[0].code
	edited := strings.Join(trimLines(fixture.Read(t, "testdata/neighbours/main.go")), "\n")
	require.Contains(t, edited, side(diff, "+"))
	original := strings.NewReplacer(
		side(diff, "+"), side(diff, "-"), `"github.com/molt/molt/ecs/near"`, "", "index near.Index", "").Replace(edited)

	dir := fixture.Folder(t, "-- go.mod --\nmodule flock\n\ngo 1.23\n-- main.go --\n"+original)
	fixture.Commit(t, dir)
	fixture.Write(t, filepath.Join(dir, "main.go"), edited)
	mustMolt(t, dir, "library", ".")
	assert.Contains(t, mustMolt(t, dir, "verify", "."), "same")

	fixture.Write(t, filepath.Join(dir, "main.go"), strings.Replace(edited, "index.Moved(i)", "", 1))
	forgetful := runMolt(t, dir, "verify", ".")
	assert.Equal(t, 1, forgetful.status, forgetful.stdout+forgetful.stderr)
	assert.Contains(t, forgetful.stdout, "different: frame 1")
}
