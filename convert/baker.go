package convert

import (
	"fmt"
	"reflect"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/deep"
	"github.com/molt/molt/internal/friend"
	"github.com/molt/molt/internal/layout"
)

// baker is what a converter knows about one type of component.
type baker struct {
	layout.Layout
	shadows       slab
	bake          func(*Baking, any) // nil for a type that is ignored
	unbake        func(*ecs.World, ecs.Entity, any)
	keepsUpdating bool
	form          Form
	// hookless says that the type does no work in a frame, so it can be baked at any point of one.
	// It is inert if it is also an ECS component, and so of no use to an object.
	hookless, inert bool
	lastTypes       []reflect.Type // that it added, for the next record to share
}

// Baker holds the options of the baker for components of type T.
type Baker[T any] struct{ baker *baker }

// Register says what a *T becomes: bake adds ECS components to its object's
// entity. A kept object's T stops running Update and FixedUpdate, since systems
// have taken over. Register panics if T has a baker already.
//
// The converter runs bake again to see what a write to the T has changed, and to
// try a scene before it is reloaded, so it should change nothing itself.
func Register[T any](c *Converter, bake func(*Baking, *T)) Baker[T] {
	return Baker[T]{c.add(reflect.TypeFor[*T](), &baker{bake: func(b *Baking, component any) { bake(b, component.(*T)) }})}
}

// Direct says that T is an ECS component as it is. Register it with package
// scene too, and a scene file can give it straight to an entity.
func Direct[T any](c *Converter) Baker[T] { return Baker[T]{c.direct(reflect.TypeFor[T]())} }

func init() {
	friend.Direct = func(c any, t reflect.Type) { c.(*Converter).direct(t) }
}

func (c *Converter) direct(t reflect.Type) *baker {
	if err := ecs.CheckComponent(t); err != nil {
		panic("convert: " + err.Error())
	}
	b := c.add(reflect.PointerTo(t), &baker{
		bake: func(b *Baking, component any) { b.Add(reflect.ValueOf(component).Elem().Interface()) },
		unbake: func(w *ecs.World, e ecs.Entity, component any) {
			if value := ofType(w.Components(e), t); value != nil {
				reflect.ValueOf(component).Elem().Set(reflect.ValueOf(value))
			}
		},
	})
	b.inert, c.hasInert = b.hookless, c.hasInert || b.hookless
	return b
}

func hasFrameHook(component any) bool {
	switch component.(type) {
	case gameobject.Updater, gameobject.FixedUpdater, gameobject.LateUpdater:
		return true
	}
	_, draws := reflect.TypeOf(component).MethodByName("Draw")
	return draws
}

// Ignore says that a *T may be lost when its object is converted and destroyed.
func Ignore[T any](c *Converter) { c.add(reflect.TypeFor[*T](), &baker{}) }

// add takes the component's pointer type.
func (c *Converter) add(t reflect.Type, b *baker) *baker {
	if c.bakers[t] != nil {
		panic(fmt.Sprintf("convert: %v has a baker already; have that one add all its components", t))
	}
	b.Layout, c.bakers[t] = layout.Of(t.Elem()), b
	b.hookless = b.bake != nil && !hasFrameHook(reflect.New(t.Elem()).Interface())
	deep.PlanOf(t) // so that a save may hold it
	return b
}

// KeepUpdating lets a kept object's T go on running Update and FixedUpdate.
// What is written to it then stays its own. It returns b.
func (b Baker[T]) KeepUpdating() Baker[T] {
	b.baker.keepsUpdating = true
	return b
}

// Unbake says how to bring an entity's state back into its T, which [SetForm]
// needs. [Direct] and [Split] have it built in. It returns b.
func (b Baker[T]) Unbake(unbake func(w *ecs.World, e ecs.Entity, component *T)) Baker[T] {
	b.baker.unbake = func(w *ecs.World, e ecs.Entity, component any) { unbake(w, e, component.(*T)) }
	return b
}
