package ecs

import (
	"reflect"
	"strconv"
)

// mark is how far something has got: a query through changes, a reader through
// events, a system through its start and stop. The world holds its systems'
// marks by name, so that clones and snapshots carry them.
type mark struct {
	kind  markKind
	set   bool
	value uint64
	// restores is the world's count when a query last ran: ticks from before a restore mean nothing.
	restores int

	// For readers only.
	events    reflect.Type
	missed    uint64
	lag, idle int  // frames since it fell behind, and since it read
	serial    int  // among the readers of its queue that belong to no system
	listed    bool // among its queue's readers

	named   bool // in World.marks
	claimed bool // by a system that is set up in this world
}

type markKind uint8

const (
	tickMark markKind = iota
	eventMark
	runningMark
)

// newMark returns a mark. The subject says what it is for, and helps a restored system find it again.
func (s *scope) newMark(kind markKind, subject string) *mark {
	w := s.world
	m := &mark{kind: kind}
	if s.system != nil {
		m = s.system.claim(kind, subject)
	}
	if kind == tickMark && !m.set {
		m.value, m.restores = w.tick.Add(tickStep)-tickStep, w.restores
	}
	return m
}

// claim returns the system's next mark. Systems of the same name in different schedules get their own.
func (in *instance) claim(kind markKind, subject string) *mark {
	w := in.world
	for n := 0; ; n++ {
		key := in.name + "/" + subject + "/" + strconv.Itoa(n)
		m := w.marks[key]
		if m == nil {
			m = &mark{kind: kind, named: true}
			w.marks[key] = m
		}
		if !m.claimed {
			m.claimed = true
			in.marks = append(in.marks, m)
			return m
		}
	}
}

func (in *instance) releaseMarks() {
	for _, m := range in.marks {
		m.claimed, m.set, m.missed = false, false, 0
	}
}
