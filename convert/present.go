package convert

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/friend"
)

// A scene file describes objects. These methods tell its writer what they are like now that systems have run.

const useSave = "a scene file holds only objects, so use the game's Save"

func init() {
	friend.IsMarker = func(component any) bool { _, ok := component.(*Marker); return ok }
	friend.UnbakerOf = func(tree any) friend.Unbaker {
		if c := gameobject.Service[*Converter](tree.(*gameobject.Tree)); c != nil {
			return insider{c}
		}
		return nil
	}
}

func (c insider) CheckWhole(objects any) error {
	roots, w := objects.([]*gameobject.Object), c.bridge.World()
	saved := map[*gameobject.Object]bool{}
	for _, root := range roots {
		saved[root] = true
		for o := range root.Subtree() {
			if r := c.recordOf(o); r != nil && !w.Locked() {
				c.passOn(r)
			}
			for child := range w.Children(c.bridge.Entity(o)) {
				if c.bridge.Object(child) == nil {
					return fmt.Errorf("%q: its entity has the child %v, which has no object; %s", o, child, useSave)
				}
			}
		}
	}
	for scene, s := range c.scenes {
		// Some of a scene's objects may be written by themselves.
		whole := true
		for o := range c.bridge.Tree().Roots() {
			whole = whole && (saved[o] || o.Scene() != scene)
		}
		emptyScene := !slices.ContainsFunc(roots, func(o *gameobject.Object) bool { return o.Scene() == scene })
		if !whole || emptyScene && len(saved) < len(slices.Collect(c.bridge.Tree().Roots())) {
			continue
		}
		if n := ecs.NewQuery(w, ecs.Sharing(s.mark), ecs.Optional(ecs.With[ecs.Disabled]())).Count(); n > 0 {
			return fmt.Errorf("the scene: %d of its entities have no object; %s", n, useSave)
		}
	}
	return nil
}

func (c insider) PresentComponent(object, component any) (any, error) {
	r := c.recordOf(object.(*gameobject.Object))
	if r == nil || r.find(component) < 0 || c.hasEnded(r) {
		return component, nil
	}
	b, w := &r.baked[r.find(component)], c.bridge.World()
	if b.baker.unbake != nil {
		present, e := b.baker.Value(b.baker.Duplicate(b.address())).Addr().Interface(), r.entity
		if b.shelved != nil { // an unbaker reads from an entity
			w = ecs.NewWorld()
			e = w.Spawn(*b.shelved...)
		}
		b.baker.unbake(w, e, present)
		return present, nil
	}
	if b.baker.keepsUpdating {
		return component, nil
	}
	values := w.Components(r.entity)
	if b.shelved != nil {
		values = append(values, *b.shelved...)
	}
	for _, baked := range c.newTrial().valuesOf(r, []*bakedComponent{b})[0] {
		t := reflect.TypeOf(baked)
		if !slices.Contains(commonTypes, t) && !isSame(reflect.ValueOf(baked), reflect.ValueOf(ofType(values, t))) {
			return nil, fmt.Errorf("its entity has changed the %v that was baked from its %T; give the baker an Unbake, or use the game's Save", t, component)
		}
	}
	return component, nil
}

func (c insider) PresentTransform(object any) any {
	o := object.(*gameobject.Object)
	t, r := o.Transform, c.recordOf(o)
	if r == nil || c.hasEnded(r) {
		return t
	}
	objectSpace, entitySpace := c.spaces(r)
	local, synced := c.places.Local(r.entity), bridge.TransformPart(c.inside.SyncedParts(o))
	moved, _ := local.Rebase(entitySpace, objectSpace) // under a flat parent it goes across as it is
	if synced&bridge.Position == 0 && local.Position != r.given.Position {
		t.Position = moved.Position
	}
	if synced&bridge.Rotation == 0 && local.Rotation != r.given.Rotation {
		t.Rotation = moved.Rotation
	}
	if synced&bridge.Scale == 0 && local.Scale != r.given.Scale {
		t.Scale = moved.Scale
	}
	return t
}
