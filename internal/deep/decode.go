package deep

import (
	"encoding/binary"
	"errors"
	"fmt"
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
	// Finders are asked, in order, what a key stands for.
	Finders []FindFunc
	// Version1 reads the first format, in which types are not described.
	Version1 bool

	seen     []target
	shapes   []nestedShape
	resolved map[*shape]*Plan
	matches  map[matchKey]*Match
	depth    int
	placed   bool // Err names a field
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
func (d *Decoder) Fits(m *Match, n int) bool {
	return d.Require(m.from.minBytes == 0 || n <= len(d.Bytes)/m.from.minBytes, "a length is larger than what follows")
}

// claim counts n more slice elements. Each has a byte of its own, so nested
// slices cannot all be promised the same bytes.
func (d *Decoder) claim(n int) bool {
	d.total = max(d.total, len(d.Bytes))
	d.claimed += n
	return d.Require(d.claimed <= d.total, "a length is larger than what follows")
}

// Take reads n bytes. It returns none after an error.
func (d *Decoder) Take(n int) []byte {
	if n > len(d.Bytes) {
		d.Fail(errShort)
		return nil
	}
	taken := d.Bytes[:n]
	d.Bytes = d.Bytes[n:]
	return taken
}

// Text reads a string.
func (d *Decoder) Text() string { return string(d.Take(d.Count())) }

// Values reads what [Encoder.Values] wrote into n zero values. The address does not matter if m passes over them.
func (d *Decoder) Values(m *Match, base unsafe.Pointer, n int) {
	if m.from.minBytes == 0 {
		d.Take(n)
	}
	d.Column(m, base, n)
}

// New reads one value that [Encoder.Values] wrote, and returns its address, or nil if m passes over it.
func (d *Decoder) New(m *Match) (at unsafe.Pointer) {
	if m.To != nil && d.Err == nil {
		at = reflect.New(m.To.Type).UnsafePointer()
	}
	d.Values(m, at, 1)
	return at
}

// Column reads what [Encoder.Column] wrote into n zero values.
func (d *Decoder) Column(m *Match, base unsafe.Pointer, n int) {
	r := rows{n: n}
	if m.To != nil {
		r.base, r.stride = base, m.To.size
	}
	if !d.Version1 {
		d.read(m, r)
		return
	}
	for i := 0; i < n && d.Err == nil; i++ { // version 1 has each value whole
		d.read(m, rows{r.at(i), r.stride, 1})
	}
}

func (d *Decoder) read(m *Match, r rows) {
	switch size := width(m.from.kind); {
	case d.Err != nil || r.n == 0:
	case m.from.kind == reflect.Struct:
		d.structure(m, r)
	case size > 0:
		if d.Fits(m, r.n) {
			d.numbers(m, r, d.Take(size*r.n))
		}
	case m.from.minBytes > 0:
		for i := 0; i < r.n && d.Err == nil; i++ {
			d.one(m, r.at(i))
		}
	}
}

func (d *Decoder) structure(m *Match, r rows) {
	for _, f := range m.fields {
		into := rows{n: r.n}
		if f.To != nil {
			into = r.field(f.offset)
		}
		if d.read(f.Match, into); d.Err != nil {
			if !d.placed && m.To != nil {
				d.Err, d.placed = fmt.Errorf("%v.%s: %w", m.To.Type, f.name, d.Err), true
			}
			return
		}
	}
	if m.gained != nil {
		m.setDefaults(r)
	}
}

func (d *Decoder) numbers(m *Match, r rows, in []byte) {
	le, kind := binary.LittleEndian, m.from.kind
	switch size := width(kind); {
	case m.To == nil:
	case storedKind(m.To.kind) != kind || m.To.size != uintptr(size):
		for i := range r.n {
			d.convert(numberIn(kind, in[i*size:]), m.To, r.at(i))
		}
	case kind == reflect.Complex64 || kind == reflect.Complex128:
		part := partOfComplex(kind)
		for i := range r.n {
			d.numbers(d.match(part.shape(false), part), rows{r.at(i), part.size, 2}, in[i*size:][:size])
		}
	case size == 1:
		for i, b := range in {
			if kind == reflect.Bool && !d.Require(b <= 1, "a flag is neither on nor off") {
				return
			}
			*(*uint8)(r.at(i)) = b
		}
	case size == 2:
		for i := range r.n {
			*(*uint16)(r.at(i)) = le.Uint16(in[2*i:])
		}
	case size == 4:
		for i := range r.n {
			*(*uint32)(r.at(i)) = le.Uint32(in[4*i:])
		}
	default:
		for offset := uintptr(0); len(in) >= 8; in, offset = in[8:], offset+r.stride {
			*(*uint64)(unsafe.Add(r.base, offset)) = le.Uint64(in)
		}
	}
}

// numberIn returns the int64, uint64 or float64 that some bytes begin with.
func numberIn(kind reflect.Kind, in []byte) any {
	var word [8]byte
	copy(word[:], in[:width(kind)])
	bits, spare := binary.LittleEndian.Uint64(word[:]), 64-8*width(kind)
	switch {
	case kind == reflect.Float32:
		return float64(math.Float32frombits(uint32(bits)))
	case kind == reflect.Float64:
		return math.Float64frombits(bits)
	case kind <= reflect.Int64:
		return int64(bits<<spare) >> spare
	}
	return bits
}

// convert stores a number as another type, in which it must keep its value. Only a float may round to a float.
func (d *Decoder) convert(number any, to *Plan, at unsafe.Pointer) {
	if to == nil {
		return
	}
	from := reflect.ValueOf(number)
	result := from.Convert(to.Type)
	kept := result.Convert(from.Type()).Equal(from) && isNegative(from) == isNegative(result)
	if !kept && (!from.CanFloat() || !result.CanFloat() || result.OverflowFloat(from.Float())) {
		d.Fail(fmt.Errorf("the saved %v does not fit in %v", number, to.Type))
	}
	to.value(at).Set(result)
}

func isNegative(v reflect.Value) bool {
	return v.CanInt() && v.Int() < 0 || v.CanFloat() && v.Float() < 0
}

func (d *Decoder) one(m *Match, at unsafe.Pointer) {
	switch m.from.kind {
	case reflect.Int: // only version 1 has these three
		n := d.Uint()
		d.convert(int64(n>>1)^-int64(n&1), m.To, at)
	case reflect.Uint, reflect.Uintptr:
		d.convert(d.Uint(), m.To, at)
	case reflect.String:
		if text := d.Text(); m.To != nil {
			*(*string)(at) = text
		}
	case machineryKind:
		d.Require(false, "it holds a World")
	case timeKind:
		if data := d.Take(d.Count()); m.To != nil {
			d.Require((*time.Time)(at).UnmarshalBinary(data) == nil, "a time is not valid")
		}
	case reflect.Array:
		d.Column(m.elem, at, m.from.length)
	default:
		d.reference(m, at)
	}
}
