package inspector

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/bridge/render"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
)

// Distances from a click, in the panel's pixels. Most things have no known size, so the nearest within
// reach is taken. A sprite under the click counts as that near, so that a point on top of it can win.
const (
	reach    = 48
	onSprite = 6
)

// pick selects what lies under a point of the window, or nothing.
func (p *panel) pick(click point, worldToWindow ebiten.GeoM, zoom float64) {
	p.world.Join()
	var best struct {
		selection
		distance float64
		layer    int
	}
	best.distance = reach
	sprites, matrices := ecs.LookupOf[render.Sprite](p.world), ecs.LookupOf[transform.LocalToWorld](p.world)
	consider := func(s selection) {
		at, ok := p.placeOf(s)
		if !ok {
			return
		}
		at = at.through(worldToWindow)
		distance, layer := math.Hypot(at.x-click.x, at.y-click.y)/zoom, math.MinInt
		if sprites.Has(s.entity) && matrices.Has(s.entity) {
			sprite := sprites.Get(s.entity)
			if distance += onSprite; covers(sprite, matrices.Get(s.entity), worldToWindow, click) {
				distance, layer = onSprite, sprite.Layer
			}
		}
		if distance < best.distance || distance == best.distance && layer >= best.layer {
			best.selection, best.distance, best.layer = s, distance, layer
		}
	}
	for e := range ecs.NewQuery(p.world).EntitiesInOrder() {
		consider(p.objects.linked(selection{entity: e}))
	}
	if p.bridge != nil {
		for o := range p.bridge.Tree().Objects() {
			if o.Active() && p.bridge.Entity(o).IsZero() {
				consider(selection{object: o})
			}
		}
	}
	p.search.box.Text, p.page = "", 0
	p.choose(best.selection)
}

// covers reports whether a sprite's rectangle holds a point of the window.
func covers(sprite render.Sprite, m transform.LocalToWorld, worldToWindow ebiten.GeoM, at point) bool {
	var toWindow ebiten.GeoM
	for i, element := range [...]float64{m.A, m.B, m.TX, m.C, m.D, m.TY} {
		toWindow.SetElement(i/3, i%3, element)
	}
	toWindow.Concat(worldToWindow)
	if sprite.Image == nil || !toWindow.IsInvertible() {
		return false
	}
	toWindow.Invert()
	at, size := at.through(toWindow), sprite.Image.Bounds().Size()
	return math.Abs(at.x+float64(sprite.PivotX)) <= float64(size.X)/2 && math.Abs(at.y+float64(sprite.PivotY)) <= float64(size.Y)/2
}
