package ecs

import (
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/molt/molt/internal/friend"
)

// insider is a world as the library's other packages see it.
type insider struct{ world *World }

func init() { friend.WorldOf = func(w any) friend.World { return insider{w.(*World)} } }

// snapshotHooks is a [Local].
type snapshotHooks []friend.SnapshotHooks

func (in insider) Tick() *atomic.Uint64 { return &in.world.tick }

func (in insider) OnRestore(f func()) { in.OnSnapshot(friend.SnapshotHooks{AfterRestore: f}) }

func (in insider) OnSnapshot(hooks friend.SnapshotHooks) {
	all := Local[snapshotHooks](in.world)
	*all = append(*all, hooks)
}

func (in insider) Despawn(entities any) {
	const cached = 64
	for some := range slices.Chunk(*entities.(*[]Entity), cached) {
		in.world.warm(some)
		for _, e := range some {
			in.world.Despawn(e)
		}
	}
}

// warm loads the records of some entities, and then their rows. In a short loop the cache misses overlap.
func (w *World) warm(entities []Entity) {
	var sum byte
	for _, e := range entities {
		if r := w.find(e); r != nil {
			sum += byte(r.at)
		}
	}
	for _, e := range entities {
		if r := w.find(e); r != nil {
			s, row := w.segments[r.at.segment()], r.at.row()
			sum += byte(s.entities[row].bits)
			for i := range s.columns {
				sum += *(*byte)(s.columns[i].row(row))
			}
		}
	}
	runtime.KeepAlive(sum)
}
