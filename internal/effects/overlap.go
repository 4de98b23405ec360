package effects

import (
	"go/types"
	"reflect"

	"github.com/molt/molt/internal/port/index"
)

// Overlap reports whether two places may share memory. Two Own places are taken to be on the same element.
func (a *Analysis) Overlap(p, q Place) bool {
	if p.Base > q.Base {
		p, q = q, p
	}
	switch {
	case p.Base == Nowhere:
		return false
	case q.Base >= Entries:
		return p.Base == q.Base && (p.Base != Entries || a.sameType(p.Type, q.Type))
	case p.Base == q.Base && (p.Base == Own || p.Base == Variable):
		return p.Var == q.Var && p.Path.Meets(q.Path)
	case (a.Punned().IsValid() || a.ConvertsGeneric()) && q.Base != Variable:
		return true
	case p.Base == Variable:
		return a.reaches(p, q, a.Exposed(p.Var))
	case q.Base == Variable:
		return a.reaches(q, p, a.Exposed(q.Var))
	}
	roots := a.MayShare(p.Via, q.Via)
	return a.reaches(p, q, roots) || a.reaches(q, p, roots)
}

// reaches reports whether inner's object may be outer's object (if atRoot) or a part of it, in such a
// way that the two places meet. A pointer can aim at a field only if the field's address is taken.
func (a *Analysis) reaches(outer, inner Place, atRoot bool) bool {
	t, open := outer.Type, atRoot
	for i, s := range outer.Path {
		if open && a.sameType(t, inner.Type) && (index.IsParameter(inner.Type) || outer.Path[i:].Meets(inner.Path)) {
			return true
		}
		var field *types.Var
		if t, field = step(t, s); t == nil {
			return true
		}
		open = field == nil || a.Exposed(field)
	}
	return a.holds(t, inner.Type, open)
}

func (a *Analysis) holds(t, inner types.Type, open bool) bool {
	if open && a.sameType(t, inner) || index.IsParameter(t) {
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for field := range u.Fields() {
			if a.holds(field.Type(), inner, a.Exposed(field)) {
				return true
			}
		}
	case *types.Array:
		return a.holds(u.Elem(), inner, true)
	}
	return false
}

// sameType reports whether t and u are the same type, or may be once type parameters are filled in.
func (a *Analysis) sameType(t, u types.Type) bool {
	if t = a.canonical(t); t == u {
		return true
	}
	if !index.IsGeneric(t) && !index.IsGeneric(u) {
		return false
	}
	first, named := t.(*types.Named)
	second, alsoNamed := u.(*types.Named)
	switch {
	case index.IsParameter(t) || index.IsParameter(u):
		return true
	case named && alsoNamed:
		return first.Origin() == second.Origin()
	}
	return reflect.TypeOf(t) == reflect.TypeOf(u) // both slices, both maps, and so on
}
