// Package friend lets the library's packages reach parts of each other that
// games have no use for. Each variable is set by the package that it leads into.
// Arguments are of type any where naming their type would make an import cycle.
package friend

import "github.com/molt/molt/internal/deep"

// WorldOf returns the way into an *ecs.World.
var WorldOf func(world any) World

// World writes and reads a world as one part of a larger save.
type World interface {
	// Prepare gives e the keys of the world and its parts. Call it before anything is written.
	Prepare(e *deep.Encoder)
	Write(e *deep.Encoder) error
	// Stage gives d the way back from those keys. Call it before anything is read.
	Stage(d *deep.Decoder) StagedWorld
	// Hash is World.Hash, by way of an encoder that knows more keys.
	Hash(e *deep.Encoder) uint64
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

// StagedWorld is a saved world on its way into a running one.
type StagedWorld interface {
	// Read changes nothing that is running. It returns the saved *ecs.World, unless the decoder fails.
	Read() any
	Commit(how Restoring)
}

// Restoring says how a saved state takes the place of a running one.
type Restoring uint8

// The ways to restore.
const (
	// Load keeps every handle that was made since the save dead.
	Load Restoring = iota
	// Rollback hands out the same handles again.
	Rollback
	// Restart is Load, but for the settings, which stay as they are.
	Restart
)
