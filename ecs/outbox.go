package ecs

import "reflect"

// outbox holds what one system sends to one queue.
type outbox[T any] struct {
	queue  *queue[T]
	system *instance
	events []T
	before int
	info   *typeInfo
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
	o := &outbox[T]{queue: q, system: system, info: infoOf(reflect.TypeFor[T]())}
	system.outboxes = append(system.outboxes, o)
	return o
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

func (o *outbox[T]) discard() { o.events = emptied(o.events, o.info) }
