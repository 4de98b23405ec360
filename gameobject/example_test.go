package gameobject_test

import (
	"fmt"

	"github.com/molt/molt/gameobject"
)

type Mover struct{ Speed float64 }

func (m *Mover) Update(o *gameobject.Object, dt float64) {
	o.Transform.Position.X += m.Speed * dt
	if o.Transform.Position.X > 100 {
		o.Destroy()
	}
}

func (m *Mover) OnDestroy(o *gameobject.Object) { fmt.Println(o.Name, "is gone") }

func Example() {
	tree := gameobject.NewTree()
	ship := tree.Add(gameobject.New("Ship", &Mover{Speed: 60}))

	tree.Step(1)
	fmt.Println(ship.WorldPosition())
	tree.Step(1)
	// Output:
	// {60 0}
	// Ship is gone
}

func ExampleTree_Instantiate() {
	tree := gameobject.NewTree()
	prefab := gameobject.New("Bullet", &Mover{Speed: 10})

	bullet := tree.Instantiate(prefab)
	gameobject.Get[*Mover](bullet).Speed *= 2

	fmt.Println(gameobject.Get[*Mover](prefab).Speed, gameobject.Get[*Mover](bullet).Speed)
	// Output: 10 20
}
