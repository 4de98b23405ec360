package bridge

import (
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/internal/friend"
)

// listed is the shared component that keeps a table's rows together.
type listed struct {
	ecs.Shared
	table int
}

// A table is the entities of one List or Map. Its own spawns and despawns wait for a commit, so views stay good.
type table struct {
	world   *ecs.World
	binding *binding
	tag     listed
	spawner *ecs.Spawner
	stores  []ecs.AnyStore // one for each part
	all     *ecs.Query

	count  int
	live   []ecs.Entity // by index: those that the game can see
	doomed []ecs.Entity // despawned, as far as the game can tell
	found  []ecs.Entity // by a filter, which dooms them in one loop so that the cache misses overlap
	// stale is set when the container may still list an entity that is gone.
	stale bool
	// enabled is how many of a pool's first entities are in play. It holds while isSorted is set.
	enabled  int
	isSorted bool

	// isAimed says, by entity index, whether its view points to its row, and has marked that as changed at aimedAt.
	isAimed []bool
	aimedAt uint64
	tick    *atomic.Uint64 // the world's
	views   viewCache      // a List's
}

// A viewCache has a view for each entity index, which is aimed again only when the row has moved.
// An array that it has outgrown lasts as long as its views are used.
type viewCache struct {
	first  unsafe.Pointer
	length int
}

// tables holds a world's tables, by their tags.
type tables struct{ byTag []*table }

func (all *tables) tagged(tag listed) *table {
	if uint(tag.table) < uint(len(all.byTag)) {
		return all.byTag[tag.table]
	}
	return nil
}

func (all *tables) moved(e ecs.Entity, tag unsafe.Pointer) {
	if t := all.tagged(*(*listed)(tag)); t != nil && e.Index() < len(t.isAimed) {
		t.isAimed[e.Index()] = false
	}
}

func (all *tables) removing(e ecs.Entity, tag unsafe.Pointer) {
	all.moved(e, tag)
	if t := all.tagged(*(*listed)(tag)); t != nil && !t.isGone(e) {
		t.leave(e)
		t.stale = true
	}
}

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
		ecs.AnyStoreOf(w, reflect.TypeFor[listed]()).Watch(all.moved, all.removing)
	}
	all.byTag = grownTo(all.byTag, free)
	t := &table{world: w, binding: b, tag: listed{table: free}, tick: friend.WorldOf(w).Tick()}
	all.byTag[free] = t
	components := []any{t.tag}
	for _, p := range b.parts {
		components, t.stores = append(components, reflect.Zero(p.Component).Interface()), append(t.stores, ecs.AnyStoreOf(w, p.Component))
	}
	t.spawner, t.all = ecs.NewSpawner(w, components...), ecs.NewQuery(w, withHidden(ecs.Sharing(t.tag))...)
	return t
}

// viewBinding returns the binding of a struct that holds nothing but views.
func viewBinding[T any]() *binding { return bindingOf(reflect.TypeFor[T]()).onlyViews() }

func (b *binding) isView() bool {
	return len(b.parts) == b.object.NumField() && !slices.ContainsFunc(b.parts, func(p *part) bool { return p.Layout != LayoutView })
}

func (b *binding) onlyViews() *binding {
	if !b.isView() {
		panic(fmt.Sprintf("bridge: an entity's %v can hold only its components: make each field a pointer with the tag `ecs:\"component\"`", b.object))
	}
	return b
}

// spawn makes an entity of the components that a view points to.
func (t *table) spawn(view unsafe.Pointer) ecs.Entity {
	return t.spawnAll(make([]ecs.Entity, 0, 1), []unsafe.Pointer{view})[0]
}

// spawnAll appends an entity for each view.
func (t *table) spawnAll(spawned []ecs.Entity, views []unsafe.Pointer) []ecs.Entity {
	t.spawner.SpawnBatch(len(views), func(chunk ecs.Chunk) {
		for i, p := range t.binding.parts {
			column := t.stores[i].Column(chunk)
			for row, view := range views[:chunk.Len()] {
				if held := *p.view(view); held != nil {
					p.memory.Copy(p.memory.At(column, row), held)
				}
			}
		}
		for _, e := range chunk.Entities() {
			t.enter(e)
		}
		spawned, views = append(spawned, chunk.Entities()...), views[chunk.Len():]
	})
	return spawned
}

func (t *table) enter(e ecs.Entity) {
	if i := e.Index(); i >= len(t.live) {
		t.live, t.isAimed = grownTo(t.live, i), grownTo(t.isAimed, i)
	}
	t.live[e.Index()], t.count, t.isSorted = e, t.count+1, false
}

func (t *table) leave(e ecs.Entity) {
	t.live[e.Index()], t.count, t.isSorted = ecs.Entity{}, t.count-1, false
}

func (t *table) isGone(e ecs.Entity) bool { return e.Index() >= len(t.live) || t.live[e.Index()] != e }

func (t *table) withoutGone(entities []ecs.Entity) []ecs.Entity {
	kept := 0
	for _, e := range entities {
		if entities[kept] = e; !t.isGone(e) {
			kept++
		}
	}
	return entities[:kept]
}

func (t *table) doom(e ecs.Entity) {
	if !t.isGone(e) {
		t.leave(e)
		t.doomed = append(t.doomed, e)
	}
}

func (t *table) despawnDoomed() {
	if len(t.doomed) > 0 {
		friend.WorldOf(t.world).Despawn(&t.doomed)
		t.doomed = t.doomed[:0]
	}
}

// release despawns the entities of a container that was overwritten.
func (t *table) release() {
	t.all.Despawn()
	ecs.Local[tables](t.world).byTag[t.tag.table] = nil
}

// point aims a view at an entity's components, and marks them as changed.
func (t *table) point(view unsafe.Pointer, e ecs.Entity) {
	for i, p := range t.binding.parts {
		*(*unsafe.Pointer)(unsafe.Add(view, p.offset)) = t.stores[i].Edit(e)
	}
}

// aim points the one view that an entity has at its components, unless it does already.
func (t *table) aim(view unsafe.Pointer, e ecs.Entity) {
	if t.renewAims(); !t.isAimed[e.Index()] {
		t.point(view, e)
		t.isAimed[e.Index()] = true
	}
}

// renewAims has every view aimed again if a query has looked for changes, so that it will see the next ones too.
func (t *table) renewAims() {
	if now := t.tick.Load(); now != t.aimedAt {
		clear(t.isAimed)
		t.aimedAt = now
	}
}
