package bridge

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unsafe"
)

// Field is a part of a component that a [Sync] reads or writes.
type Field struct {
	// Type is the component's, without a pointer. For an object's own transform
	// it is gameobject.Transform.
	Type reflect.Type
	// Path leads from the component to the field, as in "Body.Speed". It is
	// empty for the whole component.
	Path string

	offset, size uintptr
}

// String returns the type and the path, as in "main.Enemy.Distance".
func (f Field) String() string {
	if f.Path == "" {
		return f.Type.String()
	}
	return f.Type.String() + "." + f.Path
}

// fieldOf finds out which field an accessor picks, by calling it once.
func fieldOf[T, F any](pick func(*T) *F) Field {
	t := reflect.TypeFor[T]()
	misuse := fmt.Sprintf("bridge: a sync's function for %v must return the address of one of its fields, with no pointer, slice or map on the way", t)
	defer func() {
		if recover() != nil {
			panic(misuse)
		}
	}()
	sample := new(T)
	picked := pick(sample)
	offset, size := uintptr(unsafe.Pointer(picked))-uintptr(unsafe.Pointer(sample)), unsafe.Sizeof(*picked)
	if offset >= t.Size() || offset+size > t.Size() {
		panic(misuse)
	}
	return Field{t, strings.TrimPrefix(pathTo(t, offset, reflect.TypeFor[F]()), "."), offset, size}
}

// pathTo names the smallest part of t that holds a want at the offset.
func pathTo(t reflect.Type, offset uintptr, want reflect.Type) string {
	switch {
	case t == want:
	case t.Kind() == reflect.Struct:
		for i := range t.NumField() {
			if f := t.Field(i); f.Offset <= offset && offset+want.Size() <= f.Offset+f.Type.Size() {
				return "." + f.Name + pathTo(f.Type, offset-f.Offset, want)
			}
		}
	case t.Kind() == reflect.Array && want.Size() <= t.Elem().Size():
		size := t.Elem().Size()
		return "[" + strconv.Itoa(int(offset/size)) + "]" + pathTo(t.Elem(), offset%size, want)
	}
	return ""
}

// sharedField returns a field of as that overlaps one of bs.
func sharedField(as, bs []Field) (Field, bool) {
	for _, a := range as {
		for _, b := range bs {
			if a.Type == b.Type && a.offset < b.offset+b.size && b.offset < a.offset+a.size {
				return a, true
			}
		}
	}
	return Field{}, false
}

func fieldNames(fields []Field) string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.String()
	}
	return strings.Join(names, ", ")
}
