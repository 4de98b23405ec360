// Package components is the game of GameObjects that the port benchmarks time. The folder ported holds what
// molt port makes of the folder original.
package components

import (
	"github.com/molt/molt/bridge"
	"github.com/molt/molt/gameobject"
)

// A Drifter only moves: all of its Update becomes systems.
type Drifter struct{ vx, vy float64 }

// Update moves the object.
// The systems in systems.go do all of this, and UpdateSystem does not call it.
func (d *Drifter) Update(o *gameobject.Object, dt float64) {
}

// UpdateSystem has a tree run drifterSystems on its Drifter components.
func (*Drifter) UpdateSystem() gameobject.System {
	return gameobject.SystemFor(func(members gameobject.Members[Drifter], dt float64) {
		bridge.RunMembers(members, drifterSystems.With(Frame{Dt: dt}))
	})
}

// A Shot moves and ends: part of its Update keeps its order.
type Shot struct {
	speed float64
	life  int
}

// Update moves the object, until its life runs out.
// This is the part that keeps its order. The systems in systems.go do the rest.
func (s *Shot) Update(o *gameobject.Object, dt float64) {
	if s.life < 0 {
		o.Destroy()
	}
}

// UpdateSystem has a tree run shotSystems on its Shot components, and then each one's Update.
func (*Shot) UpdateSystem() gameobject.System {
	return gameobject.SystemFor(func(members gameobject.Members[Shot], dt float64) {
		for s, o := range bridge.Turns(members, shotSystems.With(Frame{Dt: dt}).MayDestroy()) {
			s.Update(o, dt)
		}
	})
}

// A Follower reads another's position, so none of its Update is lifted.
type Follower struct{ leader *gameobject.Object }

// Update closes in on the leader.
func (f *Follower) Update(o *gameobject.Object, dt float64) {
	o.Transform.Position.X += (f.leader.Transform.Position.X + 1 - o.Transform.Position.X) * dt
}

// UpdateSystem has a tree run followerSystems on its Follower components, and then each one's Update.
func (*Follower) UpdateSystem() gameobject.System {
	return gameobject.SystemFor(func(members gameobject.Members[Follower], dt float64) {
		for f, o := range bridge.Turns(members, followerSystems) {
			f.Update(o, dt)
		}
	})
}

// Fill adds objects with one kind of component until the tree has count. Shots live for up to life frames.
func Fill(tree *gameobject.Tree, kind string, count, life int) {
	leader := gameobject.New("leader")
	for i := tree.Len(); i < count; i++ {
		switch kind {
		case "lifted":
			tree.Add(gameobject.New(kind, &Drifter{vx: float64(i % 7)}))
		case "tracked":
			leader = tree.Add(gameobject.New(kind, &Follower{leader}))
		default:
			tree.Add(gameobject.New(kind, &Shot{speed: float64(i % 7), life: life/2 + i%(life/2)}))
		}
	}
}
