package verify_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/migrate"
	"github.com/molt/molt/internal/port"
	"github.com/molt/molt/internal/verify"
)

func TestAPortIsProvenOnEachServedEngine(t *testing.T) {
	t.Parallel()
	for _, example := range []string{"sprites@v2.8.8", "particles@v2.10.6"} {
		result, err := migrate.Port(t.Context(), migrate.Request{
			Target: examples + example, Out: filepath.Join(t.TempDir(), "out"),
			Options: port.Options{Stage: port.Full, Batch: true}, Verify: &verify.Options{Frames: 200},
		})
		require.NoError(t, err)
		assert.Equal(t, verify.Same, result.Verification.Verdict, result.String())
		assert.NotEmpty(t, result.Written)
	}
}

func TestAnOlderEngineIsPlayedOnTheOldestKnown(t *testing.T) {
	t.Parallel()
	// The game relies on what its go line means: one variable for a whole loop, and a rand.Seed that works.
	dir := fixture.Folder(t, `
-- go.mod --
module game
go 1.19
require github.com/hajimehoshi/ebiten/v2 v2.6.3
-- main.go --
package main
import ("math/rand"; "github.com/hajimehoshi/ebiten/v2")
type Game struct{}
func (*Game) Update() error { return nil }
func (*Game) Draw(*ebiten.Image) {}
func (*Game) Layout(int, int) (int, int) { return 8, 8 }
func main() {
	var seen []*int
	for i := 0; i < 2; i++ { seen = append(seen, &i) }
	if rand.Seed(1); seen[0] != seen[1] || rand.Int() != rand.New(rand.NewSource(1)).Int() { panic("the language has changed") }
	ebiten.RunGame(&Game{})
}
`)
	report := run(t, verify.Same, verify.Options{Before: dir, After: dir, Frames: 3})
	assert.Contains(t, report.Notes, "The game asks for Ebitengine v2.6.3, and was played on v2.8.8, the oldest that molt can run.")

	fixture.Write(t, filepath.Join(dir, "old.go"), "package main\nvar _ int = \"\"\n")
	_, err := verify.Run(t.Context(), verify.Options{Before: dir, After: dir})
	assert.ErrorContains(t, err, "it uses Ebitengine v2.6.3, which molt cannot run, and on v2.8.8 it does not compile")
}

func TestANewerGoIsPinnedToo(t *testing.T) {
	t.Setenv("GOTOOLCHAIN", "go1.27.3")
	const update = `set := map[*Moon]bool{}; for _, m := range g.moons { set[m] = true }; g.note = []any{rand.Int(), time.Now(), set}`
	original := orbit(t, `"math/rand/v2"; "time"`, "", update)
	faulty := orbit(t, `"math/rand/v2"; "time"`, "", update+"; if frame == 9 { g.moons[0].angle++ }")
	assert.Equal(t, 9, run(t, verify.Different, verify.Options{Before: original, After: faulty}).Frame)
}

func TestACompileErrorNamesTheGamesFile(t *testing.T) {
	t.Parallel()
	broken := orbit(t, "", "", "go missing()")
	_, err := verify.Run(t.Context(), verify.Options{Before: broken, After: broken})
	require.Error(t, err)
	assert.True(t, strings.HasSuffix(err.Error(), "\n./main.go:20:5: undefined: missing"), err)
}
