package represent

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/syntax"
)

// IsBase reports whether a field is a struct that is embedded by pointer.
func IsBase(field *types.Var) bool {
	return field.Embedded() && syntax.Is[*types.Pointer](field.Type()) && syntax.Struct(field.Type()) != nil
}

// BaseAsValue returns the field that a base would be if it were embedded by value.
func BaseAsValue(field *types.Var) *types.Var {
	return types.NewField(field.Pos(), field.Pkg(), field.Name(), syntax.Deref(field.Type()), true)
}

func isPlacedBase(field *types.Var) bool { return naming.Places(BaseAsValue(field)) }

// CanView reports whether a base can be a view of a component as it stands, so that a world may point it at a row:
// nothing else leads to its struct, nothing compares the pointer, and it is set only while its object is being made.
func (s *Survey) CanView(base *types.Var) bool {
	t := structOf(base.Type())
	if t == nil || s.Own(t.Obj().Pkg()) == nil || !s.Owned(base) || s.comparedPointers[t] {
		return false
	}
	return !slices.ContainsFunc(s.Mentions(base), func(id *ast.Ident) bool {
		sel, ok := s.Whole(id).(*ast.SelectorExpr)
		return ok && s.UseOf(sel) == syntax.Assigned && !s.isSetWhenNew(sel)
	})
}

// isSetWhenNew reports whether x.f = … follows x := &T{…} in one block, with x going nowhere in between.
func (s *Survey) isSetWhenNew(sel *ast.SelectorExpr) bool {
	v := s.Var(sel.X)
	if !syntax.IsLocal(v) || !syntax.Is[*types.Pointer](v.Type()) || s.Initial(v) == nil || !isLiteral(s.Initial(v)) && s.Builtin(s.Initial(v), "new") == nil {
		return false
	}
	stmt := syntax.Around[ast.Stmt](s.Index, sel)
	block, _ := s.Block(stmt)
	return slices.Contains(block, syntax.Around[ast.Stmt](s.Index, s.Definition(v))) && !syntax.Has[*ast.LabeledStmt](s.FuncAround(sel)) &&
		!slices.ContainsFunc(s.Mentions(v), func(id *ast.Ident) bool {
			part, ok := s.Parent(id).(*ast.SelectorExpr)
			return id.Pos() < stmt.End() && (!ok || s.Var(part) == nil)
		})
}

// notePointers notes the structs to which pointers are compared, with each other or with nil.
func (s *Survey) notePointers(op token.Token, operands ...ast.Expr) {
	for _, e := range operands {
		if t := s.TypeOf(e); (op == token.EQL || op == token.NEQ) && syntax.Is[*types.Pointer](t) {
			s.comparedPointers[structOf(t)] = true
		}
	}
}
