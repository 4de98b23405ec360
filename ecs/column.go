package ecs

import "unsafe"

// column is one component's values in one segment.
type column struct {
	base unsafe.Pointer
	size uintptr
	// flatSize is the size if the values hold no pointers, and otherwise zero.
	flatSize uintptr
	*component
}

// noColumn stands in for the column of a tag.
var noColumn = column{base: unsafe.Pointer(new(uint64))}

func (c *component) columnAt(base unsafe.Pointer) column {
	if c.HasPointers() {
		return column{base, c.stride, 0, c}
	}
	return column{base, c.stride, c.stride, c}
}

func (c *column) row(i int) unsafe.Pointer { return unsafe.Add(c.base, uintptr(i)*c.size) }

// put copies a value into a row, without a call for the commonest sizes.
func (c *column) put(row int, value unsafe.Pointer) {
	inline(func() {
		switch to := c.row(row); c.flatSize {
		case 16:
			*(*[2]uint64)(to) = [2]uint64{(*[2]uint64)(value)[0], (*[2]uint64)(value)[1]}
		case 8:
			*(*uint64)(to) = *(*uint64)(value)
		default:
			c.Copy(to, value)
		}
	})
}

// inline calls f. The compiler inlines a function literal that is called once,
// even a large one, so this lets a hot path be inlined into its callers.
// It does not nest: the compiler takes that for recursion.
func inline(f func()) { f() }
