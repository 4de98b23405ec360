package state

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"time"
	"unsafe"

	"github.com/molt/molt/internal/verify/internal/harness/probe/mix"
)

// A class is a way of reading a value.
type class uint8

const (
	ignored class = iota
	scalar
	text
	byteString // a slice or array of bytes
	pointer
	list // a slice or array
	table
	box // an interface
	record
)

// A plan says how to read the values of one type, without reflection where that counts.
type plan struct {
	class class
	typ   reflect.Type
	size  uintptr
	label string // the type's name, as it is compared
	name  uint64 // a hash of label

	kind  Kind                                // of a scalar
	bits  func(unsafe.Pointer) uint64         // reads a scalar
	spell func(unsafe.Pointer) string         // reads a text that is not a string
	view  func(unsafe.Pointer) unsafe.Pointer // gives the elem that a container of molt's stands for

	key, elem *plan
	length    int // of an array; -1 for a slice

	members []member // all that a record has
	fields  []field  // what of it is compared
	words   []words  // those fields that are 64-bit numbers, for speed
	rest    []field  // the others

	met    bool // a value of the record has been read
	weight int  // 0 until known
}

func (w *Walker) rootPlan() *plan {
	if w.root == nil {
		w.plans = map[reflect.Type]*plan{}
		w.root = &plan{class: record, members: w.membersOf(nil)}
		w.layOut(w.root)
	}
	return w.root
}

func (w *Walker) planOf(t reflect.Type) *plan {
	if p := w.plans[t]; p != nil {
		return p
	}
	p := &plan{typ: t, size: t.Size(), label: w.labelOf(t), length: -1}
	p.name = mix.String(p.label)
	w.plans[t] = p
	switch t.Kind() {
	case reflect.String:
		p.class = text
	case reflect.Interface:
		p.class = box
	case reflect.Pointer:
		p.class, p.elem = pointer, w.planOf(t.Elem())
	case reflect.Map:
		p.class, p.key, p.elem = table, w.planOf(t.Key()), w.planOf(t.Elem())
	case reflect.Array, reflect.Slice:
		p.class, p.elem = list, w.planOf(t.Elem())
		if t.Elem().Kind() == reflect.Uint8 {
			p.class = byteString
		}
		if t.Kind() == reflect.Array {
			p.length = t.Len()
		}
	case reflect.Complex64:
		p.class, p.length, p.elem = list, 2, w.planOf(reflect.TypeFor[float32]())
	case reflect.Complex128:
		p.class, p.length, p.elem = list, 2, w.planOf(reflect.TypeFor[float64]())
	case reflect.Struct:
		w.planStruct(p)
	default:
		if reader, ok := scalars[t.Kind()]; ok {
			p.class, p.kind, p.bits = scalar, reader.kind, reader.bits
		}
	}
	return p
}

// labelOf names a type alike with and without a pointer, since a port may keep its values in either way.
func (w *Walker) labelOf(t reflect.Type) string {
	name := strings.TrimLeft(t.String(), "*")
	return cmp.Or(w.renamed[name], name)
}

// message returns what the error or the pattern at an address says.
func message(t reflect.Type, at unsafe.Pointer) string {
	// Package fmt survives an Error method that panics, as on a zero value.
	return fmt.Sprint(reflect.NewAt(t, at).Interface())
}

func (w *Walker) planStruct(p *plan) {
	switch t := p.typ; {
	case w.planViews(p):
	case t == reflect.TypeFor[time.Time]():
		p.class, p.kind = scalar, Instant
		p.bits = func(at unsafe.Pointer) uint64 { return uint64((*time.Time)(at).UnixNano()) }
	case t.PkgPath() == "sync/atomic" && strings.HasPrefix(t.Name(), "Pointer["):
		// Its first field is a [0]*T, and the only one with a size is the pointer.
		p.class, p.elem = pointer, w.planOf(t.Field(0).Type.Elem().Elem())
	case !w.isOpaque(t):
		p.class, p.members = record, w.membersOf(t)
		w.layOut(p)
	case reflect.PointerTo(t).Implements(reflect.TypeFor[error]()) || t.String() == "regexp.Regexp":
		p.class, p.spell = text, func(at unsafe.Pointer) string { return message(t, at) }
	case reflect.PointerTo(t).Implements(reflect.TypeFor[Fingerprinter]()):
		p.class, p.kind = scalar, Picture
		p.bits = func(at unsafe.Pointer) uint64 {
			return reflect.NewAt(t, at).Interface().(Fingerprinter).MoltFingerprint()
		}
	}
}

// scalars reads numbers by value, so that a port may change their width.
// Addresses, uintptr and unsafe.Pointer, are ignored.
var scalars = map[reflect.Kind]struct {
	kind Kind
	bits func(unsafe.Pointer) uint64
}{
	reflect.Bool:    {Bool, integer[uint8]},
	reflect.Int:     {Int, integer[int]},
	reflect.Int8:    {Int, integer[int8]},
	reflect.Int16:   {Int, integer[int16]},
	reflect.Int32:   {Int, integer[int32]},
	reflect.Int64:   {Int, integer[int64]},
	reflect.Uint:    {Uint, integer[uint]},
	reflect.Uint8:   {Uint, integer[uint8]},
	reflect.Uint16:  {Uint, integer[uint16]},
	reflect.Uint32:  {Uint, integer[uint32]},
	reflect.Uint64:  {Uint, integer[uint64]},
	reflect.Float32: {Float32, widened},
	reflect.Float64: {Float64, integer[uint64]},
	reflect.Func:    {Presence, presence},
	reflect.Chan:    {Presence, presence},
}

func integer[T int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64](at unsafe.Pointer) uint64 {
	return uint64(*(*T)(at))
}

func widened(at unsafe.Pointer) uint64 {
	wide := float64(*(*float32)(at))
	return *(*uint64)(unsafe.Pointer(&wide))
}

func presence(at unsafe.Pointer) uint64 {
	if *(*unsafe.Pointer)(at) == nil {
		return 0
	}
	return 1
}

// isWord reports whether a value's bits are its 64 bits of memory.
func (p *plan) isWord() bool {
	return p.class == scalar && p.size == 8 && (p.kind == Int || p.kind == Uint || p.kind == Float64)
}

// heavy is the weight from which an object is read once, however many point to it.
const heavy = 64

// isLight reports whether a value is small and cannot lead back to itself.
// Reading it again is then cheaper than remembering that it was read.
func (p *plan) isLight() bool {
	if p.weight == 0 {
		p.weigh()
	}
	return p.weight < heavy
}

func (p *plan) weigh() int {
	if p.weight != 0 {
		return p.weight
	}
	p.weight = heavy // for a cycle to find
	weight := 1
	switch {
	case p.class == pointer:
		weight = p.elem.weigh()
	case p.class == record:
		for _, f := range p.fields {
			weight += f.plan.weigh()
		}
	case p.length >= 0 && p.elem != nil:
		weight += min(p.length, heavy) * p.elem.weigh()
	case p.class > text:
		weight = heavy
	}
	p.weight = min(weight, heavy)
	return p.weight
}

// elements returns the first element and the length of a slice or array.
func (p *plan) elements(at unsafe.Pointer) (first unsafe.Pointer, n int) {
	if p.length >= 0 {
		return at, p.length
	}
	header := *(*[]struct{})(at)
	return unsafe.Pointer(unsafe.SliceData(header)), len(header)
}

// unbox returns the plan and the address of the value in an interface, or nil.
func (w *Walker) unbox(p *plan, at unsafe.Pointer) (*plan, unsafe.Pointer) {
	if p.view != nil {
		return p.elem, p.view(at)
	}
	v := reflect.NewAt(p.typ, at).Elem().Elem()
	switch {
	case !v.IsValid():
		return nil, nil
	case v.Kind() == reflect.Pointer:
		// An interface keeps a pointer in its second word.
		return w.planOf(v.Type()), unsafe.Add(at, unsafe.Sizeof(at))
	}
	return w.planOf(v.Type()), addressOf(v)
}
