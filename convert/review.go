package convert

import (
	"reflect"
	"slices"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/friend"
)

// Baking copies, so a later write to an object would be lost. The converter
// therefore compares objects with what they were, and passes changes on. Looking
// at every object in every frame would cost as much as updating them, so it looks
// at those that are likely to be written, and at a few of the others in turn.

const (
	auditedPerFrame = 16
	// scannedPerFrame bounds the search for them among entities that have no object.
	scannedPerFrame = 4096
)

// reviews is what the converter has to look at.
type reviews struct {
	fresh    []*record
	watched  []*record // each frame
	switched []*record // a baked component was enabled or disabled
	audited  int       // the index in kept that the audit has reached
	// unbaked may have a component that does nothing unless it is baked.
	unbaked []*gameobject.Object
	// requests counts the conversions that wait for the end of the frame.
	requests int
}

// appendPruned is append for a list that a frame would empty, so that it stays short if none comes.
func appendPruned[T any](list []T, item T, isGone func(T) bool) []T {
	if len(list) == cap(list) {
		list = slices.DeleteFunc(list, isGone)
		list = slices.Grow(list, len(list))
	}
	return append(list, item)
}

func (c *Converter) hasEnded(r *record) bool { return !c.bridge.World().Alive(r.entity) }

func (c *Converter) freshen(r *record) {
	if !r.fresh {
		r.fresh, c.fresh = true, appendPruned(c.fresh, r, c.hasEnded)
	}
}

func (c *Converter) watch(r *record) {
	if !r.watched && !r.object.Destroyed() {
		r.watched, c.watched = true, append(c.watched, r)
	}
}

func (c insider) Review(at friend.Moment) {
	for _, r := range c.switched {
		c.followSwitches(r)
	}
	c.switched = nil
	c.reviewFresh()
	switch at {
	case friend.FrameStart:
		for _, r := range c.fresh {
			r.updated = true
		}
	case friend.OnDemand:
		suspects := c.unbaked
		c.unbaked = nil // baking may add to it
		suspects = slices.DeleteFunc(suspects, c.bakeGained)
		c.unbaked = append(suspects, c.unbaked...)
	case friend.BeforeSimulation:
		suspects := c.unbaked
		c.unbaked = nil
		c.checkUnbaked(suspects, c.requests == 0)
		c.reviewWatched()
		c.audit()
		for _, r := range c.fresh {
			if r.fresh = false; !r.entity.IsZero() && r.isLikelyWritten() {
				c.watch(r)
			}
		}
		c.fresh = slices.Delete(c.fresh, 0, len(c.fresh))
	}
}

func (c *Converter) reviewFresh() {
	var written []*record
	for _, r := range c.fresh {
		if r.mayHaveChanged() {
			written = append(written, r)
		}
	}
	for _, r := range written {
		c.passOn(r)
	}
}

func (r *record) mayHaveChanged() bool {
	for i := range r.baked {
		if r.baked[i].wasWritten() {
			return true
		}
	}
	return lookOf(r.object) != r.look
}

// isLikelyWritten reports whether an object still runs code of its own, or is linked only because others refer to it.
func (r *record) isLikelyWritten() bool {
	for component := range r.object.Components() {
		switch component.(type) {
		case gameobject.LateUpdater:
			return true
		case gameobject.Updater, gameobject.FixedUpdater:
			if !r.object.Suspended(component) {
				return true
			}
		}
	}
	return len(r.baked) == 0
}

func (c *Converter) reviewWatched() {
	c.watched = slices.DeleteFunc(c.watched, func(r *record) bool { return r.entity.IsZero() })
	for _, r := range c.watched {
		if !r.fresh {
			c.passOn(r)
		}
	}
}

func (c *Converter) audit() {
	for len(c.kept) > 0 && c.kept[len(c.kept)-1] == nil { // so that a restored game goes the same way round
		c.kept = c.kept[:len(c.kept)-1]
	}
	left := auditedPerFrame
	for n := min(len(c.kept), scannedPerFrame); n > 0 && left > 0; n-- {
		if c.audited++; c.audited >= len(c.kept) {
			c.audited = 0
		}
		if r := c.kept[c.audited]; r != nil && !r.watched && !r.fresh {
			left--
			c.passOn(r)
		}
	}
}

// followSwitches takes off the entity what was baked from disabled components, and gives it back to enabled ones.
func (c *Converter) followSwitches(r *record) {
	if c.hasEnded(r) || r.object.Destroyed() {
		return
	}
	w := c.bridge.World()
	for i := range r.baked {
		switch b := &r.baked[i]; {
		case r.object.Enabled(b.component):
			c.unshelve(r, b)
		case b.shelved == nil:
			values := slices.DeleteFunc(w.Components(r.entity), func(value any) bool {
				t := reflect.TypeOf(value)
				return !slices.Contains(b.types, t) || slices.Contains(commonTypes, t)
			})
			for _, value := range values {
				w.RemoveAny(r.entity, reflect.TypeOf(value))
			}
			b.shelved = &values
		}
	}
}

func (c *Converter) unshelve(r *record, b *bakedComponent) {
	if b.shelved != nil {
		c.bridge.World().SetAny(r.entity, *b.shelved...)
		b.shelved = nil
	}
}

// placer is the bridge's view of entities' transforms.
type placer interface {
	Local(e ecs.Entity) gameobject.Transform
	InWorld(e ecs.Entity) gameobject.Matrix
}
