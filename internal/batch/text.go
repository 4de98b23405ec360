package batch

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/syntax"
)

// This file finds the text that a frame draws. Each call is a loop over glyphs, so it gains outside any loop too:
//
//	text.Draw(screen, s, face, op)    batchtext.Draw(&spriteBatch, screen, s, face, op)
//
// That needs no Begin and no Flush. If the batch is open when the call runs, a loop's plan has covered it; if not, it draws at once.

const newFace = "NewGoXFace"

// textStandIns gives a package beneath Render, and its function, which takes the batch and then the engine's arguments.
var textStandIns = map[string]struct{ pkg, name string }{
	"ebitenutil.DebugPrint":   {"batchdebug", "Print"},
	"ebitenutil.DebugPrintAt": {"batchdebug", "PrintAt"},
	"text.Draw":               {"batchtextv1", "Draw"},
	"text.DrawWithOptions":    {"batchtextv1", "DrawWithOptions"},
	"text/v2.Draw":            {"batchtext", "Draw"},
	"text/v2." + newFace:      {"batchtext", newFace},
}

func isText(name string) bool { return textStandIns[name].pkg != "" }

func isTextPackage(path string) bool {
	for _, standIn := range textStandIns {
		if path == Render+"/"+standIn.pkg {
			return true
		}
	}
	return false
}

// textCalls returns f's calls that have a stand-in among textStandIns, or are one. The latter have the effect usesBatch.
func (g *graph) textCalls(f *function) (calls []*call) {
	f.inspect(f.at, func(at inspector.Cursor) {
		expr, ok := at.Node().(*ast.CallExpr)
		if !ok || g.callee(expr) == nil {
			return
		}
		switch name := engineName(g.callee(expr)); {
		case isTextPackage(syntax.PathOf(g.callee(expr))):
			calls = append(calls, &call{at: at, name: g.callee(expr).Name(), own: usesBatch})
		case name == "text/v2."+newFace:
			if g.hasKnownAtlas() && g.isPassingFace(f, at) {
				calls = append(calls, &call{at: at, engine: name})
			}
		case isText(name):
			if i := slices.IndexFunc(f.calls, func(c *call) bool { return c.at == at && c.own == draws }); i >= 0 {
				calls = append(calls, f.calls[i])
			}
		}
	})
	return calls
}

// isPassingFace reports whether a new face only goes to the engine, to draw or measure with: directly, or by way
// of a local. The game then cannot tell it from one that was made in an earlier frame.
func (g *graph) isPassingFace(f *function, made inspector.Cursor) bool {
	goesToEngine := func(at inspector.Cursor) bool {
		return under(at, edge.CallExpr_Args) && !under(at.Parent(), edge.GoStmt_Call) &&
			isAmong(engineName(g.callee(at.Parent().Node().(*ast.CallExpr))), "text/v2.Draw", "text/v2.Measure", "text/v2.Advance")
	}
	assignment, ok := made.Parent().Node().(*ast.AssignStmt)
	if !ok || assignment.Tok != token.DEFINE {
		return goesToEngine(made)
	}
	_, i := made.ParentEdge()
	local := g.Defs[assignment.Lhs[i].(*ast.Ident)]
	if local == nil {
		return false
	}
	uses := 0
	for name := range syntax.All[*ast.Ident](f.at.Node()) {
		if g.Uses[name] == local {
			uses++
		}
	}
	f.inspect(f.at, func(at inspector.Cursor) { // not in a literal, which another goroutine may run
		if name, ok := at.Node().(*ast.Ident); ok && g.Uses[name] == local && goesToEngine(at) {
			uses--
		}
	})
	return uses == 0
}

// textOutcome reports a function's text outside batched loops as one loop.
func textOutcome(prog *load.Program, f *function, calls []*call) report.DrawLoop {
	outcome := report.DrawLoop{
		Position: prog.Position(calls[0].at.Node().Pos()), EndLine: prog.Position(calls[len(calls)-1].at.Node().End()).Line, Function: f.name,
	}
	for _, c := range calls {
		if c.own != usesBatch {
			outcome.Draws = append(outcome.Draws, prog.Position(c.at.Node().Pos()))
		}
	}
	outcome.Earlier = len(outcome.Draws) == 0
	return outcome
}
