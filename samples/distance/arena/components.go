package arena

import (
	"math/rand/v2"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
)

// Enemy drifts about and knows how far away its target is.
type Enemy struct {
	X, Y     float64            `bake:"Velocity"`
	Target   *gameobject.Object `bake:"Range"`
	Distance float64            `bake:"Range"`
}

// Update does what the systems do. It runs only while enemies are in object form.
func (e *Enemy) Update(o *gameobject.Object, dt float64) {
	p := &o.Transform.Position
	p.X += float64(e.X * dt)
	p.Y += float64(e.Y * dt)
	e.X, e.Y = inward(e.X, p.X, Width), inward(e.Y, p.Y, Height)
	if e.Target != nil {
		e.Distance = distance(transform.Position(*p), transform.Position(e.Target.WorldPosition()))
	}
}

// Player follows the input, and ends the enemies within Blast from either side.
type Player struct{ Speed, Blast float64 }

// Priority moves the player before enemies measure their distance from it.
func (*Player) Priority() int { return -1 }

// Update acts on the input.
func (p *Player) Update(o *gameobject.Object, dt float64) {
	input, at := gameobject.Service[*Input](o.Tree()), &o.Transform.Position
	at.X = min(max(at.X+input.Move.X*p.Speed*dt, 0), Width)
	at.Y = min(max(at.Y+input.Move.Y*p.Speed*dt, 0), Height)
	if input.Destroy {
		for other, enemy := range gameobject.All[*Enemy](o.Tree()) {
			if enemy.Distance < p.Blast {
				other.Destroy()
			}
		}
	}
	if input.Despawn {
		bridge.Send(o, Blast{transform.Position(*at), p.Blast})
	}
}

// Draw shows how far a blast reaches.
func (p *Player) Draw(o *gameobject.Object, canvas Canvas) {
	canvas.Circle(o.WorldPosition(), p.Blast, Color{R: 255, G: 255, B: 255, A: 16})
}

// Spawner scatters copies of a prefab over the arena, the same way each time.
type Spawner struct {
	Prefab gameobject.Prefab
	Count  uint16
	Speed  float64
}

// Awake makes the copies.
func (s *Spawner) Awake(o *gameobject.Object) {
	if s.Prefab.Root == nil {
		return
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range s.Count {
		spawned := s.Prefab.Root.Clone()
		spawned.Transform.Position = gameobject.Vec2{X: random.Float64() * Width, Y: random.Float64() * Height}
		if enemy := gameobject.Get[*Enemy](spawned); enemy != nil {
			enemy.X, enemy.Y = random.NormFloat64()*s.Speed, random.NormFloat64()*s.Speed
		}
		o.Tree().Add(spawned)
	}
}
