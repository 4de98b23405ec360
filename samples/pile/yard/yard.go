// Package yard is the pile sample without its pictures, so it steps with no
// window. The scenery, the launcher and its shots are objects; the boxes are
// entities.
package yard

import (
	"github.com/molt/molt/bridge"
	"github.com/molt/molt/convert"
	"github.com/molt/molt/convert/rigid"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
)

// The yard's measures, in pixels with Y pointing down.
const (
	Width  = 1280
	Height = 720
	Ground = 700

	Columns = 192
	Rows    = 72
	BoxSide = 5
	Stand   = 44 // from the top of the tower to the launcher

	pitch      = BoxSide + 1
	towerWidth = Width - Columns*pitch - pitch/2
	towerTop   = 290
	gravity    = 120
)

// The collision layers.
const (
	sceneryLayer physics.Layers = 1 << iota
	boxLayer
	shotLayer
)

// Box is the component of a box of the pile: where it was laid, from the bottom left.
type Box struct{ Column, Row int }

// Yard is the running game.
type Yard struct {
	*bridge.Bridge
	Launcher *Launcher
}

// New returns a yard whose pile has some [Rows] of [Columns] boxes.
func New(rows int) *Yard {
	b := bridge.New()
	rigid.Install(b, convert.New(b))
	ecs.Resource[physics.Settings](b.World()).Gravity.Y = gravity

	addScenery(b.Tree())
	y := &Yard{b, newLauncher(b.World())}
	launcher := gameobject.New("Launcher", y.Launcher)
	launcher.Transform.Position = gameobject.Vec2{X: towerWidth - 45, Y: towerTop - Stand}
	b.Tree().Add(launcher)
	layPile(b.World(), rows)
	return y
}

func addScenery(tree *gameobject.Tree) {
	add := func(name string, x, y float64, shape physics.Shape, restitution float64, more ...any) {
		collider := &rigid.Collider{Shape: shape, Friction: 0.6, Restitution: restitution, Layers: sceneryLayer}
		o := gameobject.New(name, append(more, collider, &convert.Marker{})...)
		o.Transform.Position = gameobject.Vec2{X: x, Y: y}
		tree.Add(o)
	}
	add("Ground", Width/2, Ground+100, physics.Box(2*Width, 200), 0)
	add("Tower", towerWidth/2.0, (Ground+towerTop)/2, physics.Box(towerWidth, Ground-towerTop), 0)
	add("Wall", -100, 0, physics.Box(200, 8*Height), 0)
	add("Wall", Width+100, 0, physics.Box(200, 8*Height), 0)
	add("Bumper", 560, 150, physics.Circle(34), 0.95)
	add("Bumper", 1130, 170, physics.Polygon(physics.Vec2{X: -62, Y: -52}, physics.Vec2{X: 42, Y: -30}, physics.Vec2{X: 30, Y: 76}), 0.95)
	add("Paddle", 850, 150, physics.Box(150, 14), 0.8, &rigid.Body{Kinematic: true, Spin: 0.5})
}

// layPile lays the boxes like bricks, each on two others.
func layPile(w *ecs.World, rows int) {
	shape := physics.Box(BoxSide, BoxSide)
	spawner := ecs.NewSpawner(w, Box{}, transform.Position{}, transform.Rotation{},
		physics.Collider{Shape: shape, Friction: 0.6, Layers: boxLayer}, physics.Dynamic(shape, 1))
	boxes, positions := ecs.StoreOf[Box](w), ecs.StoreOf[transform.Position](w)
	for row := range rows {
		for column := range Columns {
			e := spawner.Spawn()
			*boxes.Edit(e) = Box{column, row}
			*positions.Edit(e) = transform.Position{
				X: towerWidth + float64(2*column+1+row%2)*pitch/2,
				Y: Ground - float64(2*row+1)*BoxSide/2,
			}
		}
	}
}
