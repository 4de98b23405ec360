package steps

import (
	"go/ast"
	"go/types"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/syntax"
)

// objectMember notes a use of a hook's object, of which a system has only the transform. It reports whether sel is one.
func (s *scanner) objectMember(sel *ast.SelectorExpr) bool {
	if s.node == nil || s.node.Frame.Loop.Hook == nil || !s.Names(sel.X, s.node.Frame.Loop.Hook.Object) {
		return false
	}
	switch transform := s.node.Frame.Loop.Hook.Transform; {
	case s.Var(sel) != transform:
		s.refuse(sel.Pos(), "keep what this needs in a field of "+s.t.Obj().Name(), "this uses the object's %s, and a system has only its Transform", sel.Sel.Name)
	case s.Exposed(transform).IsValid() && s.takesAddress(sel):
		s.refuse(sel.Pos(), "work on its value", "this takes the address of the Transform, and such an address is kept at %s", s.Position(s.Exposed(transform)))
	default:
		s.Fields = union(s.Fields, []*types.Var{transform})
	}
	return true
}

// transformed returns the fields of its own object's transform that code writes.
func transformed(e *effects.Effects) (fields []*types.Var) {
	for _, a := range e.Accesses {
		switch whole := a.Place.At(1); {
		case !a.Own || !a.Write || whole == nil || whole.Field == nil || !naming.IsTransform(whole.Field):
		case a.Place == whole:
			fields = union(fields, syntax.Fields(whole.Type))
		default:
			fields = union(fields, []*types.Var{a.Place.At(2).Field})
		}
	}
	return fields
}

// Namesake returns the field to name a step for, given one that it writes: for a transform, that is a part of it.
func (s *Step) Namesake(written *types.Var) *types.Var {
	for _, n := range s.Nodes {
		if parts := transformed(n.effects); len(parts) > 0 {
			return parts[0]
		}
	}
	return written
}
