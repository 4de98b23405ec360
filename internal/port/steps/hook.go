package steps

import (
	"go/ast"
	"go/types"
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
