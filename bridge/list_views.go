package bridge

import (
	"unsafe"

	"github.com/molt/molt/ecs"
)

// A viewCache keeps a view of each entity, and aims it again only when the row has moved.
type viewCache[T any] struct {
	table *table
	// byIndex has a place for each entity index. One that it has outgrown lasts as long as its views are used.
	byIndex []T
}

// cache returns nil if the list has no entities yet.
func (l *List[T]) cache() *viewCache[T] {
	t := l.table
	if t == nil {
		return nil
	}
	t.renewAims()
	c, ok := t.views.(*viewCache[T])
	if !ok {
		c = &viewCache[T]{table: t}
		t.views = c
	}
	return c
}

func (c *viewCache[T]) view(e ecs.Entity) *T {
	if !c.table.isAimed[e.Index()] {
		c.aim(e)
	}
	return &c.byIndex[e.Index()]
}

func (c *viewCache[T]) aim(e ecs.Entity) {
	c.byIndex = grownTo(c.byIndex, len(c.table.isAimed)-1)
	c.table.point(unsafe.Pointer(&c.byIndex[e.Index()]), e)
	c.table.isAimed[e.Index()] = true
}
