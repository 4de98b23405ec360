package convert

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
)

// passOn gives an entity what was written to its object. Where the entity has
// changed the same field, the write was based on a stale value, and is reported.
func (c *Converter) passOn(r *record) {
	if !r.mayHaveChanged() || c.hasEnded(r) {
		return
	}
	if c.isRebakeDue(r) {
		c.rebake(r)
	}
	if lookOf(r.object) != r.look {
		c.passOnLook(r)
	}
}

// follows reports whether writes to a component are for its entity. Those of its own Update are not.
func (r *record) follows(b *bakedComponent) bool {
	return b.shelved == nil && (!b.baker.keepsUpdating || r.fresh && !r.updated)
}

func (c *Converter) isRebakeDue(r *record) (due bool) {
	for i := range r.baked {
		switch b := &r.baked[i]; {
		case !b.wasWritten() || b.shelved != nil:
		case !r.follows(b):
			b.remember()
		default:
			if !r.fresh { // what a sync copies is the sync's affair
				c.inside.CopySynced(r.object, b.component, b.shadow)
			}
			due = due || b.wasWritten()
		}
	}
	// A baker may have read the transform.
	return due || r.fresh && !r.updated && r.formerParent == nil && r.object.Transform != r.look.Transform
}

// rebake runs the bakers on the object as it was and as it is, and gives the entity the difference.
func (c *Converter) rebake(r *record) {
	var due []*bakedComponent
	for i := range r.baked {
		// One fresh component's baker may have read another.
		if b := &r.baked[i]; r.follows(b) && (b.wasWritten() || r.fresh && r.formerParent == nil) {
			due = append(due, b)
		}
	}
	var before, after [][]any
	var err error
	c.tree.Lend([]*gameobject.Object{r.object}, func() {
		before = c.bakeAsItWas(r, due)
		run := c.newConversion()
		after = run.valuesOf(r, due)
		err = run.finish()
		for i := 0; err == nil && i < len(due); i++ {
			c.merge(r, due[i], before[i], after[i], func() []any { return c.bakeAsItWas(r, due)[i] })
		}
	})
	c.bridge.Report(err)
	for _, b := range due {
		b.remember()
	}
}

func (c *Converter) bakeAsItWas(r *record, due []*bakedComponent) [][]any {
	swap := func() {
		for _, b := range due {
			if b.shadow != nil {
				now := b.baker.Duplicate(b.address())
				b.baker.Copy(b.address(), b.shadow)
				b.shadow = now
			}
		}
		if r.fresh {
			r.object.Transform, r.look.Transform = r.look.Transform, r.object.Transform
		}
	}
	swap()
	defer swap()
	return c.newTrial().valuesOf(r, due)
}

// valuesOf returns what the baker of each component adds, and gives it to no entity.
func (run *conversion) valuesOf(r *record, components []*bakedComponent) [][]any {
	values := make([][]any, len(components))
	for i, b := range components {
		p := &plan{target: target{r.object, Keep}, entity: r.entity, scene: r.object.Scene()}
		if r.object.Destroyed() {
			p.scene = run.sceneOfEntity(r.entity)
		}
		run.bakeComponent(p, b.component, b.baker)
		values[i] = p.values
	}
	return values
}

func ofType(values []any, t reflect.Type) any {
	if i := slices.IndexFunc(values, func(v any) bool { return reflect.TypeOf(v) == t }); i >= 0 {
		return values[i]
	}
	return nil
}

// merge gives the entity the fields in which one baker's values differ from before.
func (c *Converter) merge(r *record, b *bakedComponent, before, after []any, beforeAgain func() []any) {
	w := c.bridge.World()
	present := w.Components(r.entity)
	for _, value := range after {
		t := reflect.TypeOf(value)
		old, current := ofType(before, t), ofType(present, t)
		switch {
		case old == nil:
			w.SetAny(r.entity, value)
			if !slices.Contains(b.types, t) {
				b.types = append(slices.Clip(b.types), t)
			}
		case isSame(reflect.ValueOf(old), reflect.ValueOf(value)):
			continue
		case current == nil:
			c.reportLost(r, b.component, t.String())
		default:
			m := merger{force: r.fresh}
			merged := addressable(reflect.ValueOf(current))
			m.merge(merged, addressable(reflect.ValueOf(old)), addressable(reflect.ValueOf(value)), t.String())
			// A baker that draws random numbers differs from itself, whatever was written.
			if m.lost != "" && !isSame(reflect.ValueOf(old), reflect.ValueOf(ofType(beforeAgain(), t))) {
				continue
			}
			if w.SetAny(r.entity, merged.Interface()); m.lost != "" {
				c.reportLost(r, b.component, m.lost)
			}
		}
		c.watch(r)
	}
	for _, old := range before {
		if t := reflect.TypeOf(old); ofType(after, t) == nil && !slices.Contains(commonTypes, t) {
			w.RemoveAny(r.entity, t)
			b.types = slices.DeleteFunc(slices.Clone(b.types), func(other reflect.Type) bool { return other == t })
		}
	}
}

func (c *Converter) reportLost(r *record, written any, field string) {
	c.bridge.Report(fmt.Errorf("convert: the %T of %q was written after it was baked, and entity %v has changed %s too, so the write is lost; write that instead, or declare a sync",
		written, r.object, r.entity, field))
}

func (c *Converter) passOnLook(r *record) {
	now, was := lookOf(r.object), r.look
	r.look = now
	setUnlessZero(c, r, ecs.Name(was.Name), ecs.Name(now.Name))
	setUnlessZero(c, r, Tag(was.Tag), Tag(now.Tag))
	setUnlessZero(c, r, Layer(was.Layer), Layer(now.Layer))

	var changed bridge.TransformPart
	for part, differs := range [...]bool{
		isNew(was.Transform.Position, now.Transform.Position), isNew(was.Transform.Rotation, now.Transform.Rotation), isNew(was.Transform.Scale, now.Transform.Scale),
	} {
		if differs {
			changed |= 1 << part
		}
	}
	if !r.fresh {
		changed &^= bridge.TransformPart(c.inside.SyncedParts(r.object))
	}
	if changed != 0 {
		c.place(r, changed)
	}
}

// isNew is != for values that may hold a NaN, which is no change from itself.
func isNew[T comparable](was, now T) bool { return was != now && (was == was || now == now) } //nolint:staticcheck // the NaN test

func setUnlessZero[T comparable](c *Converter, r *record, was, now T) {
	var zero T
	switch {
	case was == now:
	case now == zero:
		ecs.StoreOf[T](c.bridge.World()).Remove(r.entity)
	default:
		ecs.StoreOf[T](c.bridge.World()).Set(r.entity, now)
	}
}

// spaces returns what the transforms of an object and of its entity are relative to.
func (c *Converter) spaces(r *record) (object, entity gameobject.Matrix) {
	parent, entityParent := r.object.Parent(), c.bridge.World().Parent(r.entity)
	if r.object.Destroyed() {
		parent = r.formerParent
	}
	if entity = c.places.InWorld(entityParent); !entityParent.IsZero() && EntityOf(parent) == entityParent {
		return entity, entity
	}
	return parent.World(), entity
}

func (c *Converter) place(r *record, parts bridge.TransformPart) {
	objectSpace, entitySpace := c.spaces(r)
	want, _ := r.object.Transform.Rebase(objectSpace, entitySpace) // under a flat parent it goes across as it is
	have, w := c.places.Local(r.entity), c.bridge.World()
	if parts&bridge.Position != 0 && mayPlace(c, r, &r.given.Position, have.Position, want.Position, "transform.Position") {
		ecs.StoreOf[transform.Position](w).Set(r.entity, transform.Position(want.Position))
	}
	if parts&bridge.Rotation != 0 && mayPlace(c, r, &r.given.Rotation, have.Rotation, want.Rotation, "transform.Rotation") {
		ecs.StoreOf[transform.Rotation](w).Set(r.entity, transform.Rotation{Angle: want.Rotation})
	}
	if parts&bridge.Scale != 0 && mayPlace(c, r, &r.given.Scale, have.Scale, want.Scale, "transform.Scale") {
		ecs.StoreOf[transform.Scale](w).Set(r.entity, transform.Scale(want.Scale))
	}
	if matrices := ecs.StoreOf[transform.LocalToWorld](w); r.fresh && matrices.Has(r.entity) {
		*matrices.Edit(r.entity) = localToWorld(c.places.InWorld(r.entity))
	}
	if r.fresh {
		c.inside.ExcuseTransform(r.object)
	} else {
		c.watch(r)
	}
}

func mayPlace[T comparable](c *Converter, r *record, given *T, have, want T, name string) bool {
	if !r.fresh && isNew(*given, have) && isNew(have, want) {
		c.reportLost(r, &r.object.Transform, name)
		return false
	}
	*given = want
	return true
}
