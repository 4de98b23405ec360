package plan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/passes"
)

// tree is one turn of a pass, with the element's methods opened up: every node in the order it runs.
type tree struct {
	*Planner
	rules
	pass  *passes.Pass
	loop  *Unit
	units []*Unit
	nodes []*Node

	declared map[types.Object]*Node
	exits    []*Node  // those that can skip the node being built
	branches []branch // those that hold it
	clashes  map[[2]*Node]*effects.Conflict
	ties     []tie
}

// rules are the choices under which a tree is built.
type rules struct {
	mirror   bool // the struct stays as it is, so its methods cannot move to a component
	reuse    bool // only the components that the struct already has may be used
	pointers bool // the pure function may write through the pointers that the element owns
	splitIfs bool // every if statement may be a guard, not just those around calls and exits
}

func (p *Planner) buildTree(pass *passes.Pass, r rules) *tree {
	t := &tree{Planner: p, rules: r, pass: pass, declared: map[types.Object]*Node{}, clashes: map[[2]*Node]*effects.Conflict{}}
	t.loop = &Unit{Body: pass.Body, Scope: pass.Scope()}
	t.loop.Scope.Skip = func(node ast.Node) bool {
		stmt, _ := node.(ast.Stmt)
		_, upkeep := pass.Upkeep[stmt]
		return upkeep || p.isDeadCheck(stmt)
	}
	t.fill(t.loop)
	return t
}

func (t *tree) fill(u *Unit) {
	t.units = append(t.units, u)
	outer := len(t.exits)
	u.Nodes = t.list(u, u.Body.List)
	t.exits = t.exits[:outer]
}

func (t *tree) list(u *Unit, stmts []ast.Stmt) []*Node {
	nodes := make([]*Node, len(stmts))
	for i, stmt := range stmts {
		nodes[i] = t.statement(u, stmt)
	}
	return nodes
}

func (t *tree) statement(u *Unit, stmt ast.Stmt) *Node {
	if ready := t.matchReady(u, stmt); ready != nil {
		return t.add(&Node{Stmt: stmt, Unit: u, Ready: ready, syntax: []ast.Node{stmt}})
	}
	if !u.Scope.Skip(stmt) {
		if n := t.expand(u, stmt); n != nil {
			return n
		}
		switch s := stmt.(type) {
		case *ast.IfStmt:
			if t.isGuard(u, s) {
				return t.guard(u, s)
			}
		case *ast.BranchStmt:
			if s.Tok == token.CONTINUE && s.Label == nil {
				return t.exit(&Node{Kind: Exit, Stmt: s, Unit: u, repeatable: true})
			}
		case *ast.ReturnStmt:
			return t.ret(u, s)
		}
	}
	n := &Node{Stmt: stmt, Unit: u, syntax: []ast.Node{stmt}}
	if t.isAlias(u, stmt) {
		n.Kind, n.repeatable = Alias, true
	} else {
		n.repeatable = t.isDefinition(u, stmt, false)
	}
	return t.addWhole(n)
}

// addWhole adds a node that may hold exits. What follows it then has to share its phase.
func (t *tree) addWhole(n *Node) *Node {
	if len(t.ExitsIn(n.Stmt)) > 0 {
		return t.exit(n)
	}
	return t.add(n)
}

func (t *tree) exit(n *Node) *Node {
	t.exits = append(t.exits, t.add(n))
	return n
}

func (t *tree) ret(u *Unit, s *ast.ReturnStmt) *Node {
	exit := &Node{Kind: Exit, Stmt: s, Unit: u, repeatable: true}
	if u.Method != nil && u.Method.Signature.Results().Len() > 0 && !u.AlwaysNil {
		result := t.add(&Node{Kind: hidden, Stmt: s, Unit: u, syntax: []ast.Node{s}, tailOnly: true})
		result.needs = append(result.needs, exit)
	}
	return t.exit(exit)
}

// add appends n to the tree, and works out its effects and what it needs.
func (t *tree) add(n *Node) *Node {
	u := n.Unit
	n.order, n.branches = len(t.nodes), slices.Clone(t.branches)
	if len(t.branches) > 0 {
		n.needs = append(n.needs, t.branches[len(t.branches)-1].guard)
	}
	for _, exit := range t.exits {
		if !opposite(exit, n) {
			n.needs = append(n.needs, exit)
		}
	}
	all := n.effects
	if all == nil {
		all = t.Of(u.Scope, n.syntax...)
	}
	for _, root := range n.syntax {
		for node := range ast.Preorder(root) {
			t.note(n, node, all)
		}
	}
	n.effects = &effects.Set{}
	n.effects.Merge(all, func(e effects.Effect) bool { return e.Base != effects.Variable || !t.isLocal(e.Var) || t.isLent(e.Var) })
	for i, e := range n.effects.Effects {
		n.effects.Effects[i].New = e.New || e.Base == effects.Variable && t.isLocal(e.Var)
	}
	t.nodes, u.all = append(t.nodes, n), append(u.all, n)
	t.checkPurity(n)
	return n
}

func (t *tree) note(n *Node, node ast.Node, all *effects.Set) {
	switch node := node.(type) {
	case *ast.Ident:
		if obj := t.Defs[node]; obj != nil {
			t.declared[obj] = n
		} else if declaration := t.declared[t.Uses[node]]; declaration != nil && declaration != n {
			n.needs = append(n.needs, declaration)
		}
	case ast.Stmt:
		if upkeep, ok := t.pass.Upkeep[node]; ok {
			n.tailOnly = true
			for _, value := range upkeep.Values {
				all.Merge(t.Of(n.Unit.Scope, value), nil)
			}
		}
		n.tailOnly = n.tailOnly || t.isDeadCheck(node)
	}
}

// isLocal reports whether each turn of the loop has its own v.
func (t *tree) isLocal(v *types.Var) bool {
	return index.Within(t.pass.Stmt, v.Pos()) || slices.ContainsFunc(t.units, func(u *Unit) bool {
		return u.Method != nil && index.Within(u.Method.Node, v.Pos())
	})
}

// isLent reports whether a statement that does not name the local v may still use it.
func (t *tree) isLent(v *types.Var) bool {
	return t.Captured(v) || slices.ContainsFunc(t.Mentions(v), func(id *ast.Ident) bool { return t.AddressEscapes(id) })
}

func (t *tree) isAlias(u *Unit, stmt ast.Stmt) bool {
	s, ok := stmt.(*ast.AssignStmt)
	return ok && u.Method == nil && s.Tok == token.DEFINE && len(s.Lhs) == 1 && t.Var(s.Lhs[0]) != nil && t.pass.IsAlias(t.Var(s.Lhs[0]))
}

// isDefinition reports whether stmt only gives a name to a value, so that it can be said again.
func (t *tree) isDefinition(u *Unit, stmt ast.Stmt, several bool) bool {
	if decl, ok := stmt.(*ast.DeclStmt); ok {
		return decl.Decl.(*ast.GenDecl).Tok == token.CONST
	}
	s, ok := stmt.(*ast.AssignStmt)
	if !ok || s.Tok != token.DEFINE || len(s.Lhs) > 1 && !several {
		return false
	}
	for _, left := range s.Lhs {
		if v, ok := t.Defs[left.(*ast.Ident)].(*types.Var); !ok || !t.Stable(v) {
			return false
		}
	}
	return !slices.ContainsFunc(s.Rhs, func(e ast.Expr) bool { return !t.isRepeatable(u, e) })
}

// isRepeatable reports whether evaluating e twice gives one value twice, and does nothing else.
func (t *tree) isRepeatable(u *Unit, e ast.Expr) bool {
	if !t.Of(u.Scope, e).Pure() {
		return false
	}
	for node := range ast.Preorder(e) {
		switch node := node.(type) {
		case *ast.FuncLit:
			return false
		case *ast.CallExpr, *ast.CompositeLit:
			// Either may make a new object each time.
			if !index.IsPlain(t.TypeOf(e)) && !index.IsPlain(t.TypeOf(node.(ast.Expr))) || index.Pointee(t.TypeOf(e)) != nil {
				return false
			}
		}
	}
	return true
}
