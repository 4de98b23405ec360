package passes

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/port/index"
)

// Upkeep describes a statement that maintains the container while the loop runs. Any other change
// to the container keeps the pass from being lifted, so a form that is missing here costs only reach.
type Upkeep struct {
	// Values are the expressions that it stores.
	Values []ast.Expr
	// Shrinks is set if it changes the container's length or slots, and not just a local's.
	Shrinks bool
}

// start says how a local slice begins.
type start uint8

const (
	notEmpty start = iota
	newArray
	sameArray // container[:0]
)

func (p *Pass) findUpkeep() {
	p.Upkeep = map[ast.Stmt]Upkeep{}
	if p.Advance != nil {
		p.Upkeep[p.Advance] = Upkeep{}
	}
	var visit func(list []ast.Stmt)
	visit = func(list []ast.Stmt) {
		for i := 0; i < len(list); i++ {
			i += max(p.matchUpkeep(list[i:])-1, 0)
			ast.Inspect(list[i], func(node ast.Node) bool {
				switch n := node.(type) {
				case *ast.BlockStmt:
					if _, cases := firstOf(n.List).(*ast.CaseClause); cases {
						return true
					}
					visit(n.List)
				case *ast.CaseClause:
					visit(n.Body)
				case *ast.IfStmt, *ast.SwitchStmt:
					return true
				}
				return false // a statement in an inner loop may run many times
			})
		}
	}
	visit(p.Body.List)
}

func firstOf(list []ast.Stmt) ast.Stmt {
	if len(list) == 0 {
		return nil
	}
	return list[0]
}

// matchUpkeep records the upkeep that list starts with, and returns how many statements it takes.
func (p *Pass) matchUpkeep(list []ast.Stmt) int {
	stmt := list[0]
	left, right := assignment(stmt)
	if n := p.removal(list); n > 0 {
		for _, s := range list[:n] {
			p.Upkeep[s] = Upkeep{Shrinks: true}
		}
		return n
	}
	switch {
	case p.removesOwnEntry(stmt):
		p.Upkeep[stmt] = Upkeep{Shrinks: true}
	case left == nil:
	case p.Copies && p.isStoreBack(stmt):
		p.Upkeep[stmt] = Upkeep{Values: []ast.Expr{right}}
	case p.IsSlot(left) && (p.Kind == Pointers || p.Kind == MapValues) && p.endsSlotUse(stmt):
		p.Upkeep[stmt] = Upkeep{Values: []ast.Expr{right}, Shrinks: true}
	case p.collects(left, right):
		p.Upkeep[stmt] = Upkeep{Values: p.ix.Builtin(right, "append")[1:]}
	case len(list) > 1 && p.compacts(left, right, list[1]):
		p.Upkeep[stmt] = Upkeep{Values: []ast.Expr{right}, Shrinks: true}
	}
	return 1
}

// assignment returns the two sides of a single assignment or short declaration, or nils.
func assignment(node ast.Node) (left, right ast.Expr) {
	if s, ok := node.(*ast.AssignStmt); ok && len(s.Lhs) == 1 && (s.Tok == token.ASSIGN || s.Tok == token.DEFINE) {
		return ast.Unparen(s.Lhs[0]), ast.Unparen(s.Rhs[0])
	}
	return nil, nil
}

// collects matches kept = append(kept, …) where kept has an array of its own, or where it reuses the
// container's and grows by at most the current element a turn.
func (p *Pass) collects(left, right ast.Expr) bool {
	kept, args := p.ix.Var(left), p.ix.Builtin(right, "append")
	if kept == nil || len(args) < 2 || p.ix.Var(args[0]) != kept || right.(*ast.CallExpr).Ellipsis.IsValid() {
		return false
	}
	if slice, ok := kept.Type().Underlying().(*types.Slice); !ok || !types.Identical(slice.Elem(), p.Element) {
		return false // it cannot be mistaken for the container
	}
	switch p.startOf(kept) {
	case newArray:
		return p.mentionsInLoop(kept) == 2*p.appendsTo(kept)
	case sameArray:
		return len(args) == 2 && p.isElement(args[1]) && p.mentionsInLoop(kept) == 2 && !p.Backward
	}
	return false
}

func (p *Pass) appendsTo(kept *types.Var) (n int) {
	for node := range ast.Preorder(p.Body) {
		if left, right := assignment(node); left != nil && p.ix.Var(left) == kept {
			if args := p.ix.Builtin(right, "append"); args != nil && p.ix.Var(args[0]) == kept {
				n++
			}
		}
	}
	return n
}

func (p *Pass) isElement(e ast.Expr) bool {
	if star, ok := ast.Unparen(e).(*ast.StarExpr); ok && p.Kind == Values {
		e = star.X
	}
	return p.IsOwn(e)
}

// compacts matches x[n] = v; n++ where n starts at zero.
func (p *Pass) compacts(left, right ast.Expr, next ast.Stmt) bool {
	at, ok := left.(*ast.IndexExpr)
	step, _ := next.(*ast.IncDecStmt)
	if !ok || step == nil || step.Tok != token.INC || p.Kind > Values || p.Backward || p.Copies || !p.ix.Same(at.X, p.Container) || !p.isElement(right) {
		return false
	}
	n := p.ix.Var(at.Index)
	return n != nil && n == p.ix.Var(step.X) && p.declaredForLoop(n) && p.mentionsInLoop(n) == 2 &&
		(p.ix.StartsZero(n) || p.ix.Initial(n) != nil && p.ix.IsInt(p.ix.Initial(n), "0"))
}

func (p *Pass) startOf(v *types.Var) start {
	initial := p.ix.Initial(v)
	slice, _ := ast.Unparen(initial).(*ast.SliceExpr)
	switch {
	case !p.declaredForLoop(v):
	case p.ix.StartsZero(v), initial != nil && isNewArray(p.ix, initial):
		return newArray
	case slice != nil && slice.Low == nil && slice.High != nil && p.ix.IsInt(slice.High, "0") && p.ix.Same(slice.X, p.Container):
		return sameArray
	}
	return notEmpty
}

// declaredForLoop reports whether v is declared in the loop's own block, and is untouched until the loop.
func (p *Pass) declaredForLoop(v *types.Var) bool {
	siblings, i := p.siblings()
	if v.Kind() != types.LocalVar || p.ix.HasGoto(p.Func) || p.ix.Exposed(v) || p.ix.Captured(v) || !slices.ContainsFunc(siblings[:i], func(s ast.Stmt) bool { return index.Within(s, v.Pos()) }) {
		return false
	}
	return !slices.ContainsFunc(p.ix.Mentions(v), func(id *ast.Ident) bool { return id.Pos() < p.Stmt.Pos() })
}

// siblings returns the statements of the block that holds the loop, and the loop's place among them.
func (p *Pass) siblings() ([]ast.Stmt, int) {
	stmt := p.Stmt
	if p.Label != nil {
		stmt = p.Label
	}
	return Siblings(p.ix, stmt)
}

// Siblings returns the list of statements that holds stmt, and stmt's place in it. The list is
// empty for a statement that stands alone, such as the start of an if.
func Siblings(ix *index.Index, stmt ast.Stmt) ([]ast.Stmt, int) {
	var list []ast.Stmt
	switch parent := ix.Parent(stmt).(type) {
	case *ast.BlockStmt:
		list = parent.List
	case *ast.CaseClause:
		list = parent.Body
	case *ast.CommClause:
		list = parent.Body
	}
	return list, max(slices.Index(list, stmt), 0)
}

func (p *Pass) mentionsInLoop(v *types.Var) (n int) {
	for _, id := range p.ix.Mentions(v) {
		if index.Within(p.Stmt, id.Pos()) {
			n++
		}
	}
	return n
}

// removesOwnEntry matches delete(m, key), and l.Remove(e) in a loop that has saved its place.
func (p *Pass) removesOwnEntry(stmt ast.Stmt) bool {
	s, ok := stmt.(*ast.ExprStmt)
	if !ok || p.Key == nil {
		return false
	}
	if args := p.ix.Builtin(s.X, "delete"); args != nil {
		return p.ix.Var(args[1]) == p.Key && p.ix.Same(args[0], p.Container) && (p.Kind == MapKeys || p.Kind == MapValues && p.endsSlotUse(stmt))
	}
	return p.Advance != nil && listCall(p.ix, s.X, "Remove") != nil && p.ix.Var(s.X.(*ast.CallExpr).Args[0]) == p.Key
}
