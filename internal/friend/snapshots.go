package friend

import "github.com/molt/molt/internal/deep"

// SnapshotsOf returns the way to save an *ecs.World.
var SnapshotsOf func(world any) Snapshots

// Snapshots writes and reads a world as one part of a larger save.
type Snapshots interface {
	// Prepare gives e the keys of the world and its parts. Call it before anything is written.
	Prepare(e *deep.Encoder)
	Write(e *deep.Encoder) error
	// Stage gives d the way back from those keys. Call it before anything is read.
	Stage(d *deep.Decoder) StagedWorld
	// Hash is World.Hash, by way of an encoder that knows more keys.
	Hash(e *deep.Encoder) uint64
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
