package finish

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/syntax"
)

// A field that is an array of structs becomes a list that starts with as many zero entities, and keeps them.

func isArray(t types.Type) bool { return syntax.Is[*types.Array](t) }

// declareArray gives the list its entities in each literal of its owner, which must be made in no other way.
func (p *Plan) declareArray(holder *types.Var) {
	owner, isNamed := ownerOf(p.Index, holder)
	refuse := func(pos token.Pos) {
		p.block(pos, "make it with &"+owner.Obj().Name()+"{}", "this makes a %s in which %s would have no entities", owner.Obj().Name(), holder.Name())
	}
	if !isNamed {
		p.block(holder.Pos(), "give its struct a name", "%s is an array in a struct that has no name", holder.Name())
		return
	}
	if pos := max(p.MadeByReflection(owner), p.Instantiated(owner), p.MentionedElsewhere(owner.Obj())); pos.IsValid() {
		refuse(pos)
	}
	for _, id := range p.Mentions(owner.Obj()) {
		switch p.Parent(p.Whole(id)).(type) {
		case *ast.StarExpr, *ast.CompositeLit:
		default:
			refuse(id.Pos())
		}
	}
	for _, pkg := range p.Packages {
		for literal := range syntax.All[*ast.CompositeLit](pkg.Syntax...) {
			switch {
			case syntax.Deref(p.TypeOf(literal)) != types.Type(owner):
			case represent.IsUnkeyed(literal) || pkg.Types != holder.Pkg():
				refuse(literal.Pos())
			default:
				p.edit(literal, func(buf *edit.Buffer) { p.fillArray(buf, literal, holder) })
			}
		}
	}
}

func (p *Plan) fillArray(buf *edit.Buffer, literal *ast.CompositeLit, holder *types.Var) {
	length := fmt.Sprint(holder.Type().Underlying().(*types.Array).Len())
	if array, ok := p.Parent(p.Definition(holder)).(*ast.Field).Type.(*ast.ArrayType); ok {
		id, _ := array.Len.(*ast.Ident)
		if id != nil && types.Identical(types.Default(p.Uses[id].Type()), types.Typ[types.Int]) {
			if _, found := holder.Pkg().Scope().Innermost(literal.Pos()).LookupParent(id.Name, literal.Pos()); found == p.Uses[id] {
				length = id.Name
			}
		}
	}
	text := holder.Name() + ": " + bridge(buf, literal) + "Zeros[" + buf.Type(literal.Pos(), p.t) + "](" + length + ")"
	if len(literal.Elts) == 0 || p.Fset.Position(literal.Lbrace).Line == p.Fset.Position(literal.Elts[0].Pos()).Line {
		buf.Insert(literal.Lbrace+1, text+", ")
	} else {
		buf.Insert(buf.LineEnd(literal.Lbrace+1), "\n"+text+",")
	}
}

// useArray plans a mention of an array that is not as that of a slice, and reports whether it is one.
func (p *Plan) useArray(e ast.Expr, l *loops.Loop) bool {
	call, _ := p.Parent(e).(*ast.CallExpr)
	_, isIndexed := p.Parent(e).(*ast.IndexExpr)
	address, _ := p.Parent(e).(*ast.UnaryExpr)
	switch {
	case isIndexed && p.isSurelyThere(e):
		around, _ := p.LoopAround(e).(ast.Stmt)
		if l := loops.Read(p.Program, around); l != nil && l.Container == e && p.Changes(p.Var(e.(*ast.SelectorExpr).X), nil) == nil {
			p.loop(l)
		}
		return p.isHandled(e)
	case l != nil && !isIndexed && call == nil:
		r, _ := l.Stmt.(*ast.RangeStmt)
		if r != nil && (r.Value == nil || p.leavesObjects(l)) && p.isSurelyThere(e) && p.loop(l) {
			return true
		}
	case isIndexed, address != nil && syntax.Around[*ast.CallExpr](p.Index, address) != nil && p.isWorldCall(syntax.Around[*ast.CallExpr](p.Index, address)):
		return false
	case call != nil && p.Builtin(call, "len") != nil && p.isSurelyThere(e):
		return false
	}
	p.block(e.Pos(), "only index it, and range over its indices", "the array %s is copied, sliced or set here, which a list of entities cannot be", types.ExprString(e))
	return true
}

// isSurelyThere reports whether an array is a field of a parameter, or of a local that is made in place.
func (p *Plan) isSurelyThere(e ast.Expr) bool {
	sel, ok := e.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	id, ok := sel.X.(*ast.Ident)
	if !ok || p.Var(id) == nil {
		return false
	}
	v := p.Var(id)
	return v.Kind() == types.RecvVar || v.Kind() == types.ParamVar || syntax.IsLocal(v) && p.Initial(v) != nil && p.literalIn([]ast.Expr{p.Initial(v)}) != nil
}

// leavesObjects reports whether a loop changes no object, so that a copy of the whole array shows the same.
func (p *Plan) leavesObjects(l *loops.Loop) bool {
	for _, a := range p.Of(l.Scope(), syntax.LoopBody(l.Stmt)).Accesses {
		if a.Write && p.Overlap(a.Place, p.TypePlace(p.t)) {
			return false
		}
	}
	return true
}
