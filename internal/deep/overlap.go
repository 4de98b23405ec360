package deep

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"unsafe"
)

// A pointer to a field, or a part of a slice, has to come back as part of the
// whole. That it is one shows only once the whole has been met, so an encoder
// that finds any writes everything again.

// Encode returns what write gives an encoder, which may take two calls.
func Encode(write func(*Encoder) error) ([]byte, error) {
	first := &Encoder{}
	if err := write(first); err != nil {
		return nil, err
	}
	second := &Encoder{within: first.overlaps()}
	if len(second.within) == 0 {
		return first.Bytes, nil
	}
	err := write(second)
	return second.Bytes, err
}

// Anchor says that a pointer has a key, so that pointers into its value can be
// written by way of it even if nothing refers to the whole.
func (e *Encoder) Anchor(p *Plan, at unsafe.Pointer) {
	e.anchors = append(e.anchors, identity{at, p, 1})
}

func (id identity) start() uintptr { return uintptr(id.address) }
func (id identity) end() uintptr   { return id.start() + uintptr(id.length)*id.plan.size }

// overlaps returns, for each thing written that lies inside another, the outermost.
func (e *Encoder) overlaps() map[identity]identity {
	if len(e.seen) == 0 {
		return nil
	}
	all := slices.Grow(e.anchors, len(e.seen))
	for id := range e.seen {
		all = append(all, id)
	}
	all = slices.DeleteFunc(all, func(id identity) bool { return id.length <= 0 || id.plan.size == 0 })
	slices.SortFunc(all, outerFirst)

	within := map[identity]identity{}
	for len(all) > 0 {
		outer, n := all[0], 1
		for ; n < len(all) && all[n].start() < outer.end(); n++ {
			if next := all[n]; next.plan == outer.plan && next.end() > outer.end() { // two slices of one array
				outer.length = int((next.end() - outer.start()) / outer.plan.size)
			}
		}
		for _, id := range all[:n] {
			if id != outer && route(outer, id) != nil {
				within[id] = outer
			}
		}
		all = all[n:]
	}
	return within
}

func outerFirst(a, b identity) int {
	if order := cmp.Or(cmp.Compare(a.start(), b.start()), cmp.Compare(b.end(), a.end())); order != 0 {
		return order
	}
	// A struct and its only field take the same room.
	return cmp.Or(cmp.Compare(len(route(b, a)), len(route(a, b))), cmp.Compare(Name(a.plan.Type), Name(b.plan.Type)))
}

// step leads to a field by its name, or else to an element.
type step struct {
	field string
	index int
}

// route returns the steps from outer to the first value of inner, or nil if it is no part of outer.
func route(outer, inner identity) (steps []step) {
	p, offset, room := outer.plan, inner.start()-outer.start(), outer.length
	for {
		if room > 0 {
			index := int(offset / p.size)
			steps, offset, room = append(steps, step{index: index}), offset%p.size, room-index
		}
		if offset == 0 && sameLayout(p, inner.plan) && inner.length <= max(room, 1) {
			return steps
		}
		if p.kind == reflect.Array {
			p, room = p.elem, p.length
			continue
		}
		i := slices.IndexFunc(p.fields, func(f field) bool { return f.mode == owned && offset-f.offset < f.plan.size })
		if i < 0 {
			return nil
		}
		f := p.fields[i]
		steps, p, offset, room = append(steps, step{field: f.name}), f.plan, offset-f.offset, 0
	}
}

// sameLayout reports whether Go lets a pointer to one type be converted to one to the other.
func sameLayout(a, b *Plan) bool {
	return a == b || a.Type.Kind() == b.Type.Kind() && reflect.PointerTo(a.Type).ConvertibleTo(reflect.PointerTo(b.Type))
}

func (e *Encoder) inner(id, outer identity) {
	e.Int(innerReference)
	var pointer reflect.Value
	if outer.length == 1 {
		pointer = reflect.NewAt(outer.plan.Type, outer.address)
	}
	e.target(outer, pointer)
	steps := route(outer, id)
	e.Int(len(steps))
	for _, s := range steps {
		e.String(s.field)
		e.Int(s.index)
	}
	e.Int(id.length)
}

var errNoRoute = errors.New("it points into a field or an element that is no longer there")

func (d *Decoder) inner() target {
	t := d.target(d.Int(firstEarlier+len(d.seen)-1), nil, false)
	if t.plan == nil || t.length <= 0 {
		t = target{err: cmp.Or(t.err, errNoRoute)}
	}
	for i := range d.Count() {
		s := step{d.Text(), d.Int(maxMinBytes)}
		if t.err == nil && !t.follow(s, i == 0) {
			t.err = errNoRoute
		}
	}
	length := d.Int(maxMinBytes)
	if t.err == nil && (length < 1 || length > t.length) {
		t.err = errNoRoute
	}
	t.length = length
	return t
}

// follow takes one step inwards, and leaves in the length how many values lie in a row from there.
func (id *identity) follow(s step, first bool) bool {
	if s.field != "" {
		f := id.plan.fieldOnceNamed(s.field)
		if f == nil || f.mode != owned {
			return false
		}
		*id = identity{unsafe.Add(id.address, f.offset), f.plan, 1}
		return true
	}
	if !first {
		if id.plan.kind != reflect.Array {
			return false
		}
		id.plan, id.length = id.plan.elem, id.plan.length
	}
	if s.index >= id.length {
		return false
	}
	id.address, id.length = id.plan.index(id.address, s.index), id.length-s.index
	return true
}
