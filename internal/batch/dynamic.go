package batch

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/syntax"
)

// This file finds what a call may run: through a name, an interface or a function value.

// noteLibraryCall records two things that a call into a package without source may do: install ECS
// hooks, and return function values whose effects are unknown.
func (g *graph) noteLibraryCall(expr *ast.CallExpr) {
	callee := g.callee(expr)
	if callee == nil || g.bodyOf(callee) != nil || isAbstract(callee) {
		return
	}
	g.hooked = g.hooked || syntax.PathOf(callee) == load.ECS && callee.Name() == "Watch"
	if outsideEffect(callee) != 0 {
		mentions(g.typeOf(expr), func(t types.Type) bool {
			if signature, ok := t.Underlying().(*types.Signature); ok {
				g.opaque = append(g.opaque, signature)
			}
			return false
		})
	}
}

// addValue adds to c whatever calling the value of expr may run.
func (g *graph) addValue(c *call, expr ast.Expr) {
	if g.isPlainIterator(expr) {
		return
	}
	values, exact := g.valuesOf(expr)
	for _, v := range values {
		if v.named == nil {
			c.add(g.byNode[v.expr])
		} else {
			g.addNamed(c, g.receiver(v.expr), v.named)
		}
	}
	// The functions of cgo have no type, and a type parameter has no one signature.
	signature, ok := g.typeOf(expr).Underlying().(*types.Signature)
	if !exact && (!ok || g.mayLackSource(signature)) {
		c.own |= hidden
	}
}

// mayLackSource reports whether a function value of this type may come from another build, or from a package without source.
func (g *graph) mayLackSource(signature *types.Signature) bool {
	return g.unseen[signature.Params().Len()] || slices.ContainsFunc(g.opaque, func(other *types.Signature) bool { return mayBeSame(signature, other) })
}

// isPlainIterator reports whether expr is a call such as slices.Values(s), whose result runs nothing but its yield.
func (g *graph) isPlainIterator(expr ast.Expr) bool {
	maker, ok := ast.Unparen(expr).(*ast.CallExpr)
	if !ok || slices.ContainsFunc(maker.Args, func(arg ast.Expr) bool { return syntax.Is[*types.Signature](g.typeOf(arg)) }) {
		return false
	}
	callee := g.callee(maker)
	return callee != nil && !isAbstract(callee) && g.bodyOf(callee) == nil && outsideEffect(callee) == 0
}

func (c *call) add(callee *function) { c.callees = appendNew(c.callees, callee) }

// addNamed adds a function, or a method as it is called on a receiver that may be an interface.
func (g *graph) addNamed(c *call, receiver types.Type, named *types.Func, seen ...*types.Func) {
	if g.differsByBuild(named) {
		c.own |= hidden
	}
	switch body := g.bodyOf(named); {
	case body != nil:
		c.add(body)
	case isAbstract(named):
		g.addImplementations(c, receiver, named, seen)
	case g.hooked && isMolt(named):
		c.own |= hidden
	default:
		if c.own |= outsideEffect(named); isAmong(syntax.PathOf(named), computing...) {
			c.computes = appendNew(c.computes, named)
		}
	}
}
