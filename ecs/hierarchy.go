package ecs

import (
	"fmt"
	"iter"
)

// Parent is the component of an entity that has a parent. Query it like any
// other, and change it with [World.SetParent].
type Parent struct{ entity, previous, next Entity }

// Entity returns the parent.
func (p Parent) Entity() Entity { return p.entity }

// Children is the component of an entity that has children. [World.Children] lists them.
type Children struct{ first, last Entity }

func (w *World) parentLink(e Entity) *Parent {
	if r := w.find(e); r != nil {
		return (*Parent)(w.parents.at(r.at))
	}
	return nil
}

func (w *World) childLinks(e Entity) *Children {
	if r := w.find(e); r != nil {
		return (*Children)(w.children.at(r.at))
	}
	return nil
}

// Parent returns e's parent, or the zero Entity.
func (w *World) Parent(e Entity) Entity {
	if link := w.parentLink(e); link != nil {
		return link.entity
	}
	return Entity{}
}

// Children yields e's children in the order in which they were attached. The
// loop may despawn or move the child that it was given.
func (w *World) Children(e Entity) iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		links := w.childLinks(e)
		if links == nil {
			return
		}
		for child := links.first; !child.IsZero(); {
			link := w.parentLink(child)
			if link == nil || link.entity != e {
				panic(fmt.Sprintf("ecs: %s left %s before a loop over World.Children reached it; collect the children first", w.describe(child), w.describe(e)))
			}
			next := link.next
			if !yield(child) {
				return
			}
			child = next
		}
	}
}

// SetParent makes child the last child of parent, or a root if parent is the
// zero Entity. It is a structural change. It returns an error, and changes
// nothing, if either is dead or child would become its own ancestor.
func (w *World) SetParent(child, parent Entity) error {
	if err := w.checkParent(child, parent); err != nil || w.Parent(child) == parent {
		return err
	}
	w.beginChange("SetParent", nil, child)
	w.unlink(child)
	if parent.IsZero() {
		w.detach(child, w.parents)
	} else {
		w.link(child, parent)
	}
	w.followParent(child)
	return nil
}

func (w *World) link(child, parent Entity) {
	var links Children
	if old := w.childLinks(parent); old != nil {
		links = *old
		w.parentLink(links.last).next = child
	} else {
		links.first = child
	}
	hadParent := w.has(child, w.parents)
	*(*Parent)(w.attach(child, w.parents)) = Parent{entity: parent, previous: links.last}
	*(*Children)(w.attach(parent, w.children)) = Children{links.first, child}
	if !hadParent {
		w.reportAddedTo(child, w.parents)
	}
	if links.last.IsZero() {
		w.reportAddedTo(parent, w.children)
	}
}

func (w *World) checkParent(child, parent Entity) error {
	if !w.Alive(child) {
		return fmt.Errorf("ecs: cannot set the parent of entity %v: %s", child, w.whyDead(child))
	}
	if !parent.IsZero() && !w.Alive(parent) {
		return fmt.Errorf("ecs: cannot make entity %v a parent: %s", parent, w.whyDead(parent))
	}
	if child != parent && w.childLinks(child) == nil {
		return nil
	}
	for ancestor := parent; !ancestor.IsZero(); ancestor = w.Parent(ancestor) {
		if ancestor == child {
			return fmt.Errorf("ecs: making %s the parent of %s would form a cycle; detach the former first", w.describe(parent), w.describe(child))
		}
	}
	return nil
}

// unlink takes e out of its parent's list, and leaves e's own Parent as it is.
func (w *World) unlink(e Entity) {
	if w.parentLink(e) == nil {
		return
	}
	link := *w.parentLink(e)
	links := (*Children)(w.attach(link.entity, w.children))
	if link.previous.IsZero() {
		links.first = link.next
	} else {
		w.parentLink(link.previous).next = link.next
	}
	if link.next.IsZero() {
		links.last = link.previous
	} else {
		w.parentLink(link.next).previous = link.previous
	}
	if links.first.IsZero() {
		w.detach(link.entity, w.children)
	}
}

// despawnTree despawns children before their parents. It uses no recursion, so depth is no limit.
func (w *World) despawnTree(root Entity) {
	for e := root; ; {
		if links := w.childLinks(e); links != nil {
			e = links.first
			continue
		}
		parent := w.Parent(e)
		w.unlink(e)
		w.despawnOne(e)
		if e == root {
			return
		}
		e = parent
	}
}

// hierarchyIsSound reports whether the links form a forest, with each child in its parent's list.
func (w *World) hierarchyIsSound() bool {
	var reached []Entity
	unreached := 0
	for _, s := range w.segments {
		switch {
		case s == nil:
		case s.archetype.has(w.parents):
			unreached += s.len
		case s.archetype.has(w.children):
			reached = append(reached, s.entities[:s.len]...)
		}
	}
	for i := 0; i < len(reached); i++ {
		links := w.childLinks(reached[i])
		if links == nil {
			continue
		}
		var previous Entity
		for child := links.first; !child.IsZero(); child = w.parentLink(child).next {
			if link := w.parentLink(child); link == nil || link.entity != reached[i] || link.previous != previous {
				return false
			}
			reached, previous = append(reached, child), child
			unreached--
		}
		if previous.IsZero() || previous != links.last {
			return false
		}
	}
	return unreached == 0
}
