package ecs

import (
	"fmt"
	"reflect"
	"sync/atomic"
	"unsafe"
)

// Lookup reads components of type T by entity. It is cheap to make and to copy,
// and lasts as long as its world.
type Lookup[T any] struct {
	world     *World
	component *component
	// guard holds the reasons to check access first. A system's handles have none.
	guard freeze
}

// Store reads, writes, adds and removes components of type T by entity.
type Store[T any] struct{ Lookup[T] }

// LookupOf returns read access to the components of type T.
func LookupOf[T any](in Scope) Lookup[T] { return newLookup[T](in.scope(), false) }

// StoreOf returns full access to the components of type T.
func StoreOf[T any](in Scope) Store[T] { return Store[T]{newLookup[T](in.scope(), true)} }

func newLookup[T any](s *scope, write bool) Lookup[T] {
	c := componentFor[T](s.world)
	if s.system != nil {
		access := Access{ComponentAccess, c.Type, write}
		s.system.declare(access)
		s.system.byEntity = append(s.system.byEntity, access)
	}
	return Lookup[T]{s.world, c, s.guard()}
}

// Has reports whether e has a T. It is false for a stale or foreign handle.
func (l Lookup[T]) Has(e Entity) bool {
	r := l.world.find(e)
	return r != nil && l.component.cell(r.at.segment()).base != nil
}

// Get returns a copy of e's T. It panics if e has none.
func (l Lookup[T]) Get(e Entity) T {
	w, c := l.world, l.component
	if l.guard != 0 && w.frozen&l.guard != 0 {
		w.checkOutside(Access{ComponentAccess, c.Type, false})
	}
	if r := w.find(e); r != nil {
		if p := c.at(r.at); p != nil {
			return *(*T)(p)
		}
	}
	panic(w.missing("get", c, e))
}

// Edit returns a pointer to e's T, and marks its chunk as changed. The pointer
// is good until the next structural change. Edit panics if e has no T.
func (s Store[T]) Edit(e Entity) *T {
	w, c := s.world, s.component
	if s.guard != 0 && w.frozen&s.guard != 0 {
		w.checkOutside(Access{ComponentAccess, c.Type, true})
	}
	r := w.find(e)
	if r != nil {
		if cell := c.cell(r.at.segment()); cell.changed != nil {
			touch(&cell.changed[r.at.row()/chunkRows], w.tick.Load())
			return (*T)(unsafe.Add(cell.base, uintptr(r.at.row())*c.stride))
		}
	}
	if c.shared {
		panic(fmt.Sprintf("ecs: cannot edit %v of %s: it is shared with other entities; use Get and Set", c.Type, w.describe(e)))
	}
	panic(w.missing("edit", c, e))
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
	if s.guard != 0 && s.world.frozen&s.guard != 0 {
		s.world.checkOutside(Access{ComponentAccess, s.component.Type, true})
	}
	if s.component.shared {
		s.world.setShared(e, groupOfValue(s.component, value))
		return
	}
	*(*T)(s.world.ensure(e, s.component)) = value
}

func groupOfValue[T any](c *component, value T) *group {
	// Only a value with pointers can hide something that a map cannot hash.
	if !c.HasPointers() {
		if g := c.groups[value]; g != nil {
			return g
		}
	}
	boxed := any(value)
	return c.groupOf(c.Unbox(&boxed))
}

// Remove takes e's T away, and reports whether it had one.
func (s Store[T]) Remove(e Entity) bool { return s.world.remove(e, s.component) }

// SetAny is [Store.Set] for components whose types are known only at run time.
func (w *World) SetAny(e Entity, components ...any) {
	for _, p := range w.appendParts(make([]part, 0, 16), components) {
		w.checkOutside(Access{ComponentAccess, p.Type, true})
		w.set(e, p)
	}
}

// RemoveAny is [Store.Remove] for a type that is known only at run time.
func (w *World) RemoveAny(e Entity, t reflect.Type) bool { return w.remove(e, w.component(t)) }

func (w *World) set(e Entity, p part) {
	if p.shared {
		w.setShared(e, p.groupOf(p.value))
	} else {
		p.Copy(w.ensure(e, p.component), p.value)
	}
}

// ensure returns the address of e's c for the caller to fill, adding c if need be.
func (w *World) ensure(e Entity, c *component) unsafe.Pointer {
	if c.managed != "" {
		c.refuseManaged()
	}
	return w.attach(e, c)
}

func (w *World) attach(e Entity, c *component) unsafe.Pointer {
	r := w.find(e)
	if r == nil {
		panic(w.missing("set", c, e))
	}
	if cell := c.cell(r.at.segment()); cell.base != nil {
		touch(&cell.changed[r.at.row()/chunkRows], w.tick.Load())
		return c.at(r.at)
	}
	s := w.segments[r.at.segment()]
	if s.archetype.despawned {
		panic(w.missing("set", c, e))
	}
	w.beginChange("adding", c, e)
	w.move(e, r, w.tableLike(w.toggle(s.archetype, c), s.table), c)
	c.noteToggle(e, w.tick.Load())
	return c.at(r.at)
}

func (w *World) setShared(e Entity, g *group) {
	c := g.component
	if !w.Alive(e) {
		panic(w.missing("set", c, e))
	}
	r := w.find(e)
	s := w.segments[r.at.segment()]
	old := groupIn(s.table.groups, c)
	if old == g {
		return
	}
	w.beginChange("setting", c, e)
	a := s.archetype
	if old == nil {
		a = w.toggle(a, c)
		c.noteToggle(e, w.tick.Load())
	}
	w.move(e, r, w.tableLike(a, s.table, g), nil)
}

func (w *World) remove(e Entity, c *component) bool {
	if c.managed != "" {
		c.refuseManaged()
	}
	return w.detach(e, c)
}

func (w *World) detach(e Entity, c *component) bool {
	r := w.find(e)
	if r == nil || c.cell(r.at.segment()).base == nil {
		return false
	}
	w.beginChange("removing", c, e)
	s := w.segments[r.at.segment()]
	if len(c.hooks) != 0 {
		w.reportRemoving(s, r.at.row(), r.at.row()+1, c)
	}
	if a := w.toggle(s.archetype, c); a.despawned && !a.cleanup {
		w.erase(e, r, s)
	} else {
		c.noteToggle(e, w.tick.Load())
		w.move(e, r, w.tableLike(a, s.table), nil)
	}
	return true
}
