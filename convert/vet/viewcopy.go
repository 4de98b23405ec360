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
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/molt/molt/convert/source/load"
)

var viewCopy = &analysis.Analyzer{
	Name:      "viewcopy",
	Doc:       "report a copy of a struct that holds views of its components",
	Requires:  []*analysis.Analyzer{inspect.Analyzer},
	FactTypes: []analysis.Fact{new(viewedTypes)},
	Run:       checkViewCopies,
}

// viewedTypes lists the types that a package gives to bridge.View, by their full names. A binding need not
// stand in its type's package.
type viewedTypes struct{ Names []string }

func (*viewedTypes) AFact() {}

func (*viewedTypes) String() string { return "views" }

func checkViewCopies(pass *analysis.Pass) (any, error) {
	viewed := findViewed(pass)
	if len(viewed) == 0 {
		return nil, nil
	}
	for c := range root(pass).Preorder() {
		expr, ok := c.Node().(ast.Expr)
		if !ok {
			continue
		}
		if t, what := copied(pass.TypesInfo, c, expr); t != nil {
			if holder := viewed.within(t); holder != nil {
				pass.ReportRangef(expr, "this %s a %s, which holds views into the ECS: use a pointer, or a literal with components of its own",
					what, typeName(pass, holder))
			}
		}
	}
	return nil, nil
}

type viewedSet map[string]bool

func findViewed(pass *analysis.Pass) viewedSet {
	var own viewedTypes
	for c := range root(pass).Preorder((*ast.CallExpr)(nil)) {
		call := c.Node().(*ast.CallExpr)
		if isFunc(typeutil.Callee(pass.TypesInfo, call), load.Bridge, "View") {
			part := types.Unalias(pass.TypesInfo.TypeOf(call)).(*types.Named)
			own.Names = append(own.Names, types.Unalias(part.TypeArgs().At(0)).String())
		}
	}
	if len(own.Names) > 0 {
		pass.ExportPackageFact(&own)
	}
	viewed := viewedSet{}
	for _, fact := range pass.AllPackageFacts() {
		for _, name := range fact.Fact.(*viewedTypes).Names {
			viewed[name] = true
		}
	}
	return viewed
}

// within returns a viewed type that a value of type t contains, or nil.
func (v viewedSet) within(t types.Type) types.Type {
	if named, ok := types.Unalias(t).(*types.Named); ok && v[named.String()] {
		return named
	}
	switch t := t.Underlying().(type) {
	case *types.Array:
		return v.within(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			if found := v.within(field.Type()); found != nil {
				return found
			}
		}
	}
	return nil
}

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

// copiedElements returns the element type of a slice that a call copies from.
func copiedElements(info *types.Info, call *ast.CallExpr) types.Type {
	switch callee := typeutil.Callee(info, call); {
	case callee == types.Universe.Lookup("copy"), callee == types.Universe.Lookup("append"), isFunc(callee, "slices", "Clone"):
		if slice, ok := info.TypeOf(call.Args[0]).Underlying().(*types.Slice); ok {
			return slice.Elem()
		}
	}
	return nil
}
