package bridge

import "unsafe"

// These are the inner loops of a field sync. Each stops at the first row that
// needs thought, and returns its number. They call nothing and are not inlined,
// which keeps their values in registers.

// fieldRows is the field F in each row of a column of C.
type fieldRows[C, F any] struct{ first unsafe.Pointer }

func fieldRowsOf[C, F any](column []C, offset uintptr) fieldRows[C, F] {
	return fieldRows[C, F]{unsafe.Add(unsafe.Pointer(unsafe.SliceData(column)), offset)}
}

func (r fieldRows[C, F]) at(row int) *F {
	return (*F)(unsafe.Add(r.first, uintptr(row)*unsafe.Sizeof(*(*C)(nil))))
}

// identical may be false for equal values. For a float64 it is one comparison where == takes two.
func identical[F comparable](a, b *F) bool {
	if unsafe.Sizeof(*a) == 8 {
		return *(*[8]byte)(unsafe.Pointer(a)) == *(*[8]byte)(unsafe.Pointer(b))
	}
	return *a == *b
}

//go:noinline
func pullRows[C any, F comparable](ends []fieldEnd[F], blank *F, rows fieldRows[C, F], row int) int {
	for ; uint(row) < uint(len(ends)); row++ {
		end := &ends[row]
		field := end.field
		if !identical(field, &end.last) && field != blank {
			break
		}
		value := *rows.at(row)
		*field, end.last = value, value
	}
	return row
}

//go:noinline
func pushRows[C any, F comparable](ends []fieldEnd[F], blank *F, rows fieldRows[C, F], row int) int {
	for ; uint(row) < uint(len(ends)); row++ {
		end, target := &ends[row], rows.at(row)
		field := end.field
		if field == blank {
			continue
		}
		if !identical(target, &end.last) {
			break
		}
		value := *field
		*target, end.last = value, value
	}
	return row
}

// equalRows passes the rows in which neither side has changed.
//
//go:noinline
func equalRows[C any, F comparable](ends []fieldEnd[F], blank *F, rows fieldRows[C, F]) int {
	for row := range ends {
		if end := &ends[row]; (!identical(end.field, &end.last) || !identical(rows.at(row), &end.last)) && end.field != blank {
			return row
		}
	}
	return len(ends)
}
