package ecs

// Disabled and Prefab hide an entity's descendants too. Each descendant gets
// the tag itself, so that queries need only look at archetypes, and beside it a
// mark that says that the tag is to go when its parent's does.
type (
	disabledByParent struct{}
	prefabByParent   struct{}
)

func (w *World) registerHidingTags() {
	w.disabled, w.prefab = componentFor[Disabled](w), componentFor[Prefab](w)
	w.disabled.inherited, w.prefab.inherited = componentFor[disabledByParent](w), componentFor[prefabByParent](w)
	w.disabled.watched, w.prefab.watched = true, true
}

// remove is detach for any component that a user may remove.
func (w *World) remove(e Entity, c *component) bool {
	if c.inherited != nil {
		return w.removeHidingTag(e, c)
	}
	return w.detach(e, c)
}

func (w *World) removeHidingTag(e Entity, tag *component) bool {
	if !w.has(e, tag) {
		return false
	}
	if w.has(w.Parent(e), tag) {
		w.attach(e, tag.inherited)
		return true
	}
	w.detach(e, tag)
	w.detach(e, tag.inherited)
	w.passDown(e, tag)
	return true
}

// followParent brings the hiding tags of e's subtree in line with its new parent, or with having none.
func (w *World) followParent(e Entity) {
	for _, tag := range [...]*component{w.disabled, w.prefab} {
		if w.inherit(e, tag) {
			w.passDown(e, tag)
		}
	}
}

// inherit gives e the tag if its parent has it, or takes away one that it no longer inherits. It reports whether it did either.
func (w *World) inherit(e Entity, tag *component) bool {
	switch hidden := w.has(w.Parent(e), tag); {
	case hidden && !w.has(e, tag):
		w.attach(e, tag.inherited)
		w.attach(e, tag)
		w.reportAddedTo(e, tag)
	case !hidden && w.has(e, tag.inherited):
		w.detach(e, tag)
		w.detach(e, tag.inherited)
	default:
		return false
	}
	return true
}

// passDown makes root's descendants follow a change in its tag. It uses no recursion, so depth is no limit.
func (w *World) passDown(root Entity, tag *component) {
	for e, changed := root, true; ; changed = w.inherit(e, tag) {
		if links := w.childLinks(e); changed && links != nil {
			e = links.first
			continue
		}
		for e != root && w.parentLink(e).next.IsZero() {
			e = w.Parent(e)
		}
		if e == root {
			return
		}
		e = w.parentLink(e).next
	}
}
