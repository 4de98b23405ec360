package represent

import (
	"go/types"
	"slices"

	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/syntax"
)

// Inherited returns an object that mirrors the position and velocity of a struct which it embeds, for a type with
// nothing of its own to make a component of. It may have none of those either.
func (s *Survey) Inherited(t *types.Named) (*Object, *report.Blocker) {
	o, members := &Object{Type: t}, promoted(t, nil)
	for _, family := range []string{naming.Position, naming.Velocity} {
		c := &Component{object: o}
		for _, field := range members {
			// The mirror finds it by name, even if a port puts it deeper.
			hasTwin := slices.ContainsFunc(members, func(other *types.Var) bool { return other != field && other.Name() == field.Name() })
			if naming.Family(field) == family && !hasTwin && syntax.IsPlain(field.Type()) && s.Nameable(field.Type(), t.Obj().Pkg()) {
				c.Fields = append(c.Fields, field)
			}
		}
		if len(c.Fields) > 0 {
			c.leading, o.Components = c.Fields[0], append(o.Components, c)
		}
	}
	return o, s.Blocker(t.Obj().Pos(), "embed its position by itself, beside the rest", "a %s has its position in an embedded struct that cannot be a component", t.Obj().Name())
}

// promoted returns the fields of a struct that are not embedded, and those of all that it embeds.
func promoted(t types.Type, around []types.Type) (fields []*types.Var) {
	if t = syntax.Deref(t); syntax.Struct(t) == nil || slices.Contains(around, t) {
		return nil
	}
	for _, field := range syntax.Fields(t) {
		if field.Embedded() {
			fields = append(fields, promoted(field.Type(), append(around, t))...)
		} else {
			fields = append(fields, field)
		}
	}
	return fields
}
