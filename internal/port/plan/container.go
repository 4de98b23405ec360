package plan

import (
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"maps"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/passes"
	"github.com/molt/molt/internal/port/report"
)

// checkLoop returns why the loop may not visit exactly the elements that the container holds when it
// starts, each once, or why it cannot be tracked. It returns nil if the loop can be cut.
func (t *tree) checkLoop() *report.Blocker {
	for _, check := range []func() *report.Blocker{t.checkContext, t.checkShape, t.checkExits, t.checkContainer} {
		if why := check(); why != nil {
			return why
		}
	}
	return nil
}

// checkContext looks at how the loop comes to run.
func (t *tree) checkContext() *report.Blocker {
	pos := t.pass.Stmt.Pos()
	if root := t.concurrent.Root(t.pass.Func, pos); root.IsValid() {
		return t.blocker(pos, "the loop may run on another goroutine ("+t.Position(root).String()+"), and the game has one world", "run the loop only from the frame")
	}
	if root := t.recovering.Root(t.pass.Func, pos); root.IsValid() {
		return t.blocker(pos, "a panic may end the loop early, and "+t.Position(root).String()+" recovers", "do not recover from panics in the frame's code")
	}
	if root := t.initializing.Root(t.pass.Func, pos); root.IsValid() {
		return t.blocker(pos, "the package variable at "+t.Position(root).String()+" depends on this loop, so a set would change the order in which variables are initialised", "make that value in main or init")
	}
	if decl, ok := t.TopLevel(t.pass.Stmt).(*ast.FuncDecl); ok {
		if sig := t.Defs[decl.Name].Type().(*types.Signature); sig.TypeParams().Len()+sig.RecvTypeParams().Len() > 0 {
			return t.blocker(pos, "the loop is in a generic function", "write the loop for the one type")
		}
	}
	if file := t.Parent(t.TopLevel(t.pass.Stmt)).(*ast.File); isTooOld(file) {
		return t.blocker(file.Package, "the file's build constraint holds it to "+file.GoVersion+", which cannot range over a function", "raise the constraint to go1.23, after checking its loop variables")
	}
	if why := t.CheckImports(pos, t.pass.Func.Package.Types, t.pass.Type.Obj().Pkg()); why != nil {
		return why
	}
	if index.Is[*types.Array](t.TypeOf(t.pass.Container)) && !t.Types[t.pass.Container].Addressable() {
		return t.blocker(pos, "the loop goes over a temporary array", "store it in a variable")
	}
	return nil
}

func isTooOld(file *ast.File) bool {
	return file.GoVersion != "" && version.Compare(file.GoVersion, "go1.23") < 0
}

func (t *tree) checkShape() *report.Blocker {
	p, pos := t.pass, t.pass.Stmt.Pos()
	container := types.ExprString(p.Container)
	if p.Kind == passes.Batch && (p.Set() == nil || !p.Dynamic()) {
		return t.blocker(pos, "the loop goes over a batch whose set is not declared in the way that port writes it", "add the type's system and binding by hand")
	}
	if name := p.Type.Obj().Name(); p.Descends {
		return t.blocker(pos, "a "+name+" updates other elements beneath it, among which the same "+name+" may stand again", "let a type of its own hold the children, so that "+name+" is a leaf")
	}
	if p.Odd {
		return t.blocker(pos, "the loop does not simply go through "+container+" from one end", "range over "+container)
	}
	if p.Backward && p.Kind == passes.Pointers && (!index.Is[*types.Slice](t.TypeOf(p.Container)) || !t.Types[p.Container].Addressable()) {
		return t.blocker(pos, "the loop counts down through "+container+", which is not a slice variable", "range over "+container)
	}
	if p.StepsBack && slices.ContainsFunc(slices.Collect(maps.Values(p.Upkeep)), func(u passes.Upkeep) bool { return u.Shrinks && u.Values != nil }) {
		return t.blocker(pos, "the loop both splices "+container+" and stores into it", "do one of them in a loop of its own")
	}
	if p.Bound != nil && !t.always(p.Body.List, p.IsSlot) {
		return t.blocker(pos, "the loop may count past the end of "+container+" without indexing it", "range over "+container+"[:"+types.ExprString(p.Bound)+"]")
	}
	if p.Bound == nil && t.mayBeMissing() {
		return t.blocker(pos, "the loop may run without looking at "+container+", which may then lie behind a nil pointer", "test for nil before the loop, and range over "+container+"[:]")
	}
	set := t.Of(t.loop.Scope, p.Body)
	for _, v := range []*types.Var{p.Key, p.Value} {
		if v == nil || v == p.Value && p.Kind == passes.Values {
			continue
		}
		e := set.Find(func(e effects.Effect) bool { return e.Base == effects.Variable && e.Var == v && e.Mode != effects.Read })
		if e != nil || t.Exposed(v) || (v == p.Value || p.Kind == passes.MapKeys) && !t.Stable(v) {
			return t.blocker(pos, "the body changes the loop variable "+v.Name(), "update in one loop, and remove in another")
		}
	}
	if p.Kind == passes.Values && p.Value != nil && !p.IsOwn(t.Mentions(p.Value)[0]) {
		return t.blocker(pos, "the body works on "+p.Value.Name()+", a copy made before the element changes", "use only "+container+"[i]")
	}
	if (p.Kept != nil || p.StepsBack && p.Kind == passes.Values) && !t.isUnshared() {
		return t.blocker(pos, "the loop leaves stale copies behind as it removes, and others may see the array of "+container, "update "+container+"[i] in place, and remove in a second loop")
	}
	return nil
}

// mayBeMissing reports whether finding the container ahead of the loop may panic where the loop would
// not. A header that counts, or takes the length of an array, does not look at it.
func (t *tree) mayBeMissing() bool {
	p := t.pass
	counts, container := p.Bound != nil || p.Odd, t.TypeOf(p.Container)
	if p.Kind > passes.Values || !counts && (p.Value != nil || index.Is[*types.Slice](container) || t.always(p.Body.List, p.IsSlot)) {
		return false
	}
	isReceiver := func(e ast.Expr) bool { return t.Var(e) != nil && t.Var(e).Kind() == types.RecvVar }
	return index.Pointee(container) != nil && !isReceiver(p.Container) || t.mayPanicIn(p.Container, isReceiver)
}

// always reports whether the statements are sure to evaluate an expression that match is true of.
func (p *Planner) always(stmts []ast.Stmt, match func(ast.Expr) bool) (found bool) {
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.BlockStmt, *ast.FuncLit:
			return false
		case *ast.IfStmt:
			if n.Init != nil {
				ast.Inspect(n.Init, visit)
			}
			ast.Inspect(n.Cond, visit)
			return false
		case *ast.ForStmt:
			for _, first := range []ast.Node{n.Init, n.Cond} {
				if first != nil {
					ast.Inspect(first, visit)
				}
			}
			return false
		case *ast.SwitchStmt:
			if n.Tag == nil && len(n.Body.List) > 0 && len(n.Body.List[0].(*ast.CaseClause).List) > 0 {
				ast.Inspect(n.Body.List[0].(*ast.CaseClause).List[0], visit)
			}
		case *ast.BinaryExpr:
			if n.Op == token.LAND || n.Op == token.LOR {
				ast.Inspect(n.X, visit)
				return false
			}
		case ast.Expr:
			if p.Types[n].Value != nil { // as len(g.array) is
				return false
			}
			found = found || match(n)
		}
		return true
	}
	for _, stmt := range stmts {
		if ast.Inspect(stmt, visit); found || len(p.ExitsIn(stmt)) > 0 {
			break
		}
	}
	return found
}

// follows reports whether the statements are sure to use a field of the element, and so to fail on
// one that is not there.
func (p *Planner) follows(u *Unit, stmts []ast.Stmt) bool {
	return p.always(stmts, func(e ast.Expr) bool {
		sel, ok := e.(*ast.SelectorExpr)
		if !ok || !u.Scope.IsOwn(sel.X) {
			return false
		}
		for _, n := range u.all {
			if n.Call != nil && n.Call.Fun == e {
				return p.follows(n.Callee, n.Callee.Body.List)
			}
		}
		method, ok := p.Uses[sel.Sel].(*types.Func)
		return !ok || len(p.Selections[sel].Index()) > 1 || p.failsOnNil(method)
	})
}

// failsOnNil reports whether a call of the method is sure to follow its receiver.
func (p *Planner) failsOnNil(method *types.Func) bool {
	fn := p.FuncOf(method)
	return fn == nil || index.Pointee(fn.Signature.Recv().Type()) == nil || p.isHelper(fn) || p.always(fn.Body.List, func(e ast.Expr) bool {
		sel, ok := e.(*ast.SelectorExpr)
		return ok && p.Field(sel) != nil && p.Var(sel.X) == fn.Signature.Recv()
	})
}

func (t *tree) isUnshared() bool {
	if sel, ok := ast.Unparen(t.pass.Container).(*ast.SelectorExpr); ok && t.Field(sel) != nil {
		owner, ok := types.Unalias(index.Deref(t.TypeOf(sel.X))).(*types.Named)
		if !ok || len(t.Selections[sel].Index()) > 1 || t.survey.Of(owner).Duplicated != nil || t.survey.Of(owner).Fixed != nil {
			return false
		}
	}
	return t.pass.Unshared()
}

func (t *tree) checkExits() *report.Blocker {
	label := t.pass.Label
	for _, exit := range t.ExitsIn(t.pass.Body) {
		branch, ok := exit.(*ast.BranchStmt)
		if !ok || branch.Tok != token.CONTINUE || branch.Label != nil && (label == nil || t.Uses[branch.Label] != t.Defs[label.Label]) {
			return t.blocker(exit.Pos(), "the loop may end here, before it has visited every element", "update all elements in one loop, and look for this in a second")
		}
	}
	if label != nil && slices.ContainsFunc(t.Mentions(t.Defs[label.Label]), func(id *ast.Ident) bool { return !index.Within(label, id.Pos()) }) {
		return t.blocker(label.Pos(), "a goto leads to the loop", "put the label on a statement before the loop")
	}
	return nil
}

func (t *tree) checkContainer() *report.Blocker {
	p := t.pass
	container := types.ExprString(p.Container)
	header, body := t.header(), t.body()
	if !header.Pure() && (p.Rereads || p.Bound != nil || KeepsHeader(p)) {
		return t.blocker(p.Stmt.Pos(), "working out "+container+", or how far to go, has effects", "store it in a variable before the loop")
	}
	if cause := body.Unknown; cause != nil {
		return t.blocker(cause.Pos, "the loop "+cause.What+", which may change anything", "do that in a loop of its own")
	}
	inHeader := func(e effects.Effect) bool {
		return header.Find(func(read effects.Effect) bool { return t.Overlap(e.Place, read.Place) }) != nil
	}
	// A range looks at a slice once, and an append to that slice writes only beyond its end.
	_, window := ast.Unparen(p.Container).(*ast.SliceExpr)
	mayGrow := p.Kind == passes.Pointers && !p.Rereads && !window && len(p.Upkeep) == 0 && index.Is[*types.Slice](t.TypeOf(p.Container)) &&
		body.Find(func(e effects.Effect) bool { return e.Mode == effects.Write && inHeader(e) }) == nil
	looksAgain := p.Rereads || p.UsesSlot() || KeepsHeader(p) || len(p.Upkeep) > 0
	e := body.Find(func(e effects.Effect) bool {
		if e.Mode == effects.Read || e.New || p.Kind == passes.Batch || e.Mode == effects.Append && mayGrow && (e.Via == nil && inHeader(e) || e.Via != nil && e.Via == p.Holder() && t.appendsToThisInstance()) {
			return false
		}
		return looksAgain && inHeader(e) || t.changesContents(e)
	})
	if e != nil {
		return t.blocker(e.Pos, "this may change "+container+" while the loop runs, so that an element is skipped or visited twice", "update in one loop, and add or remove in another")
	}
	return nil
}

// header returns what finding the container, and the loop's bound, does.
func (t *tree) header() *effects.Set {
	nodes := []ast.Node{t.pass.Container}
	if index.Is[*types.Array](t.TypeOf(t.pass.Container)) {
		nodes[0] = &ast.UnaryExpr{Op: token.AND, X: t.pass.Container}
	}
	if t.pass.Bound != nil {
		nodes = append(nodes, t.pass.Bound)
	}
	return t.Of(effects.Scope{}, nodes...)
}

// KeepsHeader reports whether the pass's head and tail keep the loop as it was written. They can
// where no element can stand in the container twice.
func KeepsHeader(p *passes.Pass) bool { return p.Kind == passes.Values || p.Kind == passes.MapKeys }

// body returns all that one turn may do, the container's known upkeep aside.
func (t *tree) body() *effects.Set {
	set := &effects.Set{}
	for _, n := range t.nodes {
		set.Merge(n.effects, nil)
	}
	return set
}

// changesContents reports whether the write e may change which elements the container holds.
func (t *tree) changesContents(e effects.Effect) bool {
	switch p := t.pass; p.Kind {
	case passes.List:
		return e.Base == effects.Links || t.Overlap(e.Place, t.Elements(index.Pointee(p.Key.Type()), nil))
	case passes.MapKeys, passes.MapValues:
		return t.Overlap(e.Place, t.EntriesOf(t.TypeOf(p.Container)))
	case passes.Pointers:
		var via *types.Var
		if index.Is[*types.Slice](t.TypeOf(p.Container)) {
			via = p.Holder()
		}
		return t.Overlap(e.Place, t.Elements(p.Element, via))
	}
	return false // among values, a write to another element is a conflict like any other
}

// upkeep returns what the statements that maintain the container write.
func (t *tree) upkeep() *effects.Set {
	var stmts []ast.Node
	for node := range ast.Preorder(t.pass.Body) {
		if stmt, ok := node.(ast.Stmt); ok {
			if _, known := t.pass.Upkeep[stmt]; known {
				stmts = append(stmts, stmt)
			}
		}
	}
	// With no scope, a write to the element's own slot counts as a write to the container.
	set := &effects.Set{}
	set.Merge(t.Of(effects.Scope{}, stmts...), func(e effects.Effect) bool { return e.Mode != effects.Read })
	return set
}
