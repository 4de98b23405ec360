package steps_test

import (
	"go/ast"
	"go/types"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/port/steps"
	"github.com/molt/molt/internal/sourcetest"
	"github.com/molt/molt/internal/syntax"
)

// plan plans a loop over balls with the given body.
func plan(t *testing.T, body, declarations string, inPlace bool) *steps.Planner {
	t.Helper()
	p := effects.New(syntax.New(sourcetest.Load(t, `type Ball struct{ x, vx, heat int }
var (balls = []*Ball{{}, {}}; score, wind int)
func main() { for { for _, b := range balls {`+body+"} } }\n"+declarations)))
	loop := loops.Read(p, sourcetest.Find[*ast.RangeStmt](t, p.Program, "for _, b"))
	return steps.Plan(p, []*loops.Loop{loop}, steps.Options{
		Ported: func(*types.Named) bool { return true }, Movable: represent.Movable, InPlace: inPlace,
		Refuse: func(*loops.Loop, *types.Named, *types.Package, steps.Needs) *report.Blocker { return nil },
	})
}

func lifted(p *steps.Planner) string {
	var all []string
	for _, s := range p.Passes[0].Steps {
		text := strings.Join(sourcetest.Texts(p.Index.Program, s.Stmts()), "; ")
		if s.Late {
			text = "late " + text
		}
		all = append(all, text)
	}
	return strings.Join(all, " | ")
}

func TestWhatIsLifted(t *testing.T) {
	for body, want := range map[string]string{
		"b.x += b.vx; b.heat--":                      "b.x += b.vx | b.heat--",
		"b.x += b.vx; score += b.x":                  "b.x += b.vx",
		"score += b.heat; b.x += b.vx":               "b.x += b.vx",
		"score += b.x; b.x += b.vx":                  "late b.x += b.vx",
		"score += b.x; b.x += b.vx; score += b.x":    "",
		"b.x += wind; wind++":                        "",
		"b.x += balls[0].x":                          "",
		"b.x += balls[0].vx":                         "b.x += balls[0].vx",
		"b.x++; if b.x > 9 { break }":                "",
		"if b.heat > 0 { continue }; b.x++; score++": "b.x++",
	} {
		p := plan(t, body, "", false)
		assert.Equal(t, want, lifted(p), body)
		if pass := p.Passes[0]; want == "" {
			assert.NotEmpty(t, append(pass.Blockers, pass.Kept(sourcetest.Type(t, p.Index.Program, "Ball"))...), "%s needs a reason", body)
		}
	}
}

func TestInPlaceTheOtherTurnsDoNotMatter(t *testing.T) {
	assert.Equal(t, "b.x += wind", lifted(plan(t, "b.x += wind; wind++; if b.x > 9 { break }", "", true)))
}

func TestWhatAStepNeeds(t *testing.T) {
	p := plan(t, "if b.heat > 0 { continue }; d := b.vx * wind; b.x += d; score++", "func init() { wind = 2 }", false)
	require.Len(t, p.Passes[0].Steps, 1)
	s := p.Passes[0].Steps[0]
	assert.Equal(t, "x", sourcetest.Names(s.Writes))
	assert.ElementsMatch(t, []string{"x", "vx", "heat"}, strings.Fields(sourcetest.Names(s.AllFields())))
	assert.Equal(t, "heat", sourcetest.Names(s.Guarding.Fields))
	require.Len(t, s.Inputs, 1)
	assert.Equal(t, "wind", types.ExprString(s.Inputs[0].Expr))
}

func TestFates(t *testing.T) {
	const caller = "\nfunc init() { balls[0].update() }"
	for declarations, want := range map[string]steps.Fate{
		"func (b *Ball) update() { b.x++; score++ }":          steps.Cut,
		"func (b *Ball) update() { b.x++ }" + caller:          steps.Kept,
		"func (b *Ball) update() { b.x++; score++ }" + caller: steps.Parted,
	} {
		p := plan(t, "b.update()", declarations, false)
		assert.Equal(t, want, p.Fates[sourcetest.Find[*ast.FuncDecl](t, p.Index.Program, "func (b *Ball)")], declarations)
	}
}
