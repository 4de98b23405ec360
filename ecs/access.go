package ecs

import (
	"fmt"
	"reflect"
	"slices"
)

// Access is one thing that a system uses.
type Access struct {
	Kind  AccessKind
	Type  reflect.Type
	Write bool
}

// AccessKind says in what role a type is used.
type AccessKind uint8

// The roles of a type.
const (
	ComponentAccess AccessKind = iota
	ResourceAccess
	EventAccess
)

// String gives the access as in "writes main.Position" or "reads events main.Hit".
func (a Access) String() string {
	verb := "reads"
	if a.Write {
		verb = "writes"
	}
	return verb + " " + a.subject()
}

func (a Access) subject() string {
	return [...]string{"", "resource ", "events "}[a.Kind] + a.Type.String()
}

func (a Access) sameSubject(b Access) bool { return a.Kind == b.Kind && a.Type == b.Type }

// overlaps reports whether the order of the two matters.
func (a Access) overlaps(b Access) bool { return a.sameSubject(b) && (a.Write || b.Write) }

// conflicts reports whether the two cannot happen at once. Senders of events can: each has an outbox.
func (a Access) conflicts(b Access) bool {
	return a.overlaps(b) && (a.Kind != EventAccess || a.Write != b.Write)
}

func anyPair(as, bs []Access, related func(a, b Access) bool) bool {
	for _, a := range as {
		for _, b := range bs {
			if related(a, b) {
				return true
			}
		}
	}
	return false
}

func (in *instance) declare(a Access) {
	if in.ready {
		panic(fmt.Sprintf("ecs: system %s asks for %s while it runs; ask in its setup function, before that returns", in.name, a.subject()))
	}
	for i, known := range in.access {
		if known.sameSubject(a) && (a.Kind != EventAccess || known == a) {
			in.access[i].Write = known.Write || a.Write
			return
		}
	}
	in.access = append(in.access, a)
}

// checkOutside refuses an access that the schedule does not know of, if it could race with systems.
func (w *World) checkOutside(a Access) {
	switch {
	case w.frozen&inSystems != 0:
		panic(fmt.Sprintf("ecs: a system %v through a handle made from the World, which its schedule cannot see; make the handle from the system's Setup, or use ecs.Exclusive", a))
	case w.frozen&inJob != 0 && slices.ContainsFunc(w.job.access, a.conflicts):
		panic(fmt.Sprintf("ecs: started systems are using %s; call World.Join first", a.subject()))
	}
}

func (w *World) refuseInSystems(action string) {
	if w.frozen&(inSystems|inHook) != 0 {
		panic(fmt.Sprintf("ecs: %s cannot be called from a hook or from a system that may run in parallel; use ecs.Exclusive", action))
	}
}
