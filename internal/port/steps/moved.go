package steps

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/syntax"
)

// Helper returns the helper that a function is, if a step uses it. Otherwise it returns nil.
func (p *Planner) Helper(decl *ast.FuncDecl) *Helper { return p.used[decl] }

// noteMoved indexes the code that the plan moves or drops.
func (p *Planner) noteMoved() {
	p.used, p.moved = map[*ast.FuncDecl]*Helper{}, map[ast.Stmt][]*Node{}
	for _, pass := range p.Passes {
		for _, s := range pass.Steps {
			for _, h := range union(s.Helpers, s.Guarding.Helpers) {
				p.used[h.Decl] = h
			}
		}
		for _, n := range pass.nodes {
			if n.Frame.HasLifted() && (n.parent == nil || n.parent.Stmts[0] != n.Stmts[0]) {
				for _, stmt := range n.Stmts {
					p.moved[stmt] = append(p.moved[stmt], n)
				}
			}
		}
	}
}

// nodesAt returns the nodes, in every loop, of the innermost statement around pos that has any.
func (p *Planner) nodesAt(pos token.Pos) []*Node {
	for node := ast.Node(p.StmtAt(pos)); node != nil && node != ast.Stmt(nil); node = p.Parent(node) {
		if stmt, ok := node.(ast.Stmt); ok && p.moved[stmt] != nil {
			return p.moved[stmt]
		}
	}
	return nil
}

func (p *Planner) inHelper(pos token.Pos) *Helper {
	if stmt := p.StmtAt(pos); stmt != nil {
		return p.used[syntax.Around[*ast.FuncDecl](p.Index, stmt)]
	}
	return nil
}

// IsMoved reports whether the code at pos may be written into a function or a system, or be taken away.
func (p *Planner) IsMoved(pos token.Pos) bool {
	return p.inHelper(pos) != nil || slices.ContainsFunc(p.nodesAt(pos), func(n *Node) bool {
		return n.Lifted || !n.Stays() || n.Kind == Definition || n.Cond != nil && syntax.Within(n.Cond, pos)
	})
}

// IsDropped reports whether the code at pos will not be where it is. KeepsSteps says for which types a function
// that is kept still has its lifted statements.
func (p *Planner) IsDropped(pos token.Pos, keepsSteps func(*types.Named) bool) bool {
	if h := p.inHelper(pos); h != nil {
		return !keepsSteps(h.Type) && h.Forwards
	}
	nodes := p.nodesAt(pos)
	return len(nodes) > 0 && !slices.ContainsFunc(nodes, func(n *Node) bool {
		if p.InPlace || p.Fates[n.Frame.Decl] > Cut || n.Frame.Decl != nil && p.MayBeKept(n.Frame) {
			return !n.Lifted || keepsSteps(n.Frame.Type)
		}
		return n.Stays()
	})
}

// MayBeKept reports whether a function of which nothing stays has to remain, although no loop calls it any more.
func (p *Planner) MayBeKept(f *Frame) bool {
	return !f.Stays() && !f.Call.Stays() && !slices.ContainsFunc(liftedIn(f.Nodes), func(n *Node) bool { return !n.isThere() }) && !f.IsDynamic() && f.Decl.Recv != nil && p.MayImplement(p.Func(f.Decl))
}

// IsDynamic reports whether a function is called through an interface.
func (f *Frame) IsDynamic() bool {
	return f.Loop.Callee(f.Call.CallExpr).Origin() != f.Loop.Func(f.Decl)
}

// UsesOutsideSteps reports whether a local is used other than by lifted statements and what only those need.
func (f *Frame) UsesOutsideSteps(obj types.Object) bool {
	var isUsed func(nodes []*Node, pos token.Pos) bool
	isUsed = func(nodes []*Node, pos token.Pos) bool {
		n := nodes[slices.IndexFunc(nodes, func(n *Node) bool { return syntax.Within(n, pos) })]
		switch {
		case n.isInChildren(pos):
			return isUsed(n.Children, pos)
		case n.Kind == Definition:
			return slices.ContainsFunc(n.declaredBy(pos), f.UsesOutsideSteps)
		}
		return !n.Lifted
	}
	return slices.ContainsFunc(f.Loop.Mentions(obj), func(id *ast.Ident) bool { return isUsed(f.Nodes, id.Pos()) })
}

// declaredBy returns what a definition declares with the value that holds pos.
func (n *Node) declaredBy(pos token.Pos) (objects []types.Object) {
	ix := n.Frame.Loop.Index
	if assignment, ok := n.Stmts[0].(*ast.AssignStmt); ok && len(assignment.Lhs) == len(assignment.Rhs) {
		left := assignment.Lhs[slices.IndexFunc(assignment.Rhs, func(e ast.Expr) bool { return syntax.Within(e, pos) })]
		if obj := ix.Defs[left.(*ast.Ident)]; obj != nil {
			return []types.Object{obj}
		}
		return nil
	}
	for id := range syntax.All[*ast.Ident](n.Stmts[0]) {
		if obj := ix.Defs[id]; obj != nil {
			objects = append(objects, obj)
		}
	}
	return objects
}

// WrittenByHelpers reports whether some helper writes one of the fields.
func (p *Planner) WrittenByHelpers(fields []*types.Var) bool {
	for _, h := range p.used {
		if slices.ContainsFunc(h.Writes, func(field *types.Var) bool { return slices.Contains(fields, field) }) {
			return true
		}
	}
	return false
}

// OnlyCalls returns the function that a step does nothing but call on whole components, as after the split
// stage. Otherwise it returns nil.
func (s *Step) OnlyCalls() *types.Func {
	ix, stmts := s.Frame.Loop.Index, s.Stmts()
	if len(stmts) > 1 || len(s.Definitions)+len(s.Constants)+len(s.Helpers) > 0 || slices.ContainsFunc(s.Fields, func(field *types.Var) bool { return !syntax.Is[*types.Struct](field.Type()) }) {
		return nil
	}
	var value ast.Expr
	switch stmt := stmts[0].(type) {
	case *ast.AssignStmt:
		if stmt.Tok == token.ASSIGN && len(stmt.Rhs) == 1 && !slices.ContainsFunc(stmt.Lhs, func(left ast.Expr) bool { return !slices.Contains(s.Fields, ix.Var(left)) }) {
			value = stmt.Rhs[0]
		}
	case *ast.ExprStmt:
		value = stmt.X
	}
	if call, ok := value.(*ast.CallExpr); ok && ix.Decl(ix.Callee(call)) != nil && ix.Decl(ix.Callee(call)).Recv == nil {
		isWritten := strings.HasSuffix(ix.Filename(ix.Callee(call).Pos()), "systems.go")
		if isWritten || !slices.ContainsFunc(s.Fields, func(field *types.Var) bool { return !field.Embedded() }) {
			return ix.Callee(call)
		}
	}
	return nil
}

// isThere reports whether a leaf would have followed its element's pointer anyway. The call that takes its
// place always does.
func (n *Node) isThere() bool {
	f, ix := n.Frame, n.Frame.Loop.Index
	if f.Decl == nil && syntax.Is[*types.Struct](f.Loop.Element) || ix.SurelyFollows(n.Stmts, f.IsElement) {
		return true
	}
	body := f.Body().List
	upTo := slices.IndexFunc(body, func(stmt ast.Stmt) bool { return stmt.End() > n.Pos() })
	return ix.SurelyFollows(body[:upTo], f.IsElement) || slices.ContainsFunc(n.Under, func(guard *Node) bool {
		return guard.Frame == f && (guard.NilTest() != nil || ix.SurelyFollows(guard.Stmts, f.IsElement))
	})
}
