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
		Sync:     newSync[T](b, owner, []Field{objectField}, []Field{entityField}),
		inObject: func(component any) *F { return inObject(component.(*T)) },
		offset:   entityField.offset,
		all:      ecs.NewQuery(w, linkedTerms(ecs.Writes[C]())...),
		changed:  ecs.NewQuery(w, linkedTerms(ecs.Changed[C]())...),
		// Nothing writes a HasObject, so this finds the chunks in which a row arrived.
		arrived: ecs.NewQuery(w, linkedTerms(ecs.With[C](), ecs.Changed[HasObject]())...),
	}
	c.copier = c
	c.copyField = func(to, from unsafe.Pointer) { *inObject((*T)(to)) = *inObject((*T)(from)) }
	return b.register(c.Sync)
}

// fieldCopier copies an F between the column of C and objects.
type fieldCopier[C any, F comparable] struct {
	*Sync
	blockTable[F]
	inObject              func(component any) *F
	offset                uintptr // of the field in C
	all, changed, arrived *ecs.Query
	pulls                 uint
}

func (c *fieldCopier[C, F]) attach(p *pair, component any, paused bool) bool {
	if !paused {
		c.bind(p.entity, c.inObject(component))
	}
	return !paused
}

func (c *fieldCopier[C, F]) detach(p *pair) { c.bind(p.entity, nil) }

func (c *fieldCopier[C, F]) read(chunk ecs.Chunk) fieldRows[C, F] {
	return fieldRowsOf[C, F](ecs.Read[C](chunk), c.offset)
}

func (c *fieldCopier[C, F]) followRows() {
	for range c.arrived.Chunks() {
		c.stale = true
	}
	if c.stale || c.rows != c.all.Count() {
		c.align(c.all, c.startRow)
	}
}

// startRow takes over a target, which may have held anything until now.
func (c *fieldCopier[C, F]) startRow(chunk ecs.Chunk, row int, field *F) fieldEnd[F] {
	value := *c.read(chunk).at(row)
	if c.owner == EntitySide {
		*field = value
	}
	return fieldEnd[F]{field, value}
}

// overwrite is the careful way to copy one value.
func (c *fieldCopier[C, F]) overwrite(b *block[F], row int, target *F, value F) {
	if differs(*target, b.ends[row].last) {
		c.wrongSide(b.entities[row].Index(), c.targets()[0])
	}
	*target, b.ends[row].last = value, value
}

func (c *fieldCopier[C, F]) pull() {
	c.followRows()
	c.pulls++
	for chunk := range c.changed.Chunks() {
		b, rows := c.blockOf(chunk), c.read(chunk)
		for row := pullRows(b.ends, &c.blank, rows, 0); row < len(b.ends); row = pullRows(b.ends, &c.blank, rows, row+1) {
			c.overwrite(b, row, b.ends[row].field, *rows.at(row))
		}
		b.copiedIn = c.pulls
	}
	c.audit()
}

// audit looks for stray writes in one chunk a frame, in turn, if it was skipped.
func (c *fieldCopier[C, F]) audit() {
	if len(c.blocks) == 0 {
		return
	}
	b := c.blocks[c.pulls%uint(len(c.blocks))]
	if b.copiedIn == c.pulls {
		return
	}
	for row := range b.ends {
		if end := &b.ends[row]; !identical(end.field, &end.last) && end.field != &c.blank {
			c.overwrite(b, row, end.field, end.last)
		}
	}
}

func (c *fieldCopier[C, F]) push() {
	if c.owner != ObjectSide {
		return
	}
	c.followRows()
	for chunk := range c.all.Chunks() {
		b := c.blockOf(chunk)
		row := equalRows(b.ends, &c.blank, c.read(chunk))
		if row == len(b.ends) {
			continue
		}
		rows := fieldRowsOf[C, F](ecs.Write[C](chunk), c.offset)
		for row = pushRows(b.ends, &c.blank, rows, row); row < len(b.ends); row = pushRows(b.ends, &c.blank, rows, row+1) {
			c.overwrite(b, row, rows.at(row), *b.ends[row].field)
		}
	}
}
