package rigid

import (
	"reflect"
	"slices"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/gameobject"
)

// ContactListener is a component that hears when its object's collider begins or
// ceases to touch another. It is called between Update and LateUpdate, once the
// objects are where physics left them. It hears a beginning if it is enabled, and
// then also the end, even if it has been disabled or its object is inactive.
type ContactListener interface {
	OnContact(o *gameobject.Object, touch Touch)
}

// TriggerListener is [ContactListener] for overlaps with a trigger. Both the
// trigger's object and the other hear of them.
type TriggerListener interface {
	OnTrigger(o *gameobject.Object, touch Touch)
}

// Touch is a [physics.Contact] or a [physics.Trigger], as one side of it sees it.
type Touch struct {
	// Entity is the other side, and Object its object: nil if it has none, or is gone.
	Entity ecs.Entity
	Object *gameobject.Object
	// Began is false when they part.
	Began bool
	// These are set for a contact that began. Normal leads to the other side.
	Point, Normal physics.Vec2
	Impulse       float64
}

// herald passes the events of physics on to objects.
type herald struct {
	bridge   *bridge.Bridge
	contacts ecs.Reader[physics.Contact]
	triggers ecs.Reader[physics.Trigger]
	faults   ecs.Reader[physics.Fault]
	heard    *heard
}

// heard is the resource that says which types of component wait for the end of each
// touch. It is part of the world, so that a save keeps it.
type heard struct{ by map[side][]string }

// side is a touch as one of its two entities has it.
type side struct {
	own, other ecs.Entity
	trigger    bool
}

func newHerald(b *bridge.Bridge) *herald {
	w := b.World()
	return &herald{b, ecs.ReaderOf[physics.Contact](w), ecs.ReaderOf[physics.Trigger](w), ecs.ReaderOf[physics.Fault](w), ecs.Resource[heard](w)}
}

func (h *herald) announce(*ecs.World) {
	for fault := range h.faults.Read() {
		h.bridge.Report(fault)
	}
	for c := range h.contacts.Read() {
		touch := Touch{Began: c.Began, Point: c.Point, Normal: c.Normal, Impulse: c.Impulse}
		tellBoth(h, side{c.A, c.B, false}, touch, ContactListener.OnContact)
	}
	for t := range h.triggers.Read() {
		tellBoth(h, side{t.Trigger, t.Other, true}, Touch{Began: t.Began}, TriggerListener.OnTrigger)
	}
}

// tellBoth tells the other even if the first's listener destroys it, so that a
// bullet and its target each hear of their hit.
func tellBoth[L any](h *herald, s side, touch Touch, call func(L, *gameobject.Object, Touch)) {
	own, other := h.bridge.Object(s.own), h.bridge.Object(s.other)
	ownHears, otherHears := hearer(own, touch), hearer(other, touch)
	touch.Entity, touch.Object = s.other, other
	tell(h.heard, s, ownHears, touch, call)
	touch.Entity, touch.Object, touch.Normal = s.own, own, physics.Vec2{X: -touch.Normal.X, Y: -touch.Normal.Y}
	tell(h.heard, side{s.other, s.own, s.trigger}, otherHears, touch, call)
}

// hearer returns o if it can hear of a touch, and otherwise nil.
func hearer(o *gameobject.Object, touch Touch) *gameobject.Object {
	if o == nil || o.Destroyed() || touch.Began && !o.Active() {
		return nil
	}
	return o
}

// tell calls each listener once for a beginning and once for its end, though two triggers send both twice.
func tell[L any](h *heard, s side, o *gameobject.Object, touch Touch, call func(L, *gameobject.Object, Touch)) {
	waiting := h.by[s]
	if !touch.Began {
		delete(h.by, s)
	}
	if o == nil {
		return
	}
	for c := range o.Components() {
		hears, ok := c.(L)
		if !ok {
			continue
		}
		name := reflect.TypeOf(c).String()
		switch waits := slices.Contains(waiting, name); {
		case touch.Began && !waits && o.Enabled(c):
			h.add(s, name)
			call(hears, o, touch)
		case !touch.Began && waits:
			call(hears, o, touch)
		}
	}
}

func (h *heard) add(s side, name string) {
	if h.by == nil {
		h.by = map[side][]string{}
	}
	h.by[s] = append(h.by[s], name)
}
