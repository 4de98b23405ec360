package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/molt/molt/internal/syntax"
)

// keepsElementsApart lists the library functions that never put one element of a slice in two places.
var keepsElementsApart = []string{"slices.DeleteFunc", "slices.Delete", "slices.Sort*", "slices.Reverse", "slices.Clip", "slices.Grow", "sort"}

// Repeats returns the operations that may make an object stand twice in a slice of the array. Adding an
// object that is new each time, and is added nowhere else, is not one.
func (p *Program) Repeats(array *Array) []token.Pos {
	return repeater{p, func(ssa.Value) bool { return true }, map[*Array]bool{}}.repeats(array)
}

// Repeats is Program.Repeats for the flow's objects alone, in an array of interfaces.
func (f *Flow) Repeats(array *Array) []token.Pos {
	return repeater{f.program, func(v ssa.Value) bool { return f.values[v] }, map[*Array]bool{}}.repeats(array)
}

type repeater struct {
	*Program
	// matters reports whether a value may be one of the objects in question, or a slice with one.
	matters func(ssa.Value) bool
	seen    map[*Array]bool
}

func (p repeater) repeats(array *Array) (at []token.Pos) {
	if p.seen[array] {
		return nil
	}
	p.seen[array] = true
	add := func(instr ssa.Instruction) { at = append(at, firstValid(instr.Pos(), instr.Parent().Pos())) }
	stores := func(base ssa.Value) {
		for _, use := range p.oldStores(base) {
			if store, ok := use.(*ssa.Store); !ok || !types.IsInterface(store.Val.Type()) || p.matters(store.Val) {
				add(use)
			}
		}
	}
	for _, v := range array.values {
		if slice, ok := v.(*ssa.Slice); ok {
			if literal, ok := slice.X.(*ssa.Alloc); ok {
				stores(literal)
			} else if !p.shortens(slice) {
				add(slice)
			}
		}
		if v.Referrers() == nil {
			continue
		}
		stores(v)
		for _, use := range *v.Referrers() {
			if site, ok := use.(ssa.CallInstruction); ok && p.mayRepeat(site, v) {
				add(site)
			}
		}
		if call, ok := v.(*ssa.Call); ok && (isAppend(call) && !p.addsNewElements(call) || p.collectsOld(call)) {
			add(call)
		}
	}
	return at
}

func isLoadOrMark(instr ssa.Instruction) bool {
	switch instr.(type) {
	case *ssa.UnOp, *ssa.DebugRef:
		return true
	}
	return false
}

// shortens reports whether a slice expression cannot bring back elements that lie past the end.
func (p *Program) shortens(slice *ssa.Slice) bool {
	high := slice.High
	if difference, ok := high.(*ssa.BinOp); ok && difference.Op == token.SUB {
		if by, ok := difference.Y.(*ssa.Const); ok && by.Int64() >= 0 {
			high = difference.X
		}
	}
	switch high := high.(type) {
	case nil:
		return true
	case *ssa.Const:
		return high.Int64() == 0
	case *ssa.Call:
		b, ok := high.Call.Value.(*ssa.Builtin)
		if !ok || b.Name() != "len" || !sameAddress(high.Call.Args[0], slice.X) {
			return false
		}
		measured, isLoaded := high.Call.Args[0].(*ssa.UnOp)
		return !isLoaded || measured == slice.X || !p.mayRunBetween(p.arrays.of(slice).stores, measured, slice)
	}
	return false
}

func (p *Program) mayRepeat(site ssa.CallInstruction, slice ssa.Value) bool {
	if b, ok := site.Common().Value.(*ssa.Builtin); ok {
		return b.Name() == "copy" && site.Common().Args[0] == slice
	}
	if !p.isShallow(site) {
		return false // it is followed, or else the array is loose
	}
	return !p.libraryCalls[site][0].readOnly && !listed(keepsElementsApart, qualifiedName(site.Common().StaticCallee().Object().(*types.Func)))
}

// collectsOld reports whether a library makes a slice of something that is not one, as slices.Collect does.
func (p *Program) collectsOld(call *ssa.Call) bool {
	return len(p.libraryCalls[call]) > 0 && !slices.ContainsFunc(call.Call.Args, func(v ssa.Value) bool { return syntax.Is[*types.Slice](v.Type()) })
}

// addsNewElements reports whether an append adds only objects that are in no other slice that lasts.
func (p repeater) addsNewElements(call *ssa.Call) bool {
	added := call.Call.Args[1]
	if isNil(added) || !p.matters(added) {
		return true
	}
	if result, ok := added.(*ssa.Call); ok && !isAppend(result) && p.collectsNew(result, map[ssa.Value]bool{}) {
		return p.madeFor(added, call, 0) && countOperand(call, added) == 1 && len(usesOf[*ssa.Call](added)) == 1 && len(usesOf[*ssa.Phi](added)) == 0
	}
	from := p.arrays.of(added)
	if from == p.arrays.of(call) || from.Loose || len(from.Holders) > 0 || len(p.repeats(from)) > 0 {
		return false
	}
	// No other append may take the same elements, nor this one twice.
	for _, v := range from.values {
		for _, use := range *v.Referrers() {
			if other, ok := use.(*ssa.Call); ok && other != call && isAppend(other) && other.Call.Args[1] == v {
				return false
			}
		}
	}
	return p.madeFor(added, call, 0)
}

// oldStores returns the uses of an array's slots that may put an object there that is listed elsewhere.
func (p *Program) oldStores(base ssa.Value) (found []ssa.Instruction) {
	for _, use := range *base.Referrers() {
		if slot, ok := use.(*ssa.IndexAddr); ok {
			for _, use := range *slot.Referrers() {
				store, isStore := use.(*ssa.Store)
				if isStore && (store.Addr != slot || !p.listedOnce(store.Val, store, 0)) || !isStore && !isLoadOrMark(use) {
					found = append(found, use)
				}
			}
		}
	}
	return found
}

func (p *Program) allCallers(param *ssa.Parameter, depth int, holds func(ssa.Value, ssa.Instruction, int) bool) bool {
	fn := param.Parent()
	return depth < maxDepth && p.onlyCalledByGame(fn) && !slices.ContainsFunc(p.callers[fn], func(site ssa.CallInstruction) bool {
		argument := argumentsOf(site.Common())[slices.Index(fn.Params, param)]
		return countOperand(site, argument) > 1 && !isNil(argument) || !holds(argument, site, depth+1)
	})
}

// listedOnce reports whether v is a new object each time that use runs, which nothing else puts in a slice.
func (p *Program) listedOnce(v ssa.Value, use ssa.Instruction, depth int) bool {
	if isNil(v) {
		return true
	}
	definition, _ := v.(ssa.Instruction)
	if v.Referrers() == nil || depth > maxDepth || runsAgain(use, definition) {
		return false
	}
	for _, other := range *v.Referrers() {
		if other != use && p.mayList(v, other, map[ssa.Value]bool{}) && (leadsTo(use, other, definition) || leadsTo(other, use, definition)) {
			return false
		}
	}
	switch v := v.(type) {
	case *ssa.Alloc:
		return true
	case *ssa.MakeInterface:
		return !syntax.Is[*types.Pointer](v.X.Type()) || p.listedOnce(v.X, v, depth)
	case *ssa.Extract:
		return v.Index == 0 && p.returnsUnlisted(v.Tuple, depth)
	case *ssa.Call:
		return p.returnsUnlisted(v, depth)
	case *ssa.Phi:
		return !slices.ContainsFunc(v.Edges, func(edge ssa.Value) bool { return !p.listedOnce(edge, v, depth+1) })
	case *ssa.Parameter:
		return p.allCallers(v, depth, p.listedOnce)
	}
	return false
}

func (p *Program) returnsUnlisted(v ssa.Value, depth int) bool {
	call, ok := v.(*ssa.Call)
	if !ok || !p.isFresh(call) || p.returnedArgument(call) != nil {
		return false
	}
	for _, target := range p.targets[call] {
		for instr := range instructions(target) {
			if ret, ok := instr.(*ssa.Return); ok && !p.listedOnce(ret.Results[0], ret, depth+1) {
				return false
			}
		}
	}
	return true
}

// mayList reports whether a use of v may put it in a slice. What is stored anywhere else is not new when
// it is loaded again, so that does not count.
func (p *Program) mayList(v ssa.Value, use ssa.Instruction, seen map[ssa.Value]bool) bool {
	onward := func(next ssa.Value) bool {
		if seen[next] {
			return false
		}
		seen[next] = true
		return slices.ContainsFunc(*next.Referrers(), func(use ssa.Instruction) bool { return p.mayList(next, use, seen) })
	}
	switch use := use.(type) {
	case *ssa.Store:
		_, isSlot := use.Addr.(*ssa.IndexAddr)
		return isSlot && use.Val == v
	case *ssa.MapUpdate:
		return true
	case *ssa.MakeInterface, *ssa.Phi:
		return onward(use.(ssa.Value))
	case ssa.CallInstruction:
		for i, argument := range argumentsOf(use.Common()) {
			if argument == v && slices.ContainsFunc(p.targets[use], func(fn *ssa.Function) bool { return p.units[fn] != nil && onward(fn.Params[i]) }) {
				return true
			}
		}
	}
	return false
}

// runsAgain reports whether an instruction may run twice without the other running in between.
func runsAgain(instr, without ssa.Instruction) bool { return leadsTo(instr, instr, without) }

func leadsTo(from, to, without ssa.Instruction) bool {
	seen := map[*ssa.BasicBlock]bool{}
	var walk func(*ssa.BasicBlock, int) bool
	walk = func(block *ssa.BasicBlock, start int) bool {
		for _, instr := range block.Instrs[start:] {
			if instr == to || instr == without {
				return instr == to
			}
		}
		return slices.ContainsFunc(block.Succs, func(next *ssa.BasicBlock) bool {
			isNew := !seen[next]
			seen[next] = true
			return isNew && walk(next, 0)
		})
	}
	return walk(from.Block(), slices.Index(from.Block().Instrs, from)+1)
}

// ArrayRepeats is Repeats for a field or a package variable that is an array, which is only ever indexed.
func (p *Program) ArrayRepeats(holder *types.Var) (at []token.Pos) {
	for _, id := range p.Mentions(holder) {
		slot, ok := p.Parent(p.Whole(id)).(*ast.IndexExpr)
		if !ok || p.UseOf(slot) == syntax.Read {
			continue
		}
		for _, address := range p.valuesOf(slot) {
			for _, store := range usesOf[*ssa.Store](address) {
				if store.Addr == address && !p.listedOnce(store.Val, store, 0) {
					at = append(at, firstValid(store.Pos(), id.Pos()))
				}
			}
		}
	}
	return at
}

// MapRepeats returns a line that may make an object the value of two keys, in any map of a type. If the objects are
// its keys, it returns one that may add an object which is not new.
func (p *Program) MapRepeats(t types.Type, ofKeys bool) token.Pos {
	isMap := func(v ssa.Value) bool { return types.Identical(v.Type().Underlying(), t.Underlying()) }
	for _, fn := range p.funcs {
		for instr := range instructions(fn) {
			isRepeat := false
			switch instr := instr.(type) {
			case *ssa.MapUpdate:
				object := instr.Value
				if ofKeys {
					object = instr.Key
				}
				isRepeat = isMap(instr.Map) &&
					(!p.listedOnce(object, instr, 0) || ofKeys && p.mayBeNil(object, instr.Block(), map[ssa.Value]bool{}))
			case *ssa.MakeInterface:
				isRepeat = isMap(instr.X) && !p.isOnlyShown(instr)
			case ssa.CallInstruction:
				isRepeat = len(p.libraryCalls[instr]) > 0 && (slices.ContainsFunc(instr.Common().Args, isMap) || instr.Value() != nil && isMap(instr.Value()))
			}
			if isRepeat {
				return firstValid(instr.Pos(), fn.Pos())
			}
		}
	}
	return token.NoPos
}
