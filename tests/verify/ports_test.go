package verify_test

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/verify"
)

func TestAHandMadePortIsFollowedIntoEntities(t *testing.T) {
	t.Parallel()
	options := verify.Options{Before: game(t, "orbit"), After: game(t, "entities")}
	report := run(t, verify.Same, options)
	require.Len(t, report.Systems, 1)
	assert.Contains(t, report.String(), "main.turn  main.go:15  ran in 50 frames, on up to 20 entities")

	options.After = game(t, "entities", "p.angle + s.speed", "p.angle - s.speed")
	assert.Equal(t, "g.moons[1].angle, 1 before and -1 after", run(t, verify.Different, options).Differences[0].String())
}

func TestStateWithNoCounterpartIsUnknown(t *testing.T) {
	t.Parallel()
	cause := run(t, verify.Unknown, verify.Options{Before: game(t, "orbit"), After: game(t, "entities", "//molt:state moons\n", "")}).Cause
	assert.Contains(t, cause, "the port has nothing to compare with main.Game.moons")
}

func TestSystemsWithNoWorldHideNoState(t *testing.T) {
	t.Parallel()
	const imports = `"github.com/molt/molt/ecs"`
	declared := orbit(t, imports, "", "", "m.angle += m.speed", "*m = turn(*m)", "// declarations", `
		func turn(m Moon) Moon { m.angle += m.speed; return m }
		var systems = ecs.NewSchedule(ecs.Update1(turn))`)
	run(t, verify.Same, verify.Options{Before: declared, After: game(t, "entities")})

	unread := game(t, "entities", "//molt:state moons\n", "")
	assert.Contains(t, run(t, verify.Unknown, verify.Options{Before: unread, After: unread}).Cause, "the original keeps its state in entities")
}

func TestMoltsOwnWrappersHideNoState(t *testing.T) {
	t.Parallel()
	inspected := []string{"game := ebitengame.New(b, 64, 48)", "game := inspector.Attach(ebitengame.New(b, 64, 48), b, inspector.View(func() (m ebiten.GeoM) { return m }))", "// imports", `"github.com/molt/molt/bridge/inspector"`}
	after := game(t, "hybrid", append(inspected, "c.ticks++", "c.ticks += 1 + c.ticks/6")...)
	report := run(t, verify.Different, verify.Options{Before: game(t, "hybrid"), After: after})
	assert.Equal(t, 7, report.Frame)
	assert.Contains(t, report.Differences[0].String(), "components[0].ticks, 7 before and 8 after")
}

func TestOneGameIsComparedWithHead(t *testing.T) {
	t.Parallel()
	dir := orbit(t, `"os"`, `if _, err := os.Stat("big.ogg"); err != nil { panic(err) }`, "")
	_, err := verify.Run(t.Context(), verify.Options{After: dir})
	require.ErrorContains(t, err, "has no HEAD to compare with")

	fixture.Write(t, filepath.Join(dir, ".gitignore"), "*.ogg\n")
	fixture.Write(t, filepath.Join(dir, "big.ogg"), "")
	fixture.Commit(t, dir)
	fixture.Write(t, filepath.Join(dir, "main.go"), strings.Replace(fixture.Read(t, dir, "main.go"), "+= m.speed", "-= m.speed", 1))
	assert.Equal(t, "g.moons[1].angle, 1 before and -1 after", run(t, verify.Different, verify.Options{After: dir}).Differences[0].String())
	assert.Equal(t, " M main.go\n", fixture.Run(t, dir, "git", "status", "--short"))
}

func TestTheEnginesExamplesRepeat(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"snake", "flappy", "blocks"} {
		report := run(t, verify.Same, verify.Options{Before: examples + name, After: examples + name, Frames: 300})
		assert.Equal(t, 300, report.Frame, name)
	}
}

func TestAnEngineThatCannotBePatchedIsNamed(t *testing.T) {
	t.Parallel()
	dir := fixture.Folder(t, `
-- go.mod --
module game
go 1.22
require github.com/hajimehoshi/ebiten/v2 v2.99.0
replace github.com/hajimehoshi/ebiten/v2 => ./engine
-- main.go --
package main
import "github.com/hajimehoshi/ebiten/v2"
func main() { ebiten.Play() }
-- engine/go.mod --
module github.com/hajimehoshi/ebiten/v2
-- engine/run.go --
package ebiten
func Play() {}
`)
	_, err := verify.Run(t.Context(), verify.Options{Before: dir, After: dir})
	assert.ErrorContains(t, err, "it uses Ebitengine v2.99.0, and molt can run 2.8 to 2.10")
}

func TestMeasureProfilesTheGame(t *testing.T) {
	t.Parallel()
	busy := orbit(t, "", "", "for i := range 5_000_000 { g.moons[i%20].angle /= 3 }")
	m, err := verify.Measure(t.Context(), verify.MeasureOptions{Target: busy, Frames: 30})
	require.NoError(t, err)
	assert.Equal(t, 30, m.Frames)
	assert.Positive(t, m.Update)
	p, err := profile.Parse(bytes.NewReader(m.Profile))
	require.NoError(t, err)
	assert.True(t, slices.ContainsFunc(p.Function, func(f *profile.Function) bool {
		return f.Name == "main.(*Game).Update" && f.Filename == "example.com/orbit/main.go"
	}))
}

func TestAMapOfEntitiesHasTheOrderOfTheMapThatItReplaces(t *testing.T) {
	t.Parallel()
	before := orbit(t, "", "", "byFrame[frame] = &Moon{speed: 1}; for key := range byFrame { fmt.Print(key) }",
		"// declarations", "var byFrame = map[int]*Moon{}")
	after := orbit(t, `"github.com/molt/molt/bridge"`, "",
		"byFrame.Set(frame, &View{&Moon{speed: 1}}); world.Run(&byFrame); for key := range byFrame.All() { fmt.Print(key) }",
		"// declarations", "type View struct{ *Moon `ecs:\"component\"` }\nvar byFrame bridge.Map[int, View]\nvar world bridge.World")
	run(t, verify.Same, verify.Options{Before: before, After: after})
}
