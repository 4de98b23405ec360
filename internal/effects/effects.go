// Package effects works out what a statement may read and write, through every call it makes: which
// fields of the loop's own element, which fields of other objects, and which outside state. Where it
// cannot tell, it assumes the worst.
package effects

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/molt/molt/internal/port/index"
)

// Analysis answers questions about one program, and remembers each function's summary.
type Analysis struct {
	*index.Index
	types      typeutil.Map
	canonicals map[types.Type]types.Type
	names      map[types.Type]string
	summaries  map[work]*Set
	// While a summary is being made, stack holds the unfinished ones, isOpen those that recursion may
	// still add to, users who has read each of those, and stale the ones to work out again.
	stack, stale    []work
	isOpen, isStale map[work]bool
	users           map[work][]work
	kept            map[*types.Package][]handed
	owning          map[*types.Var]bool
	// IsCopied reports whether the game may copy a struct of the type. Until it is set, no pointer
	// counts as owned.
	IsCopied func(*types.Named) bool
	making   map[*index.Func]bool
}

// New returns the analysis of an indexed program.
func New(ix *index.Index) *Analysis {
	return &Analysis{
		Index: ix, names: map[types.Type]string{}, summaries: map[work]*Set{}, canonicals: map[types.Type]types.Type{},
		owning: map[*types.Var]bool{}, IsCopied: func(*types.Named) bool { return true },
		isOpen: map[work]bool{}, isStale: map[work]bool{}, users: map[work][]work{}, making: map[*index.Func]bool{},
	}
}

// Scope tells the analysis which expressions stand for the loop's element.
type Scope struct {
	// Body is the loop's or the method's body. Variables declared in it belong to one element's turn.
	Body ast.Node
	// Element is the element's struct type, and Via the slice that holds it by value, if any.
	Element types.Type
	Via     *types.Var
	// Absent are types that the element, if it is an interface, does not hold.
	Absent []types.Type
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

// work is something that has a summary: a function, or all that a library may do with a value of a type.
type work struct {
	fn   *index.Func
	t    types.Type
	mode Mode
}

// mostEffects bounds a summary. One that says more might as well say "anything", which costs nothing
// to keep, and so the analysis stays about linear in the size of the game.
const mostEffects = 1500

// Summary returns what a call of fn may do. What it does through a pointer parameter has the base
// Pointee; if Unknown is set, those are the only effects that it is sure to list.
func (a *Analysis) Summary(fn *index.Func) *Set { return a.summary(work{fn: fn}) }

func (a *Analysis) summary(key work) *Set {
	set, known := a.summaries[key]
	if !known {
		set = &Set{}
		a.summaries[key], a.isOpen[key] = set, true
		a.extend(key)
	}
	if n := len(a.stack); n > 0 && a.isOpen[key] && !slices.Contains(a.users[key], a.stack[n-1]) {
		a.users[key] = append(a.users[key], a.stack[n-1])
	}
	if !known && len(a.stack) == 0 { // settle what recursion left unfinished
		for len(a.stale) > 0 {
			next := a.stale[0]
			a.stale = a.stale[1:]
			delete(a.isStale, next)
			a.extend(next)
		}
		clear(a.isOpen)
		clear(a.users)
	}
	return set
}

// extend works out a summary again. If it grows, those that have used it become stale.
func (a *Analysis) extend(key work) {
	a.stack = append(a.stack, key)
	w := a.walker(Scope{})
	if fn := key.fn; fn != nil {
		w.Body, w.summarising, w.inLibrary = fn.Node, true, a.Own(fn.Package.Types) == nil
		w.node(fn.Body)
		if fn.Object != nil {
			w.checkOtherPlatforms(fn.Object, fn.Node.Pos())
		}
		if len(w.set.Effects) > mostEffects {
			w.set.giveUp(fn.Node.Pos(), "calls "+a.ProfileName(fn)+", which reaches too much to follow")
		}
	} else {
		w.touchParts(key.t, key.mode)
	}
	a.stack = a.stack[:len(a.stack)-1]
	summary := a.summaries[key]
	before := summary.size()
	summary.Merge(w.set, func(e Effect) bool {
		local := e.Base == Variable && key.fn != nil && index.Within(key.fn.Node, e.Var.Pos()) && !a.Captured(e.Var)
		return !local && (w.set.Unknown == nil || e.Base == Pointee || e.Owned)
	})
	for _, user := range a.users[key] {
		if summary.size() > before && !a.isStale[user] {
			a.stale, a.isStale[user] = append(a.stale, user), true
		}
	}
}
