package ecs

import (
	"fmt"
	"iter"
)

// FirstChunks yields the n matches that come first in spawn order, in that
// order, as runs of adjacent rows. It suits a pool of which only some are in
// play. Each despawn breaks a run up, so after many [Query.Chunks] is faster.
// It panics if there are fewer than n matches.
func (q *Query) FirstChunks(n int) iter.Seq[Chunk] {
	return func(yield func(Chunk) bool) { q.eachFirstChunk(n, yield) }
}

func (q *Query) eachFirstChunk(n int, yield func(Chunk) bool) {
	q.begin()
	slots := q.inOrder()
	if n > len(slots) {
		panic(fmt.Sprintf("ecs: FirstChunks(%d) of a query for %s that has %d matches; check Count first", n, q.subject(), len(slots)))
	}
	if q.system == nil {
		q.world.chunkLoops.Add(1)
		defer q.world.chunkLoops.Add(-1)
	}
	for slots = slots[:max(n, 0)]; len(slots) > 0; {
		first := slots[0].at()
		run := adjacent(slots[:min(len(slots), chunkEnd(first.row())-first.row())])
		if !yield(q.chunk(q.world.segments[first.segment()], first.row(), first.row()+run)) {
			return
		}
		slots = slots[run:]
	}
}

// adjacent returns how many of the slots lie in the rows that follow the first one's.
func adjacent(slots []slot) int {
	first := slots[0].at()
	for i, s := range slots {
		if s.at() != first+location(i) {
			return i
		}
	}
	return len(slots)
}
