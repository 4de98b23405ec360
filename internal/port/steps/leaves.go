package steps

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/syntax"
)

func (p *Planner) checkLoop(l *loops.Loop, upkeep []ast.Node) []*report.Blocker {
	scope := l.Scope()
	scope.Ignored = upkeep
	all := p.Of(scope, syntax.LoopBody(l.Stmt))
	why := l.VisitsEachOnce(all)
	if all.Unknown.Found() {
		why = append(why, p.Blocker(all.Unknown.Pos, "move that into a second loop", "the loop %s, which may read or change any object", all.Unknown.What))
	}
	return why
}

// checkLeaf returns why a leaf cannot be a function of components, or nil. It fills in the needs.
func (p *Planner) checkLeaf(b *builder, n *Node) *report.Blocker {
	const apart = "put that in a statement of its own, after the ones that only compute"
	f, e := n.Frame, n.effects
	for _, cause := range []effects.Cause{e.Ordered, e.Unknown} {
		if cause.Found() {
			return p.Blocker(n.Pos(), apart, "this %s%s, so its order matters", cause.What, p.at(cause.Pos, n))
		}
	}
	if i := slices.IndexFunc(n.Stmts, b.isUpkeep); i >= 0 {
		return p.Blocker(n.Stmts[i].Pos(), apart, "this also adds or removes elements")
	}
	if a, found := e.Find(func(a effects.Access) bool { return a.Write && !a.Own }); found {
		return p.Blocker(n.Pos(), apart, "this also %s%s", a, p.at(a.Pos, n))
	}
	for _, stmt := range n.Stmts {
		switch {
		case b.changesOuterLocal(f, stmt):
			return p.Blocker(stmt.Pos(), apart, "this also changes a variable that lasts longer than a turn")
		case len(p.Jumps(stmt)) > 0 && (!b.onlyEndsTurn(f, stmt) || n.End() != f.Body().List[len(f.Body().List)-1].End()):
			return p.Blocker(p.Jumps(stmt)[0].Pos(), "change the fields in one statement, and test them in another", "this may skip statements that keep their order")
		}
		for _, v := range b.declared(stmt) {
			if uses := p.Mentions(v); len(uses) > 0 && uses[len(uses)-1].Pos() > n.End() {
				return p.Blocker(stmt.Pos(), "keep it in a field, or work it out again there", "this shares %s with a statement that keeps its order", v.Name())
			}
		}
	}
	if pos := p.Recovers(n.Stmts[0]); pos.IsValid() {
		return p.Blocker(p.inGame(pos, n), "recover around something smaller than the update", "a panic in the update may be recovered from, and would leave other objects half done")
	}
	return p.findNeeds(n)
}

func (p *Planner) findNeeds(n *Node) *report.Blocker {
	s := &scanner{Planner: p, isElement: n.Frame.IsElement, t: n.Frame.Type, node: n, code: span{n.Pos(), n.End()}}
	for _, stmt := range n.Stmts {
		s.scan(stmt)
	}
	if n.Needs = s.Needs; s.why != nil {
		return s.why
	}
	for _, helper := range n.Helpers {
		if p.PackageAt(helper.Decl.Pos()) != p.PackageAt(n.Pos()) && !helper.Decl.Name.IsExported() {
			return p.Blocker(n.Pos(), "move this into a method of "+n.Frame.Type.Obj().Name(), "this calls into another package")
		}
	}
	for _, reads := range append([]*effects.Effects{n.effects}, n.reads...) {
		if x, y, found := p.Conflict(reads, n.effects, false); found {
			if x.Own {
				x = y
			}
			return p.Blocker(x.Pos, "read the others in a loop of its own first, and keep what this needs in a field", "this %s of other objects, which earlier turns have changed", x)
		}
	}
	if p.InPlace && !n.isThere() {
		return p.Blocker(n.Pos(), "test for nil first", "this copes with a nil %s, which a call on its components would not", n.Frame.Type.Obj().Name())
	}
	if p.InPlace {
		return nil
	}
	all := n.Needs
	for _, guard := range n.Under {
		if guard.onlyTestsNil() {
			continue
		}
		s := &scanner{Planner: p, isElement: guard.Frame.IsElement, t: n.Frame.Type, node: guard, code: guard.Cond}
		if s.scan(guard.Cond); s.why == nil && (len(s.Definitions)+len(s.Constants) > 0 || guard.Frame.Type == nil || !p.canStandIn(guard, n)) {
			s.refuse(guard.Pos(), "test only the object's own fields there", "a system could not repeat this test")
		}
		if guard.Needs = s.Needs; s.why != nil {
			return s.why
		}
		all.add(s.Needs)
	}
	if countGroups(all.Fields) > MaxComponents {
		return p.Blocker(n.Pos(), "cut it into smaller steps", "this uses more than %d components", MaxComponents)
	}
	if slices.ContainsFunc(all.Inputs, func(in *Input) bool { return in.Risky }) && (len(n.Under) > 0 || types.IsInterface(n.Frame.Loop.Element) || n.Frame.Loop.Outer != nil || n.Frame.Loop.Limit != nil || n.Frame.Loop.Hook != nil) {
		return p.Blocker(n.Pos(), "work out the call's arguments before the loop", "working out an argument for this may panic, and not every turn does so")
	}
	return p.Refuse(n.Frame.Loop, n.Frame.Type, p.PackageAt(n.Pos()), all)
}

// canStandIn reports whether a guard's condition means the same in the package of a leaf.
func (p *Planner) canStandIn(guard, n *Node) bool {
	if p.PackageAt(guard.Pos()) == p.PackageAt(n.Pos()) {
		return true
	}
	for id := range syntax.All[*ast.Ident](guard.Cond) {
		if obj := p.Uses[id]; obj != nil && obj.Pkg() == p.PackageAt(guard.Pos()) && !guard.Frame.IsElement(id) {
			return false
		}
	}
	return true
}

// NilTest returns the test by which a guard or a branch first skips nil elements, or nil. Those have no entities.
func (n *Node) NilTest() *ast.BinaryExpr {
	joins, skips := token.LAND, token.NEQ
	if n.Kind == Guard {
		joins, skips = token.LOR, token.EQL
	}
	test, _ := n.Cond.(*ast.BinaryExpr)
	for test != nil && test.Op == joins {
		test, _ = test.X.(*ast.BinaryExpr)
	}
	if test == nil || test.Op != skips || !n.Frame.IsElement(comparedWithNil(n.Frame.Loop.Index, test)) {
		return nil
	}
	return test
}

func (n *Node) onlyTestsNil() bool { return n.NilTest() != nil && n.NilTest() == n.Cond }
