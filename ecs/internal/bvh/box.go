package bvh

import (
	"math"

	"github.com/molt/molt/ecs/internal/geom"
)

// Box is an upright box, edges included.
type Box struct{ minX, minY, maxX, maxY float32 }

// far bounds every coordinate, so that sums of two stay finite.
const far = math.MaxFloat32 / 4

// Empty returns the box that overlaps nothing. A tree leaves it out.
func Empty() Box { return Box{2 * far, 2 * far, -2 * far, -2 * far} }

// Around returns a box that holds the one from low to high, or [Empty] if that
// is inside out or has a NaN. Rounding keeps the order of coordinates, so boxes
// that overlapped still do.
func Around(low, high geom.Vec) Box {
	if low.X <= high.X && low.Y <= high.Y {
		return Box{narrow(low.X), narrow(low.Y), narrow(high.X), narrow(high.Y)}
	}
	return Empty()
}

func narrow(x float64) float32 { return float32(geom.Max(-far, geom.Min(x, far))) }

func (b Box) empty() bool { return b.minX > b.maxX }

func (b Box) union(o Box) Box {
	return Box{min(b.minX, o.minX), min(b.minY, o.minY), max(b.maxX, o.maxX), max(b.maxY, o.maxY)}
}

// middle returns twice the centre.
func (b Box) middle() geom.Vec {
	return geom.Vec{X: float64(b.minX + b.maxX), Y: float64(b.minY + b.maxY)}
}

// Width is the number of boxes in a node, and so of items in a leaf.
const Width = 8

// node is eight boxes, laid out for vector instructions.
type node struct{ minX, minY, maxX, maxY [Width]float32 }

func (n *node) at(i int) Box { return Box{n.minX[i], n.minY[i], n.maxX[i], n.maxY[i]} }

func (n *node) set(i int, b Box) {
	n.minX[i], n.minY[i], n.maxX[i], n.maxY[i] = b.minX, b.minY, b.maxX, b.maxY
}

func (n *node) bounds() Box {
	b := n.at(0)
	for i := 1; i < Width; i++ {
		b = b.union(n.at(i))
	}
	return b
}

// overlapsGo sets bit i where b overlaps box i of n.
func overlapsGo(n *node, b Box) (mask uint8) {
	for i := range Width {
		hit := bit(n.minX[i] <= b.maxX) & bit(b.minX <= n.maxX[i]) & bit(n.minY[i] <= b.maxY) & bit(b.minY <= n.maxY[i])
		mask |= hit << i
	}
	return mask
}

// crossGo sets bit 8*i+j where box i of a overlaps box j of b.
func crossGo(a, b *node) (mask uint64) {
	for i := range Width {
		mask |= uint64(overlapsGo(b, a.at(i))) << (Width * i)
	}
	return mask
}

func bit(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}
