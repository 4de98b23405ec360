package deep

import (
	"reflect"
	"slices"
	"sync"
)

// shape is a type as a save describes it. It stops at references, each of which
// gives the shape of what it leads to, so a shape never contains itself.
type shape struct {
	name     string
	kind     reflect.Kind
	fields   []namedShape
	elem     *shape // of an array
	length   int
	minBytes int
	// version1 is the type that a version 1 snapshot was written from.
	version1 *Plan
}

type namedShape struct {
	name string
	*shape
}

// maxShapeDepth bounds how deeply structs and arrays nest with no reference between them.
const maxShapeDepth = 100

// maxMinBytes is more than any save holds, and keeps sums and products of sizes from overflowing.
const maxMinBytes = 1<<31 - 1

// storedKind returns the kind that values are written as. An int has 64 bits on every platform.
func storedKind(k reflect.Kind) reflect.Kind {
	switch k {
	case reflect.Int:
		return reflect.Int64
	case reflect.Uint, reflect.Uintptr:
		return reflect.Uint64
	}
	return k
}

// width returns the bytes that a number of a stored kind takes, and 0 for any other kind.
func width(k reflect.Kind) int {
	switch k {
	case reflect.Bool, reflect.Int8, reflect.Uint8:
		return 1
	case reflect.Int16, reflect.Uint16:
		return 2
	case reflect.Int32, reflect.Uint32, reflect.Float32:
		return 4
	case reflect.Int64, reflect.Uint64, reflect.Float64, reflect.Complex64, handleKind:
		return 8
	case reflect.Complex128:
		return 16
	}
	return 0
}

type shapeKey struct {
	plan     *Plan
	version1 bool
}

var shapes sync.Map // shapeKey to *shape

func (p *Plan) shape(version1 bool) *shape {
	if known, ok := shapes.Load(shapeKey{p, version1}); ok {
		return known.(*shape)
	}
	s := &shape{name: Name(p.Type), kind: storedKind(p.kind), length: p.length}
	if version1 {
		s.kind, s.version1 = p.kind, p
	}
	if p.kind == reflect.Array {
		s.elem = p.elem.shape(version1)
	}
	for _, f := range p.fields {
		if f.mode == owned || f.mode == shared && !version1 {
			s.fields = append(s.fields, namedShape{f.name, f.savedPlan().shape(version1)})
		}
	}
	s.measure()
	known, _ := shapes.LoadOrStore(shapeKey{p, version1}, s)
	return known.(*shape)
}

func (s *shape) measure() {
	total := int64(max(1, width(s.kind)))
	switch s.kind {
	case reflect.Struct:
		total = 0
		for _, f := range s.fields {
			total += int64(f.minBytes)
		}
	case reflect.Array:
		total = int64(s.length) * int64(s.elem.minBytes)
	}
	s.minBytes = int(min(total, maxMinBytes))
}

func (s *shape) equal(other *shape) bool {
	return s.kind == other.kind && s.length == other.length && (s.elem == nil || s.elem.equal(other.elem)) &&
		slices.EqualFunc(s.fields, other.fields, func(a, b namedShape) bool { return a.name == b.name && a.equal(b.shape) })
}

// shape writes a shape: in full the first time, and by number after that.
func (e *Encoder) shape(s *shape) {
	if n, ok := e.shapes[s]; ok {
		e.Int(n + 1)
		return
	}
	e.Int(0)
	e.String(s.name)
	e.Int(int(s.kind))
	switch s.kind {
	case reflect.Struct:
		e.Int(len(s.fields))
		for _, f := range s.fields {
			e.String(f.name)
			e.shape(f.shape)
		}
	case reflect.Array:
		e.Int(s.length)
		e.shape(s.elem)
	}
	if e.shapes == nil {
		e.shapes = map[*shape]int{}
	}
	e.shapes[s] = len(e.shapes)
}

// nestedShape is a shape that was read, and how deeply it nests.
type nestedShape struct {
	*shape
	depth int
}

// shape reads a shape. After an error it gives that of an empty struct.
func (d *Decoder) shape() *shape { return d.shapeWithin(maxShapeDepth).shape }

func (d *Decoder) shapeWithin(limit int) nestedShape {
	const tooDeep = "a type nests too deeply"
	if n := d.Int(len(d.shapes)); n > 0 {
		d.Require(d.shapes[n-1].depth <= limit, tooDeep)
		return d.shapes[n-1]
	}
	s := nestedShape{shape: &shape{name: d.Text(), kind: reflect.Kind(d.Int(int(machineryKind)))}}
	part := func() *shape {
		inner := d.shapeWithin(limit - 1)
		s.depth = max(s.depth, inner.depth+1)
		return inner.shape
	}
	d.Require(limit >= 0, tooDeep)
	d.Require(s.kind != reflect.Invalid && s.kind == storedKind(s.kind), "a type is of no known kind")
	switch {
	case d.Err != nil:
	case s.kind == reflect.Struct:
		for n := d.Count(); n > 0 && d.Err == nil; n-- {
			s.fields = append(s.fields, namedShape{d.Text(), part()})
		}
	case s.kind == reflect.Array:
		s.length = d.Int(maxMinBytes)
		s.elem = part()
	}
	if d.Err != nil {
		return nestedShape{shape: &shape{kind: reflect.Struct}}
	}
	s.measure()
	d.shapes = append(d.shapes, s)
	return s
}
