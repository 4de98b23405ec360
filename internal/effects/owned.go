package effects

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/molt/molt/internal/syntax"
)

// findOwned finds the pointer fields that are only ever set to a new object that nothing else keeps, and whose
// value goes nowhere. What such a field leads to is as much a part of its struct as the field is.
func (p *Program) findOwned() {
	owned, copied := map[*types.Var]bool{}, typeSet{}
	holders := map[*types.Var]types.Type{}
	for _, fn := range p.funcs {
		for instr := range instructions(fn) {
			switch v := instr.(type) {
			case *ssa.FieldAddr:
				field := fieldOf(v)
				if _, seen := owned[field]; (!seen || owned[field]) && syntax.Is[*types.Pointer](field.Type()) && p.Own(field.Pkg()) != nil {
					owned[field], holders[field] = p.keepsToItself(v), syntax.Deref(v.X.Type())
				}
			case *ssa.UnOp:
				if literal, ok := v.X.(*ssa.Alloc); !ok || literal.Comment != "complit" {
					copied.add(v.Type())
				}
			case *ssa.Lookup, *ssa.Field, *ssa.Index, *ssa.Extract, *ssa.Phi, *ssa.MakeInterface, *ssa.TypeAssert:
				copied.add(v.(ssa.Value).Type())
			case *ssa.Slice, *ssa.MakeSlice: // append and copy copy elements
				if slice, ok := v.(ssa.Value).Type().Underlying().(*types.Slice); ok {
					copied.add(slice.Elem())
				}
			}
		}
		for _, param := range fn.Params {
			copied.add(param.Type())
		}
		copied.add(fn.Signature.Results())
	}
	var shared typeSet
	for _, t := range slices.Concat(copied.list, p.componentTypes.list) { // a clone copies its components
		syntax.Holds(t, func(part types.Type) bool { return shared.add(part) && false })
	}
	for field, holder := range holders {
		_, inspected := p.Inspected(holder)
		owned[field] = owned[field] && !shared.has(holder) && !inspected && !p.exposed[field].IsValid() &&
			!p.punned.has(holder) && !p.MentionedElsewhere(field).IsValid()
	}
	p.owned = owned
}

func (p *Program) keepsToItself(field *ssa.FieldAddr) bool {
	return !slices.ContainsFunc(*field.Referrers(), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.DebugRef:
			return false
		case *ssa.UnOp:
			return p.escape(use) != nil
		case *ssa.Store:
			return !p.goesOnlyTo(use.Val, use, 0)
		}
		return true
	})
}

// goesOnlyTo reports whether v is a new object each time that use runs, and is not used afterwards.
func (p *Program) goesOnlyTo(v ssa.Value, use ssa.Instruction, depth int) bool {
	if isNil(v) {
		return true
	}
	if v.Referrers() == nil || depth > maxDepth {
		return false
	}
	isUse := func(instr ssa.Instruction) bool { return instr == use }
	for _, other := range *v.Referrers() {
		if other != use && p.escapesBy(v, other) != nil {
			return false
		}
	}
	if usedAfter(v, isUse, false) != nil || countOperand(use, v) > 1 {
		return false
	}
	switch v := v.(type) {
	case *ssa.Alloc:
		return true
	case *ssa.Parameter:
		return p.argumentsFor(v) != nil && !slices.ContainsFunc(p.callers[v.Parent()], func(site ssa.CallInstruction) bool {
			return !p.goesOnlyTo(argumentsOf(site.Common())[slices.Index(v.Parent().Params, v)], site, depth+1)
		})
	case *ssa.Call:
		if argument := p.returnedArgument(v); argument != nil {
			return !p.mayKeep(v, argument) && p.goesOnlyTo(argument, v, depth+1)
		}
		callee := v.Call.StaticCallee()
		if callee == nil || !p.returnedBy(callee).fresh {
			return false
		}
		for instr := range instructions(callee) {
			if ret, ok := instr.(*ssa.Return); ok && !p.goesOnlyTo(ret.Results[0], ret, depth+1) {
				return false
			}
		}
		return true
	}
	return false
}

func countOperand(instr ssa.Instruction, v ssa.Value) (n int) {
	for _, operand := range instr.Operands(nil) {
		if *operand == v {
			n++
		}
	}
	return n
}

// usedAfter returns an instruction that uses v, or an address worked out from it, after a barrier has run and
// before v is made again. If during is set, a barrier that takes v counts too.
func usedAfter(v ssa.Value, isBarrier func(ssa.Instruction) bool, during bool) ssa.Instruction {
	uses := map[ssa.Instruction]bool{}
	var note func(ssa.Value)
	note = func(derived ssa.Value) {
		for _, use := range *derived.Referrers() {
			switch use := use.(type) {
			case *ssa.DebugRef:
				continue
			case *ssa.FieldAddr, *ssa.IndexAddr, *ssa.MakeClosure, *ssa.Range:
				note(use.(ssa.Value))
			case *ssa.Defer:
				for instr := range instructions(use.Parent()) {
					if _, isExit := instr.(*ssa.RunDefers); isExit {
						uses[instr] = true
					}
				}
			case *ssa.Call:
				isCopied := isAppend(use) && use.Call.Args[0] != derived
				mayGiveBack := !isCopied && types.Identical(use.Type(), derived.Type()) || makesIterator(use)
				if !uses[use] && mayGiveBack {
					uses[use] = true
					note(use)
				}
			}
			uses[use] = true
		}
	}
	note(v)
	type state struct {
		block *ssa.BasicBlock
		after bool
	}
	definition, _ := v.(ssa.Instruction)
	seen := map[state]bool{}
	var walk func(state, int) ssa.Instruction
	walk = func(s state, from int) ssa.Instruction {
		for _, instr := range s.block.Instrs[from:] {
			_, isPhi := instr.(*ssa.Phi)
			switch {
			case uses[instr] && !isPhi && (s.after || during && isBarrier(instr)):
				return instr
			case instr == definition:
				return nil
			}
			s.after = s.after || isBarrier(instr)
		}
		for _, next := range s.block.Succs {
			for _, instr := range next.Instrs {
				if phi, ok := instr.(*ssa.Phi); ok && s.after && uses[phi] && phi.Edges[slices.Index(next.Preds, s.block)] == v {
					return phi
				}
			}
			if following := (state{next, s.after}); !seen[following] {
				seen[following] = true
				if found := walk(following, 0); found != nil {
					return found
				}
			}
		}
		return nil
	}
	if definition == nil {
		return walk(state{block: v.Parent().Blocks[0]}, 0)
	}
	return walk(state{block: definition.Block()}, slices.Index(definition.Block().Instrs, definition)+1)
}

// Owned reports whether a pointer field is the only way to what it leads to.
func (p *Program) Owned(field *types.Var) bool { return p.owned[field] }
