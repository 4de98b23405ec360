package ecs

import (
	"hash/fnv"

	"github.com/molt/molt/internal/deep"
)

// Hash returns a hash of the world's state: its entities in spawn order with
// their ids and components, its resources, and the events of this frame and the
// last. Floats count bit for bit. Two worlds that were given the same changes
// have the same hash, in any process, on any platform, with any number of workers.
//
// Functions, channels, and fields tagged `ecs:"-"` or `ecs:"shared"` are left out.
func (w *World) Hash() uint64 {
	const flushAt = 32 << 10
	w.settle("Hash")
	h, out := fnv.New64a(), deep.Encoder{ForHash: true, HandleMask: tagMask}
	flush := func() {
		_, _ = h.Write(out.Bytes)
		out.Bytes = out.Bytes[:0]
	}

	out.Int(w.live())
	for _, index := range w.byBirth() {
		at := w.records[index].at
		components := w.segments[at.segment()].archetype.components
		out.Uint(uint64(w.handle(index).bits &^ tagMask))
		out.Int(len(components))
		for _, c := range components {
			out.Type(c.plan)
			out.Value(c.plan, c.at(at))
		}
		if len(out.Bytes) > flushAt {
			flush()
		}
	}
	for _, t := range sortedTypes(w, w.resources) {
		if r := w.resource(t); !deep.IsBlank(r.plan, r.data) {
			out.Type(r.plan)
			out.Value(r.plan, r.data)
		}
	}
	out.String("events")
	for _, t := range sortedTypes(w, w.streams) {
		if b := w.streamOf(t).backlog(); b.previous < b.events.Len() {
			recent := b.events.Slice(b.previous, b.events.Len())
			out.Type(infoOf(t).plan)
			out.Int(b.current - b.previous)
			out.Int(recent.Len())
			out.Values(infoOf(t).plan, recent.UnsafePointer(), recent.Len())
		}
	}
	flush()
	return h.Sum64()
}
