package inspector

import (
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/bridge/inspector/internal/grid"
	"github.com/molt/molt/bridge/render"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
)

func TestAClickSelectsWhatIsThere(t *testing.T) {
	type (
		vec      struct{ X, Y float32 }
		Velocity vec
		Place    struct{ x, y int }
		Devil    struct {
			target   *Place
			vel, pos vec
		}
		Tank struct{ vx, vy, posX, posY float64 }
	)
	b, bat := hybridGame(t, 3)
	w := b.World()
	bat.Transform.Position = gameobject.Vec2{X: 400}
	sprite := func(layer int, x, scale float64) ecs.Entity {
		return w.Spawn(render.Sprite{Image: ebiten.NewImage(100, 10), Layer: layer}, transform.LocalToWorld{A: scale, D: 1, TX: x, TY: 500})
	}
	door := b.Tree().Add(gameobject.New("Door", &Place{500, 0}))
	var view ebiten.GeoM
	view.Translate(-50, 0)
	view.Scale(2, 2)

	p := panelOf(b)
	for at, want := range map[point]selection{
		{104, 3}:   {entity: w.Spawn(Velocity{200, 0}, Place{100, 0})},
		{200, 0}:   {entity: w.Spawn(Devil{target: &Place{100, 0}, vel: vec{300, 0}, pos: vec{200, 0}})},
		{300, 0}:   {entity: w.Spawn(Tank{vx: 1, vy: 1, posX: 300, posY: 0})},
		{400, 0}:   {bat, b.Entity(bat)},
		{500, 0}:   {object: door},
		{100, 500}: {entity: sprite(1, 60, 1)},
		{290, 500}: {entity: sprite(0, 100, 4)},
		{200, 501}: {entity: w.Spawn(transform.Position{X: 200, Y: 500})},
		{900, 900}: {},
	} {
		p.pick(at.through(view), view, 1)
		assert.Equal(t, want, p.selected, "at %v", at)
	}
}

func TestEntitiesAreSearched(t *testing.T) {
	b, _ := hybridGame(t, 30)
	b.World().Spawn(ecs.Name("Old Oak"), Speed{})
	p := panelOf(b)
	for text, want := range map[string]string{
		"speed": "Entities 2 ", "SPEED oak": "Entities 1 ", "bat": "30v1 = Bat", "2": "Entities 11 ", "2v dist": "Entities 1 ", "elm": "Entities 0 ",
	} {
		click(t, p, "search")
		assert.True(t, p.paused, "the keys must not reach the game")
		assert.Contains(t, look(p, grid.Input{Typed: text}), want, text)
		assert.Contains(t, look(p, grid.Input{Escape: true}), "Entities 32 ")
	}
}
