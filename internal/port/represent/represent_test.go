package represent_test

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
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/sourcetest"
	"github.com/molt/molt/internal/syntax"
)

func survey(t *testing.T, source string) *represent.Survey {
	t.Helper()
	return represent.NewSurvey(effects.New(syntax.New(sourcetest.Load(t, source))))
}

func partition(t *testing.T, s *represent.Survey, name string, uses ...represent.Use) *represent.Object {
	t.Helper()
	return represent.Partition(sourcetest.Type(t, s.Index.Program, name), uses, represent.Movable, 3)
}

func groups(o *represent.Object) string {
	var all []string
	for _, c := range o.Components {
		all = append(all, sourcetest.Names(c.Fields))
	}
	return strings.Join(all, "; ")
}

func TestPartition(t *testing.T) {
	s := survey(t, "import \"sync\"\ntype Ball struct{ x, y, vx, vy, a, b, c int; mu sync.Mutex }")
	for steps, want := range map[string]string{
		"":            "x y; vx vy",
		"a b":         "x y; vx vy; a b",
		"a b; b c":    "x y; vx vy; a; b; c",
		"a mu":        "x y; vx vy; a",
		"x vx a b; b": "x y; vx vy; a b", // the limit is three
	} {
		var uses []represent.Use
		for step := range strings.SplitSeq(steps, ";") {
			var use represent.Use
			for _, name := range strings.Fields(step) {
				use = append(use, sourcetest.Field(t, s.Index.Program, "Ball."+name))
			}
			uses = append(uses, use)
		}
		assert.Equal(t, want, groups(partition(t, s, "Ball", uses...)), steps)
	}
}

func TestCompleteGroupsTheRestByTopic(t *testing.T) {
	ball := sourcetest.Type(t, sourcetest.Load(t, "type Ball struct{ x, hp, id, maxHP, y, sparks, owner, world, startX int }"), "Ball")
	isInWorld := func(field *types.Var) bool { return field.Name() == "sparks" || field.Name() == "world" }
	assert.Equal(t, "x y; hp maxHP; id owner startX; sparks world", groups(represent.Complete(ball, isInWorld)))
}

func TestChooseLayout(t *testing.T) {
	const game = `import ("fmt"; "reflect")
func imports() { _, _ = fmt.Sprint, reflect.TypeOf }
type Ball struct{ x, y int }
var (balls = []*Ball{{}}; kept *int)
func run() { for range balls {} }
`
	for body, want := range map[string]struct {
		layout report.Layout
		reason string
	}{
		"b := Ball{}; balls[0] = &b":                   {report.Views, ""},
		"*balls[0] = *balls[1]":                        {report.Copy, "held by value"},
		"kept = &balls[0].x":                           {report.Copy, "a pointer into Ball.x may be kept"},
		"go func() { balls[0].x++ }()":                 {report.Copy, "may be used on another goroutine"},
		"go run()":                                     {report.Copy, "may run on another goroutine"},
		"reflect.New(reflect.TypeOf(balls[0]).Elem())": {report.Copy, "reflection may make a Ball"},
		"fmt.Println(balls[0])":                        {report.Mirror, "sees its fields"},
	} {
		s := survey(t, game+"func main() { run(); "+body+" }")
		o := partition(t, s, "Ball")
		s.ChooseLayout(o, []ast.Node{sourcetest.Find[*ast.RangeStmt](t, s.Index.Program, "for").X})
		assert.Equal(t, want.layout, o.Layout, body)
		if want.reason != "" && assert.NotNil(t, o.NoViews, body) {
			assert.Contains(t, o.NoViews.Reason, want.reason, body)
		}
	}
}

func TestAStructThatAnotherBuildUsesStaysAsItIs(t *testing.T) {
	s := survey(t, "type Gamepad struct{ x, y int }")
	why := s.Unembeddable(partition(t, s, "Gamepad"))
	require.NotNil(t, why)
	assert.Contains(t, why.Reason, "a file of another build or module can get hold of a Gamepad")
	assert.Equal(t, "other_build.go", why.Position.File)
}

func TestRewriteSharesComponentsWhoseFieldsAgree(t *testing.T) {
	s := survey(t, "type Ball struct{ x, y int; name string }\ntype Bat struct{ x, y int }\ntype Puck struct{ x, y float64 }\nvar ball = &Ball{1, 2, \"red\"}")
	prog := s.Index.Program
	var objects []*represent.Object
	for _, name := range []string{"Ball", "Bat", "Puck"} {
		o := partition(t, s, name)
		s.ChooseLayout(o, nil)
		o.Tagged, objects = true, append(objects, o)
	}
	s.Name(objects, naming.NewRegistry(s.Index, nil))
	assert.Equal(t, "Position", objects[1].Components[0].Name)
	assert.NotEqual(t, "Position", objects[2].Components[0].Name)

	buf := edit.NewBuffer(prog)
	represent.Apply(s.Rewrite(buf, objects))
	files, err := buf.Files()
	require.NoError(t, err)
	edited, err := prog.With(files)
	require.NoError(t, err)
	assert.True(t, represent.IsComponent(sourcetest.Type(t, edited, "Ball"), sourcetest.Field(t, edited, "Ball.Position")))
	assert.Contains(t, string(files[filepath.Join(prog.Dir, "main.go")]), "Position: &Position{x: 1, y: 2}")
}

func TestALiteralWhoseCallChangesAnEarlierValue(t *testing.T) {
	const game = "type Pos struct{ x, y int }\ntype Ball struct{ pos Pos; id int }\nvar start Pos\nfunc next() int { start.x++; return start.x }\n"
	for body, isRefused := range map[string]bool{"_ = &Ball{start, next()}": true, "id := next(); _ = &Ball{start, id}": false} {
		s := survey(t, game+"func main() {"+body+"}")
		if why := s.Unembeddable(partition(t, s, "Ball")); assert.Equal(t, isRefused, why != nil, body) && isRefused {
			assert.Contains(t, why.Reason, "a call in this literal changes a variable")
		}
	}
}
