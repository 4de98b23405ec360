package effects

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/molt/molt/internal/syntax"
)

// Gaps returns the operations that may put a nil, or a slot that was never set, in a slice of the array.
func (p *Program) Gaps(array *Array) []token.Pos { return p.gaps(array, map[*Array]bool{}) }

func (p *Program) gaps(array *Array, seen map[*Array]bool) (at []token.Pos) {
	if seen[array] {
		return nil
	}
	seen[array] = true
	add := func(instr ssa.Instruction) { at = append(at, firstValid(instr.Pos(), instr.Parent().Pos())) }
	for _, v := range array.values {
		slots := v
		switch v := v.(type) {
		case *ssa.MakeSlice:
			if !isZero(v.Len) {
				add(v)
			}
		case *ssa.Slice:
			literal, isLiteral := v.X.(*ssa.Alloc)
			if isLiteral {
				slots = literal
			}
			if isLiteral && !isZero(v.High) && !setsEverySlot(literal) || !isLiteral && !p.shortens(v) {
				add(v)
			}
		case *ssa.Call:
			if isAppend(v) && isSlice(v.Call.Args[1]) {
				at = append(at, p.gaps(p.arrays.of(v.Call.Args[1]), seen)...)
			}
		}
		for _, call := range usesOf[ssa.CallInstruction](v) {
			if b, ok := call.Common().Value.(*ssa.Builtin); ok && b.Name() == "clear" {
				add(call)
			}
		}
		for _, store := range slotStores(slots) {
			if syntax.Is[*types.Pointer](store.Val.Type()) && p.mayBeNil(store.Val, store.Block(), map[ssa.Value]bool{}) {
				add(store)
			}
		}
	}
	return at
}

func isZero(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.Int64() == 0
}

func slotStores(slots ssa.Value) (stores []*ssa.Store) {
	for _, slot := range usesOf[*ssa.IndexAddr](slots) {
		stores = append(stores, usesOf[*ssa.Store](slot)...)
	}
	return stores
}

func usesOf[I ssa.Instruction](v ssa.Value) (uses []I) {
	if v.Referrers() != nil {
		for _, instr := range *v.Referrers() {
			if use, ok := instr.(I); ok {
				uses = append(uses, use)
			}
		}
	}
	return uses
}

func setsEverySlot(literal *ssa.Alloc) bool {
	array := syntax.Deref(literal.Type()).Underlying().(*types.Array)
	return !isVariable(literal) && int64(len(usesOf[*ssa.IndexAddr](literal))) == array.Len()
}

// mayBeNil reports whether a pointer may be a nil that the game has written, when a block runs. One that is loaded
// from somewhere is not looked at.
func (p *Program) mayBeNil(v ssa.Value, at *ssa.BasicBlock, seen map[ssa.Value]bool) bool {
	if isNil(v) {
		return true
	}
	if seen[v] || isTested(v, at) {
		return false
	}
	seen[v] = true
	returns := func(call *ssa.Call, counts func(*ssa.Return) bool) bool {
		for _, target := range p.targets[call] {
			for instr := range instructions(target) {
				if ret, ok := instr.(*ssa.Return); ok && counts(ret) && p.mayBeNil(ret.Results[0], ret.Block(), seen) {
					return true
				}
			}
		}
		return false
	}
	switch v := v.(type) {
	case *ssa.Phi:
		for i, edge := range v.Edges {
			if p.mayBeNil(edge, v.Block().Preds[i], seen) {
				return true
			}
		}
	case *ssa.Call:
		return returns(v, func(*ssa.Return) bool { return true })
	case *ssa.Extract:
		call, ok := v.Tuple.(*ssa.Call)
		return ok && v.Index == 0 && returns(call, func(ret *ssa.Return) bool { return isNil(ret.Results[1]) || !isErrorChecked(call, at) })
	case *ssa.Parameter:
		return slices.ContainsFunc(p.callers[v.Parent()], func(site ssa.CallInstruction) bool {
			return p.mayBeNil(argumentsOf(site.Common())[slices.Index(v.Parent().Params, v)], site.Block(), seen)
		})
	}
	return false
}

// isTested reports whether a block runs only if a pointer is not nil: it has been compared, or followed.
func isTested(v ssa.Value, at *ssa.BasicBlock) bool {
	return slices.ContainsFunc(usesOf[*ssa.FieldAddr](v), func(field *ssa.FieldAddr) bool { return field.Block().Dominates(at) }) ||
		slices.ContainsFunc(usesOf[*ssa.BinOp](v), func(test *ssa.BinOp) bool {
			return isNil(test.Y) && slices.ContainsFunc(usesOf[*ssa.If](test), func(branch *ssa.If) bool {
				taken := branch.Block().Succs[0]
				if test.Op == token.EQL {
					taken = branch.Block().Succs[1]
				}
				return len(taken.Preds) == 1 && taken.Dominates(at)
			})
		})
}

// isErrorChecked reports whether a call's second result is branched on before a block runs.
func isErrorChecked(call *ssa.Call, at *ssa.BasicBlock) bool {
	return slices.ContainsFunc(usesOf[*ssa.Extract](call), func(result *ssa.Extract) bool {
		return result.Index == 1 && !onlyMarked(result) && call.Block() != at
	})
}
