// Package friend lets the library's packages reach parts of each other that
// games have no use for. Each variable is set by the package that it leads into.
// Arguments are of type any where naming their type would make an import cycle.
package friend

import "sync/atomic"

// WorldOf returns the way into an *ecs.World.
var WorldOf func(world any) World

// World is a world as the packages that are built on it see it.
type World interface {
	// Tick returns the clock of changes, which moves on whenever a query looks for some.
	Tick() *atomic.Uint64
	// Despawn is World.Despawn for each of a *[]ecs.Entity, and faster if they are scattered.
	Despawn(entities any)
	// RowRunner returns a func(ecs.Entity) that runs an *ecs.Schedule on one live entity. That is nil if
	// some system cannot be given a row alone.
	RowRunner(schedule any) any
	// OnRestore calls f at the end of each restore or rollback.
	OnRestore(f func())
	OnSnapshot(hooks SnapshotHooks)
}

// SnapshotHooks surround World.Save and World.Restore. Any may be nil.
type SnapshotHooks struct {
	// An error from one of these two refuses the call.
	BeforeSave, MayRestore func() error
	// These two are called for a world that is part of a larger save too.
	BeforeRestore, AfterRestore func()
}
