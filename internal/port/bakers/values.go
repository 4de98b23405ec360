package bakers

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/passes"
)

// value is something that is baked: a field of the ECS component.
type value struct {
	path path
	expr ast.Expr // its first mention
	typ  types.Type
}

type mention struct {
	expr  ast.Expr
	value *value
}

// bake reports whether e is a value to bake, and notes it.
func (s *scanner) bake(e ast.Expr) bool {
	at := s.pathOf(e)
	if !s.isBaked(e, at) {
		return false
	}
	v := &value{at, e, s.TypeOf(e)}
	// Outside values are only read, so they may overlap.
	clashes := func(other *value) bool {
		return other.path.meets(at) && (s.isOwn(at) || len(other.path.fields) == len(at.fields))
	}
	switch i := slices.IndexFunc(s.known, clashes); {
	case i < 0:
		if at.indirect && !s.isCertain(e) {
			s.reject(e, types.ExprString(e)+" is read only sometimes, so a pointer on the way may be nil at other times", "copy it to a variable at the top of Update")
		}
		s.known = append(s.known, v)
	case len(s.known[i].path.fields) == len(at.fields):
		v = s.known[i]
	default:
		s.reject(e, "it uses "+types.ExprString(e)+", which overlaps "+types.ExprString(s.known[i].expr), "spell the two in the same way")
	}
	s.current.mentions = append(s.current.mentions, mention{e, v})
	return true
}

// isBaked picks the whole of an outside value's chain. Of the component it picks the first plain
// field on the way, and of the object's transform a part.
func (s *scanner) isBaked(e ast.Expr, at path) bool {
	sel, isSelector := e.(*ast.SelectorExpr)
	switch {
	case at.root == nil || at.open || !index.IsPlain(s.TypeOf(e)):
		return false
	case index.IsGlobal(at.root):
		return true
	case !isSelector || at.root != s.self && at.root != s.object || !s.MentionedIn(at.root, e):
		return false
	case at.indirect:
		return true
	}
	return !index.IsPlain(s.TypeOf(sel.X)) || at.root == s.object && index.IsNamed(s.TypeOf(sel.X), passes.GameObject, "Transform")
}

// checkInputs rejects an outside value that may be the component's own under another name, if it is
// read after that is written: the baked copy would be out of date.
func (s *scanner) checkInputs() {
	var written []*value
	for _, earlier := range s.done {
		written = append(written, earlier.writes...)
	}
	if _, simple := s.current.Stmt.(*ast.AssignStmt); !simple {
		written = append(written, s.current.writes...)
	}
	place := func(v *value) effects.Place { return s.Locate(effects.Scope{}, v.expr) }
	for _, m := range s.current.mentions {
		for _, w := range written {
			if !s.isOwn(m.value.path) && s.Overlap(place(m.value), place(w)) {
				s.reject(m.expr, types.ExprString(m.expr)+" may be the "+types.ExprString(w.expr)+" that has just been written", "copy it to a variable at the top of Update")
			}
		}
	}
}

// isCertain reports whether e is evaluated whenever Update is called.
func (s *scanner) isCertain(e ast.Expr) bool {
	if slices.ContainsFunc(s.done, func(earlier *statement) bool { return len(earlier.returns) > 0 }) {
		return false
	}
	for node := ast.Node(e); node != s.current.Stmt; node = s.Parent(node) {
		switch parent := s.Parent(node).(type) {
		case *ast.BlockStmt, *ast.CaseClause, *ast.ForStmt, *ast.RangeStmt:
			return false
		case *ast.IfStmt:
			if parent.Else == node {
				return false
			}
		case *ast.BinaryExpr:
			if (parent.Op == token.LAND || parent.Op == token.LOR) && index.Within(parent.Y, e.Pos()) {
				return false
			}
		case *ast.CallExpr:
			if s.Types[parent].Value != nil { // len of an array evaluates nothing
				return false
			}
		}
	}
	return true
}
