package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// Res is the parameter by which a function given to [Update2] or its kin takes
// the resource of type T. A Res reads it. A *Res writes it, and the system then
// visits its entities one after another.
type Res[T any] struct{ Value T }

func (Res[T]) valueType() reflect.Type { return reflect.TypeFor[T]() }

// resourceIn returns T if t is Res[T], and otherwise nil.
func resourceIn(t reflect.Type) reflect.Type {
	if t.Kind() != reflect.Struct || t.PkgPath() != packagePath {
		return nil
	}
	if res, ok := reflect.Zero(t).Interface().(interface{ valueType() reflect.Type }); ok {
		return res.valueType()
	}
	return nil
}

var packagePath = reflect.TypeFor[World]().PkgPath()

// parameter is one parameter of a function that serves as a system.
type parameter struct {
	kind      parameterKind
	typ       reflect.Type // of the component or the resource
	component *component
	resource  unsafe.Pointer
	write     bool
	byPointer bool
}

type parameterKind uint8

const (
	componentParameter parameterKind = iota
	resourceParameter
	entityParameter
	commandsParameter
)

// source is a parameter's values in one chunk.
type source struct {
	first     unsafe.Pointer
	stride    uintptr
	byPointer bool
	pointer   unsafe.Pointer // the current argument, if byPointer
}

func (s *source) row(i uintptr) unsafe.Pointer { return unsafe.Add(s.first, i*s.stride) }

// isPointer takes the argument's size, which is a constant in the caller, so
// that only an argument of a pointer's size is tested at run time.
func (s *source) isPointer(size uintptr) bool { return size == unsafe.Sizeof(s.pointer) && s.byPointer }

// at returns the address of the argument for row i.
func (s *source) at(i, size uintptr) unsafe.Pointer {
	p := s.row(i)
	if !s.isPointer(size) {
		return p
	}
	s.pointer = p
	return unsafe.Pointer(&s.pointer)
}

// sources holds the most parameters that a function can have.
type sources [4]source

// functionSystem returns a system that calls loop for each chunk with the
// sources of function's parameters. If it updates, its result goes to the first.
func functionSystem(function any, updates bool, loop func(in sources, c Chunk, commands *Commands)) System {
	setup := func(s *Setup, where []Term) func() {
		parameters := parametersOf(s, reflect.TypeOf(function), updates)
		terms := append(termsOf(parameters), where...)
		unbounded := len(terms) == 0 && !slices.ContainsFunc(parameters, func(p parameter) bool { return p.kind == entityParameter })
		q := NewQuery(s, terms...)
		q.sequential = slices.ContainsFunc(parameters, func(p parameter) bool { return p.kind == resourceParameter && p.write })
		body := func(c Chunk, commands *Commands) {
			var in sources
			for i := range parameters {
				in[i] = parameters[i].open(c, commands)
			}
			loop(in, c, commands)
		}
		if !slices.ContainsFunc(parameters, func(p parameter) bool { return p.kind == commandsParameter }) {
			s.declareRowwise(rowwise{query: q, body: body})
		}
		return func() {
			if unbounded { // not at set-up, since Schedule.Where may yet narrow it
				panic("ecs: it takes no component, so it would run for every entity; take one, or use ecs.NewSystem to run once a frame")
			}
			if len(q.current()) == 0 {
				q.world.refuseNonComponents(parameters, where)
			}
			q.Parallel(body)
		}
	}
	return System{name: functionName(function), group: Simulation, setup: setup, filterable: true}
}

func parametersOf(s *Setup, function reflect.Type, updates bool) (parameters []parameter) {
	for i := range function.NumIn() {
		p := newParameter(function.In(i), updates && i == 0)
		switch p.kind {
		case componentParameter:
			p.component = s.in.world.component(p.typ)
		case resourceParameter:
			p.resource = s.in.resource(p.typ, p.write)
		}
		for _, other := range parameters {
			if other.kind == p.kind && other.typ == p.typ && (p.write || other.write) {
				panic(fmt.Sprintf("ecs: access conflict: two parameters are the same %v, and one is written; take it once", p.typ))
			}
		}
		parameters = append(parameters, p)
	}
	return parameters
}

func newParameter(t reflect.Type, updated bool) parameter {
	p := parameter{typ: t, write: updated}
	if !updated && t.Kind() == reflect.Pointer {
		p.typ, p.write, p.byPointer = t.Elem(), true, true
	}
	switch resource := resourceIn(p.typ); {
	case p.typ.PkgPath() != packagePath || slices.Contains(ownComponents, p.typ):
	case updated:
		panic(fmt.Sprintf("ecs: %v cannot be written by returning it; take it after the component that is updated", t))
	case resource != nil:
		p.kind, p.typ = resourceParameter, resource
	case t == reflect.TypeFor[Time]():
		p.kind = resourceParameter
	case t == reflect.TypeFor[Entity]():
		p.kind = entityParameter
	case t == reflect.TypeFor[*Commands]():
		p.kind, p.write = commandsParameter, false
	case t == reflect.TypeFor[*Time](), t == reflect.TypeFor[*Entity]():
		panic(fmt.Sprintf("ecs: %v cannot be written; take it by value", p.typ))
	default:
		panic(fmt.Sprintf("ecs: %v cannot be a parameter; take components, ecs.Res, ecs.Entity, ecs.Time and *ecs.Commands, or use ecs.NewSystem", t))
	}
	return p
}

// ownComponents are the types of this package that are components.
var ownComponents = []reflect.Type{
	reflect.TypeFor[Name](), reflect.TypeFor[Parent](), reflect.TypeFor[Children](),
	reflect.TypeFor[Disabled](), reflect.TypeFor[Prefab](), reflect.TypeFor[Despawned](),
}

func termsOf(parameters []parameter) (terms []Term) {
	for _, p := range parameters {
		switch {
		case p.kind != componentParameter:
		case p.write:
			terms = append(terms, Term{kind: termWrites, typ: p.typ})
		default:
			terms = append(terms, Term{kind: termReads, typ: p.typ})
		}
	}
	return terms
}

func (p *parameter) open(c Chunk, commands *Commands) source {
	switch p.kind {
	case componentParameter:
		return source{first: c.open(p.component, p.write), stride: p.component.stride, byPointer: p.byPointer}
	case resourceParameter:
		return source{first: p.resource, byPointer: p.byPointer}
	case entityParameter:
		return source{first: unsafe.Pointer(&c.segment.entities[c.rows.start]), stride: unsafe.Sizeof(Entity{})}
	}
	return source{first: unsafe.Pointer(commands), byPointer: true}
}

// refuseNonComponents is for a system that matches nothing. It panics if the
// cause is a parameter that no entity has ever had, and that is a resource or a
// plain number such as a frame's length: the function would never be called.
func (w *World) refuseNonComponents(parameters []parameter, where []Term) {
	if w.restores > 0 || w.Len() == 0 {
		return // a copy of a world does not know what entities once had
	}
	var suspect *parameter
	for i, p := range parameters {
		if p.kind != componentParameter || len(p.component.cells) > 0 {
			continue
		}
		named := slices.ContainsFunc(where, func(t Term) bool { return t.typ == p.typ })
		if named || p.typ.PkgPath() != "" && !w.hasResource(p.typ) {
			return
		}
		suspect = &parameters[i]
	}
	if suspect == nil {
		return
	}
	remedy := fmt.Sprintf("take the resource as an ecs.Res[%v]", suspect.typ)
	if !w.hasResource(suspect.typ) {
		remedy = "take a resource as an ecs.Res, and the frame's length from an ecs.Time"
	}
	panic(fmt.Sprintf("ecs: parameter %v is taken as a component, and no entity has had one; %s, or add Where(ecs.With[%[1]v]()) if it is a component", suspect.typ, remedy))
}
