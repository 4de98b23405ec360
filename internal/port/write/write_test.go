package write_test

import (
	"go/ast"
	"go/types"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/port/owner"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/port/steps"
	"github.com/molt/molt/internal/port/write"
	"github.com/molt/molt/internal/sourcetest"
	"github.com/molt/molt/internal/syntax"
)

// written ports a loop over balls with the given body, all of whose steps run on one side of it.
func written(t *testing.T, body string, inPlace bool) (*load.Program, *write.Written) {
	t.Helper()
	prog := sourcetest.Load(t, `type Ball struct{ x, vx int }
var (balls = []*Ball{{}, {}}; score int)
func main() { for { update(1) } }
func update(wind int) {
for _, b := range balls {
`+body+"\n}\n}")
	p, ball := effects.New(syntax.New(prog)), sourcetest.Type(t, prog, "Ball")
	survey, loop := represent.NewSurvey(p), loops.Read(p, sourcetest.Find[*ast.RangeStmt](t, prog, "for _, b"))
	planner := steps.Plan(p, []*loops.Loop{loop}, steps.Options{
		Ported: func(*types.Named) bool { return true }, Movable: represent.Movable, InPlace: inPlace,
		Refuse: func(*loops.Loop, *types.Named, *types.Package, steps.Needs) *report.Blocker { return nil },
	})
	o := represent.Partition(ball, nil, represent.Movable, steps.MaxComponents)
	o.Layout, o.Tagged = report.Copy, !inPlace
	var runs []*write.Run
	if pass := planner.Passes[0]; !inPlace {
		site, why := owner.Finder{Survey: survey, Depth: p.Depths([]ast.Node{p.FuncAround(loop.Stmt)})}.At(loop.Stmt, loop.Container)
		require.Nil(t, why)
		runs = []*write.Run{{Site: site, Types: []*types.Named{ball}, Pass: pass, Late: pass.Steps[0].Late}}
	}
	w := &write.Writer{Planner: planner, Survey: survey, Buf: edit.NewBuffer(prog), Registry: naming.NewRegistry(p.Index, nil)}
	survey.Name([]*represent.Object{o}, w.Registry)
	given := w.Write([]*represent.Object{o}, runs)[ball]
	files, err := w.Buf.Files()
	require.NoError(t, err)
	edited, err := edit.Compile(prog, files)
	require.NoError(t, err)
	return edited, given
}

func TestWhatIsLeftOfALoop(t *testing.T) {
	const run, loop = "world.Run(&balls, ballSystems)", "for _, b := range balls { score += b.x }"
	for body, want := range map[string]string{
		"b.x += b.vx":               run,
		"b.x += b.vx\nscore += b.x": run + " " + loop,
		"score += b.x\nb.x += b.vx": loop + " " + run,
	} {
		prog, given := written(t, body, false)
		assert.Equal(t, "{ "+want+" }", update(t, prog), body)
		assert.Equal(t, []string{"move"}, given.Functions, body)
		assert.Len(t, given.Systems, 1, body)
	}
}

func TestInPlaceACallTakesTheStatementsPlace(t *testing.T) {
	prog, given := written(t, "score++\nb.x += b.vx * wind", true)
	assert.Equal(t, "{ for _, b := range balls { score++ b.Position = move(b.Position, b.Velocity, wind) } }", update(t, prog))
	assert.Empty(t, given.Systems)
}

func TestAStepIsAFunctionOfComponentsAndKeepsItsComments(t *testing.T) {
	prog, _ := written(t, "// A tail wind helps.\nb.x += b.vx * wind // per frame", false)
	move := prog.Target.Types.Scope().Lookup("move").(*types.Func)
	var params []string
	for _, param := range syntax.Parameters(move) {
		params = append(params, syntax.Short(syntax.Deref(param.Type())))
	}
	assert.Equal(t, []string{"Position", "Velocity", "int"}, params)
	for _, comment := range []string{"// A tail wind helps.", "// per frame"} {
		assert.Contains(t, string(prog.Source(filepath.Join(prog.Dir, write.File))), comment)
	}
}

// update returns the body of that function, on one line.
func update(t *testing.T, prog *load.Program) string {
	t.Helper()
	return strings.Join(strings.Fields(sourcetest.Text(prog, sourcetest.Find[*ast.FuncDecl](t, prog, "func update").Body)), " ")
}
