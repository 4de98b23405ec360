package index

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/molt/molt/convert/internal/load"
)

// This file finds every place where the program stores a value.

func (ix *Index) noteFlows(node ast.Node) {
	switch n := node.(type) {
	case *ast.AssignStmt:
		ix.noteAssignments(n.Lhs, n.Rhs)
	case *ast.ValueSpec:
		names := make([]ast.Expr, len(n.Names))
		for i, name := range n.Names {
			names[i] = name
		}
		ix.noteAssignments(names, n.Values)
	case *ast.RangeStmt:
		for _, e := range []ast.Expr{n.Key, n.Value} {
			if e != nil {
				ix.loosen(ix.holder(e))
			}
			if e != nil && n.Tok == token.ASSIGN {
				ix.pointers[ix.holder(e)] = append(ix.pointers[ix.holder(e)], nil)
				Mentions(ix.TypeOf(n.X).Underlying(), func(part types.Type) bool { ix.box(part, ix.TypeOf(e)); return false })
			}
		}
	case *ast.TypeAssertExpr:
		if n.Type != nil {
			ix.assert(ix.TypeOf(n.X), ix.TypeOf(n.Type))
		}
	case *ast.CaseClause:
		if v, ok := ix.Implicits[n].(*types.Var); ok {
			ix.loosen(v)
			guard := ix.parents[ix.parents[n]].(*ast.TypeSwitchStmt).Assign.(*ast.AssignStmt)
			ix.assert(ix.TypeOf(ast.Unparen(guard.Rhs[0]).(*ast.TypeAssertExpr).X), v.Type())
		}
	case *ast.Ident:
		for arg := range ix.Instances[n].TypeArgs.Types() {
			ix.box(arg, typeArguments)
		}
	case *ast.SendStmt:
		if ch, ok := ix.TypeOf(n.Chan).Underlying().(*types.Chan); ok {
			ix.flow(ix.untracked, ch.Elem(), n.Value)
		}
	case *ast.IndexExpr:
		if m, ok := ix.TypeOf(n.X).Underlying().(*types.Map); ok {
			ix.flow(ix.untracked, m.Key(), n.Index)
		}
	case *ast.ReturnStmt:
		ix.noteReturn(n)
	case *ast.CompositeLit:
		ix.noteLiteral(n)
	case *ast.CallExpr:
		ix.noteArguments(n)
	case *ast.UnaryExpr:
		if call, _ := ix.Parent(n).(*ast.CallExpr); n.Op == token.AND && (call == nil || PackageOf(ix.Callee(call)) != load.Bridge) {
			ix.loosen(ix.holder(n.X))
		}
	case *ast.SelectorExpr:
		if s := ix.Selections[n]; s != nil && s.Kind() == types.MethodVal {
			if ix.TakesAddress(n) {
				ix.loosen(ix.holder(n.X))
			} else if recv := s.Obj().(*types.Func).Origin().Signature().Recv(); recv != nil && !types.IsInterface(recv.Type()) {
				ix.flow(recv, recv.Type(), n.X)
			}
		}
	case *ast.File:
		ix.loosenIndirect(n)
	}
}

// loosenIndirect gives up on the parameters and results of functions that may be called through a
// variable or an interface.
func (ix *Index) loosenIndirect(file *ast.File) {
	for node := range ast.Preorder(file) {
		fn := ix.byNode[node]
		if fn == nil || fn.Object != nil && !ix.MayBeCalledIndirectly(fn.Object) {
			continue
		}
		ix.loosen(fn.Signature.Recv())
		for _, tuple := range []*types.Tuple{fn.Signature.Params(), fn.Signature.Results()} {
			for v := range tuple.Variables() {
				ix.loosen(v)
			}
		}
	}
}

func (ix *Index) noteAssignments(left, right []ast.Expr) {
	for i, l := range left {
		switch {
		case len(right) == len(left):
			ix.flow(ix.holder(l), ix.TypeOf(l), right[i])
		case len(right) == 1:
			ix.loosen(ix.holder(l))
			ix.pointers[ix.holder(l)] = append(ix.pointers[ix.holder(l)], nil)
			if types.IsInterface(ix.TypeOf(l)) {
				ix.box(ix.TypeOf(right[0]), ix.TypeOf(l))
			}
		}
	}
}

func (ix *Index) noteReturn(ret *ast.ReturnStmt) {
	fn := ix.Enclosing(ret)
	if fn == nil {
		return
	}
	results := fn.Signature.Results()
	for i := range results.Len() {
		if results.Len() > 1 {
			ix.loosen(results.At(i))
		}
		if len(ret.Results) > 0 {
			ix.flow(results.At(i), results.At(i).Type(), ret.Results[min(i, len(ret.Results)-1)])
		}
	}
}

func (ix *Index) noteLiteral(lit *ast.CompositeLit) {
	for i, element := range lit.Elts {
		var key ast.Expr
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			key, element = pair.Key, pair.Value
		}
		switch t := Deref(ix.TypeOf(lit)).Underlying().(type) {
		case *types.Struct:
			if field := ix.LiteralField(t, key, i); field != nil {
				ix.flow(field, field.Type(), element)
			}
		case *types.Map:
			ix.flow(ix.untracked, t.Key(), key)
			ix.flow(ix.untracked, t.Elem(), element)
		case interface{ Elem() types.Type }:
			ix.flow(ix.untracked, t.Elem(), element)
		}
	}
}

// LiteralField returns the field that the i'th element of a struct literal sets; key may be nil.
func (ix *Index) LiteralField(t *types.Struct, key ast.Expr, i int) *types.Var {
	if id, ok := key.(*ast.Ident); ok {
		field, _ := ix.Uses[id].(*types.Var)
		return field
	}
	if i < t.NumFields() {
		return t.Field(i)
	}
	return nil
}

func (ix *Index) noteArguments(call *ast.CallExpr) {
	if ix.Types[call.Fun].IsType() {
		ix.noteConversion(call)
		return
	}
	sig, ok := ix.TypeOf(call.Fun).Underlying().(*types.Signature)
	callee := ix.Callee(call)
	if !ok || sig.Params().Len() == 0 {
		return
	}
	foreign := callee != nil && !IsAbstract(callee) && ix.FuncOf(callee) == nil
	stores := foreign && (PackageOf(callee) == "container/list" || PackageOf(callee) == "container/heap" || PackageOf(callee) == "sync")
	if len(call.Args) == 1 && Is[*types.Tuple](ix.TypeOf(call.Args[0])) { // f(g())
		Mentions(sig.Params(), func(part types.Type) bool { ix.box(ix.TypeOf(call.Args[0]), part); return false })
	}
	for i, arg := range call.Args {
		t := sig.Params().At(min(i, sig.Params().Len()-1)).Type()
		spread := sig.Variadic() && i >= sig.Params().Len()-1 && !call.Ellipsis.IsValid()
		if slice, ok := t.Underlying().(*types.Slice); ok && spread {
			t = slice.Elem()
		}
		switch {
		case foreign && !stores && types.IsInterface(t):
			ix.box(ix.TypeOf(arg), foreignArguments)
			fallthrough
		case foreign && !stores, ix.Types[call.Fun].IsBuiltin() && !spread && !types.IsInterface(t):
			if PackageOf(callee) != "slices" && PackageOf(callee) != "sort" && PackageOf(callee) != "fmt" && foreign && !load.IsMolt(PackageOf(callee)) {
				ix.flow(ix.untracked, types.Typ[types.Invalid], arg)
			}
		case callee != nil && ix.FuncOf(callee) != nil && !spread && callee.Signature().Params().Len() == len(call.Args):
			ix.flow(callee.Origin().Signature().Params().At(i), t, arg)
		default:
			ix.flow(ix.untracked, t, arg)
			if callee != nil {
				for param := range callee.Origin().Signature().Params().Variables() {
					ix.loosen(param)
				}
			}
		}
	}
}

func (ix *Index) noteConversion(call *ast.CallExpr) {
	to, from := ix.TypeOf(call.Fun), ix.TypeOf(call.Args[0])
	if !Is[*types.Slice](to) {
		ix.flow(ix.untracked, to, call.Args[0])
	}
	for _, t := range []types.Type{to, from} {
		if elem := Pointee(t); elem != nil && Pointee(to) != nil && Pointee(from) != nil && !types.Identical(Pointee(to), Pointee(from)) {
			ix.converted.Set(elem.Underlying(), true)
		}
		if fields, ok := Deref(t).Underlying().(*types.Struct); ok && !types.IsInterface(to) {
			for field := range fields.Fields() {
				ix.loosen(field)
			}
		}
	}
	if from.Underlying() == types.Typ[types.UnsafePointer] && Pointee(to) != nil {
		if fn := ix.Enclosing(call); fn != nil && ix.Own(fn.Package.Types) != nil {
			ix.punned = call.Pos()
		}
	}
}
