package ecs

import (
	"reflect"
	"slices"
)

// stream is a world's queue of events, whatever their type.
type stream interface {
	endFrame()
	drop()
	lend()
	takeBack()
	recent() int
}

func queueOf[T any](w *World) *queue[T] {
	t := reflect.TypeFor[T]()
	w.mu.Lock()
	defer w.mu.Unlock()
	q, ok := w.streams[t].(*queue[T])
	if !ok {
		q = &queue[T]{ownedByWorld: true}
		w.streams[t] = q
	}
	return q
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

// outbox holds what one system sends to one queue.
type outbox[T any] struct {
	queue  *queue[T]
	system *instance
	events []T
	before int
}

type anyOutbox interface {
	open()
	deliver()
	discard()
}

func outboxOf[T any](system *instance, q *queue[T]) *outbox[T] {
	for _, existing := range system.outboxes {
		if o, ok := existing.(*outbox[T]); ok {
			return o
		}
	}
	o := &outbox[T]{queue: q, system: system}
	system.outboxes = append(system.outboxes, o)
	return o
}

func (o *outbox[T]) send(event T) {
	if o.system.commands.splitting {
		panic("ecs: Events.Send inside Query.Parallel has no fixed order; use ecs.Send with the Commands that Parallel passes in")
	}
	o.events = append(o.events, event)
}

func (o *outbox[T]) open() {
	q := o.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	o.before = int(q.end() - q.previous)
}

func (o *outbox[T]) deliver() {
	o.queue.mu.Lock()
	defer o.queue.mu.Unlock()
	o.queue.events = append(o.queue.events, o.events...)
	o.discard()
}

func (o *outbox[T]) discard() { o.events = slices.Delete(o.events, 0, len(o.events)) }
