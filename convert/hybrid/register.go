package hybrid

import (
	"reflect"

	"github.com/molt/molt/convert"
	"github.com/molt/molt/convert/rigid"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject/scene"
	"github.com/molt/molt/internal/friend"
)

func (g *Game) registerBuiltIns() {
	scene.Register[convert.Marker](g.Types, "Convert")
	Register[rigid.Collider](g)
	Register[rigid.Body](g)
	Register[rigid.GravityScale](g)
	Register[rigid.OneWay](g)
	Direct[transform.Velocity](g)
	for _, t := range friend.DrawnComponents {
		friend.RegisterComponent(g.Types, t)
		friend.Direct(g.Converter, t)
	}
}

// Register makes a component of objects known to scene files, by the name of
// its type, and to saves. If ECS components are given, its bake tags deal its
// fields out among them, as with [convert.Split].
func Register[T any](g *Game, parts ...any) {
	scene.Register[T](g.Types, reflect.TypeFor[T]().Name())
	ecs.Register(*new(T))
	if len(parts) > 0 {
		convert.Split[T](g.Converter, parts...)
	}
}

// Bake is [Register] for a component that a function bakes, as with [convert.Register].
// Pass a value of each ECS component that it adds and no system uses, so that saves know it.
func Bake[T any](g *Game, bake func(*convert.Baking, *T), adds ...any) convert.Baker[T] {
	Register[T](g)
	ecs.Register(adds)
	return convert.Register(g.Converter, bake)
}

// Direct makes an ECS component known to saves and to scene files, which give it straight to an entity.
func Direct[T any](g *Game) {
	Register[T](g)
	convert.Direct[T](g.Converter)
}

// Asset lets scene files declare shared values of type T, for fields of type *T to refer to.
func Asset[T any](g *Game) {
	scene.RegisterAsset[T](g.Types, reflect.TypeFor[T]().Name())
	ecs.Register(*new(T))
}

// Renamed says that saves and scene files may know T, which is registered, by a former name.
func Renamed[T any](g *Game, former string) {
	g.Types.Renamed(former, reflect.TypeFor[T]().Name())
	ecs.Renamed[T](former)
}

// Dropped says that the named type is gone, so that loading a save or a scene file leaves its values out.
func (g *Game) Dropped(name string) {
	g.Types.Dropped(name)
	ecs.Dropped(name)
}
