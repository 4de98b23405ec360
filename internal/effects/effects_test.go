package effects_test

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/sourcetest"
	"github.com/molt/molt/internal/syntax"
)

const game = `import ("encoding/json"; "fmt"; "math"; "math/rand"; "os")
func imports() { _, _, _, _, _ = json.Valid, fmt.Sprint, math.Pi, rand.Int, os.Args }

type Ball struct{ x, y float64; next *Ball }
func (b *Ball) lift() { b.y++ }
type Lifter interface{ lift() }

var (balls []*Ball; score int; kept *float64)

func main() {
	for range 3 { balls = append(balls, &Ball{}) }
	balls[0].next = balls[1]
	for _, b := range balls { turn(b) }
}
func turn(b *Ball) {
`

// analyse returns the game in which each ball's turn is body, and the scope of that turn.
func analyse(t *testing.T, body string) (*effects.Program, effects.Scope, []ast.Stmt) {
	t.Helper()
	p := effects.New(syntax.New(sourcetest.Load(t, game+body+"\n}")))
	turn := sourcetest.Find[*ast.FuncDecl](t, p.Program, "func turn")
	scope := effects.Scope{Private: turn}
	for _, id := range p.Mentions(syntax.Parameters(p.Func(turn))[0]) {
		scope.Elements = append(scope.Elements, id)
	}
	return p, scope, turn.Body.List
}

func TestOf(t *testing.T) {
	for stmt, want := range map[string]string{
		"_ = math.Sqrt(b.x)":     "pure",
		"{ n := 1; n++; _ = n }": "pure",
		"b.x++":                  "own",
		"b.lift()":               "own",
		"score++":                "shared",
		"b.next.x++":             "shared",
		"balls[0].lift()":        "shared",
		"b.x = rand.Float64()":   "ordered own",
		"fmt.Println(1)":         "ordered",
		"os.Exit(1)":             "exits ordered",
	} {
		p, scope, body := analyse(t, stmt)
		e := p.Of(scope, body[0])
		_, own := e.Find(func(a effects.Access) bool { return a.Write && a.Own })
		_, shared := e.Find(func(a effects.Access) bool { return a.Write && !a.Own && p.IsGames(a.Place) })
		var got []string
		for word, holds := range map[string]bool{"pure": e.Pure(), "own": own, "shared": shared, "ordered": e.Ordered.Found(), "exits": e.Exits.Found()} {
			if holds {
				got = append(got, word)
			}
		}
		slices.Sort(got)
		assert.Equal(t, want, strings.Join(got, " "), stmt)
	}
}

func TestConflict(t *testing.T) {
	type when struct{ sameElement, otherElement bool }
	for pair, want := range map[string]when{
		"b.x++; b.y++":            {},
		"_ = b.x; _ = b.next.x":   {},
		"b.y++; _ = b.next.x":     {},
		"b.y++; b.lift()":         {true, false},
		"*b = Ball{}; b.y = b.x":  {true, false},
		"b.x++; b.y = b.next.x":   {true, true},
		"score++; score--":        {true, true},
		"kept = &b.x; *kept = 1":  {true, true},
		"b.x++; Lifter(b).lift()": {},
	} {
		p, scope, body := analyse(t, pair)
		a, b := p.Of(scope, body[0]), p.Of(scope, body[1])
		var got when
		_, _, got.sameElement = p.Conflict(a, b, true)
		_, _, got.otherElement = p.Conflict(a, b, false)
		assert.Equal(t, want, got, pair)
	}
}

// Each question is answered with a line for the first body, and with none for the second.
func TestQuestionsThatGiveALine(t *testing.T) {
	first := func(all []token.Pos) token.Pos { return append(all, token.NoPos)[0] }
	for name, c := range map[string]struct {
		yes, no string
		ask     func(*effects.Program) token.Pos
	}{
		"Exposed": {"kept = &b.x", "p := &b.x; *p = 1; kept = &b.y", func(p *effects.Program) token.Pos {
			return p.Exposed(sourcetest.Field(t, p.Program, "Ball.x"))
		}},
		"Copied": {"c := *b; c.lift(); b.next = &c", "c := b; c.lift()", func(p *effects.Program) token.Pos {
			return p.Copied(sourcetest.Type(t, p.Program, "Ball"))
		}},
		"Inspected": {"fmt.Println(b)", "fmt.Println(b.x)", func(p *effects.Program) token.Pos {
			inspection, _ := p.Inspected(sourcetest.Type(t, p.Program, "Ball"))
			return inspection.Pos
		}},
		"Concurrent": {"go b.lift()", "go func() {}(); b.lift()", func(p *effects.Program) token.Pos {
			return p.Concurrent(sourcetest.Find[*ast.IncDecStmt](t, p.Program, "b.y++"))
		}},
		"Recovers": {"defer func() { recover() }(); b.lift()", "defer func() {}(); b.lift()", func(p *effects.Program) token.Pos {
			return p.Recovers(sourcetest.Find[*ast.IncDecStmt](t, p.Program, "b.y++"))
		}},
		"Repeats": {"balls = append(balls, b)", "balls = append(balls, new(Ball))", func(p *effects.Program) token.Pos {
			return first(p.Repeats(p.ArrayOf(sourcetest.Find[*ast.RangeStmt](t, p.Program, "for _, b").X)))
		}},
		"Callers": {"Lifter(b).lift()", "b.y++", func(p *effects.Program) token.Pos {
			return first(p.Callers(p.Func(sourcetest.Find[*ast.FuncDecl](t, p.Program, "func (b *Ball) lift"))))
		}},
	} {
		for body, want := range map[string]string{c.yes: c.yes, c.no: ""} {
			p, _, _ := analyse(t, body)
			assert.Equal(t, want, sourcetest.Line(p.Program, c.ask(p)), "%s of %s", name, body)
		}
	}
}

func TestAnEncoderSeesOnlyExportedFields(t *testing.T) {
	for body, want := range map[string]bool{"json.Marshal(b)": true, "json.Marshal(b); fmt.Println(b)": false} {
		p, _, _ := analyse(t, body)
		inspection, found := p.Inspected(sourcetest.Type(t, p.Program, "Ball"))
		assert.True(t, found, body)
		assert.Equal(t, want, inspection.ExportedOnly, body)
	}
}

func TestDepthsCountsTheFewestCalls(t *testing.T) {
	p, _, _ := analyse(t, "b.lift()")
	body := func(prefix string) ast.Node { return sourcetest.Find[*ast.FuncDecl](t, p.Program, prefix).Body.List[0] }
	depth := p.Depths([]ast.Node{sourcetest.Find[*ast.FuncDecl](t, p.Program, "func main").Body})
	for fn, want := range map[string]int{"func main": 0, "func turn": 1, "func (b *Ball) lift": 2, "func imports": -1} {
		assert.Equal(t, want, depth(body(fn)), fn)
	}
}

func TestAlwaysNil(t *testing.T) {
	for body, want := range map[string]bool{"return nil": true, "return fine()": true, "if ok { return err }; return nil": false} {
		p := effects.New(syntax.New(sourcetest.Load(t, "var ok bool; var err error\nfunc fine() error { return nil }\nfunc step() error {"+body+"}\nfunc main() { _ = step() }")))
		assert.Equal(t, want, p.AlwaysNil(sourcetest.Find[*ast.CallExpr](t, p.Program, "step()")), body)
	}
}
