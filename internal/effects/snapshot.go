package effects

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/molt/molt/internal/syntax"
)

// A Reading is one use of a slice that neither changes nor keeps it, with all the values that share its array from there on.
type Reading map[ssa.Value]bool

// ReadingOf returns the use of a slice that an expression is, or nil if it may do more than read.
func (p *Program) ReadingOf(slice ast.Expr) Reading {
	r, values := Reading{}, p.valuesOf(slice)
	if len(values) != 1 || !isSlice(values[0]) {
		return nil
	}
	v, uses := values[0], *values[0].Referrers()
	_, isLoaded := v.(*ssa.UnOp)
	_, isResult := ast.Unparen(slice).(*ast.CallExpr)
	if r[v] = isLoaded || isResult; !r[v] { // every mention of a local has the same value
		parent := p.Parent(slice)
		switch parent.(type) {
		case *ast.AssignStmt, *ast.ValueSpec: // and so has every mention of the variable that it is copied to
			return nil
		}
		uses = slices.DeleteFunc(slices.Clone(uses), func(use ssa.Instruction) bool {
			_, isMark := use.(*ssa.DebugRef)
			return isMark || !syntax.Within(parent, use.Pos())
		})
	}
	if len(uses) == 0 || !p.onlyRead(r, v, uses) {
		return nil
	}
	return r
}

// IsOnlyLookedAt reports whether a call's result is only read, and its elements are not appended or copied to another slice.
func (p *Program) IsOnlyLookedAt(call *ast.CallExpr) bool {
	r := p.ReadingOf(call)
	for v := range r {
		if slices.ContainsFunc(usesOf[*ssa.Call](v), func(use *ssa.Call) bool { return isAppend(use) || isBuiltin(use, "copy") }) {
			return false
		}
	}
	return r != nil
}

// Has reports whether a value shares the array.
func (r Reading) Has(v Value) bool { return r[v.value] }

func (p *Program) onlyRead(r Reading, v ssa.Value, uses []ssa.Instruction) bool {
	onward := func(next ssa.Value) bool {
		if r[next] {
			return true
		}
		r[next] = true
		return p.onlyRead(r, next, *next.Referrers())
	}
	isSlice := isSlice(v) // and not a variable that holds it, or an iterator
	return !slices.ContainsFunc(uses, func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.DebugRef:
			return false
		case *ssa.IndexAddr:
			return slices.ContainsFunc(*use.Referrers(), func(use ssa.Instruction) bool { return !isLoadOrMark(use) })
		case *ssa.Slice:
			return use.High != nil && !p.shortens(use) && !isIndexOf(use.High, v) || !onward(use)
		case *ssa.Phi, *ssa.ChangeType, *ssa.UnOp:
			return !onward(use.(ssa.Value))
		case *ssa.MakeClosure:
			return isSlice || use.Fn.Parent() == nil || !onward(use.Fn.(*ssa.Function).FreeVars[slices.Index(use.Bindings, v)])
		case *ssa.Store:
			cell, isVariable := use.Addr.(*ssa.Alloc)
			return use.Val == v && (!isSlice || !isVariable || p.isKept(cell, map[ssa.Value]bool{}) || !onward(cell))
		case *ssa.Return:
			return len(use.Results) > 1 || !p.onlyCalledByGame(use.Parent()) ||
				slices.ContainsFunc(p.callers[use.Parent()], func(site ssa.CallInstruction) bool { return site.Value() != nil && !onward(site.Value()) })
		case *ssa.Call:
			return use.Call.Value != v && (!isSlice || !p.callOnlyReads(use, v, onward))
		}
		return true
	})
}

// isIndexOf reports whether a value is the index of a range over a slice, or over another load of it.
func isIndexOf(index, slice ssa.Value) bool {
	next, ok := index.(*ssa.BinOp)
	if !ok {
		return false
	}
	counter, ok := next.X.(*ssa.Phi)
	return ok && counter.Comment == "rangeindex" && slices.ContainsFunc(usesOf[*ssa.BinOp](next), func(test *ssa.BinOp) bool {
		length, ok := test.Y.(*ssa.Call)
		return ok && test.Block() == next.Block() && isBuiltin(length, "len") && sameAddress(length.Call.Args[0], slice)
	})
}

func (p *Program) callOnlyReads(call *ssa.Call, slice ssa.Value, onward func(ssa.Value) bool) bool {
	switch {
	case isBuiltin(call, "len"):
		return true
	case isAppend(call), isBuiltin(call, "copy"):
		return call.Call.Args[0] != slice
	case callsOneOf(call.Common(), shallowReaders):
		return !isSlice(call) || !isCopyCompared(p.arrays.of(call)) // a clone shows whether the slice was nil
	case callsOneOf(call.Common(), iterators):
		return onward(call)
	case len(p.targets[call]) == 0 || len(p.libraryCalls[call])+len(p.otherTargets(call)) > 0:
		return false
	}
	for i, argument := range argumentsOf(call.Common()) {
		if argument == slice && slices.ContainsFunc(p.targets[call], func(fn *ssa.Function) bool { return p.units[fn] == nil || !onward(fn.Params[i]) }) {
			return false
		}
	}
	return true
}

// isCopyCompared reports whether a slice of an array is compared with nil, other than one that a holder has.
func isCopyCompared(array *Array) bool {
	return slices.ContainsFunc(array.values, func(v ssa.Value) bool { return !isLoadOfHolder(v) && len(usesOf[*ssa.BinOp](v)) > 0 })
}

func isLoadOfHolder(v ssa.Value) bool {
	if load, ok := v.(*ssa.UnOp); ok {
		switch load.X.(type) {
		case *ssa.FieldAddr, *ssa.Global:
			return true
		}
	}
	return false
}

// Apart returns the part of a container's Array that is left once some uses of it are given copies.
func (p *Program) Apart(container ast.Expr, readings []Reading) *Array {
	whole := p.ArrayOf(container)
	if whole == nil || whole.Loose || len(readings) == 0 {
		return whole
	}
	part, seen := &Array{}, map[any]bool{}
	var work []any
	for _, holder := range whole.Holders {
		work = append(work, holder)
	}
	for _, v := range p.valuesOf(container) {
		work = append(work, v)
	}
	for ; len(work) > 0; work = work[1:] {
		v, isValue := work[0].(ssa.Value)
		if seen[work[0]] || isValue && slices.ContainsFunc(readings, func(r Reading) bool { return r[v] }) {
			continue
		}
		if seen[work[0]] = true; isValue && isSlice(v) {
			part.values = append(part.values, v)
		} else if holder, ok := work[0].(*types.Var); ok {
			part.Holders = append(part.Holders, holder)
		}
		work = append(work, p.arrays.joined[work[0]]...)
	}
	return part
}
