// A flock with no engine, after the edit that docs/neighbours.md shows.
package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/molt/molt/ecs/near"
)

const sight = 40

type Bird struct{ x, y, vx, vy float64 }

var (
	birds []*Bird
	index near.Index
)

type Game struct{}

func (g *Game) Update() {
	index.Build(len(birds), func(i int) near.Rect { return near.Point(birds[i].x, birds[i].y) })
	for i, b := range birds {
		for j := range index.Around(i, sight) {
			other := birds[j]
			if dx, dy := other.x-b.x, other.y-b.y; dx*dx+dy*dy < sight*sight {
				b.vx, b.vy = b.vx+(other.vx-b.vx)/50, b.vy+(other.vy-b.vy)/50
			}
		}
		b.x, b.y = b.x+b.vx, b.y+b.vy
		index.Moved(i)
	}
}

func main() {
	for range 200 {
		birds = append(birds, &Bird{rand.Float64() * 400, rand.Float64() * 300, rand.NormFloat64(), rand.NormFloat64()})
	}
	g := &Game{}
	for range 60 {
		g.Update()
		fmt.Println(*birds[0])
	}
}
