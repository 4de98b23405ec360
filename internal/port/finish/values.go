package finish

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/syntax"
)

// A struct that was held by value becomes a view, and a copy of a view shares its components. So each value has
// to be either new and handed on once, or a copy that nothing can tell from the original: neither changes while
// the copy lives.

// view returns an element that is being added, as a pointer.
func (p *Plan) view(buf *edit.Buffer, e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		if p.byValue {
			return buf.Node(e.X)
		}
	case *ast.CompositeLit, *ast.Ident:
		if p.byValue {
			return "&" + buf.Node(e)
		}
	}
	if p.byValue {
		return bridge(buf, e) + "Ptr(" + buf.Node(e) + ")"
	}
	return buf.Node(e)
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

// noteCopy has a loop's copy of each struct become a view.
func (p *Plan) noteCopy(l *loops.Loop) {
	if l.Copy != nil {
		p.viewCopy(l.Copy, syntax.LoopBody(l.Stmt))
	} else if l.Held != nil && syntax.Is[*types.Struct](l.Held.Type()) { // the copy stood for the element
		p.viewed[l.Held] = true
		p.starMentions(l.Held)
	}
}

func (p *Plan) viewCopy(v *types.Var, during ast.Node) {
	if v != nil {
		p.viewed[v] = true
		p.checkUnchanged(v, during)
		p.starMentions(v)
	}
}

func (p *Plan) starMentions(v *types.Var) {
	for _, id := range p.Mentions(v) {
		if address, ok := p.Parent(id).(*ast.UnaryExpr); ok && address.Op == token.AND {
			p.replace(address, func(*edit.Buffer) string { return id.Name })
		} else if text := p.asBefore(id, id.Name); text != id.Name && !p.isHandled(id) {
			p.replace(id, func(*edit.Buffer) string { return text })
		}
	}
}

// checkUnchanged looks for a write, while a copy lives, to a field that is read from the copy, or to the copy.
func (p *Plan) checkUnchanged(v *types.Var, during ast.Node) {
	scope, code := effects.Scope{Private: during}, []ast.Node{during}
	if store := p.storeBackOf(v); store != nil {
		block, at := p.Block(store)
		code = nodes(block[at+1:])
	}
	var read []*effects.Place
	for _, id := range p.Mentions(v) {
		scope.Elements = append(scope.Elements, id)
		place := p.TypePlace(p.t)
		if sel, ok := p.Parent(id).(*ast.SelectorExpr); ok && p.Var(sel) != nil {
			place = p.FieldPlace(p.t, syntax.Fields(p.t)[p.Selections[sel].Index()[0]])
		} else if p.isHandled(id) {
			continue
		}
		read = append(read, place)
	}
	all := p.Of(scope, code...)
	a, found := all.Find(func(a effects.Access) bool {
		isMove := a.Place.Parent == nil && (a.Appends || p.isThinning(a.Pos))
		return a.Write && (a.Own && p.Changes(v, nil) != nil || !a.Own && !isMove && slices.ContainsFunc(read, func(place *effects.Place) bool { return p.Overlap(a.Place, place) }))
	})
	if found || all.Unknown.Found() {
		p.block(max(a.Pos, all.Unknown.Pos), "take a pointer to the element in place of the copy", "%s is a copy of a %s, and this changes only one of the two", v.Name(), p.name())
	}
}

// storeBackOf returns the statement that puts a copy of an element back in its slot, if nothing can tell the two
// apart until then. Otherwise it returns nil.
func (p *Plan) storeBackOf(v *types.Var) ast.Stmt {
	if !syntax.IsLocal(v) || p.Outlives(v) {
		return nil
	}
	var block []ast.Stmt
	var slot ast.IndexExpr
	switch first := p.Parent(p.Definition(v)).(type) {
	case *ast.RangeStmt:
		block, slot = first.Body.List, ast.IndexExpr{X: first.X, Index: first.Key}
	case *ast.AssignStmt:
		all, at := p.Block(first)
		if from, ok := p.Initial(v).(*ast.IndexExpr); ok && at >= 0 {
			block, slot = all[at+1:], *from
		}
	}
	at := slices.IndexFunc(block, func(stmt ast.Stmt) bool {
		left, right := syntax.Single(stmt)
		return p.Names(right, v) && p.Same(left, &slot)
	})
	if at < 0 || p.containers[ast.Unparen(slot.X)] == nil || p.isMap(slot.X) || !syntax.IsLocal(p.Var(slot.Index)) {
		return nil
	}
	around := p.Parent(block[at])
	if _, isRanged := p.Parent(p.Definition(v)).(*ast.RangeStmt); isRanged && slices.ContainsFunc(block[at+1:], func(stmt ast.Stmt) bool { return p.changesDuring(slot.X, stmt) }) {
		return nil // the next turn would copy from one slice to another
	}
	scope := effects.Scope{Private: around}
	for _, id := range p.Mentions(v) {
		scope.Elements = append(scope.Elements, id)
	}
	all := p.Of(scope, nodes(block[:at])...)
	_, isSeen := all.Find(func(a effects.Access) bool { return !a.Own && p.Overlap(a.Place, p.TypePlace(p.t)) })
	if isSeen || all.Unknown.Found() || p.Recovers(around).IsValid() ||
		slices.ContainsFunc(block[:at], func(stmt ast.Stmt) bool {
			return len(p.Jumps(stmt)) > 0 || p.Changes(p.Var(slot.Index), stmt) != nil || p.changesDuring(slot.X, stmt)
		}) {
		return nil
	}
	return block[at]
}

func nodes(stmts []ast.Stmt) (all []ast.Node) {
	for _, stmt := range stmts {
		all = append(all, stmt)
	}
	return all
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
	for _, decl := range p.Funcs {
		for e := range syntax.All[ast.Expr](decl) {
			if id, ok := e.(*ast.Ident); ok {
				if v, ok := p.Defs[id].(*types.Var); ok && v.Type() == types.Type(p.t) && !v.IsField() && !p.viewed[v] {
					p.checkVariable(v, refuse)
				}
			}
			if tv := p.Types[e]; tv.Type == types.Type(p.t) && tv.IsValue() && !p.isHandled(e) && !p.goesSafely(e) {
				refuse(e.Pos())
			}
		}
	}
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
