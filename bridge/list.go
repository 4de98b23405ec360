package bridge

import (
	"iter"
	"reflect"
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
	pending []*T     // follow order
	scratch *scratch `ecs:"-"`
}

// ListOf returns a list of entities with the components that the views point to.
//
//go:noinline
func ListOf[T any](views ...*T) List[T] { return List[T]{pending: append([]*T(nil), views...)} }

// Zeros returns a list of n entities whose components are zero. It takes the place of an array.
func Zeros[T any](n int) (l List[T]) {
	for range n {
		l.Spawn()
	}
	return l
}

// Spawn adds an entity with the given components. T's others start as zero.
func (l *List[T]) Spawn(components ...any) { untyped(l).spawn(reflect.TypeFor[T](), components) }

// Add adds an entity for each view, with the components that it points to. The view is a new one, or one that the
// list has given out since its last [World.Run], whose entity is then copied.
func (l *List[T]) Add(views ...*T) {
	untyped(l).add(*(*[]unsafe.Pointer)(unsafe.Pointer(&views)))
}

// Reset despawns every entity, and then adds the views. A loop that has begun goes on over the old ones.
func (l *List[T]) Reset(views ...*T) {
	untyped(l).reset()
	l.Add(views...)
}

// Len returns the number of entities.
func (l *List[T]) Len() int { return untyped(l).len() }

// At returns a view of the entity at an index.
func (l *List[T]) At(i int) *T { return (*T)(untyped(l).at(i)) }

// All yields the index and a view of each entity that the list has when the loop begins. The loop may spawn
// and Reset. After any other despawn it has to end.
func (l *List[T]) All() iter.Seq2[int, *T] {
	return func(yield func(int, *T) bool) {
		order, views, pending := untyped(l).startLoop()
		for i := range len(order) + len(pending) {
			if !yield(i, (*T)(viewAt(i, unsafe.Sizeof(*new(T)), order, views, pending))) {
				return
			}
		}
	}
}

// Set gives the entity at an index the values of the components that a view points to.
func (l *List[T]) Set(i int, view *T) {
	assign(untyped(l).parts(reflect.TypeFor[T]()), untyped(l).at(i), unsafe.Pointer(view))
}

// Assign gives one view's components the values of another's. It takes the place of *to = *from.
func Assign[T any](to, from *T) {
	assign(viewBinding[T]().parts, unsafe.Pointer(to), unsafe.Pointer(from))
}

// Same reports whether two views are of one entity, or are both nil.
func Same[T any](a, b *T) bool {
	// A view begins with a pointer to its first component.
	return a == b || a != nil && b != nil && *(*unsafe.Pointer)(unsafe.Pointer(a)) == *(*unsafe.Pointer)(unsafe.Pointer(b))
}

// Despawn despawns the entities from index i up to j.
func (l *List[T]) Despawn(i, j int) { untyped(l).despawn(reflect.TypeFor[T](), i, j) }

// DespawnIf calls condition for each entity in order, and then despawns those for which it held. The
// condition may read the list, and must not change it.
//
//go:noinline
func (l *List[T]) DespawnIf(condition func(*T) bool) {
	untyped(l).despawnIf(func(_ int, view unsafe.Pointer) bool { return condition((*T)(view)) })
}

// DespawnIfAt is DespawnIf for a condition that needs the index too.
//
//go:noinline
func (l *List[T]) DespawnIfAt(condition func(int, *T) bool) {
	untyped(l).despawnIf(func(i int, view unsafe.Pointer) bool { return condition(i, (*T)(view)) })
}

// Views returns a view of each entity, in order.
func (l *List[T]) Views() []*T {
	views := make([]*T, l.Len())
	untyped(l).fill(unsafe.Pointer(unsafe.SliceData(views)))
	return views
}

func (l *List[T]) commit(s *worldState) *table { return untyped(l).commit(reflect.TypeFor[T](), s) }

func (l *List[T]) enableFirst(n int) { untyped(l).enableFirst(n) }
