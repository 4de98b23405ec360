package vet

// A structural change moves rows, so a pointer from before it may lead to another entity's component:
//
//	p := positions.Edit(e); w.Despawn(other); p.X++  // before
//	w.Despawn(other); positions.Edit(e).X++          // after
//
// Within a function the check follows each pointer along every path. One that is stored where it outlives
// the function is reported at once.

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/cfg"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/molt/molt/internal/syntax"
)

var stalePointer = check("stalepointer", "report a component pointer that is kept across a structural change", func(pass *analysis.Pass, s *source) {
	lent := s.lentColumns()
	for body, c := range s.bodies() {
		f := pointerFlow{source: s, pass: pass, lent: lent, inSystem: takesSetup(s.info, c), reported: map[token.Pos]bool{}}
		f.follow(body)
	}
})

// takesSetup reports whether a function is part of a system, where a structural change is refused.
func takesSetup(info *types.Info, function inspector.Cursor) bool {
	for c := range function.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		var t *ast.FuncType
		switch n := c.Node().(type) {
		case *ast.FuncDecl:
			t = n.Type
		case *ast.FuncLit:
			t = n.Type
		}
		if slices.ContainsFunc(t.Params.List, func(p *ast.Field) bool { return isECSType(info.TypeOf(p.Type), "Setup") }) {
			return true
		}
	}
	return false
}

// held maps each variable that points into a column to the structural change that has invalidated it, or to nil.
type held map[*types.Var]*ast.CallExpr

// merge adds what may hold on another path, and reports whether h changed.
func (h held) merge(other held) (changed bool) {
	for v, change := range other {
		if known, ok := h[v]; !ok || (known == nil && change != nil) {
			h[v], changed = change, true
		}
	}
	return changed
}

type pointerFlow struct {
	*source
	pass     *analysis.Pass
	lent     map[*types.Var]bool // systems' pointer parameters
	inSystem bool
	reported map[token.Pos]bool
}

func (f *pointerFlow) follow(body *ast.BlockStmt) {
	graph := f.controlFlow(body)
	entering := map[*cfg.Block]held{graph.Blocks[0]: {}}
	for pending := []*cfg.Block{graph.Blocks[0]}; len(pending) > 0; pending = pending[1:] {
		block := pending[0]
		h := maps.Clone(entering[block])
		if block.Kind == cfg.KindRangeBody {
			f.nextIteration(h, block.Stmt.(*ast.RangeStmt))
		}
		for _, n := range block.Nodes {
			f.step(h, n)
		}
		for _, next := range block.Succs {
			if entering[next] == nil {
				entering[next], pending = maps.Clone(h), append(pending, next)
			} else if entering[next].merge(h) {
				pending = append(pending, next)
			}
		}
	}
}

func (f *pointerFlow) nextIteration(h held, loop *ast.RangeStmt) {
	for _, name := range []ast.Expr{loop.Key, loop.Value} {
		if v := f.variable(name); v != nil {
			delete(h, v)
			if isReference(v.Type()) && calls(f.info, loop.X, columnLoops...) {
				h[v] = nil
			}
		}
	}
}

// step takes one statement or condition. Its operands are read before its calls, and its targets are
// written after them.
func (f *pointerFlow) step(h held, n ast.Node) {
	overwritten := map[ast.Node]bool{}
	for target := range assignments(n) {
		overwritten[target] = true
	}
	var change *ast.CallExpr
	for part := range ownNodes(n) {
		switch part := part.(type) {
		case *ast.Ident:
			if !overwritten[part] && f.info.Defs[part] == nil {
				f.use(h, part)
			}
		case *ast.CallExpr:
			if _, deferred := n.(*ast.DeferStmt); !deferred && f.isStructural(part) {
				change = part
			}
		}
	}
	for v, earlier := range h {
		if earlier == nil && !f.runsOwnWorld(change, v) && !f.runsAnotherType(change, v) {
			h[v] = change
		}
	}
	for target, value := range assignments(n) {
		f.assign(h, target, value, change)
	}
}

// runsOwnWorld reports whether a change is to a world that lies in v's components, and so is not the one that has v's row.
func (f *pointerFlow) runsOwnWorld(change *ast.CallExpr, v *types.Var) bool {
	if change == nil || !calls(f.info, change, "bridge.World.Run", "bridge.World.Begin") {
		return false
	}
	method, ok := ast.Unparen(change.Fun).(*ast.SelectorExpr)
	if !ok {
		return false
	}
	world, ok := ast.Unparen(method.X).(*ast.SelectorExpr)
	return ok && f.variable(world.X) == v && !is[*types.Pointer](f.info.TypeOf(world))
}

// runsAnotherType reports whether v is the view of a list's entity, and a change runs a container that cannot have it.
// Each container's rows lie apart.
func (f *pointerFlow) runsAnotherType(change *ast.CallExpr, v *types.Var) bool {
	view, ok := syntax.Deref(v.Type()).(*types.Named)
	if !ok || !is[*types.Struct](view) || !f.hasOnlyViews(view) || change == nil || !calls(f.info, change, "bridge.World.Run", "bridge.World.Begin") {
		return false
	}
	return !syntax.Spells(f.info.TypeOf(change.Args[0]), func(t types.Type) bool {
		named, ok := t.(*types.Named)
		// Any other named type may hide it.
		return types.IsInterface(t) || ok && (named == view || !is[*types.Struct](named) || named.Obj().Name() == "Window")
	})
}

func (f *pointerFlow) isStructural(call *ast.CallExpr) bool {
	return !f.inSystem && f.summaryOf(typeutil.Callee(f.info, call)).Change != never
}

func (f *pointerFlow) use(h held, name *ast.Ident) {
	if v := f.variable(name); h[v] != nil && !f.reported[v.Pos()] {
		f.reported[v.Pos()] = true
		f.pass.ReportRangef(name, "%s points into a column, and %s on line %d may have moved its row: get it again after the change",
			v.Name(), types.ExprString(h[v].Fun), f.pass.Fset.Position(h[v].Pos()).Line)
	}
}

func (f *pointerFlow) assign(h held, target, value ast.Expr, change *ast.CallExpr) {
	v, to := f.variable(target), f.placeOf(target)
	if v != nil && !isGlobal(v) {
		if value != nil && f.pointsIntoColumn(h, value) {
			h[v] = nil
		} else {
			delete(h, v)
		}
		return
	}
	changesOnTheRight := change != nil && change.Pos() > target.End()
	outlivesFunction := isGlobal(to.variable) || to.depth > 0 && !f.isLocalSlice(target)
	switch {
	case changesOnTheRight && to.depth == 1 && f.reachesColumn(h, to):
		f.reportOnce(target, "this component is found before %s moves rows, and written after: make the change in a statement of its own", types.ExprString(change.Fun))
	case value != nil && outlivesFunction && f.carriesPointer(h, value):
		f.reportOnce(target, "this keeps a pointer into a column, which is good only until the next structural change: keep the entity or the object instead")
	}
}

func (f *pointerFlow) reportOnce(at ast.Node, format string, args ...any) {
	if !f.reported[at.Pos()] {
		f.reported[at.Pos()] = true
		f.pass.ReportRangef(at, format, args...)
	}
}

func (f *pointerFlow) isLocalSlice(target ast.Expr) bool {
	element, ok := target.(*ast.IndexExpr)
	return ok && f.variable(element.X) != nil && f.variable(element.X).Kind() == types.LocalVar
}

// carriesPointer also looks into a literal, and at what is appended.
func (f *pointerFlow) carriesPointer(h held, value ast.Expr) bool {
	carries := func(part ast.Expr) bool { return f.carriesPointer(h, part) }
	switch value := ast.Unparen(value).(type) {
	case *ast.CompositeLit:
		return slices.ContainsFunc(value.Elts, carries)
	case *ast.KeyValueExpr:
		return carries(value.Value)
	case *ast.UnaryExpr:
		if literal, ok := value.X.(*ast.CompositeLit); ok {
			return carries(literal)
		}
	case *ast.CallExpr:
		if calls(f.info, value, "append") {
			return !value.Ellipsis.IsValid() && slices.ContainsFunc(value.Args[1:], carries)
		}
	}
	return f.pointsIntoColumn(h, value)
}

func (f *pointerFlow) pointsIntoColumn(h held, value ast.Expr) bool {
	if !isReference(f.info.TypeOf(value)) {
		return calls(f.info, value, rowAccess...)
	}
	p := f.placeOf(value)
	return p.depth == 0 && f.reachesColumn(h, p) || f.pointsIntoView(value)
}

func (f *pointerFlow) reachesColumn(h held, p place) bool {
	_, holds := h[p.variable]
	return holds || f.lent[p.variable] || p.call != nil && calls(f.info, p.call, columnAccess...)
}

func isReference(t types.Type) bool { return is[*types.Pointer](t) || is[*types.Slice](t) }
