package gameobject

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/molt/molt/internal/deep"
)

// Tree holds the objects of a running game. Make one with [NewTree].
type Tree struct {
	_ deep.Machinery
	// FixedStep is the dt of FixedUpdate, in seconds. It starts as 1/60.
	FixedStep float64
	// MaxFixedSteps caps the FixedUpdate calls in one frame, so that a slow
	// frame does not cause a slower one. It starts as 8.
	MaxFixedSteps int

	root      Object // the hidden parent of top-level objects
	count     int
	scenes    []*Scene
	changing  *Scene // the one whose objects are waking
	observers []func(Change)
	services  []any
	world     any // the bridge's

	loading     *load
	checkReload func(roots, scene any) error

	groups      []*group // in update order
	groupByType map[reflect.Type]*group
	starting    []*slot
	drawOrder   []drawable
	drawStale   bool
	reparented  int // counts the changes of parent

	depth     int // of calls to atomically
	deferred  queue[task]
	doomed    queue[*Object] // those of the deferred tasks, in their order
	unstepped float64        // seconds that FixedUpdate has yet to cover
}

// NewTree returns an empty tree.
func NewTree() *Tree {
	return &Tree{FixedStep: 1.0 / 60, MaxFixedSteps: 8, groupByType: map[reflect.Type]*group{}}
}

// Len returns the number of objects in t, not counting destroyed ones.
func (t *Tree) Len() int { return t.count }

// Add puts o and its descendants at the top level of t, runs their Awake and
// OnEnable hooks, and returns o. It joins the scene that is being loaded or
// else the one loaded last, if any, and ends with it: see [Object.Persist].
//
// Add panics if o is destroyed, has a parent or is in a tree already.
func (t *Tree) Add(o *Object) *Object {
	if err := checkAddable(o); err != nil {
		panic(err.Error())
	}
	scene := t.changing
	if n := len(t.scenes); (scene == nil || scene.unloaded) && n > 0 {
		scene = t.scenes[n-1]
	}
	t.addRoots([]*Object{o}, scene)
	return o
}

// Instantiate adds a [Object.Clone] of prefab to t, and returns it.
func (t *Tree) Instantiate(prefab *Object) *Object { return t.Add(prefab.Clone()) }

func checkAddable(o *Object) error {
	switch {
	case o.destroyed:
		return fmt.Errorf("gameobject: %q is destroyed and cannot be added: deactivate objects to pool them", o)
	case o.tree != nil:
		return fmt.Errorf("gameobject: %q is in a tree already: add a Clone of it", o)
	case o.parent != nil:
		return fmt.Errorf("gameobject: %q has a parent: add its top-level ancestor, or a Clone of it", o)
	}
	return nil
}

func (t *Tree) addRoots(roots []*Object, scene *Scene) {
	for _, o := range roots {
		o.scene = scene
		o.moveTo(&t.root)
	}
	t.adopt(roots)
}

// adopt brings subtrees that already hang in t to life.
func (t *Tree) adopt(roots []*Object) {
	objects := make([]*Object, 0, onStack)
	for _, o := range roots {
		objects = o.subtree(objects)
	}
	for _, o := range objects {
		o.tree = t
	}
	t.count += len(objects)
	t.atomically(func() {
		if len(t.observers) > 0 {
			t.notify(Change{Kind: Added, Objects: append([]*Object(nil), objects...)})
		}
		slots := appendSlots(make([]*slot, 0, onStack), objects)
		for _, s := range slots {
			s.wake()
		}
		for _, s := range slots {
			s.settle()
		}
	})
}

// Clear unloads every scene and destroys every object, as at the end of a game.
func (t *Tree) Clear() {
	t.atomically(func() {
		for _, s := range slices.Clone(t.scenes) {
			s.Unload()
		}
		for o := range t.Roots() {
			o.Destroy()
		}
	})
}
