package rigid_test

import (
	"fmt"
	"log"
	"os"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/convert"
	"github.com/molt/molt/convert/rigid"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/gameobject/scene"
)

type Thud struct{}

func (*Thud) OnContact(o *gameobject.Object, touch rigid.Touch) {
	if touch.Began && touch.Impulse > 500 {
		fmt.Println(o.Name, "hit", touch.Object.Name)
	}
}

func Example() {
	b := bridge.New()
	rigid.Install(b, convert.New(b))
	ecs.Resource[physics.Settings](b.World()).Gravity.Y = 500

	types := scene.NewRegistry()
	scene.Register[convert.Marker](types, "Convert")
	scene.Register[rigid.Collider](types, "Collider")
	scene.Register[rigid.Body](types, "Body")
	scene.Register[rigid.GravityScale](types, "GravityScale")
	scene.Register[rigid.OneWay](types, "OneWay")
	if _, err := b.Tree().Load(types.File(os.DirFS("testdata"), "yard.yaml")); err != nil {
		log.Fatal(err)
	}

	ball := b.Tree().Find("Yard/Ball")
	gameobject.Add(ball, &Thud{})
	rigid.BodyOf(ball).AddImpulse(physics.Vec2{X: -40})
	for range 180 {
		if err := b.Step(1.0 / 60); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("%.0f %.0f\n", ball.Transform.Position, b.Tree().Find("Yard/Wedge").Transform.Position)
	// Output:
	// Ball hit Floor
	// {-60 90} {50 100}
}
