package engine

import (
	"slices"

	"github.com/molt/molt/ecs/internal/geom"
)

// sense finds the triggers that were touched anywhere along the way that their items went.
func (e *Engine) sense(job int) {
	r := &e.regions[job]
	for _, item := range r.exposed {
		r.nearby = e.scenery.Search(r.nearby[:0], SweptBox(&item.Hull, e.travel(item), 0))
		for _, other := range r.nearby {
			if (item.Trigger || other.Trigger) && mayMeet(item, other) {
				r.sensing = append(r.sensing, [2]*Item{item, other})
			}
		}
	}
	for _, pair := range r.sensing {
		a, b := inOrder(pair[0], pair[1])
		if _, touched := geom.Cast(&a.Hull, &b.Hull, e.travel(b).Sub(e.travel(a))); touched {
			e.overlap(r, a, b)
			e.overlap(r, b, a)
		}
	}
}

func (e *Engine) overlap(r *region, trigger, other *Item) {
	if !trigger.Trigger {
		return
	}
	r.overlaps = append(r.overlaps, Pair{A: trigger.Entity, B: other.Entity, Touching: true, Trigger: true})
	if !e.last.find(trigger.Entity, other.Entity, true, &r.guess).Touching {
		r.changes = append(r.changes, Change{A: trigger.Entity, B: other.Entity, Began: true, Trigger: true})
	}
}

// travel returns how far an item went. One that is carried went with its carrier, which a wall may have stopped.
func (e *Engine) travel(item *Item) geom.Vec {
	if !item.carried() {
		return moved(e.solver.Motion(int(e.slot(item))))
	}
	carrier := e.carrierOf(item)
	if carrier == nil {
		return geom.Vec{}
	}
	motion, arm := e.solver.Motion(int(carrier.rank)), item.Hull.Center.Sub(carrier.Hull.Center)
	return moved(motion).Add(arm.Turn(geom.Axis(float64(motion.Turned))).Sub(arm))
}

// carrierOf returns nil if the carrier is at fault.
func (e *Engine) carrierOf(item *Item) *Item {
	if index := item.Carrier.Index(); index < len(e.byEntity) && int(e.byEntity[index]) < len(e.Items) {
		if found := &e.Items[e.byEntity[index]]; found.Entity == item.Carrier && found.rank != unranked {
			return found
		}
	}
	return nil
}

// indexCarriers leaves stale entries, since clearing them would cost as much as there are entities.
func (e *Engine) indexCarriers() {
	if !slices.ContainsFunc(e.roles, func(r role) bool { return r.carried }) {
		return
	}
	for i := range e.Items {
		if item := &e.Items[i]; item.rank != unranked {
			index := item.Entity.Index()
			e.byEntity = append(e.byEntity, make([]int32, max(index+1-len(e.byEntity), 0))...)
			e.byEntity[index] = int32(i)
		}
	}
}
