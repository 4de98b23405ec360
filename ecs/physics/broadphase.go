package physics

import (
	"iter"
	"slices"

	"github.com/molt/molt/ecs/internal/bvh"
	"github.com/molt/molt/ecs/internal/geom"
	"github.com/molt/molt/ecs/physics/internal/crew"
)

// Rect is an upright rectangle, edges included. One that has a NaN, or a Min
// beyond its Max, overlaps nothing.
type Rect struct{ Min, Max Vec2 }

func (r Rect) overlaps(o Rect) bool {
	return r.Min.X <= o.Max.X && o.Min.X <= r.Max.X && r.Min.Y <= o.Max.Y && o.Min.Y <= r.Max.Y
}

func (r Rect) box() bvh.Box { return bvh.Around(geom.Vec(r.Min), geom.Vec(r.Max)) }

// BroadPhase finds which of many rectangles overlap, in place of a loop over
// every pair. It needs no world and no bodies, and yields in the order that the
// loops would have, so a game's results stay the same.
//
// The zero value is ready to use. A BroadPhase is for one goroutine at a time.
type BroadPhase struct {
	rects []Rect
	boxes []bvh.Box
	tree  bvh.Tree

	pairs, spare []bvh.Pair // by index, once paired is set
	paired       bool
	starts       []int32
	found        []int32 // a stack of the results of searches under way
}

// Build replaces the rectangles with bounds(0) to bounds(count-1).
func (b *BroadPhase) Build(count int, bounds func(i int) Rect) {
	b.rects, b.boxes, b.paired = crew.Resize(b.rects, count), crew.Resize(b.boxes, count), false
	for i := range count {
		b.rects[i] = bounds(i)
		b.boxes[i] = b.rects[i].box()
	}
	b.tree.Build(b.boxes)
}

// Pairs yields each i < j whose rectangles overlap, by i and then by j.
func (b *BroadPhase) Pairs() iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		b.pair()
		for _, p := range b.pairs {
			if !yield(int(p.A), int(p.B)) {
				return
			}
		}
	}
}

// Overlapping yields, in rising order, each i whose rectangle overlaps area.
func (b *BroadPhase) Overlapping(area Rect) iter.Seq[int] {
	return func(yield func(int) bool) {
		start := b.search(area)
		for _, i := range b.found[start:] {
			if !yield(int(i)) {
				break
			}
		}
		b.found = b.found[:start]
	}
}

// search pushes its results on b.found, and returns where they start.
func (b *BroadPhase) search(area Rect) int {
	start := len(b.found)
	b.tree.Search(area.box(), func(rank int) bool {
		if i := b.tree.Item(rank); b.rects[i].overlaps(area) {
			b.found = append(b.found, int32(i))
		}
		return true
	})
	slices.Sort(b.found[start:])
	return start
}

func (b *BroadPhase) pair() {
	if b.paired {
		return
	}
	b.paired, b.spare, b.pairs = true, b.spare[:0], b.pairs[:0]
	for leaf := range crew.Jobs(b.tree.Len(), bvh.Width) {
		b.spare = b.tree.AppendPairs(b.spare, leaf)
	}
	for _, p := range b.spare { // the tree rounds its boxes, so it finds a few too many
		if i, j := b.tree.Item(int(p.A)), b.tree.Item(int(p.B)); b.rects[i].overlaps(b.rects[j]) {
			b.pairs = append(b.pairs, bvh.Pair{A: int32(min(i, j)), B: int32(max(i, j))})
		}
	}
	b.spare = b.spare[:len(b.pairs)]
	b.sort(b.spare, b.pairs, func(p bvh.Pair) int32 { return p.B })
	b.sort(b.pairs, b.spare, func(p bvh.Pair) int32 { return p.A })
}

// sort is a stable counting sort by an index.
func (b *BroadPhase) sort(to, from []bvh.Pair, index func(bvh.Pair) int32) {
	b.starts = crew.Resize(b.starts, len(b.rects)+1)
	clear(b.starts)
	for _, p := range from {
		b.starts[index(p)+1]++
	}
	for i := range b.rects {
		b.starts[i+1] += b.starts[i]
	}
	for _, p := range from {
		i := index(p)
		to[b.starts[i]] = p
		b.starts[i]++
	}
}
