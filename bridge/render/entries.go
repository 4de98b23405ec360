package render

import (
	"math"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
)

// An entry points into the columns, so it is good only while the system runs.
type entry struct {
	place  *transform.LocalToWorld
	sprite *Sprite
}

// entries lists the sprites in the order in which they are drawn.
type entries struct{ list, spare []entry }

func (e *entries) collect(sprites *ecs.Query2[transform.LocalToWorld, Sprite]) {
	list := withLen(e.list, sprites.Count())
	n, lowest, highest, sorted := 0, math.MaxInt, math.MinInt, true
	for place, sprite := range sprites.InOrder() {
		list[n] = entry{place, sprite}
		n++
		sorted = sorted && sprite.Layer >= highest
		lowest, highest = min(lowest, sprite.Layer), max(highest, sprite.Layer)
	}
	if n < len(e.list) { // let the columns that have gone be collected
		clear(e.list[n:])
		clear(e.spare[min(n, len(e.spare)):])
	}
	e.list = list
	if !sorted {
		e.sort(lowest, highest)
	}
}

// sort is a radix sort, which keeps the spawn order within a layer, and takes
// one pass for up to 256 layers.
func (e *entries) sort(lowest, highest int) {
	e.spare = withLen(e.spare, len(e.list))
	for shift := 0; uint(highest-lowest)>>shift != 0; shift += 8 {
		digit := func(s *Sprite) uint8 { return uint8(uint(s.Layer-lowest) >> shift) }
		var places [256]int
		for _, entry := range e.list {
			places[digit(entry.sprite)]++
		}
		before := 0
		for i, count := range places {
			places[i], before = before, before+count
		}
		for _, entry := range e.list {
			place := &places[digit(entry.sprite)]
			e.spare[*place] = entry
			*place++
		}
		e.list, e.spare = e.spare, e.list
	}
}
