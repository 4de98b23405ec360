package tests

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
)

// It is not parallel, so that the tests that are find the pinned standard library and engine in the build cache.
func TestBatchedDrawingVerifiesAsTheSame(t *testing.T) {
	game, out := t.TempDir(), filepath.Join(t.TempDir(), "batched")
	fixture.Module(t, game, "drawloops", repository)
	fixture.Write(t, filepath.Join(game, "main.go"), fixture.Read(t, "testdata/drawloops/main.go"))

	summary := mustMolt(t, game, "port", "--batch-only", "--out", out, ".")
	require.Equal(t, 3, strings.Count(summary, ": batched\n"), summary)
	assert.NotContains(t, summary, "--frame", "no type was looked for")
	assert.Contains(t, fixture.Read(t, out, "main.go"), "spriteBatch.FillCircle(screen")
	assert.Contains(t, mustMolt(t, game, "verify", "--frames", "60", ".", out), "same: ")

	// The game is a fair test only if a missing flush shows.
	fixture.Write(t, filepath.Join(out, "main.go"), strings.Replace(fixture.Read(t, out, "main.go"), "spriteBatch.Flush()", "", 1))
	assert.Equal(t, 1, runMolt(t, game, "verify", "--frames", "60", ".", out).status)
}

func TestBatchingKeepsTheOrderInWhichPackagesStart(t *testing.T) {
	t.Parallel()
	game := fixture.Folder(t, `-- kinds/kinds.go --
package kinds

var All []string
-- ants/ants.go --
package ants

import (
	"game/kinds"

	"github.com/hajimehoshi/ebiten/v2"
)

func init() { kinds.All = append(kinds.All, "ant") }

func Draw(screen *ebiten.Image, images []*ebiten.Image) {
	for _, image := range images {
		screen.DrawImage(image, nil)
	}
}
-- bees/bees.go --
package bees

import (
	"game/kinds"

	"github.com/hajimehoshi/ebiten/v2"
)

var Image *ebiten.Image

func init() { kinds.All = append(kinds.All, "bee") }
-- main.go --
package main

import (
	"game/ants"
	"game/bees"

	"github.com/hajimehoshi/ebiten/v2"
)

type Game struct{}

func (Game) Update() error              { return nil }
func (Game) Draw(screen *ebiten.Image)  { ants.Draw(screen, []*ebiten.Image{bees.Image}) }
func (Game) Layout(w, h int) (int, int) { return w, h }

func main() { _ = ebiten.RunGame(Game{}) }
`)
	fixture.Module(t, game, "game", repository)
	got := runMolt(t, game, "port", "--batch", "--diff", ".")
	assert.Contains(t, got.stderr, "package bees may be initialised before package ants")
	assert.Empty(t, got.stdout)
}
