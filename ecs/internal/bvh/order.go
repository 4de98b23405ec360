package bvh

import (
	"cmp"
	"slices"

	"github.com/molt/molt/ecs/internal/geom"
)

// entry is a place on the curve in its high half, and an item in its low half.
type entry uint64

func (e entry) place() uint32 { return uint32(e >> 32) }
func (e entry) item() uint32  { return uint32(e) }

const (
	gridBits   = 12  // of each axis
	radixAbove = 128 // entries; fewer sort faster by comparison
)

// hilbert maps a heading and four bits of each axis to eight bits of the place
// on the curve, and above them the next heading.
var hilbert = func() (table [4 << 8]uint16) {
	for i := range table {
		swap, flip, place := i>>8&1, i>>9, 0
		for shift := 3; shift >= 0; shift-- {
			x, y := i>>(4+shift)&1^flip, i>>shift&1^flip
			if swap == 1 {
				x, y = y, x
			}
			place = place<<2 | (3*x ^ y)
			if y == 0 {
				swap, flip = swap^1, flip^x
			}
		}
		table[i] = uint16(flip<<9 | swap<<8 | place)
	}
	return table
}()

func placeOf(x, y uint32) (place uint32) {
	var heading uint32
	for shift := gridBits - 4; shift >= 0; shift -= 4 {
		next := uint32(hilbert[(heading|x>>shift&15<<4|y>>shift&15)%uint32(len(hilbert))])
		place, heading = place<<8|next&0xff, next&0x300
	}
	return place
}

// arrange sorts entries along a Hilbert curve through their boxes' centres, so
// that any run of them is compact. The order depends on the boxes alone, and on
// their numbers only where two are equal. spare is as long as entries.
func arrange(entries, spare []entry, boxes []Box) {
	if len(entries) <= Width || !locate(entries, boxes) {
		slices.SortFunc(entries, func(a, b entry) int {
			p, q := boxes[a.item()], boxes[b.item()]
			return cmp.Or(cmp.Compare(p.minX, q.minX), cmp.Compare(p.minY, q.minY),
				cmp.Compare(p.maxX, q.maxX), cmp.Compare(p.maxY, q.maxY), cmp.Compare(a.item(), b.item()))
		})
		return
	}
	if len(entries) > radixAbove {
		radixSort(entries, spare)
	} else {
		slices.Sort(entries)
	}
	// One far box crowds all the others into a cell, so a shared cell gets a grid of its own.
	for start, end := 0, 1; end <= len(entries); end++ {
		if end == len(entries) || entries[end].place() != entries[start].place() {
			if end-start > 1 {
				arrange(entries[start:end], spare[start:end], boxes)
			}
			start = end
		}
	}
}

// locate gives each entry its place, or reports that all centres coincide.
func locate(entries []entry, boxes []Box) bool {
	low := boxes[entries[0].item()].middle()
	high := low
	for _, e := range entries {
		p := boxes[e.item()].middle()
		low = geom.Vec{X: geom.Min(low.X, p.X), Y: geom.Min(low.Y, p.Y)}
		high = geom.Vec{X: geom.Max(high.X, p.X), Y: geom.Max(high.Y, p.Y)}
	}
	if low == high {
		return false
	}
	cells := (1<<gridBits - 1) / geom.Max(high.X-low.X, high.Y-low.Y)
	for i, e := range entries {
		cell := boxes[e.item()].middle().Sub(low).Scale(cells)
		entries[i] = entry(placeOf(uint32(cell.X), uint32(cell.Y)))<<32 | entry(e.item())
	}
	return true
}

func radixSort(entries, spare []entry) {
	var starts [2 * gridBits / 8][256]uint32
	for _, e := range entries {
		starts[0][byte(e>>32)]++
		starts[1][byte(e>>40)]++
		starts[2][byte(e>>48)]++
	}
	from, to := entries, spare
	for digit := range starts {
		start, sum := &starts[digit], uint32(0)
		for i, count := range start {
			start[i], sum = sum, sum+count
		}
		shift := (32 + 8*digit) & 63
		for _, e := range from {
			to[start[byte(e>>shift)]] = e
			start[byte(e>>shift)]++
		}
		from, to = to, from
	}
	copy(entries, from)
}
