package ecs

import (
	"iter"
	"reflect"
)

// Reader is one reader's place in a queue of [Events]. Copies share the place.
// Use each reader from one goroutine at a time.
type Reader[T any] struct {
	events Events[T]
	place  *mark
	system bool
}

// ReaderOf returns a new reader of the world's events of type T. It starts with
// those of the frame before this one. In a [Setup] it declares a read.
func ReaderOf[T any](in Scope) Reader[T] {
	s := in.scope()
	if s.system != nil {
		s.system.declare(Access{EventAccess, reflect.TypeFor[T](), false})
	}
	place := s.newMark(eventMark, "events of "+infoOf(reflect.TypeFor[T]()).name)
	place.events = reflect.TypeFor[T]()
	return Events[T]{queue: queueOf[T](s.world)}.newReader(place, s.system != nil)
}

func (e Events[T]) newReader(place *mark, system bool) Reader[T] {
	q := e.lock()
	defer q.mu.Unlock()
	if q.ownedByWorld && !place.named {
		q.readersMade++
		place.events, place.serial = reflect.TypeFor[T](), q.readersMade
	}
	q.enlist(place)
	return Reader[T]{e, place, system}
}

// enlist brings a reader's place within the queue, and holds events for it from then on.
func (q *queue[T]) enlist(m *mark) {
	if !m.set || m.value > q.end() {
		m.value, m.set = q.previous, true
	}
	if m.value < q.first {
		m.missed += q.first - m.value
		m.value = q.first
	}
	if !m.listed {
		q.readers, m.listed = append(q.readers, m), true
	}
}

// unread returns the events that the reader has not seen, and the count of moves that they are good for.
func (r Reader[T]) unread() ([]T, uint32) {
	q := r.events.lock()
	defer q.mu.Unlock()
	q.enlist(r.place)
	r.place.idle, r.place.lag = 0, 0
	return q.events[r.place.value-q.first : q.endFor(r.system)-q.first], q.moves.Load()
}

// Read yields the events that this reader has not seen. Those sent during the
// loop, and those left by a break, come next time.
func (r Reader[T]) Read() iter.Seq[T] {
	return func(yield func(T) bool) {
		events, moves := r.unread()
		start := r.place.value
		for i, event := range events {
			// The body may have ended the frame, or read on through a copy of r.
			if r.events.queue.moves.Load() != moves || r.place.value != start+uint64(i) {
				return
			}
			r.place.value++
			if !yield(event) {
				return
			}
		}
	}
}

// Len returns the number of events that [Reader.Read] would yield.
func (r Reader[T]) Len() int {
	events, _ := r.unread()
	return len(events)
}

// Missed returns how many events were dropped before this reader saw them, since the last call.
func (r Reader[T]) Missed() int {
	r.unread()
	missed := r.place.missed
	r.place.missed = 0
	return int(missed)
}
