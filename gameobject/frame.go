package gameobject

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Step runs one frame of dt seconds: Start, FixedUpdate, Update, LateUpdate,
// and then what was put off until the end of the frame.
func (t *Tree) Step(dt float64) { t.StepAround(dt, func() {}) }

// StepAround is [Tree.Step] with a call to middle between Update and
// LateUpdate, which is where a hybrid game runs its systems.
func (t *Tree) StepAround(dt float64, middle func()) {
	switch {
	case t.depth > 0:
		panic("gameobject: Step was called from inside a hook")
	case !(dt >= 0) || math.IsInf(dt, 0):
		panic(fmt.Sprintf("gameobject: a frame cannot last %v seconds", dt))
	case !(t.FixedStep > 0):
		panic(fmt.Sprintf("gameobject: Tree.FixedStep is %v: it must be above zero", t.FixedStep))
	}
	t.atomically(func() {
		t.start()
		for range t.fixedSteps(dt) {
			for _, g := range t.groups {
				g.fixedUpdate(t.FixedStep)
			}
		}
		for _, g := range t.groups {
			g.update(dt)
		}
		middle()
		for _, g := range t.groups {
			g.lateUpdate(dt)
		}
	})
	// What joined during the frame starts now, so that it can be drawn.
	for len(t.starting) > 0 {
		t.atomically(t.start)
	}
}

func (t *Tree) fixedSteps(dt float64) int {
	// The slack keeps rounding, and a frame given in whole nanoseconds, from
	// losing a step. It is that of ecs.FixedTime, so that both sides step together.
	const slack = 1e-6
	t.unstepped += dt
	steps := math.Floor(t.unstepped/t.FixedStep + slack)
	t.unstepped = max(0, t.unstepped-float64(steps*t.FixedStep))
	return int(min(steps, float64(t.MaxFixedSteps)))
}

func (t *Tree) start() {
	for len(t.starting) > 0 {
		batch := t.starting
		slices.SortStableFunc(batch, func(a, b *slot) int { return cmp.Compare(a.priority(), b.priority()) })
		for range batch {
			pop(&t.starting).start()
		}
	}
}

// Defer runs f at the end of the frame, after LateUpdate and in order with
// destruction. Between frames it runs f as soon as no hook is under way.
func (t *Tree) Defer(f func()) {
	t.atomically(func() { t.deferred.push(task{run: f}) })
}

// atomically runs f, which calls hooks. The outermost call then runs what they
// deferred. If a hook panics, the rest waits for the next call.
func (t *Tree) atomically(f func()) {
	t.depth++
	defer func() { t.depth-- }()
	f()
	if t.depth > 1 {
		return
	}
	for t.deferred.len() > 0 {
		t.do(t.deferred.pop())
	}
	for _, g := range t.groups {
		g.compact()
	}
}

// task is what was put off until the end of the frame: a function, or else the disposal of some objects.
type task struct {
	run    func()
	doomed int
}

func (t *Tree) do(next task) {
	if next.doomed == 0 {
		next.run()
		return
	}
	doomed := make([]*Object, 0, onStack)
	for range next.doomed {
		doomed = append(doomed, t.doomed.pop())
	}
	t.dispose(doomed)
}

// queue is first in, first out. It keeps a little memory when it empties, so that light use allocates nothing.
type queue[E any] struct {
	items []E
	head  int
}

func (q *queue[E]) len() int { return len(q.items) - q.head }

func (q *queue[E]) push(items ...E) { q.items = append(q.items, items...) }

func (q *queue[E]) pop() (item E) {
	const kept = 1024
	item, q.items[q.head] = q.items[q.head], item
	if q.head++; q.len() == 0 {
		if q.items, q.head = q.items[:0], 0; cap(q.items) > kept {
			q.items = nil
		}
	}
	return item
}

func pop[E any](queue *[]E) E {
	head := (*queue)[0]
	clear((*queue)[:1])
	if *queue = (*queue)[1:]; len(*queue) == 0 {
		*queue = nil
	}
	return head
}
