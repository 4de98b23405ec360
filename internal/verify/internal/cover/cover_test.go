package cover_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/verify/internal/cover"
	"github.com/molt/molt/internal/verify/internal/instrument"
	"github.com/molt/molt/internal/verify/internal/patch"
)

const game = `package main
const damage = 2 * base
const base = 25
func main() { update() }
func update() {
	tick++
	if level > 3 {
		fight()
	}
	for _, b := range balls {
		b.x += b.vx
		b.y += b.vy
	}
}
func fight() { health -= damage }
`

func read(t *testing.T, src string) instrument.Findings {
	dir := fixture.Folder(t, "-- main.go --\n"+src)
	pkg := instrument.Package{Path: "game", Name: "main", Dir: dir, Files: []string{"main.go"}}
	found, err := instrument.Game(patch.Overlay{}, []instrument.Package{pkg}, instrument.Options{Root: dir, Engine: true, Count: true})
	require.NoError(t, err)
	return found
}

// track compares the game with an edited copy, in which all but the lines that hold one of the words have run.
func track(t *testing.T, unrun []string, edits ...string) *cover.Tracker {
	sides := [2]instrument.Findings{read(t, game), read(t, strings.NewReplacer(edits...).Replace(game))}
	tracker := cover.New(sides[0], sides[1])
	for side, found := range sides {
		for _, s := range found.Statements {
			if !slices.ContainsFunc(unrun, func(word string) bool { return strings.Contains(s.Text, word) }) {
				tracker.Mark(cover.Block{Side: side, Number: s.Block})
			}
		}
	}
	return tracker
}

func TestWhatCountsAsChanged(t *testing.T) {
	for name, c := range map[string]struct {
		edits []string
		want  string
	}{
		"comments and layout":            {[]string{"tick++", "tick++ // once\n", "fight()\n", "fight(\n)\n", "\n", "\r\n"}, "0 of 0"},
		"an edit":                        {[]string{"tick++", "tick--"}, "1 of 1"},
		"a constant beneath a constant":  {[]string{"25", "26"}, "0 of 1"},
		"a condition, and what it holds": {[]string{"> 3", ">= 3"}, "1 of 2"},
		"a deletion":                     {[]string{"fight()\n", "\n"}, "0 of 1"},
		"a move counts once":             {[]string{"b.x += b.vx\n", "", "func fight", "func move(p *P, v V) { p.x += v.vx }\nfunc fight"}, "1 of 1"},
	} {
		ran, changed := track(t, []string{"fight", "health"}, c.edits...).Count()
		assert.Equal(t, c.want, fmt.Sprint(ran, " of ", changed), name)
	}
}

func TestAFunctionThatNeverRanIsListedWithWhatItLiesBehind(t *testing.T) {
	unrun := track(t, []string{"fight", "health"}, "-=", "+=").Unrun()
	require.Len(t, unrun, 1)
	assert.Equal(t, []any{"main.fight", false, []int{15}}, []any{unrun[0].Name, unrun[0].Entered, unrun[0].Lines})
	assert.Equal(t, "if level > 3", unrun[0].Behind.Text)
}
