package deep

import (
	"encoding/binary"
	"errors"
	"reflect"
	"slices"
	"time"
	"unsafe"
)

// MaxDepth bounds how deeply a saved value may nest.
const MaxDepth = 100_000

// Encoder writes values in a form that is the same on every platform. Several
// values of a struct type are written field by field, so that the work on each
// field is one tight loop.
type Encoder struct {
	Bytes []byte
	// Err is the first thing that could not be written. Its text begins with the fields that lead there.
	Err error
	// Row says which of the values given to [Encoder.Column] Err is in.
	Row int
	// ForHash writes only what decides whether two states are equal: it leaves
	// out what cannot be saved, takes nil as empty, and applies HandleMask.
	ForHash    bool
	HandleMask Handle
	// Keys are asked about each reference, and LastResort about those that could not be saved otherwise.
	Keys       []KeyFunc
	LastResort KeyFunc
	// SortKeys take the place of Keys while a map's entries are put in order. Asking them changes nothing.
	SortKeys []KeyFunc

	seen    map[identity]int
	written map[identity]int  // for a sketch, what the encoder that sorts by it has seen
	open    map[identity]bool // the slices being hashed
	shapes  map[*shape]int
	byName  map[*Plan]bool
	anchors []identity
	within  map[identity]identity // what lies inside something else
	depth   int
	sharing bool // inside a field tagged "shared"
	sketch  bool // write just enough to sort the entries of a map by
	placed  int  // how many fields are named in Err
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

// Extend adds n bytes, for the caller to fill.
func (e *Encoder) Extend(n int) []byte {
	start := len(e.Bytes)
	e.Bytes = slices.Grow(e.Bytes, n)[:start+n]
	return e.Bytes[start:]
}

// Type writes a type that a reader has to find by its name.
func (e *Encoder) Type(p *Plan) {
	s := p.shape(false)
	if !e.byName[p] && !e.ForHash {
		for other := range e.byName {
			if twin := other.shape(false); twin.name == s.name && twin.equal(s) {
				e.refuse("another type has the same name; rename one")
			}
		}
		if e.byName == nil {
			e.byName = map[*Plan]bool{}
		}
		e.byName[p] = true
	}
	e.shape(s)
}

// Values writes n values, each in at least one byte, so that a reader can check a length.
func (e *Encoder) Values(p *Plan, base unsafe.Pointer, n int) {
	if p.mayBeEmpty() && p.shape(false).minBytes == 0 {
		clear(e.Extend(n))
	}
	e.Column(p, base, n)
}

func (p *Plan) mayBeEmpty() bool { return p.kind == reflect.Struct || p.kind == reflect.Array }

// Value writes the value at some address.
func (e *Encoder) Value(p *Plan, at unsafe.Pointer) { e.Column(p, at, 1) }

// Column writes n values that lie in a row.
func (e *Encoder) Column(p *Plan, base unsafe.Pointer, n int) { e.write(p, rows{base, p.size, n}) }

// rows is n values that lie stride bytes apart.
type rows struct {
	base   unsafe.Pointer
	stride uintptr
	n      int
}

func (r rows) at(i int) unsafe.Pointer { return unsafe.Add(r.base, uintptr(i)*r.stride) }

func (r rows) field(offset uintptr) rows { return rows{unsafe.Add(r.base, offset), r.stride, r.n} }

func (e *Encoder) write(p *Plan, r rows) {
	switch size := width(storedKind(p.kind)); {
	case e.Err != nil || r.n == 0:
	case p.kind == reflect.Struct:
		e.structure(p, r)
	case size > 0:
		e.numbers(p, r, size)
	default:
		for i := range r.n {
			if e.one(p, r.at(i)); e.Err != nil {
				e.Row = i
				return
			}
		}
	}
}

func (e *Encoder) structure(p *Plan, r rows) {
	for i := range p.fields {
		f := &p.fields[i]
		if f.mode == scratch || f.mode == shared && e.ForHash || f.typ.Size() == 0 {
			continue
		}
		sharing := e.sharing
		e.sharing = sharing || f.mode == shared
		e.write(f.savedPlan(), r.field(f.offset))
		if e.sharing = sharing; e.Err != nil {
			e.Err = withField(f.name, e.Err, &e.placed)
			return
		}
	}
}

// withField puts a field's name before an error's text, unless the way there is too long to read.
func withField(name string, err error, count *int) error {
	const most = 12
	if *count++; *count > most {
		return err
	}
	return errors.New("." + name + err.Error())
}

func (e *Encoder) numbers(p *Plan, r rows, size int) {
	le := binary.LittleEndian
	switch p.kind {
	case reflect.Complex64, reflect.Complex128:
		part := partOfComplex(p.kind)
		for i := range r.n {
			e.Column(part, r.at(i), 2)
		}
		return
	case reflect.Int, reflect.Uint, reflect.Uintptr:
		if p.size != 8 {
			for i := range r.n {
				e.Bytes = le.AppendUint64(e.Bytes, wordAt(p.kind, r.at(i)))
			}
			return
		}
	}
	out := e.Extend(r.n * size)
	switch size {
	case 1:
		for i := range out {
			out[i] = *(*uint8)(r.at(i))
		}
	case 2:
		for i := range r.n {
			le.PutUint16(out[2*i:], *(*uint16)(r.at(i)))
		}
	case 4:
		for i := range r.n {
			le.PutUint32(out[4*i:], *(*uint32)(r.at(i)))
		}
	default:
		var mask uint64
		if p.kind == handleKind && e.ForHash {
			mask = uint64(e.HandleMask)
		}
		for offset := uintptr(0); len(out) >= 8; out, offset = out[8:], offset+r.stride {
			le.PutUint64(out, *(*uint64)(unsafe.Add(r.base, offset))&^mask)
		}
	}
}

func partOfComplex(k reflect.Kind) *Plan {
	if k == reflect.Complex64 {
		return PlanOf(reflect.TypeFor[float32]())
	}
	return PlanOf(reflect.TypeFor[float64]())
}

// wordAt widens an int, a uint or a uintptr.
func wordAt(k reflect.Kind, at unsafe.Pointer) uint64 {
	if k == reflect.Int {
		return uint64(*(*int)(at))
	}
	return uint64(*(*uint)(at))
}

func (e *Encoder) one(p *Plan, at unsafe.Pointer) {
	switch p.kind {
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
		e.Column(p.elem, at, p.length)
	default:
		e.reference(p, at)
	}
}

func (e *Encoder) refuse(reason string) {
	if e.Err == nil && !e.ForHash {
		e.Err = errors.New(": " + reason)
	}
}

// IsBlank reports whether a value hashes as the zero value does.
func IsBlank(p *Plan, at unsafe.Pointer) bool {
	value, zero := Encoder{ForHash: true, sketch: true}, Encoder{ForHash: true}
	value.Value(p, at)
	zero.Value(p, reflect.New(p.Type).UnsafePointer())
	return slices.Equal(value.Bytes, zero.Bytes)
}
