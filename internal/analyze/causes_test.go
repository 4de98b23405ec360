package analyze

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/workspace"
)

// The comments name the lines, for the tests.
const aviary = `package main

import (
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"
)

type Feather struct{ x float32 }

type Bird struct {
	x        float32
	feathers []Feather
	game     *Game
}

type Game struct {
	birds []*Bird
	seeds []Feather
}

func (b *Bird) steer(all []*Bird) {
	for _, other := range all { // passed
		b.x += other.x // steer
	}
	for i := 0; i < len(b.game.birds); i++ { // through the game
		b.x += b.game.birds[i].x // follow
	}
	for i := range b.feathers {
		b.feathers[i].x++ // ruffle
	}
	preen(b.feathers) // preen
}

func preen(feathers []Feather) {
	for i := range feathers {
		feathers[i].x-- // smooth
	}
}

func (g *Game) Update() {
	for _, b := range g.birds {
		b.steer(g.birds) // update
		for _, seed := range g.seeds { // another type
			b.x += seed.x // eat
		}
	}
}

func blank() *ebiten.Image { return ebiten.NewImage(9, 9) } // make

func (g *Game) Draw(screen *ebiten.Image) {
	blank().Fill(color.White) // fill
	for _, b := range g.birds {
		vector.FillCircle(screen, b.x, 0, 1, color.White, false) // dot
	}
	for _, b := range g.birds {
		vector.FillRect(screen, b.x, 0, 1, 1, color.White, false) // bar
		ebitenutil.DebugPrint(screen, "bird") // label
		screen.Set(0, 0, color.White)
	}
	vector.FillCircle(screen, 0, 0, 9, color.White, true) // sun
	screen.DrawImage(blank(), nil) // frame
	face := text.NewGoXFace(nil) // face
	text.Draw(screen, "aviary", face, nil) // title
	text.Measure("aviary", face, 0) // measure
	subtitle(screen)
}

var kept text.Face

func subtitle(screen *ebiten.Image) {
	kept = text.NewGoXFace(nil) // kept face
	text.Draw(screen, "birds", kept, nil) // subtitle
}

func main() {}
`

func TestCauses(t *testing.T) {
	dir := t.TempDir()
	fixture.Module(t, dir, module, "../..")
	fixture.Write(t, dir+"/main.go", aviary)
	ws, err := workspace.Open(t.Context(), dir)
	require.NoError(t, err)
	defer ws.Close()
	text, err := loadSource(t.Context(), ws)
	require.NoError(t, err)

	line := func(name string) int {
		return 1 + slices.IndexFunc(strings.Split(aviary, "\n"), func(l string) bool { return strings.HasSuffix(l, "// "+name) })
	}
	in := func(name string) call { return own("helper", line(name)) }
	update, draw := func(name string) call { return own("(*Game).Update", line(name)) }, func(name string) call { return own("(*Game).Draw", line(name)) }
	drawImage := engineCall(".(*Image).DrawImage")
	for name, c := range map[string]struct {
		stacks     [][]call
		kind       Kind
		line, cure string
	}{
		"a flock that is passed":   {[][]call{{in("steer"), update("update")}}, Pairs, "passed", "near.Index"},
		"a flock behind a pointer": {[][]call{{in("follow"), update("update")}}, Pairs, "through the game", "near.Index"},
		"two types":                {[][]call{{update("eat")}}, Pairs, "another type", "near.Index"},
		"an object's own parts":    {stacks: [][]call{{in("ruffle"), update("update")}, {in("smooth"), in("preen"), update("update")}}},
		"shapes":                   {[][]call{{engineCall("/vector.FillCircle"), draw("dot")}}, Shapes, "dot", "about 4.0 times as fast"},
		"shapes between pixels":    {[][]call{{drawImage, engineCall("/vector.FillRect"), draw("bar")}}, Shapes, "bar", "a loop of its own"},
		"text":                     {[][]call{{drawImage, engineCall("/ebitenutil.DebugPrint"), draw("label")}}, Text, "label", "about 5.0 times as fast"},
		"measuring":                {[][]call{{engineCall("/text/v2.Measure"), draw("measure")}}, Text, "measure", "once, on an image"},
		"a sprite outside a loop":  {[][]call{{drawImage, draw("frame")}}, Sprites, "frame", "No loop"},
		"an image in every frame": {
			[][]call{{engineCall("/internal/atlas.(*Image).allocate"), engineCall(".(*Image).Fill"), draw("fill")}}, Images, "make", "Make each image once",
		},
		"a face in every frame": {
			[][]call{{engineCall(".NewImageFromImage"), engineCall("/text/v2.Draw"), draw("title")}}, Fonts, "face", "times as fast",
		},
		"such a face that the game keeps": {
			[][]call{{engineCall(".NewImageFromImage"), engineCall("/text/v2.Draw"), in("subtitle")}}, Fonts, "kept face", "Make each face once",
		},
		"a path that is filled later": {[][]call{
			{engineCall("/vector.FillPath"), engineCall("/vector.FillCircle"), draw("sun")},
			{engineCall("/vector.FillCircle"), draw("sun")},
			{engineCall("/vector.(*fillPathsState).fillPaths"), drawImage, draw("frame")},
		}, Paths, "sun", "anti-aliasing"},
	} {
		t.Run(name, func(t *testing.T) {
			var p profiler
			for _, stack := range c.stacks {
				p.add(int64(60/len(c.stacks)), stack...)
			}
			r := &Result{}
			require.NoError(t, r.attribute(Frame{Update: 10 * time.Millisecond}, p.encode(t), module, text))
			if r.advise(); c.kind == "" {
				assert.Empty(t, r.Frame.Causes)
				return
			}
			require.Len(t, r.Frame.Causes, 1)
			cause := r.Frame.Causes[0]
			assert.Equal(t, c.kind, cause.Kind)
			assert.Equal(t, at(line(c.line)), cause.Position)
			assert.InEpsilon(t, 10*time.Millisecond, cause.Time, 1e-6)
			assert.Contains(t, r.Advice[1], c.cure)
		})
	}
}
