// Package friend lets the library's packages reach parts of each other that
// games have no use for. Each variable is set by the package that it leads into.
// Arguments are of type any where naming their type would make an import cycle.
package friend

// WorldOf returns the way into an *ecs.World.
var WorldOf func(world any) World

// World tells of changes that move or replace all rows.
type World interface {
	// Edits returns the count that grows with each structural change.
	Edits() *uint64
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
