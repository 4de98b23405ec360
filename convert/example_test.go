package convert_test

import (
	"fmt"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/convert"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
)

type Bullet struct{ Speed float64 }

func bakeBullet(b *convert.Baking, bullet *Bullet) {
	b.Add(transform.Velocity{X: bullet.Speed})
}

func Example() {
	game := bridge.New(transform.Integrate())
	converter := convert.New(game)
	convert.Register(converter, bakeBullet)

	o := game.Tree().Add(gameobject.New("Bullet", &Bullet{Speed: 30}))
	if err := converter.Object(o, convert.Destroy); err != nil {
		panic(err)
	}

	fmt.Println(game.Step(0.5), game.Tree().Len(), "objects")
	fmt.Println(ecs.LookupOf[transform.Position](game.World()).Get(convert.EntityOf(o)))
	// Output:
	// <nil> 0 objects
	// {15 0}
}

type Enemy struct {
	X, Y   float64            `bake:"Velocity"`
	Health int                `bake:"Life.Points"`
	Target *gameobject.Object `bake:"Chase"`
	Taunt  string             `bake:"-"`
}

type Life struct{ Points int }

type Chase struct{ Target ecs.Entity }

func ExampleSplit() {
	game := bridge.New()
	converter := convert.New(game)
	convert.Split[Enemy](converter, transform.Velocity{}, Life{}, Chase{})

	player := game.Tree().Add(gameobject.New("Player"))
	bat := game.Tree().Add(gameobject.New("Bat", &Enemy{Health: 3, Target: player}, &convert.Marker{Mode: convert.Keep}))

	e, w := game.Entity(bat), game.World()
	fmt.Println(ecs.LookupOf[Life](w).Get(e), game.Object(ecs.LookupOf[Chase](w).Get(e).Target))
	// Output: {3} Player
}
