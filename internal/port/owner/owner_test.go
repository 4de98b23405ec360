package owner_test

import (
	"go/ast"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/port/owner"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/sourcetest"
	"github.com/molt/molt/internal/syntax"
)

const (
	game = `type Ball struct{ x int }
type Game struct{ balls, spare []*Ball }
var (g = new(Game); loose []*Ball)
func main() { for { update() } }
`
	move = "func move(all []*Ball) { for _, b := range all { b.x++ } }\n"
)

// site returns that of the loop whose variable is b.
func site(t *testing.T, source string) (owner.Finder, *owner.Site, *report.Blocker) {
	t.Helper()
	p := effects.New(syntax.New(sourcetest.Load(t, game+source)))
	frame := sourcetest.Find[*ast.FuncDecl](t, p.Program, "func update").Body
	f := owner.Finder{Survey: represent.NewSurvey(p), Depth: p.Depths([]ast.Node{frame})}
	loop := sourcetest.Find[*ast.RangeStmt](t, p.Program, "for _, b")
	s, why := f.At(loop, loop.X)
	return f, s, why
}

func TestAWorldGoesBesideItsContainer(t *testing.T) {
	for name, c := range map[string]struct{ source, holder, world, written string }{
		"a field":              {"func update() { for _, b := range g.balls { b.x++ } }", "balls", "g.world", "bridge.World\n}"},
		"a copy of a field":    {"func update() { all := g.balls; for _, b := range all { b.x++ } }", "balls", "g.world", "bridge.World\n}"},
		"a variable":           {"func update() { for _, b := range loose { b.x++ } }", "loose", "world", "var world bridge.World"},
		"a parameter":          {move + "func update() { move(g.balls) }", "balls", "world", "&g.world"},
		"beside a taken name":  {"func (*Game) world() {}\nfunc update() { for _, b := range g.balls { b.x++ } }", "balls", "g.ecsWorld", "bridge.World\n}"},
		"in a converted owner": {"type Save Game\nfunc update() { for _, b := range g.balls { b.x++ } }", "balls", "world", "var world bridge.World"},
	} {
		f, s, why := site(t, c.source)
		require.Nil(t, why, name)
		assert.Equal(t, c.holder, s.Holder.Name(), name)

		prog := f.Index.Program
		buf := edit.NewBuffer(prog)
		worlds := owner.NewWorlds(f.Survey, buf, naming.NewRegistry(f.Index, nil), []*owner.Site{s})
		assert.Equal(t, c.world, worlds.Text(s), name)
		represent.Apply(worlds.Changes)
		files, err := buf.Files()
		require.NoError(t, err, name)
		_, err = prog.With(files)
		require.NoError(t, err, name)
		var written string
		for file, text := range files {
			written += filepath.Base(file) + ":\n" + string(text)
		}
		assert.Contains(t, written, c.written, name)
	}
}

func TestWhereThereCanBeNoSite(t *testing.T) {
	for want, source := range map[string]string{
		"some builds leave out":               "-- a.go --\n//go:build !plan9\n\npackage main\nfunc update() { for _, b := range loose { b.x++ } }",
		"in a generic function":               "func each[T any]() { for _, b := range loose { b.x++ } }\nfunc update() { each[int]() }",
		"variables are being initialised":     "var _ = update()\nfunc update() int { for _, b := range loose { b.x++ }; return 0 }",
		"lasts from frame to frame":           "func update() { for _, b := range []*Ball{{}} { b.x++ } }",
		"is a copy of an array":               "var rows map[int]struct{ balls [2]*Ball }\nfunc update() { for _, b := range rows[0].balls { b.x++ } }",
		"cannot be given another parameter":   move + "func update() { f := move; f(loose) }",
		"is not given a field or a variable":  move + "func update() { move(loose[1:]) }",
		"is given several":                    move + "func update() { move(g.balls); move(g.spare) }",
		"is also called through an interface": "func (*Game) move(all []*Ball) { for _, b := range all { b.x++ } }\nvar mover interface{ move([]*Ball) } = g\nfunc update() { g.move(loose); mover.move(loose) }",
	} {
		_, s, why := site(t, source)
		if assert.Nil(t, s, want) {
			assert.Contains(t, why.Reason, want)
			assert.NotEmpty(t, why.Remedy, want)
		}
	}
}
