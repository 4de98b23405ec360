package components

import (
	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
)

func accelerate(v Velocity, dt float64) Velocity {
	v.vy += 30 * dt
	return v
}

var accelerateSystem = ecs.Columns2("accelerate", func(v []Velocity, frame ecs.Res[Frame]) {
	for i := range v {
		v[i] = accelerate(v[i], frame.Value.Dt)
	}
})

func moveDrifter(t *gameobject.Transform, v Velocity, dt float64) {
	t.Position.X += v.vx * dt
	t.Position.Y += v.vy * dt
}

var moveDrifterSystem = ecs.Columns3("moveDrifter", func(t []gameobject.Transform, v ecs.In[Velocity], frame ecs.Res[Frame]) {
	for i := range t {
		moveDrifter(&t[i], v[i], frame.Value.Dt)
	}
})

func moveShot(t *gameobject.Transform, s Speed, dt float64) {
	t.Position.X += s.speed * dt
}

var moveShotSystem = ecs.Columns3("moveShot", func(t []gameobject.Transform, s ecs.In[Speed], frame ecs.Res[Frame]) {
	for i := range t {
		moveShot(&t[i], s[i], frame.Value.Dt)
	}
})

func age(l Life) Life {
	l.life--
	return l
}

var ageSystem = ecs.Columns1("age", func(l []Life) {
	for i := range l {
		l[i] = age(l[i])
	}
})

// Frame holds what the systems read from the rest of the game.
type Frame struct {
	Dt float64
}

var drifterSystems = bridge.NewSystems[Drifter](accelerateSystem, moveDrifterSystem).Mirror(Velocity{})

var shotSystems = bridge.NewSystems[Shot](moveShotSystem, ageSystem).Mirror(Speed{}, Life{})

// followerSystems is where to add systems for each Follower.
var followerSystems = bridge.NewSystems[Follower]().Mirror(Leader{})
