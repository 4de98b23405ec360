package render

import (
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
type Batch queue.Queue

func (b *Batch) queue() *queue.Queue { return (*queue.Queue)(b) }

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

// DrawColorM stands for [colorm.DrawImage]. Neighbours with equal matrices are submitted together.
func (b *Batch) DrawColorM(dst, src *ebiten.Image, matrix colorm.ColorM, options *colorm.DrawImageOptions) {
	b.queue().DrawColorM(dst, src, matrix, options)
}
