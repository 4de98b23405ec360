package deep

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"time"
	"unsafe"
)

// MaxDepth bounds how deeply a saved value may nest.
const MaxDepth = 100_000

// A pointer or a map is written as one of these, or as firstEarlier plus the number of an earlier one.
const (
	nilReference = iota
	newReference
	firstEarlier
)

// Encoder writes values in a form that is the same on every platform.
type Encoder struct {
	Bytes []byte
	// Err is the first thing that could not be written.
	Err error
	// ForHash writes only what decides whether two states are equal: it leaves
	// out what cannot be saved, takes nil as empty, and applies HandleMask.
	ForHash    bool
	HandleMask Handle

	seen  map[identity]int
	open  map[identity]bool // the slices being written
	types map[*Plan]int
	path  []string
	depth int
	// sketch writes just enough to sort the entries of a map by.
	sketch bool
}

// Uint writes a number.
func (e *Encoder) Uint(n uint64) { e.Bytes = binary.AppendUvarint(e.Bytes, n) }

// Int writes a count or an index.
func (e *Encoder) Int(n int) { e.Uint(uint64(n)) }

// Bool writes a flag.
func (e *Encoder) Bool(b bool) {
	if b {
		e.Uint(1)
	} else {
		e.Uint(0)
	}
}

// String writes a string.
func (e *Encoder) String(s string) {
	e.Int(len(s))
	e.Bytes = append(e.Bytes, s...)
}

// Type writes a type: in full the first time, and by number after that.
func (e *Encoder) Type(p *Plan) {
	if n, ok := e.types[p]; ok {
		e.Int(n + 1)
		return
	}
	if e.types == nil {
		e.types = map[*Plan]int{}
	}
	name, signature := Name(p.Type), p.Signature()
	for other := range e.types {
		if other.Type.Name() == p.Type.Name() && Name(other.Type) == name && other.Signature() == signature {
			e.refuse("another type has the same name; rename one")
		}
	}
	e.types[p] = len(e.types)
	e.Uint(0)
	e.String(name)
	e.Uint(signature)
}

// Values writes n values, each in at least one byte.
func (e *Encoder) Values(p *Plan, base unsafe.Pointer, n int) {
	for i := 0; i < n && e.Err == nil; i++ {
		if p.minBytes == 0 {
			e.Uint(0)
		}
		e.Value(p, p.index(base, i))
	}
}

// Value writes the value at some address.
func (e *Encoder) Value(p *Plan, at unsafe.Pointer) {
	le := binary.LittleEndian
	switch p.kind {
	case handleKind:
		e.Bytes = le.AppendUint64(e.Bytes, uint64(*(*Handle)(at)&^e.HandleMask))
	case reflect.Bool, reflect.Int8, reflect.Uint8:
		e.Bytes = append(e.Bytes, *(*uint8)(at))
	case reflect.Int16, reflect.Uint16:
		e.Bytes = le.AppendUint16(e.Bytes, *(*uint16)(at))
	case reflect.Int32, reflect.Uint32, reflect.Float32:
		e.Bytes = le.AppendUint32(e.Bytes, *(*uint32)(at))
	case reflect.Int64, reflect.Uint64, reflect.Float64:
		e.Bytes = le.AppendUint64(e.Bytes, *(*uint64)(at))
	case reflect.Complex64:
		e.Bytes = le.AppendUint32(le.AppendUint32(e.Bytes, (*[2]uint32)(at)[0]), (*[2]uint32)(at)[1])
	case reflect.Complex128:
		e.Bytes = le.AppendUint64(le.AppendUint64(e.Bytes, (*[2]uint64)(at)[0]), (*[2]uint64)(at)[1])
	case reflect.Int:
		e.Bytes = binary.AppendVarint(e.Bytes, int64(*(*int)(at)))
	case reflect.Uint, reflect.Uintptr:
		e.Uint(uint64(*(*uint)(at)))
	case reflect.String:
		e.String(*(*string)(at))
	case machineryKind:
		e.refuse(machineryAdvice)
	case timeKind:
		data, err := (*time.Time)(at).MarshalBinary()
		if err != nil {
			e.refuse(err.Error())
		}
		e.String(string(data))
	case reflect.Array:
		for i := range p.length {
			e.Value(p.elem, p.elem.index(at, i))
		}
	case reflect.Struct:
		e.structure(p, at)
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		if *(*unsafe.Pointer)(at) != nil {
			e.refuse(fmt.Sprintf(`it is a %v; tag the field ecs:"-" to leave it out`, p.kind))
		}
		e.Uint(nilReference)
	default:
		e.reference(p, at)
	}
}

func (e *Encoder) structure(p *Plan, at unsafe.Pointer) {
	for _, f := range p.fields {
		e.path = append(e.path, f.name)
		if f.mode == owned {
			e.Value(f.plan, unsafe.Add(at, f.offset))
		} else if f.mode == shared && !reflect.NewAt(f.typ, unsafe.Add(at, f.offset)).Elem().IsZero() {
			e.refuse(`it refers to something outside the world; store a key for that instead, and tag the field ecs:"-"`)
		}
		e.path = e.path[:len(e.path)-1]
	}
}

func (e *Encoder) refuse(reason string) {
	if e.Err != nil || e.ForHash {
		return
	}
	const maxShown = 8
	place := ""
	for _, name := range e.path[:min(len(e.path), maxShown)] {
		place += "." + name
	}
	e.Err = fmt.Errorf("%s: %s", place, reason)
}

func (e *Encoder) reference(p *Plan, at unsafe.Pointer) {
	const sketchDepth = 3
	if e.Err != nil || e.sketch && e.depth == sketchDepth {
		return
	}
	if e.depth == MaxDepth {
		e.refuse(fmt.Sprintf("it nests more than %d deep; hold its parts in a slice", MaxDepth))
		return
	}
	e.depth++
	switch v := p.value(at); {
	case e.ForHash && (p.kind == reflect.Slice || p.kind == reflect.Map) && v.Len() == 0, v.IsNil():
		e.Uint(nilReference)
	case p.kind == reflect.Slice:
		e.slice(p, (*sliceHeader)(at))
	case p.kind == reflect.Interface:
		e.held(v)
	case !e.isNew(identity{address: v.UnsafePointer(), plan: p}):
	case p.kind == reflect.Pointer:
		e.Values(p.elem, v.UnsafePointer(), 1)
	default:
		e.entries(p, v)
	}
	e.depth--
}

func (e *Encoder) slice(p *Plan, s *sliceHeader) {
	e.Int(s.len + 1)
	if p.elem.plain {
		e.Values(p.elem, s.data, s.len)
		return
	}
	id := identity{s.data, p, s.len}
	if e.open[id] {
		e.refuse("it is a slice that holds itself; refer to it through a pointer")
		return
	}
	if e.open == nil {
		e.open = map[identity]bool{}
	}
	e.open[id] = true
	e.Values(p.elem, s.data, s.len)
	delete(e.open, id)
}

func (e *Encoder) held(v reflect.Value) {
	e.Uint(newReference)
	if t, ok := v.Interface().(reflect.Type); ok {
		e.refuse(`it is a reflect.Type; tag the field ecs:"-" to leave it out`)
		e.String(Name(t))
		return
	}
	p := PlanOf(v.Elem().Type())
	e.Type(p)
	e.Values(p, addressOf(v.Elem()), 1)
}

// isNew writes a reference, and reports whether what it refers to must follow.
func (e *Encoder) isNew(id identity) bool {
	if n, ok := e.seen[id]; ok {
		e.Int(firstEarlier + n)
		return false
	}
	if e.seen == nil {
		e.seen = map[identity]int{}
	}
	e.seen[id] = len(e.seen)
	e.Uint(newReference)
	return true
}

// entries writes a map in an order that depends only on its content.
func (e *Encoder) entries(p *Plan, v reflect.Value) {
	e.Int(v.Len())
	if e.sketch {
		return
	}
	type entry struct {
		key, value unsafe.Pointer
		sketch     []byte
	}
	entries := make([]entry, 0, v.Len())
	for all := v.MapRange(); all.Next(); {
		next := entry{key: addressOf(all.Key()), value: addressOf(all.Value())}
		sketcher := Encoder{ForHash: true, HandleMask: e.HandleMask, sketch: true}
		sketcher.Value(p.key, next.key)
		sketcher.Value(p.elem, next.value)
		next.sketch = sketcher.Bytes
		entries = append(entries, next)
	}
	slices.SortFunc(entries, func(a, b entry) int { return bytes.Compare(a.sketch, b.sketch) })
	for _, entry := range entries {
		e.Values(p.key, entry.key, 1)
		e.Values(p.elem, entry.value, 1)
	}
}

// IsBlank reports whether a value hashes as the zero value does.
func IsBlank(p *Plan, at unsafe.Pointer) bool {
	value, zero := Encoder{ForHash: true, sketch: true}, Encoder{ForHash: true}
	value.Value(p, at)
	zero.Value(p, reflect.New(p.Type).UnsafePointer())
	return bytes.Equal(value.Bytes, zero.Bytes)
}
