package layout

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/index"
)

// These packages hold or reorder any value, and never look inside it.
var blind = []string{"container/list", "container/heap", "container/ring", "sort", "slices", "maps", "sync", "sync/atomic", "runtime", "context", "weak"}

// These clone, load or split a component. They follow no pointer beyond it.
var componentPackages = []string{load.Molt + "/gameobject", load.Molt + "/gameobject/scene", load.Molt + "/convert"}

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
	pkg, pointers := index.PackageOf(callee), allPointers
	if pkg == "reflect" && strings.HasPrefix(callee.Name(), "Method") || slices.Contains([]string{"text/template", "html/template", "net/rpc"}, pkg) {
		s.callsByName = call.Pos()
	}
	if s.a.Own(callee.Pkg()) != nil {
		if !index.IsAbstract(callee) || len(s.a.ForeignImplementations(s.a.Receiver(call.Fun), callee)) == 0 {
			return
		}
	} else if slices.Contains(componentPackages, pkg) {
		pointers = outerPointer
	} else if pkg == "" || load.IsEngine(pkg) || load.IsMolt(pkg) || slices.Contains(blind, pkg) {
		return
	}
	if _, compared := s.a.Parent(call).(*ast.BinaryExpr); compared && callee.FullName() == "reflect.TypeOf" {
		return
	}
	why := "can reach " + callee.Pkg().Name() + "." + callee.Name() + ", which may look at its fields"
	for node := range ast.Preorder(call.Fun) {
		if id, ok := node.(*ast.Ident); ok && s.a.Uses[id] == callee {
			for arg := range s.a.Instances[id].TypeArgs.Types() {
				s.reflect(arg, pointers, call.Pos(), why)
			}
		}
	}
	params := callee.Signature().Params()
	if (pkg == "fmt" || pkg == "log") && !strings.Contains(strings.ToLower(callee.Name()), "scan") {
		pointers = outerPointer
	}
	for i, arg := range call.Args {
		if params.Len() > 0 && index.Mentions(params.At(min(i, params.Len()-1)).Type(), isEmptyInterface) {
			t := s.a.TypeOf(arg)
			if slice, ok := t.Underlying().(*types.Slice); ok && call.Ellipsis.IsValid() && i == len(call.Args)-1 {
				t = slice.Elem()
			}
			s.reflect(t, pointers, call.Pos(), why)
		}
	}
}

// CallsByName returns a place where the game has a library call methods by their names, if it does.
func (s *Survey) CallsByName() token.Pos { return s.callsByName }

func isEmptyInterface(t types.Type) bool {
	iface, ok := t.Underlying().(*types.Interface)
	return ok && iface.NumMethods() == 0
}

// look is a type that a library looks into, and how many pointers it follows from there.
type look struct {
	t        types.Type
	pointers depth
}

type depth uint8

const (
	noPointers   depth = iota
	outerPointer       // as fmt does, which prints any other as an address
	allPointers
)

// reflect fixes every struct that a library can see from a value of type t.
func (s *Survey) reflect(t types.Type, pointers depth, pos token.Pos, why string) {
	if s.reflected[look{t, pointers}] {
		return
	}
	s.reflected[look{t, pointers}] = true
	s.fix(t, pos, why)
	inner := pointers
	if inner == outerPointer {
		inner = noPointers
	}
	switch u := t.Underlying().(type) {
	case *types.Pointer:
		if pointers != noPointers {
			s.reflect(u.Elem(), inner, pos, why)
		}
	case *types.Struct:
		for field := range u.Fields() {
			if field.Exported() || s.a.Own(field.Pkg()) != nil || index.PackageOf(field) == "container/list" {
				s.reflect(field.Type(), inner, pos, why)
			}
		}
	case *types.Map:
		s.reflect(u.Key(), inner, pos, why)
		s.reflect(u.Elem(), inner, pos, why)
	case *types.Tuple:
		for v := range u.Variables() {
			s.reflect(v.Type(), pointers, pos, why)
		}
	case *types.Interface:
		for _, boxed := range s.a.BoxedIn(t) {
			s.reflect(boxed, pointers, pos, why)
		}
	case interface{ Elem() types.Type }:
		s.reflect(u.Elem(), inner, pos, why)
	}
}
