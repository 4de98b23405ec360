package oldgo

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/molt/molt/convert/source/load"
)

// escapes finds out whether a variable's address may outlive the statement
// that takes it. When unsure, it says yes.
type escapes struct {
	functions map[*types.Func]function
	kept      map[*types.Var]bool // by parameter
}

// A function is a declaration with a body, and the types of its package.
type function struct {
	decl inspector.Cursor
	info *types.Info
}

func newEscapes(prog *load.Program) *escapes {
	e := &escapes{functions: map[*types.Func]function{}, kept: map[*types.Var]bool{}}
	for _, pkg := range slices.Concat(prog.Packages, prog.Libraries) {
		for c := range inspector.New(pkg.Syntax).Root().Preorder((*ast.FuncDecl)(nil)) {
			decl := c.Node().(*ast.FuncDecl)
			if fn, ok := pkg.TypesInfo.Defs[decl.Name].(*types.Func); ok && decl.Body != nil {
				e.functions[fn] = function{c, pkg.TypesInfo}
			}
		}
	}
	return e
}

// declared returns the variables that a loop declares.
func declared(loop ast.Node) []*ast.Ident {
	var left []ast.Expr
	switch loop := loop.(type) {
	case *ast.RangeStmt:
		if loop.Tok == token.DEFINE {
			left = []ast.Expr{loop.Key, loop.Value}
		}
	case *ast.ForStmt:
		if init, ok := loop.Init.(*ast.AssignStmt); ok && init.Tok == token.DEFINE {
			left = init.Lhs
		}
	}
	var names []*ast.Ident
	for _, expr := range left {
		if name, ok := expr.(*ast.Ident); ok && name.Name != "_" {
			names = append(names, name)
		}
	}
	return names
}

// sharedLoops returns the loops of a file that can tell shared variables from fresh ones.
func (e *escapes) sharedLoops(info *types.Info, file inspector.Cursor) []inspector.Cursor {
	var loops []inspector.Cursor
	for loop := range file.Preorder((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil)) {
		if slices.ContainsFunc(declared(loop.Node()), func(name *ast.Ident) bool {
			return e.anyUse(info, loop, info.Defs[name], e.storage)
		}) {
			loops = append(loops, loop)
		}
	}
	return loops
}

// anyUse reports whether a use of v in scope passes the test, or stands in a closure that escapes.
func (e *escapes) anyUse(info *types.Info, scope inspector.Cursor, v types.Object, test func(*types.Info, inspector.Cursor) bool) bool {
	for use := range scope.Preorder((*ast.Ident)(nil)) {
		if info.Uses[use.Node().(*ast.Ident)] != v {
			continue
		}
		for closure := range use.Enclosing((*ast.FuncLit)(nil)) {
			if scope.Contains(closure) && e.reference(info, closure) {
				return true
			}
		}
		if test(info, use) {
			return true
		}
	}
	return false
}

// storage is for an expression that denotes the variable, or a part of it.
func (e *escapes) storage(info *types.Info, c inspector.Cursor) bool {
	var isArray, isPointer bool
	if t := info.TypeOf(c.Node().(ast.Expr)); t != nil {
		_, isArray = t.Underlying().(*types.Array)
		_, isPointer = t.Underlying().(*types.Pointer)
		_, isParameter := types.Unalias(t).(*types.TypeParam)
		isArray = isArray || isParameter
	}
	parent := c.Parent()
	switch c.ParentEdgeKind() {
	case edge.ParenExpr_X:
		return e.storage(info, parent)
	case edge.IndexExpr_X:
		return isArray && e.storage(info, parent)
	case edge.SliceExpr_X:
		return isArray
	case edge.SelectorExpr_X:
		return !isPointer && e.member(info, parent)
	case edge.UnaryExpr_X:
		return parent.Node().(*ast.UnaryExpr).Op == token.AND && e.reference(info, parent)
	}
	return false
}

// member is for a field or a method that is selected from the variable.
func (e *escapes) member(info *types.Info, c inspector.Cursor) bool {
	selection := info.Selections[c.Node().(*ast.SelectorExpr)]
	if selection == nil {
		return true // a C type
	}
	if throughEmbeddedPointer(selection) {
		return false
	}
	method, ok := selection.Obj().(*types.Func)
	if !ok {
		return e.storage(info, c)
	}
	method = method.Origin()
	receiver := method.Signature().Recv()
	if _, byPointer := types.Unalias(receiver.Type()).(*types.Pointer); !byPointer {
		return false
	}
	return c.ParentEdgeKind() != edge.CallExpr_Fun || runsLater(c.Parent()) || e.keeps(method, receiver)
}

// throughEmbeddedPointer reports whether the member lies outside the struct that it is selected from.
func throughEmbeddedPointer(selection *types.Selection) bool {
	t, path := selection.Recv(), selection.Index()
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	for _, i := range path[:len(path)-1] {
		fields, ok := t.Underlying().(*types.Struct)
		if !ok {
			return false
		}
		t = fields.Field(i).Type()
		if _, ok := t.Underlying().(*types.Pointer); ok {
			return true
		}
	}
	return false
}

// reference is for a pointer into the variable, or a closure over it.
func (e *escapes) reference(info *types.Info, c inspector.Cursor) bool {
	parent := c.Parent()
	switch kind, index := c.ParentEdge(); kind {
	case edge.ParenExpr_X:
		return e.reference(info, parent)
	case edge.StarExpr_X, edge.IndexExpr_X:
		return e.storage(info, parent)
	case edge.SelectorExpr_X:
		return e.member(info, parent)
	case edge.BinaryExpr_X, edge.BinaryExpr_Y:
		return false
	case edge.CallExpr_Fun:
		return runsLater(parent)
	case edge.CallExpr_Args:
		callee := typeutil.StaticCallee(info, parent.Node().(*ast.CallExpr))
		return callee == nil || runsLater(parent) || e.keepsArgument(info, parent, callee.Origin(), index)
	}
	return true
}

func (e *escapes) keepsArgument(info *types.Info, call inspector.Cursor, callee *types.Func, index int) bool {
	if selector, ok := ast.Unparen(call.Node().(*ast.CallExpr).Fun).(*ast.SelectorExpr); ok {
		if s := info.Selections[selector]; s != nil && s.Kind() == types.MethodExpr {
			return true
		}
	}
	params := callee.Signature().Params()
	if index >= params.Len() || callee.Signature().Variadic() && index == params.Len()-1 {
		return true
	}
	param := params.At(index)
	_, isFunc := param.Type().Underlying().(*types.Signature)
	_, isPointer := param.Type().Underlying().(*types.Pointer)
	if pkg := callee.Pkg().Path(); isFunc && (pkg == "sort" || pkg == "slices") {
		return false // they call it, and are done
	}
	return !isFunc && !isPointer || e.keeps(callee, param)
}

// keeps reports whether fn may hold on to one of its parameters after it returns.
func (e *escapes) keeps(fn *types.Func, param *types.Var) bool {
	f, seen := e.functions[fn]
	if !seen {
		return true
	}
	if _, known := e.kept[param]; !known {
		e.kept[param] = true // for a recursive call
		e.kept[param] = e.anyUse(f.info, f.decl, param, e.reference)
	}
	return e.kept[param]
}

// runsLater reports whether the call is that of a go or defer statement.
func runsLater(call inspector.Cursor) bool {
	kind := call.ParentEdgeKind()
	return kind == edge.GoStmt_Call || kind == edge.DeferStmt_Call
}
