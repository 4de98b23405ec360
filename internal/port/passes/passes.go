// Package passes finds the loops that run every frame and update the elements of a container.
package passes

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/index"
)

// Pass is a per-frame loop, seen as an update of the elements of one struct type.
type Pass struct {
	Loop
	Type *types.Named
	// Upkeep holds the statements that add to or remove from the container in a way that is known
	// to leave the elements still to come alone.
	Upkeep map[ast.Stmt]Upkeep
	// Copies is set if the body works on a range's copy of each element, and stores it back.
	Copies bool
	// StepsBack is set if the loop removes an element and then takes one from its index.
	StepsBack bool
	// Kept is the slice that replaces the container after a loop that works on copies, if one does.
	Kept *types.Var
	// Branches are the types among interfaces that have elements beneath them, and that the pass's
	// scope leaves out. Descends is set instead if Type is such a type.
	Branches []types.Type
	Descends bool

	ix         *index.Index
	valueIsOwn bool
}

// Find returns the passes in the code that frame runs, in source order.
func Find(a *effects.Analysis, frame []ast.Node) []*Pass {
	reached := a.ReachedFrom(frame)
	var found []*Pass
	for _, fn := range a.Funcs {
		if a.Own(fn.Package.Types) == nil || a.InTest(fn.Node.Pos()) {
			continue
		}
		a.Inspect(fn, func(node ast.Node) {
			if loopBody(node) != nil && reached.Root(fn, node.Pos()).IsValid() {
				found = append(found, passesOf(a, node.(ast.Stmt))...)
			}
		})
	}
	return withoutParts(a.Index, found)
}

func passesOf(a *effects.Analysis, stmt ast.Stmt) []*Pass {
	var found []*Pass
	for _, loop := range loopsOf(a.Index, stmt) {
		if loop.Kind == Values && isColumn(a.Index, loop) {
			continue
		}
		for _, named := range structTypes(a.Index, loop) {
			p := &Pass{Loop: loop, Type: named, ix: a.Index, valueIsOwn: loop.Kind != Values && loop.Kind != MapKeys && loop.Kind != List}
			if loop.Kind == Values && loop.Value != nil {
				p.adoptCopy(a)
			}
			p.findUpkeep()
			updates := a.Of(p.Scope(), p.Body).Find(func(e effects.Effect) bool {
				return e.Mode != effects.Read && (e.Base == effects.Own && e.Path != "" || e.Owned)
			})
			if updates != nil && (!p.Dynamic() || p.callsOwnMethod()) {
				p.findBranches()
				found = append(found, p)
			}
		}
	}
	return found
}

// isColumn reports whether the loop is over a slice that the library has handed out, and so is a system already.
func isColumn(ix *index.Index, loop Loop) bool {
	column := ix.Var(loop.Container)
	source := ix.Initial(column)
	for node := ix.Parent(loop.Stmt); node != nil && column != nil; node = ix.Parent(node) {
		if outer, ok := node.(*ast.RangeStmt); ok && variable(ix, outer.Key) == column {
			source = outer.X
		}
	}
	call, ok := source.(*ast.CallExpr)
	return ok && ix.Callee(call) != nil && slices.Contains([]string{load.ECS, load.Bridge}, index.PackageOf(ix.Callee(call)))
}

// callsOwnMethod reports whether the body calls, on the element, a method that its type declares. A
// method that comes from an embedded base says nothing about this type.
func (p *Pass) callsOwnMethod() bool {
	for node := range ast.Preorder(p.Body) {
		if sel, ok := node.(*ast.SelectorExpr); ok && p.IsOwn(sel.X) {
			if _, path, _ := types.LookupFieldOrMethod(p.Type, true, p.Type.Obj().Pkg(), sel.Sel.Name); len(path) == 1 {
				return true
			}
		}
	}
	return false
}

// withoutParts drops the loops over an array that is a field of another updated type. Such an array
// is a part of its owner, and goes into the owner's component.
func withoutParts(ix *index.Index, found []*Pass) []*Pass {
	owned := map[*types.Var]bool{}
	for _, p := range found {
		for field := range p.Type.Underlying().(*types.Struct).Fields() {
			owned[field] = index.Is[*types.Array](field.Type())
		}
	}
	return slices.DeleteFunc(found, func(p *Pass) bool { return p.Kind == Values && owned[ix.Field(p.Container)] })
}

// structTypes returns the game's struct types that the loop's elements may have.
func structTypes(ix *index.Index, loop Loop) []*types.Named {
	candidates := []types.Type{loop.Element}
	if iface, ok := loop.Element.Underlying().(*types.Interface); ok && iface.NumMethods() > 0 {
		candidates = ix.BoxedIn(loop.Element)
	}
	var found []*types.Named
	for _, t := range candidates {
		if _, pointer := types.Unalias(t).(*types.Pointer); pointer {
			t = index.Pointee(t)
		} else if loop.Kind != Values {
			continue
		}
		if named, ok := types.Unalias(t).(*types.Named); ok && index.Is[*types.Struct](named) && ix.Own(named.Obj().Pkg()) != nil && !ix.InTest(named.Obj().Pos()) {
			found = append(found, named)
		}
	}
	return found
}

// Dynamic reports whether the container holds interfaces.
func (p *Pass) Dynamic() bool { return types.IsInterface(p.Element) }

// CountsByHand reports whether the tail, which goes over a batch, has to keep the index itself.
func (p *Pass) CountsByHand() bool { return p.StepsBack && p.Kind != Values }

// Holder returns the variable or field that holds the container, or nil.
func (p *Pass) Holder() *types.Var {
	if p.Kind <= Values && index.Is[*types.Slice](p.ix.TypeOf(p.Container)) {
		return p.ix.SliceVar(p.Container)
	}
	if v := p.ix.Var(p.Container); v != nil {
		return v
	}
	return p.ix.Field(p.Container)
}

// Scope returns the scope in which to analyse the loop's body.
func (p *Pass) Scope() effects.Scope {
	scope := effects.Scope{Body: p.Body, Element: p.Type, Absent: p.Branches, IsOwn: p.IsOwn, InLoop: true}
	if p.Kind == Values && index.Is[*types.Slice](p.ix.TypeOf(p.Container)) {
		scope.Via = p.Holder()
	}
	return scope
}

// IsOwn reports whether e stands for the element that the loop is at.
func (p *Pass) IsOwn(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v := p.ix.Var(e)
		switch {
		case v == nil || p.ix.Defs[e] != nil:
			return false
		case v == p.Value:
			return p.valueIsOwn
		case v == p.Key:
			return p.Kind == MapKeys
		}
		return p.IsAlias(v)
	case *ast.IndexExpr:
		return p.IsSlot(e) && !p.Copies
	case *ast.TypeAssertExpr:
		return p.Kind == List && isListValue(p.ix, e, p.Key) && types.Identical(p.ix.TypeOf(e), p.Element)
	}
	return false
}

// IsSlot reports whether e is the container, indexed by the loop's key.
func (p *Pass) IsSlot(e ast.Expr) bool {
	at, ok := ast.Unparen(e).(*ast.IndexExpr)
	return ok && p.Key != nil && p.Kind <= MapValues && p.ix.Var(at.Index) == p.Key && p.ix.Same(at.X, p.Container)
}

// IsAlias reports whether v is declared in the body as another name for the element.
func (p *Pass) IsAlias(v *types.Var) bool {
	initial := p.ix.Initial(v)
	if initial == nil || !index.Within(p.Body, v.Pos()) || !p.ix.Stable(v) || index.Is[*types.Struct](v.Type()) || !types.Identical(v.Type(), p.ix.TypeOf(initial)) {
		return false
	}
	if address, ok := ast.Unparen(initial).(*ast.UnaryExpr); ok && address.Op == token.AND && p.Kind == Values {
		initial = address.X
	}
	return p.IsOwn(initial)
}

// UsesSlot reports whether the body reaches the element through the container.
func (p *Pass) UsesSlot() bool {
	for node := range ast.Preorder(p.Body) {
		if e, ok := node.(*ast.IndexExpr); ok && p.IsSlot(e) {
			return true
		}
	}
	return false
}

// Tracking returns, for a loop over a batch, the loop that an earlier port put around it.
func (p *Pass) Tracking() *ast.RangeStmt {
	if p.Kind != Batch {
		return nil
	}
	outer, _ := p.ix.Parent(p.ix.Parent(p.Stmt)).(*ast.RangeStmt)
	if outer == nil || outer.Key == nil || p.ix.Var(outer.Key) != p.ix.Var(p.Container) {
		return nil
	}
	if call, ok := outer.X.(*ast.CallExpr); !ok || len(call.Args) != 2 || index.PackageOf(p.ix.Callee(call)) != load.Bridge {
		return nil
	}
	return outer
}

// Set returns, for such a loop, the call of bridge.NewSet that made its set, or nil.
func (p *Pass) Set() *ast.CallExpr {
	outer := p.Tracking()
	if outer == nil {
		return nil
	}
	set := p.ix.Var(outer.X.(*ast.CallExpr).Args[0])
	if set == nil || !p.ix.Stable(set) || p.ix.Initial(set) == nil {
		return nil
	}
	for node := range ast.Preorder(p.ix.Initial(set)) {
		if call, ok := node.(*ast.CallExpr); ok && p.ix.Callee(call) != nil && p.ix.Callee(call).FullName() == load.Bridge+".NewSet" && !call.Ellipsis.IsValid() {
			return call
		}
	}
	return nil
}
