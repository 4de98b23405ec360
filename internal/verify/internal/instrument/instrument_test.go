package instrument_test

import (
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/verify/internal/instrument"
	"github.com/molt/molt/internal/verify/internal/patch"
)

// run instruments a main package of one file, whose first line is the package clause.
func run(t *testing.T, src string, options instrument.Options) (instrument.Findings, string, error) {
	options.Root = fixture.Folder(t, "-- main.go --\npackage main"+src)
	options.Count = true
	overlay := patch.Overlay{}
	found, err := instrument.Game(overlay, []instrument.Package{{Path: "game", Name: "main", Dir: options.Root, Files: []string{"main.go"}}}, options)
	out := string(overlay[filepath.Join(options.Root, "main.go")])
	if err == nil {
		_, err = parser.ParseFile(token.NewFileSet(), "main.go", out, 0)
	}
	return found, out, err
}

func roots(out string) (names []string) {
	for _, match := range regexp.MustCompile(`Watch\("([^"]+)"`).FindAllStringSubmatch(out, -1) {
		names = append(names, match[1])
	}
	return names
}

func TestTheFrameLoopIsFoundAmongOthers(t *testing.T) {
	for src, want := range map[string][]string{
		`
func main() {
	var balls []*Ball
	for i := 0; i < 50000; i++ { balls = append(balls, &Ball{}) }
	sum, i := 0, 0
	for i := range 100 { // here
		for _, b := range balls { b.x += i }
	}
	late := 0
	for _, b := range balls { println(b, late) }
}`: {"balls", "sum"},
		`
var score, _ = 0, 0
//go:embed art.png
var art []byte
func main() { g := &Game{}; for range 3 { g.add() }; g.run(60) }
func (g *Game) add() {}
func (g *Game) run(rate int) {
outer:
	for { // here
		g.Update()
		continue outer
	}
}`: {"g", "rate", "main.score"},
	} {
		found, out, err := run(t, src, instrument.Options{})
		require.NoError(t, err)
		assert.Contains(t, strings.Split(out, "\n")[found.Loop.Line-1], "Lap(); // here")
		assert.Equal(t, want, roots(out))
	}
}

func TestAFrameFunctionCanBeNamed(t *testing.T) {
	const src = `
func main() { for { go tick() } }
func (g *Game) Step(dt float64) {}
func (b *Ball) Step() {}`
	found, out, err := run(t, src, instrument.Options{FrameFunc: "(*Game).Step"})
	require.NoError(t, err)
	assert.Equal(t, 3, found.Loop.Line)
	assert.Equal(t, []string{"g", "dt"}, roots(out))
	assert.Contains(t, out, ".Go(); go tick()")

	_, _, err = run(t, src, instrument.Options{FrameFunc: "Step"})
	assert.ErrorContains(t, err, "2 of its functions are called Step")
}

func TestSystemsAndKeysAreFound(t *testing.T) {
	found, out, err := run(t, `
import (
	"github.com/hajimehoshi/ebiten/v2"
	link "github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
)
var aging = ecs.Update1(func(a Age) Age { return a + 1 })
var systems = ecs.NewSchedule(ecs.Update2(move), ecs.Update2(move), ecs.EachChunk(wrap))
func move(p Position, v Velocity) Position { return p }
func wrap(c ecs.Chunk, _ *ecs.Commands) {}
func spin(rows link.Rows) { for column := range link.Column[Spin](rows) { _ = column } }
type Game struct{ sparks *ecs.Query1[Spark]; names List }
func (g *Game) draw() { for range g.sparks.InOrder() {} }
func (g *Game) other() { for range g.names.All() { _ = ebiten.KeySpace } }
func setUp(s *ecs.Setup) { names := ecs.NewQuery1[Name](s); _ = names }
var setUpToo = func(s *ecs.Setup) { names := ecs.NewQuery1[Name](s); _ = names }
func main() {}`, instrument.Options{Engine: true})
	require.NoError(t, err)
	var names []string
	for _, system := range found.Systems {
		names = append(names, system.Name)
	}
	assert.Equal(t, []string{"main.aging", "main.move", "main.wrap", "main.spin", "main.Game.draw"}, names)
	assert.Equal(t, []string{"Ran(0, 1)", "Ran(1, 1)", "Ran(2, c.Len())", "Ran(3, len(column))", "Ran(4, 1)"}, regexp.MustCompile(`Ran\([^;]*`).FindAllString(out, -1))
	assert.Equal(t, []string{"Space"}, found.NamedKeys)
}

func TestAFaultyStandInIsNamed(t *testing.T) {
	_, _, err := run(t, "\nfunc main() {}\n//molt:state sparks\nfunc sparks(n int) int { return n }", instrument.Options{})
	assert.ErrorContains(t, err, "main.go:4: //molt:state needs")
}
