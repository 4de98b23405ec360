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

	// views is nil, or a List's array with a view for each index that live has room for. They follow their rows at once.
	views    unsafe.Pointer
	markedAt uint64 // when a loop last marked every row as changed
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
		if t.isAimed[e.Index()] = false; t.views != nil && !t.isGone(e) {
			t.follow(e)
		}
	}
}

func (all *tables) removing(e ecs.Entity, tag unsafe.Pointer) {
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

// slotIn is view for a struct that is known to hold only views, and so makes no call.
func (p *part) slotIn(view unsafe.Pointer) *unsafe.Pointer {
	return (*unsafe.Pointer)(unsafe.Add(view, p.offset))
}

// spawn makes an entity of the components that a view points to.
func (t *table) spawn(view unsafe.Pointer) ecs.Entity {
	return t.spawnAll(make([]ecs.Entity, 0, 1), []unsafe.Pointer{view})[0]
}

// spawnAll appends an entity for each view.
func (t *table) spawnAll(spawned []ecs.Entity, views []unsafe.Pointer) []ecs.Entity {
	t.spawner.SpawnBatch(len(views), func(chunk ecs.Chunk) {
		entities := chunk.Entities()
		for _, e := range entities {
			t.enter(e)
		}
		for i, p := range t.binding.parts {
			column := t.stores[i].Column(chunk)
			for row, view := range views[:chunk.Len()] {
				at := p.memory.At(column, row)
				if held := *p.slotIn(view); held != nil {
					p.memory.Copy(at, held)
				}
				if t.views != nil {
					*p.slotIn(t.viewOf(entities[row])) = at
				}
			}
		}
		spawned, views = append(spawned, entities...), views[chunk.Len():]
	})
	return spawned
}

func (t *table) enter(e ecs.Entity) {
	if i := e.Index(); i >= len(t.live) {
		room, old := cap(t.live), t.views
		if t.live, t.isAimed = grownTo(t.live, i), grownTo(t.isAimed, i); old != nil && cap(t.live) > room {
			t.makeViews()
			copy(unsafe.Slice((*unsafe.Pointer)(t.views), room*len(t.stores)), unsafe.Slice((*unsafe.Pointer)(old), room*len(t.stores)))
		}
	}
	t.live[e.Index()], t.isAimed[e.Index()], t.count, t.isSorted = e, false, t.count+1, false
}

func (t *table) makeViews() {
	t.views = unsafe.Pointer(unsafe.SliceData(make([]unsafe.Pointer, cap(t.live)*len(t.stores))))
}

// viewSize is that of a struct with a pointer for each part.
func (t *table) viewSize() uintptr { return uintptr(len(t.stores)) * unsafe.Sizeof(t.views) }

func (t *table) viewOf(e ecs.Entity) unsafe.Pointer {
	return unsafe.Add(t.views, uintptr(e.Index())*t.viewSize())
}

func (t *table) leave(e ecs.Entity) {
	t.live[e.Index()], t.count, t.isSorted = ecs.Entity{}, t.count-1, false
}

func (t *table) isGone(e ecs.Entity) bool { return e.Index() >= len(t.live) || t.live[e.Index()] != e }

// withoutGone moves whole stretches, since few go at a time.
func (t *table) withoutGone(entities []ecs.Entity) []ecs.Entity {
	kept := 0
	for from := 0; from < len(entities); from++ {
		n := countLive(entities[from:], t.live)
		kept += copy(entities[kept:], entities[from:from+n])
		from += n
	}
	return entities[:kept]
}

// countLive returns how many of the first entities are not gone. Inlined, it would lose its registers.
//
//go:noinline
func countLive(entities, live []ecs.Entity) int {
	for n, e := range entities {
		if i := e.Index(); i >= len(live) || live[i] != e {
			return n
		}
	}
	return len(entities)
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

// follow aims a List's view of an entity. A component that a system has removed is nil.
func (t *table) follow(e ecs.Entity) {
	view := t.viewOf(e)
	for i, p := range t.binding.parts {
		var row unsafe.Pointer
		if t.stores[i].Has(e) {
			row = t.stores[i].Edit(e)
		}
		*p.slotIn(view) = row
	}
}

// aim points the one view that an entity has at its components, and marks them as changed, unless it has already.
func (t *table) aim(view unsafe.Pointer, e ecs.Entity) {
	if t.renewAims(); !t.isAimed[e.Index()] {
		for i, p := range t.binding.parts {
			*p.slotIn(view) = t.stores[i].Edit(e)
		}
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
