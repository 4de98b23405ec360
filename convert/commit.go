package convert

import (
	"errors"
	"reflect"
	"slices"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
)

// Tag is the component that holds an object's tag, if it had one.
type Tag string

// Layer is the component that holds an object's layer, unless it was 0.
type Layer int

// commit carries the plans out. No hook runs until every entity is complete.
func (r *conversion) commit() error {
	var faults []error
	for _, p := range r.plans {
		faults = append(faults, r.fill(p))
	}
	var doomed []*plan
	for _, p := range r.plans {
		switch {
		case p.template != nil:
			r.sceneState(p.scene).prefabs[p.template] = r.planOf(p.template, p).entity
		case p.mode == Destroy:
			doomed = append(doomed, p)
		}
	}
	// Before they are linked, so that the children's entities keep their parents.
	for _, p := range doomed {
		r.rescueChildren(p)
	}
	for _, p := range r.plans {
		if p.mode == Keep {
			faults = append(faults, r.keep(p))
		}
	}
	for _, p := range slices.Backward(doomed) { // children first, or they would leave their parents
		r.bridge.Unlink(p.object)
		gameobject.Add(p.object, &became{p.entity})
	}
	for _, p := range r.plans {
		if p.mode == Destroy && !r.hasKeptAncestor(p.entity) {
			r.world.SetAny(p.entity, r.InScene(p.scene))
		}
	}
	for _, p := range doomed {
		p.object.Destroy()
	}
	return errors.Join(faults...)
}

// fill gives the entity its components and its parent.
func (r *conversion) fill(p *plan) error {
	var parent ecs.Entity
	if other := r.planOf(p.object.Parent(), p); other != nil {
		parent = other.entity
	} else if p.template == nil {
		parent = r.bridge.Entity(p.object.Parent())
	}
	if !r.world.Alive(parent) {
		parent = ecs.Entity{}
	}
	if p.isNew {
		r.world.SetAny(p.entity, common(p, !parent.IsZero())...)
	}
	r.world.SetAny(p.entity, p.values...)
	if !p.isNew {
		return nil
	}
	return r.world.SetParent(p.entity, parent)
}

// commonTypes stay on an entity even if a baker gave their values.
var commonTypes = []reflect.Type{
	reflect.TypeFor[transform.Position](), reflect.TypeFor[transform.Rotation](), reflect.TypeFor[transform.Scale](),
	reflect.TypeFor[transform.LocalToWorld](), reflect.TypeFor[ecs.Name](), reflect.TypeFor[Tag](), reflect.TypeFor[Layer](),
}

// common returns the components that carry over from any object.
func common(p *plan, hasParent bool) []any {
	o := p.object
	local, world := o.Transform, o.World()
	if !hasParent && p.template == nil {
		local, _ = local.Rebase(o.Parent().World(), gameobject.Identity()) // the identity is not flat
	}
	components := []any{
		transform.Position(local.Position), transform.Rotation{Angle: local.Rotation}, transform.Scale(local.Scale),
		transform.LocalToWorld{A: world.A, B: world.B, C: world.C, D: world.D, TX: world.X, TY: world.Y},
	}
	for _, optional := range []struct {
		component any
		applies   bool
	}{
		{ecs.Name(o.Name), o.Name != ""},
		{Tag(o.Tag), o.Tag != ""},
		{Layer(o.Layer), o.Layer != 0},
		{ecs.Disabled{}, !o.Active()},
		{ecs.Prefab{}, p.template != nil},
	} {
		if optional.applies {
			components = append(components, optional.component)
		}
	}
	return components
}

// hasKeptAncestor reports whether e will end with an object, which may leave
// its scene, and so needs no InScene.
func (r *conversion) hasKeptAncestor(e ecs.Entity) bool {
	for !e.IsZero() && r.bridge.Object(e) == nil {
		e = r.world.Parent(e)
	}
	return !e.IsZero()
}

func (r *conversion) keep(p *plan) error {
	if p.isNew {
		if err := r.bridge.Link(p.object, p.entity); err != nil {
			return err
		}
	}
	r.kept[p.object] = &record{p.entity, p.baked}
	for _, b := range p.baked {
		p.object.SetSuspended(b.component, !r.bakers[reflect.TypeOf(b.component)].keepsUpdating)
	}
	for _, component := range p.waiting {
		r.bridge.PauseSyncs(p.object, component, true)
	}
	return nil
}

// rescueChildren moves the children that are to stay objects out from under
// one that is about to be destroyed.
func (r *conversion) rescueChildren(p *plan) {
	refuge := p.object
	for other := p; other != nil && other.mode == Destroy; other = r.planOf(refuge, p) {
		refuge = refuge.Parent()
	}
	for child := range p.object.Children() {
		if other := r.planOf(child, p); other != nil && other.mode == Destroy {
			continue
		}
		if !child.Active() && (refuge == nil || refuge.Active()) {
			child.SetActive(false)
		}
		if child.SetParentInPlace(refuge) != nil {
			_ = child.SetParent(refuge) // it is flat, which is all that can go wrong
		}
	}
}
