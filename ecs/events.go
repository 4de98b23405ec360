package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
)

// Events wait for a slow reader for at most this many frames, and only this many of them.
const (
	maxHeldFrames = 256
	maxHeldEvents = 1 << 16
)

// Events is a broadcast queue of T. Every [Reader] sees every event once, in
// the order sent. Copies of an Events are the same queue.
//
// An event is kept for the frame in which it was sent and the next. It is kept
// longer for a reader that has not seen it yet, such as one in the fixed step:
// up to 65,536 events, and 256 frames in which a fixed step is due.
type Events[T any] struct {
	queue *queue[T]
	// outbox holds a system's events until the systems beside it are done.
	outbox *outbox[T]
}

// queue numbers its events from zero. Those from previous on are the double buffer.
type queue[T any] struct {
	mu                sync.Mutex
	events            []T
	first             uint64 // the number of events[0]
	previous, current uint64 // the first numbers of the last two frames
	readers           []*mark
	readersMade       int
	ownedByWorld      bool
	released          bool
	// moves changes when events are dropped, which a loop over them must notice.
	moves atomic.Uint32

	// While started systems use the queue, others see it as it was when they started.
	lent    bool
	visible uint64
	waiting []T
}

// NewEvents returns a queue that belongs to no world. Call [Events.EndFrame] once a frame.
func NewEvents[T any]() Events[T] { return Events[T]{queue: &queue[T]{}} }

// EventsOf returns the world's queue of T. In a [Setup] it declares that the
// system sends them; systems that do may run in parallel, and their events
// still come in the systems' order.
func EventsOf[T any](in Scope) Events[T] {
	s := in.scope()
	events := Events[T]{queue: queueOf[T](s.world)}
	if s.system != nil {
		s.system.declare(Access{EventAccess, reflect.TypeFor[T](), true})
		events.outbox = outboxOf(s.system, events.queue)
	}
	return events
}

// lock returns the queue, locked.
func (e Events[T]) lock() *queue[T] {
	q := e.queue
	if q == nil {
		panic(fmt.Sprintf("ecs: use of a zero Events or Reader of %v; make it with NewEvents, EventsOf or ReaderOf", reflect.TypeFor[T]()))
	}
	q.mu.Lock()
	if q.released {
		q.mu.Unlock()
		panic(fmt.Sprintf("ecs: use of Events of %v after Release; release it last, or make a new one", reflect.TypeFor[T]()))
	}
	return q
}

// Send adds an event.
func (e Events[T]) Send(event T) {
	inline(func() {
		if o := e.outbox; o != nil && !o.system.commands.splitting {
			o.events = append(o.events, event)
		} else {
			e.sendOne(event)
		}
	})
}

func (e Events[T]) sendOne(event T) {
	if e.outbox != nil {
		panic("ecs: Events.Send inside Query.Parallel has no fixed order; use ecs.Send with the Commands that Parallel passes in")
	}
	q := e.lock()
	inbox := q.inbox()
	*inbox = append(*inbox, event)
	q.mu.Unlock()
}

// send adds events to the queue itself.
func (e Events[T]) send(events ...T) {
	q := e.lock()
	defer q.mu.Unlock()
	*q.inbox() = append(*q.inbox(), events...)
}

func (q *queue[T]) inbox() *[]T {
	if q.lent {
		return &q.waiting
	}
	return &q.events
}

// Len returns the number of events sent in this frame and the one before.
func (e Events[T]) Len() int {
	q := e.lock()
	defer q.mu.Unlock()
	if e.outbox != nil {
		return e.outbox.before + len(e.outbox.events)
	}
	return int(q.endFor(false)-q.previous) + len(q.waiting)
}

// Reader returns a new reader, which starts with the events of the frame before this one.
func (e Events[T]) Reader() Reader[T] {
	if e.outbox != nil {
		panic(fmt.Sprintf("ecs: a system reads events through its Setup; call ecs.ReaderOf[%v] there", reflect.TypeFor[T]()))
	}
	return e.newReader(&mark{kind: eventMark}, false)
}

// EndFrame lets the older frame's events go. It is for a queue from
// [NewEvents]: [World.Advance] does it for a world's queues.
func (e Events[T]) EndFrame() {
	e.mustStandAlone("EndFrame")
	e.queue.endFrame(false)
}

// Release frees a queue from [NewEvents]. Any later use of it, through any copy or reader, panics.
func (e Events[T]) Release() {
	e.mustStandAlone("Release")
	q := e.lock()
	defer q.mu.Unlock()
	q.events, q.readers, q.released = nil, nil, true
	q.moves.Add(1)
}

func (e Events[T]) mustStandAlone(action string) {
	q := e.lock()
	defer q.mu.Unlock()
	if q.ownedByWorld {
		panic(fmt.Sprintf("ecs: %s on a world's Events of %v; leave that to the world, or use NewEvents", action, reflect.TypeFor[T]()))
	}
}

func (q *queue[T]) end() uint64 { return q.first + uint64(len(q.events)) }

func (q *queue[T]) endFor(system bool) uint64 {
	if q.lent && !system {
		return q.visible
	}
	return q.end()
}

// endFrame lets old events go. A paused frame does not count against a reader that waits for the fixed step.
func (q *queue[T]) endFrame(paused bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.previous, q.current = q.current, q.end()
	keep := q.previous
	// A reader that has stopped reading is forgotten until it reads again.
	q.readers = slices.DeleteFunc(q.readers, func(m *mark) bool {
		if !paused {
			m.lag++
			m.idle++
		}
		if m.value >= q.previous {
			m.lag = 0
		}
		if m.lag > maxHeldFrames || m.idle > maxHeldFrames && !m.named {
			m.listed = false
			return true
		}
		keep = min(keep, m.value)
		return false
	})
	if q.previous-keep > maxHeldEvents {
		keep = q.previous - maxHeldEvents
	}
	q.dropBefore(keep)
}

func (q *queue[T]) dropBefore(keep uint64) {
	if keep <= q.first {
		return
	}
	had := len(q.events)
	kept := copy(q.events, q.events[keep-q.first:])
	emptied(q.events[kept:], infoOf(reflect.TypeFor[T]()))
	q.events, q.first = q.events[:kept], keep
	if cap(q.events) > maxHeldEvents && had < cap(q.events)/8 {
		q.events = slices.Clone(q.events)
	}
	q.moves.Add(1)
}
