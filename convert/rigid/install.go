package rigid

import (
	"fmt"
	"slices"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/convert"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
)

// Install adds [physics.Step] to b's schedule, with the bakers, syncs and
// callbacks of this package. From then on b's Step returns each [physics.Fault].
func Install(b *bridge.Bridge, c *convert.Converter) {
	convert.Register(c, func(baking *convert.Baking, c *Collider) { baking.Add(c.baked()) }).KeepUpdating() // the follower passes writes on
	convert.Register(c, bakeBody).Unbake(unbakeBody)
	convert.Register(c, func(baking *convert.Baking, g *GravityScale) { baking.Add(physics.GravityScale(g.Scale)) })
	convert.Register(c, func(baking *convert.Baking, o *OneWay) { baking.Add(physics.OneWay(*o)) })

	bridge.TransformToObject[Body](b, bridge.Position, bridge.Rotation)
	bridge.TransformToObject[Collider](b, bridge.Position, bridge.Rotation) // see Collider.OnEnable
	bridge.TransformToEntity[Collider](b, bridge.Scale)
	b.Tree().Observe(func(change gameobject.Change) { followBodySwitch(b, c, change) })

	b.Schedule().Add(
		ecs.Exclusive(newFollower(b).follow).Named("rigid.Colliders").In(ecs.FixedStep),
		physics.Step(),
		ecs.Exclusive(newHerald(b).announce).Named("rigid.Callbacks").In(ecs.Presentation),
	)
}

// followBodySwitch gives an object its transform for as long as its Body is disabled, as when it is carried.
func followBodySwitch(b *bridge.Bridge, c *convert.Converter, change gameobject.Change) {
	follow := func(o *gameobject.Object, body *Body) {
		if body != nil && !b.Entity(o).IsZero() && convert.FormOf[Body](c) == convert.EntityForm {
			b.PauseSyncs(o, body, !o.Enabled(body))
		}
	}
	if body, ok := change.Component.(*Body); ok && change.Kind == gameobject.EnabledChanged {
		follow(change.Object, body)
	}
	for _, o := range change.Objects {
		follow(o, gameobject.Get[*Body](o))
	}
}

func init() { ecs.Register([]any{authored{}, physics.OneWay{}, physics.GravityScale(0)}) }

// authored tags an entity whose collider follows an object's.
type authored struct{}

// follower keeps the colliders of entities as their objects have them.
type follower struct {
	bridge    *bridge.Bridge
	linked    *ecs.Query
	colliders ecs.Store[physics.Collider]
	commands  *ecs.Commands
}

func newFollower(b *bridge.Bridge) *follower {
	w := b.World()
	return &follower{b, ecs.NewQuery(w, ecs.With[authored](), ecs.With[bridge.HasObject]()), ecs.StoreOf[physics.Collider](w), ecs.NewCommands(w)}
}

func (f *follower) follow(*ecs.World) {
	for e := range f.linked.Entities() {
		o := f.bridge.Object(e)
		switch c, has := gameobject.Get[*Collider](o), f.colliders.Has(e); {
		case c == nil || !o.Enabled(c):
			if has {
				ecs.Remove[physics.Collider](f.commands, e)
			}
		case !has || !c.equals(f.colliders.Get(e)):
			ecs.Set(f.commands, e, c.baked())
		}
	}
	f.commands.Apply()
}

func (c *Collider) equals(o physics.Collider) bool {
	return c.Shape.Radius == o.Shape.Radius && c.Shape.Size == o.Shape.Size && slices.Equal(c.Shape.Points, o.Shape.Points) &&
		c.Friction == o.Friction && c.Restitution == o.Restitution && c.Layers == o.Layers && c.Ignore == o.Ignore && c.Trigger == o.Trigger
}

// BodyOf returns the body of o's entity, to read or to push. Do not keep the
// pointer. It panics if o has no [Body] that is baked.
func BodyOf(o *gameobject.Object) *physics.Body {
	w, e := bodyEntity(o)
	return ecs.StoreOf[physics.Body](w).Edit(e)
}

// Teleport puts o's body somewhere else, with its velocity as it was. The object
// follows after this frame's simulation. It panics as [BodyOf] does.
func Teleport(o *gameobject.Object, position gameobject.Vec2, rotation float64) {
	w, e := bodyEntity(o)
	*ecs.StoreOf[transform.Position](w).Edit(e) = transform.Position(position)
	ecs.StoreOf[transform.Rotation](w).Edit(e).Angle = rotation
}

func bodyEntity(o *gameobject.Object) (*ecs.World, ecs.Entity) {
	if !isBaked[physics.Body](o) {
		panic(fmt.Sprintf("rigid: %q has no baked Body; give it a rigid.Body and a convert.Marker before it joins the tree", o))
	}
	b := bridge.Of(o)
	return b.World(), b.Entity(o)
}
