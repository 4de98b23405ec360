package batch_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/molt/molt/internal/batch"
	"github.com/molt/molt/internal/port/report"
)

const loopAround = `package main

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"iter"
	"log"
	"os"
	"sort"
	"sync"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/molt/molt/ecs"
)

var (
	screen, img *ebiten.Image
	rare        bool
	mutex       sync.Mutex
	_           = []any{fmt.Sprint, image.Pt, color.White, draw.Draw, iter.Pull[int], log.Flags, ecs.NewWorld, os.Exit, sort.Ints, time.Now, text.Draw, vector.FillRect}
)

func sprite() bool {
	screen.DrawImage(img, nil)
	return true
}

func Draw(*ebiten.Image) {
	for range 9 {
		sprite()
		%s
	}
}

%s
`

// Each case is the rest of a draw loop's body and further declarations. HERE marks the line to blame.
func TestRefusals(t *testing.T) {
	for name, c := range map[string]struct{ body, decls, reason string }{
		"flush for each sprite":   {"label()", "func label() {\nscreen.Clear() // HERE\n}", "between any two draws"},
		"many flushes":            {strings.Repeat("if rare { img.Clear() } // HERE\n", 7), "", "7 other places"},
		"unknown package":         {"if rare { os.Getpid() } // HERE", "", "cannot see whether os.Getpid"},
		"unknown to the engine":   {"if rare { ebiten.RunOnMainThread(func() {}) } // HERE", "", "cannot see whether ebiten.RunOnMainThread"},
		"function from outside":   {"next() // HERE", "var next, _ = iter.Pull(func(func(int) bool) {})", "cannot see whether next"},
		"other platforms":         {"perPlatform() // HERE", "func perPlatform() {}", "cannot see whether perPlatform"},
		"another platform's hook": {"onHit(1, 2, 3) // HERE", "var onHit func(a, b, c int)", "cannot see whether onHit"},
		"deferred":                {"both()", "func both() {\ndefer img.Clear() // HERE\nsprite()\n}", "deferred"},
		"same statement":          {"if rare { _ = sprite() && img.At(0, 0) == nil } // HERE", "", "also draws"},
		"else if":                 {"if sprite() {\n} else if img.At(0, 0) == nil { // HERE\n}", "", "also draws"},
		"loop condition":          {"for img.At(0, 0) == nil { // HERE\nsprite()\n}", "", "also draws"},
		"iterator that touches":   {"for range wipe { // HERE\nsprite()\n}", "func wipe(yield func() bool) { img.Clear(); yield() }", "also draws"},
		"yield in a helper":       {"for range layers { // HERE\nsprite()\n}", "func layers(yield func() bool) { sprite(); wipe(yield) }\nfunc wipe(yield func() bool) { for yield() { img.Clear() } }", "also draws"},
		"generic iterator":        {"each(wipe)", "func each[S ~func(func() bool)](s S) {\nfor range s { // HERE\nsprite()\n}\n}\nfunc wipe(yield func() bool) { for yield() { img.Clear() } }", "cannot see whether s"},
		"generic channel":         {"drain(c)", "var c chan int\nfunc drain[C ~chan int](c C) {\nfor range c { // HERE\n}\n}\nfunc init() { go img.Clear() }", "hand over"},
		"callback of a touch":     {"if rare { img.Fill(sly{}) } // HERE", "type sly struct{ color.Gray }\nfunc (sly) RGBA() (r, g, b, a uint32) { sprite(); return }", "also draws"},
		"systems":                 {"ecs.NewSchedule().Run(nil) // HERE", "", "cannot see"},
		"hooks":                   {"world.Despawn(ecs.Entity{}) // HERE", "var world *ecs.World\nfunc init() { ecs.Watch(world, ecs.Hooks[int]{}) }", "cannot see"},
		"goto":                    {"goto end // HERE\nend:", "", "goto"},
		"goroutine":               {"", "func init() {\ngo sprite() // HERE\n}", "another goroutine"},
		"timer":                   {"", "var _ = time.AfterFunc(1, func() { sprite() }) // HERE", "another goroutine"},
		"lock":                    {"mutex.Lock() // HERE", "func init() { go img.Clear() }", "hand over"},
		"channel":                 {"c <- 1 // HERE", "var c chan int\nfunc init() { go img.Clear() }", "hand over"},
		"recover":                 {"", "func safely() {\ndefer func() { recover() }() // HERE\nDraw(nil)\n}", "recovers"},
		"inside an iterator":      {"", "func frames(func() bool) { Draw(nil) }\nfunc init() {\nfor range frames { // HERE\n}\n}", "iterator"},
	} {
		t.Run(name, func(t *testing.T) {
			text := fmt.Sprintf(loopAround, c.body, c.decls)
			files, loops, err := batch.Rewrite(game(t, newFile(text)...))
			require.NoError(t, err)
			assert.Empty(t, files)
			require.NotNil(t, loops[0].Blocker)
			assert.Contains(t, loops[0].Blocker.Reason, c.reason)
			assert.Contains(t, strings.Split(text, "\n")[loops[0].Blocker.Position.Line-1], "HERE")
		})
	}
}

// Each case uses an image in a roundabout way, on a line that has to get a flush.
func TestFindsEveryUseOfAnImage(t *testing.T) {
	for name, c := range map[string]struct{ use, decls string }{
		"method value":            {"wipe()", "var wipe = img.Clear"},
		"method expression":       {"(*ebiten.Image).DrawImage(screen, img, nil)", ""},
		"embedded image":          {"canvas{img}.DrawImage(screen, nil)", "type canvas struct{ *ebiten.Image }"},
		"standard interface":      {"picture.At(0, 0)", "var picture image.Image = img"},
		"own interface":           {"any(img).(interface{ Clear() }).Clear()", ""},
		"embedded interface":      {"outer.wipe()", "type wiper interface{ wipe() }\ntype cloth int\nfunc (cloth) wipe() { img.Clear() }\nvar outer wiper = struct{ wiper }{cloth(0)}"},
		"type parameter":          {"clean(img)", "func clean[T interface{ Clear() }](t T) { t.Clear() }"},
		"generic type":            {"boxed.wipe()", "type box[T any] struct{}\nfunc (box[T]) wipe() { img.Clear() }\nfunc pack[T any]() interface{ wipe() } { return box[T]{} }\nvar boxed = pack[int]()"},
		"generic function":        {"wipe(1)", "func each[T any](T) { img.Clear() }\nvar wipe func(uint) = each"},
		"field":                   {"hooks.after()", "var hooks = struct{ after func() }{func() { img.Clear() }}"},
		"callback":                {"sort.Search(1, func(int) bool { return img.At(0, 0) == nil })", ""},
		"stringer":                {"fmt.Print([]loud{1})", "type loud int\nfunc (loud) String() string { img.Clear(); return \"\" }"},
		"method of a colour":      {"new(ebiten.ColorScale).SetWithColor(sly{})", "type sly struct{}\nfunc (sly) RGBA() (r, g, b, a uint32) { img.Clear(); return }"},
		"anti-aliasing":           {"vector.FillRect(screen, 0, 0, 1, 1, color.White, true)", ""},
		"parameter":               {"run(func() { img.Clear() })", "func run(f func()) { g := f; g() }"},
		"parameter that is kept":  {"kept()", "var kept func()\nfunc keep(f func()) { kept = f }\nfunc init() { keep(func() { img.Clear() }) }"},
		"result":                  {"made()()", "func made() (f func()) { f = func() { img.Clear() }; return }"},
		"reassigned local":        {"f := func() {}; f = wipe; f()", "var wipe = img.Clear"},
		"local behind a pointer":  {"f := func() {}; *(&f) = img.Clear; f()", ""},
		"in an interface":         {"shelf.(func())()", "var shelf any\nfunc init() { f := func() { img.Clear() }; shelf = f }"},
		"image as an interface":   {"draw.Draw(screen, img.Bounds(), nil, image.Point{}, 0)", ""},
		"a drawer of image/draw":  {"draw.FloydSteinberg.Draw(screen, img.Bounds(), nil, image.Point{})", ""},
		"image/draw as a value":   {"paste(screen, img.Bounds(), nil, image.Point{}, 0)", "var paste = draw.Draw"},
		"callback of a value":     {"search(1, func(int) bool { return img.At(0, 0) == nil })", "var search = sort.Search"},
		"log":                     {"log.Print(1)", "type console int\nfunc (console) Write([]byte) (int, error) { img.Clear(); return 0, nil }"},
		"copy of an image":        {"ebiten.NewImageFromImage(screen)", ""},
		"goroutine":               {"go img.Clear()", ""},
		"promoted from a library": {"var wiper interface{ Clear() } = struct{ *ebiten.Image }{img}; wiper.Clear()", ""},
		"recursion":               {"odd(1)", "func odd(n int) { even(n) }\nfunc even(n int) { odd(n); img.Deallocate() }"},
	} {
		t.Run(name, func(t *testing.T) {
			text := fmt.Sprintf(loopAround, "if rare {\n"+c.use+" // HERE\n}", c.decls)
			_, loops, err := batch.Rewrite(game(t, newFile(text)...))
			require.NoError(t, err)
			require.Nil(t, loops[0].Blocker)
			require.Len(t, loops[0].Flushes, 1)
			assert.Contains(t, strings.Split(text, "\n")[loops[0].Flushes[0].Line-1], "HERE")
		})
	}
}

// Each case is the whole body of a loop that draws, and would gain nothing.
func TestListsLoopsWithNothingToGain(t *testing.T) {
	for name, c := range map[string]struct{ body, reason string }{
		"anti-aliasing": {"vector.FillCircle(screen, 0, 0, 1, color.White, true)", "anti-aliased"},
		"a shader":      {"screen.DrawRectShader(1, 1, nil, nil)", "not among the calls"},
		"pixels":        {"screen.Set(0, 0, color.White)", "one pixel"},
		"a ColorM":      {"op := &ebiten.DrawImageOptions{}; op.ColorM.RotateHue(1); screen.DrawImage(img, op)", "ColorM"},
		"one draw":      {"if rare { screen.DrawImage(img, nil); break }", "only one draw"},
		"a new image":   {"tile := ebiten.NewImage(1, 1); if rare { tile.Clear() }; screen.DrawImage(tile, nil)", "a new image"},
		"an interface":  {"draw.Image(screen).Set(0, 0, color.White)", "does not name"},
	} {
		t.Run(name, func(t *testing.T) {
			text := strings.Replace(fmt.Sprintf(loopAround, c.body+" // HERE", ""), "\t\tsprite()\n", "", 1)
			files, loops, err := batch.Rewrite(game(t, newFile(text)...))
			require.NoError(t, err)
			assert.Empty(t, files)
			require.Len(t, loops, 1)
			require.NotNil(t, loops[0].Blocker)
			assert.Contains(t, loops[0].Blocker.Reason, c.reason)
			assert.Contains(t, strings.Split(text, "\n")[loops[0].Blocker.Position.Line-1], "HERE")
		})
	}
}

// Each case is a Draw whose text, or whose face, has to stay as it is.
func TestLeavesTextAlone(t *testing.T) {
	const source = `package main

import (
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
)

var kept text.Face

func all() (*ebiten.Image, string, text.Face, *text.DrawOptions) { panic(0) }

func Draw(screen *ebiten.Image) {
	%s
}
`
	for name, body := range map[string]string{
		"on a goroutine":         `go func() { text.Draw(screen, "x", text.NewGoXFace(nil), nil) }()`,
		"deferred":               `defer text.Draw(screen, "x", nil, nil)`,
		"arguments from a call":  `text.Draw(all())`,
		"a face that is kept":    `kept = text.NewGoXFace(nil)`,
		"a local that is kept":   `face := text.NewGoXFace(nil); text.Advance("x", face); kept = face`,
		"a face that is a key":   `_ = map[any]int{}[text.NewGoXFace(nil)]`,
		"a face for a goroutine": `face := text.NewGoXFace(nil); go func() { text.Advance("x", face) }()`,
		"a face in a go call":    `go text.Advance("x", text.NewGoXFace(nil))`,
	} {
		t.Run(name, func(t *testing.T) {
			files, _, err := batch.Rewrite(game(t, newFile(fmt.Sprintf(source, body))...))
			require.NoError(t, err)
			assert.Empty(t, files)
		})
	}
}

func TestAFacesMetricsUseNoImage(t *testing.T) {
	files := append(newFile(fmt.Sprintf(loopAround, "face.Metrics()", "")), txtar.File{Name: "face.go", Data: []byte(
		"package main\n\nimport \"github.com/hajimehoshi/ebiten/v2/text\"\n\nvar face = text.FaceWithLineHeight(nil, 1)\n",
	)})
	_, loops, err := batch.Rewrite(game(t, files...))
	require.NoError(t, err)
	assert.Nil(t, loops[0].Blocker)
	assert.Empty(t, loops[0].Flushes)
}

func TestAMockThatOnlyTestsImportDoesNotBlock(t *testing.T) {
	files := append(newFile(fmt.Sprintf(loopAround, "hook.After()", "var hook interface{ After() }")),
		txtar.File{Name: "mock/mock.go", Data: []byte("package mock\n\nimport \"os\"\n\ntype Hook int\n\nfunc (Hook) After() { os.Getpid() }\n")})
	blocker := func(files []txtar.File) *report.Blocker {
		_, loops, err := batch.Rewrite(game(t, files...))
		require.NoError(t, err)
		return loops[0].Blocker
	}
	assert.NotNil(t, blocker(files), "another module may import it")
	assert.Nil(t, blocker(append(files, txtar.File{Name: "loop_test.go", Data: []byte("package main\n\nimport _ \"GAME/mock\"\n")})))
}

func TestALoopMayDrawInAnotherPackage(t *testing.T) {
	source := strings.Replace(fmt.Sprintf(loopAround, "tile.Draw(screen, img)", ""), `"fmt"`, `"fmt"; "GAME/tile"`, 1)
	tile := txtar.File{Name: "tile/tile.go", Data: []byte(
		"package tile\n\nimport \"github.com/hajimehoshi/ebiten/v2\"\n\nfunc Draw(to, from *ebiten.Image) { to.DrawImage(from, nil) }\n",
	)}
	files, loops, err := batch.Rewrite(game(t, append(newFile(source), tile)...))
	require.NoError(t, err)
	assert.Nil(t, loops[0].Blocker)
	assert.GreaterOrEqual(t, len(files), 2)
}

func TestAGeneratedFileIsLeftAlone(t *testing.T) {
	generated := txtar.File{Name: "gen.go", Data: []byte("// Code generated by a tool. DO NOT EDIT.\n\npackage main\n\nfunc stamp() { screen.DrawImage(img, nil) }\n")}
	files, loops, err := batch.Rewrite(game(t, append(newFile(fmt.Sprintf(loopAround, "if rare { stamp() }", "")), generated)...))
	require.NoError(t, err)
	assert.Len(t, files, 1)
	assert.Len(t, loops[0].Flushes, 1)

	only := strings.Replace(fmt.Sprintf(loopAround, "stamp()", ""), "\t\tsprite()\n", "", 1)
	_, loops, err = batch.Rewrite(game(t, append(newFile(only), generated)...))
	require.NoError(t, err)
	assert.Equal(t, "stamp draws in a library or a generated file", loops[0].Blocker.Reason)
}

// newFile keeps the text out of main.go, whose lines would be reported as the example's.
func newFile(text string) []txtar.File {
	return []txtar.File{{Name: "main.go", Data: []byte("package main\n")}, {Name: "loop.go", Data: []byte(text)}}
}
