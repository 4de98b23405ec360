package arena

import (
	"encoding/hex"
	"fmt"
	"image/color"
	"strings"

	"github.com/molt/molt/gameobject"
)

// Canvas is what components draw on.
type Canvas interface {
	Circle(centre gameobject.Vec2, radius float64, fill Color)
}

// Color is written "#rrggbb" in the scene file.
type Color color.NRGBA

// UnmarshalText reads "#rrggbb".
func (c *Color) UnmarshalText(text []byte) error {
	rgb, err := hex.DecodeString(strings.TrimPrefix(string(text), "#"))
	if err != nil || len(rgb) != 3 {
		return fmt.Errorf(`expected a colour such as "#ff8800", found %.20q`, text)
	}
	*c = Color{rgb[0], rgb[1], rgb[2], 255}
	return nil
}

// Dot draws its object as a circle.
type Dot struct {
	Radius float64
	Color  Color
}

// Draw draws the circle.
func (d *Dot) Draw(o *gameobject.Object, canvas Canvas) {
	canvas.Circle(o.WorldPosition(), d.Radius, d.Color)
}

// Palette is an asset: it fades from Near to Far over the distance Reach.
type Palette struct {
	Near, Far Color
	Reach     float64
}

func (p *Palette) at(distance float64) Color {
	if distance >= p.Reach {
		return p.Far
	}
	mix := func(near, far uint8) uint8 {
		return uint8(float64(near) + (float64(far)-float64(near))*distance/p.Reach)
	}
	return Color{mix(p.Near.R, p.Far.R), mix(p.Near.G, p.Far.G), mix(p.Near.B, p.Far.B), 255}
}

// Tint colours an enemy by its distance. It knows nothing of the ECS.
type Tint struct{ Palette *Palette }

// LateUpdate runs after the systems, so it sees this frame's distance.
func (t *Tint) LateUpdate(o *gameobject.Object, _ float64) {
	enemy, dot := gameobject.Get[*Enemy](o), gameobject.Get[*Dot](o)
	if enemy != nil && dot != nil && t.Palette != nil {
		dot.Color = t.Palette.at(enemy.Distance)
	}
}
