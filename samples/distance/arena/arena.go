// Package arena is the distance sample without its window. A system works out
// how far each enemy is from the player, and ordinary components read that as a field.
package arena

import (
	"embed"
	"io/fs"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/convert"
	"github.com/molt/molt/convert/hybrid"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
)

// The size of the arena.
const (
	Width  = 960
	Height = 600
)

// Files holds the built-in scene, whose name is [SceneFile].
//
//go:embed arena.yaml
var Files embed.FS

// SceneFile is the name of the scene in [Files].
const SceneFile = "arena.yaml"

// Input is what the player asks for. Components reach it as a service of the tree.
type Input struct {
	Move gameobject.Vec2
	// Destroy ends the enemies near the player as objects, and Despawn as entities.
	Destroy, Despawn bool
}

// Arena is a running game.
type Arena struct {
	*hybrid.Game
	Scene *gameobject.Scene
	Input Input
}

// New loads the named scene.
func New(files fs.FS, name string) (*Arena, error) {
	g := hybrid.New(files, ecs.Update2(bounce), ecs.NewSystem("measure", measure), ecs.NewSystem("blast", blast))
	hybrid.Register[Player](g)
	hybrid.Register[Enemy](g, transform.Velocity{}, Range{})
	hybrid.Register[Spawner](g)
	hybrid.Register[Tint](g)
	hybrid.Register[Dot](g)
	hybrid.Asset[Palette](g)

	bridge.ToObject(g.Bridge, func(r *Range) *float64 { return &r.Distance }, func(e *Enemy) *float64 { return &e.Distance })
	bridge.TransformToObject[Enemy](g.Bridge, bridge.Position)
	bridge.TransformToEntity[Player](g.Bridge)

	a := &Arena{Game: g}
	g.Tree().Provide(&a.Input)
	var err error
	a.Scene, err = g.Load(name)
	return a, err
}

// Counts is how much there is on each side.
type Counts struct{ Objects, Entities, Links int }

// Counts returns the present counts.
func (a *Arena) Counts() Counts { return Counts{a.Tree().Len(), a.World().Len(), a.LinkCount()} }

// Form returns the side on which enemies do their work.
func (a *Arena) Form() convert.Form { return convert.FormOf[Enemy](a.Converter) }

// SwitchForm moves the enemies' work to the other side.
func (a *Arena) SwitchForm() error {
	form := convert.ObjectForm
	if a.Form() == form {
		form = convert.EntityForm
	}
	return convert.SetForm[Enemy](a.Converter, form)
}
