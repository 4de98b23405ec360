// Orbit is the game of the examples.
package main

import "fmt"

type Moon struct{ angle, speed float64 }

type Game struct{ moons []*Moon }

func (g *Game) Update() {
	for _, m := range g.moons {
		m.angle += m.speed
	}
}

func main() {
	g := &Game{moons: []*Moon{{speed: 1}, {speed: 2}}}
	for range 60 {
		g.Update()
	}
	fmt.Println(g.moons[1].angle)
}
