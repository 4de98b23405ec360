package sparks

import (
	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
)

// world holds the entities of the package's containers.
var world bridge.World

func accelerate(v Velocity, dt float64) Velocity {
	v.vy += gravity * dt
	return v
}

var accelerateSystem = ecs.Columns2("accelerate", func(v []Velocity, frame ecs.Res[Frame]) {
	for i := range v {
		v[i] = accelerate(v[i], frame.Value.Dt)
	}
})

func move(p Position, v Velocity, dt float64) Position {
	p.x += v.vx * dt
	p.y += v.vy * dt
	return p
}

var moveSystem = ecs.Columns3("move", func(p []Position, v ecs.In[Velocity], frame ecs.Res[Frame]) {
	for i := range p {
		p[i] = move(p[i], v[i], frame.Value.Dt)
	}
})

func bounce(v Velocity, p Position) (Velocity, Position) {
	if p.x < 0 || p.x > width {
		v.vx = -v.vx
	}
	if p.y > height {
		p.y, v.vy = height, -v.vy
	}
	return v, p
}

var bounceSystem = ecs.Columns2("bounce", func(v []Velocity, p []Position) {
	for i := range v {
		v[i], p[i] = bounce(v[i], p[i])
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

var sparkSystems = bridge.NewSystems[Spark](accelerateSystem, moveSystem, bounceSystem, ageSystem)
