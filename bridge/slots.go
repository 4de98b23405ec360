package bridge

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
)

// Slots is entities of several types in one order, or with gaps between them. It takes the place of a slice of
// interfaces, or of pointers that may be nil, and is otherwise like a [List].
//
// E is an interface or a pointer. An element that is a view becomes an entity when [World.Run] is given the
// systems of its type. Nil and any other element stay as they are, as in a slice.
type Slots[E any] struct {
	slots  []slot[E]
	tables []*table
}

// SlotsOf returns slots that hold the elements.
func SlotsOf[E any](elements ...E) (s Slots[E]) {
	s.Add(elements...)
	return s
}

// Add adds a slot for each element.
func (s *Slots[E]) Add(elements ...E) {
	for _, element := range elements {
		s.slots = append(s.slots, slot[E]{plain: element})
	}
}

// Reset empties it, and then adds the elements. A loop that has begun goes on over the old ones.
func (s *Slots[E]) Reset(elements ...E) {
	for i := range s.slots {
		s.slots[i].doom()
	}
	s.slots = nil
	s.Add(elements...)
}

// Len returns the number of slots.
func (s *Slots[E]) Len() int { return len(s.settled()) }

// At returns the element at an index.
func (s *Slots[E]) At(i int) E { return s.slot(i).element() }

// Set despawns the entity at an index, if there is one, and puts an element in its place.
func (s *Slots[E]) Set(i int, element E) {
	at := s.slot(i)
	at.doom()
	*at = slot[E]{plain: element}
}

func (s *Slots[E]) slot(i int) *slot[E] {
	if i < 0 || i >= s.Len() {
		panic(fmt.Sprintf("bridge: index %d of %d slots of %v: check Len first", i, s.Len(), reflect.TypeFor[E]()))
	}
	return &s.slots[i]
}

// All is as [List.All].
func (s *Slots[E]) All() iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		slots := s.settled()
		for i := range slots {
			if !yield(i, slots[i].element()) {
				return
			}
		}
	}
}

// Views returns the elements, in order.
func (s *Slots[E]) Views() []E {
	views := make([]E, 0, s.Len())
	for _, element := range s.All() {
		views = append(views, element)
	}
	return views
}

// Despawn removes the slots from index i up to j.
func (s *Slots[E]) Despawn(i, j int) {
	if i < 0 || i > j || j > s.Len() {
		panic(fmt.Sprintf("bridge: indices %d to %d of %d slots of %v: check Len first", i, j, s.Len(), reflect.TypeFor[E]()))
	}
	for at := i; at < j; at++ {
		s.slots[at].doom()
	}
	s.slots = slices.Delete(s.slots, i, j)
}

// DespawnIf is as [List.DespawnIf].
func (s *Slots[E]) DespawnIf(condition func(E) bool) {
	s.DespawnIfAt(func(_ int, element E) bool { return condition(element) })
}

// DespawnIfAt is as [List.DespawnIfAt].
func (s *Slots[E]) DespawnIfAt(condition func(int, E) bool) {
	var doomed []int
	for i, element := range s.All() {
		if condition(i, element) {
			doomed = append(doomed, i)
		}
	}
	for n, i := range doomed {
		end := len(s.slots)
		if n+1 < len(doomed) {
			end = doomed[n+1]
		}
		s.slots[i].doom()
		copy(s.slots[i-n:], s.slots[i+1:end])
	}
	s.slots = slices.Delete(s.slots, len(s.slots)-len(doomed), len(s.slots))
}

// Retain is as [List.Retain].
func (s *Slots[E]) Retain(elements ...E) {
	s.DespawnIf(func(element E) bool {
		// Comparing interfaces could panic, and a copy of one has the same words.
		if len(elements) == 0 || !slices.Equal(wordsOf(&element), wordsOf(&elements[0])) {
			return true
		}
		elements = elements[1:]
		return false
	})
	s.Add(elements...)
}

// settled returns the slots, less those whose entities a system has despawned.
func (s *Slots[E]) settled() []slot[E] {
	for _, t := range s.tables {
		if t.stale {
			t.stale = false
			s.slots = slices.DeleteFunc(s.slots, func(at slot[E]) bool { return at.table == t && t.isGone(at.entity) })
		}
	}
	return s.slots
}

func (s *Slots[E]) eachPlain(keep func(reflect.Value) bool) {
	s.DespawnIfAt(func(i int, _ E) bool { return !walk(reflect.ValueOf(&s.slots[i].plain).Elem(), keep) })
}

func (s *Slots[E]) of(b *binding) entityContainer { return slotsOfType[E]{s, b} }

type slotsOfType[E any] struct {
	*Slots[E]
	binding *binding
}

func (s slotsOfType[E]) commit(w *worldState) *table {
	i := slices.IndexFunc(s.tables, func(t *table) bool { return t.binding == s.binding })
	if i < 0 {
		i, s.tables = len(s.tables), append(s.tables, newTable(w.ecs, s.binding))
	}
	t, slots := s.tables[i], s.settled()
	t.despawnDoomed()
	for i := range slots {
		if at := &slots[i]; at.table == nil && reflect.TypeOf(at.plain) == t.binding.pointer && pointerIn(&at.plain) != nil {
			at.spawn(t)
		}
	}
	return t
}
