package convert

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
)

// conversion converts some objects together, all or none. It gives each an
// empty entity, runs the bakers, and changes nothing else until all are done.
type conversion struct {
	*Converter
	world    *ecs.World
	plans    []*plan // parents first
	byObject map[placed]*plan
	owners   ownerIndex
	err      error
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
	isNew    bool // the entity was spawned for this conversion
	// only, if set, is the one type of component to bake.
	only      reflect.Type
	referOnly bool

	values  []any
	waiting []any // components that have a baker, and are in ObjectForm
	record
}

func (c *Converter) newConversion() *conversion {
	return &conversion{Converter: c, world: c.bridge.World(), byObject: map[placed]*plan{}, owners: ownerIndex{of: map[any]*gameobject.Object{}}}
}

func (c *Converter) convert(targets []target) error {
	targets = slices.DeleteFunc(targets, func(t target) bool { return t.object.Destroyed() })
	if err := c.check(targets); err != nil {
		return err
	}
	run := c.newConversion()
	for _, t := range targets {
		run.enlist(t)
	}
	return run.finish()
}

// enlist plans for an object of the tree, unless its entity is on its way out.
func (r *conversion) enlist(t target) *plan {
	p := &plan{target: t, entity: r.bridge.Entity(t.object), scene: t.object.Scene()}
	if p.entity.IsZero() {
		p.entity, p.isNew = r.world.Spawn(), true
	} else if kept := r.recordOf(t.object); kept != nil {
		p.baked = slices.Clone(kept.baked)
	}
	r.byObject[placed{object: t.object}] = p
	if r.world.Alive(p.entity) {
		r.plans = append(r.plans, p)
	}
	return p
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
	if r.err != nil {
		return r.err
	}
	committed = true
	return r.commit()
}

func (r *conversion) bake(p *plan) {
	if p.referOnly {
		return
	}
	for component := range p.object.Components() {
		t := reflect.TypeOf(component)
		b := r.bakers[t]
		if b == nil || b.bake == nil || p.only != nil && p.only != t || p.find(component) >= 0 || !p.object.Enabled(component) {
			continue
		}
		if p.mode == Keep && b.form == ObjectForm {
			p.waiting = append(p.waiting, component)
			continue
		}
		p.baked = append(p.baked, bakedComponent{component: component})
		b.bake(&Baking{r, p, component}, component)
	}
}

// planOf returns the plan for o as seen from another plan, or nil.
func (r *conversion) planOf(o *gameobject.Object, from *plan) *plan {
	if p := r.byObject[placed{o, from.scene}]; p != nil && p.template == from.template {
		return p
	}
	if p := r.byObject[placed{object: o}]; p != nil && p.template == nil {
		return p
	}
	return nil
}

func (r *conversion) entityFor(o *gameobject.Object, from *plan) (ecs.Entity, error) {
	if p := r.planOf(o, from); p != nil {
		return p.entity, nil
	}
	switch e := EntityOf(o); {
	case !e.IsZero() || o.Destroyed():
		return e, nil // a reference to what is gone stays one
	case o.Tree() != r.bridge.Tree():
		return e, fmt.Errorf("it refers to %q, which is not in the tree; hold a template in a gameobject.Prefab", o)
	}
	p := r.enlist(target{o, Keep})
	p.referOnly = true
	return p.entity, nil
}
