package port

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/report"
)

// addUses fills in each type's field-by-function matrix.
func addUses(s *survey, r *report.Report) {
	for i := range r.Types {
		t := &r.Types[i]
		named := s.lookup(typeKey{t.Package, t.Name[strings.Index(t.Name, ".")+1:]})
		for field := range named.Underlying().(*types.Struct).Fields() {
			t.Fields = append(t.Fields, field.Name())
		}
		for _, sel := range s.Survey().Of(named).Selectors {
			path, fn := s.Selections[sel].Index(), s.Enclosing(sel)
			if fn == nil || s.InTest(sel.Pos()) || s.Field(sel) == nil && len(path) == 1 {
				continue
			}
			at := slices.IndexFunc(t.Uses, func(u report.Use) bool { return u.Function == s.ProfileName(fn) })
			if at < 0 {
				at, t.Uses = len(t.Uses), append(t.Uses, report.Use{Function: s.ProfileName(fn)})
			}
			use, field := &t.Uses[at], t.Fields[path[0]]
			reads, writes := s.access(sel)
			if reads && !slices.Contains(use.Reads, field) {
				use.Reads = append(use.Reads, field)
			}
			if writes && !slices.Contains(use.Writes, field) {
				use.Writes = append(use.Writes, field)
			}
		}
	}
}

// access says what the code around e does with the field that e selects.
func (s *survey) access(e ast.Expr) (reads, writes bool) {
	switch parent := s.Parent(e).(type) {
	case *ast.AssignStmt:
		if slices.Contains(parent.Lhs, e) {
			return parent.Tok != token.ASSIGN, true
		}
	case *ast.IncDecStmt:
		return true, true
	case *ast.UnaryExpr:
		return true, parent.Op == token.AND
	case *ast.CallExpr:
		if callee := s.Callee(parent); parent.Fun == e && callee != nil && s.FuncOf(callee) != nil {
			return true, s.Summary(s.FuncOf(callee)).Find(func(effect effects.Effect) bool {
				return effect.Var == callee.Origin().Signature().Recv() && effect.Mode != effects.Read
			}) != nil
		}
	case *ast.SelectorExpr:
		if s.Whole(parent) != nil || s.TakesAddress(parent) {
			return s.access(parent)
		}
	case *ast.IndexExpr:
		if s.Whole(parent) == e {
			return s.access(parent)
		}
	}
	return true, false
}
