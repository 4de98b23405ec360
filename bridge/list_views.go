package bridge

import (
	"unsafe"

	"github.com/molt/molt/ecs"
)

// A viewCache aims a view at each entity once between two commits, so that a loop inside a loop costs little more
// than one over a slice.
type viewCache[T any] struct {
	table *table
	edits *uint64 // the world's, which tells when rows may have moved
	// byIndex has a place for each entity index. One that it has outgrown lasts as long as its views are used.
	byIndex []aimed[T]
}

type aimed[T any] struct {
	view T
	at   uint64 // edits and commits when it was aimed; there has been a spawn, so never 0
}

// known returns the entity's view if it is aimed already, or nil. It is small enough to be inlined.
func (c *viewCache[T]) known(e ecs.Entity) *T {
	if i := e.Index(); i < len(c.byIndex) && c.byIndex[i].at == *c.edits+c.table.commits {
		return &c.byIndex[i].view
	}
	return nil
}

func (c *viewCache[T]) aim(e ecs.Entity) *T {
	if e.Index() >= len(c.byIndex) {
		c.byIndex = make([]aimed[T], 2*e.Index()+1)
	}
	slot := &c.byIndex[e.Index()]
	c.table.point(unsafe.Pointer(&slot.view), e)
	slot.at = *c.edits + c.table.commits
	return &slot.view
}
