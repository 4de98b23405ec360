package ecs

import (
	"fmt"
	"reflect"
	"unsafe"
)

// parameter is one parameter of a function that serves as a system.
type parameter struct {
	component *component // nil for Entity and Time
	clock     *Time
	write     bool
	byPointer bool
}

// source is a parameter's values in one chunk.
type source struct {
	first     unsafe.Pointer
	stride    uintptr
	byPointer bool
}

func (s source) at(i int) unsafe.Pointer { return unsafe.Add(s.first, uintptr(i)*s.stride) }

func argument[T any](s source, i int) T {
	p := s.at(i)
	if s.byPointer {
		return *(*T)(unsafe.Pointer(&p))
	}
	return *(*T)(p)
}

// sources holds the most parameters that a function can have.
type sources [4]source

// functionSystem returns a system that calls loop for each chunk with the
// sources of function's parameters. If it updates, its result goes to the first.
func functionSystem(function any, updates bool, loop func(in sources, c Chunk, commands *Commands)) System {
	setup := func(s *Setup, where []Term) func() {
		parameters, terms := parametersOf(s, reflect.TypeOf(function), updates)
		q := NewQuery(s, append(terms, where...)...)
		body := func(c Chunk, commands *Commands) {
			var in sources
			for i, p := range parameters {
				in[i] = p.open(c)
			}
			loop(in, c, commands)
		}
		return func() { q.Parallel(body) }
	}
	return System{name: functionName(function), group: Simulation, setup: setup, filterable: true}
}

func parametersOf(s *Setup, function reflect.Type, updates bool) (parameters []parameter, terms []Term) {
	for i := range function.NumIn() {
		var p parameter
		t := function.In(i)
		if updates && i == 0 {
			p.write = true
		} else if t.Kind() == reflect.Pointer {
			t, p.write, p.byPointer = t.Elem(), true, true
		}
		switch isTime := t == reflect.TypeFor[Time](); {
		case p.write && (isTime || t == reflect.TypeFor[Entity]()):
			panic(fmt.Sprintf("ecs: %v cannot be written; take it by value, after the component that is updated", t))
		case isTime:
			p.clock = (*Time)(s.in.resource(t, false))
		case t != reflect.TypeFor[Entity]():
			p.component = s.in.world.component(t)
			terms = append(terms, p.term(parameters))
		}
		parameters = append(parameters, p)
	}
	return parameters, terms
}

func (p parameter) term(earlier []parameter) Term {
	for _, other := range earlier {
		if other.component == p.component && (p.write || other.write) {
			panic(fmt.Sprintf("ecs: access conflict: two parameters are the same %v, and one is written; take it once", p.component.Type))
		}
	}
	if p.write {
		return Term{kind: termWrites, typ: p.component.Type}
	}
	return Term{kind: termReads, typ: p.component.Type}
}

func (p parameter) open(c Chunk) source {
	switch {
	case p.component != nil:
		return source{c.open(p.component, p.write), p.component.stride, p.byPointer}
	case p.clock != nil:
		return source{first: unsafe.Pointer(p.clock)}
	}
	return source{first: unsafe.Pointer(&c.segment.entities[c.rows.start]), stride: unsafe.Sizeof(Entity{})}
}
