package convert

import (
	"errors"
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/layout"
)

// Tag is the component that holds an object's tag, if it had one.
type Tag string

// Layer is the component that holds an object's layer, unless it was 0.
type Layer int

// commit carries the plans out. No hook runs until every entity is complete.
func (r *conversion) commit() (err error) {
	for _, p := range r.plans {
		err = errors.Join(err, r.fill(p))
	}
	for _, p := range r.plans {
		if p.template != nil {
			r.sceneState(p.scene).setPrefab(p.template, r.planOf(p.template, p).entity)
		} else if p.isDoomed() {
			// Before they are linked, so that the children's entities keep their parents.
			r.rescueChildren(p)
		}
	}
	for _, p := range r.plans {
		if p.mode == Keep {
			err = errors.Join(err, r.keep(p))
		}
	}
	for _, p := range slices.Backward(r.plans) { // children first, or they would leave their parents
		if p.isDoomed() {
			r.bridge.Unlink(p.object)
			r.note(p, &record{object: p.object, entity: p.entity, formerParent: p.object.Parent()})
			gameobject.Add(p.object, &became{p.entity})
		}
	}
	for _, p := range r.plans {
		if p.mode == Destroy && !r.hasKeptAncestor(p.entity) {
			r.inScene.Set(p.entity, r.InScene(p.scene))
		}
	}
	for _, p := range r.plans {
		if p.isDoomed() {
			p.object.Destroy()
		}
	}
	return err
}

func (p *plan) isDoomed() bool { return p.mode == Destroy && p.template == nil }

// fill gives the entity its components and its parent.
func (r *conversion) fill(p *plan) error {
	if !p.isNew {
		r.world.SetAny(p.entity, p.values...)
		return nil
	}
	var parent ecs.Entity
	if other := r.planOf(p.object.Parent(), p); other != nil {
		parent = other.entity
	} else if p.template == nil {
		parent = r.bridge.Entity(p.object.Parent())
	}
	if !r.world.Alive(parent) {
		parent = ecs.Entity{}
	}
	components := r.common.of(p, !parent.IsZero())
	if p.mode == Destroy && parent.IsZero() {
		r.common.scene = r.InScene(p.scene)
		components = append(components, view(sceneLayout, &r.common.scene))
	}
	for _, value := range p.values {
		if i := slices.IndexFunc(components, func(other any) bool { return layout.KeyOf(&other) == layout.KeyOf(&value) }); i >= 0 {
			components[i] = value
		} else {
			components = append(components, value)
		}
	}
	if p.entity.IsZero() {
		p.entity = r.world.Spawn(components...)
	} else {
		r.world.SetAny(p.entity, components...)
	}
	if r.common.list = emptied(components); parent.IsZero() {
		return nil
	}
	return r.world.SetParent(p.entity, parent)
}

// commonTypes stay on an entity even if a baker gave their values.
var commonTypes = []reflect.Type{
	reflect.TypeFor[transform.Position](), reflect.TypeFor[transform.Rotation](), reflect.TypeFor[transform.Scale](),
	reflect.TypeFor[transform.LocalToWorld](), reflect.TypeFor[ecs.Name](), reflect.TypeFor[Tag](), reflect.TypeFor[Layer](),
}

func init() {
	for _, t := range append(commonTypes, reflect.TypeFor[InScene]()) {
		_ = ecs.CheckComponent(t) // which makes it known to a restore
	}
	gameobject.New("", &Marker{}, &became{}) // and this does so for components of objects
}

// common holds the components that carry over from any object, so that passing them as interfaces allocates nothing.
type common struct {
	position transform.Position
	rotation transform.Rotation
	scale    transform.Scale
	matrix   transform.LocalToWorld
	name     ecs.Name
	tag      Tag
	layer    Layer
	scene    InScene
	list     []any
}

type typedLayout[T any] struct{ *layout.Layout }

func layoutOf[T any]() typedLayout[T] {
	l := layout.Of(reflect.TypeFor[T]())
	return typedLayout[T]{&l}
}

func view[T any](l typedLayout[T], value *T) any { return l.View(unsafe.Pointer(value)) }

var (
	positionLayout, rotationLayout = layoutOf[transform.Position](), layoutOf[transform.Rotation]()
	scaleLayout, matrixLayout      = layoutOf[transform.Scale](), layoutOf[transform.LocalToWorld]()
	nameLayout, tagLayout          = layoutOf[ecs.Name](), layoutOf[Tag]()
	layerLayout, sceneLayout       = layoutOf[Layer](), layoutOf[InScene]()
)

// of returns p's components, which are good until the next call.
func (c *common) of(p *plan, hasParent bool) []any {
	o := p.object
	local := o.Transform
	if !hasParent && p.template == nil && o.Parent() != nil {
		local, _ = local.Rebase(o.Parent().World(), gameobject.Identity()) // the identity is not flat
	}
	c.position, c.rotation, c.scale = transform.Position(local.Position), transform.Rotation{Angle: local.Rotation}, transform.Scale(local.Scale)
	c.matrix, c.name, c.tag, c.layer = localToWorld(o.World()), ecs.Name(o.Name), Tag(o.Tag), Layer(o.Layer)

	list := append(c.list, view(positionLayout, &c.position), view(rotationLayout, &c.rotation), view(scaleLayout, &c.scale), view(matrixLayout, &c.matrix))
	addIf := func(applies bool, component any) {
		if applies {
			list = append(list, component)
		}
	}
	addIf(o.Name != "", view(nameLayout, &c.name))
	addIf(o.Tag != "", view(tagLayout, &c.tag))
	addIf(o.Layer != 0, view(layerLayout, &c.layer))
	addIf(!o.Active(), ecs.Disabled{})
	addIf(p.template != nil, ecs.Prefab{})
	addIf(p.mode == Keep, bridge.HasObject{}) // now, so that linking moves no row
	return list
}

func localToWorld(m gameobject.Matrix) transform.LocalToWorld {
	return transform.LocalToWorld{A: m.A, B: m.B, C: m.C, D: m.D, TX: m.X, TY: m.Y}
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
		if err := r.bridge.Link(p.object, p.entity); err != nil { // a hook has destroyed the object
			r.world.Despawn(p.entity)
			return err
		}
	}
	kept := p.earlier
	if kept == nil {
		kept = &record{object: p.object, entity: p.entity}
		r.setRecord(kept)
	}
	kept.converted = kept.converted || !p.referOnly && p.only == nil
	r.note(p, kept)
	for _, b := range p.baked {
		p.object.SetSuspended(b.component, !b.baker.keepsUpdating)
	}
	for _, component := range p.waiting {
		r.bridge.PauseSyncs(p.object, component, true)
	}
	return nil
}

// note adds what was baked to a record. A new one is fresh.
func (r *conversion) note(p *plan, to *record) {
	for i := range p.baked {
		p.baked[i].remember()
	}
	if to.baked = append(to.baked, p.baked...); to == p.earlier {
		return
	}
	to.look = lookOf(p.object)
	if r.takeAsItIs(to); p.isNew && !p.referOnly {
		r.freshen(to)
	} else {
		r.watch(to)
	}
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
