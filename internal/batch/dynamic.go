package batch

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/index"
)

// This file finds what a call may run: through a name, an interface or a function value.

// noteLibraryCall notes what a call of a function without source means for other calls.
func (g *graph) noteLibraryCall(expr *ast.CallExpr) {
	callee := g.Callee(expr)
	if callee == nil || g.FuncOf(callee) != nil || index.IsAbstract(callee) {
		return
	}
	g.hooked = g.hooked || index.PackageOf(callee) == load.ECS && callee.Name() == "Watch"
	if outsideEffect(callee) != 0 {
		index.Mentions(g.TypeOf(expr), func(t types.Type) bool {
			if signature, ok := t.Underlying().(*types.Signature); ok {
				g.opaque = append(g.opaque, signature)
			}
			return false
		})
	}
}

// addValue adds to c whatever calling the value of expr may run.
func (g *graph) addValue(c *call, expr ast.Expr) {
	if maker := g.OpaqueIterator(expr); maker != nil && outsideEffect(maker) == 0 {
		return
	}
	values, exact := g.Values(expr)
	if !exact { // a library may also get a function inside an interface
		values = g.ValuesOfType(g.TypeOf(expr), nil)
	}
	for _, v := range values {
		if v.Literal != nil {
			c.add(g.byNode[v.Literal.Node])
		} else {
			g.addNamed(c, g.Receiver(v.Expr), v.Object)
		}
	}
	// The functions of cgo have no type, and a type parameter has no one signature.
	signature, ok := g.TypeOf(expr).Underlying().(*types.Signature)
	if !exact && (!ok || slices.ContainsFunc(g.opaque, func(other *types.Signature) bool {
		return types.Identical(signature, other) ||
			signature.Params().Len() == other.Params().Len() && (index.IsGeneric(signature) || index.IsGeneric(other))
	})) {
		c.own |= hidden
	}
}

// add leaves out a nil callee, which is in a test, or is the body of a range statement and so part of its function.
func (c *call) add(callee *function) {
	if callee != nil {
		c.callees = appendNew(c.callees, callee)
	}
}

// addNamed adds a function, or a method as it is called on a receiver that may be an interface.
func (g *graph) addNamed(c *call, receiver types.Type, named *types.Func, seen ...*types.Func) {
	if g.OtherBuild(named) != nil {
		c.own |= hidden
	}
	switch body := g.FuncOf(named); {
	case body != nil:
		c.add(g.byNode[body.Node])
	case index.IsAbstract(named):
		g.addImplementations(c, receiver, named, seen)
	case g.hooked && isMolt(named):
		c.own |= hidden
	default:
		c.own |= outsideEffect(named)
	}
}

func (g *graph) addImplementations(c *call, receiver types.Type, method *types.Func, seen []*types.Func) {
	if slices.Contains(seen, method) { // by way of an embedded interface
		return
	}
	for _, found := range g.Implementations(receiver, method) {
		g.addNamed(c, found.Type, found.Method, append(slices.Clip(seen), method)...)
	}
	for _, found := range g.ForeignImplementations(receiver, method) {
		g.addNamed(c, receiver, found)
	}
	if !g.hasSource(method) { // it stands for the types that its package keeps to itself
		c.own |= outsideEffect(method)
		if g.hooked && isMolt(method) {
			c.own |= hidden
		}
	}
}
