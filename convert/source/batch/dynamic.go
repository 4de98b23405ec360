package batch

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/molt/molt/convert/source/load"
)

// This file finds what a call through an interface or a function value may run: the methods of
// every type that fits the interface, and every function of that signature that is used as a value.

// A funcValue is an expression that makes a function value.
type funcValue struct {
	signature *types.Signature
	generic   bool
	info      *types.Info
	expr      ast.Expr
}

// A dispatch is a method, as called on a type that may be an interface.
type dispatch struct {
	receiver types.Type
	method   *types.Func
}

// addTargets notes the types and the function values that a package's expressions have.
func (g *graph) addTargets(info *types.Info, root inspector.Cursor) {
	seen := map[types.Type]bool{}
	for at := range root.Preorder() {
		expr, ok := at.Node().(ast.Expr)
		if !ok {
			continue
		}
		t := info.Types[expr].Type
		if signature, ok := underlying(t).(*types.Signature); ok && makesFunction(info, at) {
			g.values = append(g.values, funcValue{signature, isGeneric(signature), info, expr})
		}
		switch t := pointee(t).(type) {
		case *types.Named, *types.Struct:
			if !seen[t] {
				seen[t], g.types = true, append(g.types, t)
			}
		}
	}
	// A function that is not declared here may return others, singly or among its results.
	for at := range root.Preorder((*ast.CallExpr)(nil)) {
		expr := at.Node().(*ast.CallExpr)
		callee := typeutil.StaticCallee(info, expr)
		if callee == nil {
			continue
		}
		g.hooked = g.hooked || pathOf(callee) == load.ECS && callee.Name() == "Watch"
		if isOpaque(g.prog, callee) {
			reaches(callee.Signature().Results(), func(t types.Type) bool {
				signature, ok := t.(*types.Signature)
				if ok {
					g.values = append(g.values, funcValue{signature, isGeneric(signature), info, expr})
				}
				return false
			}, shallow)
		}
	}
}

// makesFunction reports whether at names or writes out a function, and does not call it.
func makesFunction(info *types.Info, at inspector.Cursor) bool {
	expr := at.Node().(ast.Expr)
	if under(at, edge.CallExpr_Fun, edge.SelectorExpr_Sel, edge.IndexExpr_X, edge.IndexListExpr_X, edge.ParenExpr_X) {
		return false
	}
	_, literal := ast.Unparen(expr).(*ast.FuncLit)
	return literal || namedFunction(info, expr) != nil
}

// namedFunction returns the function or method that expr names, or nil.
func namedFunction(info *types.Info, expr ast.Expr) *types.Func {
	var object types.Object
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		object = info.Uses[expr]
	case *ast.SelectorExpr:
		object = info.Uses[expr.Sel]
	case *ast.IndexExpr:
		return namedFunction(info, expr.X)
	case *ast.IndexListExpr:
		return namedFunction(info, expr.X)
	}
	function, _ := object.(*types.Func)
	return function
}

// addValue adds to c whatever calling the value of expr may run.
func (g *graph) addValue(c *call, info *types.Info, expr ast.Expr) {
	if g.addKnownValue(c, info, expr) {
		return
	}
	signature, ok := underlying(info.TypeOf(expr)).(*types.Signature)
	if !ok { // cgo's functions have no type, and a type parameter has no one signature
		c.own |= hidden
		return
	}
	generic := isGeneric(signature)
	for _, v := range g.values {
		alike := v.signature.Params().Len() == signature.Params().Len() && v.signature.Results().Len() == signature.Results().Len()
		if alike && (generic || v.generic || types.Identical(v.signature, signature)) && !g.addKnownValue(c, v.info, v.expr) {
			c.own |= hidden
		}
	}
}

// addKnownValue is addValue for an expression that shows which function it is.
func (g *graph) addKnownValue(c *call, info *types.Info, expr ast.Expr) bool {
	expr = ast.Unparen(expr)
	if literal, ok := expr.(*ast.FuncLit); ok {
		c.add(g.literals[literal])
		return true
	}
	if maker, ok := expr.(*ast.CallExpr); ok {
		// Iterators such as slices.Values run nothing but the loop's body.
		callee := typeutil.StaticCallee(info, maker)
		return callee != nil && g.declared[callee.Origin()] == nil && outsideEffect(callee) == 0 &&
			!slices.ContainsFunc(maker.Args, func(arg ast.Expr) bool { return isFunction(info.TypeOf(arg)) })
	}
	function := namedFunction(info, expr)
	if function == nil {
		return false
	}
	if !isAbstract(function) {
		g.addFunction(c, function)
		return true
	}
	receiver := function.Signature().Recv().Type()
	if selector, ok := expr.(*ast.SelectorExpr); ok && types.IsInterface(info.TypeOf(selector.X)) {
		receiver = info.TypeOf(selector.X) // it may have more methods than the interface that it embeds
	}
	g.addMethod(c, dispatch{receiver, function})
	return true
}

func (c *call) add(callee *function) {
	if !slices.Contains(c.callees, callee) {
		c.callees = append(c.callees, callee)
	}
}

func (g *graph) addFunction(c *call, function *types.Func) {
	switch declared := g.declared[function.Origin()]; {
	case g.hooked && declared == nil && isMolt(function):
		c.own |= hidden
	case declared == nil:
		c.own |= outsideEffect(function)
	case g.hasUnseenVariant(function):
		c.own |= hidden
		c.add(declared)
	default:
		c.add(declared)
	}
}

// hasUnseenVariant reports whether another platform's files may define the function differently.
func (g *graph) hasUnseenVariant(function *types.Func) bool {
	for _, u := range g.prog.Unseen {
		if u.Declares[function.Name()].IsValid() && (isAbstract(function) || u.Package == function.Pkg().Path()) {
			return true
		}
	}
	return false
}

func (g *graph) addMethod(c *call, d dispatch) {
	if g.hasUnseenVariant(d.method) {
		c.own |= hidden
	}
	if _, known := g.methods[d]; !known {
		g.methods[d] = g.implementations(d, map[*types.Func]bool{})
	}
	for _, method := range g.methods[d] {
		g.addFunction(c, method)
	}
}

// implementations returns the methods that d may run. A method of an interface stands for those
// of the types that its own package keeps to itself.
func (g *graph) implementations(d dispatch, seen map[*types.Func]bool) (methods []*types.Func) {
	wanted, isInterface := underlying(d.receiver).(*types.Interface)
	candidates := []types.Type{pointee(d.receiver)}
	if isInterface {
		candidates = append(candidates, g.types...)
	}
	loose := !isInterface || isGeneric(d.receiver)
	for _, t := range candidates {
		object, _, _ := types.LookupFieldOrMethod(t, true, d.method.Pkg(), d.method.Name())
		method, ok := object.(*types.Func)
		if !ok || !loose && !isGeneric(t) && !types.Implements(t, wanted) && !types.Implements(types.NewPointer(t), wanted) {
			continue
		}
		switch {
		case !isAbstract(method):
			methods = append(methods, method)
		case !types.IsInterface(t): // it comes from an embedded interface
			if !seen[method] {
				seen[method] = true
				methods = append(methods, g.implementations(dispatch{method.Signature().Recv().Type(), method}, seen)...)
			}
		case !hasSource(g.prog, method):
			methods = append(methods, method)
		}
	}
	return methods
}
