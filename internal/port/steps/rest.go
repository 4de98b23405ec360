package steps

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/molt/molt/internal/syntax"
)

// Stays reports whether a node is still needed where it stands, once the lifted leaves are gone.
func (n *Node) Stays() bool {
	switch n.Kind {
	case Definition:
		return len(n.StillUsed()) > 0
	case Guard:
		_, after := n.siblings()
		return !n.isIdle() || slices.ContainsFunc(after, (*Node).Stays) || n.parent != nil && n.parent.Kind == Branch
	case Branch:
		return len(n.Children) == 0 || n.otherwise != nil || slices.ContainsFunc(n.Children, (*Node).Stays)
	case Call:
		return !n.bare || !n.effects.Pure() || !n.HasLifted() || slices.ContainsFunc(n.Frames, (*Frame).Stays)
	}
	return !n.Lifted && !n.isIdle()
}

// Stays reports whether anything is left of a frame.
func (f *Frame) Stays() bool { return slices.ContainsFunc(f.Nodes, (*Node).Stays) }

// isIdle reports whether a leaf or a guard at the top of a frame does no more than end it.
func (n *Node) isIdle() bool {
	stmt, l := n.Stmts[0], n.Frame.Loop
	if n.Kind == Guard {
		stmt = stmt.(*ast.IfStmt).Body.List[0]
	} else if _, after := n.siblings(); len(after) > 0 || len(n.Stmts) > 1 || !slices.Contains(n.Frame.Nodes, n) {
		return false
	}
	ret, ok := stmt.(*ast.ReturnStmt)
	if !ok || n.Frame.Decl == nil {
		return n.Kind == Guard || stmt == l.StoreBack
	}
	return len(ret.Results) == 0 && n.Frame.Decl.Type.Results == nil || len(ret.Results) == 1 && l.Types[ret.Results[0]].IsNil() && l.AlwaysNil(n.Frame.Call.CallExpr)
}

func (n *Node) siblings() (before, after []*Node) {
	list := n.Frame.Nodes
	if n.parent != nil && n.parent.Kind == Branch {
		list = n.parent.Children
	}
	if at := slices.Index(list, n); at >= 0 {
		return list[:at], list[at+1:]
	}
	return nil, nil
}

// StillUsed returns what a definition declares that is used by code that stays, or was never used by any that is lifted.
func (n *Node) StillUsed() (used []types.Object) {
	ix := n.Frame.Loop.Index
	_, after := n.siblings()
	for id := range syntax.All[*ast.Ident](n.Stmts[0]) {
		obj := ix.Defs[id]
		if obj != nil && (len(ix.Mentions(obj)) == 0 || slices.ContainsFunc(ix.Mentions(obj), func(use *ast.Ident) bool { return keepsMention(after, use.Pos()) })) {
			used = append(used, obj)
		}
	}
	return used
}

// keepsMention reports whether the code at pos, among the nodes, stays.
func keepsMention(nodes []*Node, pos token.Pos) bool {
	for _, n := range nodes {
		if !syntax.Within(n, pos) {
			continue
		}
		if n.isInChildren(pos) {
			return keepsMention(n.Children, pos)
		}
		if n.Kind == Definition {
			used := n.StillUsed()
			return slices.ContainsFunc(n.declaredBy(pos), func(obj types.Object) bool { return slices.Contains(used, obj) })
		}
		return n.Stays()
	}
	return true
}

func (n *Node) isInChildren(pos token.Pos) bool {
	return n.Kind == Branch && syntax.Within(n.Stmts[0].(*ast.IfStmt).Body, pos)
}

// HasLifted reports whether a node is lifted, or anything in it.
func (n *Node) HasLifted() bool {
	return n.Lifted || slices.ContainsFunc(n.Children, (*Node).HasLifted) || slices.ContainsFunc(n.Frames, (*Frame).HasLifted)
}

// HasLifted reports whether anything in a frame is lifted.
func (f *Frame) HasLifted() bool { return slices.ContainsFunc(f.Nodes, (*Node).HasLifted) }

// A Fate is what becomes of a function that statements are lifted from.
type Fate int

// The fates.
const (
	// Cut: only the loops call it, and it keeps what is left.
	Cut Fate = iota + 1
	// Kept: it has other callers, and goes on doing everything by calling the pure functions. The loops do not need it.
	Kept
	// Parted: it has other callers, and its end becomes a function of its own, for the loops.
	Parted
)

// settleFunctions decides the fates. It pins the statements that no fate allows for, and reports whether there were any.
func (p *Planner) settleFunctions() (pinned bool) {
	p.Fates = map[*ast.FuncDecl]Fate{}
	byDecl := map[*ast.FuncDecl][]*Frame{}
	var order []*ast.FuncDecl
	before := len(p.pinned)
	for _, pass := range p.Passes {
		for _, n := range pass.nodes {
			for _, f := range n.Frames {
				if f.HasLifted() {
					order, byDecl[f.Decl] = union(order, []*ast.FuncDecl{f.Decl}), append(byDecl[f.Decl], f)
				}
			}
			if pass.ByTurns && n.Lifted && slices.ContainsFunc(n.Inputs, func(in *Input) bool { return in.Risky }) {
				p.pin(n, n.Pos(), "work out the call's arguments before the loop", "working out an argument for this may panic")
			}
			if l := pass.Loop; pass.ByTurns && n.Lifted && l.Held != nil && syntax.Is[*types.Struct](l.Held.Type()) {
				p.pin(n, n.Pos(), "change the element in place", "this changes a copy of an element that the loop may visit twice")
			}
		}
		p.pinNested(pass)
	}
	for range maxDepth { // a function's fate depends on its callers'
		for _, decl := range order {
			p.Fates[decl] = p.fate(decl, byDecl[decl])
		}
	}
	return len(p.pinned) > before
}

// pinNested keeps a loop that systems replace out of another's steps, and one function from being two steps of a turn.
func (p *Planner) pinNested(pass *Pass) {
	seen := map[ast.Stmt]bool{}
	for _, n := range pass.nodes {
		if n.Lifted && seen[n.Stmts[0]] {
			p.pin(n, n.Pos(), "call it once, or from two loops", "this runs twice in a turn")
		}
		seen[n.Stmts[0]] = seen[n.Stmts[0]] || n.Lifted
	}
}

func (p *Planner) pin(n *Node, pos token.Pos, remedy, reason string, args ...any) {
	if n.Lifted && p.pinned[n.Stmts[0]] == nil {
		p.pinned[n.Stmts[0]] = p.Blocker(pos, remedy, reason, args...)
	}
	for _, inner := range n.inner() {
		p.pin(inner, pos, remedy, reason, args...)
	}
}

func (n *Node) inner() []*Node {
	nodes := n.Children
	for _, f := range n.Frames {
		nodes = slices.Concat(nodes, f.Nodes)
	}
	return nodes
}

func liftedIn(nodes []*Node) (leaves []*Node) {
	for _, n := range nodes {
		if leaves = append(leaves, liftedIn(n.inner())...); n.Lifted {
			leaves = append(leaves, n)
		}
	}
	return leaves
}

func (p *Planner) fate(decl *ast.FuncDecl, frames []*Frame) Fate {
	if p.InPlace {
		return Kept
	}
	name := decl.Name.Name
	for _, f := range frames {
		for _, n := range liftedIn(f.Nodes) {
			for _, other := range frames {
				if !slices.ContainsFunc(liftedIn(other.Nodes), func(twin *Node) bool { return twin.isLike(n) }) {
					p.pin(n, other.Call.Pos(), "give that loop a method of its own", "this loop calls %s too, and has to keep line %s in order", name, p.line(n))
				}
			}
		}
	}
	other := p.otherCaller(decl, frames)
	if !other.IsValid() {
		return Cut
	}
	remedy := "give that caller a method of its own"
	fate := Kept
	for _, f := range frames {
		for _, n := range liftedIn(f.Nodes) {
			if !n.isThere() {
				p.pin(n, p.inGame(other, n), remedy, "%s is also called from here, and copes with a nil %s", name, f.Type.Obj().Name())
			}
		}
		switch {
		case !f.Call.Stays():
		case f.IsDynamic() || p.Fates[f.Call.Frame.Decl] > Cut || !isPlainCall(p.Index, f):
			for _, n := range f.Nodes {
				p.pin(n, p.inGame(other, n), remedy, "%s is also called from here, and has to go on doing everything", name)
			}
		default:
			fate = Parted
		}
	}
	if fate == Parted {
		for _, f := range frames {
			first := f.FirstStaying()
			for _, n := range f.Nodes[first:] {
				p.pin(n, p.inGame(other, n), remedy+", or move line "+p.line(n)+" to its top", "%s is also called from here, so only its first statements can be lifted", name)
			}
		}
	}
	return fate
}

// isLike reports whether two loops' nodes can be one function.
func (n *Node) isLike(other *Node) bool {
	return n.Pos() == other.Pos() && n.End() == other.End() && slices.EqualFunc(n.Inputs, other.Inputs, func(a, b *Input) bool { return a.Expr == b.Expr })
}

// isPlainCall reports whether a function can be parted: it has no named results, and defers nothing.
func isPlainCall(ix *syntax.Index, f *Frame) bool {
	results := ix.Func(f.Decl).Signature().Results()
	return !syntax.Has[*ast.DeferStmt](f.Decl) && (results.Len() == 0 || results.At(0).Name() == "")
}

// FirstStaying returns the index of the first node that stays, or their number.
func (f *Frame) FirstStaying() int {
	if at := slices.IndexFunc(f.Nodes, (*Node).Stays); at >= 0 {
		return at
	}
	return len(f.Nodes)
}

// otherCaller returns a call of a function that still needs all of it.
func (p *Planner) otherCaller(decl *ast.FuncDecl, frames []*Frame) token.Pos {
	calls := p.Callers(p.Func(decl))
	for _, id := range p.Mentions(p.Func(decl)) {
		if call := p.CallAt(id); call != nil {
			calls = append(calls, call.Lparen)
		} else {
			calls = append(calls, id.Pos())
		}
	}
	for _, pos := range calls {
		if !slices.ContainsFunc(frames, func(f *Frame) bool { return f.Call.CallExpr.Lparen == pos }) {
			return pos
		}
	}
	for _, f := range frames {
		if outer := f.Call.Frame.Decl; p.Fates[outer] > Cut {
			return outer.Pos()
		}
	}
	return token.NoPos
}

func (p *Planner) line(n *Node) string { return strconv.Itoa(p.Position(n.Pos()).Line) }

// at returns " at file:line" for a position outside a node.
func (p *Planner) at(pos token.Pos, n *Node) string {
	if p.Position(pos) == p.Position(n.Pos()) || !pos.IsValid() {
		return ""
	}
	return " at " + p.Position(pos).String()
}

// inGame returns pos, or the node's if that lies in a library.
func (p *Planner) inGame(pos token.Pos, n *Node) token.Pos {
	if p.Source(p.Filename(pos)) == nil {
		return n.Pos()
	}
	return pos
}
