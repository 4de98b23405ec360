package render

import (
	"sort"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/bridge/render/internal/quad"
	"github.com/molt/molt/ecs/transform"
)

// blockSize is how many sprites one worker takes at a time: about 100 µs of work.
const blockSize = 4096

// A stage is what all the sprites of a frame are drawn on and seen through.
type stage struct {
	screen *ebiten.Image
	bounds quad.Rect
	view   transform.LocalToWorld
	moved  bool // view is not the identity
}

// A block holds the visible ones of some consecutive sprites, ready to submit.
type block struct {
	quads  []quad.Quad
	layers []int // of each quad
	spans  []span
	singly []ebiten.DrawImageOptions

	drawn, spansDrawn int
}

// A span is the quads up to end that share a run, or one sprite that is left to DrawImage.
type span struct {
	run
	end     int
	single  *ebiten.Image
	options int // in singly
}

func (b *block) fill(s *stage, entries []entry) {
	clear(b.spans)
	b.spans, b.singly, b.drawn, b.spansDrawn = b.spans[:0], b.singly[:0], 0, 0
	quads, layers := withLen(b.quads, len(entries)), withLen(b.layers, len(entries))
	var (
		n       int
		img     *ebiten.Image
		source  quad.Rect
		current = run{dst: s.screen}
		open    bool // the last span has the current run
		batched bool // the current run can be submitted as quads
	)
	for _, e := range entries {
		sprite := e.sprite
		if sprite.Image == nil {
			continue
		}
		if sprite.Image != img || sprite.Blend != current.blend || sprite.Filter != current.filter {
			img, source = sprite.Image, quad.RectOf(sprite.Image.Bounds())
			if next := (run{s.screen, quad.Texture(img), sprite.Blend, sprite.Filter}); next != current {
				current, open, batched = next, false, next.possible()
			}
		}
		m := e.place
		if s.moved {
			seen := s.view.Mul(*m)
			m = &seen
		}
		x, y := m.Apply(
			-float64(source.Right-source.Left)/2-float64(sprite.PivotX),
			-float64(source.Bottom-source.Top)/2-float64(sprite.PivotY))

		q := &quads[n]
		q.Source = source
		q.PlaceAt(m.A, m.B, m.C, m.D, x, y)
		if q.Outside(&s.bounds) {
			continue
		}
		q.Tint(&sprite.Color)
		layers[n] = sprite.Layer
		n++
		switch {
		case !batched || !q.Regular() || sprite.Filter == ebiten.FilterLinear && q.MayUseMipmap():
			b.spans, open = append(b.spans, span{run: current, end: n, single: img, options: len(b.singly)}), false
			geoM := geoMOf(transform.LocalToWorld{A: m.A, B: m.B, C: m.C, D: m.D, TX: x, TY: y})
			b.singly = append(b.singly, ebiten.DrawImageOptions{GeoM: geoM, ColorScale: sprite.Color, Blend: sprite.Blend, Filter: sprite.Filter})
		case open:
			b.spans[len(b.spans)-1].end = n
		default:
			b.spans, open = append(b.spans, span{run: current, end: n}), true
		}
	}
	b.quads, b.layers = quads[:n], layers[:n]
}

// drawThrough draws up to the end of a layer, and reports whether that was all.
func (b *block) drawThrough(layer int, batch *Batch) bool {
	if b.drawn < len(b.layers) && b.layers[b.drawn] > layer {
		return false
	}
	limit := sort.Search(len(b.layers), func(i int) bool { return b.layers[i] > layer })
	for b.drawn < limit {
		s := &b.spans[b.spansDrawn]
		end := min(s.end, limit, b.drawn+quadsPerCall)
		if s.single != nil {
			s.dst.DrawImage(s.single, &b.singly[s.options])
		} else {
			batch.submit(s.run, b.quads[b.drawn:end])
		}
		if b.drawn = end; end == s.end {
			b.spansDrawn++
		}
	}
	return b.drawn == len(b.quads)
}
