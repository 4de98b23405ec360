package convert

import (
	"fmt"
	"reflect"

	"github.com/molt/molt/gameobject"
)

// ownerIndex finds objects by their components. It is filled as bakers need it.
type ownerIndex struct {
	of      map[any]*gameobject.Object // nil for a component that several objects have
	plans   int                        // how many of the conversion's are in it
	hasTree bool
}

func (x *ownerIndex) add(o *gameobject.Object) {
	for c := range o.Components() {
		if other, known := x.of[c]; known && other != o {
			x.of[c] = nil
		} else {
			x.of[c] = o
		}
	}
}

// owner looks among the objects that are being converted first, and then in the whole tree.
func (r *conversion) owner(component any) (*gameobject.Object, error) {
	t, x := reflect.TypeOf(component), &r.owners
	if t.Kind() != reflect.Pointer {
		return nil, fmt.Errorf("it refers to a %v, which is no component; refer to an object instead", t)
	}
	for ; x.plans < len(r.plans); x.plans++ {
		x.add(r.plans[x.plans].object)
	}
	// Components that have no fields share one address, so the first to be found may be the wrong one.
	if !x.hasTree && (x.of[component] == nil || t.Elem().Size() == 0) {
		x.hasTree = true
		for o := range r.bridge.Tree().Objects() {
			x.add(o)
		}
	}
	switch o, known := x.of[component]; {
	case !known:
		return nil, fmt.Errorf("it refers to a %v that is on no object in the tree; refer to the object instead", t)
	case o == nil:
		return nil, fmt.Errorf("it refers to a %v that several objects have, as they do if the type has no fields; refer to the object instead", t)
	default:
		return o, nil
	}
}
