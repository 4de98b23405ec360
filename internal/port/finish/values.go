package finish

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/syntax"
)

// A struct that was held by value becomes a view, and a copy of a view shares its components. So each value has
// to be either new and handed on once, or a copy that nothing can tell from the original: neither changes while
// the copy lives.

// view returns an element that is being added, as a pointer.
func (p *Plan) view(buf *edit.Buffer, e ast.Expr) string {
	if p.byValue {
		return p.pointerTo(buf, e)
	}
	return buf.Node(e)
}

func (p *Plan) pointerTo(buf *edit.Buffer, value ast.Expr) string {
	switch e := ast.Unparen(value).(type) {
	case *ast.StarExpr:
		return buf.Node(e.X)
	case *ast.CompositeLit, *ast.Ident:
		return "&" + buf.Node(e)
	}
	return bridge(buf, value) + "Ptr(" + buf.Node(value) + ")"
}

func (p *Plan) views(buf *edit.Buffer, added []ast.Expr) string {
	var texts []string
	for _, e := range added {
		texts = append(texts, p.view(buf, e))
	}
	return strings.Join(texts, ", ")
}

// spread returns a slice as the arguments of Add.
func (p *Plan) spread(buf *edit.Buffer, slice ast.Expr) string {
	if p.byValue {
		return bridge(buf, slice) + "Ptrs(" + buf.Node(slice) + ")..."
	}
	return buf.Node(slice) + "..."
}

// asBefore returns a view where e was a struct: with a star, unless only a part of it is selected.
func (p *Plan) asBefore(e ast.Expr, view string) string {
	if _, isSelected := p.Parent(e).(*ast.SelectorExpr); p.byValue && !isSelected {
		return "*" + view
	}
	return view
}

// checkValues looks at every place where the type is written, and at every value of it.
func (p *Plan) checkValues() {
	refuse := func(pos token.Pos) {
		if !p.isBlockedAt(pos) {
			p.block(pos, "use a *"+p.name()+" here", "a %s is copied or made empty here, and would share its components or have none", p.name())
		}
	}
	if pos := max(p.Compared(p.t), p.MadeByReflection(p.t), p.Instantiated(p.t)); pos.IsValid() && !p.isThinning(pos) {
		refuse(pos)
	}
	for _, id := range p.Mentions(p.t.Obj()) {
		if !p.isHandled(id) && !p.isHarmless(p.Whole(id)) && !p.giveComponents(p.Whole(id)) {
			refuse(id.Pos())
		}
	}
	for _, pkg := range p.Packages {
		for e := range syntax.All[ast.Expr](pkg.Syntax...) {
			if id, ok := e.(*ast.Ident); ok {
				if v, ok := p.Defs[id].(*types.Var); ok && v.Type() == types.Type(p.t) && !v.IsField() && p.FuncAround(id) != nil && !p.viewed[v] {
					p.checkVariable(v, refuse)
				}
			}
			if tv := p.Types[e]; tv.Type == types.Type(p.t) && tv.IsValue() && !p.isHandled(e) && !p.overwrites(e) && !p.goesSafely(e) {
				refuse(e.Pos())
			}
			p.checkDelayed(e)
		}
	}
}

// overwrites plans *s = T{…} or *s = *other, and reports whether e is one of its sides.
func (p *Plan) overwrites(e ast.Expr) bool {
	stmt, _ := p.Parent(e).(*ast.AssignStmt)
	if stmt == nil {
		return false
	}
	left, right := syntax.Single(stmt)
	target, ok := left.(*ast.StarExpr)
	_, isPointedTo := right.(*ast.StarExpr)
	if _, at := p.Block(stmt); !ok || at < 0 || !isPointedTo && !p.isNewValue(right) || p.Var(target.X) == nil {
		return false
	}
	if e == left {
		p.replace(stmt, func(buf *edit.Buffer) string {
			return bridge(buf, stmt) + "Assign(" + buf.Node(target.X) + ", " + p.pointerTo(buf, right) + ")"
		})
	}
	return true
}

// checkVariable looks at a struct that is new, or else a copy.
func (p *Plan) checkVariable(v *types.Var, refuse func(token.Pos)) {
	id := p.Definition(v)
	if p.isHome(v) {
		return
	}
	var during ast.Node = syntax.Around[*ast.BlockStmt](p.Index, id)
	switch fn := p.FuncAround(id).(type) {
	case *ast.FuncDecl:
		if !syntax.Within(fn.Body, id.Pos()) {
			during = fn.Body
		}
	case *ast.FuncLit:
		if !syntax.Within(fn.Body, id.Pos()) {
			during = fn.Body
		}
	}
	_, isRanged := p.Parent(id).(*ast.RangeStmt)
	if v.Kind() == types.ResultVar || v.Kind() == types.LocalVar && p.Initial(v) == nil && !isRanged || p.Outlives(v) {
		refuse(id.Pos())
		return
	}
	p.checkUnchanged(v, during)
}

// giveComponents plans make([]T, n) as a call that gives each struct components, if a mention of the type is in one.
func (p *Plan) giveComponents(mention ast.Expr) bool {
	slice, _ := p.Parent(mention).(*ast.ArrayType)
	made := p.Builtin(p.Parent(slice), "make")
	if slice == nil || made == nil || len(made.Args) > 2 && (!p.Of(noScope, made.Args[2]).Pure() || p.SeesGrowth(p.t)) {
		return false
	}
	p.filled = append(p.filled, made)
	p.replace(made, func(buf *edit.Buffer) string {
		return bridge(buf, made) + "Make[" + buf.Node(mention) + "](" + p.asInt(buf, made.Args[1]) + ")"
	})
	return true
}

// isHarmless reports whether a mention of the type makes no zero value, and declares nothing that lasts.
func (p *Plan) isHarmless(mention ast.Expr) bool {
	switch parent := p.Parent(mention).(type) {
	case *ast.StarExpr, *ast.CompositeLit, *ast.IndexExpr, *ast.Field, *ast.ValueSpec: // variables are looked at one by one
		return true
	case *ast.CallExpr:
		return p.Builtin(parent, "new") != nil && p.Editable(mention.Pos())
	case *ast.ArrayType:
		made := p.Builtin(p.Parent(parent), "make")
		return parent.Len == nil && (made == nil || p.IsInt(made.Args[1], 0))
	}
	return false
}

// goesSafely reports whether a value is only looked at, is passed to a function, starts a variable, or is new.
func (p *Plan) goesSafely(e ast.Expr) bool {
	if _, isParenthesis := e.(*ast.ParenExpr); isParenthesis {
		return true
	}
	switch parent := p.Parent(e).(type) {
	case *ast.SelectorExpr, *ast.ExprStmt:
		return true
	case *ast.UnaryExpr:
		return parent.Op == token.AND
	case *ast.CallExpr:
		if p.Decl(p.Callee(parent)) != nil && !p.Callee(parent).Signature().Variadic() {
			return true
		}
		if p.Builtin(parent, "append") != nil && p.containers[ast.Unparen(parent.Args[0])] == nil && p.IsNeverRead(parent) {
			return true
		}
	case *ast.AssignStmt:
		if parent.Tok == token.DEFINE && !slices.ContainsFunc(parent.Lhs, func(left ast.Expr) bool { return p.Uses[left.(*ast.Ident)] != nil }) {
			return true
		}
		left, right := syntax.Single(parent)
		slot, isSlot := left.(*ast.IndexExpr)
		if !isSlot {
			return false
		}
		isInLocalSlice := syntax.Is[*types.Slice](p.TypeOf(slot.X)) && syntax.IsLocal(p.Var(slot.X))
		return (isInLocalSlice || p.containers[ast.Unparen(slot.X)] != nil) && p.isNewValue(right)
	case *ast.ValueSpec:
		return true
	}
	return p.isNewValue(e)
}
