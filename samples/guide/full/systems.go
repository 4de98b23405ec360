package main

import (
	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/samples/guide/sky"
)

func accelerate(v Velocity, wind float64) Velocity {
	v.vx += wind
	v.vy += sky.Gravity
	return v
}

func move(p Position, v Velocity) Position {
	p.x += v.vx
	p.y += v.vy
	return p
}

func turn(s Spin) Spin {
	s.angle += s.spin
	return s
}

func age(l Life) Life {
	l.life--
	return l
}

var accelerateSystem = ecs.Columns2("accelerate", func(v []Velocity, frame ecs.Res[Frame]) {
	for i := range v {
		v[i] = accelerate(v[i], frame.Value.Wind)
	}
})

var moveSystem = ecs.Columns2("move", func(p []Position, v ecs.In[Velocity]) {
	for i := range p {
		p[i] = move(p[i], v[i])
	}
})

var turnSystem = ecs.Columns1("turn", func(s []Spin) {
	for i := range s {
		s[i] = turn(s[i])
	}
})

var ageSystem = ecs.Columns1("age", func(l []Life) {
	for i := range l {
		l[i] = age(l[i])
	}
})

// Frame holds what the systems read from the rest of the game.
type Frame struct {
	Wind float64
}

var starSystems = bridge.NewSystems[Star](accelerateSystem, moveSystem, turnSystem)

var sparkSystems = bridge.NewSystems[Spark](moveSystem, ageSystem)
