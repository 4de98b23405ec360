package convert

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
)

// conversion converts some objects together, all or none. It runs the bakers,
// and changes nothing but for spawning empty entities until all are done.
type conversion struct {
	*Converter
	world *ecs.World
	// trial runs the bakers only to see what they give, or whether they fail.
	trial bool
	plans []*plan // parents first
	// spawned is how many of the plans are known to have their entity. One that no
	// baker refers to gets it last, with all its components at once.
	spawned  int
	byObject map[placed]*plan // filled as it is needed
	indexed  int
	near     ownerIndex
	baking   Baking
	err      error

	spare  []*plan
	common common
}

// placed tells apart the copies of a template that are baked for different scenes.
type placed struct {
	object *gameobject.Object
	scene  *gameobject.Scene // nil unless the object is a template
}

// plan is what one object will become.
type plan struct {
	target
	entity ecs.Entity
	scene  *gameobject.Scene
	// template is the root of the prefab that the object is part of, if any.
	template *gameobject.Object
	isNew    bool // the entity is spawned for this conversion
	// only, if set, is the one type of component to bake.
	only      reflect.Type
	referOnly bool

	values  []any
	earlier *record // of an object that is baked again
	baked   []bakedComponent
	types   []reflect.Type // that the running baker has added
	waiting []any          // components that have a baker, and are in ObjectForm
}

// newConversion reuses the last one's memory, since most conversions are of one object.
func (c *Converter) newConversion() *conversion {
	r := c.spare
	if c.spare = nil; r == nil {
		r = &conversion{Converter: c}
	}
	r.world = c.bridge.World()
	return r
}

func (c *Converter) newTrial() *conversion {
	return &conversion{Converter: c, world: c.bridge.World(), trial: true}
}

func (r *conversion) recycle() {
	const mostKept = 16
	if len(r.plans) > mostKept {
		return
	}
	for _, p := range r.plans {
		*p = plan{values: emptied(p.values), baked: emptied(p.baked), types: p.types[:0]}
	}
	r.spare, r.plans = append(r.spare, r.plans...), r.plans[:0]
	r.spawned, r.byObject, r.indexed, r.near, r.baking, r.err = 0, nil, 0, ownerIndex{}, Baking{}, nil
	r.Converter.spare = r
}

func emptied[T any](s []T) []T {
	clear(s)
	return s[:0]
}

func (r *conversion) newPlan(t target, scene *gameobject.Scene) *plan {
	var p *plan
	if last := len(r.spare) - 1; last >= 0 {
		p, r.spare = r.spare[last], r.spare[:last]
	} else {
		p = &plan{}
	}
	p.target, p.scene, r.plans = t, scene, append(r.plans, p)
	return p
}

func (c *Converter) convert(targets []target) error {
	return c.newConversion().convert(targets)
}

func (r *conversion) convert(targets []target) error {
	targets = slices.DeleteFunc(targets, func(t target) bool { return t.object.Destroyed() })
	if err := r.check(targets); err != nil {
		return err
	}
	for _, t := range targets {
		r.enlist(t)
	}
	return r.finish()
}

// enlist plans for an object of the tree, unless its entity is on its way out.
func (r *conversion) enlist(t target) *plan {
	e := r.bridge.Entity(t.object)
	if !e.IsZero() && !r.world.Alive(e) {
		return &plan{}
	}
	p := r.newPlan(t, t.object.Scene())
	if p.entity, p.isNew = e, e.IsZero(); !p.isNew {
		p.earlier = r.recordOf(t.object)
	}
	return p
}

// spawnAll gives every plan its entity, in order.
func (r *conversion) spawnAll() {
	for ; r.spawned < len(r.plans) && !r.trial; r.spawned++ {
		if p := r.plans[r.spawned]; p.isNew {
			p.entity = r.world.Spawn()
		}
	}
}

func (r *conversion) finish() error {
	committed := false
	defer func() {
		for _, p := range r.plans {
			if !committed && p.isNew { // also if a baker panics
				r.world.Despawn(p.entity)
			}
		}
	}()
	// Bakers add plans, for prefabs and for objects that they refer to.
	for i := 0; i < len(r.plans) && r.err == nil; i++ {
		r.bake(r.plans[i])
	}
	if r.err != nil || r.trial {
		return r.err
	}
	committed = true
	err := r.commit()
	r.recycle()
	return err
}

func (r *conversion) bake(p *plan) {
	if p.referOnly {
		return
	}
	for component := range p.object.Components() {
		t := reflect.TypeOf(component)
		b := r.bakers[t]
		switch {
		case b == nil || b.bake == nil || p.only != nil && p.only != t || !p.object.Enabled(component):
		case p.earlier != nil && p.earlier.find(component) >= 0:
		case p.mode == Keep && b.form == ObjectForm:
			p.waiting = append(p.waiting, component)
		default:
			r.bakeComponent(p, component, b)
		}
	}
}

func (r *conversion) bakeComponent(p *plan, component any, b *baker) {
	r.baking, p.types = Baking{r, p, component, b}, p.types[:0]
	b.bake(&r.baking, component)
	if !slices.Equal(b.lastTypes, p.types) {
		b.lastTypes = slices.Clone(p.types)
	}
	p.baked = append(p.baked, bakedComponent{component: component, baker: b, types: b.lastTypes})
}

// planFor returns the plan for an object of the tree, or for a template's copy in a scene.
func (r *conversion) planFor(key placed, template bool) *plan {
	const fewPlans = 8
	keyOf := func(p *plan) placed {
		if p.template == nil {
			return placed{object: p.object}
		}
		return placed{p.object, p.scene}
	}
	var found *plan
	if len(r.plans) > fewPlans {
		if r.byObject == nil {
			r.byObject = make(map[placed]*plan, len(r.plans))
		}
		for ; r.indexed < len(r.plans); r.indexed++ {
			r.byObject[keyOf(r.plans[r.indexed])] = r.plans[r.indexed]
		}
		found = r.byObject[key]
	} else if i := slices.IndexFunc(r.plans, func(p *plan) bool { return keyOf(p) == key }); i >= 0 {
		found = r.plans[i]
	}
	if found == nil || (found.template != nil) != template {
		return nil
	}
	return found
}

// planOf returns the plan for o as seen from another plan, or nil.
func (r *conversion) planOf(o *gameobject.Object, from *plan) *plan {
	if o == nil {
		return nil
	}
	if from.template != nil {
		if p := r.planFor(placed{o, from.scene}, true); p != nil && p.template == from.template {
			return p
		}
	}
	return r.planFor(placed{object: o}, false)
}

func (r *conversion) entityFor(o *gameobject.Object, from *plan) (ecs.Entity, error) {
	p := r.planOf(o, from)
	if p == nil {
		switch e := EntityOf(o); {
		case !e.IsZero() || o.Destroyed():
			return e, nil // a reference to what is gone stays one
		case o.Tree() != r.bridge.Tree():
			return e, fmt.Errorf("it refers to %q, which is not in the tree; hold a template in a gameobject.Prefab", o)
		}
		p = r.enlist(target{o, Keep})
		p.referOnly = true
	}
	r.spawnAll()
	return p.entity, nil
}
