package engine

import (
	"math"

	"github.com/molt/molt/ecs/internal/geom"
	"github.com/molt/molt/ecs/physics/internal/solver"
)

// grip is what one wall near a body has to do with it.
type grip struct {
	wall     *Item
	manifold geom.Manifold // unless last is nil
	last     *Pair
	taken    bool // by a contact
}

// collideWalls adds the contacts of item i with the terrain.
func (e *Engine) collideWalls(r *region, i int) {
	body := &e.Items[i]
	if !body.solid() || !body.movable() {
		return
	}
	r.nearby, r.grips = e.scenery.Search(e.platforms.search(r.nearby[:0], e.boxes[i]), e.boxes[i]), r.grips[:0]
	body.alone = len(r.nearby) == 0
	for _, wall := range r.nearby {
		if wall.Trigger || !mayMeet(wall, body) {
			continue
		}
		g := extend(&r.grips)
		g.wall = wall
		// The scale is the body's alone, so that the size of the tiles does not matter.
		if m := &g.manifold; r.terrain.collide(m, wall, body, e.sweep(wall, body, body.Hull.Inner)) {
			first, second := inOrder(wall, body)
			last := e.last.find(first.Entity, second.Entity, false, &r.guess)
			// A one-way wall keeps holding a body that it held, however far that has sunk.
			if last != &e.last.none || !wall.lets(body, g.gap()) {
				g.last = last
			}
		}
	}
	for lead := r.closestGrip(); lead != nil; lead = r.closestGrip() {
		e.addWallContact(r, body, lead)
	}
}

// closestGrip returns the one of those left that a slab's contact would be made from.
func (r *region) closestGrip() (closest *grip) {
	for i := range r.grips {
		if g := &r.grips[i]; g.last != nil && !g.taken && (closest == nil || g.gap() < closest.gap()) {
			closest = g
		}
	}
	return closest
}

func (g *grip) gap() float64 { return g.manifold.Gap() + g.manifold.Lead }

// addWallContact makes one contact of lead and all the walls in line with it, as a slab would.
func (e *Engine) addWallContact(r *region, body *Item, lead *grip) {
	joined, last, size := lead.manifold, lead.last, body.Hull.Inner
	line := r.terrain.widen(&joined, lead.wall, body)
	for i := range r.grips {
		g := &r.grips[i]
		if g.taken || g != lead && !g.joins(lead, body, line) {
			continue
		}
		g.taken = true
		if g.last == nil {
			r.meet(g.wall, body, nil, size, false)
			continue
		}
		r.meet(g.wall, body, &g.manifold, size, g.last.Touching).own = int32(len(r.parts))
		extend(&r.parts).Set(&g.manifold, 0, 0, &solver.Forces{})
		if last == &e.last.none || g.last.Touching && !last.Touching {
			last = g.last
		}
	}
	if depth := -lead.gap() - float64(skin*size); depth > 0 && lead.wall.rank == unranked {
		r.dents = append(r.dents, dent{body, joined.Normal, depth})
	}
	e.addContact(r, lead.wall, body, &joined, size, last)
}

// joins reports whether lead's contact, which stretches along line, stands for g's too.
func (g *grip) joins(lead *grip, body *Item, line geom.Side) bool {
	side := g.wall.Hull.SideToward(line.Normal)
	inLine := g.wall.Hull.Kind != geom.KindCircle && sameDirection(side.Normal, line.Normal) && together(lead.wall, g.wall) &&
		math.Abs(line.Normal.Dot(side.From.Sub(line.From))) <= flush(lead.wall, body)
	switch along := line.Normal.Perp(); {
	case !inLine || g.last == nil:
		return inLine && g.wall.faces(line.Normal)
	case !sameMaterial(lead.wall, g.wall):
		return false
	case body.Hull.Kind == geom.KindCircle:
		return sameDirection(g.manifold.Normal, lead.manifold.Normal)
	default:
		crack := weld(lead.wall, body)
		return g.wall.Hull.SideToward(g.manifold.Normal).Normal == side.Normal &&
			along.Dot(side.To.Sub(line.From)) > crack && along.Dot(line.To.Sub(side.From)) > crack
	}
}
