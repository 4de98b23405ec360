package bridge_test

import (
	"testing"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
)

type (
	height struct{ y float64 }
	ember  struct {
		*height `ecs:"component"`
		_       bridge.Link
	}
	brazier struct {
		embers []*ember
		world  bridge.World
	}
)

var emberSystems = bridge.NewSystems[ember](ecs.Columns1("rise", func(h []height) {
	for i := range h {
		h[i].y++
	}
}))

func newBrazier() *brazier {
	e := &brazier{}
	for range 20 {
		e.embers = append(e.embers, &ember{height: &height{}})
	}
	return e
}

// BenchmarkSmallWorld times what a world costs an owner of twenty objects.
func BenchmarkSmallWorld(b *testing.B) {
	b.Run("first", func(b *testing.B) {
		b.ReportAllocs()
		for range b.N {
			e := newBrazier()
			e.world.Run(&e.embers, emberSystems)
		}
	})
	b.Run("later", func(b *testing.B) {
		e := newBrazier()
		for range b.N {
			e.world.Run(&e.embers, emberSystems)
		}
	})
}
