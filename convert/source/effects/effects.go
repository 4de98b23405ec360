// Package effects works out what a statement may read and write, through every call it makes: which
// fields of the loop's own element, which fields of other objects, and which outside state. Where it
// cannot tell, it assumes the worst.
package effects

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/molt/molt/convert/source/index"
)

// Analysis answers questions about one program, and remembers each function's summary.
type Analysis struct {
	*index.Index
	types     typeutil.Map
	names     map[types.Type]string
	summaries map[*index.Func]*Set
	// open lists the summaries that recursion may still add to, and recursive whether there was any.
	open      []*index.Func
	isOpen    map[*index.Func]bool
	recursive bool
	making    map[*index.Func]bool
}

// New returns the analysis of an indexed program.
func New(ix *index.Index) *Analysis {
	return &Analysis{
		Index: ix, names: map[types.Type]string{}, summaries: map[*index.Func]*Set{},
		isOpen: map[*index.Func]bool{}, making: map[*index.Func]bool{},
	}
}

// Scope tells the analysis which expressions stand for the loop's element.
type Scope struct {
	// Body is the loop's or the method's body. Variables declared in it belong to one element's turn.
	Body ast.Node
	// Element is the element's struct type, and Via the slice that holds it by value, if any.
	Element types.Type
	Via     *types.Var
	// IsOwn reports whether e is the element, a pointer to it, or an interface that holds it.
	IsOwn func(e ast.Expr) bool
	// Skip reports whether a statement or call is accounted for elsewhere. A skipped call's arguments
	// still count, and so do the other types that a call on an interface may reach.
	Skip func(ast.Node) bool
	// InLoop is set where a deferred call runs only after the loop has ended.
	InLoop bool
}

// Of returns the effects of statements or expressions.
func (a *Analysis) Of(scope Scope, nodes ...ast.Node) *Set {
	w := a.walker(scope)
	for _, node := range nodes {
		w.node(node)
	}
	return w.set
}

// Locate returns the place that e names.
func (a *Analysis) Locate(scope Scope, e ast.Expr) Place { return a.walker(scope).place(e) }

// OwnPlace returns the place of a whole element.
func (a *Analysis) OwnPlace(scope Scope) Place {
	return Place{Base: Own, Type: a.canonical(scope.Element), Via: scope.Via}
}

func (a *Analysis) walker(scope Scope) *walker {
	if scope.IsOwn == nil {
		scope.IsOwn = func(ast.Expr) bool { return false }
	}
	if scope.Skip == nil {
		scope.Skip = func(ast.Node) bool { return false }
	}
	return &walker{Analysis: a, Scope: scope, set: &Set{}}
}

// Summary returns what a call of fn may do. What it does through a pointer parameter has the base Pointee.
func (a *Analysis) Summary(fn *index.Func) *Set {
	if set, ok := a.summaries[fn]; ok {
		a.recursive = a.recursive || a.isOpen[fn]
		return set
	}
	outermost := len(a.open) == 0
	a.summaries[fn], a.isOpen[fn], a.open = &Set{}, true, append(a.open, fn)
	a.extend(fn)
	if outermost {
		for grew := a.recursive; grew; {
			grew = false
			for i := len(a.open) - 1; i >= 0; i-- {
				grew = a.extend(a.open[i]) || grew
			}
		}
		a.open, a.recursive = nil, false
		clear(a.isOpen)
	}
	return a.summaries[fn]
}

// extend adds what fn's body does to its summary, and reports whether that was anything new.
func (a *Analysis) extend(fn *index.Func) bool {
	w := a.walker(Scope{Body: fn.Node})
	w.summarising = true
	w.node(fn.Body)
	if fn.Object != nil {
		w.checkOtherPlatforms(fn.Object, fn.Node.Pos())
	}
	summary := a.summaries[fn]
	before := summary.size()
	summary.Merge(w.set, func(e Effect) bool {
		return e.Base != Variable || !index.Within(fn.Node, e.Var.Pos()) || a.Captured(e.Var)
	})
	return summary.size() > before
}
