package bakers

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/port/index"
)

// path is a variable and the fields that lead on from it, embedded ones included.
type path struct {
	root   *types.Var // nil if the expression is no such chain
	fields []*types.Var
	// indirect is set if it goes through a pointer other than the component and its object.
	indirect bool
	// open is set once an index hides which part is meant.
	open bool
}

func (a path) meets(b path) bool {
	n := min(len(a.fields), len(b.fields))
	return a.root == b.root && slices.Equal(a.fields[:n], b.fields[:n])
}

func (a path) holds(b path) bool { return len(a.fields) <= len(b.fields) && a.meets(b) }

// alias is a variable declared as the address of a part of the component or its transform.
type alias struct {
	path path
	stmt ast.Stmt
}

// pathOf returns the place that e names, seen through aliases.
func (p *Plan) pathOf(e ast.Expr) path {
	e = ast.Unparen(e)
	if v := p.Var(e); v != nil {
		if a := p.aliases[v]; a != nil {
			return a.path
		}
		return path{root: v}
	}
	switch e := e.(type) {
	case *ast.StarExpr:
		if p.isHandle(e.X) {
			return p.pathOf(e.X)
		}
	case *ast.IndexExpr:
		if at := p.pathOf(e.X); index.Is[*types.Array](index.Deref(p.TypeOf(e.X))) {
			at.open = true
			return at
		}
	case *ast.SelectorExpr:
		if p.Field(e) != nil {
			return p.selected(e)
		}
	}
	return path{}
}

func (p *Plan) selected(e *ast.SelectorExpr) path {
	at, t := p.pathOf(e.X), p.TypeOf(e.X)
	if at.root == nil || at.open {
		return at
	}
	if p.isHandle(e.X) {
		t = index.Deref(t)
	}
	for _, i := range p.Selections[e].Index() {
		at.indirect = at.indirect || index.Pointee(t) != nil
		field := index.Deref(t).Underlying().(*types.Struct).Field(i)
		at.fields, t = append(slices.Clip(at.fields), field), field.Type()
	}
	return at
}

// isHandle reports whether e is the component, its object or an alias.
func (p *Plan) isHandle(e ast.Expr) bool {
	v := p.Var(e)
	return v != nil && (v == p.self || v == p.object || p.aliases[v] != nil)
}

func (p *Plan) isOwn(at path) bool { return (at.root == p.self || at.root == p.object) && !at.indirect }

// aliasedBy returns x if stmt is "v := &x" for a part of the component or its transform.
func (p *Plan) aliasedBy(stmt ast.Stmt) (v *types.Var, x ast.Expr) {
	define, ok := stmt.(*ast.AssignStmt)
	if !ok || define.Tok != token.DEFINE || len(define.Lhs) != 1 {
		return nil, nil
	}
	address, ok := define.Rhs[0].(*ast.UnaryExpr)
	if !ok || address.Op != token.AND {
		return nil, nil
	}
	v, _ = p.Defs[define.Lhs[0].(*ast.Ident)].(*types.Var)
	at := p.pathOf(address.X)
	if v == nil || !p.isOwn(at) || at.open || !p.Stable(v) || !p.MentionedIn(at.root, address) {
		return nil, nil
	}
	return v, address.X
}
