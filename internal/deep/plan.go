// Package deep copies, encodes and decodes Go values with all that they refer
// to, unexported fields included.
//
// Struct tags change that. A field tagged `ecs:"-"` is scratch: it is left out,
// and comes back zero. One tagged `ecs:"shared"` refers to something outside the
// world: a copy keeps the reference, and a save holds a [Key] for it. One tagged
// `ecs:"setting"` outlasts a restart. `was:"Old"` gives a field's former names
// or, on a blank field, those of fields that are gone.
package deep

import (
	"fmt"
	"reflect"
	"strings"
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
	length    int      // of an array
	dropped   []string // the names of fields that it no longer has

	plain   bool // assignment copies it whole
	handles bool // it may hold a Handle, short of following a pointer
	flat    bool // its hash follows no reference
	foreign bool // a pointer to it leads out of the game's data
}

// Kinds of our own, for types that are not walked by their structure.
const (
	handleKind = reflect.UnsafePointer + 1 + iota
	timeKind
	machineryKind
)

type field struct {
	name    string
	former  []string
	offset  uintptr
	mode    mode
	setting bool
	plan    *Plan // nil unless the mode is owned
	typ     reflect.Type
}

// savedPlan is the plan of a field that is not scratch.
func (f *field) savedPlan() *Plan {
	if f.plan == nil {
		return PlanOf(f.typ)
	}
	return f.plan
}

func (f *field) value(owner unsafe.Pointer) reflect.Value {
	return reflect.NewAt(f.typ, unsafe.Add(owner, f.offset)).Elem()
}

// FormerNames returns the names in a field's tag `was:"Old,Older"`.
func FormerNames(f reflect.StructField) []string {
	return strings.FieldsFunc(f.Tag.Get("was"), func(r rune) bool { return r == ',' || r == ' ' })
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
		p.foreign = p.kind == machineryKind || !p.plain && ownsResources(t)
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
			} else {
				p.dropped = append(p.dropped, FormerNames(f)...)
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
	result := field{name: f.Name, former: FormerNames(f), offset: f.Offset, typ: f.Type}
	switch tag := f.Tag.Get("ecs"); tag {
	case "", "setting", "component": // the last is the bridge's
		result.plan, result.setting = fresh.plan(f.Type), tag == "setting"
	case "-":
		result.mode = scratch
	case "shared":
		result.mode = shared
	default:
		panic(fmt.Sprintf(`ecs: field %v.%s has the tag ecs:%q; use ecs:"-", ecs:"shared" or ecs:"setting"`, owner, f.Name, tag))
	}
	return result
}

// summarise derives p's traits from those of its parts, and reports whether they changed.
func (p *Plan) summarise() bool {
	plain, handles, flat := true, false, true
	switch p.kind {
	case handleKind:
		handles = true
	case timeKind:
		flat = false
	case reflect.Struct:
		for _, f := range p.fields {
			plain = plain && f.mode != scratch
			if f.mode == owned {
				plain, handles, flat = plain && f.plan.plain, handles || f.plan.handles, flat && f.plan.flat
			}
		}
	case reflect.Array:
		plain, handles, flat = p.elem.plain, p.elem.handles, p.elem.flat
	case reflect.Slice:
		plain, handles, flat = false, p.elem.handles, false
	case reflect.Map:
		plain, handles, flat = false, p.key.handles || p.elem.handles, false
	case reflect.Interface:
		plain, handles, flat = false, true, false
	case reflect.Pointer, machineryKind:
		plain, flat = false, false
	}
	changed := plain != p.plain || handles != p.handles || flat != p.flat
	p.plain, p.handles, p.flat = plain, handles, flat
	return changed
}

// IsFlat reports whether [HashColumn] can take the type.
func (p *Plan) IsFlat() bool { return p.flat }

// IsForeign reports whether a pointer to the type leads out of the game's data.
func (p *Plan) IsForeign() bool { return p.foreign }

// HoldsHandles reports whether a value may hold a [Handle], other than behind a pointer.
func (p *Plan) HoldsHandles() bool { return p.handles }

// Pointer returns a typed pointer to the value at some address.
func (p *Plan) Pointer(at unsafe.Pointer) any { return reflect.NewAt(p.Type, at).Interface() }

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

const machineryAdvice = `it leads to a World or its queries or commands; keep those in ecs.Local, or tag the field ecs:"-"`

type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// identity tells apart the things that a value refers to: some values in a row,
// or with a length of -1 a map, a function or a channel.
type identity struct {
	address unsafe.Pointer
	plan    *Plan
	length  int
}

// byName is guarded by planning.
var byName = map[string][]*Plan{}

// Name returns a name for t that is the same in every build.
func Name(t reflect.Type) string {
	switch {
	case t.PkgPath() != "":
		return t.PkgPath() + "." + t.Name()
	case t.Kind() == reflect.Pointer:
		return "*" + Name(t.Elem())
	}
	return t.String()
}
