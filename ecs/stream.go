package ecs

import (
	"reflect"
	"slices"
	"sync"
)

// stream is a world's queue of events, whatever their type.
type stream interface {
	register()
	endFrame(paused bool)
	drop()
	lend()
	takeBack()
	recent() int
	backlog() backlog
	startAt(first uint64)
	load(b backlog, readers []*mark)
	places() []place
	resume(places []place)
	seat(m *mark, at place)
}

// backlog is the events that a queue holds.
type backlog struct {
	events            reflect.Value // a slice
	first             uint64        // the number of its first event
	previous, current int           // where the last two frames begin in it
}

// streamMakers holds a func() stream for each type of event that the process has met.
var streamMakers sync.Map

func newStream[T any]() stream { return &queue[T]{ownedByWorld: true} }

func registerEvent[T any]() {
	infoOf(reflect.TypeFor[T]())
	streamMakers.Store(reflect.TypeFor[T](), newStream[T])
}

// streamOf returns the world's queue for a type of event, or nil if the process has not met it as one.
func (w *World) streamOf(t reflect.Type) stream {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.streams[t] == nil {
		if maker, ok := streamMakers.Load(t); ok {
			w.streams[t] = maker.(func() stream)()
		}
	}
	return w.streams[t]
}

func queueOf[T any](w *World) *queue[T] {
	s := w.streamOf(reflect.TypeFor[T]())
	if s == nil {
		registerEvent[T]()
		s = w.streamOf(reflect.TypeFor[T]())
	}
	return s.(*queue[T])
}

func init() { registerEvent[SkippedCommand]() }

func (q *queue[T]) backlog() backlog {
	q.mu.Lock()
	defer q.mu.Unlock()
	return backlog{reflect.ValueOf(q.events), q.first, int(q.previous - q.first), int(q.current - q.first)}
}

// startAt sets the number of a new queue's first event.
func (q *queue[T]) startAt(first uint64) { q.first = first }

// load fills an empty queue. The readers' places are in the backlog's numbering.
func (q *queue[T]) load(b backlog, readers []*mark) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.events = append(q.events, b.events.Interface().([]T)...)
	q.previous, q.current = q.first+uint64(b.previous), q.first+uint64(b.current)
	q.readers = slices.DeleteFunc(q.readers, func(m *mark) bool { return m.named })
	for _, m := range q.readers {
		m.value = q.previous
	}
	for _, m := range readers {
		if !m.set { // its system had not run then, and would be set up in the next frame
			if m.listed = m.claimed; m.listed {
				m.set, m.value, m.lag = true, q.current, 0
				q.readers = append(q.readers, m)
			}
			continue
		}
		if m.value < b.first {
			m.missed, m.value = m.missed+b.first-m.value, b.first
		}
		if m.value += q.first - b.first; m.listed {
			q.readers = append(q.readers, m)
		}
	}
}

func (*queue[T]) register() { registerEvent[T]() }

// places returns those of the readers that belong to no system.
func (q *queue[T]) places() (places []place) {
	for _, m := range q.readers {
		if !m.named {
			places = append(places, placeOf(m, backlog{first: q.first}))
		}
	}
	return places
}

// resume puts such readers back in their places. A game makes them in the same
// order each time that it runs, so they are known by their serial numbers.
func (q *queue[T]) resume(places []place) {
	bySerial := map[int]place{}
	for _, p := range places {
		bySerial[p.serial] = p
	}
	for _, m := range q.readers {
		if p, ok := bySerial[m.serial]; ok && !m.named {
			q.moveReader(m, p)
		}
	}
}

func (q *queue[T]) moveReader(m *mark, to place) {
	m.set, m.value = true, min(q.first+uint64(to.read), q.end())
	m.missed, m.lag, m.idle = uint64(to.missed), to.lag, to.idle
}

// seat adds a reader that was saved.
func (q *queue[T]) seat(m *mark, at place) {
	q.readersMade++
	m.serial = q.readersMade
	if q.moveReader(m, at); at.listed {
		q.enlist(m)
	}
}

// drop forgets all events, without counting them as missed.
func (q *queue[T]) drop() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.previous, q.current = q.end(), q.end()
	q.dropBefore(q.end())
	for _, m := range q.readers {
		m.value = q.first
	}
}

func (q *queue[T]) lend() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.lent, q.visible = true, q.end()
}

func (q *queue[T]) takeBack() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.events = append(q.events, q.waiting...)
	q.lent, q.waiting = false, slices.Delete(q.waiting, 0, len(q.waiting))
}

func (q *queue[T]) recent() int { return Events[T]{queue: q}.Len() }

// place is how far a reader outside the systems has got in a backlog.
type place struct {
	serial, read, missed, lag, idle int
	listed                          bool
}

func placeOf(m *mark, b backlog) place {
	const most = 1<<31 - 1
	start := min(m.value, b.first)
	return place{m.serial % most, int(m.value - start), int(min(m.missed+b.first-start, most)), m.lag, min(m.idle, most), m.listed}
}
