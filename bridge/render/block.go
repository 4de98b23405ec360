package render

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/bridge/render/internal/quad"
	"github.com/molt/molt/bridge/render/internal/queue"
	"github.com/molt/molt/ecs/transform"
)

// blockSize is how many sprites one worker takes at a time.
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
	spans  []span
	singly []ebiten.DrawImageOptions
	next   int // the first span that is not drawn yet
}

// A span is quads that share a run and a layer, or one sprite that is left to DrawImage.
type span struct {
	run        queue.Run
	layer      int
	start, end int // in quads, or for a single sprite in singly
	single     *ebiten.Image
}

// A look is what a sprite can have in common with its neighbours, and what follows from that.
type look struct {
	image   *ebiten.Image
	layer   int
	run     queue.Run
	source  quad.Rect
	batched bool // the run can be submitted as quads
}

func (l *look) fits(s *Sprite) bool {
	return s.Image == l.image && s.Layer == l.layer && s.Blend == l.run.Blend && s.Filter == l.run.Filter
}

func (l *look) take(screen *ebiten.Image, s *Sprite) {
	l.image, l.layer, l.source = s.Image, s.Layer, quad.RectOf(s.Image.Bounds())
	next := queue.Run{Dst: screen, Source: quad.Texture(s.Image), Style: queue.Style{Blend: s.Blend, Filter: s.Filter}}
	if next != l.run {
		l.run, l.batched = next, next.Possible()
	}
}

func (b *block) fill(s *stage, entries []entry) {
	clear(b.spans)
	b.quads, b.spans, b.singly, b.next = withLen(b.quads, len(entries))[:0], b.spans[:0], b.singly[:0], 0
	var l look
	for streak := 0; len(entries) > 0; {
		e := entries[0]
		entries = entries[1:]
		if e.sprite.Image == nil {
			continue
		}
		if streak++; !l.fits(e.sprite) {
			l.take(s.screen, e.sprite)
			streak = 0
		}
		b.place(s, &l, e)
		if streak >= worthAKernel && l.batched {
			start := len(b.quads)
			read, written := placeAlike(b.quads[start:cap(b.quads)], entries, s, &l)
			b.quads, entries, streak = b.quads[:start+written], entries[read:], 0
			b.cover(&l, start)
		}
	}
}

// worthAKernel is how many sprites in a row must look alike for more to be expected.
const worthAKernel = 4

// place adds one sprite, unless it is off the screen.
func (b *block) place(s *stage, l *look, e entry) {
	m, sprite := e.place, e.sprite
	if s.moved {
		seen := s.view.Mul(*m)
		m = &seen
	}
	x, y := m.Apply(
		-float64(l.source.Right-l.source.Left)/2-float64(sprite.PivotX),
		-float64(l.source.Bottom-l.source.Top)/2-float64(sprite.PivotY))

	n := len(b.quads)
	q := &b.quads[:n+1][n]
	q.Source = l.source
	q.PlaceAt(m.A, m.B, m.C, m.D, x, y)
	switch {
	case q.Outside(&s.bounds):
	case l.batched && q.Regular() && (sprite.Filter != ebiten.FilterLinear || !q.MayUseMipmap()):
		q.Tint(&sprite.Color)
		b.quads = b.quads[:n+1]
		b.cover(l, n)
	default:
		b.spans = append(b.spans, span{run: l.run, layer: l.layer, start: len(b.singly), single: l.image})
		geoM := geoMOf(transform.LocalToWorld{A: m.A, B: m.B, C: m.C, D: m.D, TX: x, TY: y})
		b.singly = append(b.singly, ebiten.DrawImageOptions{GeoM: geoM, ColorScale: sprite.Color, Blend: sprite.Blend, Filter: sprite.Filter})
	}
}

// cover puts the quads from start on in a span.
func (b *block) cover(l *look, start int) {
	if n := len(b.spans); n > 0 {
		if last := &b.spans[n-1]; last.single == nil && last.layer == l.layer && last.run == l.run {
			last.end = len(b.quads)
			return
		}
	}
	if start < len(b.quads) {
		b.spans = append(b.spans, span{run: l.run, layer: l.layer, start: start, end: len(b.quads)})
	}
}

// drawThrough draws up to the end of a layer, and reports whether that was all.
func (b *block) drawThrough(layer int, q *queue.Queue) bool {
	for ; b.next < len(b.spans) && b.spans[b.next].layer <= layer; b.next++ {
		if s := &b.spans[b.next]; s.single != nil {
			q.Flush()
			s.run.Dst.DrawImage(s.single, &b.singly[s.start])
		} else {
			q.AddQuads(&s.run, b.quads[s.start:s.end])
		}
	}
	return b.next == len(b.spans)
}
