package loops

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/syntax"
)

// readList reads a loop that goes on by e = e.Next(), or by e = next after next = e.Next() at its top.
// That step is in the header or, if no continue can skip it, at the end of the body.
func (l *Loop) readList(s *ast.ForStmt, front *ast.CallExpr, condition *ast.BinaryExpr) {
	l.Container, l.Element, l.Form = l.Arguments(front)[0], types.Universe.Lookup("any").Type(), Irregular
	l.isLinked = true
	if left, _ := syntax.Single(s.Init); left == nil || condition.Op != token.NEQ || !l.Names(condition.X, l.Key) || !l.Types[condition.Y].IsNil() {
		return
	}
	step, turn := s.Post, s.Body.List
	if step == nil && len(turn) > 1 && !slices.ContainsFunc(l.Jumps(s.Body), func(jump ast.Stmt) bool { return l.Continues(jump, s) }) {
		step, turn = turn[len(turn)-1], turn[:len(turn)-1]
	}
	left, right := syntax.Single(step)
	if !l.Names(left, l.Key) || slices.ContainsFunc(turn, func(stmt ast.Stmt) bool { return l.Changes(l.Key, stmt) != nil }) {
		return
	}
	switch next := l.Var(right); {
	case l.isNext(right):
	case l.notesNext(turn, next):
		l.Next, l.Opening = next, turn[:1]
	default:
		return
	}
	if l.Form = OverList; step != s.Post {
		l.Closing = step
	}
}

func (l *Loop) isNext(e ast.Expr) bool {
	call := l.CallOf(e, "(*container/list.Element).Next")
	return call != nil && l.Names(l.Arguments(call)[0], l.Key)
}

// notesNext reports whether a turn begins with next = e.Next(), and nothing else in it can touch that variable.
func (l *Loop) notesNext(turn []ast.Stmt, next *types.Var) bool {
	isShared := func(id *ast.Ident) bool {
		return l.FuncAround(id) != l.FuncAround(l.Stmt) || l.UseOf(id) == syntax.Addressed
	}
	if len(turn) == 0 || !syntax.IsLocal(next) || slices.ContainsFunc(l.Mentions(next), isShared) {
		return false
	}
	saved, value := syntax.Single(turn[0])
	return l.Names(saved, next) && l.isNext(value) && !slices.ContainsFunc(turn[1:], func(stmt ast.Stmt) bool { return len(l.MentionsIn(stmt, next)) > 0 })
}

// WithoutClosing returns a block's statements, less the one by which the loop goes on.
func (l *Loop) WithoutClosing(block []ast.Stmt) []ast.Stmt {
	if last := len(block) - 1; last >= 0 && block[last] == l.Closing {
		return block[:last]
	}
	return block
}
