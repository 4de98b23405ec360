package ecs

import "unsafe"

// Hooks follow the components of one type in one world, for code that keeps
// pointers into columns or owns something on a component's behalf. Any may
// be nil. A hook runs in the middle of a structural change: it may use the
// pointer it is given, must not panic, and cannot make another such change.
type Hooks[T any] struct {
	// Added is called when an entity has gained the component and it has its
	// value, whether by a spawn, a Set or [World.Restore].
	Added func(Entity, *T)
	// Moved is called as soon as a component has a new address. It is not
	// called when the component is first added, nor for tags and shared
	// components, which have no address of their own.
	Moved func(Entity, *T)
	// Removing is called just before a component goes, whether by removal,
	// despawn, [World.Reset] or [World.Restore].
	Removing func(Entity, *T)
}

type hook struct {
	added, moved, removing func(Entity, unsafe.Pointer)
}

// Watch adds hooks for T. They last as long as the world, and a clone does not have them.
func Watch[T any](w *World, hooks Hooks[T]) {
	c := componentFor[T](w)
	if c.shared {
		hooks.Moved = nil
	}
	w.watch(c, hook{untyped(hooks.Added), untyped(hooks.Moved), untyped(hooks.Removing)})
}

func (w *World) watch(c *component, h hook) {
	c.hooks = append(c.hooks, h)
	c.watched = c.watched || h.added != nil
	for _, a := range w.archetypes {
		a.hooked = a.hooked || a.has(c)
	}
}

func untyped[T any](f func(Entity, *T)) func(Entity, unsafe.Pointer) {
	// The two types of function are called alike, and a wrapper would double the cost.
	return *(*func(Entity, unsafe.Pointer))(unsafe.Pointer(&f))
}

// reportAdded calls the Added hooks of some rows, for the given components.
func (w *World) reportAdded(s *segment, start, end int, components ...*component) {
	w.frozen |= inHook
	defer w.leaveHook()
	for _, c := range components {
		for _, h := range c.hooks {
			for row := start; row < end && h.added != nil; row++ {
				h.added(s.entities[row], c.at(s.first+location(row)))
			}
		}
	}
}

func (w *World) reportSpawned(s *segment, start, end int) {
	inline(func() {
		if a := s.archetype; a.hooked {
			w.reportAdded(s, start, end, a.components...)
		}
	})
}

func (w *World) reportAddedTo(e Entity, c *component) {
	if len(c.hooks) > 0 {
		at := w.find(e).at
		w.reportAdded(w.segments[at.segment()], at.row(), at.row()+1, c)
	}
}

// reportAddedFrom calls the Added hooks of t's rows from start on.
func (w *World) reportAddedFrom(t *table, start int, components ...*component) {
	for _, s := range t.segments[start/segmentRows:] {
		w.reportAdded(s, start%segmentRows, s.len, components...)
		start = 0
	}
}

// reportMoved calls the Moved hooks of some rows, for the components that they had in the archetype that they came from.
func (w *World) reportMoved(s *segment, start, end int, from *archetype) {
	w.frozen |= inHook
	defer w.leaveHook()
	for _, c := range s.columns {
		for _, h := range c.hooks {
			if h.moved == nil || from != s.archetype && !from.has(c.component) {
				continue
			}
			for row := start; row < end; row++ {
				h.moved(s.entities[row], c.row(row))
			}
		}
	}
	for _, c := range s.archetype.shared {
		for _, h := range c.hooks {
			for row := start; row < end && h.moved != nil; row++ {
				h.moved(s.entities[row], c.at(s.first))
			}
		}
	}
}

// reportRemoving calls the Removing hooks of some rows, for the given components.
func (w *World) reportRemoving(s *segment, start, end int, components ...*component) {
	w.frozen |= inHook
	defer w.leaveHook()
	for _, c := range components {
		for _, h := range c.hooks {
			for row := start; row < end && h.removing != nil; row++ {
				h.removing(s.entities[row], c.at(s.first+location(row)))
			}
		}
	}
}

func (w *World) leaveHook() { w.frozen &^= inHook }
