package bridge_test

import (
	"fmt"
	"math"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
)

// Range is an ECS component.
type Range struct{ Value float64 }

func measure(_ Range, p transform.Position) Range { return Range{math.Hypot(p.X, p.Y)} }

// Radar is an object's component.
type Radar struct{ Range float64 }

func ExampleBridge() {
	b := bridge.New(ecs.Update2(measure))
	bridge.TransformToEntity[Radar](b)
	bridge.ToObject(b, func(r *Range) *float64 { return &r.Value }, func(r *Radar) *float64 { return &r.Range })

	radar := &Radar{}
	ship := b.Tree().Add(gameobject.New("Ship", radar))
	if err := b.Link(ship, b.World().Spawn(Range{})); err != nil {
		panic(err)
	}

	ship.Transform.Position = gameobject.Vec2{X: 3, Y: 4}
	fmt.Println(b.Step(1.0/60), radar.Range)

	radar.Range = 0
	fmt.Println(b.Step(1.0 / 60))

	ship.Destroy()
	fmt.Println(b.World().Len(), "entities")
	// Output:
	// <nil> 5
	// bridge: bridge_test.Radar.Range was written on the object side of "Ship" (entity 0v1), but the entity owns it, so the write is lost; write bridge_test.Range.Value instead
	// 0 entities
}

type Alarm struct{ Level int }

type Siren struct{ alarms ecs.Reader[Alarm] }

func (s *Siren) Awake(o *gameobject.Object) { s.alarms = bridge.Listen[Alarm](o) }

func (s *Siren) Update(*gameobject.Object, float64) {
	for alarm := range s.alarms.Read() {
		fmt.Println("level", alarm.Level)
	}
}

func ExampleListen() {
	b := bridge.New()
	o := b.Tree().Add(gameobject.New("Siren", &Siren{}))
	bridge.Send(o, Alarm{Level: 2})
	fmt.Println(b.Step(1.0 / 60))
	// Output:
	// level 2
	// <nil>
}
