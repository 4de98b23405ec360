// Package near replaces the inner loop of a loop over pairs. An [Index] visits
// only what is within a distance or a rectangle, in the order of the container,
// so sums, random draws and "the first hit wins" keep their results bit for bit.
//
// It knows things only by their place in a sequence, such as a slice or a
// query's entities in spawn order, and needs no world.
package near

import (
	"fmt"
	"iter"
	"math"
	"slices"
)

// Index finds which of a sequence of things are near a place. It errs toward
// yes by about a millionth of the coordinates, so that a game's own test, which
// stays in the loop, decides the cases at the edge.
//
// The zero value is ready for Build. Searches may nest, and may run on many goroutines
// while none calls Build or Moved.
type Index struct {
	bounds  func(i int) Rect
	rects   []Rect // padded
	changes uint   // lets a search under way notice Build and Moved
	strips  strips
	tree    tree
}

// Build indexes the things 0 to count-1, and keeps bounds for [Index.Moved]. Call
// it before the outer loop, and again if things are added, removed or reordered.
func (x *Index) Build(count int, bounds func(i int) Rect) {
	x.bounds, x.rects = bounds, slices.Grow(x.rects[:0], count)[:count]
	x.changes++
	for i := range x.rects {
		x.rects[i] = bounds(i).padded()
	}
	if x.usesTree() {
		x.tree.build(x.rects)
	} else {
		x.strips.build(x.rects)
	}
}

func (x *Index) usesTree() bool { return len(x.rects) > maxInStrips }

// Moved reads the bounds of thing i again. Searches see the change at once,
// also those under way.
func (x *Index) Moved(i int) {
	old := x.rect(i)
	now := x.bounds(i).padded()
	if now == *old {
		return
	}
	if x.usesTree() {
		x.tree.move(i, now)
	} else {
		x.strips.move(i, now)
	}
	*old = now
	x.changes++
}

func (x *Index) rect(i int) *Rect {
	if uint(i) >= uint(len(x.rects)) {
		panic(unknownThing{i, len(x.rects)})
	}
	return &x.rects[i]
}

type unknownThing struct{ index, count int }

func (u unknownThing) Error() string {
	return fmt.Sprintf("near: there is no thing %d in an Index of %d; call Build after adding things", u.index, u.count)
}

// Within yields, in rising order, each thing that is at most distance from
// area. With a distance of 0, those are the things that overlap it.
func (x *Index) Within(area Rect, distance float64) iter.Seq[int] {
	return x.visit(func() Rect { return area.padded() }, distance)
}

// Around is [Index.Within] for the bounds of thing i, and yields i too. If i
// moves during the loop, the search moves with it.
func (x *Index) Around(i int, distance float64) iter.Seq[int] {
	return x.visit(func() Rect { return *x.rect(i) }, distance)
}

// visit is small enough to inline, and with it the body of the game's loop.
func (x *Index) visit(area func() Rect, distance float64) iter.Seq[int] {
	return func(yield func(int) bool) {
		var buffer batch
		for from := 0; ; {
			changes := x.changes
			found, next := x.search(area(), distance, from, &buffer)
			for _, i := range found {
				if !yield(int(i)) {
					return
				}
				if x.changes != changes {
					next = int(i) + 1
					break
				}
			}
			if from = next; from >= len(x.rects) {
				return
			}
		}
	}
}

// search returns a batch of results from a given thing on, and where the next batch starts.
func (x *Index) search(area Rect, distance float64, from int, buffer *batch) (found []int32, next int) {
	if x.bounds == nil {
		panic("near: this Index is searched before its first Build")
	}
	if distance = float64(math.Abs(distance) * (1 + rounding)); math.IsNaN(distance) {
		distance = far
	}
	if x.usesTree() {
		found = keepNear(x.tree.search(area.grown(distance), from, buffer[:0]), x.rects, area, distance)
		slices.Sort(found)
		return found, len(x.rects)
	}
	found, next = x.strips.search(area.grown(distance), from, buffer)
	return keepNear(found, x.rects, area, distance), next
}
