package index

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/molt/molt/internal/load"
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
		ix.noteReflection(n)
		for arg := range ix.Instances[n].TypeArgs.Types() {
			ix.box(arg, typeArguments)
		}
	case *ast.SendStmt:
		if ch, ok := Core(ix.TypeOf(n.Chan)).(*types.Chan); ok {
			ix.flow(ix.untracked, ch.Elem(), n.Value)
		}
	case *ast.IndexExpr:
		if m, ok := Core(ix.TypeOf(n.X)).(*types.Map); ok {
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
		if s := ix.Selections[n]; s != nil && s.Kind() != types.FieldVal {
			ix.noteReceiver(n, s)
		}
	case *ast.StructType:
		if t, ok := ix.TypeOf(n).(*types.Struct); ok {
			for field := range t.Fields() {
				// A promoted method gets an embedded field where no expression names it, and a struct
				// without a name may be assigned to one that is written elsewhere.
				if field.Embedded() || ix.isAnonymous(n) {
					ix.loosen(field)
				}
			}
		}
	case *ast.File:
		ix.loosenIndirect(n)
	}
}

func (ix *Index) noteReceiver(sel *ast.SelectorExpr, s *types.Selection) {
	switch recv := s.Obj().(*types.Func).Origin().Signature().Recv(); {
	case ix.TakesAddress(sel):
		ix.loosen(ix.holder(sel.X))
	case recv == nil || types.IsInterface(recv.Type()):
	case s.Kind() == types.MethodVal && Is[*types.Slice](ix.TypeOf(sel.X)):
		ix.flow(recv, recv.Type(), sel.X)
	default:
		ix.loosen(recv)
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
		switch t := Core(Deref(ix.TypeOf(lit))).(type) {
		case *types.Struct:
			if field := ix.LiteralField(t, key, i); field != nil {
				ix.flow(field, field.Type(), element)
				if key == nil && ix.Own(field.Pkg()) == nil && ix.inGame(lit.Pos()) {
					ix.cross(field.Type())
				}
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
