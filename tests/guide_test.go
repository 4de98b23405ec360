package tests

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
)

var updateGuide = flag.Bool("guide.update", false, "rewrite the samples of the guide that port makes")

// guideFrames is long enough for the first stars to be caught, and for their sparks to burn out.
const guideFrames = "300"

// nextInTheGuide gives the sample that the guide's port of another one has to equal.
var nextInTheGuide = map[string]string{"objects": "split", "split": "hybrid", "hybrid": "full", "full": "finished"}

// TestTheGuide runs each of the guide's commands, in turn so that the later ones find the engine in the build cache.
func TestTheGuide(t *testing.T) {
	t.Parallel()
	var ported []string
	for _, b := range readPage(t, filepath.Join(repository, "docs/guide.md")).blocks {
		if b.language != "sh" {
			continue
		}
		require.Len(t, b.code, 1, "line %d", b.line)
		args := strings.Fields(strings.TrimPrefix(b.code[0], "molt "))
		sample := filepath.Base(args[len(args)-1])
		if args[0] == "port" {
			ported = append(ported, sample)
		}
		t.Run(args[0]+" "+sample, func(t *testing.T) {
			if args[0] == "analyze" {
				printed := mustMolt(t, repository, args...)
				for _, want := range []string{"main.Star: would be lifted", "main.Spark: would be lifted", "A frame, on average"} {
					assert.Contains(t, printed, want)
				}
				return
			}
			out := t.TempDir()
			if args[0] == "port" {
				args = append(args, "--out", out)
			}
			got := runMolt(t, repository, append(args, "--frames", guideFrames, "--search", "0")...)
			require.Zero(t, got.status, got.stdout+got.stderr)
			assert.Contains(t, got.stdout+got.stderr, "same: nothing differs")
			if args[0] == "port" {
				checkGuideSample(t, nextInTheGuide[sample], fixture.Files(t, filepath.Join(out, "samples/guide", sample)))
			}
		})
	}
	assert.Equal(t, []string{"objects", "split", "hybrid", "full"}, ported)
}

func checkGuideSample(t *testing.T, name string, ported map[string]string) {
	dir := filepath.Join(repository, "samples/guide", name)
	if name == "finished" { // its other files have the steps that only a hand makes
		ported = map[string]string{"components.go": ported["components.go"], "draw.go": ported["draw.go"]}
	}
	for file, text := range ported {
		if *updateGuide {
			require.NoError(t, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o644))
		}
		assert.Equal(t, text, fixture.Read(t, dir, file), "%s/%s is not what port writes: run this test with -guide.update", name, file)
	}
}

func TestTheGuidesMagnetReachesBothTypes(t *testing.T) {
	t.Parallel()
	input := filepath.Join(t.TempDir(), "input.txt")
	fixture.Write(t, input, "molt input 2\n280 press Space\n290 end\n")
	got := runMolt(t, repository, "verify", "--input", input, "./samples/guide/objects", "./samples/guide/finished")
	require.Equal(t, 1, got.status, got.stdout+got.stderr)
	assert.Regexp(t, `^different: frame 280, Game\.stars\[\d+\]\.vx`, got.stdout)
	assert.Regexp(t, `Game\.sparks\[\d+\]\.vx`, got.stdout)
}
