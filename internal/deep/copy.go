package deep

import (
	"reflect"
	"unsafe"
)

// Copier makes copies independent of their originals. What was one thing,
// referred to from several places, stays one thing.
type Copier struct {
	// FollowPointers copies what pointers refer to, which is otherwise shared.
	FollowPointers bool
	// Remap, if set, replaces each handle.
	Remap func(Handle) Handle
	// OnlyRemap copies no more than what may hold a handle, and keeps scratch fields.
	OnlyRemap bool

	root   *Plan
	copies map[identity]unsafe.Pointer
}

// Detach gives each of n values its own copies of what it refers to. A nil Copier leaves them as they are.
func (c *Copier) Detach(p *Plan, base unsafe.Pointer, n int) {
	if c != nil {
		c.root = p
		c.detachN(p, base, n)
	}
}

func (c *Copier) detach(p *Plan, at unsafe.Pointer) {
	if c.skips(p) {
		return
	}
	switch p.kind {
	case machineryKind:
		panic("ecs: cannot copy a value of " + c.root.Type.String() + ": " + machineryAdvice)
	case handleKind:
		*(*Handle)(at) = c.Remap(*(*Handle)(at))
	case reflect.Struct:
		for _, f := range p.fields {
			switch {
			case f.mode == owned:
				c.detach(f.plan, unsafe.Add(at, f.offset))
			case f.mode == scratch && !c.OnlyRemap:
				f.value(at).SetZero()
			}
		}
	case reflect.Array:
		c.detachN(p.elem, at, p.length)
	case reflect.Slice:
		c.detachSlice(p, (*sliceHeader)(at))
	case reflect.Map:
		c.detachMap(p, at)
	case reflect.Pointer:
		if c.FollowPointers && (!p.elem.foreign || p.elem.kind == machineryKind) {
			c.detachPointer(p, (*unsafe.Pointer)(at))
		}
	case reflect.Interface:
		c.detachInterface(p.value(at))
	}
}

func (c *Copier) detachN(p *Plan, base unsafe.Pointer, n int) {
	if !c.skips(p) {
		for i := range n {
			c.detach(p, p.index(base, i))
		}
	}
}

func (c *Copier) skips(p *Plan) bool {
	return (p.plain || c.OnlyRemap) && (c.Remap == nil || !p.handles)
}

func (c *Copier) remember(original identity, copied unsafe.Pointer) {
	if c.copies == nil {
		c.copies = map[identity]unsafe.Pointer{}
	}
	c.copies[original] = copied
}

func (c *Copier) detachSlice(p *Plan, s *sliceHeader) {
	if s.data == nil {
		return
	}
	id := identity{s.data, p.elem, s.len}
	if data, ok := c.copies[id]; ok {
		s.data, s.cap = data, s.len
		return
	}
	copied := reflect.MakeSlice(p.Type, s.len, s.len)
	reflect.Copy(copied, p.value(unsafe.Pointer(s)))
	s.data, s.cap = copied.UnsafePointer(), s.len
	c.remember(id, s.data)
	c.detachN(p.elem, s.data, s.len)
}

func (c *Copier) detachPointer(p *Plan, pointer *unsafe.Pointer) {
	if *pointer == nil {
		return
	}
	id := identity{*pointer, p.elem, 1}
	if copied, ok := c.copies[id]; ok {
		*pointer = copied
		return
	}
	*pointer = addressOf(p.elem.value(*pointer))
	c.remember(id, *pointer)
	c.detach(p.elem, *pointer)
}

func (c *Copier) detachMap(p *Plan, at unsafe.Pointer) {
	id := identity{*(*unsafe.Pointer)(at), p, -1}
	if id.address == nil {
		return
	}
	if copied, ok := c.copies[id]; ok {
		*(*unsafe.Pointer)(at) = copied
		return
	}
	original := p.value(addressOf(p.value(at)))
	copied := reflect.MakeMapWithSize(p.Type, original.Len())
	p.value(at).Set(copied)
	c.remember(id, copied.UnsafePointer())
	for entries := original.MapRange(); entries.Next(); {
		key, value := addressOf(entries.Key()), addressOf(entries.Value())
		c.detach(p.key, key)
		c.detach(p.elem, value)
		copied.SetMapIndex(p.key.value(key), p.elem.value(value))
	}
}

func (c *Copier) detachInterface(v reflect.Value) {
	if v.IsNil() || isImmutable(v.Interface()) {
		return
	}
	if p := PlanOf(v.Elem().Type()); !c.skips(p) {
		held := addressOf(v.Elem())
		c.detach(p, held)
		v.Set(p.value(held))
	}
}

// isImmutable reports whether v is known by its address, so that a copy would not be the same value.
func isImmutable(v any) bool {
	switch v.(type) {
	case reflect.Type, error:
		return true
	}
	return false
}
