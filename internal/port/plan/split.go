package plan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/fusion"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/passes"
	"github.com/molt/molt/internal/port/report"
)

// longestRun bounds the search for a run, which tries every start and end.
const longestRun = 64

// isSplit reports whether the game calls a pure function on a component that only this type has.
func (d *draft) isSplit() bool {
	return slices.ContainsFunc(d.ready(), func(n *Node) bool {
		return n.Ready.Get != nil || len(d.planner.survey.Of(n.Ready.Component).Embedders) == 1
	})
}

// split turns runs of pure statements into functions that are called where the statements stood.
func (d *draft) split(opts Options) {
	if d.reuse {
		d.Outcome, d.Earlier = report.Split, true
		d.Components = []*Component{{Fields: []int{d.ready()[0].Ready.Field}, Existing: d.ready()[0].Ready}}
	}
	for _, t := range d.trees {
		if d.reuse || len(d.Runs) > 0 && !opts.SplitOnly {
			break
		}
		t = d.planner.buildTree(t.pass, d.rules)
		t.ties = t.floatTies()
		run := t.bestRun()
		if run == nil || slices.ContainsFunc(d.Runs, func(f *Function) bool {
			return f.Unit.Body == run[0].Unit.Body || spanOfRun(f.Nodes).holds(run[0].Stmt.Pos())
		}) {
			continue
		}
		for _, n := range flatten(run) {
			n.Phases = Pure
		}
		// A function for a counter, or for a small part of the work or beside a struct that cannot change, is no gain unless it is asked for.
		lifted, _ := t.score()
		isStep := t.steps(Pure) && t.isMostlyLifted()
		asked := opts.SplitOnly || opts.Link || opts.Named
		if len(d.Runs) > 0 && !isStep || !asked && (!isStep || d.mirror || t.pass.Dynamic() || t.isNested() || t.pass != d.trees[0].pass || lifted < 2 && t.onlyCounts(t.in(Pure))) {
			continue
		}
		f := &Function{Unit: run[0].Unit, Nodes: run}
		t.findInputs(f, spanOfRun(run), true, true)
		d.add(t, f)
		d.Runs, d.Outcome = append(d.Runs, f), report.Split
	}
	if opts.SplitOnly {
		d.describe(nil)
	}
	if d.Outcome == report.Refused && len(d.Blockers) == 0 {
		d.Blockers = append(d.Blockers, *d.whyNoRun())
	}
	if opts.Link && d.Outcome == report.Split {
		d.link()
	}
}

func (d *draft) whyNoRun() *report.Blocker {
	t := d.trees[0]
	for _, n := range t.nodes {
		if n.stores() > 0 && n.impure != nil {
			return n.impure
		}
	}
	return t.blocker(t.pass.Stmt.Pos(), "no run of its statements works out the "+d.Type.Obj().Name()+"'s fields on its own", "gather the statements that do, and keep products with their sums")
}

// link tracks the container of the main pass, for systems written by hand.
func (d *draft) link() {
	for _, t := range d.trees {
		why := t.checkContext()
		if why == nil && (!t.header().Pure() || t.mayBeMissing() || t.pass.Kind == passes.Batch) {
			why = t.blocker(t.pass.Stmt.Pos(), "the container cannot be looked at before the loop", "store it in a variable")
		}
		if why == nil {
			d.Links, d.Earlier = []*passes.Pass{t.pass}, false
			return
		}
		d.Blockers = append(slices.Clip(d.Blockers), *why)
	}
}

func spanOfRun(run []*Node) span { return span{run[0].Stmt.Pos(), run[len(run)-1].Stmt.End()} }

func flatten(nodes []*Node) (all []*Node) {
	for _, n := range nodes {
		all = slices.Concat(all, []*Node{n}, flatten(n.Then), flatten(n.Else))
	}
	return all
}

// bestRun returns the run of neighbouring statements with the most stores that can be a function.
func (t *tree) bestRun() (best []*Node) {
	most := 0
	var search func(list []*Node)
	search = func(list []*Node) {
		for i, n := range list {
			search(n.Then)
			search(n.Else)
			stores := 0
			for j := i; j < min(len(list), i+longestRun) && t.isMovable(list[j]); j++ {
				for _, inner := range flatten(list[j : j+1]) {
					stores += inner.stores()
				}
				if stores > most && t.isFunction(list[i:j+1]) {
					best, most = list[i:j+1], stores
				}
			}
		}
	}
	for _, u := range t.units {
		search(u.Nodes)
	}
	return best
}

func (t *tree) isMovable(n *Node) bool {
	return n.Kind != Exit && !slices.ContainsFunc(flatten([]*Node{n}), func(n *Node) bool {
		guard, _ := n.Stmt.(*ast.IfStmt)
		return n.impure != nil || n.Kind == Call || n.Kind == Alias || n.NilTest != nil || guard != nil && guard.Init != nil && t.isAlias(n.Unit, guard.Init)
	})
}

// isFunction reports whether a call can stand in for the run.
func (t *tree) isFunction(run []*Node) bool {
	u, scope, nodes := run[0].Unit, spanOfRun(run), flatten(run)
	var stmts []ast.Node
	var list []ast.Stmt
	for _, n := range run {
		stmts, list = append(stmts, n.Stmt), append(list, n.Stmt)
		if len(t.ExitsIn(n.Stmt)) > 0 && !t.endsUnit(run) {
			return false
		}
	}
	set := t.Of(u.Scope, stmts...)
	if !load.CanImport(t.packageOf(u).Path(), t.pass.Type.Obj().Pkg().Path()) {
		return false
	}
	if !t.follows(u, list) || t.mayRecover(u, stmts) || t.Conflict(own(set), outside(set), effects.OtherElement) != nil {
		return false
	}
	if set.Find(func(e effects.Effect) bool {
		return e.Base == effects.Variable && e.Mode != effects.Read && !scope.holds(e.Var.Pos())
	}) != nil {
		return false
	}
	for _, n := range nodes {
		inlined := func(v *types.Var) bool {
			return u.Argument(v) != nil && t.fusion.Inlining(u.Site.Call) == fusion.Always
		}
		if t.addedProduct(n, scope, inlined) != nil {
			return false
		}
	}
	crosses := func(tie tie) bool {
		return slices.Contains(nodes, tie.store) != slices.Contains(nodes, tie.sum) || tie.store.order < nodes[0].order && nodes[0].order < tie.sum.order
	}
	return !slices.ContainsFunc(t.ties, crosses) && (!t.mirror || !t.forwards(nodes)) && t.hasOwnNames(u, stmts, scope)
}

// mayRecover reports whether the game may carry on after a panic in the statements. A function would
// then lose what it had stored in its copy of the component.
func (t *tree) mayRecover(u *Unit, stmts []ast.Node) bool {
	if !t.recovering.Root(t.Enclosing(stmts[0]), stmts[0].Pos()).IsValid() {
		return false
	}
	return slices.ContainsFunc(stmts, func(stmt ast.Node) bool {
		return t.mayPanicIn(stmt, u.Scope.IsOwn)
	})
}

func own(set *effects.Set) *effects.Set {
	part := &effects.Set{}
	part.Merge(set, func(e effects.Effect) bool { return e.Base == effects.Own })
	return part
}

// endsUnit reports whether leaving the run early comes to the same as leaving the unit.
func (t *tree) endsUnit(run []*Node) bool {
	u := run[0].Unit
	if u.Method != nil && u.Method.Signature.Results().Len() > 0 && !u.AlwaysNil {
		return false
	}
	for _, n := range run {
		for _, exit := range t.ExitsIn(n.Stmt) {
			if branch, ok := exit.(*ast.BranchStmt); u.Method == nil && (!ok || branch.Tok != token.CONTINUE) {
				return false
			}
		}
	}
	i := slices.Index(u.Nodes, run[len(run)-1])
	rest := u.Nodes[i+1:]
	return i >= 0 && (len(rest) == 0 || len(rest) == 1 && rest[0].Kind == Exit && u.Method != nil)
}

// hasOwnNames reports whether nothing later uses what the statements declare, they can repeat the
// constants they use, and they call the element by one name.
func (t *tree) hasOwnNames(u *Unit, stmts []ast.Node, scope span) bool {
	var first ast.Expr
	ok := true
	for _, stmt := range stmts {
		ast.Inspect(stmt, func(node ast.Node) bool {
			if e, isExpr := node.(ast.Expr); isExpr && u.Scope.IsOwn(e) {
				if first == nil {
					first = e
				}
				ok = ok && types.ExprString(first) == types.ExprString(e)
				return false
			}
			id, _ := node.(*ast.Ident)
			// A function that works on a copy of the component would miss what goes through another name for it.
			if v, isVar := t.Uses[id].(*types.Var); isVar && !v.IsField() && !scope.holds(v.Pos()) && index.Pointee(v.Type()) != nil {
				ok = ok && t.Locate(u.Scope, &ast.StarExpr{X: id}).Base != effects.Own
			}
			if declared := t.Defs[id]; declared != nil {
				ok = ok && !slices.ContainsFunc(t.Mentions(declared), func(use *ast.Ident) bool { return !scope.holds(use.Pos()) })
			}
			if c, isConst := t.Uses[id].(*types.Const); isConst && t.declared[c] != nil && !scope.holds(c.Pos()) {
				ok = ok && t.ConstantSpec(c) != nil
			}
			return true
		})
	}
	return ok
}
