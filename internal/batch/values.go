package batch

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/molt/molt/internal/syntax"
)

// This file finds the functions that a function value may be. It follows them through locals and
// parameters. One that goes anywhere else is loose: it may be any value of its type.

// A value is a function literal, the name of a function, or a local or parameter that holds those.
type value struct {
	expr   ast.Expr
	named  *types.Func
	holder *types.Var
}

type values struct {
	held  map[*types.Var][]value
	loose []value
	// fixed tells for each local whether it keeps the value that it is declared with.
	fixed map[*types.Var]bool
}

// noteValue notes where the function value at a node goes, if there is one.
func (g *graph) noteValue(at inspector.Cursor) {
	expr, ok := at.Node().(ast.Expr)
	if !ok || under(at, edge.SelectorExpr_Sel, edge.ParenExpr_X) {
		return
	}
	v, ok := g.valueOf(expr)
	onlyUsed := under(at, edge.CallExpr_Fun, edge.RangeStmt_X, edge.BinaryExpr_X) // called or compared with nil
	instantiated := v.named != nil && under(at, edge.IndexExpr_X, edge.IndexListExpr_X)
	if !ok || onlyUsed || instantiated {
		return
	}
	if v.holder != nil && under(at, edge.AssignStmt_Lhs, edge.UnaryExpr_X, edge.RangeStmt_Key, edge.RangeStmt_Value) {
		g.fixed[v.holder] = false
	}
	switch to, declares := g.destination(at); {
	case under(at, edge.AssignStmt_Lhs):
	case isHolder(to):
		g.held[to] = append(g.held[to], v)
		if _, seen := g.fixed[to]; declares && !seen {
			g.fixed[to] = v.holder == nil
		}
	default:
		g.loose = append(g.loose, v)
	}
}

func (g *graph) valueOf(expr ast.Expr) (_ value, ok bool) {
	var name *ast.Ident
	switch e := ast.Unparen(expr).(type) {
	case *ast.FuncLit:
		return value{expr: e}, true
	case *ast.IndexExpr:
		return g.instanceOf(e, e.X)
	case *ast.IndexListExpr:
		return g.instanceOf(e, e.X)
	case *ast.SelectorExpr:
		name = e.Sel
	case *ast.Ident:
		name = e
	}
	v := value{expr: expr}
	v.named, _ = g.Uses[name].(*types.Func)
	v.holder, _ = g.Uses[name].(*types.Var)
	return v, v.named != nil || isHolder(v.holder)
}

func (g *graph) instanceOf(expr, generic ast.Expr) (value, bool) {
	v, _ := g.valueOf(generic)
	return value{expr: expr, named: v.named}, v.named != nil
}

// isHolder reports whether v is a local or a parameter of function type. A named result is not followed,
// since a bare return reads it too.
func isHolder(v *types.Var) bool {
	return v != nil && (v.Kind() == types.LocalVar || v.Kind() == types.ParamVar) && syntax.Is[*types.Signature](v.Type())
}

// destination returns the variable that an expression is assigned or passed to, and whether that declares it.
func (g *graph) destination(at inspector.Cursor) (to *types.Var, declares bool) {
	var name *ast.Ident
	kind, i := at.ParentEdge()
	switch parent := at.Parent().Node().(type) {
	case *ast.AssignStmt:
		if kind == edge.AssignStmt_Rhs {
			name, _ = parent.Lhs[i].(*ast.Ident)
		}
	case *ast.ValueSpec:
		if kind == edge.ValueSpec_Values {
			name = parent.Names[i]
		}
	case *ast.CallExpr:
		if callee := g.callee(parent); callee != nil && g.bodyOf(callee) != nil && !g.differsByBuild(callee) {
			if signature := callee.Origin().Signature(); !signature.Variadic() && signature.Params().Len() == len(parent.Args) {
				return signature.Params().At(i), false
			}
		}
	}
	if name != nil {
		to, _ = g.ObjectOf(name).(*types.Var)
	}
	return to, g.Defs[name] != nil
}

// valuesOf returns the functions that expr may be. Unless exact is set, it may also be one that code without source made.
func (g *graph) valuesOf(expr ast.Expr) (found []value, exact bool) {
	v, ok := g.valueOf(expr)
	if ok {
		found = g.unpack(nil, []value{v}, map[*types.Var]bool{})
	}
	if ok && (v.holder == nil || g.fixed[v.holder]) {
		return found, true
	}
	wanted, ok := core(g.typeOf(expr)).(*types.Signature)
	for _, v := range g.loose {
		if signature, typed := g.typeOf(v.expr).Underlying().(*types.Signature); !ok || typed && mayBeSame(wanted, signature) {
			found = append(found, v)
		}
	}
	return found, false
}

// unpack appends the values, each holder replaced by what it holds.
func (vs *values) unpack(found, from []value, seen map[*types.Var]bool) []value {
	for _, v := range from {
		if v.holder == nil {
			found = append(found, v)
		} else if !seen[v.holder] {
			seen[v.holder] = true
			found = vs.unpack(found, vs.held[v.holder], seen)
		}
	}
	return slices.Clip(found)
}
