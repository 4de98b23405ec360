package convert

import (
	"fmt"
	"reflect"

	"github.com/molt/molt/gameobject"
)

// owners says which objects have a component. Those of a type with no fields share one address, so there may be many.
type owners map[any]ownership

type ownership struct {
	count  int
	object *gameobject.Object // the last to get it; nil if that has lost it since
}

func (x owners) add(o *gameobject.Object) {
	for c := range o.Components() {
		x.gain(o, c)
	}
}

func (x owners) gain(o *gameobject.Object, component any) {
	x[component] = ownership{x[component].count + 1, o}
}

func (x owners) lose(o *gameobject.Object, component any) {
	had := x[component]
	if had.object == o {
		had.object = nil
	}
	if had.count--; had.count > 0 {
		x[component] = had
	} else {
		delete(x, component)
	}
}

// follow keeps an index of the whole tree up to date.
func (x owners) follow(change gameobject.Change) {
	switch change.Kind {
	case gameobject.Added:
		for _, o := range change.Objects {
			x.add(o)
		}
	case gameobject.ComponentAdded:
		x.gain(change.Object, change.Component)
	case gameobject.ComponentRemoved:
		x.lose(change.Object, change.Component)
	case gameobject.Destroyed:
		for c := range change.Object.Components() {
			x.lose(change.Object, c)
		}
	}
}

// ownerIndex holds the owners that are not in the tree's index: templates, a scene that is being tried, or fresh objects that were destroyed.
type ownerIndex struct {
	owners
	plans    int // how many of the conversion's are in it
	hasFresh bool
}

func (x *ownerIndex) add(o *gameobject.Object) {
	if x.owners == nil {
		x.owners = owners{}
	}
	x.owners.add(o)
}

// ownerInTree indexes the tree when it is first asked, and again only after the rare loss of one of a shared address.
func (c *Converter) ownerInTree(component any) ownership {
	found := c.owners[component]
	if c.owners == nil || found.count > 0 && (found.object == nil || found.object.Destroyed()) && isShared(component) {
		c.owners = owners{}
		for o := range c.bridge.Tree().Objects() {
			c.owners.add(o)
		}
		found = c.owners[component]
	}
	return found
}

func isShared(component any) bool { return reflect.TypeOf(component).Elem().Size() == 0 }

func (r *conversion) owner(component any) (*gameobject.Object, error) {
	t, near := reflect.TypeOf(component), &r.near
	if t.Kind() != reflect.Pointer {
		return nil, fmt.Errorf("it refers to a %v, which is no component; refer to an object instead", t)
	}
	for ; near.plans < len(r.plans); near.plans++ {
		if p := r.plans[near.plans]; p.template != nil {
			near.add(p.object)
		}
	}
	found := near.owners[component]
	if inTree := r.ownerInTree(component); found.count == 0 {
		found = inTree
	} else if !r.trial {
		found.count += inTree.count
	}
	if found.count == 0 && !near.hasFresh {
		near.hasFresh = true
		for _, fresh := range r.fresh {
			if fresh.object.Destroyed() {
				near.add(fresh.object)
			}
		}
		found = near.owners[component]
	}
	switch {
	case found.count == 0:
		return nil, fmt.Errorf("it refers to a %v that is on no object in the tree; refer to the object instead", t)
	case found.count > 1 || found.object == nil:
		return nil, fmt.Errorf("it refers to a %v that several objects have, as they do if the type has no fields; refer to the object instead", t)
	}
	return found.object, nil
}
