package effects

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/molt/molt/internal/syntax"
)

// sources calls visit with the values that v may be a copy of, as far back as they can be told apart. For
// the arguments of a variadic call, it gives each one.
func (p *Program) sources(v ssa.Value, seen map[ssa.Value]bool, visit func(ssa.Value)) {
	if seen[v] {
		return
	}
	seen[v] = true
	var from []ssa.Value
	switch v := v.(type) {
	case *ssa.Const:
		if syntax.Struct(v.Type()) == nil && len(p.methods(v.Type())) == 0 {
			return
		}
	case *ssa.MakeInterface:
		from = []ssa.Value{v.X}
	case *ssa.ChangeInterface:
		from = []ssa.Value{v.X}
	case *ssa.Phi:
		from = v.Edges
	case *ssa.Slice:
		if from = variadicArguments(v); isSliceOfAny(v.X.Type()) {
			from = []ssa.Value{v.X}
		}
	case *ssa.UnOp:
		if field, ok := v.X.(*ssa.FieldAddr); ok && (types.IsInterface(v.Type()) || isSliceOfAny(v.Type())) {
			from = p.storedIn(fieldOf(field))
		}
	case *ssa.Call:
		if callee := v.Call.StaticCallee(); callee != nil && p.units[callee] != nil && types.IsInterface(v.Type()) && (callee.Object() == nil || p.redeclaredBy(callee.Object()) == nil) {
			from = []ssa.Value{}
			for instr := range instructions(callee) {
				if ret, ok := instr.(*ssa.Return); ok {
					from = append(from, ret.Results[0])
				}
			}
		}
	case *ssa.Parameter:
		if types.IsInterface(v.Type()) || isSliceOfAny(v.Type()) || syntax.Is[*types.Signature](v.Type()) {
			from = p.argumentsFor(v)
		}
	}
	if from == nil {
		visit(v)
	}
	for _, earlier := range from {
		p.sources(earlier, seen, visit)
	}
}

// storedIn returns the values that are stored in a field of an interface type, or nil if they are not all known.
func (p *Program) storedIn(field *types.Var) []ssa.Value {
	if !types.IsInterface(field.Type()) || !p.isRead(field.Pkg()) || p.MentionedElsewhere(field).IsValid() || p.hiddenStores[field] {
		return nil
	}
	return append([]ssa.Value{}, p.stores[field]...)
}

// heldBy returns the types of the values in a field.
func (p *Program) heldBy(field *types.Var) (held []types.Type) {
	stored := p.storedIn(field.Origin())
	if stored == nil {
		return []types.Type{field.Type()}
	}
	seen := map[ssa.Value]bool{}
	for _, v := range stored {
		p.sources(v, seen, func(v ssa.Value) { held = append(held, v.Type()) })
	}
	return held
}

func (p *Program) noteStores(address *ssa.FieldAddr) {
	field := fieldOf(address)
	if !types.IsInterface(field.Type()) {
		return
	}
	for _, use := range *address.Referrers() {
		if store, ok := use.(*ssa.Store); ok && store.Addr == address {
			p.stores[field] = append(p.stores[field], store.Val)
		} else if !isLoadOrMark(use) {
			p.hiddenStores[field] = true
		}
	}
}

func isSliceOfAny(t types.Type) bool {
	slice, ok := t.Underlying().(*types.Slice)
	return ok && isEmptyInterface(slice.Elem())
}

// variadicArguments returns the values in a slice that a call has made of its arguments, or nil.
func variadicArguments(v ssa.Value) (arguments []ssa.Value) {
	slice, ok := v.(*ssa.Slice)
	if !ok {
		return nil
	}
	array, ok := slice.X.(*ssa.Alloc)
	if !ok || array.Comment != "varargs" {
		return nil
	}
	for _, use := range *array.Referrers() {
		if slot, ok := use.(*ssa.IndexAddr); ok {
			for _, use := range *slot.Referrers() {
				if store, ok := use.(*ssa.Store); ok {
					arguments = append(arguments, store.Val)
				}
			}
		}
	}
	return arguments
}

// argumentsFor returns what each caller gives for a parameter, or nil if not all callers are known.
func (p *Program) argumentsFor(param *ssa.Parameter) (arguments []ssa.Value) {
	fn := param.Parent()
	if p.asValues[fn] || fn.Object() == nil || p.MentionedElsewhere(fn.Object()).IsValid() {
		return nil
	}
	// A library may call an exported method of what it is given.
	if recv := fn.Signature.Recv(); recv != nil && fn.Object().Exported() && (p.protocols[fn.Name()] || p.callsByName) && (p.boxed.has(recv.Type()) || p.boxed.has(types.NewPointer(recv.Type()))) {
		return nil
	}
	arguments = []ssa.Value{}
	for _, site := range p.callers[fn] {
		arguments = append(arguments, argumentsOf(site.Common())[slices.Index(fn.Params, param)])
	}
	return arguments
}

// argumentsOf returns a value for each parameter of a call's targets, the receiver first.
func argumentsOf(call *ssa.CallCommon) []ssa.Value {
	if call.IsInvoke() {
		return append([]ssa.Value{call.Value}, call.Args...)
	}
	return call.Args
}
