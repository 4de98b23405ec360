package ecs

import "github.com/molt/molt/internal/friend"

// insider is a world as the library's other packages see it.
type insider struct{ world *World }

func init() { friend.WorldOf = func(w any) friend.World { return insider{w.(*World)} } }

// snapshotHooks is a [Local].
type snapshotHooks []friend.SnapshotHooks

func (in insider) Edits() *uint64 { return &in.world.edits }

func (in insider) OnRestore(f func()) { in.OnSnapshot(friend.SnapshotHooks{AfterRestore: f}) }

func (in insider) OnSnapshot(hooks friend.SnapshotHooks) {
	all := Local[snapshotHooks](in.world)
	*all = append(*all, hooks)
}
