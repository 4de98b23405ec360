package deep

import (
	"errors"
	"reflect"
	"unsafe"
)

// target is what a reference was read as: something, or the reason why it cannot be used.
type target struct {
	identity
	err error
}

var errPassedOver = errors.New("it refers to a value of a type that is gone")

func (d *Decoder) reference(m *Match, at unsafe.Pointer) {
	if !d.Require(d.depth < MaxDepth, "a value nests too deeply") {
		return
	}
	d.depth++
	switch {
	case m.from.kind == reflect.Interface:
		d.held(m.To, at)
	case d.Version1:
		d.referenceInVersion1(m, at)
	default:
		switch tag := d.Int(firstEarlier + len(d.seen) - 1); {
		case tag == nilReference:
		case tag == emptyReference && m.from.kind == reflect.Slice:
			d.store(emptySlice(m.To), m.To, at)
		default:
			d.store(d.target(tag, m.To, true), m.To, at)
		}
	}
	d.depth--
}

func emptySlice(p *Plan) target {
	if p == nil {
		return target{}
	}
	return target{identity: identity{reflect.MakeSlice(p.Type, 0, 0).UnsafePointer(), p.elem, 0}}
}

// store makes the reference of type p at some address lead to t.
func (d *Decoder) store(t target, p *Plan, at unsafe.Pointer) {
	const wrongType = "a reference has the wrong type"
	switch {
	case p == nil || d.Err != nil:
	case t.err != nil:
		d.Fail(t.err)
	case p.kind == reflect.Slice:
		if d.Require(t.length >= 0 && sameLayout(t.plan, p.elem), wrongType) {
			*(*sliceHeader)(at) = sliceHeader{t.address, t.length, t.length}
		}
	case p.kind == reflect.Pointer:
		if d.Require(t.length > 0 && sameLayout(t.plan, p.elem), wrongType) {
			*(*unsafe.Pointer)(at) = t.address
		}
	case d.Require(t.length < 0 && t.plan.kind == p.kind && t.plan.Type.ConvertibleTo(p.Type), wrongType):
		*(*unsafe.Pointer)(at) = t.address
	}
}

func (d *Decoder) held(p *Plan, at unsafe.Pointer) {
	if d.Int(newReference) == nilReference {
		return
	}
	if p == nil {
		if s := d.namedShape(); d.Err == nil {
			d.Values(d.match(s, nil), nil, 1)
		}
		return
	}
	m := d.Type()
	if m == nil || !d.Fits(m, 1) {
		return
	}
	value := d.New(m)
	if m.To != nil && d.Require(m.To.kind != reflect.Interface && m.To.Type.Implements(p.Type), "an interface holds the wrong type") {
		p.value(at).Set(m.To.value(value))
	}
}

// target reads what a reference of type p leads to. If p is nil the type is found
// by name, since a field that is kept may refer to what a lost one led to first.
func (d *Decoder) target(tag int, p *Plan, mayBeInner bool) target {
	switch {
	case tag >= firstEarlier:
		return d.seen[tag-firstEarlier]
	case tag == innerReference && mayBeInner:
		return d.inner()
	case tag == keyedReference:
		var want reflect.Type
		if p != nil {
			want = p.Type
		}
		d.seen = append(d.seen, d.keyed(want))
		return d.seen[len(d.seen)-1]
	case !d.Require(tag == newReference, "a reference is of no known kind"):
		return target{err: d.Err}
	}
	s, length := d.shape(), d.Count()
	var to *Plan
	switch {
	case p == nil:
		to, _ = d.resolve(s)
	case length == 0:
		to = p
	default:
		to = p.elem
	}
	if length > 0 {
		return d.contents(d.checked(s, to), length, true)
	}
	if to == nil {
		return d.entries(nil, d.checked(d.shape(), nil), d.checked(d.shape(), nil))
	}
	if !d.Require(to.kind == reflect.Map, "a reference has the wrong type") {
		return target{err: d.Err}
	}
	return d.entries(to, d.checked(d.shape(), to.key), d.checked(d.shape(), to.elem))
}

func (d *Decoder) contents(m *Match, length int, numbered bool) target {
	t := target{err: errPassedOver}
	if !d.Fits(m, length) || length > 1 && !d.claim(length) {
		return t
	}
	switch {
	case m.To == nil:
	case length == 1:
		t = target{identity: identity{reflect.New(m.To.Type).UnsafePointer(), m.To, 1}}
	default:
		t = target{identity: identity{reflect.MakeSlice(reflect.SliceOf(m.To.Type), length, length).UnsafePointer(), m.To, length}}
	}
	if numbered {
		d.seen = append(d.seen, t)
	}
	d.Values(m, t.address, length)
	return t
}

func (d *Decoder) entries(p *Plan, keys, values *Match) target {
	t := target{err: errPassedOver}
	var entries reflect.Value
	if p != nil {
		entries = reflect.MakeMap(p.Type)
		t = target{identity: identity{entries.UnsafePointer(), p, -1}}
	}
	d.seen = append(d.seen, t)
	for n := d.Count(); n > 0 && d.Fits(keys, 1) && d.Fits(values, 1); n-- {
		key, value := d.New(keys), d.New(values)
		if p != nil && d.Err == nil && d.Require(p.key.value(key).Comparable(), "a map has a key that cannot be compared") {
			entries.SetMapIndex(p.key.value(key), p.elem.value(value))
		}
	}
	return t
}

// referenceInVersion1 reads a reference that does not say what type it leads to, and numbers no slices.
func (d *Decoder) referenceInVersion1(m *Match, at unsafe.Pointer) {
	const firstEarlier = 2
	from, to := m.from.version1, m.To
	part := func(of func(*Plan) *Plan) *Match {
		if to == nil {
			return d.match(of(from).shape(true), nil)
		}
		return d.checked(of(from).shape(true), of(to))
	}
	key, elem := func(p *Plan) *Plan { return p.key }, func(p *Plan) *Plan { return p.elem }
	switch from.kind {
	case reflect.Slice:
		if n := d.Count() - 1; n == 0 {
			d.store(emptySlice(to), to, at)
		} else if n > 0 {
			d.store(d.contents(part(elem), n, false), to, at)
		}
	case reflect.Pointer, reflect.Map:
		switch n := d.Int(firstEarlier + len(d.seen) - 1); {
		case n == nilReference:
		case n >= firstEarlier:
			d.store(d.seen[n-firstEarlier], to, at)
		case from.kind == reflect.Map:
			d.store(d.entries(to, part(key), part(elem)), to, at)
		default:
			d.store(d.contents(part(elem), 1, true), to, at)
		}
	default:
		d.Int(nilReference)
	}
}
