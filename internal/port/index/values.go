package index

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"
)

// Values returns the functions that the function-typed expression e may stand for. If exact is
// false, it may also be a function that some package made whose source is not known.
func (ix *Index) Values(e ast.Expr) (values []FuncValue, exact bool) {
	e = ast.Unparen(e)
	if v := ix.Var(e); v != nil && ix.Stable(v) && ix.Initial(v) != nil && !IsGlobal(v) {
		return ix.Values(ix.Initial(v))
	}
	var name *ast.Ident
	switch e := e.(type) {
	case *ast.FuncLit:
		return []FuncValue{{Expr: e, Literal: ix.byNode[e]}}, true
	case *ast.Ident:
		name = e
	case *ast.SelectorExpr:
		name = e.Sel
	}
	if obj, ok := ix.Uses[name].(*types.Func); ok {
		return []FuncValue{{Expr: e, Object: obj}}, true
	}
	return ix.ValuesOfType(ix.TypeOf(e), e), false
}

// ValuesOfType returns the stored or passed functions that a variable of type t may hold. If at is
// not nil, the variable is used there.
func (ix *Index) ValuesOfType(t types.Type, at ast.Node) []FuncValue {
	all := ix.valuesOfType(t)
	if at == nil {
		return all
	}
	return slices.DeleteFunc(slices.Clone(all), func(v FuncValue) bool { return !ix.mayCross(t, v.Expr, at) })
}

// noteYield notes a range over a function as the function value that it passes to the iterator.
func (ix *Index) noteYield(pkg *packages.Package, loop *ast.RangeStmt) {
	iterator, ok := Core(ix.TypeOf(loop.X)).(*types.Signature)
	if !ok || ix.OpaqueIterator(loop.X) != nil {
		return
	}
	if yield, ok := iterator.Params().At(0).Type().Underlying().(*types.Signature); ok {
		body := &ast.BlockStmt{Lbrace: loop.Pos(), List: []ast.Stmt{loop}, Rbrace: loop.Body.Rbrace}
		ix.values = append(ix.values, FuncValue{Expr: loop.X, Literal: &Func{Node: loop, Body: body, Signature: yield, Package: pkg}})
	}
}

// OpaqueIterator returns the function that e calls, if that makes an iterator which cannot hand its yield
// to known code, as slices.Values does.
func (ix *Index) OpaqueIterator(e ast.Expr) *types.Func {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return Is[*types.Signature](ix.TypeOf(arg)) }) {
		return nil
	}
	if callee := ix.Callee(call); callee != nil && !IsAbstract(callee) && ix.FuncOf(callee) == nil {
		return callee
	}
	return nil
}

func (ix *Index) valuesOfType(t types.Type) []FuncValue {
	sig, ok := t.Underlying().(*types.Signature)
	if !ok {
		return ix.values
	}
	if found, ok := ix.matching.At(sig).([]FuncValue); ok {
		return found
	}
	found := []FuncValue{}
	for _, v := range ix.values {
		other, ok := ix.TypeOf(v.Expr).Underlying().(*types.Signature)
		if v.Literal != nil {
			other, ok = v.Literal.Signature, true
		}
		if ok && mayBeSame(sig, other) {
			found = append(found, v)
		}
	}
	ix.matching.Set(sig, found)
	return found
}

// mayBeSame reports whether two signatures are the same, or may be once type parameters are filled in.
func mayBeSame(a, b *types.Signature) bool {
	return a.Params().Len() == b.Params().Len() && a.Results().Len() == b.Results().Len() && (types.Identical(a, b) || IsGeneric(a) || IsGeneric(b))
}
