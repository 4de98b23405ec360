package edit_test

import (
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/sourcetest"
)

func written(t *testing.T, prog *load.Program, b *edit.Buffer, name string) string {
	t.Helper()
	files, err := b.Files()
	require.NoError(t, err)
	return string(files[filepath.Join(prog.Dir, name)])
}

func TestAnOuterEditCarriesTheInnerOnes(t *testing.T) {
	prog := sourcetest.Load(t, "var n = 1 + 2")
	sum, b := sourcetest.Find[*ast.BinaryExpr](t, prog, "1"), edit.NewBuffer(prog)
	b.Replace(sum.X.Pos(), sum.X.End(), "10")
	assert.Equal(t, "10 + 20", b.Node(sum, edit.Of(sum.Y, "20")))
	b.Replace(sum.Pos(), sum.End(), "("+b.Node(sum)+")")
	b.Insert(sum.End(), " * 3")
	b.Insert(sum.End(), " * 4")

	late := b.Clone()
	late.Replace(sum.Y.Pos(), sum.Y.End(), "5")
	_, err := late.Files()
	require.ErrorIs(t, err, edit.ErrOverlap)
	require.ErrorContains(t, err, "main.go:2")
	assert.Equal(t, "package main\n\nvar n = (10 + 2) * 3 * 4\n", written(t, prog, b, "main.go"))
}

func TestFilesKeepTheirLineEndsAndByteOrderMark(t *testing.T) {
	files := map[string]string{"main.go": "\uFEFFpackage main\r\n\r\nvar n = 1\r\n", "zero.go": "package main\r\n"}
	prog := sourcetest.With(t, sourcetest.Load(t, ""), files)
	one, b := sourcetest.Find[*ast.BasicLit](t, prog, "1"), edit.NewBuffer(prog)
	b.Insert(one.End(), "\nvar m = 2")
	b.Create(filepath.Join(prog.Dir, "new.go"), "package main\n")
	assert.Equal(t, "\uFEFFpackage main\r\n\r\nvar n = 1\r\nvar m = 2\r\n", written(t, prog, b, "main.go"))
	assert.Equal(t, "package main\r\n", written(t, prog, b, "new.go"))
}

func TestImports(t *testing.T) {
	for name, c := range map[string]struct{ source, want string }{
		"added":    {"var _ = 1", "import \"math\"\n\nvar _ = math.Pi"},
		"reused":   {"import m \"math\"\nvar _ = m.E", "import m \"math\"\n\nvar _ = m.Pi"},
		"dotted":   {"import . \"math\"\nvar _ = E", "import . \"math\"\n\nvar _ = Pi"},
		"renamed":  {"var _ = math\nvar math int", "import math2 \"math\"\n\nvar _ = math2.Pi\nvar math int"},
		"replaced": {"import \"math/bits\"\nvar _ = bits.UintSize", "import \"math\"\n\nvar _ = math.Pi"},
		"kept for its init": {
			"import \"example.com/game/a\"\nvar _ = a.N\n-- a/a.go --\npackage a\nconst N = 1\nfunc init() {}",
			"import (\n\t_ \"example.com/game/a\"\n\t\"math\"\n)\n\nvar _ = math.Pi",
		},
	} {
		prog := sourcetest.Load(t, c.source)
		value, b := sourcetest.Find[*ast.ValueSpec](t, prog, "_").Values[0], edit.NewBuffer(prog)
		b.Import(value.Pos(), "sort", "sort") // never used
		b.Replace(value.Pos(), value.End(), b.Import(value.Pos(), "math", "math")+"Pi")
		assert.Equal(t, "package main\n\n"+c.want+"\n", written(t, prog, b, "main.go"), name)
	}
}

func TestAppendix(t *testing.T) {
	const existing, added = "-- extra.go --\npackage main\n", "package main\n\nimport \"math\"\n\nvar pi = math.Pi\n"
	for name, c := range map[string]struct {
		source, file string
		usable       bool
	}{"made": {"", "extra.go", true}, "added to": {existing, "extra.go", true}, "avoided": {existing, "ecs_extra.go", false}} {
		prog := sourcetest.Load(t, c.source)
		b := edit.NewBuffer(prog)
		a := b.Appendix(prog.Target, "extra.go", func(token.Pos) bool { return c.usable })
		a.Add("var pi = " + a.Import("math", "math") + "Pi")
		assert.Equal(t, added, written(t, prog, b, c.file), name)
	}
}

func TestCommentsGoWithTheirNodes(t *testing.T) {
	prog := sourcetest.Load(t, "var _ = []int{ // first\n\t// above\n\t1, // beside\n\n\t2,\n\t// rest\n}\n")
	list, b := sourcetest.Find[*ast.CompositeLit](t, prog, "[]int"), edit.NewBuffer(prog)
	first, chunks, rest := edit.Chunks(b, list.Lbrace, list.Rbrace, list.Elts)
	assert.Equal(t, []string{" // first", "// rest\n"}, []string{first, rest})
	assert.Equal(t, []edit.Chunk{{Before: "// above\n", After: " // beside"}, {Before: "\n"}}, chunks)
	assert.Equal(t, "// first\n// rest\n", b.Lost(list.Pos(), list.End(), "// above", "x // beside"))

	b.RemoveElement(list.Elts[0])
	assert.Equal(t, "package main\n\nvar _ = []int{ // first\n\t// above\n\t// beside\n\n\t2,\n\t// rest\n}\n", written(t, prog, b, "main.go"))
}

func TestCompileDropsWhatIsNoLongerUsed(t *testing.T) {
	prog := sourcetest.Load(t, "")
	name := filepath.Join(prog.Dir, "main.go")
	compile := func(body string) (*load.Program, error) {
		return edit.Compile(prog, map[string][]byte{name: []byte("package main\nfunc f(s []int) int {\n" + body + "\nreturn 0\n}\n")})
	}
	for body, want := range map[string]string{
		"a := s\nb := a":                   "",
		"a := f(s)":                        "_ = f(s)",
		"for i, v := range s { print(i) }": "for i := range s { print(i) }",
		"for i, v := range s { print(v) }": "for _, v := range s { print(v) }",
		"for i, v := range s {}":           "for range s { }",
		"again:\nprint(1)":                 "print(1)",
	} {
		edited, err := compile(body)
		require.NoError(t, err, body)
		assert.Equal(t, strings.Fields("package main func f(s []int) int { "+want+" return 0 }"), strings.Fields(string(edited.Source(name))), body)
	}
	_, err := compile("a := f(missing)")
	assert.ErrorContains(t, err, "undefined: missing")
}

func TestNegated(t *testing.T) {
	for condition, want := range map[string]string{
		"ok": "!ok", "!(ok || ok)": "ok || ok", "ok && ok": "!(ok && ok)", "(n < 1)": "n >= 1", "x == 1": "x != 1", "x < 1": "!(x < 1)",
	} {
		prog := sourcetest.Load(t, "var ok bool; var n int; var x float64\nvar _ = "+condition)
		value := sourcetest.Find[*ast.ValueSpec](t, prog, "_").Values[0]
		assert.Equal(t, want, edit.Negated(prog.Target.TypesInfo, value, edit.NewBuffer(prog).Node))
	}
}

func TestNames(t *testing.T) {
	isTaken := func(name string) bool { return slices.Contains([]string{"ball", "ball2"}, name) }
	for name, want := range map[string]string{"bat": "bat", "ball": "ball3", "type": "type2", "len": "len2"} {
		assert.Equal(t, want, edit.Fresh(name, isTaken))
	}
	for name, want := range map[string]string{"ball": "Ball", "élan": "Élan", "速度": "X速度"} {
		assert.Equal(t, want, edit.Exported(name))
	}
	for name, want := range map[string]string{"Ball": "ball", "TPS": "tps", "NPCGuard": "npcGuard", "x": "x"} {
		assert.Equal(t, want, edit.Unexported(name))
	}
}
