package effects

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/molt/molt/internal/syntax"
)

// SeesGrowth reports whether the game may tell when append moves a slice of t to a larger array: it asks for the
// capacity, or keeps a pointer to an element, or has one array in two places.
func (p *Program) SeesGrowth(t types.Type) bool {
	key := p.anywhere(t)
	if _, known := p.arrays.seesGrowth[key]; !known {
		p.arrays.seesGrowth[key] = p.findSeenGrowth(t)
	}
	return p.arrays.seesGrowth[key]
}

func (p *Program) findSeenGrowth(t types.Type) bool {
	mayAppend := p.appendsTo(t)
	growsAt := func(instr ssa.Instruction, address ssa.Value) bool {
		store, ok := instr.(*ssa.Store)
		return ok && sameAddress(store.Addr, address) || !ok && mayAppend(instr) && !isAppend(instr.(*ssa.Call))
	}
	for key := range p.arrays.byKey {
		v, ok := key.(ssa.Value)
		if !ok || !isSlice(v) || !syntax.Holds(v.Type().Underlying().(*types.Slice).Elem(), syntax.Identical(t)) || v.Referrers() == nil {
			continue
		}
		if array := p.arrays.of(v); array.Loose || len(array.Holders) > 1 {
			return true
		}
		for _, use := range *v.Referrers() {
			switch use := use.(type) {
			case *ssa.IndexAddr:
				if p.isKept(use, map[ssa.Value]bool{}) || usedAfter(use, mayAppend, true) != nil {
					return true
				}
			case *ssa.Call:
				if b, ok := use.Call.Value.(*ssa.Builtin); ok && b.Name() == "cap" {
					return true
				}
			}
		}
		if load, ok := v.(*ssa.UnOp); ok && usedAfter(v, func(instr ssa.Instruction) bool { return growsAt(instr, load.X) }, false) != nil {
			return true
		}
	}
	return false
}

// AppendLeavesCopy reports whether an element may be reached by the old slice, or by an old pointer, after an append.
// Slices that are read from fields and package variables do not count.
func (p *Program) AppendLeavesCopy(call *ast.CallExpr) bool {
	reaching := p.reaching(call)
	for _, result := range p.valuesOf(call) {
		appending, ok := result.(*ssa.Call)
		if !ok {
			continue
		}
		isOwnArray := p.isFresh(appending.Call.Args[0]) // and so no caller has it
		mayAppend := func(instr ssa.Instruction) bool {
			return instr == appending || !isOwnArray && p.mayCall(instr, reaching)
		}
		if slices.ContainsFunc(p.arrays.of(appending).values, func(old ssa.Value) bool { return !isLoadOfHolder(old) && p.isLookedIntoAfter(old, mayAppend) }) {
			return true
		}
	}
	return false
}

// isLookedIntoAfter reports whether a slice, or a pointer into it, may be used after a barrier for more than its length.
func (p *Program) isLookedIntoAfter(slice ssa.Value, isBarrier func(ssa.Instruction) bool) bool {
	definition, _ := slice.(ssa.Instruction)
	follows := func(use ssa.Instruction) bool {
		for barrier := range instructions(slice.Parent()) {
			if barrier != definition && isBarrier(barrier) && leadsTo(barrier, use, definition) {
				return true
			}
		}
		return false
	}
	return slices.ContainsFunc(*slice.Referrers(), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.DebugRef:
			return false
		case *ssa.Phi:
			return slices.ContainsFunc(use.Block().Preds, func(from *ssa.BasicBlock) bool {
				return use.Edges[slices.Index(use.Block().Preds, from)] == slice && follows(from.Instrs[len(from.Instrs)-1])
			})
		case *ssa.IndexAddr:
			if p.isKept(use, map[ssa.Value]bool{}) || len(usesOf[*ssa.Return](use)) > 0 || usedAfter(use, isBarrier, false) != nil {
				return true
			}
		case *ssa.Call:
			if isBuiltin(use, "len") {
				return false
			}
		}
		return follows(use)
	})
}

// IsAppended reports whether the game appends to any slice that holds t.
func (p *Program) IsAppended(t types.Type) bool { return len(p.appendsOf(t)) > 0 }

func (p *Program) appendsOf(t types.Type) []*ssa.Call {
	return slices.DeleteFunc(slices.Clone(p.arrays.appends), func(call *ssa.Call) bool {
		return !syntax.Holds(syntax.Parts(call.Type().Underlying())[0], syntax.Identical(t))
	})
}

// appendsTo returns the test for whether an instruction may append to a slice that holds t.
func (p *Program) appendsTo(t types.Type) func(ssa.Instruction) bool {
	appends := p.appendsOf(t)
	var appenders []*unit
	for _, call := range appends {
		appenders = append(appenders, p.units[call.Parent()])
	}
	reaching := walk(appenders, func(u *unit) []*unit { return u.callers })
	return func(instr ssa.Instruction) bool {
		call, ok := instr.(*ssa.Call)
		return ok && (slices.Contains(appends, call) || slices.ContainsFunc(p.targets[call], func(fn *ssa.Function) bool { return reaching[p.units[fn]] }))
	}
}
