package deep

import (
	"reflect"
	"unsafe"
)

// IsPlain reports whether assignment copies a value whole, with no [Handle] to remap.
func (p *Plan) IsPlain() bool { return p.plain && !p.handles }

// AnyHandle reports whether a handle in a value meets the test. It does not
// follow pointers, and takes a value that nests very deeply to have one.
func AnyHandle(p *Plan, at unsafe.Pointer, test func(Handle) bool) bool {
	return p.anyHandle(at, test, 0)
}

func (p *Plan) anyHandle(at unsafe.Pointer, test func(Handle) bool, depth int) bool {
	// A slice or a map can hold itself.
	const maxDepth = 8
	if !p.handles {
		return false
	}
	if depth > maxDepth {
		return true
	}
	switch p.kind {
	case handleKind:
		return test(*(*Handle)(at))
	case reflect.Struct:
		for _, f := range p.fields {
			if f.mode == owned && f.plan.anyHandle(unsafe.Add(at, f.offset), test, depth) {
				return true
			}
		}
	case reflect.Map:
		for entries := p.value(at).MapRange(); entries.Next(); {
			if anyHandleIn(entries.Key(), test, depth+1) || anyHandleIn(entries.Value(), test, depth+1) {
				return true
			}
		}
	case reflect.Interface:
		v := p.value(at)
		return !v.IsNil() && anyHandleIn(v.Elem(), test, depth+1)
	case reflect.Slice:
		s := (*sliceHeader)(at)
		return p.elem.anyHandleN(s.data, s.len, test, depth+1)
	case reflect.Array:
		return p.elem.anyHandleN(at, p.length, test, depth)
	}
	return false
}

func (p *Plan) anyHandleN(base unsafe.Pointer, n int, test func(Handle) bool, depth int) bool {
	for i := range n {
		if p.anyHandle(p.index(base, i), test, depth) {
			return true
		}
	}
	return false
}

func anyHandleIn(v reflect.Value, test func(Handle) bool, depth int) bool {
	p := PlanOf(v.Type())
	return p.handles && p.anyHandle(addressOf(v), test, depth)
}
