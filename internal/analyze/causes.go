package analyze

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/molt/molt/internal/batch"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/report"
)

// Kind is a way to spend a frame that has a known cure.
type Kind string

// The kinds.
const (
	Sprites  Kind = "sprites"  // DrawImage
	Recolors Kind = "colorm"   // colorm.DrawImage
	Shapes   Kind = "shapes"   // circles, rectangles and lines without anti-aliasing
	Paths    Kind = "paths"    // vector paths, and shapes with anti-aliasing
	Text     Kind = "text"     // drawing and measuring it
	Pixels   Kind = "pixels"   // Image.Set
	Images   Kind = "images"   // making or decoding an image
	Fonts    Kind = "fonts"    // parsing a font, or drawing its glyphs for the first time
	Pairs    Kind = "pairs"    // a loop over objects inside another
	Batched  Kind = "batching" // drawing that goes through the batch already
)

// batchGain is how many times as fast the batch makes each kind of call. It is
// rounded down from the benchmarks in docs/performance.md. For Fonts it is that of a face which is made for each draw.
var batchGain = map[Kind]time.Duration{Sprites: 5, Shapes: 4, Recolors: 10, Text: 5, Fonts: 20}

// A Cause is a part of the frame that has one cure.
type Cause struct {
	Kind Kind          `json:"kind"`
	Time time.Duration `json:"timeNs"`
	// Position is the line that has the most of the time. For Images and Fonts it is where one is made,
	// and for Pairs the inner loop.
	Position report.Position `json:"position"`
	// Saving is the time that --batch can be expected to save.
	Saving time.Duration `json:"savingNs,omitempty"`
	// Blocker is why --batch leaves this drawing's loop alone.
	Blocker *report.Blocker `json:"blocker,omitempty"`
}

// signs gives, for each kind, the prefixes of the function names that show it; $ marks a name's end. The
// first kind with a function on the stack wins, since text is drawn with DrawImage, for example.
var signs = []struct {
	kind     Kind
	prefixes []string
}{
	{Paths, []string{engine + "/vector.FillPath", engine + "/vector.StrokePath", engine + "/vector.(*fillPathsState)", engine + "/vector.(*Path)"}},
	{Fonts, []string{opentype + ".Parse", opentype + ".NewFace", engine + "/text/v2.NewGo"}},
	{Text, []string{engine + "/text", engine + "/ebitenutil.DebugPrint"}},
	{Images, []string{
		engine + ".NewImage", engine + "/ebitenutil.NewImage", "image.Decode", "image/png.Decode", "image/jpeg.Decode",
		engine + "/internal/atlas.(*Image).allocate", // the engine puts this off until the image is used
	}},
	{Batched, []string{batch.Render}},
	{Pixels, []string{engine + ".(*Image).Set$"}},
	{Shapes, []string{engine + "/vector.", engine + "/ebitenutil.Draw"}},
	{Recolors, []string{engine + "/colorm.DrawImage"}},
	{Sprites, []string{engine + ".(*Image).DrawImage"}},
}

const (
	engine   = load.Ebitengine
	opentype = "golang.org/x/image/font/opentype"
)

// kind returns what the code that the game has called is doing, or "".
func (s sample) kind() Kind {
	runs := func(prefix string) bool {
		return slices.ContainsFunc(s.stack[:s.own], func(c call) bool { return strings.HasPrefix(c.function+"$", prefix) })
	}
	for _, sign := range signs {
		switch {
		case !slices.ContainsFunc(sign.prefixes, runs):
		case sign.kind == Text && (runs(opentype) || runs(engine+".NewImage")): // the engine has not seen this face or glyph before
			return Fonts
		default:
			return sign.kind
		}
	}
	return ""
}

// A tally adds the samples up by cause.
type tally struct {
	*source
	lines map[causeKey]map[report.Position]time.Duration
	// paths is the time of deferred path fills. The engine makes them in a later call, whose line is not their cause.
	paths time.Duration
}

// A causeKey is what the samples of one cause have in common.
type causeKey struct {
	kind    Kind
	batches bool
	blocker *report.Blocker
	pair    report.Position
}

// add returns the sample's kind.
func (t *tally) add(s sample, cost time.Duration) Kind {
	g, line := causeKey{kind: s.kind()}, s.stack[s.own].position()
	switch g.kind {
	case "":
		inner := t.pairwiseLoop(s.stack)
		if inner == nil {
			return ""
		}
		g.kind, g.pair, line = Pairs, inner.start, inner.start
	case Images, Fonts:
		line = cmp.Or(t.maker(g.kind, s.stack), line)
		g.batches = g.kind == Fonts && t.keepsFace(line)
	case Paths:
		if !s.calls(engine + "/vector.") {
			t.paths += cost
			return Paths
		}
	case Sprites, Shapes, Recolors, Text:
		if g.batches = t.holdsBack(line, s.stack) || g.kind == Text && t.rewrites(line); !g.batches {
			g.blocker = t.blockerOn(s.stack)
		}
	}
	if t.lines[g] == nil {
		t.lines[g] = map[report.Position]time.Duration{}
	}
	t.lines[g][line] += cost
	return g.kind
}

// causes returns the costliest first.
func (t *tally) causes() (causes []Cause) {
	paths := t.lines[causeKey{kind: Paths}]
	for g, lines := range t.lines {
		if g.kind == Shapes { // an anti-aliased shape spends some time before it becomes a path
			maps.DeleteFunc(lines, func(line report.Position, cost time.Duration) bool {
				if paths[line] > 0 {
					paths[line] += cost
				}
				return paths[line] > 0
			})
		}
	}
	for g, lines := range t.lines {
		if len(lines) == 0 {
			continue
		}
		c := Cause{Kind: g.kind, Blocker: g.blocker}
		c.Position = slices.MaxFunc(slices.Collect(maps.Keys(lines)), func(a, b report.Position) int {
			return cmp.Or(cmp.Compare(lines[a], lines[b]), cmp.Compare(b.String(), a.String()))
		})
		for _, cost := range lines {
			c.Time += cost
		}
		if g.kind == Paths {
			c.Time += t.paths
		}
		if g.batches {
			c.Saving = c.Time - c.Time/batchGain[g.kind]
		}
		causes = append(causes, c)
	}
	slices.SortFunc(causes, func(a, b Cause) int {
		return cmp.Or(cmp.Compare(b.Time, a.Time), cmp.Compare(a.Position.String(), b.Position.String()), cmp.Compare(a.Kind, b.Kind))
	})
	return causes
}
