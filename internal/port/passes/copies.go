package passes

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/index"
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
// its length. Then nobody can tell whether the copies that a removal leaves behind were updated first.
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
		return !ix.AddressEscapes(parent) || p.isBriefAlias(ix.Parent(parent))
	case *ast.KeyValueExpr:
		return parent.Key == e && p.isPrivateArray(parent.Value, e)
	case *ast.SliceExpr:
		if call, ok := ix.Parent(parent).(*ast.CallExpr); ok {
			return p.isSplice(call, e)
		}
		left, _ := assignment(ix.Parent(parent))
		return left != nil && p.shortens(parent) && (ix.Same(left, e) || p.Kept != nil && ix.Var(left) == p.Kept)
	case *ast.CallExpr:
		left, _ := assignment(ix.Parent(parent))
		return ix.Builtin(parent, "len") != nil || ix.Builtin(parent, "cap") != nil || p.growsOrDeletes(parent) && left != nil && ix.Same(left, e)
	case *ast.AssignStmt:
		left, right := assignment(parent)
		return left == e && p.isPrivateArray(right, e)
	}
	return false
}

// isBriefAlias reports whether node is the &x[i] of v := &x[i], and v goes nowhere and does
// not live while the loop runs.
func (p *Pass) isBriefAlias(node ast.Node) bool {
	left, right := assignment(p.ix.Parent(node))
	if right != node || p.ix.Var(left) == nil {
		return false
	}
	v, scope := p.ix.Var(left), p.ix.Parent(p.ix.Parent(node))
	if !index.Within(p.Body, v.Pos()) && p.ix.ReachedFrom([]ast.Node{scope}).Root(p.Func, p.Stmt.Pos()).IsValid() {
		return false
	}
	return p.ix.Initial(v) != nil && !p.ix.Captured(v) && !slices.ContainsFunc(p.ix.Mentions(v), func(id *ast.Ident) bool { return p.ix.PointerEscapes(id) })
}

// shortens reports whether a slice expression cannot reach past the length.
func (p *Pass) shortens(slice *ast.SliceExpr) bool {
	difference, ok := ast.Unparen(slice.High).(*ast.BinaryExpr)
	return slice.High == nil || p.ix.IsInt(slice.High, "0") || ok && difference.Op == token.SUB && isLength(p.ix, difference.X, slice.X) && p.ix.IsInt(difference.Y, "1")
}

// isSplice reports whether call is the right side of x = append(x[:i], x[j:]...).
func (p *Pass) isSplice(call *ast.CallExpr, x ast.Expr) bool {
	left, _ := assignment(p.ix.Parent(call))
	return left != nil && p.ix.Same(left, x) && p.ix.Builtin(call, "append") != nil && call.Ellipsis.IsValid() &&
		!slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
			part, ok := arg.(*ast.SliceExpr)
			return !ok || !p.ix.Same(part.X, x) || arg == call.Args[1] && part.High != nil
		})
}

func (p *Pass) growsOrDeletes(call *ast.CallExpr) bool {
	return p.ix.Builtin(call, "append") != nil || p.ix.Callee(call) != nil && p.ix.Callee(call).FullName() == "slices.Delete"
}

// isPrivateArray reports whether assigning value to the container brings in no array that others hold.
func (p *Pass) isPrivateArray(value, container ast.Expr) bool {
	if call, ok := ast.Unparen(value).(*ast.CallExpr); ok && p.growsOrDeletes(call) {
		value = call.Args[0]
	}
	if slice, ok := ast.Unparen(value).(*ast.SliceExpr); ok {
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
