package layout

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/convert/source/index"
	"github.com/molt/molt/convert/source/load"
)

// These packages hold or reorder any value, and never look inside it.
var blind = []string{"container/list", "container/heap", "container/ring", "sort", "slices", "maps", "sync", "sync/atomic", "runtime", "context", "weak"}

func (s *Survey) noteCall(call *ast.CallExpr) {
	switch fun := s.a.Types[call.Fun]; {
	case fun.IsType():
		to, from := index.Deref(fun.Type), index.Deref(s.a.TypeOf(call.Args[0]))
		if !types.IsInterface(to) && !types.Identical(to, from) && !s.a.Types[call.Args[0]].IsNil() {
			s.fix(to, call.Pos(), "is converted from another type")
			s.fix(from, call.Pos(), "is converted to another type")
		}
	case fun.IsBuiltin():
		if sel, ok := call.Fun.(*ast.SelectorExpr); ok {
			for node := range ast.Preorder(call.Args[0]) {
				if e, ok := node.(ast.Expr); ok {
					s.fix(index.Deref(s.a.TypeOf(e)), call.Pos(), "is given to unsafe."+sel.Sel.Name)
				}
			}
		}
	case s.a.Callee(call) != nil:
		s.noteArguments(s.a.Callee(call), call)
	default:
		values, _ := s.a.Values(call.Fun)
		for _, v := range values {
			if v.Object != nil {
				s.noteArguments(v.Object, call)
			}
		}
	}
}

// noteArguments fixes the shape of whatever a library function gets as an any or a type argument.
func (s *Survey) noteArguments(callee *types.Func, call *ast.CallExpr) {
	pkg := index.PackageOf(callee)
	if s.a.Own(callee.Pkg()) != nil {
		if !index.IsAbstract(callee) || len(s.a.ForeignImplementations(s.a.Receiver(call.Fun), callee)) == 0 {
			return
		}
	} else if pkg == "" || load.IsEngine(pkg) || load.IsMolt(pkg) || slices.Contains(blind, pkg) {
		return
	}
	why := "can reach " + callee.Pkg().Name() + "." + callee.Name() + ", which may look at its fields"
	for node := range ast.Preorder(call.Fun) {
		if id, ok := node.(*ast.Ident); ok && s.a.Uses[id] == callee {
			for arg := range s.a.Instances[id].TypeArgs.Types() {
				s.reflect(arg, call.Pos(), why)
			}
		}
	}
	params := callee.Signature().Params()
	for i, arg := range call.Args {
		if params.Len() > 0 && index.Mentions(params.At(min(i, params.Len()-1)).Type(), isEmptyInterface) {
			s.reflect(s.a.TypeOf(arg), call.Pos(), why)
		}
	}
}

func isEmptyInterface(t types.Type) bool {
	iface, ok := t.Underlying().(*types.Interface)
	return ok && iface.NumMethods() == 0
}

// reflect fixes every struct that a value of type t leads to.
func (s *Survey) reflect(t types.Type, pos token.Pos, why string) {
	if s.reflected[t] {
		return
	}
	s.reflected[t] = true
	s.fix(t, pos, why)
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for field := range u.Fields() {
			if field.Exported() || s.a.Own(field.Pkg()) != nil || index.PackageOf(field) == "container/list" {
				s.reflect(field.Type(), pos, why)
			}
		}
	case *types.Map:
		s.reflect(u.Key(), pos, why)
		s.reflect(u.Elem(), pos, why)
	case *types.Tuple:
		for v := range u.Variables() {
			s.reflect(v.Type(), pos, why)
		}
	case *types.Interface:
		for _, boxed := range s.a.BoxedIn(t) {
			s.reflect(boxed, pos, why)
		}
	case interface{ Elem() types.Type }:
		s.reflect(u.Elem(), pos, why)
	}
}
