package effects

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// collectsNew reports whether a slice is built from nothing by appending new objects, and is not used otherwise.
func (p *Program) collectsNew(slice ssa.Value, seen map[ssa.Value]bool) bool {
	if isNil(slice) || seen[slice] {
		return true
	}
	seen[slice] = true
	if slice.Referrers() == nil || slices.ContainsFunc(*slice.Referrers(), func(use ssa.Instruction) bool { return !onlyPassesOn(use) }) {
		return false
	}
	var from []ssa.Value
	switch v := slice.(type) {
	case *ssa.MakeSlice:
		return true
	case *ssa.Slice:
		return isLiteralsArray(v.X) && len(p.oldStores(v.X)) == 0
	case *ssa.Phi:
		from = v.Edges
	case *ssa.Call:
		if isAppend(v) {
			if literal, ok := v.Call.Args[1].(*ssa.Slice); !ok || !p.listsNew(literal) {
				return false
			}
			from = v.Call.Args[:1]
		} else if callee := v.Call.StaticCallee(); callee != nil && p.units[callee] != nil {
			for instr := range instructions(callee) {
				if ret, ok := instr.(*ssa.Return); ok {
					from = append(from, ret.Results[0])
				}
			}
		}
	}
	return len(from) > 0 && !slices.ContainsFunc(from, func(v ssa.Value) bool { return !p.collectsNew(v, seen) })
}

// listsNew reports whether a slice is a list of arguments, each of them a new object.
func (p *Program) listsNew(slice *ssa.Slice) bool {
	literal, ok := slice.X.(*ssa.Alloc)
	return ok && variadicArguments(slice) != nil && len(p.oldStores(literal)) == 0
}

func onlyPassesOn(use ssa.Instruction) bool {
	switch use := use.(type) {
	case *ssa.Phi, *ssa.Return, *ssa.DebugRef:
		return true
	case *ssa.Call:
		return isAppend(use)
	}
	return false
}

// madeFor reports whether a slice is a new one each time that use runs.
func (p *Program) madeFor(slice ssa.Value, use ssa.Instruction, depth int) bool {
	if param, ok := slice.(*ssa.Parameter); ok {
		return !runsAgain(use, nil) && p.allCallers(param, depth, p.madeFor) && onlyPassedTo(slice, use)
	}
	once := !runsAgain(use, nil) || !p.isUsedAfter(slice, use, map[ssa.Value]bool{}) // or it may grow from turn to turn
	return p.allocations(slice, map[ssa.Value]bool{}, func(made ssa.Value) { once = once && !runsAgain(use, made.(ssa.Instruction)) }) &&
		once && (isNil(slice) || !runsAgain(use, slice.(ssa.Instruction)) && onlyPassedTo(slice, use))
}

func onlyPassedTo(v ssa.Value, use ssa.Instruction) bool {
	return !slices.ContainsFunc(*v.Referrers(), func(other ssa.Instruction) bool {
		site, ok := other.(ssa.CallInstruction)
		if !ok || other == use {
			return false
		}
		b, isBuiltin := site.Common().Value.(*ssa.Builtin)
		grows := isBuiltin && b.Name() == "append" && site.Common().Args[1] != v
		return !grows && (!isBuiltin || b.Name() != "len")
	})
}

// IsHandedOver reports whether a slice is a new one each time, which goes only where the expression puts it.
func (p *Program) IsHandedOver(slice ast.Expr) bool {
	values := p.valuesOf(slice)
	return len(values) > 0 && !slices.ContainsFunc(values, func(v ssa.Value) bool {
		if v.Referrers() == nil {
			return !isNil(v)
		}
		isTaken := false
		for _, use := range *v.Referrers() {
			_, isStored := use.(*ssa.Store)
			if call, ok := use.(*ssa.Call); isStored || ok && isAppend(call) && call.Call.Args[1] == v {
				if !p.madeFor(v, use, 0) || p.isUsedAfter(v, use, map[ssa.Value]bool{}) {
					return true
				}
				isTaken = true
			}
		}
		return !isTaken && !p.isFresh(v)
	})
}

// IsCopiedWhileInUse reports whether a mention copies a variable that is used again, through a pointer or a closure.
func (p *Program) IsCopiedWhileInUse(mention *ast.Ident) bool {
	return slices.ContainsFunc(p.valuesOf(mention), func(v ssa.Value) bool {
		load, ok := v.(*ssa.UnOp)
		return ok && load.X.Referrers() != nil && usedAfter(load.X, func(instr ssa.Instruction) bool { return instr == load }, false) != nil
	})
}

// isUsedAfter reports whether a slice is used after an instruction, or one that shares its array. That may be in a caller.
func (p *Program) isUsedAfter(slice ssa.Value, at ssa.Instruction, seen map[ssa.Value]bool) bool {
	if seen[slice] || slice.Referrers() == nil {
		return false
	}
	seen[slice] = true
	if param, ok := slice.(*ssa.Parameter); ok && !p.allCallers(param, 0, func(argument ssa.Value, site ssa.Instruction, _ int) bool {
		return !p.isUsedAfter(argument, site, seen)
	}) {
		return true
	}
	sharing := sharedBy(slice)
	for _, use := range *slice.Referrers() {
		if v, ok := use.(ssa.Value); ok && slices.Contains(sharedBy(v), slice) {
			sharing = append(sharing, v)
		}
	}
	return usedAfter(slice, func(instr ssa.Instruction) bool { return instr == at }, false) != nil ||
		slices.ContainsFunc(sharing, func(v ssa.Value) bool { return p.isUsedAfter(v, at, seen) })
}

// sharedBy returns the values whose array a slice may have.
func sharedBy(slice ssa.Value) []ssa.Value {
	switch v := slice.(type) {
	case *ssa.Phi:
		return slices.Clone(v.Edges)
	case *ssa.Slice:
		return []ssa.Value{v.X}
	case *ssa.ChangeType:
		return []ssa.Value{v.X}
	case *ssa.Call:
		if isAppend(v) || callsOneOf(v.Common(), shallow) && isSlice(v) && isSlice(v.Call.Args[0]) {
			return []ssa.Value{v.Call.Args[0]}
		}
	}
	return nil
}

// IsNeverRead reports whether a slice is only appended to and returned, so that nothing sees its elements.
func (p *Program) IsNeverRead(slice ast.Expr) bool {
	array := p.ArrayOf(slice)
	return array != nil && !array.Loose && len(array.Holders) == 0 && !slices.ContainsFunc(array.values, func(v ssa.Value) bool {
		return slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool {
			call, isCall := use.(*ssa.Call)
			return !onlyPassesOn(use) || isCall && call.Call.Args[1] == v
		})
	})
}
