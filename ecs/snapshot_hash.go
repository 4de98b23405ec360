package ecs

import (
	"slices"

	"github.com/molt/molt/internal/deep"
)

// Hash returns a hash of the world's state: its entities in spawn order with
// their ids and components, its resources, and the events of this frame and the
// last. Floats count bit for bit. Two worlds that were given the same changes
// have the same hash, in any process, on any platform, with any number of workers.
//
// Functions, channels, and fields tagged `ecs:"-"` or `ecs:"shared"` are left out.
func (w *World) Hash() uint64 {
	w.settle("Hash")
	e := &deep.Encoder{ForHash: true}
	snapshots{w}.Prepare(e)
	return snapshots{w}.Hash(e)
}

func (in snapshots) Hash(e *deep.Encoder) uint64 {
	w, order := in.world, in.world.byBirth()
	// A sum, so that neither the order of rows nor that of tables counts.
	var hash uint64
	allFlat := true
	for _, a := range w.archetypes {
		for _, t := range a.tables {
			hash += hashFlatColumns(t)
			allFlat = allFlat && (t.len() == 0 || !slices.ContainsFunc(a.components, followsReferences))
		}
	}
	for rank, index := range order {
		hash += deep.Mix(1, uint64(rank)<<32|uint64(index))
	}
	flush := func() {
		hash, e.Bytes = deep.MixBytes(hash, e.Bytes), e.Bytes[:0]
	}
	// What is shared between values is written where it is first met, so these go in spawn order.
	for i := 0; i < len(order) && !allFlat; i++ {
		const flushAt = 32 << 10
		at := w.records[order[i]].at
		for _, c := range w.segments[at.segment()].archetype.components {
			if followsReferences(c) {
				e.Value(c.plan, c.at(at))
			}
		}
		if len(e.Bytes) > flushAt {
			flush()
		}
	}
	w.encodeResourcesAndEvents(e)
	flush()
	return hash
}

func followsReferences(c *component) bool { return !c.plan.IsFlat() }

// hashFlatColumns returns the sum of a hash for each of t's entities: of its id, its types and its flat values.
func hashFlatColumns(t *table) (sum uint64) {
	if t.len() == 0 {
		return 0
	}
	var types uint64
	for _, c := range t.archetype.components {
		types = deep.MixBytes(types, []byte(c.name))
	}
	var buffer [256]uint64 // so that these rows stay in the nearest cache from field to field
	for _, s := range t.segments {
		for start := 0; start < s.len; start += len(buffer) {
			hashes := buffer[:min(len(buffer), s.len-start)]
			for i, e := range s.entities[start:][:len(hashes)] {
				hashes[i] = deep.Mix(types, uint64(e.bits&^tagMask))
			}
			for _, c := range t.archetype.components {
				if c.plan.IsFlat() && c.Size > 0 {
					deep.HashColumn(hashes, c.plan, c.at(s.first+location(start)), c.stride, tagMask)
				}
			}
			for _, h := range hashes {
				sum += deep.Mix(h, 0)
			}
		}
	}
	return sum
}

func (w *World) encodeResourcesAndEvents(e *deep.Encoder) {
	for _, t := range sortedTypes(w, w.resources) {
		if r := w.resource(t); !deep.IsBlank(r.plan, r.data) {
			e.String(r.name)
			e.Value(r.plan, r.data)
		}
	}
	e.String("events")
	for _, t := range sortedTypes(w, w.streams) {
		if b := w.streamOf(t).backlog(); b.previous < b.events.Len() {
			recent := b.events.Slice(b.previous, b.events.Len())
			e.String(infoOf(t).name)
			e.Int(b.current - b.previous)
			e.Int(recent.Len())
			e.Values(infoOf(t).plan, recent.UnsafePointer(), recent.Len())
		}
	}
}
