package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/molt/molt/internal/syntax"
)

// An Array stands for the arrays of all the slices that may be copies or parts of one another.
type Array struct {
	// Holders are the fields and package variables that hold such slices.
	Holders []*types.Var
	// Loose is set if they also go where they cannot be followed: into a map, an interface or another slice.
	Loose bool

	merged *Array
	values []ssa.Value
	stores []*ssa.Store
	cells  []cell
}

type arrays struct {
	*Program
	byKey  map[any]*Array // a value, a variable, a field or a result
	byType typeutil.Map
	// joined has the keys that each has been merged with directly.
	joined map[any][]any

	appends    []*ssa.Call
	seesGrowth map[*Place]bool
	// pointerStores holds the stores of each type of pointer, once they are asked for.
	pointerStores map[*Place][]*ssa.Store
}

type resultKey struct {
	fn    *ssa.Function
	index int
}

func newArrays(p *Program) *arrays {
	a := &arrays{Program: p, byKey: map[any]*Array{}, joined: map[any][]any{}, seesGrowth: map[*Place]bool{}}
	for _, fn := range p.funcs {
		for _, param := range fn.Params {
			if isSlice(param) && p.argumentsFor(param) == nil && !p.onlyCalledByGame(fn) {
				a.loosen(param)
			}
		}
		for instr := range instructions(fn) {
			a.follow(instr)
		}
	}
	return a
}

// onlyCalledByGame reports whether no library or other build calls fn.
func (p *Program) onlyCalledByGame(fn *ssa.Function) bool {
	return !p.units[fn].calledBlind.IsValid() && (fn.Object() == nil || !p.MentionedElsewhere(fn.Object()).IsValid())
}

func isSlice(v ssa.Value) bool {
	_, isConstant := v.(*ssa.Const)
	return v != nil && !isConstant && syntax.Is[*types.Slice](v.Type())
}

func (a *Array) root() *Array {
	for a.merged != nil {
		if a.merged.merged != nil {
			a.merged = a.merged.merged
		}
		a = a.merged
	}
	return a
}

func (a *arrays) of(key any) *Array {
	if a.byKey[key] == nil {
		array := &Array{}
		switch key := key.(type) {
		case *types.Var:
			array.Holders = []*types.Var{key}
		case ssa.Value:
			array.values = []ssa.Value{key}
		case cell:
			array.cells = []cell{key}
		}
		a.byKey[key] = array
	}
	return a.byKey[key].root()
}

func merge(x, y *Array) {
	if x, y = x.root(), y.root(); x == y {
		return
	}
	if len(x.values) < len(y.values) {
		x, y = y, x
	}
	x.Holders, x.values, x.stores = append(x.Holders, y.Holders...), append(x.values, y.values...), append(x.stores, y.stores...)
	x.cells, x.Loose, *y = append(x.cells, y.cells...), x.Loose || y.Loose, Array{merged: x}
}

func (a *arrays) loose(slice types.Type) *Array {
	element := slice.Underlying().(*types.Slice).Elem()
	if a.byType.At(element) == nil {
		a.byType.Set(element, &Array{Loose: true})
	}
	return a.byType.At(element).(*Array).root()
}

func (a *arrays) loosen(v ssa.Value) {
	if isSlice(v) {
		merge(a.of(v), a.loose(v.Type()))
	}
}

func (a *arrays) join(v ssa.Value, key any) {
	if other, isValue := key.(ssa.Value); isSlice(v) && (!isValue || isSlice(other)) {
		merge(a.of(v), a.of(key))
		a.joined[v], a.joined[key] = append(a.joined[v], key), append(a.joined[key], v)
	}
}

// A cell is the key of a local variable's contents.
type cell struct{ *Place }

// through joins a slice with the memory that it is loaded from or stored in.
func (a *arrays) through(v, address ssa.Value) {
	if !isSlice(v) {
		return
	}
	base, place := a.locate(address)
	if place.Parent != nil || !a.isAlwaysLent(base, 0) {
		a.joinPlace(v, place)
	}
	if place.Parent == nil {
		for _, lent := range a.lentTo(base) {
			a.joinPlace(v, lent)
		}
	}
}

// isAlwaysLent reports whether a parameter is always given the address of a variable or a field.
func (a *arrays) isAlwaysLent(v ssa.Value, depth int) bool {
	param, ok := v.(*ssa.Parameter)
	return ok && a.allCallers(param, depth, func(argument ssa.Value, _ ssa.Instruction, depth int) bool {
		switch argument.(type) {
		case *ssa.Alloc, *ssa.Global, *ssa.FieldAddr:
			return true
		}
		return a.isAlwaysLent(argument, depth)
	})
}

func (a *arrays) joinPlace(v ssa.Value, place *Place) {
	global, isGlobal := place.variable.(*ssa.Global)
	switch {
	case place.Field != nil:
		a.joinField(v, place.Field.Origin())
	case isGlobal:
		a.join(v, global.Object())
		if a.MentionedElsewhere(global.Object()).IsValid() || a.Own(global.Pkg.Pkg) == nil {
			a.loosen(v)
		}
	case place.variable != nil:
		a.join(v, cell{place})
	}
	if place.Field == nil && a.isExposed(place) {
		a.loosen(v)
	}
}

func (a *arrays) joinField(v ssa.Value, field *types.Var) {
	if a.join(v, field); a.exposed[field].IsValid() || a.Own(field.Pkg()) == nil || a.MentionedElsewhere(field).IsValid() {
		a.loosen(v)
	}
}

// joinFields follows a conversion between two struct types, or pointers to them.
func (a *arrays) joinFields(to, from *types.Struct) {
	for i := 0; to != nil && from != nil && i < to.NumFields(); i++ {
		if syntax.Is[*types.Slice](to.Field(i).Type()) {
			merge(a.of(to.Field(i).Origin()), a.of(from.Field(i).Origin()))
		}
	}
}

func (a *arrays) follow(instr ssa.Instruction) {
	switch v := instr.(type) {
	case *ssa.DebugRef, *ssa.IndexAddr, *ssa.BinOp, *ssa.Convert:
	case *ssa.MakeSlice:
		a.of(v)
	case *ssa.Slice:
		if _, isLiteral := v.X.(*ssa.Alloc); syntax.Is[*types.Pointer](v.X.Type()) && (!isLiteral || isVariable(v.X)) {
			a.loosen(v)
		}
		a.join(v, v.X)
		a.of(v)
	case *ssa.ChangeType:
		a.join(v, v.X)
		a.joinFields(syntax.Struct(v.Type()), syntax.Struct(v.X.Type()))
	case *ssa.Phi:
		for _, edge := range v.Edges {
			a.join(v, edge)
		}
	case *ssa.Store:
		if a.through(v.Val, v.Addr); isSlice(v.Val) {
			a.of(v.Val).stores = append(a.of(v.Val).stores, v)
		}
	case *ssa.UnOp:
		if v.Op == token.MUL {
			a.through(v, v.X)
		} else {
			a.loosen(v)
		}
	case *ssa.Field:
		a.joinField(v, syntax.Struct(v.X.Type()).Field(v.Field).Origin())
	case *ssa.Return:
		for i, result := range v.Results {
			if a.join(result, resultKey{v.Parent(), i}); !a.onlyCalledByGame(v.Parent()) {
				a.loosen(result)
			}
		}
	case *ssa.Extract:
		if site, ok := v.Tuple.(*ssa.Call); ok {
			a.result(site, v, v.Index)
		} else {
			a.loosen(v)
		}
	case *ssa.MakeInterface:
		if !a.onlyBorrowed(v) {
			a.loosen(v.X)
		}
	case ssa.CallInstruction:
		a.call(v)
	default:
		for _, operand := range instr.Operands(nil) {
			a.loosen(*operand)
		}
		if value, ok := instr.(ssa.Value); ok {
			a.loosen(value)
		}
	}
}

func isVariable(array ssa.Value) bool {
	return !slices.Contains([]string{"slicelit", "varargs", "makeslice"}, array.(*ssa.Alloc).Comment)
}

// onlyBorrowed reports whether an interface goes straight to a function such as sort.Slice.
func (a *arrays) onlyBorrowed(v ssa.Value) bool {
	return !slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool {
		_, isMark := use.(*ssa.DebugRef)
		site, ok := use.(*ssa.Call)
		return !isMark && (!ok || !a.isShallow(site) || !isEmptyInterface(v.Type()) || site.Call.StaticCallee().Pkg == nil || site.Call.StaticCallee().Pkg.Pkg.Path() != "sort")
	})
}

func (p *Program) isShallow(site ssa.CallInstruction) bool {
	calls := p.libraryCalls[site]
	return len(calls) == 1 && calls[0].shallow && !calls[0].keeps && site.Common().StaticCallee() != nil
}

func (a *arrays) call(site ssa.CallInstruction) {
	call := site.Common()
	if b, ok := call.Value.(*ssa.Builtin); ok {
		if site.Value() != nil && b.Name() == "append" {
			a.of(site.Value())
			if isSlice(site.Value()) {
				a.appends = append(a.appends, site.Value())
			}
			a.join(site.Value(), call.Args[0])
		} else if site.Value() != nil {
			a.loosen(site.Value())
		}
		return
	}
	for i, argument := range argumentsOf(call) {
		for _, target := range a.targets[site] {
			if a.units[target] != nil && isSlice(target.Params[i]) {
				a.join(target.Params[i], argument)
				if call.IsInvoke() && i == 0 {
					a.loosen(target.Params[i])
				}
			}
		}
		if callsOneOf(call, iterators) {
			continue
		}
		if a.isShallow(site) && site.Value() != nil {
			a.join(site.Value(), argument)
		} else if len(a.libraryCalls[site])+len(a.otherTargets(site)) > 0 {
			a.loosen(argument)
		}
	}
	if site.Value() != nil {
		a.result(site.Value(), site.Value(), 0)
	}
}

func (a *arrays) result(site *ssa.Call, v ssa.Value, index int) {
	for _, target := range a.targets[site] {
		a.join(v, resultKey{target, index})
	}
	if len(a.libraryCalls[site])+len(a.otherTargets(site)) > 0 && (!a.isShallow(site) || v != ssa.Value(site)) {
		a.loosen(v)
	}
}

// ArrayOf returns the Array of an expression whose type is a slice, or nil.
func (p *Program) ArrayOf(e ast.Expr) *Array {
	for _, v := range p.valuesOf(e) {
		if isSlice(v) {
			return p.arrays.of(v)
		}
	}
	return nil
}
