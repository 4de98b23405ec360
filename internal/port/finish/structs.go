package finish

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/syntax"
)

// A slice of structs copies them when it grows or is thinned, and a pointer into it stays behind. Views do neither.

// checkSlots looks for a pointer to a struct that lasts while its slice changes. It stays with the slot, or with the
// old array, and a view would stay with the entity.
func (p *Plan) checkSlots() {
	sites := sitesOf(slices.DeleteFunc(slices.Clone(p.ops), func(o op) bool {
		left, _ := syntax.Single(o.stmt)
		_, setsSlot := left.(*ast.IndexExpr)
		return setsSlot
	}))
	exempt := p.containerValues()
	for _, o := range p.ops {
		if stmt, ok := o.stmt.(*ast.AssignStmt); ok {
			exempt = append(exempt, stmt.Rhs...)
			for part := range syntax.All[*ast.SliceExpr](stmt.Rhs...) {
				exempt = append(exempt, part)
			}
		}
	}
	for _, pkg := range p.Packages {
		for e := range syntax.All[ast.Expr](pkg.Syntax...) {
			if v := p.Var(e); syntax.IsLocal(v) && (slices.Contains(p.filters, v) || v.Type() == types.Type(p.t) && !p.isPointedTo(v) || p.isNewObject(e)) {
				exempt = append(exempt, e)
			}
			p.checkSpread(e)
			p.checkScratch(e)
		}
	}
	isSlot := func(v effects.Value) bool {
		return v.Field == nil && v.Type != types.Type(p.t) && effects.Carries(v.Type, p.t)
	}
	if len(sites) > 0 {
		if pos := p.HeldAcross(sites, isSlot, exempt...); pos.IsValid() && !p.isBlockedAt(pos) {
			p.block(pos, "add and remove after this, or look it up again", "this uses a pointer into a slice of %s that has changed since, and may lead to another one or to an old copy", p.name())
		}
	}
	for _, v := range slices.SortedFunc(maps.Keys(p.viewed), func(a, b *types.Var) int { return int(a.Pos() - b.Pos()) }) {
		if p.Outlives(v) {
			p.block(v.Pos(), "copy only the fields that you need, or use a pointer if you mean the element itself", "%s is a copy of a %s, and a pointer to it is kept or compared", v.Name(), p.name())
		}
	}
}

func (p *Plan) isPointedTo(v *types.Var) bool {
	return !p.viewed[v] && slices.ContainsFunc(p.Mentions(v), func(id *ast.Ident) bool {
		_, isAddress := p.Parent(id).(*ast.UnaryExpr)
		return isAddress
	})
}

// checkSpread looks for structs that are copied from one slice that is no container to another.
func (p *Plan) checkSpread(e ast.Expr) {
	call := p.Builtin(e, "copy")
	if spread := p.Builtin(e, "append"); spread != nil && spread.Ellipsis.IsValid() {
		call = spread
	}
	if call == nil || call != e || elementOf(p.TypeOf(call.Args[1])) != p.t || p.isHandled(call.Args[0]) || p.isBlockedAt(e.Pos()) {
		return
	}
	if _, isMade := ast.Unparen(call.Args[1]).(*ast.CallExpr); !isMade {
		p.block(e.Pos(), "use a []*"+p.name(), "this copies %s structs, and the copies would share their components", p.name())
	}
}

// checkScratch looks at a change to a slice of structs that is no container. An append may copy the structs, and the
// copies share their components. A struct that is put in a slot brings components of its own.
func (p *Plan) checkScratch(e ast.Expr) {
	isScratch := func(slice ast.Expr) bool {
		return elementOf(p.TypeOf(slice)) == p.t && p.containers[ast.Unparen(slice)] == nil && !p.isHandled(slice) && !p.isBlockedAt(e.Pos())
	}
	if call := p.Builtin(e, "append"); call == e && isScratch(call.Args[0]) && p.AppendLeavesCopy(call) {
		p.block(e.Pos(), "use a []*"+p.name(), "this may copy %s structs that are still in use, and the copies would share their components", p.name())
	}
	if slot, ok := e.(*ast.IndexExpr); ok && p.UseOf(slot) == syntax.Assigned && p.TypeOf(slot) == types.Type(p.t) && isScratch(slot.X) {
		if pos := p.HeldAcross([]ast.Node{slot.X}, func(v effects.Value) bool { return syntax.HasField(p.t, v.Field) }); pos.IsValid() {
			p.block(e.Pos(), "take the address afterwards", "this replaces a %s, and a pointer into the old one is used at %s", p.name(), p.Position(pos))
		}
	}
}
