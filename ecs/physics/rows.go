package physics

import (
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/internal/geom"
	"github.com/molt/molt/ecs/physics/internal/engine"
	"github.com/molt/molt/ecs/transform"
)

// row is the components of one entity that say what is solid, and where.
type row struct {
	entity, parent ecs.Entity
	local          local
	collider       *Collider // or nil
	oneWay         *OneWay   // or nil
}

// columns is a chunk's rows. Any column but the entities may be nil.
type columns struct {
	entities  []ecs.Entity
	positions []transform.Position
	rotations []transform.Rotation
	scales    []transform.Scale
	parents   []ecs.Parent
	colliders []Collider
	oneWays   []OneWay
}

func columnsOf(c ecs.Chunk) columns {
	return columns{
		c.Entities(), ecs.Read[transform.Position](c), ecs.Read[transform.Rotation](c), ecs.Read[transform.Scale](c),
		ecs.Read[ecs.Parent](c), ecs.Read[Collider](c), ecs.Read[OneWay](c),
	}
}

// readsColumns lets a query call columnsOf.
func readsColumns(more ...ecs.Term) []ecs.Term {
	return append(more,
		ecs.Optional(ecs.Reads[transform.Position]()), ecs.Optional(ecs.Reads[transform.Rotation]()), ecs.Optional(ecs.Reads[transform.Scale]()),
		ecs.Optional(ecs.Reads[ecs.Parent]()), ecs.Optional(ecs.Reads[Collider]()), ecs.Optional(ecs.Reads[OneWay]()))
}

func (c *columns) read(i int, r *row) {
	r.entity, r.parent, r.local, r.collider, r.oneWay = c.entities[i], ecs.Entity{}, identity, nil, nil
	if c.positions != nil {
		r.local.position = Vec2(c.positions[i])
	}
	if c.rotations != nil {
		r.local.angle = c.rotations[i].Angle
	}
	if c.scales != nil {
		r.local.scale = Vec2(c.scales[i])
	}
	if c.parents != nil {
		r.parent = c.parents[i].Entity()
	}
	if c.colliders != nil {
		r.collider = &c.colliders[i]
	}
	if c.oneWays != nil {
		r.oneWay = &c.oneWays[i]
	}
}

// place replaces item with a row's collider, at rest. A polygon's edges are appended to *edges.
func (p *placer) place(item *engine.Item, r *row, edges *[]geom.Edge) error {
	at, err := p.pose(r)
	if err != nil {
		return err
	}
	*item = engine.Item{}
	item.Entity, item.Hull.Center = r.entity, at.origin
	c := r.collider
	if c == nil {
		return nil
	}
	if err := c.check(); err != nil {
		return err
	}
	item.Friction, item.Restitution = float32(c.Friction), float32(c.Restitution)
	item.Layers, item.Ignore, item.Trigger = uint32(c.layers()), uint32(c.Ignore), c.Trigger
	if err := c.Shape.place(&item.Hull, &at, edges); err != nil || r.oneWay == nil || c.Trigger {
		return err
	}
	up, err := r.oneWay.place(at)
	item.UpX, item.UpY = float32(up.X), float32(up.Y)
	return err
}

// placeEntity is place for an entity with a collider, whose chunk is not at hand.
func (p *placer) placeEntity(item *engine.Item, e ecs.Entity, edges *[]geom.Edge) error {
	collider := p.colliders.Get(e)
	r := row{entity: e, parent: p.world.Parent(e), local: p.local(e), collider: &collider}
	var oneWay OneWay
	if p.oneWays.Has(e) {
		oneWay, r.oneWay = p.oneWays.Get(e), &oneWay
	}
	return p.place(item, &r, edges)
}
