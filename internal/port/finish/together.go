package finish

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/syntax"
)

// A container that is emptied together with other variables gets a statement of its own:
//
//	g.moths, g.score = nil, 0     =>     g.moths.Reset()
//	                                     g.score = 0
//
// That is right if none of the values depends on what is set.

// emptiedTogether plans a container on the left of such a statement.
func (p *Plan) emptiedTogether(stmt *ast.AssignStmt, c ast.Expr) bool {
	at := slices.Index(stmt.Lhs, c)
	if _, inBlock := p.Block(stmt); at < 0 || inBlock < 0 || len(stmt.Lhs) != len(stmt.Rhs) || stmt.Tok != token.ASSIGN || p.isAlias(c) || !p.Editable(stmt.Pos()) {
		return false
	}
	for i, value := range stmt.Rhs {
		cut, _ := value.(*ast.SliceExpr)
		isCleared := cut != nil && cut.Low == nil && p.IsInt(cut.High, 0) && p.Same(cut.X, stmt.Lhs[i])
		isFixed := p.Types[value].Value != nil || p.isEmpty(value) && !syntax.Has[*ast.CallExpr](value)
		if !isCleared && !isFixed || !p.Same(stmt.Lhs[i], stmt.Lhs[i]) || syntax.Has[*ast.IndexExpr](stmt.Lhs[i]) {
			return false
		}
	}
	_, disturbs := stmt.Rhs[at].(*ast.SliceExpr)
	p.handled, p.thinning, p.together = append(p.handled, stmt.Rhs[at]), append(p.thinning, stmt.Rhs[at]), append(p.together, c)
	p.ops = append(p.ops, op{stmt: stmt, holders: p.containers[c], disturbs: disturbs})
	return true
}

// editsTogether returns the edits to those statements, each of which may have the containers of several plans.
func editsTogether(buf *edit.Buffer, plans []*Plan) (changes []represent.Change) {
	emptied := map[*ast.AssignStmt][]ast.Expr{}
	for _, p := range plans {
		for _, c := range p.together {
			stmt := p.Parent(c).(*ast.AssignStmt)
			if emptied[stmt] = append(emptied[stmt], c); len(emptied[stmt]) == 1 {
				changes = append(changes, represent.Change{Node: stmt, Make: func() { split(buf, stmt, emptied[stmt]) }})
			}
		}
	}
	return changes
}

func split(buf *edit.Buffer, stmt *ast.AssignStmt, emptied []ast.Expr) {
	var lines, lefts, rights []string
	for i, left := range stmt.Lhs {
		if slices.Contains(emptied, left) {
			lines = append(lines, buf.Node(left)+".Reset()")
		} else {
			lefts, rights = append(lefts, buf.Node(left)), append(rights, buf.Node(stmt.Rhs[i]))
		}
	}
	if len(lefts) > 0 {
		lines = append(lines, strings.Join(lefts, ", ")+" = "+strings.Join(rights, ", "))
	}
	text := strings.Join(lines, "\n")
	buf.Replace(stmt.Pos(), stmt.End(), buf.Lost(stmt.Pos(), stmt.End(), text)+text)
}
