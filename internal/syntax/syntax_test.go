package syntax_test

import (
	"go/ast"
	"go/types"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/internal/sourcetest"
	"github.com/molt/molt/internal/syntax"
)

func index(t *testing.T, source string) *syntax.Index {
	t.Helper()
	return syntax.New(sourcetest.Load(t, source))
}

func TestUseOf(t *testing.T) {
	const declarations = `
type Vec struct{ x int }
func (v *Vec) grow() {}
func (v Vec) size() {}
var it struct{ pos Vec; next *Vec; array [2]int; slice []int; n int }
`
	for stmt, want := range map[string]syntax.Use{
		"_ = it.n":                     syntax.Read,
		"it.pos.size()":                syntax.Read,
		"it.next.x = 1":                syntax.Read,
		"it.next.grow()":               syntax.Read,
		"it.slice[0] = 1":              syntax.Read,
		"_ = it.slice[:]":              syntax.Read,
		"_ = &it.pos.x":                syntax.Addressed,
		"it.pos.grow()":                syntax.Addressed,
		"_ = it.array[:]":              syntax.Addressed,
		"(it.n)++":                     syntax.Assigned,
		"it.array[0] = 1":              syntax.Assigned,
		"for it.n = range []int{1} {}": syntax.Assigned,
	} {
		ix := index(t, declarations+"func main() {"+stmt+"}")
		assert.Equal(t, want, ix.UseOf(ix.Mentions(ix.Target.Types.Scope().Lookup("it"))[0]), stmt)
	}
}

func TestSame(t *testing.T) {
	for pair, want := range map[string]bool{
		"a.n, (a.n)": true, "s[i], s[i]": true, "s[one], s[1]": true, "*p, *p": true,
		"a.n, b.n": false, "s[i], s[1]": false, "f(), f()": false, `1, "1"`: false,
	} {
		ix := index(t, "const one = 1; var a, b struct{ n int }; var s []int; var i int; var p *int; var f func() int\nvar _ = []any{"+pair+"}")
		both := sourcetest.Find[*ast.CompositeLit](t, ix.Program, "[]any").Elts
		assert.Equal(t, want, ix.Same(both[0], both[1]), pair)
	}
}

func TestStepsKnowsEachSpelling(t *testing.T) {
	for stmt, want := range map[string]int64{
		"i++": 1, "i += 1": 1, "i -= -1": 1, "i = i + 1": 1, "i--": -1, "i -= 1": -1, "i = i - 1": -1,
		"i += 2": 0, "j++": 0, "i = j + 1": 0, "i = 1": 0,
	} {
		ix := index(t, "var i, j int\nfunc main() {"+stmt+"}")
		for _, by := range []int64{1, -1} {
			assert.Equal(t, want == by, ix.Steps(ix.Funcs[0].Body.List[0], ix.Target.Types.Scope().Lookup("i").(*types.Var), by), "%s by %d", stmt, by)
		}
	}
}

func TestJumpsOutOfALoopsBody(t *testing.T) {
	for body, want := range map[string][]string{
		"if true { break }; return":     {"break", "return"},
		"switch { default: break }":     nil,
		"switch { default: continue }":  {"continue"},
		"for { continue }":              nil,
		"for { break outer }":           {"break outer"},
		"func() { return }(); panic(1)": nil,
	} {
		ix := index(t, "func main() { outer: for { for range 2 {"+body+"}; continue outer } }")
		loop := sourcetest.Find[*ast.RangeStmt](t, ix.Program, "for range 2")
		assert.Equal(t, want, sourcetest.Texts(ix.Program, ix.Jumps(loop.Body)), body)
	}
}

func TestSurelyFollows(t *testing.T) {
	for body, want := range map[string]bool{
		"println(); p.n++":              true,
		"if p.n > 0 && ok {}":           true,
		"if ok && p.n > 0 {}":           false,
		"if ok { p.n++ }":               false,
		"if p == nil { return }; p.n++": false,
		"_ = func() { p.n++ }":          false,
	} {
		ix := index(t, "func f(p *struct{ n int }, ok bool) {"+body+"}")
		p := syntax.Parameters(ix.Func(ix.Funcs[0]))[0]
		assert.Equal(t, want, ix.SurelyFollows(ix.Funcs[0].Body.List, func(n ast.Node) bool { return ix.Names(n, p) }), body)
	}
}

func TestHowOneTypeHasAnother(t *testing.T) {
	type relation struct{ spells, holds, leads, plain bool }
	for spelling, want := range map[string]relation{
		"[2]Ball":         {true, true, true, true},
		"Pair":            {false, true, true, true},
		"map[int][]*Ball": {true, false, true, false},
		"Chain":           {false, false, true, false},
		"any":             {},
		"string":          {plain: true},
	} {
		ix := index(t, "type Ball struct{ x int }; type Pair struct{ a, b Ball }; type Chain struct{ next *Chain; ball *Ball }\nvar it "+spelling)
		it, isBall := ix.Target.Types.Scope().Lookup("it").Type(), syntax.Identical(sourcetest.Type(t, ix.Program, "Ball"))
		assert.Equal(t, want, relation{syntax.Spells(it, isBall), syntax.Holds(it, isBall), syntax.Leads(it, isBall), syntax.IsPlain(it)}, spelling)
	}
}

func TestNameable(t *testing.T) {
	ix := index(t, `import "example.com/game/sky"
var star, dust, loose = []*sky.Star{}, sky.Dust, sky.Loose
-- sky/sky.go --
package sky
type Star struct{ x int }
type dust struct{}
var Dust []dust
var Loose struct{ x int }
`)
	main := ix.Target.Types
	for name, want := range map[string]bool{"star": true, "dust": false, "loose": false} {
		assert.Equal(t, want, ix.Nameable(main.Scope().Lookup(name).Type(), main), name)
	}
	assert.True(t, ix.MayImport(main, main.Imports()[0]))
	assert.False(t, ix.MayImport(main.Imports()[0], main))
}

func TestFilesThatABuildMayLeaveOutOrAToolWrites(t *testing.T) {
	for file, want := range map[string][2]bool{
		"-- a.go --\n":                                         {true, true},
		"-- a.go --\n//go:build go1.22\n\n":                    {true, true},
		"-- a.go --\n//go:build !plan9\n\n":                    {false, true},
		"-- a.go --\n// Code generated by x. DO NOT EDIT.\n\n": {true, false},
	} {
		ix := index(t, file+"package main\nfunc f() {}")
		pos := ix.Funcs[0].Pos()
		assert.Equal(t, want, [2]bool{ix.InEveryBuild(pos), ix.Editable(pos)}, file)
	}
}

func TestProfileName(t *testing.T) {
	ix := index(t, "type G struct{}\nfunc (*G) a() { _ = func() { print(1) } }\nfunc (G) b() { print(2) }\nfunc c() { print(3) }\nvar _ = func() { print(4) }")
	for call, want := range map[string]string{"print(1)": "main.(*G).a", "print(2)": "main.G.b", "print(3)": "main.c", "print(4)": "main.init"} {
		assert.Equal(t, want, ix.ProfileName(sourcetest.Find[*ast.CallExpr](t, ix.Program, call)))
	}
}

func TestABlockerHasItsLineAndTheRightArticles(t *testing.T) {
	ix := index(t, "\nfunc main() {}")
	b := ix.Blocker(ix.Funcs[0].Pos(), "use a Orb", "a %s meets a %s", "Enemy", "Unit")
	assert.Equal(t, []any{3, "an Enemy meets a Unit", "use an Orb"}, []any{b.Position.Line, b.Reason, b.Remedy})
}
