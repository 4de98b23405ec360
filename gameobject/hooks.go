package gameobject

import (
	"fmt"
	"reflect"
	"sync"
)

// Awaker is a component that sets itself up. Awake runs once, when the
// component joins a tree, even if its object is inactive. All objects that
// join together are awake before any of them is enabled.
type Awaker interface{ Awake(o *Object) }

// Enabler is a component that is told when it begins to run: it is enabled
// and its object is active.
type Enabler interface{ OnEnable(o *Object) }

// Starter is a component with work to do before its first update. Start runs
// once, at the first beginning or end of a frame that finds it running.
type Starter interface{ Start(o *Object) }

// FixedUpdater is a component that advances in steps of [Tree.FixedStep].
type FixedUpdater interface{ FixedUpdate(o *Object, dt float64) }

// Updater is a component that advances once a frame, by dt seconds.
type Updater interface{ Update(o *Object, dt float64) }

// LateUpdater is a component that runs once a frame, after every Update.
type LateUpdater interface{ LateUpdate(o *Object, dt float64) }

// Drawer is a component that draws on a screen of type S, such as
// *ebiten.Image.
type Drawer[S any] interface{ Draw(o *Object, screen S) }

// Disabler is a component that is told when it stops running, which includes
// being removed or destroyed.
type Disabler interface{ OnDisable(o *Object) }

// Destroyer is a component that cleans up. OnDestroy runs once, after
// OnDisable, when the component is removed or its object is destroyed.
type Destroyer interface{ OnDestroy(o *Object) }

// Restorer is a component that rebuilds what a save leaves out. OnRestore runs
// once a saved game is whole again, in place of Awake, OnEnable and Start.
type Restorer interface{ OnRestore(o *Object) }

// Prioritized is a component whose type updates before (negative) or after
// (positive) other types. A tree asks once for each type.
type Prioritized interface{ Priority() int }

// checkComponent refuses what cannot be a component. That includes a hook with
// the wrong signature, which would compile and then never be called.
func checkComponent(c any) {
	v := reflect.ValueOf(c)
	if v.Kind() != reflect.Pointer || v.IsNil() {
		panic(fmt.Sprintf("gameobject: a component must be a pointer that is not nil, got %T(%v)", c, c))
	}
	if _, ok := checked.Load(v.Type()); ok {
		return
	}
	// Constant method names let the linker keep dropping unused methods.
	const plain, timed = "o *gameobject.Object", "o *gameobject.Object, dt float64"
	checkHook[Awaker](c, v.MethodByName("Awake"), "Awake", plain)
	checkHook[Enabler](c, v.MethodByName("OnEnable"), "OnEnable", plain)
	checkHook[Starter](c, v.MethodByName("Start"), "Start", plain)
	checkHook[FixedUpdater](c, v.MethodByName("FixedUpdate"), "FixedUpdate", timed)
	checkHook[Updater](c, v.MethodByName("Update"), "Update", timed)
	checkHook[LateUpdater](c, v.MethodByName("LateUpdate"), "LateUpdate", timed)
	checkHook[Disabler](c, v.MethodByName("OnDisable"), "OnDisable", plain)
	checkHook[Destroyer](c, v.MethodByName("OnDestroy"), "OnDestroy", plain)
	checkHook[Restorer](c, v.MethodByName("OnRestore"), "OnRestore", plain)
	if draw := v.MethodByName("Draw"); draw.IsValid() {
		if t := draw.Type(); t.NumIn() != 2 || t.NumOut() != 0 || t.In(0) != reflect.TypeFor[*Object]() {
			panicOnSignature(c, "Draw", plain+", screen S")
		}
	}
	checked.Store(v.Type(), true)
}

// checked holds the types that have passed checkComponent.
var checked sync.Map

func checkHook[H any](c any, method reflect.Value, name, params string) {
	if _, ok := c.(H); method.IsValid() && !ok {
		panicOnSignature(c, name, params)
	}
}

func panicOnSignature(c any, name, params string) {
	panic(fmt.Sprintf("gameobject: %T.%s would never be called: declare it as %s(%s), or rename it", c, name, name, params))
}
