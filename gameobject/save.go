package gameobject

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt/molt/internal/deep"
	"github.com/molt/molt/internal/friend"
)

// These types are the format of a saved tree, and load by their fields' names.
// Objects and scenes are referred to by number, so that a long chain of them does not nest.

type savedTree struct {
	FixedStep     float64
	MaxFixedSteps int
	Unstepped     float64
	Objects       int // in the tree; they come first, each parent before its children
	Scenes        []Source
}

type savedObject struct {
	Transform           Transform
	Name, Tag           string
	Layer               int
	Parent, Scene       int // the number plus one, or 0 for none
	Inactive, Destroyed bool
	Components          int
}

type savedSlot struct {
	Disabled, Suspended, Started bool
	Place                        int // in the update order of its type
	Waiting                      int // its place among those that wait for Start plus one, or 0
}

// The ways in which a service is saved.
const (
	noMoreServices = iota
	serviceByValue
	serviceOnObject // it is a component, and so comes back as a new value
)

var (
	objectPlan      = deep.PlanOf(reflect.TypeFor[Object]())
	savedTreePlan   = deep.PlanOf(reflect.TypeFor[savedTree]())
	savedObjectPlan = deep.PlanOf(reflect.TypeFor[savedObject]())
	savedSlotPlan   = deep.PlanOf(reflect.TypeFor[savedSlot]())
	anyPlan         = deep.PlanOf(reflect.TypeFor[any]())
)

type treeWriter struct {
	*deep.Encoder
	tree     *Tree
	keyed    func(service any) bool
	objects  []*Object
	numbers  map[*Object]int
	inTree   int
	written  int
	order    map[*slot]savedSlot
	services map[any]*deep.Key // but for components
}

func (in insider) Save(e *deep.Encoder, keyed func(service any) bool) friend.TreeWriter {
	t := in.tree
	w := &treeWriter{Encoder: e, tree: t, keyed: keyed, numbers: make(map[*Object]int, t.count), services: map[any]*deep.Key{}}
	for o := t.root.first; o != nil; o = o.next {
		w.number(o)
	}
	w.inTree = len(w.objects)
	ofType := map[reflect.Type]int{}
	for _, s := range t.standingServices() {
		if typ := reflect.TypeOf(s); w.services[s] == nil {
			p := deep.PlanOf(typ.Elem())
			w.services[s] = &deep.Key{Kind: "service", Name: deep.Name(p.Type), Numbers: []int{ofType[typ]}}
			ofType[typ]++
			e.Anchor(p, reflect.ValueOf(s).UnsafePointer())
		}
	}
	e.Keys = append(e.Keys, w.key)
	e.SortKeys = append(e.SortKeys, func(reference any) *deep.Key {
		o, ok := reference.(*Object)
		if !ok {
			return nil
		}
		if _, known := w.numbers[o]; known {
			return w.key(o)
		}
		return &deep.Key{Name: fmt.Sprint(o.Name, o.Transform)}
	})
	return w
}

// standingServices returns the services that are pointers, but for the components of the tree's objects.
func (t *Tree) standingServices() []any {
	return slices.DeleteFunc(slices.Clone(t.services), func(s any) bool {
		v := reflect.ValueOf(s)
		return v.Kind() != reflect.Pointer || v.IsNil() || t.hasComponent(s)
	})
}

func (t *Tree) hasComponent(c any) bool {
	g := t.groupByType[reflect.TypeOf(c)]
	return g != nil && slices.ContainsFunc(g.members, func(m member) bool { return m.slot != nil && m.slot.component == c })
}

func (w *treeWriter) number(o *Object) {
	w.numbers[o], w.objects = len(w.objects), append(w.objects, o)
	w.Anchor(objectPlan, unsafe.Pointer(o))
	for c := o.first; c != nil; c = c.next {
		w.number(c)
	}
}

func (w *treeWriter) key(reference any) *deep.Key {
	switch r := reference.(type) {
	case *Tree:
		if r == w.tree {
			return &deep.Key{Kind: "tree"}
		}
	case *Scene:
		if r.tree == w.tree {
			return &deep.Key{Kind: "scene", Numbers: []int{slices.Index(w.tree.scenes, r) + 1}}
		}
	case *Object:
		if r.tree != nil && r.tree != w.tree {
			return nil
		}
		if _, known := w.numbers[r]; !known {
			top := r
			for top.parent != nil {
				top = top.parent
			}
			w.number(top)
		}
		return &deep.Key{Kind: "object", Numbers: []int{w.numbers[r]}}
	}
	if reflect.TypeOf(reference).Kind() != reflect.Pointer {
		return nil
	}
	return w.services[reference]
}

func (w *treeWriter) WriteTree() error {
	t := w.tree
	saved := savedTree{FixedStep: t.FixedStep, MaxFixedSteps: t.MaxFixedSteps, Unstepped: t.unstepped, Objects: w.inTree}
	for _, s := range t.scenes {
		saved.Scenes = append(saved.Scenes, s.source)
	}
	for _, p := range [...]*deep.Plan{savedTreePlan, savedObjectPlan, savedSlotPlan, anyPlan} {
		w.Type(p)
	}
	if w.Value(savedTreePlan, unsafe.Pointer(&saved)); w.Err != nil {
		return errors.New("a scene: its Source has no name by which to reload it; provide the Source to the game by one, and load that")
	}
	w.findOrder()
	if err := w.WriteStrays(); err != nil {
		return err
	}
	return w.writeServices()
}

func (w *treeWriter) findOrder() {
	w.order = map[*slot]savedSlot{}
	for _, g := range w.tree.groups {
		place := 0
		for _, m := range g.members {
			if m.slot != nil {
				w.order[m.slot] = savedSlot{Place: place}
				place++
			}
		}
	}
	waiting := 0
	for _, s := range w.tree.starting {
		if saved, ok := w.order[s]; ok {
			waiting++
			w.order[s] = savedSlot{Place: saved.Place, Waiting: waiting}
		}
	}
}

func (w *treeWriter) WriteStrays() error {
	for ; w.written < len(w.objects); w.written++ {
		w.Bool(true)
		if err := w.object(w.objects[w.written]); err != nil {
			return err
		}
	}
	w.Bool(false)
	return nil
}

func (w *treeWriter) object(o *Object) error {
	saved := savedObject{
		Transform: o.Transform, Name: o.Name, Tag: o.Tag, Layer: o.Layer, Scene: slices.Index(w.tree.scenes, o.scene) + 1,
		Inactive: o.inactive, Destroyed: o.destroyed, Components: len(o.slots),
	}
	if parent := o.Parent(); parent != nil {
		saved.Parent = w.numbers[parent] + 1
	}
	w.Value(savedObjectPlan, unsafe.Pointer(&saved))
	for _, s := range o.slots {
		state := w.order[s]
		state.Disabled, state.Suspended, state.Started = s.disabled, s.suspended, s.started && o.tree != nil
		w.Value(savedSlotPlan, unsafe.Pointer(&state))
		if w.Value(anyPlan, unsafe.Pointer(&s.component)); w.Err != nil {
			return fmt.Errorf("object %q: component %v%w", o, reflect.TypeOf(s.component).Elem(), w.Err)
		}
	}
	return nil
}

func (w *treeWriter) writeServices() error {
	for _, s := range w.tree.services {
		v := reflect.ValueOf(s)
		switch {
		case !v.IsValid() || w.keyed(s):
		case v.Kind() == reflect.Map && w.LastResort == nil && !w.ForHash:
			return fmt.Errorf("service %T: a map cannot be restored in place; provide a pointer to it", s)
		case v.Kind() != reflect.Pointer || v.IsNil() || deep.PlanOf(v.Type().Elem()).IsForeign():
		case w.services[s] == nil:
			w.Int(serviceOnObject)
			w.Value(anyPlan, unsafe.Pointer(&s))
		default:
			p := deep.PlanOf(v.Type().Elem())
			w.Int(serviceByValue)
			w.Type(p)
			w.Int(w.services[s].Numbers[0])
			w.Values(p, v.UnsafePointer(), 1)
		}
		if w.Err != nil {
			return fmt.Errorf("service %v%w", v.Type().Elem(), w.Err)
		}
	}
	w.Int(noMoreServices)
	return nil
}
