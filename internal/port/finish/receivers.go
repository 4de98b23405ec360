package finish

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/owner"
	"github.com/molt/molt/internal/syntax"
)

// A copy of a container's owner would share its entities. A method with a value receiver makes one at each call. If
// it uses the container, it is given a pointer, which comes to the same as long as nothing changes the owner meanwhile.

func (p *Plan) checkOwners() {
	for _, holder := range p.Holders {
		t, ok := ownerOf(p.Index, holder)
		if !ok {
			continue
		}
		isHarmless := func(method *types.Func) bool { return p.lendReceiver(method, holder) }
		if pos := p.CopiedBut(t, isHarmless); pos.IsValid() && !p.isBlockedAt(pos) {
			p.block(pos, "use a *"+t.Obj().Name()+" here", "a %s is copied here, and the copy would share its entities", t.Obj().Name())
		}
	}
}

func ownerOf(ix *syntax.Index, holder *types.Var) (*types.Named, bool) {
	if !holder.IsField() {
		return nil, false
	}
	t, ok := owner.StructOf(ix, holder).(*types.Named)
	return t, ok
}

// lendReceiver reports whether the copy that a method gets can be done without, and plans that.
func (p *Plan) lendReceiver(method *types.Func, holder *types.Var) bool {
	decl, recv := p.Decl(method), method.Signature().Recv()
	if decl == nil || syntax.IsGeneric(method) {
		return false
	}
	mentions := p.Mentions(recv)
	mayLeadThere := func(id *ast.Ident) bool {
		sel, ok := p.Parent(id).(*ast.SelectorExpr)
		return !ok || p.Var(sel) == nil || p.Var(sel) == holder || syntax.Holds(p.TypeOf(sel), func(t types.Type) bool { return syntax.Struct(t) != nil && syntax.HasField(t, holder) })
	}
	if !slices.ContainsFunc(mentions, mayLeadThere) {
		return true
	}
	isWhole := func(id *ast.Ident) bool { _, ok := p.Parent(id).(*ast.SelectorExpr); return !ok }
	all := p.Of(effects.Scope{Private: decl.Body}, decl.Body)
	_, changes := all.Find(func(a effects.Access) bool { return a.Write && p.MayBePartOf(a.Place, recv.Type()) })
	needsCopy := changes || all.Unknown.Found() || slices.ContainsFunc(mentions, isWhole) || p.Changes(recv, nil) != nil || p.Outlives(recv)
	if needsCopy || p.MentionedElsewhere(method).IsValid() || p.BoxedByValue(syntax.Deref(recv.Type()).(*types.Named)) {
		return false
	}
	if t := decl.Recv.List[0].Type; !p.isHandled(t) {
		p.handled = append(p.handled, t)
		p.replace(t, func(buf *edit.Buffer) string { return "*" + buf.Node(t) })
		p.changes[len(p.changes)-1].isShared = true
	}
	return true
}
