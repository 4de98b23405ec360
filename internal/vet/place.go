package vet

import (
	"go/ast"
	"go/token"
	"go/types"
)

// A place is a piece of memory, as the way to it from a variable or from the result of a call.
type place struct {
	variable *types.Var
	call     *ast.CallExpr
	// depth counts the pointers, slices and maps on the way. At 0 the place is part of the variable itself.
	// The value &v, which is no place, has -1.
	depth   int
	indexed bool // the way leads through an element of a slice or array
}

func (p place) deeper(by int) place {
	p.depth += by
	return p
}

// placeOf returns where an expression's value is kept. It is zero for a value that is computed.
func (s *source) placeOf(expr ast.Expr) place {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		v, _ := s.info.ObjectOf(expr).(*types.Var)
		return place{variable: v}
	case *ast.CallExpr:
		if s.info.Types[expr.Fun].IsType() {
			return s.placeOf(expr.Args[0])
		}
		return place{call: expr}
	case *ast.StarExpr:
		return s.placeOf(expr.X).deeper(1)
	case *ast.TypeAssertExpr:
		return s.placeOf(expr.X)
	case *ast.UnaryExpr:
		if expr.Op == token.AND {
			return s.placeOf(expr.X).deeper(-1)
		}
	case *ast.SliceExpr:
		if is[*types.Array](s.info.TypeOf(expr.X)) {
			return s.placeOf(expr.X).deeper(-1)
		}
		return s.placeOf(expr.X)
	case *ast.IndexExpr:
		return s.elementOf(expr.X)
	case *ast.SelectorExpr:
		selection := s.info.Selections[expr]
		if selection == nil {
			return s.placeOf(expr.Sel)
		}
		if selection.Kind() == types.FieldVal {
			holder, t := s.holderOf(expr)
			if is[*types.Pointer](t) {
				return holder.deeper(1)
			}
			return holder
		}
	}
	return place{}
}

func (s *source) elementOf(collection ast.Expr) place {
	p, t := s.placeOf(collection), s.info.TypeOf(collection)
	p.indexed = p.indexed || !is[*types.Map](t)
	if is[*types.Array](t) {
		return p
	}
	return p.deeper(1)
}

// holderOf follows a selector's embedded fields to the value that has its field or method.
func (s *source) holderOf(expr *ast.SelectorExpr) (place, types.Type) {
	p, t := s.placeOf(expr.X), s.info.TypeOf(expr.X)
	path := s.info.Selections[expr].Index()
	for _, i := range path[:len(path)-1] {
		if pointer, ok := t.Underlying().(*types.Pointer); ok {
			p, t = p.deeper(1), pointer.Elem()
		}
		t = t.Underlying().(*types.Struct).Field(i).Type()
	}
	return p, t
}

// operandsOf returns the places of a call's receiver, if it has one, and of its arguments.
func (s *source) operandsOf(call *ast.CallExpr) []place {
	var operands []place
	if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		if selection := s.info.Selections[method]; selection != nil && selection.Kind() == types.MethodVal {
			p, t := s.holderOf(method)
			switch wanted := selection.Obj().(*types.Func).Signature().Recv().Type(); {
			case is[*types.Pointer](wanted) && !is[*types.Pointer](t):
				p = p.deeper(-1)
			case !is[*types.Pointer](wanted) && is[*types.Pointer](t):
				p = p.deeper(1)
			}
			operands = append(operands, p)
		}
	}
	for _, arg := range call.Args {
		operands = append(operands, s.placeOf(arg))
	}
	return operands
}

// resolve sees through local variables that are set only once, as items is in "items := bag.items".
func (s *source) resolve(p place) place {
	for p.depth > 0 && p.variable != nil && !isGlobal(p.variable) {
		var origin place
		switch d, ok := s.definition(p.variable); {
		case !ok, calls(s.info, d.value, rowAccess...): // only the variable's type says which of a row's components it is
		case d.loop == nil:
			origin = s.placeOf(d.value)
		case d.loop.Value == d.name && !is[*types.Signature](s.info.TypeOf(d.loop.X)):
			origin = s.elementOf(d.loop.X)
		}
		if origin.variable == nil && origin.call == nil {
			break
		}
		origin.indexed = origin.indexed || p.indexed
		p = origin.deeper(p.depth)
	}
	return p
}
