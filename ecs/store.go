package ecs

import (
	"sync/atomic"
	"unsafe"
)

// Lookup reads components of type T by entity. It is cheap to make and to copy,
// and lasts as long as its world.
type Lookup[T any] struct{ accessor }

type accessor struct {
	world     *World
	component *component
	// frozen is the world's, so that use is checked while systems run. For a system's own handle it stays zero.
	frozen *freeze
}

var neverFrozen freeze

// Store reads, writes, adds and removes components of type T by entity.
type Store[T any] struct{ Lookup[T] }

// LookupOf returns read access to the components of type T.
func LookupOf[T any](in Scope) Lookup[T] { return newLookup[T](in.scope(), false) }

// StoreOf returns full access to the components of type T.
func StoreOf[T any](in Scope) Store[T] { return Store[T]{newLookup[T](in.scope(), true)} }

func newLookup[T any](s *scope, write bool) Lookup[T] {
	c := componentFor[T](s.world)
	if write {
		c.mustBeFree()
	}
	frozen := &s.world.frozen
	if s.system != nil {
		frozen = &neverFrozen
		access := Access{ComponentAccess, c.Type, write}
		s.system.declare(access)
		s.system.byEntity = append(s.system.byEntity, access)
	}
	return Lookup[T]{accessor{s.world, c, frozen}}
}

// Has reports whether e has a T. It is false for a stale or foreign handle.
func (l Lookup[T]) Has(e Entity) bool {
	l.mustBeMade()
	return l.world.has(e, l.component)
}

// Get returns a copy of e's T. It panics if e has none.
func (l Lookup[T]) Get(e Entity) T { return *(*T)(l.address(e, unsafe.Sizeof(*(*T)(nil)), false)) }

// Edit returns a pointer to e's T, and marks its chunk as changed. The pointer
// is good until the next structural change. Edit panics if e has no T.
func (s Store[T]) Edit(e Entity) *T { return (*T)(s.address(e, unsafe.Sizeof(*(*T)(nil)), true)) }

func (a accessor) address(e Entity, size uintptr, write bool) (p unsafe.Pointer) {
	inline(func() {
		if a.frozen == nil || *a.frozen != 0 {
			a.check(write)
		}
		// This is find, at and noteWrite, spelt out: each inlined call can leave a NOP.
		w, c := a.world, a.component
		if i := uint(uint32(e.bits) - w.base); i < uint(len(w.records)) {
			r := &w.records[i]
			if segment, row := uint(r.at>>rowBits), uintptr(r.at&rowMask); r.stamp == uint32(e.bits>>32) && segment < uint(len(c.cells)) {
				if cell := &c.cells[segment]; cell.changed != nil {
					if p = unsafe.Add(cell.base, row*size); write {
						if i < uint(len(c.edited)) {
							c.noteEdit(i, &cell.changed[row/chunkRows], w.tick.Load())
						} else {
							touch(&cell.changed[row/chunkRows], w.tick.Load())
						}
					}
					return
				}
			}
		}
		p = a.sharedAddress(e, write)
	})
	return p
}

func (a accessor) sharedAddress(e Entity, write bool) unsafe.Pointer {
	if write {
		panic(a.world.missing("edit", a.component, e))
	}
	if !a.world.has(e, a.component) {
		panic(a.world.missing("get", a.component, e))
	}
	return a.component.at(a.world.find(e).at)
}

func (a accessor) mustBeMade() {
	if a.world == nil {
		panic("ecs: use of a zero Store or Lookup; make it with ecs.StoreOf or ecs.LookupOf")
	}
}

func (w *World) has(e Entity, c *component) bool {
	r := w.find(e)
	return r != nil && c.cell(r.at.segment()).base != nil
}

func (a accessor) check(write bool) {
	a.mustBeMade()
	a.world.checkOutside(Access{ComponentAccess, a.component.Type, write})
}

// touch stores a tick only if it is new, since an atomic store is slow.
func touch(changed *atomic.Uint64, tick uint64) {
	if changed.Load() != tick {
		changed.Store(tick)
	}
}

// Set gives e this value of T. It is a structural change if e has no T yet, or
// if T is shared and the value differs. Set panics if e is not alive.
func (s Store[T]) Set(e Entity, value T) {
	s.mustBeMade()
	if *s.frozen != 0 {
		s.check(true)
	}
	w, c := s.world, s.component
	had := c.watched && w.has(e, c)
	if c.shared {
		w.setShared(e, groupOfValue(c, value))
	} else {
		*(*T)(w.attach(e, c)) = value
	}
	if c.watched {
		w.afterSet(e, c, had)
	}
}

// groupOfValue is groupOfBoxed, but allocates no box for a value that is in use.
func groupOfValue[T any](c *component, value T) *group {
	if !c.HasInterfaces() {
		if g := c.groups[value]; g != nil {
			return g
		}
	}
	return c.groupOfBoxed(value)
}

// Remove takes e's T away, and reports whether it had one.
func (s Store[T]) Remove(e Entity) bool {
	s.mustBeMade()
	return s.world.remove(e, s.component)
}
