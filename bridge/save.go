package bridge

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/deep"
	"github.com/molt/molt/internal/friend"
)

var saveFormat = deep.Format{
	Magic: "molt game", Version: 1,
	Foreign: "it does not begin as a saved game does; pass what Save returned",
}

// savedBridge is the bridge's own part of a save. It loads by its fields' names.
type savedBridge struct {
	TimeScale float64
	Links     []savedLink
	Converter bool
}

type savedLink struct {
	Object   *gameobject.Object
	Entity   ecs.Entity
	Lifetime Lifetime
	Paused   []any
}

var savedBridgePlan = deep.PlanOf(reflect.TypeFor[savedBridge]())

// Save returns the whole game: its objects with their unexported fields, its
// scenes and services, the links, and the world as [ecs.World.Save] has it.
// What cannot be saved is an error that names it; see [Bridge.Provide].
//
// Call it between frames. In one, do so through [Bridge.Between].
func (b *Bridge) Save() ([]byte, error) { return b.save(nil) }

func (b *Bridge) save(lastResort deep.KeyFunc) ([]byte, error) {
	if b.inFrame() {
		return nil, errors.New("bridge: cannot save in the middle of a frame or a hook; save in a function given to Bridge.Between")
	}
	b.comeToRest()
	data, err := saveFormat.Save(func(e *deep.Encoder) error {
		e.LastResort = lastResort
		return b.write(e, friend.SnapshotsOf(b.world).Write)
	})
	if err != nil {
		return nil, fmt.Errorf("bridge: cannot save %w", err)
	}
	return data, nil
}

func (b *Bridge) inFrame() bool {
	return b.stepping || friend.TreeOf(b.tree).InHook() || b.World().Locked()
}

// comeToRest finishes all that waits for the next frame.
func (b *Bridge) comeToRest() {
	b.collect()
	b.review(friend.Whenever)
	b.settle()
}

func (b *Bridge) write(e *deep.Encoder, writeWorld func(*deep.Encoder) error) error {
	b.provided.prepare(e)
	friend.SnapshotsOf(b.world).Prepare(e)
	tree := friend.TreeOf(b.tree).Save(e, b.provided.has)
	// Objects come first, so that the world's references to their components are to what is known.
	if err := tree.WriteTree(); err != nil {
		return err
	}
	saved := savedBridge{TimeScale: b.TimeScale, Converter: b.converter != nil}
	for _, p := range b.links.byIndex {
		if p != nil {
			saved.Links = append(saved.Links, savedLink{p.object, p.entity, p.lifetime, p.paused})
		}
	}
	e.Type(savedBridgePlan)
	if e.Value(savedBridgePlan, unsafe.Pointer(&saved)); saved.Converter {
		b.converter.Write(e)
	}
	if e.Err != nil {
		return fmt.Errorf("what was baked%w", e.Err)
	}
	if err := writeWorld(e); err != nil {
		return err
	}
	return tree.WriteStrays()
}

// Hash returns a hash of all that [Bridge.Save] would hold, as [ecs.World.Hash]
// does for a world. It panics in the middle of a frame.
func (b *Bridge) Hash() (hash uint64) {
	if b.inFrame() {
		panic("bridge: cannot hash in the middle of a frame or a hook; use Bridge.Between")
	}
	b.comeToRest()
	e := &deep.Encoder{ForHash: true}
	_ = b.write(e, func(e *deep.Encoder) error { // a hash leaves out what it cannot write
		hash = friend.SnapshotsOf(b.world).Hash(e)
		return nil
	})
	return deep.MixBytes(hash, e.Bytes)
}

// Restore puts a saved game in place of the running one, which has to be set up
// as that was: with the same systems, syncs, bakers and provided values.
//
// The running objects are destroyed, and the saved ones come back as new
// objects, whose only hook is OnRestore. Services get their saved values where
// they are. On an error nothing has changed. In a frame it takes effect before
// the next, whose Step returns any error.
func (b *Bridge) Restore(save []byte) error { return b.restoreSoon(save, friend.Load) }

// Rollback is [Bridge.Restore] with the handles of [ecs.World.Rollback].
func (b *Bridge) Rollback(save []byte) error { return b.restoreSoon(save, friend.Rollback) }

func (b *Bridge) restoreSoon(save []byte, how friend.Restoring) error {
	if b.inFrame() {
		save = slices.Clone(save)
	}
	return b.atRest(func() error { return b.restore(save, how, nil) })
}

// atRest calls f now or, in a frame, before the next, which then returns its error.
func (b *Bridge) atRest(f func() error) error {
	if !b.inFrame() {
		b.comeToRest()
		return f()
	}
	b.restartQueue = append(b.restartQueue, f)
	return nil
}

func (b insider) BeforeNextStep(f func()) {
	b.restartQueue = append(b.restartQueue, func() error { f(); return nil })
}

func (b insider) Checkpoint() (restart func() error) {
	var kept []any
	save, err := b.save(func(value any) *deep.Key {
		kept = append(kept, value)
		return &deep.Key{Kind: "kept", Numbers: []int{len(kept) - 1}}
	})
	find := func(key deep.Key, _ reflect.Type) (any, error) {
		if key.Kind != "kept" {
			return nil, nil
		}
		return kept[key.Numbers[0]], nil
	}
	if err != nil {
		return func() error { return fmt.Errorf("bridge: cannot restart, since the set-up could not be kept: %w", err) }
	}
	return func() error {
		return b.atRest(func() error {
			fill, err := friend.TreeOf(b.tree).Rebuild()
			if err == nil {
				err = b.restore(save, friend.Restart, find)
			}
			if err == nil {
				b.Paused = false
				fill()
			}
			return err
		})
	}
}

// Provide names something that is no part of the game's state, such as an image,
// a sound, a function or the Source of a scene. A save holds the name, and a game
// that restores it gets its own value of that name. Provide panics if the name
// is taken, or if the value is not a pointer, a map, a function or a channel.
func (b *Bridge) Provide(name string, value any) { b.provided.add(name, value) }
