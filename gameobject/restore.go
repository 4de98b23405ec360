package gameobject

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt/molt/internal/deep"
	"github.com/molt/molt/internal/friend"
)

// stagedTree reads what a treeWriter wrote into objects that are in no tree yet.
type stagedTree struct {
	*deep.Decoder
	tree                 *Tree
	saved                savedTree
	object, slot, anyone *deep.Match

	byNumber map[int]*Object // those that have been referred to, or read
	objects  []*Object       // those that have been read
	inTree   map[*Object]bool
	slots    []placedSlot
	scenes   []*Scene

	standing  []any // the running tree's services, and those that the save adds
	added     []any
	values    []serviceValue
	onObjects []any
}

type placedSlot struct {
	*slot
	place, waiting int
}

type serviceValue struct {
	plan           *deep.Plan
	running, saved unsafe.Pointer
}

func (in insider) Stage(d *deep.Decoder) friend.StagedTree {
	s := &stagedTree{Decoder: d, tree: in.tree, byNumber: map[int]*Object{}, inTree: map[*Object]bool{}, standing: in.tree.standingServices()}
	// Every type that has been a component, or is registered for scenes, may be in the save.
	checked.Range(func(t, _ any) bool {
		deep.PlanOf(t.(reflect.Type))
		return true
	})
	for _, service := range s.standing {
		deep.PlanOf(reflect.TypeOf(service))
	}
	d.Finders = append(d.Finders, s.find)
	return s
}

func (s *stagedTree) find(key deep.Key, _ reflect.Type) (any, error) {
	if key.Kind == "tree" {
		return s.tree, nil
	}
	if len(key.Numbers) != 1 {
		return nil, nil
	}
	switch n := key.Numbers[0]; key.Kind {
	case "object":
		return s.numbered(n), nil
	case "scene":
		if n == 0 || n > len(s.scenes) {
			return &Scene{tree: s.tree, unloaded: true}, nil
		}
		return s.scenes[n-1], nil
	case "service":
		p, err := deep.Resolve(key.Name, s.isService)
		if p == nil {
			return nil, err
		}
		return s.service(p, n), nil
	}
	return nil, nil
}

func (s *stagedTree) numbered(n int) *Object {
	if s.byNumber[n] == nil {
		s.byNumber[n] = &Object{}
	}
	return s.byNumber[n]
}

func (s *stagedTree) isService(p *deep.Plan) bool {
	return slices.ContainsFunc(s.standing, func(service any) bool { return reflect.TypeOf(service).Elem() == p.Type })
}

// service returns the n-th service of a type, which is new if the running game has too few.
func (s *stagedTree) service(p *deep.Plan, n int) any {
	const most = 1 << 10
	for i := 0; ; i++ {
		if i == len(s.standing) {
			if p.IsForeign() || len(s.added) == most {
				return nil
			}
			service := reflect.New(p.Type).Interface()
			s.standing, s.added = append(s.standing, service), append(s.added, service)
		}
		if reflect.TypeOf(s.standing[i]).Elem() != p.Type {
			continue
		}
		if n--; n < 0 {
			return s.standing[i]
		}
	}
}

func (s *stagedTree) ReadTree() {
	tree := s.TypeOf(savedTreePlan)
	s.object, s.slot, s.anyone = s.TypeOf(savedObjectPlan), s.TypeOf(savedSlotPlan), s.TypeOf(anyPlan)
	s.Column(tree, unsafe.Pointer(&s.saved), 1)
	s.Require(s.saved.FixedStep > 0 && s.saved.Unstepped >= 0 && !math.IsInf(s.saved.Unstepped+s.saved.FixedStep, 0), "the tree's clock is out of range")
	// A scene that is loaded now stays the same value, since the game may hold it.
	running := slices.Clone(s.tree.scenes)
	for _, source := range s.saved.Scenes {
		saved, ok := deep.ReferenceTo(source)
		s.Require(ok, "a scene has no source")
		scene := &Scene{tree: s.tree, source: source}
		if i := slices.IndexFunc(running, func(other *Scene) bool { r, _ := deep.ReferenceTo(other.source); return r == saved }); i >= 0 {
			scene = running[i]
			running = slices.Delete(running, i, i+1)
		}
		s.scenes = append(s.scenes, scene)
	}
	s.readObjects()
	s.readServices()
}

func (s *stagedTree) ReadStrays() {
	s.readObjects()
	s.Require(len(s.objects) == len(s.byNumber) && len(s.inTree) == s.saved.Objects, "an object is missing")
}

func (s *stagedTree) readObjects() {
	for s.Bool() {
		var saved savedObject
		s.Column(s.object, unsafe.Pointer(&saved), 1)
		number, inTree := len(s.objects), len(s.objects) < s.saved.Objects
		if !s.Require(uint(saved.Parent) <= uint(number) && uint(saved.Scene) <= uint(len(s.scenes)), "a number is out of range") {
			return
		}
		o := s.numbered(number)
		o.Transform, o.Name, o.Tag, o.Layer = saved.Transform, saved.Name, saved.Tag, saved.Layer
		o.inactive, o.destroyed = saved.Inactive, saved.Destroyed
		if s.objects = append(s.objects, o); inTree {
			s.inTree[o] = true
		}
		if saved.Parent > 0 {
			o.moveTo(s.objects[saved.Parent-1])
		} else if saved.Scene > 0 && inTree {
			o.scene = s.scenes[saved.Scene-1]
		}
		s.Require((!inTree || !o.destroyed) && (o.parent == nil || s.inTree[o.parent] == inTree), "an object is both in and out of the tree")
		o.inherit(nil)
		for n := saved.Components; n > 0 && s.Err == nil; n-- {
			s.readComponent(o, inTree)
		}
	}
}

func (s *stagedTree) readComponent(o *Object, inTree bool) {
	var saved savedSlot
	var component any
	s.Column(s.slot, unsafe.Pointer(&saved), 1)
	if s.Column(s.anyone, unsafe.Pointer(&component), 1); s.Err != nil {
		s.Err = fmt.Errorf("object %.200q: %w", o.Name, s.Err)
		return
	}
	if component == nil { // its type is declared gone
		return
	}
	v := reflect.ValueOf(component)
	twice := slices.ContainsFunc(o.slots, func(other *slot) bool { return reflect.TypeOf(other.component) == v.Type() })
	if !s.Require(v.Kind() == reflect.Pointer && !v.IsNil() && !twice, "an object has a component that none can have") {
		return
	}
	restored := &slot{component: component, object: o, disabled: saved.Disabled, suspended: saved.Suspended, started: saved.Started && inTree}
	if o.slots = append(o.slots, restored); inTree {
		s.slots = append(s.slots, placedSlot{restored, saved.Place, saved.Waiting})
	}
}

func (s *stagedTree) readServices() {
	for s.Err == nil {
		switch s.Int(serviceOnObject) {
		case noMoreServices:
			return
		case serviceOnObject:
			var service any
			if s.Column(s.anyone, unsafe.Pointer(&service), 1); service != nil {
				s.onObjects = append(s.onObjects, service)
			}
		case serviceByValue:
			m, n := s.Type(), s.Int(math.MaxInt32)
			if m == nil {
				return
			}
			if value := s.New(m); value != nil {
				if running := s.service(m.To, n); s.Require(running != nil && !m.To.IsForeign(), "it has a service that none can be") {
					s.values = append(s.values, serviceValue{m.To, reflect.ValueOf(running).UnsafePointer(), value})
				}
			}
		}
	}
}

func (s *stagedTree) Holds(o any) bool { return s.inTree[o.(*Object)] }

func (s *stagedTree) Commit(how friend.Restoring) {
	t := s.tree
	if t.unstepped = s.saved.Unstepped; how != friend.Restart {
		t.FixedStep, t.MaxFixedSteps = s.saved.FixedStep, s.saved.MaxFixedSteps
	}
	for _, scene := range s.scenes {
		scene.unloaded = false
	}
	t.scenes, t.starting, t.drawStale = s.scenes, nil, true
	for _, o := range s.objects[:s.saved.Objects] {
		if o.tree = t; o.parent == nil {
			o.moveTo(&t.root)
		}
	}
	t.count = s.saved.Objects
	s.commitSlots()
	s.commitServices(how)
}

func (s *stagedTree) commitSlots() {
	t := s.tree
	slices.SortStableFunc(s.slots, func(a, b placedSlot) int { return cmp.Compare(a.place, b.place) })
	var waiting []placedSlot
	for _, restored := range s.slots {
		t.groupFor(restored.component).add(restored.slot)
		restored.running = !restored.disabled && !restored.object.hidden
		restored.schedule()
		if restored.queued = !restored.started && (restored.running || restored.waiting > 0); restored.queued {
			waiting = append(waiting, restored)
		}
	}
	slices.SortStableFunc(waiting, func(a, b placedSlot) int { return cmp.Compare(a.waiting, b.waiting) })
	for _, restored := range waiting {
		t.starting = append(t.starting, restored.slot)
	}
}

func (s *stagedTree) commitServices(how friend.Restoring) {
	t := s.tree
	for _, v := range s.values {
		if how == friend.Restart {
			deep.CopySettings(v.plan, v.saved, v.running)
		}
		deep.Assign(v.plan, v.running, v.saved)
	}
	endedWithItsObject := func(service any) bool {
		v := reflect.ValueOf(service)
		return v.Kind() == reflect.Pointer && !v.IsNil() && !slices.Contains(s.standing, service)
	}
	t.services = slices.Concat(slices.DeleteFunc(t.services, endedWithItsObject), s.added, s.onObjects)
}

func (s *stagedTree) Announce() {
	s.tree.atomically(func() {
		for _, restored := range slotsOf(s.objects[:s.saved.Objects]) {
			if hook, ok := restored.component.(Restorer); ok && !restored.gone() {
				hook.OnRestore(restored.object)
			}
		}
	})
}
