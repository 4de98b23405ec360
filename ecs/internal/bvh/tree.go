// Package bvh is a tree of bounding boxes that is cheap enough to build anew for
// every frame.
//
// The boxes are sorted along a space-filling curve. Each eight in that order
// make a leaf, each eight leaves a node, and so on; the tree has no pointers.
package bvh

import (
	"math/bits"
	"slices"

	"github.com/molt/molt/ecs/internal/geom"
)

// Tree finds boxes by place. It names a box by its rank in the tree's order,
// which [Tree.Item] turns back into its index. The zero value is empty.
type Tree struct {
	entries, spare []entry
	nodes          []node
	levels         [][]node // the leaves first, the root last
}

// Build replaces the tree's boxes.
func (t *Tree) Build(boxes []Box) {
	t.entries = slices.Grow(t.entries[:0], len(boxes))
	for i, b := range boxes {
		if !b.empty() {
			t.entries = append(t.entries, entry(i))
		}
	}
	count := len(t.entries)
	t.spare = slices.Grow(t.spare[:0], count)[:count]
	arrange(t.entries, t.spare, boxes)

	const maxLevels = 11
	nodes := count/(Width-1) + maxLevels
	t.nodes, t.levels = slices.Grow(t.nodes[:0], nodes)[:nodes], t.levels[:0]
	for free := t.nodes; count > 1 || count == 1 && len(t.levels) == 0; count = nodesFor(count) {
		level := free[:nodesFor(count)]
		for i := range len(level) * Width {
			b := Empty()
			if i < count && len(t.levels) == 0 {
				b = boxes[t.entries[i].item()]
			} else if i < count {
				b = t.levels[len(t.levels)-1][i].bounds()
			}
			level[uint(i)/Width].set(int(uint(i)%Width), b)
		}
		t.levels, free = append(t.levels, level), free[len(level):]
	}
}

func nodesFor(boxes int) int { return (boxes + Width - 1) / Width }

// Move replaces the box of a rank. The nodes above it only grow, so searches
// slow down as boxes stray from where they were built.
func (t *Tree) Move(rank int, b Box) {
	t.levels[0][rank/Width].set(rank%Width, b)
	for _, level := range t.levels[1:] {
		rank /= Width
		n := &level[rank/Width]
		old := n.at(rank % Width)
		grown := old.union(b)
		if grown == old {
			return
		}
		n.set(rank%Width, grown)
	}
}

// Len returns the number of boxes that were not empty.
func (t *Tree) Len() int { return len(t.entries) }

// Item returns the index that the box of this rank had in [Tree.Build].
func (t *Tree) Item(rank int) int { return int(t.entries[rank].item()) }

// Pair is the ranks of two boxes, the lower first.
type Pair struct{ A, B int32 }

// AppendPairs appends the overlapping pairs whose lower rank is in a leaf: from
// leaf*Width up to the next leaf.
func (t *Tree) AppendPairs(pairs []Pair, leaf int) []Pair {
	own := &t.levels[0][leaf]
	const laterInSameLeaf = 0x0080c0e0f0f8fcfe
	pairs = appendMask(pairs, leaf, leaf, cross(own, own)&laterInSameLeaf)
	if len(t.levels) == 1 {
		return pairs
	}
	// Every later leaf is beneath a later sibling of this leaf or of an ancestor.
	bounds := t.levels[1][leaf/Width].at(leaf % Width)
	for level, index := 1, leaf; level < len(t.levels); level, index = level+1, index/Width {
		pairs = t.appendBeneath(pairs, leaf, bounds, level, index/Width, 0xfe<<(index%Width))
	}
	return pairs
}

func (t *Tree) appendBeneath(pairs []Pair, leaf int, bounds Box, level, index int, children uint8) []Pair {
	for mask := children & overlaps(&t.levels[level][index], bounds); mask != 0; mask &= mask - 1 {
		child := index*Width + bits.TrailingZeros8(mask)
		if level == 1 {
			pairs = appendMask(pairs, leaf, child, cross(&t.levels[0][leaf], &t.levels[0][child]))
		} else {
			pairs = t.appendBeneath(pairs, leaf, bounds, level-1, child, 0xff)
		}
	}
	return pairs
}

func appendMask(pairs []Pair, leafA, leafB int, mask uint64) []Pair {
	for ; mask != 0; mask &= mask - 1 {
		at := uint(bits.TrailingZeros64(mask))
		pairs = append(pairs, Pair{int32(leafA*Width) + int32(at/Width), int32(leafB*Width) + int32(at%Width)})
	}
	return pairs
}

// Search visits, by rank, the boxes that overlap b, until visit returns false.
func (t *Tree) Search(b Box, visit func(rank int) bool) {
	if len(t.levels) > 0 {
		t.search(b, len(t.levels)-1, 0, visit)
	}
}

func (t *Tree) search(b Box, level, index int, visit func(int) bool) bool {
	for mask := overlaps(&t.levels[level][index], b); mask != 0; mask &= mask - 1 {
		child := index*Width + bits.TrailingZeros8(mask)
		if level == 0 && !visit(child) || level > 0 && !t.search(b, level-1, child, visit) {
			return false
		}
	}
	return true
}

// Ray visits the boxes that the segment from origin to origin+travel may cross.
// visit returns the share of travel that is still of interest.
func (t *Tree) Ray(origin, travel geom.Vec, visit func(rank int) float64) {
	if len(t.levels) > 0 {
		t.ray(origin, travel, 1, len(t.levels)-1, 0, visit)
	}
}

func (t *Tree) ray(origin, travel geom.Vec, share float64, level, index int, visit func(int) float64) float64 {
	n := &t.levels[level][index]
	for i := range Width {
		switch {
		case !n.at(i).crosses(origin, travel.Scale(share)):
		case level == 0:
			share = visit(index*Width + i)
		default:
			share = t.ray(origin, travel, share, level-1, index*Width+i, visit)
		}
	}
	return share
}

// crosses errs toward yes by more than the box was rounded.
func (b Box) crosses(origin, travel geom.Vec) bool {
	low, high := geom.Vec{X: float64(b.minX), Y: float64(b.minY)}, geom.Vec{X: float64(b.maxX), Y: float64(b.maxY)}
	size := high.Sub(low).Add(low.Abs().Add(high.Abs()).Scale(1e-6))
	// All lengths are doubled, which saves halving them.
	apart, span := origin.Add(origin).Add(travel).Sub(low.Add(high)), travel.Abs()
	side, reach := travel.Cross(apart), size.Dot(geom.Vec{X: span.Y, Y: span.X})
	return !b.empty() && apart.Abs().X <= size.X+span.X && apart.Abs().Y <= size.Y+span.Y && -reach <= side && side <= reach
}
