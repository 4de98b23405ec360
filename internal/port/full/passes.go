package full

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/index"
)

// This file takes the tracking out of a pass, and gives its system the query.
//
//	for batch := range bridge.Track(sparkSet, &g.sparks) {   moveSparks(sparks.Query, dt)
//		moveSparks(batch, dt)
//	}

// pass is a loop over bridge.Track or one of its kin.
type pass struct {
	window
	stmt     *ast.RangeStmt
	batch    *types.Var
	backward bool
}

// system is a function that takes bridge.Rows.
type system struct {
	rows     *types.Var
	windowed bool // some pass runs it on the first entities only
}

const byHand = "move that code to the ECS by hand, or take it out until the port is done"

func (p *porter) findPasses() {
	binding := p.dropDeclaration(p.binding())
	for _, id := range p.Mentions(binding) {
		call, _ := p.Parent(p.Reference(id)).(*ast.CallExpr)
		if call == nil || p.calls(call, load.Bridge, "NewSet") == nil || len(call.Args) != 2 {
			p.refuse(id.Pos(), "keep each type in a container of its own", "%s shares a set with another type, or its binding has another use", p.name())
		}
		if p.world = p.Var(call.Args[0]); p.world == nil || !index.IsGlobal(p.world) || !p.Stable(p.world) {
			p.refuse(call.Pos(), "keep one world, in a package variable", "the world of this set may change")
		}
		for _, set := range p.Mentions(p.dropDeclaration(call)) {
			p.readPass(set)
		}
	}
	if len(p.passes) == 0 {
		p.refuse(p.named.Obj().Pos(), "track its container again", "no pass tracks %s", article(p.name()))
	}
	systems := map[*types.Var]*system{}
	for _, pass := range p.passes {
		for _, id := range p.mentionsIn(pass.batch, pass.stmt) {
			p.readBatchUse(pass, id, systems)
		}
	}
	for _, s := range systems {
		p.checkSystemCalls(s)
	}
}

func (p *porter) readPass(set *ast.Ident) {
	call, _ := p.Parent(p.Reference(set)).(*ast.CallExpr)
	stmt, _ := p.Parent(call).(*ast.RangeStmt)
	if call == nil || stmt == nil || p.Callee(call) == nil || !strings.HasPrefix(p.Callee(call).Name(), "Track") || len(call.Args) != 2 {
		p.refuse(set.Pos(), byHand, "%s has a use besides tracking", set.Name)
	}
	if p.addContainer(call.Args[1]); stmt.Key == nil {
		p.refuse(stmt.Pos(), byHand, "systems written by hand run on the objects here")
	}
	view, _ := p.windowOf(call.Args[1])
	pass := &pass{window: view, stmt: stmt, batch: p.Var(stmt.Key), backward: p.Callee(call).Name() == "TrackBackward"}
	p.passes, p.known[view.mention], p.known[call] = append(p.passes, pass), true, true
	if continues, exits := p.jumps(stmt); !p.isListed(stmt) || len(continues) > 0 || slices.ContainsFunc(exits, func(s ast.Stmt) bool {
		branch, ok := s.(*ast.BranchStmt)
		return ok && p.target(branch) == stmt
	}) {
		p.refuse(stmt.Pos(), "let each batch run to its end", "the loop over batches is left early")
	}
	p.later(stmt, func() { p.writePass(pass) })
}

// readBatchUse accepts a batch as a system's argument. A loop over its objects is read with the other loops.
func (p *porter) readBatchUse(pass *pass, id *ast.Ident, systems map[*types.Var]*system) {
	if sel, ok := p.Parent(id).(*ast.SelectorExpr); ok && sel.Sel.Name == "Objects" {
		if _, ranged := p.Parent(p.CallOf(sel)).(*ast.RangeStmt); ranged {
			return
		}
	}
	call, _ := p.Parent(id).(*ast.CallExpr)
	if call == nil || p.Callee(call) == nil || p.FuncOf(p.Callee(call)) == nil || p.Callee(call).Signature().Variadic() {
		p.refuse(id.Pos(), byHand, "the batch has a use besides its system and its objects")
	}
	fn := p.FuncOf(p.Callee(call))
	rows := fn.Signature.Params().At(slices.IndexFunc(call.Args, func(arg ast.Expr) bool { return ast.Unparen(arg) == id }))
	s := systems[rows]
	if s == nil {
		s = &system{rows: rows}
		systems[rows] = s
		p.readSystem(s, fn)
	}
	s.windowed, p.known[id] = s.windowed || pass.bound != nil, true
	p.later(id, func() {
		text := p.untypedQueryAt(id.Pos(), pass.container)
		if s.windowed {
			text += ", " + p.lengthText(id.Pos(), pass.window)
		}
		p.replace(id, text)
	})
}

func (p *porter) checkSystemCalls(s *system) {
	fn := p.Enclosing(p.identOf(s.rows))
	for _, id := range p.Mentions(fn.Object) {
		if call := p.CallOf(p.Reference(id)); call == nil || !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return p.known[ast.Unparen(arg)] }) {
			p.refuse(id.Pos(), byHand, "%s is used outside a pass over %s", fn.Object.Name(), article(p.name()))
		}
	}
}

// readSystem turns each loop over bridge.Column in a system into one over chunks.
func (p *porter) readSystem(s *system, fn *index.Func) {
	taken := edit.Identifiers(fn.Node)
	free := func(name string) string { return edit.Fresh(name, func(name string) bool { return taken[name] }) }
	query, count, chunk := free("query"), free("count"), free("chunk")
	field := p.Parent(p.identOf(s.rows)).(*ast.Field)
	if len(field.Names) != 1 {
		p.refuse(field.Pos(), byHand, "%s takes several batches", fn.Object.Name())
	}
	p.later(field, func() {
		text := query + " *" + p.ecs(field.Pos()) + "Query"
		if s.windowed {
			text += ", " + count + " int"
		}
		p.replace(field, text)
		p.redescribe(fn.Decl().Doc, s)
	})
	for _, id := range p.Mentions(s.rows) {
		call, _ := p.Parent(id).(*ast.CallExpr)
		loop, _ := p.Parent(call).(*ast.RangeStmt)
		if loop == nil || loop.Key == nil || p.calls(call, load.Bridge, "Column") == nil {
			p.refuse(id.Pos(), byHand, "%s does more with its rows than loop over their columns", fn.Object.Name())
		}
		p.known[loop] = true
		p.later(loop, func() {
			chunks, element := query+".Chunks()", p.TypeOf(loop.Key).(*types.Slice).Elem()
			if s.windowed {
				chunks = query + ".FirstChunks(" + count + ")"
			}
			p.prepend(loop.Body, fmt.Sprintf("%s := %sWrite[%s](%s)", p.text(loop.Key), p.ecs(loop.Pos()), p.buf.Type(loop.Pos(), element), chunk))
			p.replaceRange(loop, loop.Pos(), loop.Body.Lbrace, "for "+chunk+" := range "+chunks+" ")
		})
	}
}

// redescribe mends the comment that the hybrid port gave a system.
func (p *porter) redescribe(doc *ast.CommentGroup, s *system) {
	if doc == nil {
		return
	}
	ending := " of a query."
	if s.windowed {
		ending = " among the oldest of a query."
	}
	if text, ok := strings.CutSuffix(doc.List[0].Text, " of a batch."); ok {
		p.buf.Replace(doc.List[0].Pos(), doc.List[0].End(), text+ending)
	}
}

func (p *porter) writePass(pass *pass) {
	body := strings.TrimSpace(p.buf.Text(pass.stmt.Body.Lbrace+1, pass.stmt.Body.Rbrace))
	if p.needsGuard(pass) {
		body = "if " + p.lengthText(pass.stmt.Pos(), pass.window) + " > 0 {\n" + body + "\n}"
	}
	p.replace(pass.stmt, body)
}

// needsGuard reports whether it matters that an empty container has no batch, and so runs none of the body.
func (p *porter) needsGuard(pass *pass) bool {
	for _, stmt := range pass.stmt.Body.List {
		if slices.ContainsFunc(p.loops, func(l *loop) bool { return p.labelled(l.stmt) == stmt }) {
			continue
		}
		expression, _ := stmt.(*ast.ExprStmt)
		if expression == nil {
			return true
		}
		call, _ := expression.X.(*ast.CallExpr)
		if call == nil || len(p.mentionsIn(pass.batch, call)) == 0 || slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return p.mayFail(arg, pass.mention) }) {
			return true
		}
	}
	return false
}

// mayFail reports whether e may panic or have an effect, given that sure can be evaluated.
func (p *porter) mayFail(e, sure ast.Expr) bool {
	for node := range ast.Preorder(e) {
		switch n := node.(type) {
		case *ast.IndexExpr, *ast.SliceExpr, *ast.StarExpr, *ast.TypeAssertExpr:
			return true
		case *ast.BinaryExpr:
			if slices.Contains([]token.Token{token.QUO, token.REM, token.SHL, token.SHR}, n.Op) && p.Types[n.Y].Value == nil && index.HasInfo(p.TypeOf(n), types.IsInteger) {
				return true
			}
		case *ast.SelectorExpr:
			owner, _ := sure.(*ast.SelectorExpr)
			if s := p.Selections[n]; s != nil && s.Indirect() && (owner == nil || len(s.Index()) > 1 || !p.Same(n.X, owner.X)) {
				return true
			}
		}
	}
	return p.hasCalls(e)
}
