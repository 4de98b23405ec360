package batch

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// A loop is a for statement that draws, itself or through other functions, or a call such as
// each(func(…) { … }) whose function literal does.
type loop struct {
	in *function
	at inspector.Cursor
}

// drawingFunctions returns the editable functions that a Draw method runs.
func drawingFunctions(g *graph) []*function {
	drawing := map[*function]bool{}
	for _, f := range g.functions {
		if g.isDrawMethod(f) {
			mark(drawing, true, f)
		}
	}
	return slices.DeleteFunc(slices.Clone(g.functions), func(f *function) bool { return !drawing[f] || !f.editable })
}

// drawLoops returns the functions' loops, each before those nested in it.
func drawLoops(g *graph, drawing []*function) (loops []loop) {
	for _, f := range drawing {
		if f.effect&(draws|paints) == 0 {
			continue
		}
		f.inspect(f.at, func(at inspector.Cursor) {
			l := loop{f, at}
			if (isLoop(at) || g.repeatsLiteral(l)) && l.has(draws|paints) {
				loops = append(loops, l)
			}
		})
	}
	return loops
}

// repeatsLiteral reports whether l is a call that is given a function literal which draws, and calls it in a loop.
func (g *graph) repeatsLiteral(l loop) bool {
	expr, ok := l.at.Node().(*ast.CallExpr)
	if !ok || !under(l.at, edge.ExprStmt_X) || statementOf(l.at) != l.at.Parent() {
		return false
	}
	return slices.ContainsFunc(expr.Args, func(arg ast.Expr) bool {
		literal := g.byNode[arg]
		if literal == nil || literal.effect&(draws|paints) == 0 {
			return false
		}
		reached, repeated := map[*function]bool{}, map[*function]bool{}
		for _, c := range l.calls() {
			mark(reached, true, c.callees...)
		}
		for f := range reached {
			for _, c := range f.calls {
				if innermostLoop(c.at) != (inspector.Cursor{}) {
					mark(repeated, true, c.callees...)
				}
			}
		}
		return repeated[literal]
	})
}

func (g *graph) isDrawMethod(f *function) bool {
	decl, ok := f.at.Node().(*ast.FuncDecl)
	return ok && strings.EqualFold(decl.Name.Name, "Draw") && slices.ContainsFunc(decl.Type.Params.List, func(param *ast.Field) bool {
		return isImagePointer(g.typeOf(param.Type))
	})
}

func isLoop(at inspector.Cursor) bool {
	switch at.Node().(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	}
	return false
}

func (l loop) contains(other loop) bool { return l.in == other.in && l.at.Contains(other.at) }

func (l loop) calls() []*call {
	return slices.DeleteFunc(slices.Clone(l.in.calls), func(c *call) bool { return !l.at.Contains(c.at) })
}

func (l loop) has(e effect) bool {
	return slices.ContainsFunc(l.calls(), func(c *call) bool { return c.effect()&e != 0 })
}

// whyNoDraws explains a loop that paints only in ways that the batch does not take.
func (l loop) whyNoDraws() *refusal {
	calls := l.calls()
	c := cause(calls[slices.IndexFunc(calls, func(c *call) bool { return c.effect()&paints != 0 })], paints)
	switch {
	case c.stays != nil:
		return c.stays
	case c.own&usesBatch != 0:
		return &refusal{c.at.Node().Pos(), c.name + " goes through a batch that this loop does not begin", "put its Begin and End around the loop"}
	case c.own&paints == 0:
		return &refusal{c.at.Node().Pos(), c.name + " draws in a library or a generated file", "draw from the game's own code"}
	}
	return &refusal{c.at.Node().Pos(), c.name + " does not name the engine's function that it draws with", "call that function from the game's own code"}
}

// isBatched reports whether a batch is begun before the loop, in the same block, and not ended since.
func (l loop) isBatched(g *graph) bool {
	for before, ok := statementOf(l.at).PrevSibling(); ok; before, ok = before.PrevSibling() {
		if stmt, ok := before.Node().(*ast.ExprStmt); ok {
			if expr, ok := stmt.X.(*ast.CallExpr); ok && g.callee(expr) != nil {
				method, ofBatch := strings.CutPrefix(g.callee(expr).FullName(), "(*"+Render+".Batch).")
				if ofBatch && isAmong(method, "Begin", "End", "Leave") {
					return method == "Begin"
				}
			}
		}
	}
	return false
}

// exits returns the statements that leave the loop other than by its end.
func (l loop) exits(info *types.Info) (exits []ast.Node) {
	whole := statementOf(l.at).Node() // with its labels
	l.in.inspect(l.at, func(at inspector.Cursor) {
		switch node := at.Node().(type) {
		case *ast.ReturnStmt:
			exits = append(exits, node)
		case *ast.BranchStmt:
			if node.Label != nil && info.Uses[node.Label].Pos() < whole.Pos() {
				exits = append(exits, node)
			}
		}
	})
	return exits
}

// A refusal is why a loop stays as it is.
type refusal struct {
	pos            token.Pos
	reason, remedy string
}

// hazards are the ways in which code that a loop does not call can bear on it.
type hazards struct {
	// concurrent are the functions that may run beside the frame, so cannot share its batch.
	concurrent map[*function]*refusal
	// interrupted are the functions whose loops the game's other code may run in the middle of.
	interrupted map[*function]*refusal
	// sharedImages is set when another goroutine may use an image.
	sharedImages bool
}

func findHazards(g *graph) *hazards {
	h := &hazards{concurrent: map[*function]*refusal{}, interrupted: map[*function]*refusal{}}
	for _, c := range g.concurrent {
		h.sharedImages = h.sharedImages || c.effect()&(draws|touches) != 0
		mark(h.concurrent, &refusal{
			c.at.Node().Pos(), c.name + " may run this drawing on another goroutine, and a batch is for one",
			"give that goroutine drawing code of its own",
		}, c.callees...)
	}
	for _, f := range g.functions {
		for _, c := range f.calls {
			if _, ranges := c.at.Node().(*ast.RangeStmt); ranges {
				mark(h.interrupted, &refusal{
					c.at.Node().Pos(), "the loop may run inside the iterator " + c.name + ", which hands control back midway",
					"draw in the body of the range statement instead",
				}, c.callees...)
			}
			if under(c.at, edge.DeferStmt_Call) && slices.ContainsFunc(c.callees, func(f *function) bool { return f.recovers }) {
				mark(h.interrupted, &refusal{
					c.at.Node().Pos(), "this recovers from a panic in the loop, which would leave the batch open",
					"recover inside the loop, or batch it by hand with a deferred End",
				}, f)
			}
		}
	}
	return h
}
