package bridge

import (
	"runtime"
	"unsafe"
)

// Unlinking an object follows a chain of cache misses: object, member, row, entity record. These loops load
// one step of the chain for many objects at a time, so that the misses overlap. They change nothing.

func warmLinks[E any](r *registry, types elementTypes[E], elements []E, at []int) {
	indices := r.warming[:0]
	for _, i := range at {
		if b, object := types.resolve(elements[i]); object != nil && b.link != nil {
			indices = append(indices, b.link(object).index)
		}
	}
	sum := 0
	for _, i := range indices {
		if i < len(r.members) {
			sum += r.members[i].entity.Index()
		}
	}
	r.warming = indices
	runtime.KeepAlive(sum)
}

func (r *registry) warmLooseRows() {
	var sum byte
	for _, i := range r.loose {
		if m := &r.members[i]; m.loose {
			for _, c := range m.group.columns {
				sum += c.warm(m.object)
			}
		}
	}
	for _, i := range r.loose {
		if m := &r.members[i]; m.loose && r.tags.Has(m.entity) {
			sum++
		}
	}
	runtime.KeepAlive(sum)
}

func (c *column) warm(object unsafe.Pointer) byte {
	if c.Layout == LayoutView {
		if row := *c.view(object); row != nil && c.memory.Size > 0 {
			return *(*byte)(row)
		}
	}
	return 0
}
