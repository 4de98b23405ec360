package loops_test

import (
	"go/ast"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/sourcetest"
	"github.com/molt/molt/internal/syntax"
)

func analyse(t *testing.T, source string) *effects.Program {
	t.Helper()
	return effects.New(syntax.New(sourcetest.Load(t, source)))
}

// read returns the first loop of a frame, whose containers are c, named and linked.
func read(t *testing.T, frame string) *loops.Loop {
	t.Helper()
	p := analyse(t, "func update() {\n"+frame+"\n}"+`
type Ball struct{ x int }
var (c []*Ball; named map[int]*Ball; n int)
func fine() error { return nil }
func main() { for { c = append(c, &Ball{}); update() } }
`)
	return loops.Read(p, sourcetest.Find[ast.Stmt](t, p.Program, "for "))
}

func TestFrame(t *testing.T) {
	const game = "type G struct{ xs []int }\nvar g G\nfunc (g *G) Step() { for range g.xs {} }\n"
	for name, c := range map[string]struct{ source, flag, want, fault string }{
		"main's loop":      {source: "func main() { for range 9 { g.xs = append(g.xs, 1) }; for { g.Step() } }", want: "{ g.Step() }"},
		"beneath main":     {source: "func main() { play() }\nfunc play() { for { g.Step() } }", want: "{ g.Step() }"},
		"named":            {source: "func main() {}", flag: "(*G).Step", want: "{ for range g.xs {} }"},
		"a terminal model": {source: "type M int\nfunc (M) Init() {}\nfunc (M) Update(any) (M, any) { return 0, 0 }\nfunc (M) View() {}", want: "{ return 0, 0 }"},
		"misspelt":         {source: "func main() {}", flag: "G.Stepp", fault: "no function G.Stepp"},
		"none":             {source: "func main() {}", fault: "--frame"},
	} {
		p := analyse(t, game+c.source)
		frame, err := loops.Frame(p, c.flag)
		if c.fault != "" {
			assert.ErrorContains(t, err, c.fault, name)
		} else if assert.NoError(t, err, name) {
			assert.Equal(t, c.want, sourcetest.Text(p.Program, frame[0]), name)
		}
	}
}

func TestFindTakesOnlyTheFramesLoopsOverObjects(t *testing.T) {
	p := analyse(t, `type Ball struct{ x int }
var (balls, spare []*Ball; scores []int)
func main() {
	for _, b := range spare { b.x = 1 }
	for {
		for i := range scores { scores[i]++ }
		for _, b := range balls { b.x++ }
	}
}`)
	found := loops.Find(p, p.Depths([]ast.Node{sourcetest.Find[*ast.ForStmt](t, p.Program, "for {").Body}))
	require.Len(t, found, 1)
	assert.Equal(t, "balls", sourcetest.Text(p.Program, found[0].Container))
	assert.Equal(t, sourcetest.Type(t, p.Program, "Ball"), found[0].Objects()[0])
}

func TestForms(t *testing.T) {
	for header, want := range map[string]loops.Form{
		"for i := range c":                  loops.Ranging,
		"for i, m := 0, len(c); i < m; i++": loops.Ranging,
		"for i := 0; i < len(c); i++":       loops.Counting,
		"for i := 0; i < n; i += 1":         loops.Counting,
		"for i := len(c) - 1; i >= 0; i--":  loops.Backward,
		"for i := 1; i < len(c); i++":       loops.Irregular,
		"for i := 0; i < len(c); i += 2":    loops.Irregular,
		"for i := len(c) - 1; i > 0; i--":   loops.Irregular,
	} {
		l := read(t, header+" { c[i].x++ }")
		require.NotNil(t, l, header)
		assert.Equal(t, want, l.Form, header)
	}
	assert.Equal(t, loops.OverMap, read(t, "for _, b := range named { b.x++ }").Form)
	assert.Nil(t, read(t, "for n < 3 { n++ }"))
}

func TestVisitsEachOnce(t *testing.T) {
	const remove = "c = append(c[:i], c[i+1:]...)"
	for frame, want := range map[string]string{
		"for _, b := range c { if b.x > 0 { continue }; b.x++ }":                 "",
		"for _, b := range c { switch { case b.x > 0: break } }":                 "",
		"for _, b := range c { b.x++; if err := fine(); err != nil { return } }": "",
		"for _, b := range c { c = append(c, &Ball{b.x}) }":                      "",
		"for k := range named { delete(named, k) }":                              "",
		"for i := 0; i < len(c); i++ { if c[i].x > 0 { " + remove + "; i-- } }":  "",
		"for i := len(c) - 1; i >= 0; i-- { if c[i].x > 0 { " + remove + " } }":  "",
		"for i := 0; i < len(c); i++ { if c[i].x > 0 { " + remove + " } }":       "may change c",
		"for i := 0; i < len(c); i++ { c = append(c, &Ball{c[i].x}) }":           "may change c",
		"for k := range named { delete(named, k+1) }":                            "may change named",
		"for _, b := range c { if b.x > 0 { break } }":                           "may end here",
		"for i := 1; i < len(c); i++ { c[i].x++ }":                               "may not go over every element of c",
		"again:\nfor _, b := range c { b.x++ }\nif n > 0 { goto again }":         "starts the loop again",
	} {
		l := read(t, frame)
		scope := l.Scope()
		scope.Ignored = l.Upkeep()
		why := l.VisitsEachOnce(l.Of(scope, syntax.LoopBody(l.Stmt)))
		if want == "" {
			assert.Empty(t, why, frame)
		} else if assert.Len(t, why, 1, frame) {
			assert.Contains(t, why[0].Reason, want, frame)
		}
	}
}

func TestFilter(t *testing.T) {
	type filter struct{ found, inPlace, ends bool }
	for frame, want := range map[string]filter{
		"k := c[:0]; for _, b := range c { k = append(k, b) }; c = k":                   {true, true, true},
		"k := 0; for _, b := range c { c[k] = b; k++ }; clear(c[k:]); c = c[:k]":        {true, true, true},
		"var k []*Ball; for _, b := range c { k = append(k, b) }; c = k":                {true, false, true},
		"var k []*Ball; for _, b := range c { k = append(k, b) }; c = k; n = len(k)":    {true, false, false},
		"k := c[:1]; for _, b := range c { k = append(k, b) }; c = k":                   {},
		"k := c[:0]; for _, b := range c { k = append(k, b); k = append(k, b) }; c = k": {},
	} {
		var got filter
		if f := read(t, frame).Filter(); f != nil {
			got = filter{true, f.InPlace, len(f.Ending) > 0}
		}
		assert.Equal(t, want, got, frame)
	}
}

func TestRemovalAt(t *testing.T) {
	type removal struct {
		statements int
		swaps      bool
	}
	for body, want := range map[string]removal{
		"c = append(c[:i], c[i+1:]...)":                           {1, false},
		"c[i] = c[len(c)-1]; c = c[:len(c)-1]":                    {2, true},
		"c[i] = c[len(c)-1]; c[len(c)-1] = nil; c = c[:len(c)-1]": {3, true},
		"c = append(c[:i], c[i+2:]...)":                           {},
		"c[i] = c[len(c)-1]; n++":                                 {},
	} {
		l := read(t, "for i := range c {"+body+"}")
		var got removal
		if r := loops.RemovalAt(l.Index, syntax.LoopBody(l.Stmt).List[0]); r != nil {
			got = removal{len(r.Stmts), r.Swaps}
		}
		assert.Equal(t, want, got, body)
	}
}
