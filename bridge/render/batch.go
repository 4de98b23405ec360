package render

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/bridge/render/internal/quad"
)

// quadsPerCall keeps the vertices in the processor's cache while the engine
// passes over them, and is far below the 16,384 that 16-bit indices allow.
// The engine joins the calls again before they reach the graphics card.
const quadsPerCall = 256

var indices = quad.Indices(quadsPerCall)

// A Batch draws images exactly as [ebiten.Image.DrawImage] does, in less time.
//
// Between Begin and End it holds draws back, to submit many at once. Call Flush
// before anything but the batch draws on, reads or disposes of an image that
// those draws use, as source or as destination. Outside Begin and End it draws
// at once, so a function that draws through a batch can be called from anywhere.
//
// The zero value is ready to use. A Batch is for one goroutine at a time.
type Batch struct {
	depth    int
	run      run
	held     int
	quads    [quadsPerCall]quad.Quad
	vertices *[4 * quadsPerCall]ebiten.Vertex
}

// A run is what the quads of one DrawTriangles call have in common.
type run struct {
	dst, texture *ebiten.Image
	blend        ebiten.Blend
	filter       ebiten.Filter
}

// Begin starts holding draws back. Pairs of Begin and End may nest.
func (b *Batch) Begin() { b.depth++ }

// End flushes, and undoes one Begin.
func (b *Batch) End() {
	if b.depth == 0 {
		panic("render: Batch.End without a Batch.Begin before it")
	}
	b.depth--
	b.Flush()
}

// DrawImage stands for dst.DrawImage(src, options). Draws keep their order,
// whatever their images. It reads options before it returns.
func (b *Batch) DrawImage(dst, src *ebiten.Image, options *ebiten.DrawImageOptions) {
	if options == nil {
		options = &ebiten.DrawImageOptions{}
	}
	if b.depth == 0 || !b.hold(dst, src, options) {
		b.Flush()
		dst.DrawImage(src, options)
	}
}

// hold keeps a draw for later, unless only DrawImage can get it right.
func (b *Batch) hold(dst, src *ebiten.Image, options *ebiten.DrawImageOptions) bool {
	if !quad.Plain(options) {
		return false
	}
	next := run{dst, quad.Texture(src), options.Blend, options.Filter}
	if b.held == 0 || next != b.run {
		if !next.possible() {
			return false
		}
		b.Flush()
		b.run = next
	}
	q := &b.quads[b.held]
	q.Source = quad.RectOf(src.Bounds())
	q.Place(&options.GeoM)
	q.Tint(&options.ColorScale)
	if !q.Regular() || options.Filter == ebiten.FilterLinear && !options.DisableMipmaps && q.MayUseMipmap() {
		return false
	}
	if b.held++; b.held == quadsPerCall {
		b.Flush()
	}
	return true
}

// Flush submits the draws that are held back.
func (b *Batch) Flush() {
	run, quads := b.run, b.quads[:b.held]
	b.run.dst, b.run.texture, b.held = nil, nil, 0 // let the images be collected
	if len(quads) > 0 {
		b.submit(run, quads)
	}
}

// submit draws at most quadsPerCall regular quads.
func (b *Batch) submit(r run, quads []quad.Quad) {
	if b.vertices == nil {
		b.vertices = new([4 * quadsPerCall]ebiten.Vertex)
	}
	quad.Expand(b.vertices[:], quads)
	r.dst.DrawTriangles(b.vertices[:4*len(quads)], indices[:6*len(quads)], r.texture, &ebiten.DrawTrianglesOptions{
		ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha,
		Blend:          r.blend,
		Filter:         r.filter,
		DisableMipmaps: true,
	})
}

// possible reports whether DrawTriangles treats the run's images as DrawImage does.
func (r run) possible() bool {
	target := quad.Texture(r.dst)
	return r.texture != nil && target != nil && target != r.texture
}
