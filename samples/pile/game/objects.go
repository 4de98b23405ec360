package game

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/convert/rigid"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/samples/pile/yard"
)

// dressObjects gives the scenery and the launcher components that draw them.
func (a *art) dressObjects(tree *gameobject.Tree) {
	for o, collider := range gameobject.All[*rigid.Collider](tree) {
		switch {
		case collider.Restitution > 0:
			gameobject.Add(o, &picture{outlined(collider.Shape, stone, neon, 0.45)})
		case o.Name != "Wall": // which is off the screen
			gameobject.Add(o, &picture{outlined(collider.Shape, stone, stone.toward(steel, 0.4), 0)})
		}
	}
	launcher := tree.Find("Launcher")
	gameobject.Add(launcher, &launcherPicture{a, gameobject.Get[*yard.Launcher](launcher)})
}

// stamp draws an image with its centre at a point.
func stamp(screen, image *ebiten.Image, at physics.Vec2, angle float64, tint ebiten.ColorScale) {
	options := ebiten.DrawImageOptions{ColorScale: tint, Filter: ebiten.FilterLinear}
	options.GeoM.Translate(-float64(image.Bounds().Dx())/2, -float64(image.Bounds().Dy())/2)
	options.GeoM.Rotate(angle)
	options.GeoM.Translate(at.X, at.Y)
	screen.DrawImage(image, &options)
}

type picture struct{ image *ebiten.Image }

func (p *picture) Draw(o *gameobject.Object, screen *ebiten.Image) {
	stamp(screen, p.image, o.Transform.Position, o.Transform.Rotation, ebiten.ColorScale{})
}

// launcherPicture draws the dotted line, the shots, and the launcher over both.
type launcherPicture struct {
	*art
	launcher *yard.Launcher
}

func (p *launcherPicture) Draw(o *gameobject.Object, screen *ebiten.Image) {
	const stepsPerDot = 3
	path := p.launcher.Path
	for i := 0; i < len(path); i += stepsPerDot {
		stamp(screen, p.dot, path[i], 0, ink.scale(1-0.6*float64(i)/float64(len(path))))
	}
	for ball, shot := range gameobject.All[*yard.Shot](o.Tree()) {
		at := ball.Transform.Position
		stamp(screen, p.halo, at, 0, ink.scale(0.35+0.65*shot.Flash))
		stamp(screen, p.ball, at, 0, ebiten.ColorScale{})
	}
	at := o.Transform.Position
	stamp(screen, p.barrel, at, o.Transform.Rotation, ebiten.ColorScale{})
	stamp(screen, p.stand, at, 0, ebiten.ColorScale{})
}
