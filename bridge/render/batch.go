package render

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/colorm"

	"github.com/molt/molt/bridge/render/internal/queue"
)

// A Batch draws images exactly as [ebiten.Image.DrawImage] does, in less time.
//
// Between Begin and End it holds draws back, to submit many at once. Call Flush
// before anything but the batch draws on, reads or disposes of an image that
// those draws use, as source or as destination. Outside Begin and End it draws
// at once, so a function that draws through a batch can be called from anywhere.
//
// The zero value is ready to use. A Batch is for one goroutine at a time.
//
// # What gains
//
// Draws that miss the destination are dropped. Neighbours share a call if their sources are parts of one image or, on
// Ebitengine 2.10, lie on one of its atlases. An image is off the atlas if it is unmanaged, or was drawn on lately.
//
// The batch reads a few of the engine's unexported fields, and hands the engine whatever it does not recognise in
// another version. It also hands these over, in their place in the order:
//
//   - a shape with anti-aliasing, a radius over 326 (a ring's over 163), or a stroke as thick as the shape;
//   - a DrawImage whose ColorM does more than scale, or that may use a mipmap (linear, and shrunk to about half);
//   - a matrix that is not finite or reaches past about 500,000 pixels;
//   - an image whose texture does not start at (0, 0);
//   - anything at which the engine panics, so that the panic comes from the same line.
type Batch queue.Queue

// AnyBatch is a pointer to a [Batch], or to a type that embeds one.
type AnyBatch interface{ queue() *queue.Queue }

func (b *Batch) queue() *queue.Queue { return (*queue.Queue)(b) }

func init() {
	queue.Of = func(batch any) *queue.Queue { return batch.(AnyBatch).queue() }
}

// Begin starts holding draws back. Pairs of Begin and End may nest.
func (b *Batch) Begin() { b.queue().Begin() }

// End flushes, and undoes one Begin.
func (b *Batch) End() { b.queue().End() }

// Leave is End for a pair that may lie inside another. There it does not flush,
// so that a short inner loop does not cut the outer one's batch into pieces.
func (b *Batch) Leave() { b.queue().Leave() }

// Flush submits the draws that are held back.
func (b *Batch) Flush() { b.queue().Flush() }

// DrawImage stands for dst.DrawImage(src, options). Draws keep their order,
// whatever their images. It reads options before it returns.
func (b *Batch) DrawImage(dst, src *ebiten.Image, options *ebiten.DrawImageOptions) {
	b.queue().DrawImage(dst, src, options)
}

// DrawSubImage stands for dst.DrawImage(src.SubImage(part).(*ebiten.Image), options), and saves looking the sub-image up.
func (b *Batch) DrawSubImage(dst, src *ebiten.Image, part image.Rectangle, options *ebiten.DrawImageOptions) {
	b.queue().DrawSubImage(dst, src, part, options)
}

// DrawColorM stands for [colorm.DrawImage]. Neighbours with equal matrices are submitted together.
func (b *Batch) DrawColorM(dst, src *ebiten.Image, matrix colorm.ColorM, options *colorm.DrawImageOptions) {
	b.queue().DrawColorM(dst, src, matrix, options)
}
