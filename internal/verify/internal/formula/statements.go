package formula

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"slices"
	"strings"
)

// Terms returns what a simple statement computes, or the head of a compound one, which ends at end.
func (r *Reader) Terms(statement ast.Stmt, end token.Pos) (terms []*Node) {
	trees := r.trees(statement)
	// The trees leave out how a name is reached, which may be computed too.
	ast.Inspect(statement, func(n ast.Node) bool {
		if _, isBlock := n.(*ast.BlockStmt); n == nil || isBlock || n.Pos() >= end {
			return false
		}
		switch e := n.(type) {
		case *ast.IndexExpr:
			if index := r.expr(e.Index); index.Kind != Local {
				trees = append(trees, r.placed(node(Operation, "[]", r.expr(e.X), index), e))
			}
		case *ast.SelectorExpr:
			if _, isName := e.X.(*ast.Ident); !isName {
				trees = append(trees, r.expr(e.X))
			}
		}
		return true
	})
	for _, tree := range trees {
		terms = tree.terms(terms, nil)
	}
	return terms
}

func (r *Reader) trees(statement ast.Stmt) (trees []*Node) {
	operation := func(label string, operands ...*Node) []*Node {
		return []*Node{r.placed(node(Operation, label, operands...), statement)}
	}
	switch s := statement.(type) {
	case *ast.AssignStmt:
		return r.assignments(s, s.Lhs, s.Tok, r.exprs(s.Rhs))
	case *ast.IncDecStmt:
		step := map[token.Token]token.Token{token.INC: token.ADD_ASSIGN, token.DEC: token.SUB_ASSIGN}[s.Tok]
		return r.assignments(s, []ast.Expr{s.X}, step, []*Node{constantNode(constant.MakeInt64(1))})
	case *ast.DeclStmt:
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			// A constant counts where it is used.
			if spec, ok := spec.(*ast.ValueSpec); ok && s.Decl.(*ast.GenDecl).Tok == token.VAR {
				var names []ast.Expr
				for _, name := range spec.Names {
					names = append(names, name)
				}
				trees = append(trees, r.assignments(spec, names, token.ASSIGN, r.exprs(spec.Values))...)
			}
		}
	case *ast.ExprStmt:
		return []*Node{r.expr(s.X)}
	case *ast.GoStmt:
		return []*Node{r.expr(s.Call)}
	case *ast.DeferStmt:
		return []*Node{r.expr(s.Call)}
	case *ast.SendStmt:
		return operation("send", r.expr(s.Chan), r.expr(s.Value))
	case *ast.ReturnStmt:
		return operation("return", r.exprs(s.Results)...)
	case *ast.CaseClause:
		return operation("case", r.exprs(s.List)...)
	case *ast.RangeStmt:
		return operation("range", r.expr(s.X))
	case *ast.SwitchStmt:
		if trees = r.trees(s.Init); s.Tag != nil {
			trees = append(trees, r.expr(s.Tag))
		}
	case *ast.ForStmt:
		if s.Cond != nil {
			trees = append(trees, r.expr(s.Cond))
		}
		if s.Init != nil || s.Post != nil {
			return operation("for", slices.Concat(r.trees(s.Init), trees, r.trees(s.Post))...)
		}
	case *ast.IfStmt:
		return append(r.trees(s.Init), operation("if "+r.opening(s.Body), r.condition(s))...)
	}
	return trees
}

func (r *Reader) assignments(statement ast.Node, targets []ast.Expr, op token.Token, values []*Node) []*Node {
	if len(targets) != len(values) {
		return values
	}
	for i, value := range values {
		if op != token.ASSIGN && op != token.DEFINE {
			value = r.placed(node(Operation, strings.TrimSuffix(op.String(), "="), r.expr(targets[i]), value), statement)
		}
		values[i] = r.placed(node(Operation, "=", r.expr(targets[i]), value), statement)
	}
	return values
}

// opening names the first statement of a branch, so that a condition is not taken for the opposite of another branch's.
func (r *Reader) opening(branch *ast.BlockStmt) string {
	if len(branch.List) == 0 {
		return ""
	}
	name := fmt.Sprintf("%T", branch.List[0])
	if _, nested := branch.List[0].(*ast.IfStmt); !nested {
		for _, tree := range r.trees(branch.List[0]) {
			if tree.is("call") {
				tree = tree.Operands[0] // a port changes the arguments of what it moves
			}
			name += fmt.Sprint(" ", tree.hash)
		}
	}
	return name
}

func (n *Node) isBranch() bool { return n.Kind == Operation && strings.HasPrefix(n.Label, "if ") }

// Subject identifies what the head with these terms tests, whichever way round and whatever its branches do.
func Subject(terms []*Node) uint64 {
	if len(terms) == 0 {
		return 0
	}
	last := terms[len(terms)-1]
	if last.isBranch() {
		last = last.Operands[0]
	}
	if last.Kind == Comparison {
		return min(last.Key(), comparison(last.holds.mirrored(), last.Site, swapped(last.Operands)...).Key())
	}
	return min(last.hash, last.negated().hash)
}

// condition reads that of an if statement, and marks its last comparison if that is final.
func (r *Reader) condition(s *ast.IfStmt) *Node {
	condition := r.expr(s.Cond)
	last := condition
	for last.isLogical() {
		last = last.Operands[1]
	}
	hides := func(statement ast.Stmt) bool {
		switch statement.(type) {
		case *ast.AssignStmt, *ast.IncDecStmt:
			return slices.ContainsFunc(r.trees(statement), func(tree *Node) bool {
				// Where a local goes is not followed, unless it is the one that is being kept in bounds.
				target := func(n *Node) bool { return n.hash == tree.Operands[0].hash }
				return !tree.is("=") || tree.Operands[0].Kind != Field && !last.Any(target) || tree.Any(func(n *Node) bool { return n.Kind == Function })
			})
		}
		return true
	}
	if last.Kind == Comparison {
		last.Site.final = s.Else == nil && !slices.ContainsFunc(s.Body.List, hides)
	}
	return condition
}
