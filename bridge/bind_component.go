package bridge

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/internal/layout"
)

// A part says how to reach one component from its object.
type part struct {
	PartInfo
	memory layout.Layout

	// The view or the copy lies at offset in the object, unless field is set.
	offset uintptr
	field  func(object unsafe.Pointer) unsafe.Pointer
	// A mirror has these in its place.
	get, set func(object, row unsafe.Pointer)
	pieces   []piece // what those copy, if that is known
}

func newPart(component reflect.Type, l Layout) *part {
	return &part{PartInfo: PartInfo{component, l}, memory: layout.Of(component)}
}

func (p *part) in(object unsafe.Pointer) unsafe.Pointer {
	if p.field != nil {
		return p.field(object)
	}
	return unsafe.Add(object, p.offset)
}

func (p *part) view(object unsafe.Pointer) *unsafe.Pointer { return (*unsafe.Pointer)(p.in(object)) }

// read leaves the row as it is if the object's view is nil.
func (p *part) read(object, row unsafe.Pointer) {
	switch p.Layout {
	case LayoutView:
		if held := *p.view(object); held != nil {
			p.memory.Copy(row, held)
		}
	case LayoutCopy:
		p.memory.Copy(row, p.in(object))
	default:
		p.get(object, row)
	}
}

func (p *part) write(object, row unsafe.Pointer) {
	switch p.Layout {
	case LayoutView:
		p.memory.Copy(*p.view(object), row)
	case LayoutCopy:
		p.memory.Copy(p.in(object), row)
	default:
		p.set(object, row)
	}
}

// A column is one part of one binding, in one world.
type column struct {
	part
	registry *registry
	binding  *binding
	store    ecs.AnyStore
	private  slab       // for the views of objects that lose their rows
	held     []heldRows // those that a loop over Column is working on, and will copy out itself
}

type heldRows struct {
	first unsafe.Pointer
	size  uintptr
}

// A slab hands out values of one type. A few at a time cost much less than one each, and one that is
// kept holds on to little.
type slab struct {
	values unsafe.Pointer
	left   int
}

func (s *slab) next(memory *layout.Layout) unsafe.Pointer {
	const size = 16
	if s.left == 0 {
		s.values, s.left = memory.Alloc(size), size
	}
	s.left--
	return memory.At(s.values, s.left)
}

func (r *registry) newColumn(b *binding, p *part) *column {
	c := &column{part: *p, registry: r, binding: b, store: ecs.AnyStoreOf(r.world, p.Component)}
	if c.Layout == LayoutView {
		c.store.Watch(c.moved, c.removing)
	} else {
		c.store.Watch(nil, c.removing)
	}
	return c
}

// owner returns the member whose row this is, or nil if it has another type or no object.
func (c *column) owner(e ecs.Entity) *member {
	if m := c.registry.member(e); m != nil && m.group.binding == c.binding {
		return m
	}
	return nil
}

// isNewer reports whether systems may have written rows that are not yet copied out.
func (c *column) isNewer() bool {
	r := c.registry
	return r.lent || r.running != nil && r.running.writes[c.Component]
}

// attach fills an entity's row from its object.
func (c *column) attach(e ecs.Entity, object unsafe.Pointer) {
	if c.binding.lazy && c.Layout != LayoutView && !c.registry.lent {
		return
	}
	row := c.store.Edit(e)
	c.read(object, row)
	if c.Layout == LayoutView {
		*c.view(object) = row
	}
}

// restore gives an entity the component again, if it was removed.
func (c *column) restore(e ecs.Entity, object unsafe.Pointer) {
	if !c.store.Has(e) {
		c.registry.world.SetAny(e, reflect.Zero(c.Component).Interface())
	}
	c.attach(e, object)
}

// settle copies an entity's row out to its object, if it has the component.
func (c *column) settle(e ecs.Entity, object unsafe.Pointer) {
	if c.Layout != LayoutView && c.store.Has(e) {
		c.write(object, c.store.Edit(e))
	}
}

// detach makes the object independent of its row.
func (c *column) detach(object unsafe.Pointer) {
	if c.Layout == LayoutView {
		own := c.private.next(&c.memory)
		c.read(object, own)
		*c.view(object) = own
	}
}

func (c *column) moved(e ecs.Entity, row unsafe.Pointer) {
	if m := c.owner(e); m != nil {
		*c.view(m.object) = row
	}
}

func (c *column) removing(e ecs.Entity, row unsafe.Pointer) {
	m := c.owner(e)
	if m == nil {
		return
	}
	if c.isNewer() {
		c.write(m.object, row)
	}
	c.detach(m.object)
	c.registry.stripped = append(c.registry.stripped, e)
}

// gather copies in the rows of a chunk whose entities are all members with this binding, or no members.
func (c *column) gather(chunk ecs.Chunk) { c.copyChunk(chunk, true) }

// scatter copies them out.
func (c *column) scatter(chunk ecs.Chunk) { c.copyChunk(chunk, false) }

func (c *column) copyChunk(chunk ecs.Chunk, in bool) {
	rows, members, size, offset := c.store.Column(chunk), c.registry.members, c.memory.Size, c.offset
	if rows == nil {
		return
	}
	const word = unsafe.Sizeof(uint64(0))
	wordwise := c.Layout == LayoutCopy && c.field == nil && !c.memory.HasPointers() && c.Component.Align() == int(word)
	for i, e := range chunk.Entities() {
		object, row := objectIn(members, e), unsafe.Add(rows, uintptr(i)*size)
		switch {
		case object == nil:
		case wordwise: // twice as fast as a call
			to, from := row, unsafe.Add(object, offset)
			if !in {
				to, from = from, to
			}
			for at := uintptr(0); at < size; at += word {
				*(*uint64)(unsafe.Add(to, at)) = *(*uint64)(unsafe.Add(from, at))
			}
		case in:
			c.read(object, row)
		default:
			c.write(object, row)
		}
	}
}

func objectIn(members []member, e ecs.Entity) unsafe.Pointer {
	if i := e.Index(); i < len(members) {
		return members[i].object // nil in a free slot; no two live entities share an index
	}
	return nil
}

func (c *column) gatherAll()  { c.eachOwned(c.read) }
func (c *column) scatterAll() { c.eachOwned(c.write) }

func (c *column) eachOwned(copyRow func(object, row unsafe.Pointer)) {
	if c.Layout == LayoutView {
		return
	}
	for chunk := range c.registry.all.Chunks() {
		rows := c.store.Column(chunk)
		if rows == nil {
			continue
		}
		for i, e := range chunk.Entities() {
			if m, row := c.owner(e), c.memory.At(rows, i); m != nil && !c.isHeld(row) {
				copyRow(m.object, row)
			}
		}
	}
}

func (c *column) isHeld(row unsafe.Pointer) bool {
	return slices.ContainsFunc(c.held, func(rows heldRows) bool { return uintptr(row)-uintptr(rows.first) < rows.size })
}
