// Package loops finds a game's frame and the loops in it that go over objects, and says whether such a loop
// visits each element of its container exactly once.
package loops

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/syntax"
)

// A Loop goes over the elements of a container.
type Loop struct {
	*effects.Program
	Stmt      ast.Stmt
	Container ast.Expr
	// Limit is the n of a loop over the first n elements.
	Limit ast.Expr
	// Outer is the loop that this one is the whole body of, if the container is one of that one's elements.
	Outer *Loop

	// Key is the loop's index, its key or its place in a list.
	Key *types.Var
	// Held is the variable that holds the element or points to it, and Copy one that holds a copy of a struct.
	Held, Copy *types.Var
	// StoreBack is the statement that puts a copy back in its slot, if Held is such a copy.
	StoreBack ast.Stmt
	// Opening holds the statements at the top of the body that only name the element, and Body the rest.
	Opening, Body []ast.Stmt
	// Next is the variable in which a loop over a list notes its next place, and Closing the statement that goes
	// there, if that stands at the end of the body. Body leaves it out.
	Next    *types.Var
	Closing ast.Stmt
	// Element is the type of the elements.
	Element types.Type

	Form Form
	// countsByHand is set if it would be Counting, but that the i++ is missing from its header.
	countsByHand bool
	// isLinked is set if the container is a container/list, whatever the form.
	isLinked bool
	// Hook is set if the loop is a tree's. Stmt and Container are then not in the source.
	Hook *Hook
}

// A Form is the way that a loop gets from one element to the next.
type Form int

// The forms.
const (
	Ranging  Form = iota // the number of turns is fixed when it begins
	Counting             // it looks at the length before each turn
	Backward
	OverMap
	OverList
	// Irregular is any other. The loop has an element, but may not visit them all.
	Irregular
)

// Read returns the loop that stmt is, or nil if it goes over no container.
func Read(p *effects.Program, stmt ast.Stmt) *Loop {
	l := &Loop{Program: p, Stmt: stmt}
	switch s := stmt.(type) {
	case *ast.RangeStmt:
		l.readRange(s)
	case *ast.ForStmt:
		l.readFor(s)
	}
	if l.Container == nil || l.Element == nil {
		return nil
	}
	l.Body = l.WithoutClosing(syntax.LoopBody(stmt).List)
	if l.Held == nil && l.Copy == nil {
		l.readOpening()
	}
	if l.Held != nil && p.Changes(l.Held, nil) != nil {
		l.Form, l.countsByHand = Irregular, false
	}
	l.adoptCopy()
	l.findOuter()
	return l
}

// ElementsOf returns the type of the elements of a slice, an array or a pointer to one, or nil.
func ElementsOf(container types.Type) types.Type {
	switch t := container.Underlying().(type) {
	case *types.Slice:
		return types.Unalias(t.Elem())
	case *types.Pointer, *types.Array:
		if array, ok := syntax.Deref(t).Underlying().(*types.Array); ok {
			return types.Unalias(array.Elem())
		}
	}
	return nil
}

func (l *Loop) defined(e ast.Expr) *types.Var {
	if id, ok := e.(*ast.Ident); ok && id.Name != "_" {
		v, _ := l.Defs[id].(*types.Var)
		return v
	}
	return nil
}

func (l *Loop) readRange(s *ast.RangeStmt) {
	x, value := ast.Unparen(s.X), l.defined(s.Value)
	l.Key = l.defined(s.Key)
	if m, ok := l.TypeOf(x).Underlying().(*types.Map); ok {
		l.Container, l.Element, l.Form = x, types.Unalias(m.Elem()), OverMap
		if !isReference(m.Elem()) && isReference(m.Key()) || value == nil && isReference(m.Key()) {
			l.Element, value = types.Unalias(m.Key()), l.Key
		}
	} else if syntax.Is[*types.Basic](l.TypeOf(x)) {
		l.readBound(x, s.Body)
	} else {
		l.Container, l.Element = x, ElementsOf(l.TypeOf(x))
		if address, ok := x.(*ast.UnaryExpr); ok && address.Op == token.AND && syntax.Is[*types.Array](l.TypeOf(address.X)) {
			l.Container = ast.Unparen(address.X)
		}
		if window, ok := x.(*ast.SliceExpr); ok && (window.Low == nil || l.IsInt(window.Low, 0)) {
			l.Container, l.Limit = ast.Unparen(window.X), window.High
		}
	}
	if l.Element != nil && syntax.Is[*types.Struct](l.Element) {
		l.Copy = value
	} else {
		l.Held = value
	}
	if s.Tok == token.ASSIGN || l.Key != nil && l.Changes(l.Key, nil) != nil {
		l.Form = Irregular
	}
}

func isReference(t types.Type) bool { return syntax.Is[*types.Pointer](t) || types.IsInterface(t) }

// readBound finds the container of a loop that counts up to a bound.
func (l *Loop) readBound(bound ast.Expr, body *ast.BlockStmt) {
	if call := l.Builtin(bound, "len"); call != nil && ElementsOf(l.TypeOf(call.Args[0])) != nil {
		l.Container = ast.Unparen(call.Args[0])
	} else {
		for index := range syntax.All[*ast.IndexExpr](body) {
			if element := ElementsOf(l.TypeOf(index.X)); l.Names(index.Index, l.Key) && element != nil && !syntax.Is[*types.Basic](element) {
				l.Container, l.Limit = ast.Unparen(index.X), bound
				break
			}
		}
	}
	if l.Container == nil {
		return
	}
	l.Element = ElementsOf(l.TypeOf(l.Container))
	if array, ok := syntax.Deref(l.TypeOf(l.Container)).Underlying().(*types.Array); ok && l.Limit != nil && l.IsInt(bound, array.Len()) {
		l.Limit = nil
	}
}

func (l *Loop) readFor(s *ast.ForStmt) {
	init, ok := s.Init.(*ast.AssignStmt)
	condition, _ := ast.Unparen(s.Cond).(*ast.BinaryExpr)
	if !ok || init.Tok != token.DEFINE || len(init.Lhs) != len(init.Rhs) || condition == nil {
		return
	}
	l.Key = l.defined(init.Lhs[0])
	first := ast.Unparen(init.Rhs[0])
	if front := l.CallOf(first, "(*container/list.List).Front"); front != nil {
		l.readList(s, front, condition)
		return
	}
	if last := l.Offset(first, -1); last != nil && l.Builtin(last, "len") != nil {
		l.readBound(last, s.Body)
		if l.Form = Backward; condition.Op != token.GEQ || !l.IsInt(condition.Y, 0) || !l.Steps(s.Post, l.Key, -1) {
			l.Form = Irregular
		}
	} else {
		bound := ast.Unparen(condition.Y)
		l.Form = Counting
		if len(init.Lhs) == 2 && l.Names(bound, l.defined(init.Lhs[1])) && len(l.Mentions(l.Var(bound))) == 1 {
			bound, l.Form = ast.Unparen(init.Rhs[1]), Ranging
		} else if len(init.Lhs) > 1 {
			l.Form = Irregular
		}
		l.readBound(bound, s.Body)
		countsUp := l.IsInt(first, 0) && condition.Op == token.LSS
		l.countsByHand = countsUp && s.Post == nil && l.Form == Counting && l.Limit == nil && l.Names(condition.X, l.Key)
		if !countsUp || !l.Steps(s.Post, l.Key, 1) {
			l.Form = Irregular
		}
	}
	if !l.Names(condition.X, l.Key) || l.Form == Backward && len(init.Lhs) > 1 {
		l.Form = Irregular
	}
}

// readOpening reads a first statement such as b := g.balls[i], b := &g.balls[i] or b := e.Value.(*Ball).
func (l *Loop) readOpening() {
	l.Body = l.Body[len(l.Opening):]
	if len(l.Body) == 0 {
		return
	}
	left, right := syntax.Single(l.Body[0])
	if l.defined(left) == nil {
		return
	}
	if address, ok := right.(*ast.UnaryExpr); ok && address.Op == token.AND && syntax.Is[*types.Struct](l.Element) {
		right = address.X
	}
	if l.IsSlot(right) {
		if v := l.defined(left); syntax.Is[*types.Struct](v.Type()) {
			l.Copy = v
		} else {
			l.Held = v
		}
		l.Opening, l.Body = append(slices.Clip(l.Opening), l.Body[0]), l.Body[1:]
	}
}

// IsSlot reports whether e is the container's element at the loop's index.
func (l *Loop) IsSlot(e ast.Node) bool {
	switch e := syntax.Unparen(e).(type) {
	case *ast.IndexExpr:
		return l.Names(e.Index, l.Key) && l.Same(e.X, l.Container) && (l.Held == nil || l.Held != l.Key)
	case *ast.TypeAssertExpr:
		value, ok := ast.Unparen(e.X).(*ast.SelectorExpr)
		return ok && l.isLinked && e.Type != nil && l.Names(value.X, l.Key) && value.Sel.Name == "Value"
	}
	return false
}

// IsElement reports whether e is the element of this turn, or points to it.
func (l *Loop) IsElement(e ast.Node) bool {
	if address, ok := syntax.Unparen(e).(*ast.UnaryExpr); ok && address.Op == token.AND {
		return syntax.Is[*types.Struct](l.Element) && l.IsElement(address.X)
	}
	return l.Names(e, l.Held) || l.IsSlot(e) || l.Hook != nil && l.Names(e, l.Hook.Object)
}

// Scope returns the scope for the effects of the loop's statements.
func (l *Loop) Scope() effects.Scope {
	scope := effects.Scope{Private: l.Top().Stmt, KeepLater: true, Ignored: l.Destructions()}
	ast.Inspect(syntax.LoopBody(l.Stmt), func(node ast.Node) bool {
		e, ok := node.(ast.Expr)
		if ok && l.IsElement(e) && l.Defs[identIn(e)] == nil {
			if address, isAddress := ast.Unparen(e).(*ast.UnaryExpr); isAddress {
				e = address.X
			}
			if l.UseOf(e) != syntax.Assigned || syntax.Is[*types.Struct](l.TypeOf(e)) {
				scope.Elements = append(scope.Elements, e)
			}
			return false
		}
		_, isClosure := node.(*ast.FuncLit)
		return !isClosure
	})
	return scope
}

func identIn(e ast.Expr) *ast.Ident {
	id, _ := e.(*ast.Ident)
	return id
}

// findOuter joins a loop over the rows of a grid to the loop over a row.
func (l *Loop) findOuter() {
	list, _ := l.Block(l.Labelled(l.Stmt))
	outer, ok := l.Parent(l.Parent(l.Labelled(l.Stmt))).(ast.Stmt)
	if !ok || syntax.LoopBody(outer) == nil || l.Limit != nil {
		return
	}
	around := Read(l.Program, outer)
	if around != nil && len(around.Body) == 1 && around.Body[0] == list[len(list)-1] && around.IsElement(l.Container) && around.Limit == nil && l.Form != OverList {
		l.Outer = around
	}
}

// Top returns the outermost loop of a grid's, or the loop itself.
func (l *Loop) Top() *Loop {
	if l.Outer != nil {
		return l.Outer.Top()
	}
	return l
}

// IsPaired reports whether the loop goes over the same container in each turn of another loop over objects.
func (l *Loop) IsPaired() bool {
	if l.Hook != nil {
		return false
	}
	stmt, _ := l.LoopAround(l.Top().Stmt).(ast.Stmt)
	if around := Read(l.Program, stmt); around == nil || len(around.Objects()) == 0 {
		return false
	}
	for id := range syntax.All[*ast.Ident](l.Top().Container) {
		if v := l.Var(id); v != nil && syntax.Within(stmt, v.Pos()) {
			return false
		}
	}
	return true
}

// Objects returns the game's struct types whose values the elements may be, or point to.
func (l *Loop) Objects() (named []*types.Named) {
	candidates := []types.Type{l.Element}
	switch {
	case l.Form == OverList || types.IsInterface(l.Element) && l.Element.Underlying().(*types.Interface).Empty():
		candidates = nil
		for assertion := range syntax.All[*ast.TypeAssertExpr](l.Stmt) {
			if l.IsSlot(assertion) && syntax.Is[*types.Pointer](l.TypeOf(assertion)) {
				candidates = append(candidates, l.TypeOf(assertion))
			}
		}
	case types.IsInterface(l.Element):
		candidates = slices.DeleteFunc(slices.Clone(l.Implementations(l.Element)), func(t types.Type) bool { return !syntax.Is[*types.Pointer](t) })
	case syntax.Is[*types.Map](l.TypeOf(l.Container)) && !syntax.Is[*types.Pointer](l.Element):
		return nil // a map's elements have no address
	}
	for _, t := range candidates {
		n, ok := syntax.Deref(t).(*types.Named)
		if !ok || !syntax.Is[*types.Struct](n) || l.Own(n.Obj().Pkg()) == nil || l.InTest(n.Obj().Pos()) || slices.Contains(named, n) {
			continue
		}
		if !types.IsInterface(l.Element) || l.Hook != nil || l.MayHold(l.Container, n) {
			named = append(named, n)
		}
	}
	return named
}

// Find returns the loops of the frame that go over objects, in source order.
func Find(p *effects.Program, depth func(ast.Node) int) (found []*Loop) {
	for _, pkg := range p.Packages {
		for stmt := range syntax.All[ast.Stmt](pkg.Syntax...) {
			if syntax.LoopBody(stmt) == nil || p.InTest(stmt.Pos()) || depth(stmt) < 0 {
				continue
			}
			if l := Read(p, stmt); l != nil && len(l.Objects()) > 0 {
				found = append(found, l)
			}
		}
		found = append(found, findHooks(p, pkg.Syntax)...)
	}
	return found
}
