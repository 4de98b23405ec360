// Package fusion predicts where the compiler may fuse a floating-point product into a sum, as it does
// on arm64 and with GOAMD64=v3. A fused sum rounds once, so it differs in the last bit.
package fusion

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"

	"github.com/molt/molt/internal/port/index"
)

// Predictor answers for one program. Every "may" errs towards yes.
type Predictor struct {
	ix            *index.Index
	holds, summed map[*types.Var]bool
	storing       map[*index.Func]bool
	costs         map[*index.Func]cost
}

// New returns a predictor.
func New(ix *index.Index) *Predictor {
	return &Predictor{ix: ix, holds: map[*types.Var]bool{}, summed: map[*types.Var]bool{}, storing: map[*index.Func]bool{}, costs: map[*index.Func]cost{}}
}

// HasFloat reports whether a t holds a floating-point number.
func HasFloat(t types.Type) bool {
	return index.Holds(t, func(t types.Type) bool { return index.HasInfo(t, types.IsFloat|types.IsComplex) })
}

// IsProduct reports whether the compiler may see e, or a field of it, as a product that is not yet rounded.
func (p *Predictor) IsProduct(e ast.Expr) bool {
	e = ast.Unparen(e)
	if tuple, ok := p.ix.TypeOf(e).(*types.Tuple); p.ix.Types[e].Value != nil || !ok && !HasFloat(p.ix.TypeOf(e)) || ok && tuple.Len() == 0 {
		return false
	}
	if v := p.ix.Var(e); v != nil {
		return p.Holds(v)
	}
	switch e := e.(type) {
	case *ast.BinaryExpr:
		return e.Op == token.MUL && !p.isExact(e.X) && !p.isExact(e.Y)
	case *ast.UnaryExpr:
		return p.IsProduct(e.X)
	case *ast.SelectorExpr, *ast.IndexExpr:
		return p.ix.Whole(e) != nil && p.IsProduct(p.ix.Whole(e))
	case *ast.KeyValueExpr:
		return p.IsProduct(e.Value)
	case *ast.CompositeLit:
		return slices.ContainsFunc(e.Elts, func(element ast.Expr) bool {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				element = pair.Value
			}
			return p.IsProduct(element)
		})
	case *ast.CallExpr:
		return p.returnsProduct(e)
	}
	return false
}

// isExact reports whether e is a constant power of two, by which a product needs no rounding.
func (p *Predictor) isExact(e ast.Expr) bool {
	value := p.ix.Types[e].Value
	if value == nil {
		return false
	}
	f, _ := constant.Float64Val(constant.ToFloat(value))
	fraction, _ := math.Frexp(math.Abs(f))
	return fraction == 0.5 && math.Abs(f) >= 1
}

func (p *Predictor) returnsProduct(call *ast.CallExpr) (found bool) {
	if p.ix.Types[call.Fun].IsType() {
		// A conversion between numbers rounds; one between structs does not.
		return index.Is[*types.Struct](p.ix.TypeOf(call)) && p.IsProduct(call.Args[0])
	}
	if p.Inlining(call) == Never {
		return false
	}
	for _, fn := range p.ix.Targets(call) {
		for result := range fn.Signature.Results().Variables() {
			found = found || p.remember(p.holds, result, func() (product bool) {
				p.ix.Inspect(fn, func(node ast.Node) {
					if ret, ok := node.(*ast.ReturnStmt); ok {
						product = product || slices.ContainsFunc(ret.Results, p.IsProduct)
					}
				})
				return product || p.assigned(result)
			})
		}
	}
	return found
}

func (p *Predictor) remember(known map[*types.Var]bool, v *types.Var, find func() bool) bool {
	if answer, ok := known[v]; ok {
		return answer
	}
	known[v] = false // the answer while it is being found
	known[v] = find()
	return known[v]
}

// Holds reports whether a local variable or parameter may hold such a product.
func (p *Predictor) Holds(v *types.Var) bool {
	if index.IsGlobal(v) || !HasFloat(v.Type()) {
		return false
	}
	return p.remember(p.holds, v, func() bool { return p.assigned(v) || p.passed(v) })
}

func (p *Predictor) assigned(v *types.Var) bool {
	if p.ix.Initial(v) != nil && p.IsProduct(p.ix.Initial(v)) || p.ix.Origin(v) != nil && p.IsProduct(p.ix.Origin(v)) {
		return true
	}
	for _, id := range p.ix.Mentions(v) {
		var part ast.Expr = id
		for outer, ok := p.ix.Parent(part).(ast.Expr); ok && p.ix.Whole(outer) != nil; outer, ok = p.ix.Parent(part).(ast.Expr) {
			part = outer
		}
		if s, ok := p.ix.Parent(part).(*ast.AssignStmt); ok {
			if i := slices.Index(s.Lhs, part); i >= 0 && p.Stores(s, i) {
				return true
			}
		}
	}
	return false
}

// passed reports whether a call that may be inlined passes a product for the parameter.
func (p *Predictor) passed(param *types.Var) bool {
	mentions := p.ix.Mentions(param)
	if param.Kind() != types.ParamVar && param.Kind() != types.RecvVar || len(mentions) == 0 {
		return false
	}
	fn := p.ix.Enclosing(mentions[0])
	for !index.Within(fn.Node, param.Pos()) {
		fn = p.ix.Enclosing(fn.Node)
	}
	if fn.Object == nil {
		return true
	}
	i := slices.Index(slices.Collect(fn.Signature.Params().Variables()), param)
	return slices.ContainsFunc(p.ix.Mentions(fn.Object), func(id *ast.Ident) bool {
		call := p.ix.CallOf(p.ix.Reference(id))
		if call == nil || p.Inlining(call) == Never {
			return false
		}
		if sel, ok := call.Fun.(*ast.SelectorExpr); ok && i < 0 {
			return p.IsProduct(sel.X)
		}
		return len(call.Args) > 0 && p.IsProduct(call.Args[min(max(i, 0), len(call.Args)-1)])
	})
}

// Stores reports whether the assignment leaves such a product in its i'th operand.
func (p *Predictor) Stores(s *ast.AssignStmt, i int) bool {
	right := s.Rhs[min(i, len(s.Rhs)-1)]
	switch s.Tok {
	case token.MUL_ASSIGN:
		return HasFloat(p.ix.TypeOf(s.Lhs[i])) && !p.isExact(right)
	case token.ASSIGN, token.DEFINE:
		return HasFloat(p.ix.TypeOf(s.Lhs[i])) && p.IsProduct(right)
	}
	return false
}

// CallStores reports whether the call may be inlined and store such a product through a pointer.
func (p *Predictor) CallStores(call *ast.CallExpr) bool {
	return p.Inlining(call) != Never && slices.ContainsFunc(p.ix.Targets(call), func(fn *index.Func) bool {
		stores, ok := p.storing[fn]
		if !ok {
			p.storing[fn] = false
			p.ix.Inspect(fn, func(node ast.Node) {
				switch n := node.(type) {
				case *ast.AssignStmt:
					for i, left := range n.Lhs {
						stores = stores || p.ix.Var(left) == nil && p.Stores(n, i)
					}
				case *ast.CallExpr:
					stores = stores || p.CallStores(n)
				}
			})
			p.storing[fn] = stores
		}
		return stores
	})
}

// IsAdded reports whether the value that e reads may go, unchanged, into a floating-point sum.
func (p *Predictor) IsAdded(e ast.Expr) bool {
	if !HasFloat(p.ix.TypeOf(e)) {
		return false
	}
	switch parent := p.ix.Parent(e).(type) {
	case *ast.BinaryExpr:
		return parent.Op == token.ADD || parent.Op == token.SUB
	case *ast.IncDecStmt:
		return true
	case *ast.UnaryExpr:
		return parent.Op == token.AND || p.IsAdded(parent)
	case *ast.KeyValueExpr:
		return p.IsAdded(p.ix.Parent(parent).(ast.Expr))
	case *ast.CompositeLit, *ast.IndexExpr:
		return p.IsAdded(parent.(ast.Expr))
	case *ast.SelectorExpr:
		if call := p.ix.CallOf(parent); call != nil && p.ix.Field(parent) == nil {
			return p.isAddedIn(call, -1)
		}
		return p.IsAdded(parent)
	case *ast.CallExpr:
		return p.isAddedIn(parent, slices.IndexFunc(parent.Args, func(arg ast.Expr) bool { return ast.Unparen(arg) == e }))
	case *ast.AssignStmt:
		return p.isAddedAfter(parent, e)
	case *ast.ValueSpec, *ast.ReturnStmt:
		return true
	}
	return false
}

func (p *Predictor) isAddedAfter(s *ast.AssignStmt, e ast.Expr) bool {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		return s.Tok == token.ADD_ASSIGN || s.Tok == token.SUB_ASSIGN
	}
	i := slices.IndexFunc(s.Rhs, func(right ast.Expr) bool { return ast.Unparen(right) == e })
	if i < 0 {
		return false
	}
	if v := p.ix.Var(s.Lhs[i]); v != nil && !index.IsGlobal(v) {
		return p.isSummed(v)
	}
	// It is stored, and the compiler may hand it straight to a load of the same place.
	field, fn := p.ix.Field(s.Lhs[i]), p.ix.Enclosing(s)
	return field != nil && slices.ContainsFunc(p.ix.Mentions(field), func(id *ast.Ident) bool {
		return id.Pos() > s.End() && index.Within(fn.Node, id.Pos()) && p.IsAdded(p.ix.Reference(id))
	})
}

func (p *Predictor) isSummed(v *types.Var) bool {
	return p.remember(p.summed, v, func() bool {
		return slices.ContainsFunc(p.ix.Mentions(v), func(id *ast.Ident) bool {
			if sel, ok := p.ix.Parent(id).(*ast.SelectorExpr); ok && index.Pointee(v.Type()) != nil {
				return p.ix.Field(sel) == nil || p.IsAdded(sel)
			}
			return p.IsAdded(id)
		})
	})
}

// isAddedIn reports whether the call may add its i'th argument, or its receiver if i is negative.
func (p *Predictor) isAddedIn(call *ast.CallExpr, i int) bool {
	return p.Inlining(call) != Never && slices.ContainsFunc(p.ix.Targets(call), func(fn *index.Func) bool {
		params := fn.Signature.Params()
		if i < 0 || params.Len() == 0 {
			return fn.Signature.Recv() == nil || p.isSummed(fn.Signature.Recv())
		}
		return p.isSummed(params.At(min(i, params.Len()-1)))
	})
}
