// Package steps cuts a loop's body into steps, and works out which of them can run as systems ahead of the
// loop. A step is a run of statements that only computes the next state of its own element:
//
//	for _, r := range g.rain {            move, for all the drops
//		r.x += r.vx                       for _, r := range g.rain {
//		r.y += r.vy                =>         if r.y > 90 { r.x = rand.Float64() }
//		if r.y > 90 { r.x = rand.Float64() }  }
//	}
//
// That is loop distribution. It is right if no dependence leads from what stays to a step, within a turn or across turns.
package steps

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/syntax"
)

// maxDepth bounds the calls that are opened inside one another.
const maxDepth = 4

// A builder makes the tree of one loop.
type builder struct {
	*effects.Program
	loop   *loops.Loop
	ported func(*types.Named) bool
	upkeep []ast.Node
	// keepsGuards cuts the statements after a guard into steps, even if they change what it tests.
	keepsGuards bool
	// hidden is a call through the elements' interface that could not be opened.
	hidden *ast.CallExpr
	// nodes lists the tree in the order of a turn.
	nodes []*Node
}

func (b *builder) root() *Frame {
	f := &Frame{Loop: b.loop, scope: b.loop.Scope()}
	if objects := b.loop.Objects(); len(objects) == 1 && (!types.IsInterface(b.loop.Element) || b.loop.Form == loops.OverList) {
		f.Type = objects[0]
	}
	b.upkeep = b.loop.Upkeep()
	if b.loop.Copy != nil {
		b.nodes = append(b.nodes, &Node{Stmts: []ast.Stmt{b.loop.Stmt}, Frame: f, effects: b.copied(f.Type)})
	}
	f.Nodes = b.block(f, b.loop.Body, nil, nil)
	return f
}

// copied returns the reads by which a loop's variable gets a copy of the element, as far as the body can tell.
func (b *builder) copied(t *types.Named) *effects.Effects {
	reads := &effects.Effects{}
	for _, id := range b.Mentions(b.loop.Copy) {
		place := b.TypePlace(t)
		if sel, ok := b.Parent(id).(*ast.SelectorExpr); ok && b.Var(sel) != nil {
			place = b.FieldPlace(t, syntax.Struct(t).Field(b.Selections[sel].Index()[0]))
		}
		reads.Accesses = append(reads.Accesses, effects.Access{Place: place, Own: true, Pos: b.loop.Stmt.Pos()})
	}
	return reads
}

func asNodes(stmts []ast.Stmt) []ast.Node {
	nodes := make([]ast.Node, len(stmts))
	for i, stmt := range stmts {
		nodes[i] = stmt
	}
	return nodes
}

func (b *builder) of(f *Frame, stmts ...ast.Stmt) *effects.Effects {
	all := b.Of(f.scope, asNodes(stmts)...)
	// Upkeep moves structs that the systems have finished with, and touches no other's values.
	all.Accesses = slices.DeleteFunc(all.Accesses, func(a effects.Access) bool {
		return !a.Own && a.Place.Parent == nil && types.Identical(a.Place.Type, b.loop.Element) && syntax.Is[*types.Struct](b.loop.Element) &&
			slices.ContainsFunc(b.upkeep, func(n ast.Node) bool { return syntax.Within(n, a.Pos) })
	})
	return all
}

// computes reports whether code writes nothing but its own element, and its order does not matter.
func computes(e *effects.Effects) bool {
	_, writes := e.Find(func(a effects.Access) bool { return a.Write && !a.Own })
	return !writes && !e.Ordered.Found() && !e.Unknown.Found()
}

func writesOwn(e *effects.Effects) bool {
	_, writes := e.Find(func(a effects.Access) bool { return a.Write && a.Own })
	return writes
}

func (b *builder) block(f *Frame, stmts []ast.Stmt, parent *Node, under []*Node) (nodes []*Node) {
	each := make([]*effects.Effects, len(stmts))
	pureUntil := make([]int, len(stmts)+1) // the end of the run of statements that only compute
	pureUntil[len(stmts)] = len(stmts)
	for i, stmt := range slices.Backward(stmts) {
		each[i], pureUntil[i] = b.of(f, stmt), i
		if computes(each[i]) && !b.isUpkeep(stmt) && !b.changesOuterLocal(f, stmt) {
			pureUntil[i] = pureUntil[i+1]
		}
	}
	for i := 0; i < len(stmts); {
		end := b.leafEnd(f, stmts, i, each, pureUntil[i], parent == nil || parent.Kind == Call)
		n := &Node{Stmts: stmts[i:end], Frame: f, parent: parent, Under: under, effects: each[i]}
		nodes, b.nodes = append(nodes, n), append(b.nodes, n)
		if end > i+1 {
			n.effects = b.of(f, n.Stmts...)
		} else {
			b.classify(n, pureUntil[i] > i, end < len(stmts))
		}
		if n.Kind == Guard || n.endsTurn {
			under = append(slices.Clip(under), n)
		}
		i = end
	}
	return nodes
}

func (b *builder) isUpkeep(stmt ast.Stmt) bool {
	return slices.ContainsFunc(b.upkeep, func(n ast.Node) bool { return syntax.Within(stmt, n.Pos()) })
}

// changesOuterLocal reports whether stmt changes a variable that lasts longer than a turn, or is a parameter.
func (b *builder) changesOuterLocal(f *Frame, stmt ast.Node) bool {
	for id := range syntax.All[*ast.Ident](stmt) {
		if v := b.Var(id); syntax.IsLocal(v) && !syntax.Within(f.Body(), v.Pos()) && b.UseOf(id) != syntax.Read && !f.IsElement(id) && !f.IsElement(b.Parent(id)) {
			return true
		}
	}
	return false
}

// leafEnd returns the end of the statements that have to stay with the one at i, if they all only compute: those
// that share its variables, and those that it may skip.
func (b *builder) leafEnd(f *Frame, stmts []ast.Stmt, i int, each []*effects.Effects, pureUntil int, isTop bool) int {
	end := i + 1
	for at := i; at < end && end <= pureUntil; at++ {
		for _, v := range b.declared(stmts[at]) {
			for _, id := range b.Mentions(v) {
				end = max(end, 1+slices.IndexFunc(stmts, func(s ast.Stmt) bool { return syntax.Within(s, id.Pos()) }))
			}
		}
		if len(b.Jumps(stmts[at])) == 0 || !isTop {
			continue
		}
		isRepeatable := at == i && b.guardOf(f, stmts[at], each[at]) != nil && !slices.ContainsFunc(each[at+1:], func(later *effects.Effects) bool {
			_, _, found := b.Conflict(each[at], later, true)
			return found && !b.keepsGuards
		})
		if !isRepeatable {
			end = len(stmts)
		}
	}
	if end > pureUntil || slices.ContainsFunc(stmts[i:end], func(s ast.Stmt) bool { return !b.onlyEndsTurn(f, s) }) {
		return i + 1
	}
	return end
}

// declared returns the variables and constants that a statement declares for those after it.
func (b *builder) declared(stmt ast.Stmt) (objects []types.Object) {
	switch stmt.(type) {
	case *ast.AssignStmt, *ast.DeclStmt:
		for id := range syntax.All[*ast.Ident](stmt) {
			if obj := b.Defs[id]; obj != nil && id.Name != "_" && b.FuncAround(id) == b.FuncAround(stmt) {
				objects = append(objects, obj)
			}
		}
	}
	return objects
}

// onlyEndsTurn reports whether each jump in stmt does no more than end the frame's work on its element.
func (b *builder) onlyEndsTurn(f *Frame, stmt ast.Stmt) bool {
	return !slices.ContainsFunc(b.Jumps(stmt), func(jump ast.Stmt) bool {
		if f.Decl == nil {
			return !b.loop.GoesOn(jump)
		}
		ret, ok := jump.(*ast.ReturnStmt)
		return !ok || f.Decl.Type.Results != nil && (len(ret.Results) != 1 || !b.Types[ret.Results[0]].IsNil() || !b.AlwaysNil(f.Call.CallExpr))
	})
}

// guardOf returns the condition of a statement such as `if !b.alive { continue }`, or nil.
func (b *builder) guardOf(f *Frame, stmt ast.Stmt, e *effects.Effects) ast.Expr {
	check, ok := stmt.(*ast.IfStmt)
	if !ok || check.Init != nil || check.Else != nil || len(check.Body.List) != 1 || !e.Pure() {
		return nil
	}
	if b.leavesFrame(f, check.Body.List[0]) {
		return check.Cond
	}
	return nil
}

// leavesFrame reports whether a statement is a function's return, or a loop's continue.
func (b *builder) leavesFrame(f *Frame, stmt ast.Stmt) bool {
	_, returns := stmt.(*ast.ReturnStmt)
	return f.Decl != nil && returns || f.Decl == nil && b.loop.GoesOn(stmt)
}

// isExit reports whether the rest of a frame runs only if a test fails, as after `if p.life <= 0 { burst(p); continue }`.
func (b *builder) isExit(f *Frame, check *ast.IfStmt) bool {
	if check.Else != nil || len(check.Body.List) == 0 || (&Node{Kind: Branch, Cond: check.Cond, Frame: f}).NilTest() != nil {
		return false
	}
	ways := append(b.Jumps(check.Body), check.Body.List[len(check.Body.List)-1])
	return !slices.ContainsFunc(ways, func(way ast.Stmt) bool { return !b.leavesFrame(f, way) }) && !b.changesOuterLocal(f, check.Cond)
}

func (b *builder) classify(n *Node, onlyComputes, isFollowed bool) {
	stmt, f := n.Stmts[0], n.Frame
	check, _ := stmt.(*ast.IfStmt)
	hasPureTest := check != nil && check.Init == nil && b.Of(f.scope, check.Cond).Pure()
	isExit := hasPureTest && isFollowed && b.isExit(f, check)
	switch {
	case b.guardOf(f, stmt, n.effects) != nil && !b.changesOuterLocal(f, stmt):
		n.Kind, n.Cond = Guard, check.Cond
	case b.isDefinition(stmt, n.effects):
		n.Kind = Definition
	case !isExit && (!onlyComputes || len(b.Jumps(stmt)) > 0 || check == nil && b.countElements(f, stmt) == 1) && b.open(n):
	case hasPureTest && (!onlyComputes || isExit || check.Else == nil && b.wrapsTurn(f, check)):
		n.Kind, n.Cond, n.effects, n.endsTurn = Branch, check.Cond, b.Of(f.scope, check.Cond), isExit
		n.Children = b.block(f, check.Body.List, n, append(slices.Clip(n.Under), n))
		if check.Else != nil {
			n.otherwise = &Node{Stmts: []ast.Stmt{check.Else}, Frame: f, parent: n, Under: n.Under, effects: b.of(f, check.Else), isElse: true}
			b.nodes = append(b.nodes, n.otherwise)
		}
	}
}

func (b *builder) countElements(f *Frame, stmt ast.Stmt) (n int) {
	for _, e := range f.scope.Elements {
		if syntax.Within(stmt, e.Pos()) {
			n++
		}
	}
	return n
}

// wrapsTurn reports whether an if statement is all of a loop's body or tests for nil. What is in it is then cut
// into steps, even if it could be one.
func (b *builder) wrapsTurn(f *Frame, check *ast.IfStmt) bool {
	return f.Decl == nil && len(b.loop.Body) == 1 && b.loop.Body[0] == check && !b.changesTested(f, check) || (&Node{Kind: Branch, Cond: check.Cond, Frame: f}).NilTest() != nil
}

func (b *builder) changesTested(f *Frame, check *ast.IfStmt) bool {
	_, _, found := b.Conflict(b.Of(f.scope, check.Cond), b.Of(f.scope, check.Body), true)
	return found
}

// comparedWithNil returns x for x == nil or x != nil, and otherwise nil.
func comparedWithNil(ix *syntax.Index, e ast.Expr) ast.Expr {
	if test, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && ix.Types[test.Y].IsNil() {
		return test.X
	}
	return nil
}

// isDefinition reports whether stmt only declares values that never change, and are the same if worked out again.
func (b *builder) isDefinition(stmt ast.Stmt, e *effects.Effects) bool {
	declared := b.declared(stmt)
	if assignment, ok := stmt.(*ast.AssignStmt); ok && slices.ContainsFunc(assignment.Lhs, func(left ast.Expr) bool {
		id, ok := left.(*ast.Ident)
		return !ok || b.Uses[id] != nil
	}) {
		return false
	}
	allocates := syntax.Has[*ast.CallExpr](stmt) || syntax.Has[*ast.CompositeLit](stmt) || syntax.Has[*ast.FuncLit](stmt)
	return len(declared) > 0 && e.Pure() && !slices.ContainsFunc(declared, func(obj types.Object) bool {
		v, isVariable := obj.(*types.Var)
		_, isConstant := obj.(*types.Const)
		return !isConstant && (!isVariable || v.IsField() || b.Changes(v, nil) != nil || allocates && !syntax.IsPlain(v.Type()))
	})
}

// leadingCall returns the call that a statement begins with, and whether the statement does nothing else.
func (b *builder) leadingCall(stmt ast.Stmt) (call *ast.CallExpr, bare bool) {
	var e ast.Expr
	switch s := stmt.(type) {
	case *ast.ExprStmt:
		e, bare = s.X, true
	case *ast.AssignStmt:
		if len(s.Rhs) == 1 && !slices.ContainsFunc(s.Lhs, func(left ast.Expr) bool { _, ok := left.(*ast.Ident); return !ok }) {
			e = s.Rhs[0]
		}
	case *ast.IfStmt:
		if s.Init != nil {
			call, _ = b.leadingCall(s.Init)
			return call, call != nil && loops.NilChecked(b.Program, s) == call && len(b.declared(s.Init)) > 0
		}
		if e = ast.Unparen(s.Cond); isNot(e) {
			e = e.(*ast.UnaryExpr).X
		}
	}
	call, _ = ast.Unparen(e).(*ast.CallExpr)
	return call, bare
}

func isNot(e ast.Expr) bool {
	unary, ok := e.(*ast.UnaryExpr)
	return ok && unary.Op == token.NOT
}

// A span is a stretch of source.
type span struct{ from, to token.Pos }

func (s span) Pos() token.Pos { return s.from }
func (s span) End() token.Pos { return s.to }

// open makes a Call of a statement that begins by giving the element to the game's own functions.
func (b *builder) open(n *Node) bool {
	call, bare := b.leadingCall(n.Stmts[0])
	if call == nil || call.Ellipsis.IsValid() || n.Frame.depth() >= maxDepth {
		return false
	}
	arguments := b.Arguments(call)
	at := slices.IndexFunc(arguments, func(e ast.Expr) bool { return n.Frame.IsElement(e) })
	targets, all := b.Targets(call)
	if at == 0 && !all && n.Frame.Type == nil {
		b.hidden = call
	}
	if callee := b.Callee(call); at < 0 || !all || len(targets) == 0 || callee == nil || len(syntax.Parameters(callee)) != len(arguments) {
		return false
	}
	isDynamic := types.IsInterface(b.TypeOf(arguments[at]))
	if isDynamic && (at > 0 || len(arguments) == len(call.Args)) || !isDynamic && (targets[0] != b.Callee(call).Origin() || b.elementType(targets[0], at, n.Frame) == nil) {
		return false
	}
	n.Kind, n.CallExpr, n.bare = Call, call, bare
	scope := n.Frame.scope
	scope.Ignored = []ast.Node{span{call.Lparen, call.Lparen + 1}}
	n.effects = b.Of(scope, call)
	scope.Ignored = append(b.loop.Destructions(), call)
	if n.after = b.Of(scope, n.Stmts[0]); bare {
		n.after = &effects.Effects{}
	}
	for _, target := range targets {
		f := &Frame{Loop: b.loop, Decl: b.Decl(target), Call: n, Type: b.elementType(target, at, n.Frame)}
		f.scope.Private = f.Decl
		if param := syntax.Parameters(target)[at]; syntax.Is[*types.Pointer](param.Type()) && b.Changes(param, nil) == nil {
			f.Element = param
			for _, id := range b.Mentions(param) {
				f.scope.Elements = append(f.scope.Elements, id)
			}
		} else { // a copy of the element is made for it, or it may come to be another
			n.effects.Accesses = append(n.effects.Accesses, effects.Access{Place: b.TypePlace(syntax.Deref(param.Type())), Own: true, Pos: call.Pos()})
		}
		n.Frames = append(n.Frames, f)
		f.Nodes = b.block(f, f.Decl.Body.List, n, n.Under)
	}
	b.nodes = append(b.nodes, &Node{Stmts: n.Stmts, Frame: n.Frame, parent: n, effects: n.after})
	return true
}

// elementType returns the type of the elements that a function is given, if its statements may be lifted.
func (b *builder) elementType(fn *types.Func, at int, from *Frame) *types.Named {
	param, decl := syntax.Parameters(fn)[at], b.Decl(fn)
	t, _ := syntax.Deref(param.Type()).(*types.Named)
	if t == nil || !b.ported(t) || from.Type != nil && from.Type != t || !syntax.Is[*types.Pointer](param.Type()) || b.Changes(param, nil) != nil ||
		syntax.IsGeneric(fn) || fn.Signature().Variadic() || !b.Editable(decl.Pos()) || !b.InEveryBuild(decl.Pos()) || syntax.Has[*ast.LabeledStmt](decl) {
		return nil
	}
	for outer := from; outer.Call != nil; outer = outer.Call.Frame {
		if outer.Decl == decl {
			return nil
		}
	}
	// A type that embeds this one has the method too, and would lose what is lifted.
	if from.Type == nil && slices.ContainsFunc(b.Implementations(b.loop.Element), func(other types.Type) bool {
		method, _, _ := types.LookupFieldOrMethod(other, false, fn.Pkg(), fn.Name())
		return method == fn && syntax.Deref(other) != t
	}) {
		return nil
	}
	return t
}
