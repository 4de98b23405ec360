package vet

// A struct that holds views points into the ECS's columns, and the bridge repoints only the original:
//
//	twin := *spark // twin and spark share one row, until the row moves and twin points at another's
//
// Make the new object with a literal that has components of its own.

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

var viewCopy = check("viewcopy", "report a copy of a struct that holds views of its components", func(pass *analysis.Pass, s *source) {
	if len(s.views) == 0 {
		return
	}
	for c := range s.root.Preorder() {
		expr, ok := c.Node().(ast.Expr)
		if !ok {
			continue
		}
		if t, verb := copied(s.info, c, expr); t != nil {
			if holder := s.viewedWithin(t); holder != nil {
				pass.ReportRangef(expr, "this %s a %s, which holds views into the ECS: use a pointer, or a literal with components of its own",
					verb, typeName(holder))
			}
		}
	}
})

// copied returns the type that an expression copies or overwrites, if any, and a verb for it.
func copied(info *types.Info, c inspector.Cursor, expr ast.Expr) (types.Type, string) {
	kind, _ := c.ParentEdge()
	if kind == edge.RangeStmt_Value && !isBlank(expr) {
		return info.TypeOf(expr), "copies"
	}
	switch expr := expr.(type) {
	case *ast.CallExpr:
		return copiedElements(info, expr), "copies"
	case *ast.SelectorExpr:
		if selection := info.Selections[expr]; selection != nil && selection.Kind() == types.MethodVal {
			return selection.Obj().(*types.Func).Signature().Recv().Type(), "method copies"
		}
	case *ast.Ident, *ast.StarExpr, *ast.IndexExpr:
	default:
		return nil, ""
	}
	if !info.Types[expr].IsValue() {
		return nil, ""
	}
	for kind == edge.ParenExpr_X {
		c = c.Parent()
		kind, _ = c.ParentEdge()
	}
	switch parent := c.Parent().Node(); kind {
	case edge.UnaryExpr_X, edge.SelectorExpr_X, edge.IndexExpr_X, edge.SliceExpr_X, edge.RangeStmt_X, edge.BinaryExpr_X, edge.BinaryExpr_Y:
		return nil, ""
	case edge.AssignStmt_Lhs:
		if parent.(*ast.AssignStmt).Tok == token.DEFINE {
			return nil, ""
		}
		return info.TypeOf(expr), "overwrites"
	case edge.CallExpr_Args:
		if info.Types[parent.(*ast.CallExpr)].Value != nil { // len of an array, or unsafe.Sizeof
			return nil, ""
		}
	}
	return info.TypeOf(expr), "copies"
}

// copiedElements returns the element type of a slice whose elements a call may copy.
func copiedElements(info *types.Info, call *ast.CallExpr) types.Type {
	if calls(info, call, "append", "copy", "slices.Clone") {
		if slice, ok := info.TypeOf(call.Args[0]).Underlying().(*types.Slice); ok {
			return slice.Elem()
		}
	}
	return nil
}
