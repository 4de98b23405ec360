package ecs

import (
	"reflect"
	"unsafe"
)

// SetAny is [Store.Set] for components whose types are known only at run time. It moves e at most once.
func (w *World) SetAny(e Entity, components ...any) {
	parts := w.appendParts(make([]part, 0, 16), components)
	for _, p := range parts {
		w.checkOutside(Access{ComponentAccess, p.Type, true})
	}
	var was *archetype
	if r := w.find(e); r != nil {
		was = w.segments[r.at.segment()].archetype
	}
	if len(parts) > 1 && w.Alive(e) {
		w.attachAll(e, parts)
	}
	for _, p := range parts {
		w.put(e, p)
	}
	for _, p := range parts {
		if p.watched {
			w.afterSet(e, p.component, was.has(p.component))
		}
	}
}

// attachAll adds the parts that e lacks, in one move. The caller fills them in.
func (w *World) attachAll(e Entity, parts []part) {
	r := w.find(e)
	s := w.segments[r.at.segment()]
	a, was, groups := s.archetype, s.archetype, make([]*group, 0, 8)
	for _, p := range parts {
		if p.shared {
			groups = append(groups, p.groupOf(p.value))
		}
		if !was.has(p.component) {
			w.beginChange("adding", p.component, e)
			a = w.toggle(a, p.component)
		}
	}
	if a == was {
		return
	}
	w.move(e, r, s, w.tableLike(a, s.table, groups...))
	for _, p := range parts {
		if !was.has(p.component) {
			w.noteToggle(p.component, e)
		}
	}
}

// RemoveAny is [Store.Remove] for a type that is known only at run time.
func (w *World) RemoveAny(e Entity, t reflect.Type) bool {
	c := w.component(t)
	c.mustBeFree()
	return w.remove(e, c)
}

func (w *World) set(e Entity, p part) {
	had := p.watched && w.has(e, p.component)
	if w.put(e, p); p.watched {
		w.afterSet(e, p.component, had)
	}
}

// afterSet calls the Added hooks of a component that has its value, and passes a hiding tag down.
func (w *World) afterSet(e Entity, c *component, had bool) {
	switch {
	case !had:
		if w.reportAddedTo(e, c); c.inherited != nil {
			w.passDown(e, c)
		}
	case c.inherited != nil:
		w.detach(e, c.inherited) // the tag is now e's own
	}
}

// put is set without afterSet.
func (w *World) put(e Entity, p part) {
	if p.shared {
		w.setShared(e, p.groupOf(p.value))
	} else {
		p.Copy(w.attach(e, p.component), p.value)
	}
}

// attach returns the address of e's c for the caller to fill, adding c if need be.
func (w *World) attach(e Entity, c *component) unsafe.Pointer {
	r := w.find(e)
	if r == nil {
		panic(w.missing("set", c, e))
	}
	if cell := c.cell(r.at.segment()); cell.base != nil {
		c.noteWrite(uint(e.Index()), &cell.changed[r.at.row()/chunkRows], w.tick.Load())
		return c.at(r.at)
	}
	s := w.segments[r.at.segment()]
	if s.archetype.despawned {
		panic(w.missing("set", c, e))
	}
	w.beginChange("adding", c, e)
	w.move(e, r, s, w.tableLike(w.toggle(s.archetype, c), s.table))
	w.noteToggle(c, e)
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
		w.noteToggle(c, e)
	}
	w.move(e, r, s, w.tableLike(a, s.table, g))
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
		w.noteToggle(c, e)
		w.move(e, r, s, w.tableLike(a, s.table))
	}
	return true
}
