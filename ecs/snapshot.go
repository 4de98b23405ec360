package ecs

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/molt/molt/internal/deep"
	"github.com/molt/molt/internal/friend"
)

var snapshotFormat = deep.Format{
	Magic: "molt ecs", Version: 2,
	Foreign: "it does not begin as a snapshot does; pass what World.Save returned",
}

// Register makes T known to [World.Restore], with the types of whatever the
// sample holds in interfaces. Types that the program has already used with any
// world or schedule are known without it.
func Register[T any](sample T) {
	registerEvent[T]()
	walk := deep.Encoder{ForHash: true}
	walk.Value(infoOf(reflect.TypeFor[T]()).plan, unsafe.Pointer(&sample))
}

// Renamed says that saves may know T by a former name, such as "Health" or "old/path.Health".
func Renamed[T any](former string) {
	registerEvent[T]()
	deep.Rename(former, reflect.TypeFor[T]())
}

// Dropped says that the named type is gone from the game, so that loading a save leaves its values out.
func Dropped(name string) { deep.Rename(name, nil) }

func init() {
	Register(Name(""))
	Register(Disabled{})
	Register(Prefab{})
	Register(Time{})
	Register(FixedTime{})
}

// Save returns a snapshot of the world: its entities and their ids, components,
// resources, pending events, and how far each system has got through changes
// and events. Unexported fields and what pointers refer to are saved too.
//
// A function, a channel or a field tagged `ecs:"shared"` that is not nil is an
// error that names it. Tag a field `ecs:"-"` to leave it out.
func (w *World) Save() ([]byte, error) {
	w.settle("Save")
	for _, hooks := range *Local[snapshotHooks](w) {
		if hooks.BeforeSave != nil {
			if err := hooks.BeforeSave(); err != nil {
				return nil, fmt.Errorf("ecs: cannot save %w", err)
			}
		}
	}
	snapshot, err := snapshotFormat.Save(func(e *deep.Encoder) error {
		snapshots{w}.Prepare(e)
		return snapshots{w}.Write(e)
	})
	if err != nil {
		return nil, fmt.Errorf("ecs: cannot save %w", err)
	}
	return snapshot, nil
}

// Restore replaces the world's state with a snapshot's, from this world or any
// other. The saved entities get the handles that they had, and every other
// handle stays dead for at least 65,535 restores. Queries, stores, hooks and
// pointers to resources go on working. On an error the world is as it was.
func (w *World) Restore(snapshot []byte) error { return w.restore("Restore", snapshot, friend.Load) }

// Rollback is [World.Restore], but later spawns get the very handles that they
// got after the snapshot was made, as peers that replay the same input need.
// A handle made since then may so come to mean another entity: forget them all.
func (w *World) Rollback(snapshot []byte) error {
	return w.restore("Rollback", snapshot, friend.Rollback)
}

func (w *World) restore(action string, snapshot []byte, how friend.Restoring) error {
	w.settle(action)
	body, version, err := snapshotFormat.Open(snapshot)
	for _, hooks := range *Local[snapshotHooks](w) {
		if err == nil && hooks.MayRestore != nil {
			err = hooks.MayRestore()
		}
	}
	if err == nil {
		d := &deep.Decoder{Bytes: body, Version1: version == 1}
		staged := snapshots{w}.Stage(d)
		if staged.Read(); d.Require(len(d.Bytes) == 0, "it goes on after its end") {
			staged.Commit(how)
			return nil
		}
		err = d.Err
	}
	return fmt.Errorf("ecs: cannot restore the snapshot: %w", err)
}
