package effects

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/molt/molt/internal/syntax"
)

// New memory is private only until it is published: after m.spot = v, a write to v.x is one to m.spot.x too.

// publishing holds the instructions that give new memory another name.
type publishing struct {
	by []ssa.Instruction
	// lasts is set if a variable may still hold the memory when its allocation runs again.
	lasts bool
}

// isPublishedAt reports whether the new memory that base leads to may have another name when an instruction runs.
func (p *Program) isPublishedAt(base ssa.Value, at ssa.Instruction) (published bool) {
	p.allocations(base, map[ssa.Value]bool{}, func(made ssa.Value) {
		found, renewal := p.publishingOf(made), made.(ssa.Instruction)
		if found.lasts {
			renewal = nil
		}
		published = published || slices.ContainsFunc(found.by, func(from ssa.Instruction) bool { return mayFollow(from, at, renewal) })
	})
	return published
}

func (p *Program) publishingOf(made ssa.Value) *publishing {
	if found := p.publishings[made]; found != nil {
		return found
	}
	found := &publishing{}
	p.publishings[made] = found
	if call, ok := made.(*ssa.Call); ok && slices.ContainsFunc(p.targets[call], p.publishesResult) {
		found.by = append(found.by, call)
	}
	for names, i := []ssa.Value{made}, 0; i < len(names); i++ {
		for _, use := range *names[i].Referrers() {
			if p.publishes(use, names[i]) {
				found.by = append(found.by, use)
			}
			if next, ok := use.(ssa.Value); ok && p.passesOn(use, names[i]) && !slices.Contains(names, next) {
				_, isPhi := use.(*ssa.Phi)
				names, found.lasts = append(names, next), found.lasts || isPhi
			}
		}
	}
	return found
}

func (p *Program) publishesResult(fn *ssa.Function) (publishes bool) {
	for instr := range instructions(fn) {
		if ret, ok := instr.(*ssa.Return); ok && len(ret.Results) > 0 {
			p.allocations(ret.Results[0], map[ssa.Value]bool{}, func(made ssa.Value) {
				publishes = publishes || len(p.publishingOf(made).by) > 0
			})
		}
	}
	return publishes
}

// passesOn reports whether an instruction's value leads into the same memory as v.
func (p *Program) passesOn(use ssa.Instruction, v ssa.Value) bool {
	switch use := use.(type) {
	case *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Slice, *ssa.Phi, *ssa.MakeInterface:
		return true
	case *ssa.Extract:
		return use.Index == 0
	case *ssa.Call:
		return isAppend(use) && use.Call.Args[0] == v || p.returnedArgument(use) == v
	}
	return false
}

// publishes reports whether an instruction may put v where passesOn does not follow it.
func (p *Program) publishes(use ssa.Instruction, v ssa.Value) bool {
	switch use := use.(type) {
	case *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Slice, *ssa.Phi, *ssa.MakeInterface, *ssa.Extract, *ssa.Return, *ssa.BinOp, *ssa.Lookup, *ssa.Range:
		return false
	case *ssa.MapUpdate:
		return use.Map != v
	case *ssa.Call:
		if _, isBuiltin := use.Call.Value.(*ssa.Builtin); isBuiltin || !syntax.Is[*types.Pointer](v.Type()) {
			return !isBuiltin // only pointers are followed into calls
		}
		return p.mayKeep(use, v) || p.isKeptByCallee(use, v, map[ssa.Value]bool{})
	}
	return p.escapesBy(v, use) != nil
}

// mayFollow reports whether one instruction may run after another, with no run of a third between.
func mayFollow(first, then, unless ssa.Instruction) bool {
	seen := map[*ssa.BasicBlock]bool{}
	var walk func(block *ssa.BasicBlock, from int) bool
	walk = func(block *ssa.BasicBlock, from int) bool {
		for _, instr := range block.Instrs[from:] {
			if instr == unless || instr == then {
				return instr != unless
			}
		}
		return slices.ContainsFunc(block.Succs, func(next *ssa.BasicBlock) bool {
			isNew := !seen[next]
			seen[next] = true
			return isNew && walk(next, 0)
		})
	}
	return walk(first.Block(), slices.Index(first.Block().Instrs, first)+1)
}
