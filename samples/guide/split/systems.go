package main

import "github.com/molt/molt/samples/guide/sky"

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
