package inspector

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
)

type point struct{ x, y float64 }

func (p point) through(m ebiten.GeoM) point {
	p.x, p.y = m.Apply(p.x, p.y)
	return p
}

// placeOf returns where in the world a selection is: by molt's transforms, or else by the game's own fields.
func (p *panel) placeOf(s selection) (point, bool) {
	o := objectOf(s)
	// The matrix is current only where transform.Propagate runs.
	if positions := ecs.LookupOf[transform.Position](p.world); positions.Has(s.entity) && p.world.Parent(s.entity).IsZero() {
		return point{positions.Get(s.entity).X, positions.Get(s.entity).Y}, true
	}
	if matrices := ecs.LookupOf[transform.LocalToWorld](p.world); matrices.Has(s.entity) {
		return point{matrices.Get(s.entity).TX, matrices.Get(s.entity).TY}, true
	}
	if o != nil && o.WorldPosition() != (gameobject.Vec2{}) { // many objects leave their transform unused
		return point{o.WorldPosition().X, o.WorldPosition().Y}, true
	}
	var values []any
	if o != nil {
		values = slices.Collect(o.Components())
	} else if s.object != nil {
		values = []any{s.object}
	}
	var best coordinates
	var at point
	for _, value := range append(values, p.world.Components(s.entity)...) {
		v := reflect.Indirect(reflect.ValueOf(value))
		if c := p.coordinatesOf(v.Type()); c.rank > best.rank {
			if found, ok := c.read(v); ok {
				best, at = c, found
			}
		}
	}
	return at, best.rank > 0
}

// coordinates are the fields that hold a value's position. The higher the rank, the likelier that is; 0 is none.
type coordinates struct {
	x, y []int
	rank int
}

var (
	positionName = regexp.MustCompile(`(?i)pos(ition)?$|^(location|cent(er|re))$`)
	vectorName   = regexp.MustCompile(`(?i)^(v|d|a)$|vel|speed|acc|dir|force|gravity|size|scale|target|offset`)
)

func (p *panel) coordinatesOf(t reflect.Type) coordinates {
	c, known := p.coordinates[t]
	if !known {
		c = findCoordinates(t, t.Name(), nil)
		p.coordinates[t] = c
	}
	return c
}

// findCoordinates looks for fields such as x and y, or posX and posY, in t and the structs that it holds.
// The name is that of t, or of the field of that type at index.
func findCoordinates(t reflect.Type, name string, index []int) (best coordinates) {
	if t.Kind() != reflect.Struct || len(index) == maxDepth || len(index) > 0 && vectorName.MatchString(name) {
		return best
	}
	for i := range t.NumField() {
		f := t.Field(i)
		at := append(slices.Clip(index), i)
		held := f.Type
		if held.Kind() == reflect.Pointer && (f.Anonymous || positionName.MatchString(f.Name)) {
			held = held.Elem() // any other pointer leads to something else
		}
		c := findCoordinates(held, f.Name, at)
		if prefix, ok := strings.CutSuffix(strings.ToLower(f.Name), "x"); ok && isNumber(f.Type) {
			y, ok := t.FieldByNameFunc(func(other string) bool { return strings.EqualFold(other, prefix+"y") })
			if rank := rankOf(prefix, name); ok && isNumber(y.Type) && rank > 0 {
				c = coordinates{at, slices.Concat(index, y.Index), rank - len(index)}
			}
		}
		if c.rank > best.rank {
			best = c
		}
	}
	return best
}

// rankOf judges the fields prefix+"x" and prefix+"y" in a struct of some name.
func rankOf(prefix, name string) int {
	switch {
	case positionName.MatchString(prefix) || prefix == "" && positionName.MatchString(name):
		return 2 * maxDepth
	case prefix == "" && !vectorName.MatchString(name):
		return maxDepth
	}
	return 0
}

func (c coordinates) read(v reflect.Value) (at point, ok bool) {
	x, xMissing := v.FieldByIndexErr(c.x)
	y, yMissing := v.FieldByIndexErr(c.y)
	if xMissing != nil || yMissing != nil {
		return at, false
	}
	return point{floatOf(x), floatOf(y)}, true
}

func isNumber(t reflect.Type) bool { return t.Kind() >= reflect.Int && t.Kind() <= reflect.Float64 }

func floatOf(v reflect.Value) float64 {
	switch {
	case v.CanInt():
		return float64(v.Int())
	case v.CanUint():
		return float64(v.Uint())
	}
	return v.Float()
}
