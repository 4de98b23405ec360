package finish

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/syntax"
)

// An array becomes a list that starts with as many zero entities, or empty slots, and keeps its length.

func isArray(t types.Type) bool { return syntax.Is[*types.Array](t) }

// declareArray gives the list its entities in each literal of its owner, which must be made in no other way.
func (p *Plan) declareArray(holder *types.Var) {
	if spec, ok := p.Parent(p.Definition(holder)).(*ast.ValueSpec); ok {
		if len(spec.Names) > 1 {
			p.block(holder.Pos(), "declare it by itself", "%s is declared together with other variables", holder.Name())
		}
		for _, id := range p.Mentions(holder) {
			if p.FuncAround(id) == nil || p.RunsAtStart(id, holder.Pkg()) {
				p.block(id.Pos(), "do that in an init function", "this may use %s while the package's variables are being set, before it has its entities", holder.Name())
			}
		}
		return
	}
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

// zeros returns the list that an array starts as.
func (p *Plan) zeros(buf *edit.Buffer, at ast.Node, holder *types.Var) string {
	t := holder.Type().Underlying().(*types.Array)
	length := fmt.Sprint(t.Len())
	for array := range syntax.All[*ast.ArrayType](p.Parent(p.Definition(holder))) {
		id, _ := array.Len.(*ast.Ident)
		if id != nil && types.Identical(types.Default(p.Uses[id].Type()), types.Typ[types.Int]) {
			if _, found := holder.Pkg().Scope().Innermost(at.Pos()).LookupParent(id.Name, at.Pos()); found == p.Uses[id] {
				length = id.Name
			}
		}
	}
	if p.slots {
		return p.listOf(buf, at, "make([]"+buf.Type(at.Pos(), t.Elem())+", "+length+")...")
	}
	return bridge(buf, at) + "Zeros[" + buf.Type(at.Pos(), p.t) + "](" + length + ")"
}

func (p *Plan) fillArray(buf *edit.Buffer, literal *ast.CompositeLit, holder *types.Var) {
	text := holder.Name() + ": " + p.zeros(buf, literal, holder)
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
		if l := loops.Read(p.Program, around); l != nil && l.Container == e && p.staysTheSame(e) {
			p.loop(l)
		}
		return p.isHandled(e)
	case l != nil && !isIndexed && call == nil:
		r, _ := l.Stmt.(*ast.RangeStmt)
		if r != nil && (r.Value == nil || p.leavesElements(l)) && p.isSurelyThere(e) && p.loop(l) {
			return true
		}
	case isIndexed, address != nil && syntax.Around[*ast.CallExpr](p.Index, address) != nil && p.isWorldCall(syntax.Around[*ast.CallExpr](p.Index, address)):
		return false
	case call != nil && p.Builtin(call, "len") != nil && p.mustBeConstant(call):
		p.replace(call, func(*edit.Buffer) string { return "int(" + p.Types[call].Value.String() + ")" })
		return true
	case call != nil && p.Builtin(call, "len") != nil && p.isSurelyThere(e):
		return false
	}
	p.block(e.Pos(), "only index it, and range over its indices", "the array %s is copied, sliced or set here, which a list of entities cannot be", types.ExprString(e))
	return true
}

// mustBeConstant reports whether a constant is in an array's length, a shift or a constant's declaration.
func (p *Plan) mustBeConstant(e ast.Expr) bool {
	if p.Types[e].Value == nil {
		return false
	}
	switch parent := p.Parent(e).(type) {
	case *ast.ArrayType:
		return true
	case *ast.ValueSpec:
		return p.Parent(parent).(*ast.GenDecl).Tok == token.CONST
	case ast.Expr:
		shift, _ := parent.(*ast.BinaryExpr)
		return shift != nil && shift.Op == token.SHL && p.Types[shift].Value != nil || p.mustBeConstant(parent)
	}
	return false
}

func (p *Plan) staysTheSame(array ast.Expr) bool {
	return syntax.IsGlobal(p.Var(array)) || p.Changes(p.Var(array.(*ast.SelectorExpr).X), nil) == nil
}

// isSurelyThere reports whether an array is a package's, or a field of a parameter or of a local that is made in place.
func (p *Plan) isSurelyThere(e ast.Expr) bool {
	sel, ok := e.(*ast.SelectorExpr)
	if !ok || syntax.IsGlobal(p.Var(e)) {
		return syntax.IsGlobal(p.Var(e))
	}
	id, ok := sel.X.(*ast.Ident)
	if !ok || p.Var(id) == nil {
		return false
	}
	v := p.Var(id)
	return v.Kind() == types.RecvVar || v.Kind() == types.ParamVar || syntax.IsLocal(v) && p.Initial(v) != nil && p.literalIn([]ast.Expr{p.Initial(v)}) != nil
}

// leavesElements reports whether a loop changes no element that is yet to come, so that a copy of the whole array
// shows the same.
func (p *Plan) leavesElements(l *loops.Loop) bool {
	scope, body := l.Scope(), syntax.LoopBody(l.Stmt)
	for stmt := range syntax.All[*ast.AssignStmt](body) {
		if left, _ := syntax.Single(stmt); p.slots && l.IsSlot(left) && p.Changes(l.Key, nil) == nil && p.FuncAround(stmt) == p.FuncAround(body) {
			scope.Ignored = append(scope.Ignored, left)
		}
	}
	_, changes := p.Of(scope, body).Find(func(a effects.Access) bool {
		return a.Write && (p.slots && p.Covers(a.Place, p.Var(l.Container)) || !p.slots && p.Overlap(a.Place, p.TypePlace(p.t)))
	})
	return !changes
}
