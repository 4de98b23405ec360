package bridge

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/internal/deep"
	"github.com/molt/molt/internal/friend"
)

// Saves saves and restores a game that keeps its own objects, as a ported one
// does: a struct with all that it refers to, its containers and each [World]
// included. The zero value is ready.
type Saves struct {
	_        deep.Machinery
	provided provided
}

var structFormat = deep.Format{
	Magic: "molt port", Version: 1,
	Foreign: "it does not begin as a saved game does; pass what Saves.Save returned",
}

// Provide is [Bridge.Provide].
func (s *Saves) Provide(name string, value any) { s.provided.add(name, value) }

func rootOf(game any) (*deep.Plan, unsafe.Pointer) {
	v := reflect.ValueOf(game)
	if v.Kind() != reflect.Pointer || v.IsNil() {
		panic(fmt.Sprintf("bridge: a %T cannot be saved or restored; pass a pointer to the game", game))
	}
	return deep.PlanOf(v.Type().Elem()), v.UnsafePointer()
}

// Save returns what game points to, with its unexported fields. What cannot be
// saved is an error that names it. Call it between the game's loops, as [World.RunAll].
func (s *Saves) Save(game any) ([]byte, error) {
	plan, root := rootOf(game)
	s.catchUp(plan, root)
	worlds, reached := s.survey(plan, root)
	data, err := structFormat.Save(func(e *deep.Encoder) error {
		s.provided.prepare(e)
		e.Anchor(plan, root)
		var stray *table
		e.Keys = append(e.Keys, func(reference any) *deep.Key {
			key := keyIn(worlds, game, reference)
			if t, ok := reference.(*table); ok && key == nil {
				stray, key = t, &deep.Key{}
			}
			return key
		})
		keys := addWorldKeys(e, worlds)
		e.Int(len(worlds))
		e.Type(plan)
		if e.Value(plan, root); e.Err != nil {
			return fmt.Errorf("%v%w", plan.Type, e.Err)
		}
		for _, w := range worlds {
			members := registryOf(w.ecs).savedMembers(reached)
			e.Type(savedMembersPlan)
			e.Value(savedMembersPlan, unsafe.Pointer(&members))
			if err := friend.SnapshotsOf(w.ecs).Write(e); err != nil {
				return err
			}
		}
		if stray != nil {
			return fmt.Errorf("%v: it has a container of %v without the World that runs it; save a struct that has both", plan.Type, stray.binding.object)
		}
		if keys.err != nil {
			return fmt.Errorf("%v: %w", plan.Type, keys.err)
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("bridge: cannot save %w", err)
	}
	return data, nil
}

func keyIn(worlds []*worldState, game, reference any) *deep.Key {
	switch r := reference.(type) {
	case worldPointer:
		return &deep.Key{Kind: "World", Numbers: []int{slices.Index(worlds, (*worldState)(r)), 0}}
	case *table:
		if i := slices.IndexFunc(worlds, func(w *worldState) bool { return w.ecs == r.world }); i >= 0 {
			return &deep.Key{Kind: "List or Map", Name: deep.Name(r.binding.object), Numbers: []int{i, r.tag.table}}
		}
	}
	if reflect.TypeOf(reference).Kind() == reflect.Pointer && reference == game {
		return &deep.Key{Kind: "game"}
	}
	return nil
}

// Restore puts a save in place of what game points to. The objects and each World are
// new, and the game's own fields that are tagged `ecs:"-"` stay as they are.
// On an error nothing has changed.
func (s *Saves) Restore(game any, save []byte) error {
	plan, root := rootOf(game)
	body, _, err := structFormat.Open(save)
	if err == nil {
		err = s.restore(game, plan, root, &deep.Decoder{Bytes: body})
	}
	if err != nil {
		return fmt.Errorf("bridge: cannot restore the game: %w", err)
	}
	return nil
}

func (s *Saves) restore(game any, plan *deep.Plan, root unsafe.Pointer, d *deep.Decoder) error {
	const leastBytes = 64 // of a world, so that a count cannot ask for more than a save could hold
	worlds := make([]*worldState, d.Int(len(d.Bytes)/leastBytes))
	d.Finders = []deep.FindFunc{s.provided.find, func(key deep.Key, _ reflect.Type) (any, error) { return findIn(worlds, game, key) }}
	for i := range worlds {
		worlds[i] = &worldState{ecs: ecs.NewWorld()}
	}
	staged := stageWorlds(d, worlds)
	value := reflect.New(plan.Type).UnsafePointer()
	d.Column(d.TypeOf(plan), value, 1)
	members := make([][]savedMember, len(worlds))
	for i := range worlds {
		d.Column(d.TypeOf(savedMembersPlan), unsafe.Pointer(&members[i]), 1)
		staged[i].Read()
	}
	if !d.Require(len(d.Bytes) == 0, "it goes on after its end") {
		return d.Err
	}
	for i, w := range worlds {
		staged[i].Commit(friend.Load) // before it has a registry, which would despawn what waits for objects
		registryOf(w.ecs).awaitObjects(members[i])
		recountTables(w.ecs)
	}
	deep.Assign(plan, root, value)
	return nil
}

var errNoView = errors.New("it is corrupt: a List or a Map is of a type that none can be")

func findIn(worlds []*worldState, game any, key deep.Key) (found any, err error) {
	const mostTables = 1 << 16
	switch {
	case key.Kind == "game":
		return game, nil
	case len(key.Numbers) != 2 || key.Numbers[0] >= len(worlds) || key.Numbers[1] >= mostTables:
		return nil, nil
	case key.Kind == "World":
		return worldPointer(worlds[key.Numbers[0]]), nil
	case key.Kind != "List or Map":
		return nil, nil
	}
	view, err := deep.Resolve(key.Name)
	if view == nil {
		return nil, err
	}
	defer func() {
		if recover() != nil { // as bindingOf does for a type with no components
			found, err = nil, errNoView
		}
	}()
	return newTableAt(worlds[key.Numbers[0]].ecs, bindingOf(view.Type), key.Numbers[1]), nil
}
