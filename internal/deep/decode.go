package deep

import (
	"encoding/binary"
	"errors"
	"math"
	"reflect"
	"time"
	"unsafe"
)

// Decoder reads what an [Encoder] wrote. It trusts nothing: a count is checked
// against the bytes that remain before anything is allocated for it. After an
// error, every read gives zero.
type Decoder struct {
	Bytes []byte
	Err   error
	// Preferred chooses between types of the same name.
	Preferred func(reflect.Type) bool

	seen  []identity
	types []*Plan
	depth int
	// claimed slice elements, of the total that there are bytes for
	claimed, total int
}

var errShort = errors.New("it ends too soon")

// Fail records an error, unless there is one already.
func (d *Decoder) Fail(err error) {
	if d.Err == nil {
		d.Err, d.Bytes = err, nil
	}
}

// Require fails, with a description of the fault, unless ok. It reports whether all is well so far.
func (d *Decoder) Require(ok bool, fault string) bool {
	if !ok {
		d.Fail(errors.New("it is corrupt: " + fault))
	}
	return d.Err == nil
}

// Uint reads a number.
func (d *Decoder) Uint() uint64 {
	n, size := binary.Uvarint(d.Bytes)
	if size <= 0 {
		d.Fail(errShort)
		return 0
	}
	d.Bytes = d.Bytes[size:]
	return n
}

// Int reads a number from 0 to limit.
func (d *Decoder) Int(limit int) int {
	n := d.Uint()
	if !d.Require(limit >= 0 && n <= uint64(limit), "a number is out of range") {
		return 0
	}
	return int(n)
}

// Bool reads a flag.
func (d *Decoder) Bool() bool { return d.Int(1) == 1 }

// Count reads the number of some things that follow, each of at least one byte.
func (d *Decoder) Count() int { return d.Int(len(d.Bytes)) }

// Fits reports whether n values could follow, and fails if not.
func (d *Decoder) Fits(p *Plan, n int) bool {
	return d.Require(n <= len(d.Bytes)/max(1, p.minBytes), "a length is larger than what follows")
}

// claim counts n more slice elements. Each has a byte of its own, so nested
// slices cannot all be promised the same bytes.
func (d *Decoder) claim(n int) bool {
	if d.total == 0 {
		d.total = len(d.Bytes)
	}
	d.claimed += n
	return d.Require(d.claimed <= d.total, "a length is larger than what follows")
}

func (d *Decoder) take(n int) []byte {
	if n > len(d.Bytes) {
		d.Fail(errShort)
		return make([]byte, 8)
	}
	taken := d.Bytes[:n]
	d.Bytes = d.Bytes[n:]
	return taken
}

// Text reads a string.
func (d *Decoder) Text() string { return string(d.take(d.Count())) }

// Type reads a type. It returns nil after an error.
func (d *Decoder) Type() *Plan {
	if n := d.Int(len(d.types)); n > 0 {
		return d.types[n-1]
	}
	name, signature := d.Text(), d.Uint()
	if d.Err != nil {
		return nil
	}
	p, err := Resolve(name, signature, d.Preferred)
	if err != nil {
		d.Fail(err)
		return nil
	}
	d.types = append(d.types, p)
	return p
}

// Values reads what [Encoder.Values] wrote into n zero values.
func (d *Decoder) Values(p *Plan, base unsafe.Pointer, n int) {
	for i := 0; i < n && d.Err == nil; i++ {
		if p.minBytes == 0 {
			d.Int(0)
		}
		d.Value(p, p.index(base, i))
	}
}

// New reads one value that [Encoder.Values] wrote, and returns its address.
func (d *Decoder) New(p *Plan) unsafe.Pointer {
	at := reflect.New(p.Type).UnsafePointer()
	d.Values(p, at, 1)
	return at
}

// Value reads into the zero value at some address.
func (d *Decoder) Value(p *Plan, at unsafe.Pointer) {
	le := binary.LittleEndian
	switch p.kind {
	case reflect.Bool:
		*(*bool)(at) = d.Bool()
	case reflect.Int8, reflect.Uint8:
		*(*uint8)(at) = d.take(1)[0]
	case reflect.Int16, reflect.Uint16:
		*(*uint16)(at) = le.Uint16(d.take(2))
	case reflect.Int32, reflect.Uint32, reflect.Float32:
		*(*uint32)(at) = le.Uint32(d.take(4))
	case reflect.Int64, reflect.Uint64, reflect.Float64, handleKind:
		*(*uint64)(at) = le.Uint64(d.take(8))
	case reflect.Complex64:
		*(*[2]uint32)(at) = [2]uint32{le.Uint32(d.take(4)), le.Uint32(d.take(4))}
	case reflect.Complex128:
		*(*[2]uint64)(at) = [2]uint64{le.Uint64(d.take(8)), le.Uint64(d.take(8))}
	case reflect.Int:
		n := d.word()
		*(*int)(at) = int(n>>1) ^ -int(n&1)
	case reflect.Uint, reflect.Uintptr:
		*(*uint)(at) = d.word()
	case reflect.String:
		*(*string)(at) = d.Text()
	case machineryKind:
		d.Require(false, "it holds a World")
	case timeKind:
		d.Require((*time.Time)(at).UnmarshalBinary(d.take(d.Count())) == nil, "a time is not valid")
	case reflect.Array:
		for i := 0; i < p.length && d.Err == nil; i++ {
			d.Value(p.elem, p.elem.index(at, i))
		}
	case reflect.Struct:
		for _, f := range p.fields {
			if f.mode == owned {
				d.Value(f.plan, unsafe.Add(at, f.offset))
			}
		}
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		d.Int(nilReference)
	default:
		d.reference(p, at)
	}
}

func (d *Decoder) word() uint {
	n := d.Uint()
	if n > math.MaxUint {
		d.Fail(errors.New("it holds a number that is too large for an int on this platform"))
	}
	return uint(n)
}

func (d *Decoder) reference(p *Plan, at unsafe.Pointer) {
	if !d.Require(d.depth < MaxDepth, "a value nests too deeply") {
		return
	}
	d.depth++
	switch p.kind {
	case reflect.Slice:
		if n := d.Count() - 1; n >= 0 && d.Fits(p.elem, n) && d.claim(n) {
			p.value(at).Set(reflect.MakeSlice(p.Type, n, n))
			d.Values(p.elem, (*sliceHeader)(at).data, n)
		}
	case reflect.Interface:
		if d.Int(newReference) == nilReference {
			break
		}
		held := d.Type()
		if held != nil && d.Fits(held, 1) && d.Require(held.kind != reflect.Interface && held.Type.Implements(p.Type), "an interface holds the wrong type") {
			p.value(at).Set(held.value(d.New(held)))
		}
	default:
		d.shareable(p, (*unsafe.Pointer)(at))
	}
	d.depth--
}

// shareable reads a pointer or a map.
func (d *Decoder) shareable(p *Plan, at *unsafe.Pointer) {
	switch n := d.Int(firstEarlier + len(d.seen) - 1); {
	case n == nilReference:
	case n >= firstEarlier:
		if earlier := d.seen[n-firstEarlier]; d.Require(earlier.plan == p, "a reference has the wrong type") {
			*at = earlier.address
		}
	case p.kind == reflect.Map:
		entries := reflect.MakeMap(p.Type)
		*at = entries.UnsafePointer()
		d.seen = append(d.seen, identity{address: *at, plan: p})
		for n := d.Count(); n > 0 && d.Fits(p.key, 1) && d.Fits(p.elem, 1); n-- {
			key, value := p.key.value(d.New(p.key)), p.elem.value(d.New(p.elem))
			if d.Require(key.Comparable(), "a map has a key that cannot be compared") {
				entries.SetMapIndex(key, value)
			}
		}
	case d.Fits(p.elem, 1):
		*at = reflect.New(p.elem.Type).UnsafePointer()
		d.seen = append(d.seen, identity{address: *at, plan: p})
		d.Values(p.elem, *at, 1)
	}
}
