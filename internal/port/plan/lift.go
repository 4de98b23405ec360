package plan

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/passes"
	"github.com/molt/molt/internal/port/report"
)

// draft is a plan in the making.
type draft struct {
	*Plan
	planner *Planner
	rules
	// trees holds a tree for each pass, the one that is most likely the type's main step first.
	trees []*tree
	// stopped is why a whole pass cannot be lifted.
	stopped   map[*passes.Pass]*report.Blocker
	functions []*Function
	owner     map[*Function]*tree
}

func (p *Planner) draft(named *types.Named, all []*passes.Pass, r rules) *draft {
	d := &draft{Plan: &Plan{Type: named, Outcome: report.Refused}, planner: p, rules: r, stopped: map[*passes.Pass]*report.Blocker{}, owner: map[*Function]*tree{}}
	for _, pass := range all {
		d.trees = append(d.trees, p.buildTree(pass, r))
	}
	slices.SortStableFunc(d.trees, func(a, b *tree) int { return cmp.Compare(b.importance(), a.importance()) })
	return d
}

func (d *draft) ready() (found []*Node) {
	for _, t := range d.trees {
		found = append(found, slices.DeleteFunc(slices.Clone(t.nodes), func(n *Node) bool { return n.Ready == nil })...)
	}
	return found
}

// lift cuts each pass that can be cut and is worth it.
func (d *draft) lift() {
	var chosen []*tree
	for i, t := range d.trees {
		if d.stopped[t.pass] = t.checkLoop(); d.stopped[t.pass] != nil {
			continue
		}
		t = t.bestShare()
		d.trees[i] = t
		if lifted, _ := t.score(); lifted == 0 {
			continue
		}
		if d.stopped[t.pass] = d.checkCut(t, chosen); d.stopped[t.pass] == nil {
			chosen = append(chosen, t)
		}
	}
	// A method that is called through an interface cannot offer its tail under another name.
	for i := 0; i < len(chosen); i++ {
		if why := chosen[i].checkDynamic(chosen); why != nil {
			d.stopped[chosen[i].pass] = why
			chosen, i = slices.Delete(chosen, i, i+1), -1
		}
	}
	d.assemble(chosen)
	d.Outcome = d.outcome(chosen)
	d.describe(chosen)
}

// bestShare shares out the tree, or the same pass under wider rules if that lifts decidedly more. Those
// make worse code, so they are a last resort.
func (t *tree) bestShare() *tree {
	t.share()
	for _, wider := range []rules{{splitIfs: true}, {pointers: true}, {splitIfs: true, pointers: true}} {
		if t.isMostlyLifted() {
			break
		}
		wider.mirror, wider.reuse = t.mirror, t.reuse
		other := t.buildTree(t.pass, wider)
		other.share()
		before, _ := t.score()
		if after, _ := other.score(); other.isMostlyLifted() || before == 0 && after > 0 && other.steps(Pure) {
			t = other
		}
	}
	t.dropNeedless()
	return t
}

// dropNeedless drops next = e.Next(), since a batch keeps its own place, and x[i] = v where the tail
// does nothing else.
func (t *tree) dropNeedless() {
	last := t.nodes[len(t.nodes)-1]
	if t.pass.Advance != nil {
		t.nodes[0].Phases = 0
	}
	if t.pass.Copies && t.pass.Kept == nil && !slices.ContainsFunc(t.nodes, func(n *Node) bool { return n != last && n.Phases == Tail && !n.repeatable }) {
		last.Phases = 0
	}
	t.spread()
}

// checkCut returns why t should not join the chosen cuts, or nil.
func (d *draft) checkCut(t *tree, chosen []*tree) *report.Blocker {
	pos := t.pass.Stmt.Pos()
	if why := t.checkMovedSums(); why != nil {
		return why
	}
	main := d.isMain(t)
	if !t.steps(Pure) && (!main || !t.derives() || !t.isMostlyLifted()) {
		return t.blocker(pos, "what could be lifted only sets fields, and does not advance them", "none is needed")
	}
	if !main && (!t.isMostlyLifted() || !t.isLasting() || t.isNested()) {
		return t.blocker(pos, "this is not the type's main loop, and cutting it would gain too little", "move its pure statements into a loop of their own over the type's container")
	}
	if fields := t.fields(); d.reuse && (len(fields) != 1 || !slices.ContainsFunc(d.ready(), func(n *Node) bool { return n.Ready.Field == fields[0] })) {
		return t.blocker(pos, "the loop works on more than one component", "give each component a loop of its own")
	}
	if slices.ContainsFunc(t.cutUnits(), func(u *Unit) bool { return index.Within(u.Body, pos) }) {
		return t.blocker(pos, "the loop calls the method that it stands in", "move the loop into a function of its own")
	}
	for _, u := range t.cutUnits() {
		if root := t.recovering.Root(u.Method, u.Body.Pos()); root.IsValid() {
			return t.blocker(u.Body.Pos(), "a panic may end "+u.Method.Object.Name()+" early, and "+t.Position(root).String()+" recovers", "do not recover from panics in the frame's code")
		}
	}
	if d.reuse && t.pass.Dynamic() {
		if why := t.checkSharedComponent(); why != nil {
			return why
		}
	}
	for _, other := range append(slices.Clone(chosen), t) {
		for _, pair := range [][2]*tree{{t, other}, {other, t}} {
			if method := disagreement(pair[0], pair[1]); method != nil {
				return t.blocker(pos, t.Position(other.pass.Stmt.Pos()).String()+" needs "+method.Object.Name()+" cut in another place", "give each loop a method of its own")
			}
		}
		if other != t && (other.moves(pos) || t.moves(other.pass.Stmt.Pos())) {
			return t.blocker(pos, "it lies inside or around "+t.Position(other.pass.Stmt.Pos()).String()+", which is cut already", "move the inner loop into a function")
		}
	}
	return nil
}

// moves reports whether pos lies in the loop or in a method that it cuts.
func (t *tree) moves(pos token.Pos) bool {
	return index.Within(t.pass.Stmt, pos) || slices.ContainsFunc(t.cutUnits(), func(u *Unit) bool { return index.Within(u.Body, pos) })
}

// disagreement returns a method that a cuts and that b either cuts otherwise or moves whole.
func disagreement(a, b *tree) *index.Func {
	for _, u := range a.cutUnits() {
		if slices.Contains(b.helpers(), u.Method) {
			return u.Method
		}
		for _, v := range b.cutUnits() {
			same := func(x, y *Node) bool { return x.Stmt == y.Stmt && x.Kind == y.Kind && x.Phases == y.Phases }
			if u.Method == v.Method && !slices.EqualFunc(u.all, v.all, same) {
				return u.Method
			}
		}
	}
	return nil
}

// cutUnits returns the methods that do not stay whole in one loop.
func (t *tree) cutUnits() []*Unit {
	return slices.DeleteFunc(slices.Clone(t.units[1:]), func(u *Unit) bool { return !u.Has(Pure) && u.Site.Phases != Head|Tail })
}

func (t *tree) fields() (fields []int) {
	for _, n := range t.nodes {
		if n.Phases&Pure != 0 {
			fields = append(fields, n.fields...)
		}
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

func (t *tree) helpers() (helpers []*index.Func) {
	for _, n := range t.nodes {
		if n.Phases&Pure != 0 {
			helpers = append(helpers, n.helpers...)
		}
	}
	return helpers
}

// assemble makes the functions, methods and cuts of the chosen trees.
func (d *draft) assemble(chosen []*tree) {
	for _, t := range chosen {
		cut := &Cut{Pass: t.pass, Loop: t.loop, Top: t.top(), SkipsNil: t.skipsNil()}
		if cut.Top == t.loop {
			if cut.Function = d.twin(t); cut.Function == nil {
				cut.Function = d.function(t, t.loop, t.loop.Nodes, true, true)
			}
		}
		for _, u := range t.cutUnits() {
			method := d.method(t, u, chosen)
			if u == cut.Top {
				cut.Function = method.Function
			}
		}
		d.Cuts = append(d.Cuts, cut)
	}
}

func (d *draft) method(t *tree, u *Unit, chosen []*tree) *Method {
	if i := slices.IndexFunc(d.Methods, func(m *Method) bool { return m.Unit.Method == u.Method }); i >= 0 {
		return d.Methods[i]
	}
	sites := sitesOf(u.Method, chosen)
	m := &Method{Unit: u, Shared: t.otherCaller(u.Method, sites).IsValid()}
	m.TakesNil = u.TestsNil() || !t.follows(u, u.Body.List)
	for _, site := range sites {
		m.Phases |= site.Phases
	}
	if u.Has(Pure) {
		alwaysTop := !slices.ContainsFunc(sites, func(site *Node) bool {
			return !slices.ContainsFunc(chosen, func(t *tree) bool { return t.top() == site.Callee })
		})
		m.Function = d.function(t, u, u.Nodes, alwaysTop, alwaysTop && len(sites) == 1 && !m.Shared)
	}
	d.Methods = append(d.Methods, m)
	return m
}

// function makes the pure function of a unit. If outermost is set, only systems and the unit's own
// file call it; if sole is set, only one system does.
func (d *draft) function(t *tree, u *Unit, nodes []*Node, outermost, sole bool) *Function {
	f := &Function{Unit: u, Nodes: nodes}
	pure := slices.DeleteFunc(slices.Clone(u.all), func(n *Node) bool { return n.Phases&Pure == 0 || n.Kind == Alias || isNilGuard(n) })
	if len(pure) == 1 && outermost {
		f.Ready = pure[0].Ready
	}
	t.findInputs(f, spanOf(u.Body), outermost && f.Ready == nil, sole)
	d.add(t, f)
	return f
}

func (d *draft) add(t *tree, f *Function) {
	f.Reads, f.Writes = t.access()
	d.functions, d.owner[f] = append(d.functions, f), t
}
