package ebitengame

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/bridge/render"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/deep"
)

// view is the service that holds a bridge's presenter. It is no part of a save.
type view struct {
	_         deep.Machinery
	presenter *render.Presenter
}

// Presenter returns the presenter that [Draw] uses for b, whose Camera a game may set.
func Presenter(b *bridge.Bridge) *render.Presenter {
	v := gameobject.Service[*view](b.Tree())
	if v == nil {
		v = &view{presenter: render.NewPresenter(b.World())}
		b.Tree().Provide(v)
	}
	return v.presenter
}

// Draw draws the entities that have a [render.Sprite], and calls the method
// Draw(o *gameobject.Object, screen *ebiten.Image) of every running component.
// Lower layers come first, and in each the sprites.
func Draw(b *bridge.Bridge, screen *ebiten.Image) { Presenter(b).Draw(screen, b.Tree()) }
