package ecs

import (
	"fmt"
	"reflect"
)

// Term is one condition of a [Query].
type Term struct {
	kind     termKind
	typ      reflect.Type
	optional bool
	value    any
	choices  []Term
}

type termKind uint8

const (
	termWith termKind = iota
	termWithout
	termReads
	termWrites
	termChanged
	termAdded
	termRemoved
	termSharing
	termAnyOf
)

func termFor[T any](kind termKind) Term { return Term{kind: kind, typ: reflect.TypeFor[T]()} }

// Reads matches entities that have a T, and lets the query [Read] it. In a
// typed query such as [Query2], it promises that the loop does not write its T.
func Reads[T any]() Term { return termFor[T](termReads) }

// Writes matches entities that have a T, and lets the query [Read] and [Write] it.
func Writes[T any]() Term { return termFor[T](termWrites) }

// With matches entities that have a T, without access to its value.
func With[T any]() Term { return termFor[T](termWith) }

// Without matches entities that have no T.
func Without[T any]() Term { return termFor[T](termWithout) }

// Changed matches the chunks in which a T may have changed since the query last
// ran to its end: something had write access to it, or a row arrived. The first
// run matches all, and the query's own writes do not count. With several
// Changed terms, a change to any one matches. It also gives read access.
func Changed[T any]() Term { return termFor[T](termChanged) }

// Added matches exactly the entities that gained their T since the query last
// ran to its end. The first run matches all that have one.
func Added[T any]() Term { return termFor[T](termAdded) }

// Removed matches exactly the entities that lost their T since the query was
// made or last ran to its end. To hear of despawns, use a [Cleanup] component.
func Removed[T any]() Term { return termFor[T](termRemoved) }

// Sharing matches entities whose [Shared] component has this value.
func Sharing[T comparable](value T) Term {
	t := termFor[T](termSharing)
	t.value = value
	return t
}

// Optional applies a [Reads], [Writes] or [Changed] term without requiring the
// component. Optional(With[Disabled]()) includes disabled entities, and
// likewise for [Prefab] and [Despawned].
func Optional(term Term) Term {
	term.mustBePlain("Optional")
	term.optional = true
	return term
}

// AnyOf matches entities that meet at least one of some [With], [Reads], [Writes] or [Changed] terms.
func AnyOf(terms ...Term) Term {
	choices := make([]Term, len(terms))
	for i, t := range terms {
		t.mustBePlain("AnyOf")
		choices[i] = Optional(t)
	}
	return Term{kind: termAnyOf, choices: choices}
}

func (t Term) mustBePlain(wrapper string) {
	if t.kind != termWith && t.kind != termReads && t.kind != termWrites && t.kind != termChanged {
		panic(fmt.Sprintf("ecs: %s takes only With, Reads, Writes and Changed terms; pass the term for %v to the query itself", wrapper, t.typ))
	}
}
