package gameobject

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
)

// Add gives o the component c, which must be a pointer, and returns c. If o is
// in a tree, Awake and OnEnable run before Add returns. An object holds one
// component of each type: Add panics on a second one.
func Add[T any](o *Object, c T) T {
	o.checkNew(c)
	s := &slot{}
	o.addSlot(s, c)
	if t := o.tree; t != nil && !o.destroyed {
		t.atomically(func() {
			t.notify(Change{Kind: ComponentAdded, Object: o, Component: c})
			s.wake()
			s.settle()
		})
	}
	return c
}

func (o *Object) checkNew(c any) {
	checkComponent(c)
	for _, s := range o.slots {
		if reflect.TypeOf(s.component) == reflect.TypeOf(c) {
			panic(fmt.Sprintf("gameobject: %q already has a %T: remove it first, or put the second on a child", o, c))
		}
	}
}

// Get returns o's first component of type T, which is a pointer or interface
// type, or nil if it has none.
func Get[T any](o *Object) T {
	c, _ := lookup[T](o)
	return c
}

func lookup[T any](o *Object) (c T, ok bool) {
	for _, s := range o.slots {
		if c, ok = s.component.(T); ok {
			return c, true
		}
	}
	checkSearchable[T]()
	return c, false
}

// checkSearchable catches Get[Enemy] where Get[*Enemy] was meant.
func checkSearchable[T any]() {
	if t := reflect.TypeFor[T](); t.Kind() != reflect.Pointer && t.Kind() != reflect.Interface {
		panic(fmt.Sprintf("gameobject: components are pointers: ask for *%v, not %v", t, t))
	}
}

// Remove takes o's first component of type T away, and reports whether there
// was one. Its OnDisable and OnDestroy run before Remove returns.
func Remove[T any](o *Object) bool {
	c, ok := lookup[T](o)
	if ok {
		o.Remove(c)
	}
	return ok
}

// Remove takes the component c away from o, for when its type is not known at
// compile time.
func (o *Object) Remove(c any) {
	s := o.slotOf(c)
	// A copy, because a loop over the old slice may be under way.
	o.slots = slices.DeleteFunc(slices.Clone(o.slots), func(other *slot) bool { return other == s })
	s.removed = true
	if t := o.tree; t != nil {
		t.atomically(func() {
			s.settle()
			s.release()
			t.notify(Change{Kind: ComponentRemoved, Object: o, Component: c})
		})
	}
	s.component = nil // the slot shares its allocation with others that live on
}

// Components yields o's components in the order they were added.
func (o *Object) Components() iter.Seq[any] {
	return func(yield func(any) bool) {
		for _, s := range o.slots {
			if !s.removed && !yield(s.component) {
				return
			}
		}
	}
}

// Enabled reports the own switch of o's component c, which starts on.
func (o *Object) Enabled(c any) bool { return !o.slotOf(c).disabled }

// SetEnabled switches o's component c on or off. OnEnable or OnDisable runs
// before it returns.
func (o *Object) SetEnabled(c any, enabled bool) {
	s := o.slotOf(c)
	if s.disabled != enabled {
		return
	}
	s.disabled = !enabled
	if t := o.tree; t != nil && !o.destroyed {
		t.atomically(func() {
			t.notify(Change{Kind: EnabledChanged, Object: o, Component: c})
			s.settle()
		})
	}
}

// Suspended reports whether the updates of o's component c are suspended.
func (o *Object) Suspended(c any) bool { return o.slotOf(c).suspended }

// SetSuspended stops or resumes the Update and FixedUpdate of o's component c,
// for when something else does that work. Its other hooks still run.
func (o *Object) SetSuspended(c any, suspended bool) {
	s := o.slotOf(c)
	s.suspended = suspended
	s.schedule()
}

func (o *Object) slotOf(c any) *slot {
	for _, s := range o.slots {
		if s.component == c {
			return s
		}
	}
	panic(fmt.Sprintf("gameobject: this %T is not a component of %q", c, o))
}
