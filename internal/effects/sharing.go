package effects

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/molt/molt/internal/syntax"
)

// SharedBetweenOwners reports whether the holders of two structs may have the same array.
func (p *Program) SharedBetweenOwners(array *Array) bool {
	return array.Loose || len(array.Holders) > 1 || slices.ContainsFunc(array.stores, func(store *ssa.Store) bool {
		_, isGlobal := store.Addr.(*ssa.Global)
		return !isGlobal && !setsLocal(store) && (p.mayShare(store) || p.changesOwner(store))
	})
}

// SharedBetweenHolders reports whether several fields or variables may have one array. They do not if one function
// only makes a new slice for each.
func (p *Program) SharedBetweenHolders(array *Array) bool {
	return array.Loose || len(array.Holders) > 1 && slices.ContainsFunc(array.stores, p.mayShare)
}

// mayShare reports whether a slice that is stored may be somewhere else too. It is not if it comes from that same
// place or from a new array, and goes nowhere else.
func (p *Program) mayShare(store *ssa.Store) bool {
	return !p.comesFrom(store.Val, store.Addr, map[ssa.Value]bool{}) || p.isUsedAfter(store.Val, store, map[ssa.Value]bool{}) ||
		p.isFresh(store.Val) && !p.madeFor(store.Val, store, 0)
}

// comesFrom reports whether a slice is new, or made of one that was loaded from an address.
func (p *Program) comesFrom(slice, address ssa.Value, seen map[ssa.Value]bool) bool {
	if seen[slice] || p.isFresh(slice) {
		return true
	}
	seen[slice] = true
	if load, ok := slice.(*ssa.UnOp); ok {
		return sameAddress(load.X, address)
	}
	from := sharedBy(slice)
	return len(from) > 0 && !slices.ContainsFunc(from, func(v ssa.Value) bool { return !p.comesFrom(v, address, seen) })
}

// OutlastsCut reports whether a slice of the array may be used after one of some expressions has given a shorter one
// in its place, having been made before. One in a local variable that is shared or lent is not followed.
func (p *Program) OutlastsCut(array *Array, cuts []ast.Expr) bool {
	if len(array.cells) > 1 || len(array.cells) > 0 && len(array.Holders) > 0 {
		return true
	}
	return slices.ContainsFunc(cuts, func(cut ast.Expr) bool {
		var done ssa.Instruction
		var shorter []ssa.Value
		for _, in := range p.instructionsIn(cut) {
			if mark, ok := in.Instruction.(*ssa.DebugRef); ok && mark.Expr == ast.Unparen(cut) {
				done, shorter = mark, []ssa.Value{mark.X}
				if splice, ok := mark.X.(*ssa.Call); ok && isAppend(splice) {
					shorter = append(shorter, splice.Call.Args[0])
				}
			}
		}
		reaching := p.reaching(cut)
		isCut := func(instr ssa.Instruction) bool { return instr == done || p.mayCall(instr, reaching) }
		return done == nil || slices.ContainsFunc(array.values, func(v ssa.Value) bool {
			return reaching[p.units[v.Parent()]] && v.Referrers() != nil && !slices.Contains(shorter, v) && usedAfter(v, isCut, false) != nil
		})
	})
}

func setsLocal(store *ssa.Store) bool {
	switch store.Addr.(type) {
	case *ssa.Alloc, *ssa.FreeVar:
		return true
	}
	return false
}

// loadsBehind returns the reads of memory that a slice may have its array from.
func loadsBehind(slice ssa.Value, seen map[ssa.Value]bool) (loads []*ssa.UnOp) {
	if load, ok := slice.(*ssa.UnOp); ok {
		return []*ssa.UnOp{load}
	}
	for _, from := range sharedBy(slice) {
		if !seen[from] {
			seen[from] = true
			loads = append(loads, loadsBehind(from, seen)...)
		}
	}
	return loads
}

// changesOwner reports whether a pointer on the way to a stored slice may have changed since the slice was read.
func (p *Program) changesOwner(store *ssa.Store) bool {
	loads := loadsBehind(store.Val, map[ssa.Value]bool{})
	for address := store.Addr; ; {
		switch step := address.(type) {
		case *ssa.FieldAddr:
			address = step.X
		case *ssa.UnOp:
			if slices.ContainsFunc(loads, func(load *ssa.UnOp) bool { return p.mayRunBetween(p.storesOf(step.Type()), load, store) }) {
				return true
			}
			address = step.X
		default:
			return false
		}
	}
}

// storesOf returns the stores of a type of pointer, less those that fill in a new struct or a list of arguments.
func (p *Program) storesOf(pointer types.Type) []*ssa.Store {
	if p.arrays.pointerStores == nil {
		p.arrays.pointerStores = map[*Place][]*ssa.Store{}
		for _, fn := range p.funcs {
			for instr := range instructions(fn) {
				if store, ok := instr.(*ssa.Store); ok && syntax.Is[*types.Pointer](store.Val.Type()) && !fillsLiteral(store) {
					key := p.anywhere(store.Val.Type())
					p.arrays.pointerStores[key] = append(p.arrays.pointerStores[key], store)
				}
			}
		}
	}
	return p.arrays.pointerStores[p.anywhere(pointer)]
}

func fillsLiteral(store *ssa.Store) bool {
	switch part := store.Addr.(type) {
	case *ssa.FieldAddr:
		literal, ok := part.X.(*ssa.Alloc)
		return ok && literal.Comment == "complit"
	case *ssa.IndexAddr:
		return isLiteralsArray(part.X)
	}
	return false
}

// mayRunBetween reports whether one of some stores may run after a load, and before another instruction of its function.
func (p *Program) mayRunBetween(stores []*ssa.Store, load *ssa.UnOp, last ssa.Instruction) bool {
	var units []*unit
	for _, store := range stores {
		units = append(units, p.units[store.Parent()])
	}
	reaching := walk(units, func(u *unit) []*unit { return u.callers })
	for instr := range instructions(last.Parent()) {
		store, _ := instr.(*ssa.Store)
		if (instr != last && slices.Contains(stores, store) || p.mayCall(instr, reaching)) && leadsTo(load, instr, nil) && leadsTo(instr, last, load) {
			return true
		}
	}
	return false
}
