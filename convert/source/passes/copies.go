package passes

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/molt/molt/convert/source/effects"
	"github.com/molt/molt/convert/source/index"
)

// adoptCopy decides whether a range's copy of a struct may count as the element itself. It may if
// the loop stores every changed copy back, or never reads from the copy what it changes in place.
func (p *Pass) adoptCopy(a *effects.Analysis) {
	if !index.Is[*types.Slice](p.ix.TypeOf(p.Container)) || p.ix.Captured(p.Value) {
		return // a range copies a whole array before it starts
	}
	for _, id := range p.ix.Mentions(p.Value) {
		if p.ix.AddressEscapes(id) {
			return
		}
	}
	set := a.Of(p.Scope(), p.Body)
	ofCopy := func(e effects.Effect) bool { return e.Base == effects.Variable && e.Var == p.Value }
	if set.Find(func(e effects.Effect) bool { return ofCopy(e) && e.Mode != effects.Read }) != nil {
		p.Kept = p.replacement()
		p.Copies = p.Kept != nil || p.storesBack()
		p.valueIsOwn = p.Copies
		return
	}
	p.valueIsOwn = set.Find(func(write effects.Effect) bool {
		return write.Mode != effects.Read && set.Find(func(read effects.Effect) bool {
			return ofCopy(read) && a.Overlap(write.Place, ownPart(a, p, read.Path))
		}) != nil
	}) == nil
}

func ownPart(a *effects.Analysis, p *Pass, path effects.Path) effects.Place {
	place := a.OwnPlace(p.Scope())
	place.Path = path
	return place
}

// storesBack reports whether every turn ends with x[i] = v.
func (p *Pass) storesBack() bool {
	for node := range ast.Preorder(p.Body) {
		if branch, ok := node.(*ast.BranchStmt); ok && branch.Tok == token.CONTINUE {
			return false
		}
	}
	return p.isStoreBack(p.Body.List[len(p.Body.List)-1])
}

func (p *Pass) isStoreBack(stmt ast.Stmt) bool {
	left, right := assignment(stmt)
	return left != nil && p.IsSlot(left) && p.ix.Var(right) == p.Value && stmt == p.Body.List[len(p.Body.List)-1]
}

// replacement returns the local slice that is assigned to the container right after the loop.
func (p *Pass) replacement() *types.Var {
	siblings, i := p.siblings()
	if i+1 >= len(siblings) {
		return nil
	}
	left, right := assignment(siblings[i+1])
	if left == nil || !p.ix.Same(left, p.Container) || p.ix.Var(right) == nil || p.startOf(p.ix.Var(right)) == notEmpty {
		return nil
	}
	return p.ix.Var(right)
}

// Unshared reports whether the container's array is seen only through the container, and only up to
// its length. Then nobody can tell whether the elements that a filter drops were updated first.
func (p *Pass) Unshared() bool {
	holder := p.Holder()
	if holder == nil || !holder.IsField() && !index.IsGlobal(holder) {
		return false
	}
	for _, id := range p.ix.Mentions(holder) {
		if !p.keepsArrayToItself(p.ix.Reference(id)) {
			return false
		}
	}
	return true
}

func (p *Pass) keepsArrayToItself(e ast.Expr) bool {
	ix := p.ix
	switch parent := ix.Parent(e).(type) {
	case *ast.RangeStmt:
		return true
	case *ast.BinaryExpr:
		return true
	case *ast.IndexExpr:
		return !ix.AddressEscapes(parent)
	case *ast.KeyValueExpr:
		return parent.Key == e && p.isPrivateArray(parent.Value, e)
	case *ast.SliceExpr:
		if parent.High != nil && !ix.IsInt(parent.High, "0") {
			return false
		}
		left, _ := assignment(ix.Parent(parent))
		return left != nil && (ix.Same(left, e) || ix.Var(left) == p.Kept)
	case *ast.CallExpr:
		left, _ := assignment(ix.Parent(parent))
		return ix.Builtin(parent, "len") != nil || ix.Builtin(parent, "cap") != nil || ix.Builtin(parent, "append") != nil && left != nil && ix.Same(left, e)
	case *ast.AssignStmt:
		left, right := assignment(parent)
		return left == e && p.isPrivateArray(right, e)
	}
	return false
}

// isPrivateArray reports whether assigning value to the container brings in no array that others hold.
func (p *Pass) isPrivateArray(value, container ast.Expr) bool {
	if args := p.ix.Builtin(value, "append"); args != nil {
		value = args[0]
	} else if slice, ok := ast.Unparen(value).(*ast.SliceExpr); ok {
		value = slice.X
	}
	if p.ix.Var(value) == p.Kept && p.Kept != nil {
		// Its other mentions are its append, which counts two, and this one.
		return len(p.ix.Mentions(p.Kept)) <= 3
	}
	return isNewArray(p.ix, value) || p.ix.Same(value, container)
}

func isNewArray(ix *index.Index, e ast.Expr) bool {
	_, literal := ast.Unparen(e).(*ast.CompositeLit)
	return literal || ix.Types[e].IsNil() || ix.Builtin(e, "make") != nil
}
