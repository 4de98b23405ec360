package tests

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// guideFrames is long enough for the first stars to land and to be caught.
const guideFrames = "300"

// TestTheGuide runs each of the guide's commands, and finds each of its diffs
// in the output of the command above it.
func TestTheGuide(t *testing.T) {
	t.Parallel()
	diffs := map[string][]block{}
	var command string
	for _, b := range readPage(t, filepath.Join(repository, "docs/guide.md")).blocks {
		switch b.language {
		case "sh":
			require.Len(t, b.code, 1, "line %d", b.line)
			command = b.code[0]
			if _, seen := diffs[command]; !seen {
				diffs[command] = nil
			}
		case "diff":
			diffs[command] = append(diffs[command], b)
		}
	}
	require.NotEmpty(t, diffs)

	// One after the other, so that the later ones find the engine in the build cache.
	for _, command := range slices.Sorted(maps.Keys(diffs)) {
		t.Run(strings.ReplaceAll(command, "./samples/guide/", ""), func(t *testing.T) {
			args := strings.Fields(strings.TrimPrefix(command, "molt "))
			if args[0] == "analyze" {
				printed := mustMolt(t, repository, args...)
				assert.Contains(t, printed, "main.Star: would be lifted")
				assert.Contains(t, printed, "A frame, on average")
				return
			}
			got := runMolt(t, repository, append(args, "--frames", guideFrames)...)
			require.Zero(t, got.status, got.stdout+got.stderr)
			assert.Contains(t, got.stdout+got.stderr, "same: nothing differs")
			for _, b := range diffs[command] {
				assert.NoError(t, findSnippet(b.code, trimLines(got.stdout)), "line %d", b.line)
			}
		})
	}
}
