package convert

import (
	"math"
	"reflect"
)

// merger applies to a value the fields in which two others differ.
type merger struct {
	// force applies them even where the value has changed too.
	force bool
	lost  string // the first field that was not applied
}

// merge takes addressable values.
func (m *merger) merge(current, before, after reflect.Value, path string) {
	switch {
	case isSame(before, after):
	case current.Kind() == reflect.Struct:
		for i := range current.NumField() {
			field := []int{i}
			m.merge(open(current, field), open(before, field), open(after, field), path+"."+current.Type().Field(i).Name)
		}
	case m.force || isSame(current, before):
		current.Set(after)
	case m.lost == "" && !isSame(current, after):
		m.lost = path
	}
}

// isSame is a deep comparison in which a NaN equals itself, and so do functions with the same code.
func isSame(a, b reflect.Value) bool { return sameWithin(a, b, 8) }

// sameWithin compares pointers by address, and follows only so many slices and maps, since one may hold itself.
func sameWithin(a, b reflect.Value, references int) bool {
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		return !a.IsValid() && !b.IsValid()
	}
	switch a.Kind() {
	case reflect.Float32, reflect.Float64:
		return math.Float64bits(a.Float()) == math.Float64bits(b.Float())
	case reflect.Func:
		return a.Pointer() == b.Pointer()
	case reflect.Struct:
		for i := range a.NumField() {
			if !sameWithin(a.Field(i), b.Field(i), references) {
				return false
			}
		}
		return true
	case reflect.Interface:
		return sameWithin(a.Elem(), b.Elem(), references)
	case reflect.Array:
		return sameElements(a, b, references)
	case reflect.Slice:
		return a.Len() == b.Len() && (a.Pointer() == b.Pointer() || references > 0 && sameElements(a, b, references-1))
	case reflect.Pointer:
		return a.Pointer() == b.Pointer()
	case reflect.Map:
		return a.Len() == b.Len() && (a.Pointer() == b.Pointer() || references > 0 && sameEntries(a, b, references-1))
	}
	return a.Equal(b)
}

func sameElements(a, b reflect.Value, references int) bool {
	for i := range a.Len() {
		if !sameWithin(a.Index(i), b.Index(i), references) {
			return false
		}
	}
	return true
}

func sameEntries(a, b reflect.Value, references int) bool {
	for entries := a.MapRange(); entries.Next(); {
		if !sameWithin(entries.Value(), b.MapIndex(entries.Key()), references) {
			return false
		}
	}
	return true
}
