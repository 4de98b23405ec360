package convert

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
)

// record is what became of an object, and what the object was like when its
// entity last heard of it. One that was destroyed has a record while it is fresh.
type record struct {
	object *gameobject.Object
	entity ecs.Entity // zero once the link has ended
	baked  []bakedComponent

	look  look
	given gameobject.Transform // what the entity had then
	// formerParent is the parent of an object that was destroyed.
	formerParent *gameobject.Object

	// converted is false for an object that is only referred to, or was linked by hand.
	converted bool
	// fresh lasts until the systems first run. Until then any write counts as made before baking.
	fresh bool
	// updated says that a frame has begun, in which components that keep updating do so.
	updated bool
	watched bool
}

// look is what an object has apart from its components.
type look struct {
	Transform gameobject.Transform
	Name, Tag string
	Layer     int
}

func lookOf(o *gameobject.Object) look { return look{o.Transform, o.Name, o.Tag, o.Layer} }

type bakedComponent struct {
	component any
	baker     *baker
	types     []reflect.Type // that its baker added; never changed in place
	shadow    unsafe.Pointer // a copy of the component
	// shelved holds the entity's values of those types while the component is disabled.
	shelved *[]any
}

func (b *bakedComponent) address() unsafe.Pointer {
	return reflect.ValueOf(b.component).UnsafePointer()
}

func (b *bakedComponent) remember() {
	switch {
	case b.baker.Size == 0:
	case b.shadow == nil:
		b.shadow = b.baker.shadows.clone(&b.baker.Layout, b.address())
	default:
		b.baker.Copy(b.shadow, b.address())
	}
}

// wasWritten may also be true of a component that was given an equal value.
func (b *bakedComponent) wasWritten() bool {
	size := b.baker.Size
	return size > 0 && unsafe.String((*byte)(b.shadow), size) != unsafe.String((*byte)(b.address()), size)
}

func (r *record) find(component any) int {
	return slices.IndexFunc(r.baked, func(b bakedComponent) bool { return b.component == component })
}

// recordOf returns the record of an object that is linked, or nil.
func (c *Converter) recordOf(o *gameobject.Object) *record {
	if e := c.bridge.Entity(o); !e.IsZero() && e.Index() < len(c.kept) {
		return c.kept[e.Index()]
	}
	return nil
}

func (c *Converter) setRecord(r *record) {
	if missing := r.entity.Index() + 1 - len(c.kept); missing > 0 {
		c.kept = append(c.kept, make([]*record, missing)...)
	}
	c.kept[r.entity.Index()] = r
}

func (c insider) Unlinked(index int) {
	if index < len(c.kept) && c.kept[index] != nil {
		c.kept[index].entity, c.kept[index] = ecs.Entity{}, nil
	}
}

// takeAsItIs makes the places of an object and its entity those that later writes are measured from.
func (c *Converter) takeAsItIs(r *record) {
	r.look.Transform, r.given = r.object.Transform, c.places.Local(r.entity)
}

// forget takes what was baked from a component off its object's entity.
func (c *Converter) forget(o *gameobject.Object, component any) {
	r := c.recordOf(o)
	if r == nil {
		return
	}
	if !r.fresh && c.inside.SyncedParts(o) != 0 { // the syncs may end here
		c.soon(func() { c.takeAsItIs(r) })
	}
	i := r.find(component)
	if i < 0 {
		return
	}
	e, types := r.entity, r.baked[i].types
	r.baked = slices.Delete(r.baked, i, i+1)
	c.soon(func() {
		for _, t := range types {
			if !slices.Contains(commonTypes, t) {
				c.bridge.World().RemoveAny(e, t)
			}
		}
	})
}
