// Package motion holds what the cases share, so that each check also crosses a package.
package motion

import (
	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
)

type Position struct{ X, Y float64 }

type Velocity struct{ X, Y float64 }

func (v *Velocity) Flip() { v.X = -v.X }

func (v *Velocity) Speed() float64 { return v.X + v.Y }

type Bag struct {
	Items  []int
	Counts map[string]int
	Slots  [2]int
	Owner  ecs.Entity
}

func (b Bag) Spend() { b.Counts["gold"]-- }

func Brake(v Velocity) { v.X = 0 }

var Score int

func Award() { Score++ }

func Litter(w *ecs.World) { w.Spawn(Position{}) }

type Spark struct {
	*Position
	Home *Velocity
	Life int
}

var Sparks = bridge.Bind(bridge.View(func(s *Spark) **Position { return &s.Position }))

type Star struct {
	*Position `ecs:"component"`
	link      bridge.Link
}

type Listed struct {
	*Position `ecs:"component"`
}

type Rock struct {
	Position `ecs:"component"`
}
