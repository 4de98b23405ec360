package friend

import "reflect"

// TextForms says how scene files write types of other libraries, which cannot be
// given methods. Packages fill it as they start.
var TextForms = map[reflect.Type]TextForm{}

// TextForm is a way to write some values of a type as text. Any other is written as its kind is.
type TextForm struct {
	Parse  func(text string) (any, error)
	Format func(value any) (text string, ok bool)
}
