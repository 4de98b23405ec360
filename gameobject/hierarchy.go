package gameobject

import (
	"fmt"
	"iter"
)

// Parent returns o's parent, or nil for a top-level object.
func (o *Object) Parent() *Object {
	if o.tree != nil && o.parent == &o.tree.root {
		return nil
	}
	return o.parent
}

// Children yields o's children in order. The loop may change the tree: it
// visits the children that o had when it began, less those destroyed since.
func (o *Object) Children() iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		var children []*Object
		for c := o.first; c != nil; c = c.next {
			children = append(children, c)
		}
		yieldLiving(children, yield)
	}
}

// Subtree yields o and its descendants, each parent before its children. As
// with [Object.Children], the loop may change the tree.
func (o *Object) Subtree() iter.Seq[*Object] {
	return func(yield func(*Object) bool) { yieldLiving(o.subtree(nil), yield) }
}

func yieldLiving(objects []*Object, yield func(*Object) bool) {
	for _, o := range objects {
		if !o.destroyed && !yield(o) {
			return
		}
	}
}

func (o *Object) subtree(list []*Object) []*Object {
	if o.destroyed {
		return list
	}
	list = append(list, o)
	for c := o.first; c != nil; c = c.next {
		list = c.subtree(list)
	}
	return list
}

// SetParent makes o the last child of parent, or top-level if parent is nil.
// It keeps o.Transform, so o moves with its new parent. An object in no tree
// joins its parent's. It is an error to make a cycle, to use a destroyed
// object, or to take an object out of its tree.
func (o *Object) SetParent(parent *Object) error {
	if err := o.checkParent(parent); err != nil {
		return err
	}
	t := o.tree
	if t == nil {
		o.moveTo(parent)
		o.inherit(nil)
		if parent != nil && parent.tree != nil {
			parent.tree.adopt([]*Object{o})
		}
		return nil
	}
	if parent == nil {
		o.scene = o.Scene()
		o.moveTo(&t.root)
	} else {
		o.scene = nil
		o.moveTo(parent)
	}
	t.drawStale = true
	t.reparented++
	changed := o.inherit(nil)
	t.atomically(func() {
		t.notify(Change{Kind: Reparented, Object: o})
		o.settle(changed)
	})
	return nil
}

// SetParentInPlace is [Object.SetParent], but it changes o.Transform so that o
// stays where it is in the world. A Transform cannot shear, so under a parent
// with an uneven scale only o's position and direction are sure to be kept.
func (o *Object) SetParentInPlace(parent *Object) error {
	if err := o.checkParent(parent); err != nil {
		return err
	}
	local, ok := o.Transform.Rebase(o.Parent().World(), parent.World())
	if !ok {
		return fmt.Errorf("gameobject: %q cannot stay in place under %q, whose scale is zero", o, parent)
	}
	o.Transform = local
	return o.SetParent(parent)
}

func (o *Object) checkParent(parent *Object) error {
	switch {
	case o.destroyed:
		return fmt.Errorf("gameobject: %q is destroyed and cannot be reparented", o)
	case parent == nil:
		return nil
	case parent.destroyed:
		return fmt.Errorf("gameobject: %q is destroyed and cannot be the parent of %q", parent, o)
	case o.tree != nil && o.tree != parent.tree:
		return fmt.Errorf("gameobject: %q is not in the same tree as %q: add it first", parent, o)
	}
	for a := parent; a != nil; a = a.parent {
		if a == o {
			return fmt.Errorf("gameobject: making %q the parent of %q would make a cycle", parent, o)
		}
	}
	return nil
}

func (o *Object) moveTo(parent *Object) {
	o.unlink()
	if parent == nil {
		return
	}
	o.parent, o.prev = parent, parent.last
	if parent.last == nil {
		parent.first = o
	} else {
		parent.last.next = o
	}
	parent.last = o
}

func (o *Object) unlink() {
	if o.parent == nil {
		return
	}
	if o.prev == nil {
		o.parent.first = o.next
	} else {
		o.prev.next = o.next
	}
	if o.next == nil {
		o.parent.last = o.prev
	} else {
		o.next.prev = o.prev
	}
	o.parent, o.prev, o.next = nil, nil, nil
}
