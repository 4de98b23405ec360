package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/molt/molt/internal/syntax"
)

// A Flow is where pointers to a struct go once they are in interfaces, and types no longer show it.
type Flow struct {
	// Holders are the fields and package variables that may keep one, by itself or in a slice.
	Holders []*types.Var
	// Lost holds the ways by which one goes where it cannot be followed.
	Lost []Cause
	// Compared is a line that compares such an interface with another.
	Compared token.Pos

	program *Program
	pointer types.Type
	// values holds the interfaces that may be one, and the slices and tuples that may have one.
	values map[ssa.Value]bool
	// cells holds the local variables in memory that may hold such a value.
	cells  map[ssa.Value]bool
	arrays map[*Array]bool
}

// FlowOf follows the pointers to a struct.
func (p *Program) FlowOf(t *types.Named) *Flow {
	if p.flows[t] == nil {
		f := &Flow{program: p, pointer: types.NewPointer(t), values: map[ssa.Value]bool{}, cells: map[ssa.Value]bool{}, arrays: map[*Array]bool{}}
		p.flows[t] = f
		for _, instr := range p.byOperandType(t) {
			if boxing, ok := instr.(*ssa.MakeInterface); ok && types.Identical(boxing.X.Type(), f.pointer) {
				f.follow(boxing)
			}
		}
	}
	return p.flows[t]
}

// MayHold reports whether a container of interfaces may have a pointer to a struct.
func (p *Program) MayHold(container ast.Expr, t *types.Named) bool {
	f, array := p.FlowOf(t), p.ArrayOf(container)
	return array == nil || array.Loose || f.arrays[array] || len(f.Lost) > 0 || p.ReachedElsewhere(t).IsValid() || p.MadeByReflection(t).IsValid() || p.ComponentAt(t).IsValid()
}

// Has reports whether a value may be one of the pointers, or hold one.
func (f *Flow) Has(v Value) bool { return f.values[v.value] || f.cells[v.value] }

func (f *Flow) lose(at ssa.Instruction, how string) {
	f.Lost = append(f.Lost, Cause{firstValid(at.Pos(), at.Parent().Pos()), how})
}

func (f *Flow) follow(v ssa.Value) {
	if f.values[v] || v.Referrers() == nil {
		return
	}
	f.values[v] = true
	if isSlice(v) {
		f.followArray(f.program.arrays.of(v), v)
	}
	for _, use := range *v.Referrers() {
		f.followUse(v, use)
	}
}

func (f *Flow) followArray(array *Array, first ssa.Value) {
	if f.arrays[array] {
		return
	}
	f.arrays[array] = true
	if array.Loose {
		f.Lost = append(f.Lost, Cause{firstValid(first.Pos(), first.Parent().Pos()), "goes into a slice that a map, another slice or a library may keep"})
	}
	for _, holder := range array.Holders {
		f.hold(holder)
	}
	for _, local := range array.cells {
		f.noteCell(local.Place)
	}
	for _, v := range array.values {
		f.follow(v)
	}
}

// noteCell notes that a place may hold one of the objects, and returns the local variable that it is, or nil.
func (f *Flow) noteCell(place *Place) *ssa.Alloc {
	p := f.program
	cell, _ := place.At(0).variable.(*ssa.Alloc)
	if cell == nil || place.Parent != nil {
		return nil
	}
	if !f.cells[cell] && p.isCaptured(cell) && p.isKept(cell, map[ssa.Value]bool{}) {
		f.lose(cell, "is kept in a closure")
	}
	f.cells[cell] = true
	return cell
}

func (f *Flow) hold(holder *types.Var) {
	if !slices.Contains(f.Holders, holder) {
		f.Holders = append(f.Holders, holder)
	}
}

func (f *Flow) followUse(v ssa.Value, use ssa.Instruction) {
	switch use := use.(type) {
	case *ssa.DebugRef:
	case *ssa.Phi, *ssa.ChangeInterface, *ssa.ChangeType, *ssa.Slice:
		f.follow(use.(ssa.Value))
	case *ssa.Extract: // of a type assertion
		if use.Index == 0 {
			f.follow(use)
		}
	case *ssa.TypeAssert:
		if to, ok := use.AssertedType.Underlying().(*types.Interface); ok && types.Implements(f.pointer, to) {
			f.follow(use)
		}
	case *ssa.BinOp:
		if !isNil(use.X) && !isNil(use.Y) {
			f.Compared = firstValid(f.Compared, use.Pos(), use.Parent().Pos())
		}
	case *ssa.IndexAddr:
		f.followLoads(use)
	case *ssa.Store:
		f.followStore(use)
	case *ssa.Return:
		f.followResult(use, v)
	case ssa.CallInstruction:
		f.followCall(use, v)
	case *ssa.MakeClosure:
		if f.program.escape(use) != nil {
			f.lose(use, "is kept in a method's value")
		}
	case *ssa.MakeInterface:
		if !f.program.isOnlyShown(use) {
			f.lose(use, "is in a slice that goes into an interface")
		}
	case *ssa.MapUpdate, *ssa.Lookup:
		f.lose(use, "goes into a map")
	case *ssa.Send, *ssa.Select:
		f.lose(use, "goes through a channel")
	default:
		f.lose(use, "goes into an interface")
	}
}

// followLoads follows what is read from an address, in the closures that share it too.
func (f *Flow) followLoads(address ssa.Value) {
	if f.values[address] {
		return
	}
	f.values[address] = true
	for _, use := range *address.Referrers() {
		switch use := use.(type) {
		case *ssa.DebugRef:
		case *ssa.UnOp:
			f.follow(use)
		case *ssa.MakeClosure:
			f.followLoads(use.Fn.(*ssa.Function).FreeVars[slices.Index(use.Bindings, address)])
		default:
			if store, ok := use.(*ssa.Store); !ok || store.Val == address {
				f.lose(use, "is in an interface whose address is passed on")
			}
		}
	}
}

func (f *Flow) followStore(store *ssa.Store) {
	p := f.program
	_, place := p.locate(store.Addr)
	cell := f.noteCell(place)
	slot, _ := store.Addr.(*ssa.IndexAddr)
	global, _ := store.Addr.(*ssa.Global)
	switch {
	case isSlice(store.Val): // its Array has all that it may become
	case slot != nil && isSlice(slot.X):
		f.follow(slot.X)
	case slot != nil && isLiteralsArray(slot.X):
		for _, literal := range usesOf[*ssa.Slice](slot.X) {
			if !p.isOnlyShown(literal) {
				f.follow(literal)
			}
		}
	case cell != nil:
		f.followLoads(cell)
	case global != nil:
		f.followVariable(store, global.Object().(*types.Var), p.escapingVariables[global])
	case place.Field != nil && place.step >= 0:
		f.followVariable(store, place.Field.Origin(), p.hiddenStores[place.Field.Origin()])
	default:
		f.lose(store, "is stored through a pointer, or in an array")
	}
}

// isLiteralsArray reports whether v is the array behind a slice literal or a list of arguments.
func isLiteralsArray(v ssa.Value) bool {
	_, isAllocated := v.(*ssa.Alloc)
	return isAllocated && !isVariable(v)
}

func (f *Flow) followVariable(store *ssa.Store, v *types.Var, isHidden bool) {
	if f.hold(v); isHidden || f.program.Own(v.Pkg()) == nil || f.program.MentionedElsewhere(v).IsValid() {
		f.lose(store, "is stored in "+v.Name())
	}
	for _, load := range f.program.loads[v] {
		f.follow(load)
	}
}

func (f *Flow) followResult(ret *ssa.Return, v ssa.Value) {
	if !f.program.onlyCalledByGame(ret.Parent()) {
		f.lose(ret, "is returned to a library")
	}
	for _, site := range f.program.callers[ret.Parent()] {
		switch call := site.Value(); {
		case call == nil:
		case len(ret.Results) == 1:
			f.follow(call)
		default:
			for _, result := range usesOf[*ssa.Extract](call) {
				if ret.Results[result.Index] == v {
					f.follow(result)
				}
			}
		}
	}
}

func (f *Flow) followCall(site ssa.CallInstruction, v ssa.Value) {
	p, call := f.program, site.Common()
	if b, ok := call.Value.(*ssa.Builtin); ok {
		if b.Name() == "append" && site.Value() != nil {
			f.follow(site.Value())
		} else if b.Name() == "copy" {
			f.follow(call.Args[0])
		}
		return
	}
	// A method that is called on it gets the pointer by its own type.
	for i, argument := range call.Args {
		if argument != v {
			continue
		}
		for _, target := range p.targets[site] {
			if p.units[target] != nil {
				f.follow(target.Params[len(target.Params)-len(call.Args)+i])
			}
		}
		switch {
		case len(p.libraryCalls[site])+len(p.otherTargets(site)) == 0, onlyShows(call):
		case p.isShallow(site) && isSlice(v):
			f.followShallow(site)
		default:
			f.lose(site, "is given to a library")
		}
	}
}

// followShallow follows the elements of a slice through a function such as slices.DeleteFunc.
func (f *Flow) followShallow(site ssa.CallInstruction) {
	mayHold := func(v ssa.Value) bool { return syntax.Spells(v.Type().Underlying(), types.IsInterface) }
	if result := site.Value(); result != nil && mayHold(result) {
		f.follow(result)
	}
	callee := site.Common().StaticCallee()
	if generic := callee.Origin(); generic != nil && slices.ContainsFunc(slices.Collect(generic.TypeParams().TypeParams()), func(t *types.TypeParam) bool { return types.Comparable(t) }) {
		f.Compared = firstValid(f.Compared, site.Pos())
	}
	for _, argument := range site.Common().Args {
		if fn := functionIn(argument); fn != nil {
			for _, param := range fn.Params {
				if mayHold(param) {
					f.follow(param)
				}
			}
		} else if isSlice(argument) && mayHold(argument) {
			f.follow(argument)
		} else if syntax.Is[*types.Signature](argument.Type()) {
			f.lose(site, "is given to a function that is not known here")
		}
	}
}

// noteLoad indexes the reads of the fields and package variables that are interfaces.
func (p *Program) noteLoad(instr ssa.Instruction) {
	v, ok := instr.(ssa.Value)
	if !ok || !types.IsInterface(v.Type()) {
		return
	}
	var from *types.Var
	switch v := v.(type) {
	case *ssa.Field:
		from = syntax.Struct(v.X.Type()).Field(v.Field).Origin()
	case *ssa.UnOp:
		if field, ok := v.X.(*ssa.FieldAddr); ok {
			from = fieldOf(field)
		} else if global, ok := v.X.(*ssa.Global); ok {
			from, _ = global.Object().(*types.Var)
		}
	}
	if from != nil {
		p.loads[from] = append(p.loads[from], v)
	}
}
