package bridge

import (
	"reflect"
	"time"
	"unsafe"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/internal/deep"
)

// registry is what the sets of one world share. The world itself holds no pointer to an object, so it can
// still be hashed, cloned and saved.
type registry struct {
	_        deep.Machinery
	world    *ecs.World
	tags     ecs.Store[tracked]
	all      *ecs.Query
	sets     []*Set
	members  []member // by entity index
	linkless map[address]int
	columns  map[*binding][]*column
	inOrder  []*column
	groups   int
	awaited  map[unsafe.Pointer]savedMember // restored objects, whose entities wait for them
	stripped []ecs.Entity                   // members that are to get a bound component back

	lent     bool     // the ECS owns the Copy and Mirror components, inside RunSystems
	running  *program // of a World, while it owns the copies that it writes
	observer func(component reflect.Type, rows int, took time.Duration)

	// Scratch space.
	changes  changes
	loose    []int
	warming  []int
	counting []int
}

// tracked is the shared component that keeps a group's rows together.
type tracked struct {
	ecs.Shared
	group int
}

// A group is the members of one container that have one type.
type group struct {
	container *container
	binding   *binding
	columns   []*column // one for each part
	tag       tracked
	spawner   *ecs.Spawner
	all       *ecs.Query
	writers   []writer
}

// A writer is a group's query for one component.
type writer struct {
	component reflect.Type
	query     *ecs.Query
}

func registryOf(w *ecs.World) *registry {
	r := ecs.Local[registry](w)
	if r.world != nil {
		return r
	}
	r.world, r.tags = w, ecs.StoreOf[tracked](w)
	r.all = ecs.NewQuery(w, withHidden(ecs.With[tracked]())...)
	r.linkless, r.columns = map[address]int{}, map[*binding][]*column{}
	// Nobody else can name the tag, so it goes only with its entity.
	ecs.Watch(w, ecs.Hooks[tracked]{Removing: func(e ecs.Entity, _ *tracked) {
		if m := r.member(e); m != nil {
			r.despawned(m)
		}
	}})
	r.followSnapshots()
	return r
}

// watch starts to follow the rows of a binding's components.
func (r *registry) watch(b *binding) {
	if _, ok := r.columns[b]; ok {
		return
	}
	columns := make([]*column, len(b.parts))
	for i, p := range b.parts {
		columns[i] = r.newColumn(b, p)
	}
	r.columns[b], r.inOrder = columns, append(r.inOrder, columns...)
}

// frozen reports whether a pass must leave the rows where they are.
func (r *registry) frozen() bool { return r.world.Locked() }

// indices returns 0, 1, ... n-1.
func (r *registry) indices(n int) []int {
	for i := len(r.counting); i < n; i++ {
		r.counting = append(r.counting, i)
	}
	return r.counting[:n]
}

func (r *registry) newGroup(c *container, b *binding) *group {
	r.groups++
	g := &group{container: c, binding: b, columns: r.columns[b], tag: tracked{group: r.groups}}
	components := []any{g.tag}
	for _, p := range b.parts {
		components = append(components, reflect.Zero(p.Component).Interface())
	}
	g.spawner, g.all = ecs.NewSpawner(r.world, components...), g.query()
	return g
}

func (g *group) query(terms ...ecs.Term) *ecs.Query {
	return ecs.NewQuery(g.container.set.registry.world, withHidden(append(terms, ecs.Sharing(g.tag))...)...)
}

// withHidden adds the terms that include disabled entities and prefabs, which a game's own loops do not skip.
func withHidden(terms ...ecs.Term) []ecs.Term {
	return append(terms, ecs.Optional(ecs.With[ecs.Disabled]()), ecs.Optional(ecs.With[ecs.Prefab]()))
}

func writerOf[C any](g *group) *ecs.Query {
	component := reflect.TypeFor[C]()
	for _, w := range g.writers {
		if w.component == component {
			return w.query
		}
	}
	query := g.query(ecs.Writes[C]())
	g.writers = append(g.writers, writer{component, query})
	return query
}
