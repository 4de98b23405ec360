package bridge

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt/molt/ecs"
)

// A part is a component[C], whatever C is.
type part interface {
	info() PartInfo
	open(*registry, *binding) boundColumn
}

// component says how to reach a C from its object. Only its layout's functions are set.
type component[C any] struct {
	layout Layout
	view   func(unsafe.Pointer) **C
	field  func(unsafe.Pointer) *C
	get    func(unsafe.Pointer) C
	set    func(unsafe.Pointer, C)

	inline bool // field only adds offset
	offset uintptr
}

func (c *component[C]) info() PartInfo { return PartInfo{reflect.TypeFor[C](), c.layout} }

// read leaves the row as it is if the object's view is nil.
func (c *component[C]) read(object unsafe.Pointer, row *C) {
	switch c.layout {
	case LayoutView:
		if held := *c.view(object); held != nil {
			*row = *held
		}
	case LayoutCopy:
		*row = *c.field(object)
	default:
		*row = c.get(object)
	}
}

func (c *component[C]) write(object unsafe.Pointer, row *C) {
	switch c.layout {
	case LayoutView:
		**c.view(object) = *row
	case LayoutCopy:
		*c.field(object) = *row
	default:
		c.set(object, *row)
	}
}

// A boundColumn is a column[C], whatever C is.
type boundColumn interface {
	// attach fills an entity's row from its object.
	attach(ecs.Entity, unsafe.Pointer)
	// restore gives an entity the component again, if it was removed.
	restore(ecs.Entity, unsafe.Pointer)
	// detach makes the object independent of its row.
	detach(unsafe.Pointer)
	// settle copies an entity's row out to its object, if it has the component.
	settle(ecs.Entity, unsafe.Pointer)
	warm(unsafe.Pointer) byte
	gatherAll()
	scatterAll()
}

// A column is one part of one binding, in one world.
type column[C any] struct {
	component[C]
	registry *registry
	binding  *binding
	store    ecs.Store[C]
	all      *ecs.Query
	private  []C   // for the views of objects that lose their rows
	held     [][]C // the rows that a loop over Column is working on, and will copy out itself
}

func (c *component[C]) open(r *registry, b *binding) boundColumn {
	w := r.world
	column := &column[C]{component: *c, registry: r, binding: b, store: ecs.StoreOf[C](w)}
	hooks := ecs.Hooks[C]{Removing: column.removing}
	if c.layout == LayoutView {
		hooks.Moved = column.moved
	} else {
		column.all = ecs.NewQuery(w, ecs.Writes[C](), ecs.With[tracked](),
			ecs.Optional(ecs.With[ecs.Disabled]()), ecs.Optional(ecs.With[ecs.Prefab]()))
	}
	ecs.Watch(w, hooks)
	return column
}

// columnOf returns the column for C, or nil if it is not among them.
func columnOf[C any](columns []boundColumn) *column[C] {
	for _, candidate := range columns {
		if c, ok := candidate.(*column[C]); ok {
			return c
		}
	}
	return nil
}

// owner returns the member whose row this is, or nil if it has another type or no object.
func (c *column[C]) owner(e ecs.Entity) *member {
	if m := c.registry.member(e); m != nil && m.group.binding == c.binding {
		return m
	}
	return nil
}

func (c *column[C]) attach(e ecs.Entity, object unsafe.Pointer) {
	row := c.store.Edit(e)
	c.read(object, row)
	if c.layout == LayoutView {
		*c.view(object) = row
	}
}

func (c *column[C]) restore(e ecs.Entity, object unsafe.Pointer) {
	if !c.store.Has(e) {
		var zero C
		c.store.Set(e, zero)
	}
	c.attach(e, object)
}

func (c *column[C]) settle(e ecs.Entity, object unsafe.Pointer) {
	if c.layout != LayoutView && c.store.Has(e) {
		row := c.store.Get(e)
		c.write(object, &row)
	}
}

func (c *column[C]) detach(object unsafe.Pointer) {
	if c.layout != LayoutView {
		return
	}
	// A few at a time cost much less than one each, and an object that is kept holds on to little.
	if len(c.private) == 0 {
		c.private = make([]C, 16)
	}
	own := &c.private[0]
	c.private = c.private[1:]
	c.read(object, own)
	*c.view(object) = own
}

func (c *column[C]) moved(e ecs.Entity, row *C) {
	if m := c.owner(e); m != nil {
		*c.view(m.object) = row
	}
}

func (c *column[C]) removing(e ecs.Entity, row *C) {
	m := c.owner(e)
	if m == nil {
		return
	}
	if c.registry.lent {
		c.write(m.object, row)
	}
	c.detach(m.object)
	c.registry.stripped = append(c.registry.stripped, e)
}

// gather copies in the rows of entities that are all members with this binding, or no members.
func (c *column[C]) gather(entities []ecs.Entity, rows []C) {
	members, inline, offset := c.registry.members, c.inline, c.offset
	for i, e := range entities[:len(rows)] {
		switch object := objectIn(members, e); {
		case object == nil:
		case inline:
			rows[i] = *(*C)(unsafe.Add(object, offset))
		default:
			c.read(object, &rows[i])
		}
	}
}

func (c *column[C]) scatter(entities []ecs.Entity, rows []C) {
	members, inline, offset := c.registry.members, c.inline, c.offset
	for i, e := range entities[:len(rows)] {
		switch object := objectIn(members, e); {
		case object == nil:
		case inline:
			*(*C)(unsafe.Add(object, offset)) = rows[i]
		default:
			c.write(object, &rows[i])
		}
	}
}

func objectIn(members []member, e ecs.Entity) unsafe.Pointer {
	if i := e.Index(); i < len(members) {
		return members[i].object // nil in a free slot; no two live entities share an index
	}
	return nil
}

func (c *column[C]) gatherAll()  { c.eachOwned(c.read) }
func (c *column[C]) scatterAll() { c.eachOwned(c.write) }

func (c *column[C]) eachOwned(copyRow func(unsafe.Pointer, *C)) {
	if c.layout == LayoutView {
		return
	}
	for chunk := range c.all.Chunks() {
		rows := ecs.Write[C](chunk)
		for i, e := range chunk.Entities() {
			if m := c.owner(e); m != nil && !c.isHeld(&rows[i]) {
				copyRow(m.object, &rows[i])
			}
		}
	}
}

// hold yields rows that are ahead of their objects meanwhile, so RunSystems must leave them alone.
func (c *column[C]) hold(rows []C, yield func([]C) bool) bool {
	c.held = append(c.held, rows)
	defer func() { c.held = slices.Delete(c.held, len(c.held)-1, len(c.held)) }()
	return yield(rows)
}

func (c *column[C]) isHeld(row *C) bool {
	return slices.ContainsFunc(c.held, func(rows []C) bool {
		return uintptr(unsafe.Pointer(row))-uintptr(unsafe.Pointer(unsafe.SliceData(rows))) < uintptr(len(rows))*unsafe.Sizeof(*row)
	})
}
