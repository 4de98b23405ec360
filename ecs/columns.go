package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// In is a column that a function given to [Columns2] or its kin only reads.
type In[T any] []T

func (In[T]) readOnly() {}

// Columns1 returns a system that gives f the column of each chunk. The loop is
// f's own, so what it calls can be inlined, which [Update1] cannot do.
//
// A parameter is a []T, which f may write, an [In], or a [Res]. Large work is
// split across workers, so f must touch nothing but its parameters.
func Columns1[A any](name string, f func(A)) System {
	return columnSystem(name, f, func(in arguments) { f(*(*A)(in.at(0))) })
}

// Columns2 is [Columns1] for a function of two parameters.
func Columns2[A, B any](name string, f func(A, B)) System {
	return columnSystem(name, f, func(in arguments) { f(*(*A)(in.at(0)), *(*B)(in.at(1))) })
}

// Columns3 is [Columns1] for a function of three parameters.
func Columns3[A, B, C any](name string, f func(A, B, C)) System {
	return columnSystem(name, f, func(in arguments) { f(*(*A)(in.at(0)), *(*B)(in.at(1)), *(*C)(in.at(2))) })
}

// Columns4 is [Columns1] for a function of four parameters.
func Columns4[A, B, C, D any](name string, f func(A, B, C, D)) System {
	return columnSystem(name, f, func(in arguments) {
		f(*(*A)(in.at(0)), *(*B)(in.at(1)), *(*C)(in.at(2)), *(*D)(in.at(3)))
	})
}

// Columns5 is [Columns1] for a function of five parameters.
func Columns5[A, B, C, D, E any](name string, f func(A, B, C, D, E)) System {
	return columnSystem(name, f, func(in arguments) {
		f(*(*A)(in.at(0)), *(*B)(in.at(1)), *(*C)(in.at(2)), *(*D)(in.at(3)), *(*E)(in.at(4)))
	})
}

// Columns6 is [Columns1] for a function of six parameters.
func Columns6[A, B, C, D, E, F any](name string, f func(A, B, C, D, E, F)) System {
	return columnSystem(name, f, func(in arguments) {
		f(*(*A)(in.at(0)), *(*B)(in.at(1)), *(*C)(in.at(2)), *(*D)(in.at(3)), *(*E)(in.at(4)), *(*F)(in.at(5)))
	})
}

// arguments are one chunk's. Slices of every type are laid out alike.
type arguments [6]struct {
	column   []struct{}
	resource unsafe.Pointer
}

func (in *arguments) at(i int) unsafe.Pointer {
	if in[i].resource != nil {
		return in[i].resource
	}
	return unsafe.Pointer(&in[i].column)
}

func columnSystem(name string, function any, call func(arguments)) System {
	setup := func(s *Setup, where []Term) func() {
		parameters := columnParameters(s, reflect.TypeOf(function))
		q := NewQuery(s, append(termsOf(parameters), where...)...)
		body := func(c Chunk, _ *Commands) {
			var in arguments
			for i := range parameters {
				if p := &parameters[i]; p.kind == resourceParameter {
					in[i].resource = p.resource
				} else {
					in[i].column = unsafe.Slice((*struct{})(c.open(p.component, p.write)), c.Len())
				}
			}
			call(in)
		}
		s.declareRowwise(rowwise{query: q, body: body, ofColumns: true})
		return func() { q.Parallel(body) }
	}
	return System{name: name, group: Simulation, setup: setup, filterable: true}
}

func columnParameters(s *Setup, function reflect.Type) (parameters []parameter) {
	for i := range function.NumIn() {
		t := function.In(i)
		if resource := resourceIn(t); resource != nil {
			parameters = append(parameters, parameter{kind: resourceParameter, typ: resource, resource: s.in.resource(resource, false)})
			continue
		}
		if t.Kind() != reflect.Slice {
			panic(fmt.Sprintf("ecs: %v is no column; take a []T, an ecs.In[T] or an ecs.Res[T]", t))
		}
		p := parameter{typ: t.Elem(), component: s.in.world.component(t.Elem()), write: !t.Implements(reflect.TypeFor[interface{ readOnly() }]())}
		if p.component.shared {
			panic(fmt.Sprintf("ecs: shared component %v has no column; select by it with Where and ecs.Sharing", p.typ))
		}
		if slices.ContainsFunc(parameters, func(other parameter) bool { return other.component == p.component }) {
			panic(fmt.Sprintf("ecs: access conflict: two parameters are the same %v; take it once", p.typ))
		}
		parameters = append(parameters, p)
	}
	return parameters
}
