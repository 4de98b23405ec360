package rigid

import (
	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/gameobject"
)

// ContactListener is a component that hears when its object's collider begins or
// ceases to touch another. It is called between Update and LateUpdate, once the
// objects are where physics left them.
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
}

func newHerald(b *bridge.Bridge) *herald {
	w := b.World()
	return &herald{b, ecs.ReaderOf[physics.Contact](w), ecs.ReaderOf[physics.Trigger](w), ecs.ReaderOf[physics.Fault](w)}
}

func (h *herald) announce(*ecs.World) {
	for fault := range h.faults.Read() {
		h.bridge.Report(fault)
	}
	for c := range h.contacts.Read() {
		touch := Touch{Began: c.Began, Point: c.Point, Normal: c.Normal, Impulse: c.Impulse}
		tellBoth(h.bridge, c.A, c.B, touch, ContactListener.OnContact)
	}
	for t := range h.triggers.Read() {
		tellBoth(h.bridge, t.Trigger, t.Other, Touch{Began: t.Began}, TriggerListener.OnTrigger)
	}
}

// tellBoth tells b even if a's listener destroys it, so that a bullet and its
// target each hear of their hit.
func tellBoth[L any](in *bridge.Bridge, a, b ecs.Entity, touch Touch, call func(L, *gameobject.Object, Touch)) {
	objectA, objectB := in.Object(a), in.Object(b)
	hearsA, hearsB := hears(objectA), hears(objectB)
	if hearsA {
		touch.Entity, touch.Object = b, objectB
		tell(objectA, touch, call)
	}
	if hearsB {
		touch.Entity, touch.Object, touch.Normal = a, objectA, physics.Vec2{X: -touch.Normal.X, Y: -touch.Normal.Y}
		tell(objectB, touch, call)
	}
}

func hears(o *gameobject.Object) bool { return o != nil && !o.Destroyed() && o.Active() }

func tell[L any](o *gameobject.Object, touch Touch, call func(L, *gameobject.Object, Touch)) {
	for c := range o.Components() {
		if listener, ok := c.(L); ok && o.Enabled(c) {
			call(listener, o, touch)
		}
	}
}
