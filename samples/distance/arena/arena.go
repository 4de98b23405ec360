// Package arena is the distance sample without its window. A system works out
// how far each enemy is from the player, and ordinary components read that as a field.
package arena

import (
	"embed"
	"io/fs"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/convert"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/gameobject/scene"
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
	*bridge.Bridge
	Scene *gameobject.Scene
	Input Input

	converter *convert.Converter
}

// New loads the named scene.
func New(files fs.FS, name string) (*Arena, error) {
	b := bridge.New(transform.Integrate(), ecs.Update2(bounce), ecs.NewSystem("measure", measure), ecs.NewSystem("blast", blast))

	converter := convert.New(b)
	convert.Split[Enemy](converter, transform.Velocity{}, Range{})

	bridge.ToObject(b, func(r *Range) *float64 { return &r.Distance }, func(e *Enemy) *float64 { return &e.Distance })
	bridge.TransformToObject[Enemy](b, bridge.Position)
	bridge.TransformToEntity[Player](b)

	a := &Arena{Bridge: b, converter: converter}
	b.Tree().Provide(&a.Input)
	var err error
	a.Scene, err = b.Tree().Load(newRegistry().File(files, name))
	return a, err
}

func newRegistry() *scene.Registry {
	r := scene.NewRegistry()
	scene.Register[convert.Marker](r, "Convert")
	scene.Register[Player](r, "Player")
	scene.Register[Enemy](r, "Enemy")
	scene.Register[Spawner](r, "Spawner")
	scene.Register[Tint](r, "Tint")
	scene.Register[Dot](r, "Dot")
	scene.RegisterAsset[Palette](r, "Palette")
	return r
}

// Counts is how much there is on each side.
type Counts struct{ Objects, Entities, Links int }

// Counts returns the present counts.
func (a *Arena) Counts() Counts { return Counts{a.Tree().Len(), a.World().Len(), a.LinkCount()} }

// Form returns the side on which enemies do their work.
func (a *Arena) Form() convert.Form { return convert.FormOf[Enemy](a.converter) }

// SwitchForm moves the enemies' work to the other side.
func (a *Arena) SwitchForm() error {
	form := convert.ObjectForm
	if a.Form() == form {
		form = convert.EntityForm
	}
	return convert.SetForm[Enemy](a.converter, form)
}
