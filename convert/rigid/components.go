package rigid

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/convert"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/friend"
)

// Collider makes an object solid; its fields are those of [physics.Collider]. A
// kept object owns them, and may change them or disable the component at any
// time. Without a [Body] it owns its transform too.
type Collider physics.Collider

// OnEnable has the object's entity follow the collider.
func (c *Collider) OnEnable(o *gameobject.Object) {
	b := bridge.Of(o)
	follow := func() bool {
		e := b.Entity(o)
		if w := b.World(); !w.Alive(e) || w.Locked() {
			return false
		}
		b.World().SetAny(e, authored{})
		// Paused, the Collider's transform sync runs from the object, and gives way to a Body's.
		b.PauseSyncs(o, c, true)
		return true
	}
	if !follow() {
		b.Between(func() { follow() })
	}
}

// Start reports an object that was not converted.
func (c *Collider) Start(o *gameobject.Object) {
	c.OnEnable(o) // it may have been converted since
	expectBaked[authored](o, c)
}

// baked shares no memory with c.
func (c *Collider) baked() physics.Collider {
	baked := physics.Collider(*c)
	baked.Shape.Points = slices.Clone(c.Shape.Points)
	return baked
}

// Body makes physics move an object. Its fields say how the body starts; after
// baking, the entity owns it and the object's position and rotation. Reach it
// with [BodyOf]. While it is disabled, the object owns its transform.
type Body struct {
	// Mass is spread evenly over the object's Collider. Zero means 1.
	Mass float64
	// Kinematic makes it keep its velocity, whatever pushes it.
	Kinematic bool
	// LockX, LockY and LockRotation each keep forces and contacts from moving it that way.
	LockX, LockY, LockRotation bool
	// These are as in [physics.Body].
	Velocity                   physics.Vec2
	Spin, Damping, SpinDamping float64
}

// Start reports an object that was not converted.
func (b *Body) Start(o *gameobject.Object) { expectBaked[physics.Body](o, b) }

var errNoInertia = errors.New("a dynamic body that may turn needs a rigid.Collider to give it its inertia; add one, or set LockRotation")

func bakeBody(baking *convert.Baking, b *Body) {
	var body physics.Body
	switch o, mass := baking.Object(), cmp.Or(b.Mass, 1); {
	case !(mass > 0):
		baking.Fail(fmt.Errorf("its Mass is %v; make it positive", mass))
	case b.Kinematic:
	case b.LockRotation:
		body.InverseMass = physics.Vec2{X: 1 / mass, Y: 1 / mass}
	case gameobject.Get[*Collider](o) == nil:
		baking.Fail(errNoInertia)
	default:
		body = physics.Dynamic(gameobject.Get[*Collider](o).Shape.Scaled(worldScale(o)), mass)
	}
	if b.LockX {
		body.InverseMass.X = 0
	}
	if b.LockY {
		body.InverseMass.Y = 0
	}
	body.Velocity, body.Spin, body.Damping, body.SpinDamping = b.Velocity, b.Spin, b.Damping, b.SpinDamping
	baking.Add(body)
}

// unbakeBody leaves the mass as it was written unless the body's has changed, since dividing twice may round.
func unbakeBody(w *ecs.World, e ecs.Entity, b *Body) {
	bodies := ecs.LookupOf[physics.Body](w)
	if !bodies.Has(e) {
		return
	}
	body := bodies.Get(e)
	b.Velocity, b.Spin, b.Damping, b.SpinDamping = body.Velocity, body.Spin, body.Damping, body.SpinDamping
	inverse := max(body.InverseMass.X, body.InverseMass.Y)
	if b.Kinematic = inverse == 0 && body.InverseInertia == 0 && (b.Kinematic || !b.LockX || !b.LockY); b.Kinematic {
		return
	}
	b.LockX, b.LockY, b.LockRotation = body.InverseMass.X == 0, body.InverseMass.Y == 0, body.InverseInertia == 0
	if inverse != 0 && inverse != 1/cmp.Or(b.Mass, 1) {
		b.Mass = 1 / inverse
	}
}

// worldScale needs no sines, whose last bit would depend on the platform.
func worldScale(o *gameobject.Object) physics.Vec2 {
	scale := physics.Vec2{X: 1, Y: 1}
	for ; o != nil; o = o.Parent() {
		scale = physics.Vec2{X: scale.X * o.Transform.Scale.X, Y: scale.Y * o.Transform.Scale.Y}
	}
	return scale
}

// GravityScale multiplies the gravity on its object's [Body]. It bakes to a [physics.GravityScale].
type GravityScale struct{ Scale float64 }

// OneWay makes its object's [Collider] solid from one side only. It bakes to a [physics.OneWay].
type OneWay physics.OneWay

// expectBaked reports a component whose entity has no T, once the conversions
// that were asked for in this frame are done.
func expectBaked[T, C any](o *gameobject.Object, component *C) {
	b := bridge.Of(o)
	b.Between(func() {
		running := !o.Destroyed() && gameobject.Get[*C](o) == component && o.Enabled(component)
		if running && !isBaked[T](o) {
			b.Report(fmt.Errorf("rigid: the %T of %q does nothing, since it was not baked; give the object a convert.Marker, or convert it", component, o))
		}
	})
}

// isBaked reports whether o's entity has a T, be it from a component that was only just added or enabled.
func isBaked[T any](o *gameobject.Object) bool {
	b := bridge.Of(o)
	baked := ecs.LookupOf[T](b.World())
	if !baked.Has(b.Entity(o)) {
		friend.BridgeOf(b).CatchUp()
	}
	return baked.Has(b.Entity(o))
}
