package full

import (
	"go/ast"
	"go/token"
	"go/types"
	"math/bits"
	"slices"

	"github.com/molt/molt/internal/port/fusion"
	"github.com/molt/molt/internal/port/index"
)

// Where the compiler can see that a stored product is loaded again for a sum, it may fuse the two. It
// sees that through one pointer, and may not through two pointers or two lookups.

const roundFirst = "round the product with a conversion, as in float64(a*b), so that no machine fuses it"

func (p *porter) checkFloats() {
	predictor := fusion.New(p.Index)
	for _, stored := range p.uses {
		if p.isReachedAsBefore(stored) || !p.storesProduct(predictor, stored) {
			continue
		}
		for _, u := range p.uses {
			if p.mayBeSame(stored, u) && u.pos >= p.statementOf(stored.expr).End() && p.adds(predictor, u, p.fieldOf(stored)) {
				p.refuse(stored.pos, roundFirst, "this product may be fused with the sum at %s, and would not be once the object is in parts", p.Position(u.pos))
			}
		}
	}
	for _, c := range p.containers {
		for _, mention := range p.mentionsOf(c) {
			if fn := p.Enclosing(mention); fn != nil && fn.Object != nil {
				p.checkInlining(predictor, fn)
			}
		}
	}
}

// isReachedAsBefore reports whether the use goes through one variable that is of the kind that it was.
func (p *porter) isReachedAsBefore(u *use) bool {
	v := u.variable
	if v == nil || v.Var == nil || p.Var(u.expr) == nil || bits.OnesCount64(uint64(v.needs&^theEntity)) != 1 {
		return false
	}
	return v.form == copied || v.form == borrowed && p.isPointer(v.Type())
}

func (p *porter) mayBeSame(a, b *use) bool {
	if a.literal != nil {
		return a.into != nil && b.variable == a.into
	}
	return p.Enclosing(a.expr) == p.Enclosing(b.expr) && a.variable == b.variable
}

// fieldOf returns the field that a use selects, or nil if it may use any.
func (p *porter) fieldOf(u *use) *types.Var {
	if u.selector == nil || p.Field(u.selector) == nil || p.Field(u.selector).Embedded() {
		return nil
	}
	return p.Field(u.selector)
}

// borrower returns the call that gets a pointer to the object, or into it, or nil.
func (p *porter) borrower(u *use) *ast.CallExpr {
	if u.call != nil || !u.lends || u.selector == nil {
		return u.call
	}
	call, _ := around[*ast.CallExpr](p, u.selector)
	return call
}

func (p *porter) storesProduct(predictor *fusion.Predictor, u *use) bool {
	if u.literal != nil {
		return slices.ContainsFunc(u.literal.Elts, func(e ast.Expr) bool {
			pair, _ := e.(*ast.KeyValueExpr)
			return predictor.IsProduct(e) || pair != nil && addressed(pair.Value) != nil && predictor.IsProduct(addressed(pair.Value))
		})
	}
	if call := p.borrower(u); call != nil && predictor.CallStores(call) {
		return true
	}
	if u.selector == nil {
		return false
	}
	part := p.innermostPart(u.selector)
	s, _ := p.Parent(part).(*ast.AssignStmt)
	return s != nil && slices.Contains(s.Lhs, part) && predictor.Stores(s, slices.Index(s.Lhs, part))
}

// adds reports whether a use may put the field, or any field if that is nil, into a sum.
func (p *porter) adds(predictor *fusion.Predictor, u *use, field *types.Var, seen ...*variable) bool {
	if u.into != nil {
		return (u.call == nil || predictor.Inlining(u.call) != fusion.Never) && !slices.Contains(seen, u.into) && slices.ContainsFunc(p.uses, func(inner *use) bool {
			return inner.variable == u.into && p.adds(predictor, inner, field, append(slices.Clip(seen), u.into)...)
		})
	}
	if u.selector == nil || field != nil && p.fieldOf(u) != nil && p.fieldOf(u) != field {
		return false
	}
	if p.fieldOf(u) == nil {
		return p.borrower(u) == nil || predictor.Inlining(p.borrower(u)) != fusion.Never
	}
	part := p.innermostPart(u.selector)
	if s, ok := p.Parent(part).(*ast.AssignStmt); ok && slices.Contains(s.Lhs, part) {
		return fusion.HasFloat(p.TypeOf(part)) && (s.Tok == token.ADD_ASSIGN || s.Tok == token.SUB_ASSIGN)
	}
	return predictor.IsAdded(part)
}

// checkInlining refuses a function that the port may make too large to inline, if a product crosses its edge.
func (p *porter) checkInlining(predictor *fusion.Predictor, fn *index.Func) {
	if !slices.ContainsFunc(p.passes, func(pass *pass) bool { return p.Enclosing(pass.stmt) == fn }) {
		for param := range fn.Signature.Params().Variables() {
			if predictor.Holds(param) && slices.ContainsFunc(p.Mentions(param), func(id *ast.Ident) bool { return predictor.IsAdded(id) }) {
				p.refuse(param.Pos(), roundFirst, "a product that is passed as %s may be fused with a sum, but only while %s is small enough to inline", param.Name(), fn.Object.Name())
			}
		}
	}
	for _, id := range p.Mentions(fn.Object) {
		if call := p.CallOf(p.Reference(id)); call != nil && predictor.IsProduct(call) && predictor.IsAdded(call) {
			p.refuse(call.Pos(), roundFirst, "the product that %s returns may be fused with this sum, but only while it is small enough to inline", fn.Object.Name())
		}
	}
}
