package inspector

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/bridge/inspector/internal/grid"
	"github.com/molt/molt/convert"
	"github.com/molt/molt/convert/rigid"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/gameobject"
)

func enter(p *panel, text string) string { return look(p, grid.Input{Typed: text, Enter: true}) }

func TestNumbersAreEditedWhereTheyAreOwned(t *testing.T) {
	b, bat := hybridGame(t, 0)
	p := panelOf(b)
	click(t, p, "0v1 = Bat")
	click(t, p, " Haste ")
	assert.True(t, p.paused)
	enter(p, "5")
	click(t, p, "ECS: approach")
	enter(p, "-1.5e1")
	click(t, p, "Events")
	click(t, p, " points ")
	enter(p, "7")

	require.NoError(t, b.Step(1))
	assert.Equal(t, -20.0, gameobject.Get[*Enemy](bat).Distance)
	assert.Equal(t, 17, ecs.Resource[Score](b.World()).points)
}

func TestAnEditThatWouldBeLostOrWrongChangesNothing(t *testing.T) {
	b, bat := hybridGame(t, 0)
	type Ammo struct{ rounds uint8 }
	b.World().SetAny(b.Entity(bat), Ammo{3})
	before, p := b.World().Hash(), panelOf(b)
	click(t, p, "0v1 = Bat")
	for row, want := range map[string]string{
		"object, from Enemy": "edit it in: object, from Enemy", "ECS, from Distance": "edit it in: ECS", " secret ": "not a number", " Layer ": "read only",
	} {
		assert.Contains(t, click(t, p, row), want)
		enter(p, "1")
	}
	for _, text := range []string{"300", "-1", "1.5", "x"} {
		click(t, p, " rounds ")
		assert.Contains(t, enter(p, text), "does not fit uint8")
	}
	click(t, p, " rounds ")
	look(p, grid.Input{Typed: "9"})
	look(p, grid.Input{Escape: true})
	enter(p, "")
	assert.Equal(t, before, b.World().Hash())
	assert.Equal(t, Enemy{98, 2, "hungry"}, *gameobject.Get[*Enemy](bat))
}

func TestAColliderWithNoBodyOwnsItsTransform(t *testing.T) {
	b := bridge.New()
	c := convert.New(b)
	rigid.Install(b, c)
	collider := func() *rigid.Collider { return &rigid.Collider{Shape: physics.Circle(1)} }
	b.Tree().Add(gameobject.New("Wall", collider(), &convert.Marker{Mode: convert.Keep}))
	b.Tree().Add(gameobject.New("Ball", collider(), &rigid.Body{}, &convert.Marker{Mode: convert.Keep}))
	require.NoError(t, b.Step(1.0/60))

	p := panelOf(b)
	shown := func(name string) string {
		click(t, p, name)
		p.show(testSize.Mul(4))
		return p.grid.String()
	}
	wall := shown("Wall =")
	assert.Regexp(t, `Position\.X +0 +object `, wall)
	assert.Regexp(t, ` X +0 +object, from Transform.Position`, wall)
	assert.Regexp(t, `Friction +0 +object, from Collider`, wall)
	assert.Regexp(t, `Position\.X +\S+ +ECS, from Position`, shown("Ball ="))
}
