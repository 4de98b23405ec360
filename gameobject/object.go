package gameobject

import "strings"

// Object is a node of a [Tree]. Make one with [New].
type Object struct {
	// Transform places the object relative to its parent.
	Transform Transform
	// Name is what [Tree.Find] and [Object.Find] look for. It need not be unique.
	Name string
	// Tag is what [Tree.Tagged] looks for.
	Tag string
	// Layer orders drawing: higher layers are drawn over lower ones.
	Layer int

	slots []*slot
	tree  *Tree
	scene *Scene // set on top-level objects only
	link  any    // the bridge's

	// Siblings are a linked list so that leaving a crowded parent is cheap.
	parent, first, last, prev, next *Object

	inactive  bool // the object's own switch
	hidden    bool // the object or an ancestor is inactive
	destroyed bool
}

// New returns an active object that is in no tree. None of its hooks run until
// it is added to one, so it can also serve as a prefab.
func New(name string, components ...any) *Object {
	o := &Object{Name: name, Transform: Transform{Scale: Vec2{1, 1}}}
	slots := o.reserveSlots(len(components))
	for i, c := range components {
		o.checkNew(c)
		o.addSlot(&slots[i], c)
	}
	return o
}

// Tree returns the tree that o is in. It is nil before o is added, and after
// its OnDestroy hooks have run.
func (o *Object) Tree() *Tree { return o.tree }

// Path returns the names from o's top-level ancestor down to o, joined by "/".
func (o *Object) Path() string {
	if p := o.Parent(); p != nil {
		return p.Path() + "/" + o.Name
	}
	return o.Name
}

// String returns o's path.
func (o *Object) String() string { return o.Path() }

// Find returns the descendant at a path such as "Arm/Hand", or nil.
func (o *Object) Find(path string) *Object {
	name, rest, nested := strings.Cut(path, "/")
	for c := o.first; c != nil; c = c.next {
		if c.destroyed || c.Name != name {
			continue
		}
		if !nested {
			return c
		}
		if found := c.Find(rest); found != nil {
			return found
		}
	}
	return nil
}

// ActiveSelf reports o's own switch, whatever its ancestors' are.
func (o *Object) ActiveSelf() bool { return !o.inactive }

// Active reports whether o and all its ancestors are active.
func (o *Object) Active() bool { return !o.hidden }

// SetActive switches o, and with it its descendants, on or off. OnEnable or
// OnDisable hooks run before it returns.
func (o *Object) SetActive(active bool) {
	if o.destroyed {
		return
	}
	o.inactive = !active
	o.settle(o.inherit(make([]*Object, 0, onStack)))
}

// inherit passes activity down from o's parent, and appends the objects whose
// activity changed.
func (o *Object) inherit(changed []*Object) []*Object {
	hidden := o.inactive || o.parent != nil && o.parent.hidden
	if hidden == o.hidden {
		return changed
	}
	o.hidden = hidden
	changed = append(changed, o)
	for c := o.first; c != nil; c = c.next {
		changed = c.inherit(changed)
	}
	return changed
}

// settle tells observers and components of a change of activity.
func (o *Object) settle(changed []*Object) {
	t := o.tree
	if t == nil || len(changed) == 0 {
		return
	}
	t.atomically(func() {
		for _, c := range changed {
			t.notify(Change{Kind: ActiveChanged, Object: c})
		}
		for _, s := range appendSlots(make([]*slot, 0, onStack), changed) {
			s.settle()
		}
	})
}

// Destroyed reports whether Destroy has been called on o or an ancestor.
func (o *Object) Destroyed() bool { return o.destroyed }

// Destroy ends o and its descendants. At once they stop updating and drawing,
// and searches no longer find them. OnDisable and OnDestroy run at the end of
// the frame or, between frames, before Destroy returns. Destroying an object
// twice does nothing.
func (o *Object) Destroy() {
	if o.destroyed {
		return
	}
	doomed := o.subtree(make([]*Object, 0, onStack))
	for _, d := range doomed {
		d.destroyed = true
		for _, s := range d.slots {
			s.schedule()
		}
	}
	t := o.tree
	if t == nil {
		o.unlink()
		return
	}
	t.count -= len(doomed)
	t.atomically(func() {
		t.deferred.push(task{doomed: len(doomed)})
		t.doomed.push(doomed...)
	})
}

// dispose runs the last hooks of destroyed objects and takes them out of t.
func (t *Tree) dispose(doomed []*Object) {
	slots := appendSlots(make([]*slot, 0, onStack), doomed)
	for _, s := range slots {
		s.settle()
	}
	for _, s := range slots {
		s.release()
	}
	for _, o := range doomed {
		t.notify(Change{Kind: Destroyed, Object: o})
	}
	for _, o := range doomed {
		o.unlink()
		o.tree, o.scene = nil, nil
	}
}
