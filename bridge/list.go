package bridge

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt/molt/ecs"
)

// List is entities in the order in which they were spawned. It takes the place of a slice of objects. The
// zero value is empty; do not use a copy.
//
// T is a view of one entity: a struct of pointers to its components, each with the tag `ecs:"component"`.
// A view is good until the list's next [World.Run], which is when the world catches up with the spawns and
// despawns. The list itself shows them at once.
type List[T any] struct {
	table   *table
	order   []ecs.Entity
	pending []*T        // follow order
	runs    []columnRun `ecs:"-"` // scratch space
	nursery nursery[T]  `ecs:"-"`
}

// ListOf returns a list of entities with the components that the views point to.
func ListOf[T any](views ...*T) List[T] { return List[T]{pending: slices.Clone(views)} }

// Zeros returns a list of n entities whose components are zero. It takes the place of an array.
func Zeros[T any](n int) (l List[T]) {
	for range n {
		l.Spawn()
	}
	return l
}

// Spawn adds an entity with the given components. T's others start as zero.
func (l *List[T]) Spawn(components ...any) { l.pending = append(l.pending, l.nursery.next(components)) }

// Add adds an entity for each view, with the components that it points to.
func (l *List[T]) Add(views ...*T) { l.pending = append(l.pending, views...) }

// Reset despawns every entity, and then adds the views. A loop that has begun goes on over the old ones.
func (l *List[T]) Reset(views ...*T) {
	for _, e := range l.order {
		l.table.doom(e)
	}
	l.order, l.pending = nil, slices.Clone(views)
}

// Len returns the number of entities.
func (l *List[T]) Len() int {
	if l.table == nil {
		return len(l.pending)
	}
	return l.table.count + len(l.pending)
}

// At returns a view of the entity at an index.
func (l *List[T]) At(i int) *T {
	order := l.settled()
	if i < 0 || i >= len(order)+len(l.pending) {
		panic(fmt.Sprintf("bridge: index %d of a list of %d %v: check Len first", i, l.Len(), reflect.TypeFor[T]()))
	}
	if i >= len(order) {
		return l.pending[i-len(order)]
	}
	return l.cache().view(order[i])
}

// All yields the index and a view of each entity that the list has when the loop begins. The loop may spawn
// and Reset. After any other despawn it has to end.
func (l *List[T]) All() iter.Seq2[int, *T] {
	return func(yield func(int, *T) bool) {
		views, order, pending := l.cache(), l.settled(), l.pending
		for i := range len(order) + len(pending) {
			var view *T
			if i >= len(order) {
				view = pending[i-len(order)]
			} else {
				index := order[i].Index()
				if !views.table.isAimed[index] {
					views.aim(order[i])
				}
				view = &views.byIndex[index]
			}
			if !yield(i, view) {
				return
			}
		}
	}
}

// Set gives the entity at an index the values of the components that a view points to.
func (l *List[T]) Set(i int, view *T) {
	to := unsafe.Pointer(l.At(i))
	for _, p := range viewBinding[T]().parts {
		p.read(unsafe.Pointer(view), *p.view(to))
	}
}

// Same reports whether two views are of one entity, or are both nil.
func Same[T any](a, b *T) bool {
	// A view begins with a pointer to its first component.
	return a == b || a != nil && b != nil && *(*unsafe.Pointer)(unsafe.Pointer(a)) == *(*unsafe.Pointer)(unsafe.Pointer(b))
}

// Despawn despawns the entities from index i up to j.
func (l *List[T]) Despawn(i, j int) {
	order := l.settled()
	if i < 0 || i > j || j > l.Len() {
		panic(fmt.Sprintf("bridge: indices %d to %d of a list of %d %v: check Len first", i, j, l.Len(), reflect.TypeFor[T]()))
	}
	from, to := min(i, len(order)), min(j, len(order))
	for _, e := range order[from:to] {
		l.table.doom(e)
	}
	l.order, l.pending = slices.Delete(order, from, to), slices.Delete(l.pending, i-from, j-to)
}

// DespawnIf calls condition for each entity in order, and then despawns those for which it held. The
// condition may read the list, and must not change it.
func (l *List[T]) DespawnIf(condition func(*T) bool) {
	var doomed []int
	for i, view := range l.All() {
		if condition(view) {
			doomed = append(doomed, i)
		}
	}
	l.despawnAt(doomed)
}

func (l *List[T]) despawnAt(indices []int) {
	for _, i := range indices {
		if i < len(l.order) {
			l.table.doom(l.order[i])
			l.table.stale = true
		} else {
			l.pending[i-len(l.order)] = nil
		}
	}
	l.endFilter()
}

// settled returns the order, less the entities that are gone.
func (l *List[T]) settled() []ecs.Entity {
	if t := l.table; t != nil && t.stale {
		l.order, t.stale = t.withoutGone(l.order), false
	}
	return l.order
}

func (l *List[T]) commit(s *worldState) *table {
	if l.table == nil {
		l.table = newTable(s.ecs, viewBinding[T]())
	}
	l.table.despawnDoomed()
	if len(l.order) > 2*l.table.count {
		l.settled()
	}
	if len(l.pending) > 0 {
		l.order = l.table.spawnAll(l.order, *(*[]unsafe.Pointer)(unsafe.Pointer(&l.pending)))
		l.pending = slices.Delete(l.pending, 0, len(l.pending))
	}
	l.nursery.reset()
	return l.table
}

// enableFirst disables the entities from index n on, and enables the others.
func (l *List[T]) enableFirst(n int) {
	t, order := l.table, l.settled()
	disabled, from, to := ecs.StoreOf[ecs.Disabled](t.world), 0, len(order)
	if n = min(n, to); t.isSorted {
		from, to = min(n, t.enabled), max(n, t.enabled)
	}
	for i := from; i < to; i++ {
		if i < n {
			disabled.Remove(order[i])
		} else {
			disabled.Set(order[i], ecs.Disabled{})
		}
	}
	t.enabled, t.isSorted = n, true
}

// Views returns a view of each entity, in order.
func (l *List[T]) Views() []*T {
	views := make([]*T, 0, l.Len())
	for _, view := range l.All() {
		views = append(views, view)
	}
	return views
}
