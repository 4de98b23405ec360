package bridge

import (
	"unsafe"

	"github.com/molt/molt/ecs"
)

// ToObject declares that a field of the ECS component C owns a field of the
// object component T. It is copied after the simulation, for each link that has
// both, skipping chunks in which C has not changed:
//
//	bridge.ToObject(b, func(d *Distance) *float64 { return &d.Value }, func(e *Enemy) *float64 { return &e.Distance })
//
// Each function must return the address of a field, or of the whole component.
// ToObject panics if another sync writes the same field, or copies it back.
func ToObject[C, T any, F comparable](b *Bridge, from func(*C) *F, to func(*T) *F) *Sync {
	return syncField(b, EntitySide, from, to)
}

// ToEntity is [ToObject] the other way: the object's field is the owner, and is
// copied before the simulation. Only chunks in which it differs count as changed.
func ToEntity[T, C any, F comparable](b *Bridge, from func(*T) *F, to func(*C) *F) *Sync {
	return syncField(b, ObjectSide, to, from)
}

func syncField[C, T any, F comparable](b *Bridge, owner Side, inEntity func(*C) *F, inObject func(*T) *F) *Sync {
	w, objectField, entityField := b.World(), fieldOf(inObject), fieldOf(inEntity)
	c := &fieldCopier[C, F]{
		Sync:       newSync[T](b, owner, []Field{objectField}, []Field{entityField}),
		inObject:   func(component any) *F { return inObject(component.(*T)) },
		offset:     entityField.offset,
		components: ecs.LookupOf[C](w),
		all:        ecs.NewQuery(w, linkedTerms(ecs.Writes[C]())...),
		changed:    ecs.NewQuery(w, linkedTerms(ecs.Changed[C]())...),
		gained:     ecs.NewQuery(w, linkedTerms(ecs.Added[C]())...),
	}
	c.copier = c
	return b.register(c.Sync)
}

// fieldCopier copies an F between the column of C and objects.
type fieldCopier[C any, F comparable] struct {
	*Sync
	inObject             func(component any) *F
	offset               uintptr // of the field in C
	components           ecs.Lookup[C]
	all, changed, gained *ecs.Query

	ends     []fieldEnd[F] // by the entity's index
	attached []ecs.Entity  // since the last run
	audited  int
}

// fieldEnd is one link's field in its object.
type fieldEnd[F any] struct {
	field *F // nil if the sync does not apply
	// last is what the sync left in its target. Anything else there is a stray write.
	last F
}

func (c *fieldCopier[C, F]) attach(p *pair, component any, paused bool) bool {
	if paused {
		return false
	}
	c.ends = grownTo(c.ends, p.entity.Index())
	c.ends[p.entity.Index()].field = c.inObject(component)
	c.attached = append(c.attached, p.entity)
	return true
}

func (c *fieldCopier[C, F]) detach(p *pair) { c.ends[p.entity.Index()] = fieldEnd[F]{} }

// inRow returns the field in a row of a column.
func (c *fieldCopier[C, F]) inRow(row *C) *F { return (*F)(unsafe.Add(unsafe.Pointer(row), c.offset)) }

// begin starts on the links that the sync did not apply to last time, whose
// targets may hold anything.
func (c *fieldCopier[C, F]) begin() {
	for chunk := range c.gained.Chunks() {
		c.attached = append(c.attached, chunk.Entities()...)
	}
	for _, e := range c.attached {
		if i := e.Index(); i < len(c.ends) && c.ends[i].field != nil && c.components.Has(e) {
			component := c.components.Get(e)
			if c.ends[i].last = *c.inRow(&component); c.owner == EntitySide {
				*c.ends[i].field = c.ends[i].last
			}
		}
	}
	c.attached = c.attached[:0]
}

func (c *fieldCopier[C, F]) pull() {
	c.begin()
	for chunk := range c.changed.Chunks() {
		entities, column := chunk.Entities(), ecs.Read[C](chunk)
		for len(entities) > 0 {
			n := pullRows(c.ends, entities, column, c.offset)
			if n < len(entities) {
				c.pullStray(entities[n].Index(), *c.inRow(&column[n]))
				n++
			}
			entities, column = entities[n:], column[n:]
		}
	}
	c.audit()
}

// pullRows copies up to the first row whose target is not as it was left, and
// returns how many it passed. With no call in it, the loop stays in registers.
func pullRows[C any, F comparable](ends []fieldEnd[F], entities []ecs.Entity, column []C, offset uintptr) int {
	column = column[:len(entities)]
	for row, e := range entities {
		i := e.Index()
		if i >= len(ends) {
			continue
		}
		end := &ends[i]
		field := end.field
		if field == nil {
			continue
		}
		if *field != end.last {
			return row
		}
		value := *(*F)(unsafe.Add(unsafe.Pointer(&column[row]), offset))
		*field, end.last = value, value
	}
	return len(entities)
}

func (c *fieldCopier[C, F]) pullStray(index int, value F) {
	end := &c.ends[index]
	if differs(*end.field, end.last) {
		c.wrongSide(index, c.targets()[0])
	}
	*end.field, end.last = value, value
}

func (c *fieldCopier[C, F]) audit() {
	start, end := nextAudit(&c.audited, len(c.ends))
	for i, e := range c.ends[start:end] {
		if e.field != nil && *e.field != e.last && c.components.Has(c.bridge.links.byIndex[start+i].entity) {
			c.pullStray(start+i, e.last)
		}
	}
}

func (c *fieldCopier[C, F]) push() {
	if c.owner != ObjectSide {
		return
	}
	c.begin()
	for chunk := range c.all.Chunks() {
		// The column is written through Read, and marked only if a value changed.
		entities, column, dirty := chunk.Entities(), ecs.Read[C](chunk), false
		for len(entities) > 0 {
			n, changed := pushRows(c.ends, entities, column, c.offset)
			if dirty = dirty || changed; n < len(entities) {
				c.pushStray(entities[n].Index(), c.inRow(&column[n]))
				n, dirty = n+1, true
			}
			entities, column = entities[n:], column[n:]
		}
		if dirty {
			ecs.Write[C](chunk)
		}
	}
}

// pushRows is pullRows the other way. It also reports whether a value changed.
func pushRows[C any, F comparable](ends []fieldEnd[F], entities []ecs.Entity, column []C, offset uintptr) (n int, changed bool) {
	column = column[:len(entities)]
	for row, e := range entities {
		i := e.Index()
		if i >= len(ends) {
			continue
		}
		end := &ends[i]
		if end.field == nil {
			continue
		}
		target, value := (*F)(unsafe.Add(unsafe.Pointer(&column[row]), offset)), *end.field
		if *target != end.last {
			return row, changed
		}
		changed = changed || value != end.last
		*target, end.last = value, value
	}
	return len(entities), changed
}

func (c *fieldCopier[C, F]) pushStray(index int, target *F) {
	end := &c.ends[index]
	if differs(*target, end.last) {
		c.wrongSide(index, c.targets()[0])
	}
	*target, end.last = *end.field, *end.field
}
