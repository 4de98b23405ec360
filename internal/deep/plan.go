// Package deep copies, encodes and decodes Go values with all that they refer
// to, unexported fields included.
//
// Two struct tags change that. A field tagged `ecs:"-"` is scratch: it is left
// out, and comes back zero. A field tagged `ecs:"shared"` refers to something
// outside the world: a copy keeps the reference, and it cannot be saved.
package deep

import (
	"fmt"
	"reflect"
	"sync"
	"time"
	"unsafe"
)

// Handle is the type of the bits of an entity, which copies remap and hashes mask.
type Handle uint64

// Machinery marks a struct, as the type of its first field, as being part of a
// world and not data. A copy of it would share that world's memory.
type Machinery struct{}

// Plan is what the walks need to know about a type.
type Plan struct {
	Type reflect.Type

	kind      reflect.Kind
	size      uintptr
	fields    []field
	key, elem *Plan
	length    int // of an array

	plain    bool // assignment copies it whole
	handles  bool // it may hold a Handle, short of following a pointer
	minBytes int  // in its encoding
}

// Kinds of our own, for types that are not walked by their structure.
const (
	handleKind = reflect.UnsafePointer + 1 + iota
	timeKind
	machineryKind
)

type field struct {
	name   string
	offset uintptr
	mode   mode
	plan   *Plan // nil unless the mode is owned
	typ    reflect.Type
}

type mode uint8

const (
	owned mode = iota
	scratch
	shared
)

var (
	planning sync.Mutex
	plans    sync.Map // reflect.Type to *Plan
)

// PlanOf returns the plan of t, and makes t known to [Resolve].
func PlanOf(t reflect.Type) *Plan {
	if p, ok := plans.Load(t); ok {
		return p.(*Plan)
	}
	planning.Lock()
	defer planning.Unlock()
	fresh := planner{}
	p := fresh.plan(t)
	// Types may refer to each other, so what they hold is settled by repetition.
	for changed := true; changed; {
		changed = false
		for _, p := range fresh {
			changed = p.summarise() || changed
		}
	}
	for t, p := range fresh {
		plans.Store(t, p)
		byName[Name(t)] = append(byName[Name(t)], p)
	}
	return p
}

type planner map[reflect.Type]*Plan

func (fresh planner) plan(t reflect.Type) *Plan {
	if p, ok := plans.Load(t); ok {
		return p.(*Plan)
	}
	if p := fresh[t]; p != nil {
		return p
	}
	p := &Plan{Type: t, kind: t.Kind(), size: t.Size()}
	fresh[t] = p
	switch {
	case t == reflect.TypeFor[Handle]():
		p.kind = handleKind
	case t == reflect.TypeFor[time.Time]():
		p.kind = timeKind
	case p.kind == reflect.Struct && t.NumField() > 0 && t.Field(0).Type == reflect.TypeFor[Machinery]():
		p.kind = machineryKind
	case p.kind == reflect.Struct:
		for i := range t.NumField() {
			if f := t.Field(i); f.Name != "_" {
				p.fields = append(p.fields, fresh.field(t, f))
			}
		}
	case p.kind == reflect.Map:
		p.key, p.elem = fresh.plan(t.Key()), fresh.plan(t.Elem())
	case p.kind == reflect.Array:
		p.length, p.elem = t.Len(), fresh.plan(t.Elem())
	case p.kind == reflect.Slice, p.kind == reflect.Pointer:
		p.elem = fresh.plan(t.Elem())
	}
	return p
}

func (fresh planner) field(owner reflect.Type, f reflect.StructField) field {
	result := field{name: f.Name, offset: f.Offset, typ: f.Type}
	switch tag := f.Tag.Get("ecs"); tag {
	case "":
		result.plan = fresh.plan(f.Type)
	case "-":
		result.mode = scratch
	case "shared":
		result.mode = shared
	default:
		panic(fmt.Sprintf(`ecs: field %v.%s has the tag ecs:%q; use ecs:"-" or ecs:"shared"`, owner, f.Name, tag))
	}
	return result
}

// summarise derives p's traits from those of its parts, and reports whether they changed.
func (p *Plan) summarise() bool {
	plain, handles, minBytes := true, false, 1
	switch p.kind {
	case handleKind:
		handles, minBytes = true, 8
	case reflect.Struct:
		minBytes = 0
		for _, f := range p.fields {
			plain = plain && f.mode != scratch
			if f.mode == owned {
				plain, handles, minBytes = plain && f.plan.plain, handles || f.plan.handles, minBytes+f.plan.minBytes
			}
		}
	case reflect.Array:
		plain, handles, minBytes = p.elem.plain, p.elem.handles, p.length*p.elem.minBytes
	case reflect.Slice:
		plain, handles = false, p.elem.handles
	case reflect.Map:
		plain, handles = false, p.key.handles || p.elem.handles
	case reflect.Interface:
		plain, handles = false, true
	case reflect.Pointer, machineryKind:
		plain = false
	}
	changed := plain != p.plain || handles != p.handles || minBytes != p.minBytes
	p.plain, p.handles, p.minBytes = plain, handles, minBytes
	return changed
}

// HoldsHandles reports whether a value may hold a [Handle], other than behind a pointer.
func (p *Plan) HoldsHandles() bool { return p.handles }

func (p *Plan) value(at unsafe.Pointer) reflect.Value { return reflect.NewAt(p.Type, at).Elem() }

func (p *Plan) index(base unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(base, uintptr(i)*p.size)
}

// addressOf returns the address of a copy of v.
func addressOf(v reflect.Value) unsafe.Pointer {
	holder := reflect.New(v.Type())
	holder.Elem().Set(v)
	return holder.UnsafePointer()
}

const machineryAdvice = `it leads to a World; keep worlds, queries and stores in ecs.Local, or tag the field ecs:"-" or ecs:"shared"`

type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// identity tells apart the things that a value refers to.
type identity struct {
	address unsafe.Pointer
	plan    *Plan
	length  int
}
