package convert

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/deep"
	"github.com/molt/molt/internal/friend"
)

// Converter turns the objects of one bridge into entities.
type Converter struct {
	_       deep.Machinery
	bridge  *bridge.Bridge
	inside  friend.Bridge
	tree    friend.Tree
	places  placer
	inScene ecs.Store[InScene]

	bakers   map[reflect.Type]*baker // by the component's pointer type
	hasInert bool
	kept     []*record // by the entity's index
	scenes   map[*gameobject.Scene]*sceneState
	// scenesSeen numbers the loads, so that no two share an InScene.
	scenesSeen uint64
	owners     owners // nil until a baker asks
	reviews

	spare        *conversion
	spareTargets []target
}

// insider is a converter as the library's other packages see it.
type insider struct{ *Converter }

// New returns the converter for b. It panics if b has one already.
func New(b *bridge.Bridge) *Converter {
	if gameobject.Service[*Converter](b.Tree()) != nil {
		panic("convert: this bridge has a Converter already; keep the first, or get it with convert.Of")
	}
	c := &Converter{
		bridge: b, inside: friend.BridgeOf(b), tree: friend.TreeOf(b.Tree()), inScene: ecs.StoreOf[InScene](b.World()),
		bakers: map[reflect.Type]*baker{}, scenes: map[*gameobject.Scene]*sceneState{},
	}
	c.places = c.inside.(placer)
	c.inside.SetConverter(insider{c})
	c.tree.CheckReloads(c.tryScene)
	Ignore[Marker](c)
	b.Tree().Provide(c)
	b.Tree().Observe(c.observe)
	return c
}

// Of returns the converter of o's tree. It panics if there is none.
func Of(o *gameobject.Object) *Converter {
	c := gameobject.Service[*Converter](o.Tree())
	if c == nil {
		panic(fmt.Sprintf("convert: %q is not in a tree that has a Converter; call convert.New, and add it to the bridge's tree", o))
	}
	return c
}

// Object converts o alone. Between frames it does so at once. In a frame, o
// finishes that frame as an object and is converted before the next, so that it
// updates exactly once in each; a fault found only then is returned by the
// bridge's Step. On an error nothing has changed.
//
// Converting a linked object again bakes the components it has gained.
func (c *Converter) Object(o *gameobject.Object, mode Mode) error {
	return c.request(o, Marker{Mode: mode, Alone: true})
}

// Subtree is [Converter.Object] for o and its descendants. One that has a
// [Marker] follows that instead.
func (c *Converter) Subtree(o *gameobject.Object, mode Mode) error {
	return c.request(o, Marker{Mode: mode})
}

func (c *Converter) request(o *gameobject.Object, how Marker) error {
	if o.Destroyed() || o.Tree() != c.bridge.Tree() {
		return fmt.Errorf("convert: cannot convert %q: it is destroyed, or not in the bridge's tree", o)
	}
	if c.inside.Rest() && !o.Destroyed() {
		targets := choose(c.spareTargets, o, how)
		c.spareTargets = nil
		err := c.convert(targets)
		c.spareTargets = emptied(targets)
		return err
	}
	if err := c.check(choose(nil, o, how)); err != nil {
		return err
	}
	return c.between(func() error { return c.convert(choose(nil, o, how)) })
}

// between runs f between frames. If that is not now, the bridge reports its error.
func (c *Converter) between(f func() error) (err error) {
	waiting := true
	c.requests++
	c.bridge.Between(func() {
		c.requests--
		if fault := f(); waiting {
			err = fault
		} else {
			c.bridge.Report(fault)
		}
	})
	waiting = false
	return err
}

// check finds the components that a conversion would lose.
func (c *Converter) check(targets []target) error {
	for _, t := range targets {
		if t.mode != Destroy {
			continue
		}
		var faults []error
		for component := range t.object.Components() {
			b := c.bakers[reflect.TypeOf(component)]
			switch {
			case b == nil:
				faults = append(faults, fmt.Errorf("convert: %q would lose its %T, which has no baker; register one, keep the object, or call convert.Ignore", t.object, component))
			case b.bake != nil && !t.object.Enabled(component):
				faults = append(faults, fmt.Errorf("convert: %q would lose its %T, which is disabled; enable or remove it, or keep the object", t.object, component))
			}
		}
		if faults != nil {
			return errors.Join(faults...)
		}
	}
	return nil
}

func (c *Converter) observe(change gameobject.Change) {
	if c.owners != nil {
		c.owners.follow(change)
	}
	switch o := change.Object; change.Kind {
	case gameobject.Added:
		c.convertMarked(change.Objects)
		for i := 0; c.hasInert && i < len(change.Objects); i++ {
			c.suspect(change.Objects[i])
		}
	case gameobject.ComponentAdded:
		if m, ok := change.Component.(*Marker); ok {
			c.bridge.Report(c.request(o, *m))
		}
		c.suspect(o)
	case gameobject.ComponentRemoved:
		c.forget(o, change.Component)
	case gameobject.EnabledChanged:
		if r := c.recordOf(o); r != nil && r.find(change.Component) >= 0 {
			c.switched = append(c.switched, r)
		}
		c.suspect(o)
	case gameobject.ActiveChanged:
		c.suspect(o)
	case gameobject.Reparented:
		if r := c.recordOf(o); r != nil {
			c.soon(func() { c.followParent(r) })
		}
	case gameobject.Unloaded:
		c.unload(change.Scene)
	}
}

// followParent measures later writes from where reparenting left both sides. A fresh entity goes where its object is.
func (c *Converter) followParent(r *record) {
	if c.hasEnded(r) {
		return
	}
	if r.fresh {
		c.place(r, bridge.Position|bridge.Rotation|bridge.Scale)
	}
	c.takeAsItIs(r)
}

// convertMarked converts new objects before they wake. They have not run yet,
// so they need not wait for the end of the frame.
func (c *Converter) convertMarked(objects []*gameobject.Object) {
	targets := chooseMarked(c.spareTargets, objects)
	if len(targets) == 0 {
		return
	}
	c.spareTargets = nil
	if c.bridge.World().Locked() {
		_ = c.between(func() error { return c.convert(targets) }) // it waits, so the bridge reports its error
		return
	}
	if err := c.convert(targets); err != nil && !c.tree.Refuse(objects[0], err) {
		c.bridge.Report(err)
	}
	c.spareTargets = emptied(targets)
}

// tryScene runs the bakers on a scene that is about to replace a running one, and changes nothing.
func (c *Converter) tryScene(roots, _ any) (err error) {
	var objects []*gameobject.Object
	for _, root := range roots.([]*gameobject.Object) {
		objects = slices.AppendSeq(objects, root.Subtree())
	}
	targets := chooseMarked(nil, objects)
	if len(targets) == 0 {
		return nil
	}
	trial := c.newTrial()
	for _, o := range objects {
		trial.near.add(o)
	}
	c.tree.Lend(objects, func() { err = trial.convert(targets) })
	return err
}

// soon runs f now if the world can change, and else before the next frame.
func (c *Converter) soon(f func()) {
	if c.bridge.World().Locked() {
		c.bridge.Between(f)
	} else {
		f()
	}
}

// became is left on an object that was converted and destroyed.
type became struct{ entity ecs.Entity }

// EntityOf returns the entity that o is linked to or, if it was converted and
// destroyed, the one that it became. Otherwise it returns the zero Entity.
func EntityOf(o *gameobject.Object) ecs.Entity {
	if o == nil {
		return ecs.Entity{}
	}
	if b := gameobject.Get[*became](o); b != nil {
		return b.entity
	}
	if b := gameobject.Service[*bridge.Bridge](o.Tree()); b != nil {
		return b.Entity(o)
	}
	return ecs.Entity{}
}
