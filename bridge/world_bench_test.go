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

type sunken struct {
	*height `ecs:"component"`
}

// BenchmarkListPairs times a loop over all pairs of 300 objects, in a slice and in a list.
func BenchmarkListPairs(b *testing.B) {
	var slice []*height
	var list bridge.List[sunken]
	var world bridge.World
	for range 300 {
		slice = append(slice, &height{1})
		list.Spawn(height{1})
	}
	b.Run("baseline", func(b *testing.B) {
		for range b.N {
			for _, one := range slice {
				for _, other := range slice {
					if one.y > other.y {
						one.y--
					}
				}
			}
		}
	})
	b.Run("molt", func(b *testing.B) {
		for range b.N {
			world.Run(&list)
			lowerPairs(&list)
		}
	})
	b.Run("At", func(b *testing.B) {
		for range b.N {
			world.Run(&list)
			lowerPairsByIndex(&list)
		}
	})
}

func lowerPairs(list *bridge.List[sunken]) {
	for _, one := range list.All() {
		for _, other := range list.All() {
			if one.y > other.y {
				one.y--
			}
		}
	}
}

func lowerPairsByIndex(list *bridge.List[sunken]) {
	for _, one := range list.All() {
		for i := 0; i < list.Len(); i++ {
			if one.y > list.At(i).y {
				one.y--
			}
		}
	}
}

// BenchmarkListedTwice times a frame of fifty objects that each stand twice in their container.
func BenchmarkListedTwice(b *testing.B) {
	var sky struct {
		world bridge.World
		kites []*viewedKite
	}
	for range 50 {
		k := newViewedKite(1)
		sky.kites = append(sky.kites, k, k)
	}
	b.Run("Run", func(b *testing.B) {
		for range b.N {
			sky.world.Run(&sky.kites, viewedSystems.With(gust{1}))
		}
	})
	b.Run("Turn", func(b *testing.B) {
		for range b.N {
			pass := sky.world.Begin(&sky.kites, viewedSystems.With(gust{1}))
			for _, k := range sky.kites {
				pass.Turn(k)
			}
		}
	})
}
