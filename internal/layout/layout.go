// Package layout copies and clears values whose type is known only at run
// time, in a way that the garbage collector can follow.
package layout

import (
	"reflect"
	"slices"
	"unsafe"
)

const wordSize = unsafe.Sizeof(uintptr(0))

// Layout describes the memory of one type.
type Layout struct {
	Size uintptr
	Type reflect.Type

	// pointers says which words hold pointers. It is nil if none does.
	pointers []bool
	// direct is set if an interface holds the value itself, not its address.
	direct     bool
	interfaces bool
}

// Of returns the layout of t.
func Of(t reflect.Type) Layout {
	l := Layout{Size: t.Size(), Type: t}
	words := make([]bool, l.Size/wordSize)
	l.markPointers(words, t, 0)
	if slices.Contains(words, true) {
		l.pointers = words
		zero := reflect.Zero(t).Interface()
		l.direct = t.Kind() != reflect.Interface && dataWord(zero) == nil
	}
	return l
}

func (l *Layout) markPointers(words []bool, t reflect.Type, offset uintptr) {
	switch t.Kind() {
	case reflect.Pointer, reflect.UnsafePointer, reflect.Map, reflect.Chan, reflect.Func, reflect.Slice, reflect.String:
		words[offset/wordSize] = true
	case reflect.Interface:
		words[offset/wordSize], words[offset/wordSize+1] = true, true
		l.interfaces = true
	case reflect.Array:
		for i := range t.Len() {
			l.markPointers(words, t.Elem(), offset+uintptr(i)*t.Elem().Size())
		}
	case reflect.Struct:
		for i := range t.NumField() {
			field := t.Field(i)
			l.markPointers(words, field.Type, offset+field.Offset)
		}
	}
}

func dataWord(v any) unsafe.Pointer {
	return (*[2]unsafe.Pointer)(unsafe.Pointer(&v))[1]
}

// Key returns an address that is unique to t.
func Key(t reflect.Type) uintptr {
	return (*[2]uintptr)(unsafe.Pointer(&t))[1]
}

// KeyOf returns the Key of the type of the value in *boxed, or zero for nil.
func KeyOf(boxed *any) uintptr { return *(*uintptr)(unsafe.Pointer(boxed)) }

// HasPointers reports whether a value holds anything that the collector follows.
func (l *Layout) HasPointers() bool { return l.pointers != nil }

// HasInterfaces reports whether a value holds an interface.
func (l *Layout) HasInterfaces() bool { return l.interfaces }

// View returns the value at p as an interface, without a copy. It must not be kept.
func (l *Layout) View(p unsafe.Pointer) (view any) {
	if l.direct {
		p = *(*unsafe.Pointer)(p)
	}
	*(*[2]unsafe.Pointer)(unsafe.Pointer(&view)) = [2]unsafe.Pointer{dataWord(l.Type), p}
	return view
}

// Unbox returns the address of the value in *boxed, for reading only.
func (l *Layout) Unbox(boxed *any) unsafe.Pointer {
	word := &(*[2]unsafe.Pointer)(unsafe.Pointer(boxed))[1]
	if l.direct {
		return unsafe.Pointer(word)
	}
	return *word
}

// Value returns the addressable value at p.
func (l *Layout) Value(p unsafe.Pointer) reflect.Value {
	return reflect.NewAt(l.Type, p).Elem()
}

// Alloc returns the address of n zero values.
func (l *Layout) Alloc(n int) unsafe.Pointer {
	return reflect.MakeSlice(reflect.SliceOf(l.Type), n, n).UnsafePointer()
}

// Duplicate returns the address of a copy of the value at p.
func (l *Layout) Duplicate(p unsafe.Pointer) unsafe.Pointer {
	copied := reflect.New(l.Type).UnsafePointer()
	l.Copy(copied, p)
	return copied
}

// At returns the address of element i of the array at base.
func (l *Layout) At(base unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(base, uintptr(i)*l.Size)
}

// Copy copies one value.
func (l *Layout) Copy(dst, src unsafe.Pointer) {
	switch {
	case l.pointers != nil:
		l.copyWords(dst, src)
	case l.Size == 16: // the commonest sizes need no call
		*(*[16]byte)(dst) = *(*[16]byte)(src)
	case l.Size == 8:
		*(*[8]byte)(dst) = *(*[8]byte)(src)
	case l.Size == 4:
		*(*[4]byte)(dst) = *(*[4]byte)(src)
	default:
		copy(bytes(dst, l.Size), bytes(src, l.Size))
	}
}

// copyWords stores pointers as pointers, so that write barriers run.
func (l *Layout) copyWords(dst, src unsafe.Pointer) {
	for i, isPointer := range l.pointers {
		to, from := unsafe.Add(dst, uintptr(i)*wordSize), unsafe.Add(src, uintptr(i)*wordSize)
		if isPointer {
			*(*unsafe.Pointer)(to) = *(*unsafe.Pointer)(from)
		} else {
			*(*uintptr)(to) = *(*uintptr)(from)
		}
	}
}

// CopyN copies n values between arrays that do not overlap.
func (l *Layout) CopyN(dst, src unsafe.Pointer, n int) {
	if l.pointers == nil {
		size := uintptr(n) * l.Size
		copy(bytes(dst, size), bytes(src, size))
		return
	}
	for i := range n {
		l.copyWords(l.At(dst, i), l.At(src, i))
	}
}

// Fill sets the n values at dst to the one at src.
func (l *Layout) Fill(dst, src unsafe.Pointer, n int) {
	if n == 0 || l.Size == 0 {
		return
	}
	// Copies double up to a block that stays in the first-level cache.
	block := max(1, int(8192/l.Size))
	l.Copy(dst, src)
	for done := 1; done < n; {
		step := min(done, n-done, block)
		l.CopyN(l.At(dst, done), dst, step)
		done += step
	}
}

// Release sets the pointers in n values to nil, so that what they refer to can
// be collected. The values must be overwritten before they are read again.
func (l *Layout) Release(p unsafe.Pointer, n int) {
	if l.pointers == nil {
		return
	}
	for i := range n {
		for word, isPointer := range l.pointers {
			at := unsafe.Add(l.At(p, i), uintptr(word)*wordSize)
			if isPointer {
				*(*unsafe.Pointer)(at) = nil
			} else {
				*(*uintptr)(at) = 0
			}
		}
	}
}

func bytes(p unsafe.Pointer, size uintptr) []byte {
	return unsafe.Slice((*byte)(p), size)
}
