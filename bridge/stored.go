package bridge

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/internal/friend"
)

// An entityContainer is a [List] or a [Map].
type entityContainer interface {
	// commit spawns and despawns what has been asked for since the last commit.
	commit(*worldState) *table
}

// A pool is a [List] of which [First] is run.
type pool interface {
	entityContainer
	enableFirst(n int)
}

// stored is an entityContainer that a world has run.
type stored struct {
	owner     *World
	place     uintptr
	kind      *binding // of the elements, if the container has several
	container entityContainer
	table     *table
}

// listed is the shared component that keeps a table's rows together.
type listed struct {
	ecs.Shared
	table int
}

// A table is the entities of one List or Map. No row moves between two commits, so views stay good.
type table struct {
	world   *ecs.World
	binding *binding
	tag     listed
	spawner *ecs.Spawner
	stores  []ecs.AnyStore // one for each part
	queries map[reflect.Type]*ecs.Query

	edits    *uint64 // the world's, which tells when rows may have moved
	commits  uint64
	count    int
	doomed   []ecs.Entity // despawned, as far as the game can tell
	isDoomed []bool       // by entity index
	// stale is set when the container may still list an entity that is gone.
	stale bool
	// enabled is how many of a pool's first entities are in play. It holds while isSorted is set.
	enabled  int
	isSorted bool
}

// tables holds a world's tables, by their tags.
type tables struct{ byTag []*table }

func newTable(w *ecs.World, b *binding) *table {
	byTag := ecs.Local[tables](w).byTag
	if free := slices.Index(byTag, nil); free >= 0 {
		return newTableAt(w, b, free)
	}
	return newTableAt(w, b, len(byTag))
}

func newTableAt(w *ecs.World, b *binding, free int) *table {
	all := ecs.Local[tables](w)
	if all.byTag == nil {
		refuseSnapshots(w)
		ecs.Watch(w, ecs.Hooks[listed]{Removing: func(e ecs.Entity, tag *listed) {
			if uint(tag.table) >= uint(len(all.byTag)) {
				return
			}
			if t := all.byTag[tag.table]; t != nil && !t.dooms(e) {
				t.count, t.stale, t.isSorted = t.count-1, true, false
			}
		}})
	}
	all.byTag = grownTo(all.byTag, free)
	t := &table{world: w, binding: b, tag: listed{table: free}, edits: friend.WorldOf(w).Edits(), queries: map[reflect.Type]*ecs.Query{}}
	all.byTag[free] = t
	components := []any{t.tag}
	for _, p := range b.parts {
		components, t.stores = append(components, reflect.Zero(p.Component).Interface()), append(t.stores, ecs.AnyStoreOf(w, p.Component))
	}
	t.spawner = ecs.NewSpawner(w, components...)
	return t
}

// viewBinding returns the binding of a struct that holds nothing but views.
func viewBinding[T any]() *binding { return bindingOf(reflect.TypeFor[T]()).onlyViews() }

func (b *binding) onlyViews() *binding {
	if len(b.parts) != b.object.NumField() || slices.ContainsFunc(b.parts, func(p *part) bool { return p.Layout != LayoutView }) {
		panic(fmt.Sprintf("bridge: an entity's %v can hold only its components: make each field a pointer with the tag `ecs:\"component\"`", b.object))
	}
	return b
}

// query includes hidden entities, which the container lists too.
func (t *table) query(terms ...ecs.Term) *ecs.Query {
	return ecs.NewQuery(t.world, append(terms, ecs.Sharing(t.tag), ecs.Optional(ecs.With[ecs.Disabled]()), ecs.Optional(ecs.With[ecs.Prefab]()))...)
}

// spawn makes an entity of the components that a view points to.
func (t *table) spawn(view unsafe.Pointer) ecs.Entity {
	e := t.spawner.Spawn()
	for i, p := range t.binding.parts {
		p.read(view, t.stores[i].Edit(e))
	}
	t.count, t.isSorted = t.count+1, false
	return e
}

// point aims a view at an entity's components.
func (t *table) point(view unsafe.Pointer, e ecs.Entity) {
	for i, p := range t.binding.parts {
		*(*unsafe.Pointer)(unsafe.Add(view, p.offset)) = t.stores[i].Edit(e)
	}
}

func (t *table) dooms(e ecs.Entity) bool { return e.Index() < len(t.isDoomed) && t.isDoomed[e.Index()] }

func (t *table) isGone(e ecs.Entity) bool { return t.dooms(e) || !t.world.Alive(e) }

func (t *table) doom(e ecs.Entity) {
	if t.isGone(e) {
		return
	}
	if missing := e.Index() + 1 - len(t.isDoomed); missing > 0 {
		t.isDoomed = append(t.isDoomed, make([]bool, missing)...)
	}
	t.isDoomed[e.Index()], t.doomed = true, append(t.doomed, e)
	t.count, t.isSorted = t.count-1, false
}

func (t *table) despawnDoomed() {
	for _, e := range t.doomed {
		t.world.Despawn(e)
		t.isDoomed[e.Index()] = false
	}
	t.doomed = t.doomed[:0]
}

// release despawns the entities of a container that was overwritten.
func (t *table) release() {
	t.query().Despawn()
	ecs.Local[tables](t.world).byTag[t.tag.table] = nil
}

func (s *worldState) runStored(w *World, container entityContainer, systems []Systems) {
	t := s.commitStored(w, container, nil, container)
	for _, each := range systems {
		if each.binding.object != t.binding.object {
			panic(fmt.Sprintf("bridge: systems for %v cannot run on a %T: make them with NewSystems[%v]", each.binding.object, container, t.binding.object))
		}
		if t.count > 0 {
			runOn(each, s.ecs, t.tag)
		}
	}
}

func (s *worldState) runMixed(w *World, container mixedContainer, systems []Systems) {
	if len(systems) == 0 {
		systems = container.ownSystems()
	}
	for _, each := range systems {
		if t := s.commitStored(w, container, each.binding, container.of(each.binding)); t.count > 0 {
			runOn(each, s.ecs, t.tag)
		}
	}
}

// commitStored commits the entities that are known by where their container is, and by their kind.
func (s *worldState) commitStored(w *World, container any, kind *binding, entities entityContainer) *table {
	place := uintptr(reflect.ValueOf(container).UnsafePointer()) - uintptr(unsafe.Pointer(w))
	i := slices.IndexFunc(s.lists, func(l stored) bool { return l.place == place && l.kind == kind })
	if i < 0 {
		i, s.lists = len(s.lists), append(s.lists, stored{place: place, kind: kind})
	}
	s.lists[i].owner, s.lists[i].container = w, entities
	return s.lists[i].commit(s)
}

func (l *stored) commit(s *worldState) *table {
	t := l.container.commit(s)
	if l.table != nil && l.table != t {
		l.table.release()
	}
	l.table = t
	return t
}
