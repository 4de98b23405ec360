package passes

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/index"
)

// findBranches looks, in a loop over interfaces, for the inner nodes of a scene tree: the types whose
// method calls the interface's method again. The bridge batches no container that holds one, so the
// analysis of a batch may leave them out.
//
// With one in it, the bridge reads each element when its turn comes. Only a plain range does the same.
func (p *Pass) findBranches() {
	if !p.Dynamic() {
		return
	}
	found := p.typesThatDescend()
	p.Descends = slices.ContainsFunc(found, func(t types.Type) bool { return types.Identical(index.Deref(t), p.Type) })
	_, ranges := p.Stmt.(*ast.RangeStmt)
	switch {
	case p.Descends:
	case p.Kind == Batch:
		p.Branches = p.declaredBranches()
	case p.Kind == Pointers && ranges && p.Bound == nil && !p.UsesSlot() && index.Is[*types.Slice](p.ix.TypeOf(p.Container)):
		p.Branches = slices.DeleteFunc(found, func(t types.Type) bool { return !p.canName(t) })
	}
}

func (p *Pass) typesThatDescend() (found []types.Type) {
	for node := range ast.Preorder(p.Body) {
		sel, ok := node.(*ast.SelectorExpr)
		if !ok || !p.IsOwn(sel.X) {
			continue
		}
		method := p.ix.Uses[sel.Sel].(*types.Func)
		for _, impl := range p.ix.Dispatch(p.Element, method) {
			if p.callsDirectly(p.ix.FuncOf(impl.Method), method, map[*index.Func]bool{}) && !index.Contains(found, impl.Type) {
				found = append(found, impl.Type)
			}
		}
	}
	return found
}

// callsDirectly reports whether fn calls method through no other interface or function value.
func (p *Pass) callsDirectly(fn *index.Func, method *types.Func, seen map[*index.Func]bool) bool {
	if fn == nil || seen[fn] {
		return false
	}
	seen[fn] = true
	for node := range ast.Preorder(fn.Body) {
		if call, ok := node.(*ast.CallExpr); ok {
			if callee := p.ix.Callee(call); callee == method || callee != nil && p.callsDirectly(p.ix.FuncOf(callee), method, seen) {
				return true
			}
		}
	}
	return false
}

// declaredBranches returns the branches that an earlier port gave to the loop's set.
func (p *Pass) declaredBranches() (found []types.Type) {
	if p.Set() == nil {
		return nil
	}
	for _, arg := range p.Set().Args {
		if call, ok := arg.(*ast.CallExpr); ok && p.ix.Callee(call) != nil && p.ix.Callee(call).FullName() == load.Bridge+".Branch" {
			found = append(found, p.ix.TypeOf(ast.Unparen(call.Fun).(*ast.IndexExpr).Index))
		}
	}
	return found
}

// canName reports whether the loop's package can name t with no new import.
func (p *Pass) canName(t types.Type) bool {
	named, ok := types.Unalias(index.Deref(t)).(*types.Named)
	if !ok || named.TypeParams().Len() > 0 || p.ix.InTest(named.Obj().Pos()) {
		return false
	}
	obj, home := named.Obj(), p.Func.Package.Types
	return obj.Parent() == obj.Pkg().Scope() && (obj.Pkg() == home || obj.Exported() && slices.Contains(home.Imports(), obj.Pkg()))
}
