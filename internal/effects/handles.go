package effects

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/molt/molt/internal/syntax"
)

// byOperandType returns the instructions that make or use a value whose type names a struct.
func (p *Program) byOperandType(t *types.Named) []ssa.Instruction {
	if p.operands == nil {
		p.operands = map[*types.Named][]ssa.Instruction{}
		named := map[types.Type][]*types.Named{}
		for _, fn := range p.funcs {
			for instr := range instructions(fn) {
				var of types.Type
				switch v := instr.(type) {
				case *ssa.MakeInterface:
					of = v.X.Type()
				case *ssa.Alloc, *ssa.UnOp, *ssa.MakeChan, *ssa.MakeMap, *ssa.Lookup, *ssa.Field, *ssa.Extract, *ssa.TypeAssert:
					of = v.(ssa.Value).Type()
				case *ssa.Call:
					if of = p.copiedSlice(v); makesIterator(v) {
						of = v.Call.Args[0].Type()
					}
				case *ssa.MakeClosure:
					if len(v.Bindings) > 0 && v.Fn.Parent() == nil { // a method's value
						of = v.Bindings[0].Type()
					}
				}
				if of == nil {
					continue
				}
				if _, known := named[of]; !known {
					named[of] = p.structsIn(of)
				}
				for _, t := range named[of] {
					p.operands[t] = append(p.operands[t], instr)
				}
			}
		}
	}
	return p.operands[t]
}

// makesIterator reports whether a call is such as slices.Values, whose result keeps its first argument.
func makesIterator(call *ssa.Call) bool {
	return callsOneOf(call.Common(), shallow) && syntax.Is[*types.Signature](call.Type())
}

// copiedSlice returns the type of the elements that a call copies from one slice that lasts to another, or nil.
func (p *Program) copiedSlice(call *ssa.Call) types.Type {
	arguments := call.Call.Args
	b, isBuiltin := call.Call.Value.(*ssa.Builtin)
	switch {
	case isBuiltin && (b.Name() == "append" || b.Name() == "copy"):
		to, _ := arguments[0].(*ssa.Slice)
		from, _ := arguments[1].(*ssa.Slice)
		isSplice := isAppend(call) && to != nil && from != nil && from.High == nil && sameAddress(to.X, from.X)
		if isSlice(arguments[1]) && !p.isFresh(arguments[1]) && !isSplice {
			return syntax.Parts(arguments[1].Type().Underlying())[0]
		}
	case p.isShallow(call) && isSlice(call) && !listed(keepsElementsApart, qualifiedName(call.Call.StaticCallee().Object().(*types.Func))):
		return syntax.Parts(call.Type().Underlying())[0]
	}
	return nil
}

// structsIn returns the game's structs that a type carries, and those that it holds by value.
func (p *Program) structsIn(t types.Type) (found []*types.Named) {
	found = Carried(t)
	syntax.Holds(t, func(part types.Type) bool {
		if named, ok := part.(*types.Named); ok && syntax.Is[*types.Struct](named) && !slices.Contains(found, named) {
			found = append(found, named)
		}
		return false
	})
	return slices.DeleteFunc(found, func(named *types.Named) bool { return p.Own(named.Obj().Pkg()) == nil })
}

// Carried returns the named structs that a value of a type is, points to, or is a container of.
func Carried(t types.Type) (found []*types.Named) {
	var seen []*types.Named // one may be declared in terms of itself
	var visit func(types.Type)
	visit = func(t types.Type) {
		named, isNamed := types.Unalias(t).(*types.Named)
		if syntax.Is[*types.Signature](t) || types.IsInterface(t) || isNamed && slices.Contains(seen, named) {
			return
		}
		parts := syntax.Parts(t.Underlying())
		if isNamed {
			if seen = append(seen, named); syntax.Is[*types.Struct](named) {
				found, parts = append(found, named), typeArguments(named)
			}
		}
		for _, part := range parts {
			visit(part)
		}
	}
	visit(t)
	return found
}

// typeArguments returns those of a struct. For one that is declared as an instance, its fields' types stand for them.
func typeArguments(t *types.Named) []types.Type {
	if fields := syntax.Fields(t); t.TypeArgs().Len() == 0 && slices.ContainsFunc(fields, func(field *types.Var) bool { return field != field.Origin() }) {
		return syntax.Parts(t.Underlying())
	}
	return slices.Collect(t.TypeArgs().Types())
}

// Carries reports whether a value of a type is an object, a pointer to one, or a container of those.
func Carries(t types.Type, object *types.Named) bool { return slices.Contains(Carried(t), object) }

// Stashed returns where an object may go that neither a variable's type shows nor its Flow: into a library, a channel
// or a closure that is kept. The calls that isExempt accepts do not count.
func (p *Program) Stashed(object *types.Named, isExempt func(token.Pos) bool) (causes []Cause) {
	for _, instr := range p.byOperandType(object) {
		cause := Cause{Pos: firstValid(instr.Pos(), instr.Parent().Pos(), object.Obj().Pos())}
		switch v := instr.(type) {
		case *ssa.MakeInterface:
			for _, use := range *v.Referrers() {
				cause.Pos = firstValid(use.Pos(), cause.Pos)
			}
			isUnused := p.isOnlyShown(v) && len(p.printed(v.X.Type()).functions) == 0 // a String method may look at it much later
			if isPointer := types.Identical(v.X.Type(), types.NewPointer(object)); Carries(v.X.Type(), object) && !isPointer && !isExempt(cause.Pos) && !isUnused {
				cause.What = "goes into an interface"
			}
		case *ssa.Call:
			if makesIterator(v) && Carries(v.Call.Args[0].Type(), object) && p.escape(v) != nil {
				cause.What = "is kept in an iterator"
			}
		case *ssa.MakeChan:
			cause.What = "goes through a channel"
		case *ssa.MakeClosure:
			if Carries(v.Bindings[0].Type(), object) && p.escape(v) != nil {
				cause.What = "is kept in a method's value"
			}
		case *ssa.Alloc:
			if v.Heap && p.isCaptured(v) && Carries(syntax.Deref(v.Type()), object) && p.isKept(v, map[ssa.Value]bool{}) && !isExempt(v.Pos()) {
				cause.What = "is kept in a closure"
			}
		}
		if cause.Found() {
			causes = append(causes, cause)
		}
	}
	return append(causes, slices.DeleteFunc(slices.Clone(p.FlowOf(object).Lost), func(c Cause) bool { return isExempt(c.Pos) })...)
}

// KeyedBy returns where a map is made whose keys are objects.
func (p *Program) KeyedBy(object *types.Named) token.Pos {
	for _, instr := range p.byOperandType(object) {
		if made, ok := instr.(*ssa.MakeMap); ok && Carries(made.Type().Underlying().(*types.Map).Key(), object) {
			return firstValid(made.Pos(), made.Parent().Pos(), object.Obj().Pos())
		}
	}
	return token.NoPos
}

func (p *Program) isCaptured(cell *ssa.Alloc) bool {
	for _, use := range *cell.Referrers() {
		if _, ok := use.(*ssa.MakeClosure); ok {
			return true
		}
	}
	return false
}

// Copied returns where a struct may be copied while the original goes on being used.
func (p *Program) Copied(t *types.Named) token.Pos {
	return p.CopiedBut(t, func(*types.Func) bool { return false })
}

// CopiedBut is Copied, less the copies that are only the receivers of harmless methods.
func (p *Program) CopiedBut(t *types.Named, isHarmless func(method *types.Func) bool) token.Pos {
	for _, instr := range p.byOperandType(t) {
		v := instr.(ssa.Value)
		if call, ok := v.(*ssa.Call); ok && syntax.Holds(p.copiedSlice(call), syntax.Identical(t)) {
			return firstValid(call.Pos(), t.Obj().Pos())
		}
		if !syntax.Holds(v.Type(), syntax.Identical(t)) || isOnlyReceiver(v, isHarmless) {
			continue
		}
		switch v := v.(type) {
		case *ssa.UnOp:
			base, _ := p.locate(v.X)
			if p.isFresh(base) && base.Referrers() != nil && usedAfter(base, func(instr ssa.Instruction) bool { return instr == v }, false) == nil && !p.escapingVariables[base] {
				continue
			}
		case *ssa.Extract:
			if _, isResult := v.Tuple.(*ssa.Call); isResult {
				continue
			}
		}
		return firstValid(instr.Pos(), (*v.Referrers())[0].Pos(), instr.Parent().Pos(), t.Obj().Pos())
	}
	return token.NoPos
}

// BoxedByValue reports whether a struct goes into an interface, where only its methods with value receivers count.
func (p *Program) BoxedByValue(t *types.Named) bool {
	return slices.ContainsFunc(p.byOperandType(t), func(instr ssa.Instruction) bool {
		boxing, ok := instr.(*ssa.MakeInterface)
		return ok && syntax.Holds(boxing.X.Type(), syntax.Identical(t))
	})
}

func isOnlyReceiver(v ssa.Value, of func(method *types.Func) bool) bool {
	return !slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool {
		call, isCall := use.(*ssa.Call)
		if _, isMark := use.(*ssa.DebugRef); isMark || !isCall {
			return !isMark
		}
		callee := call.Call.StaticCallee()
		if callee == nil || callee.Signature.Recv() == nil || call.Call.Args[0] != v || countOperand(call, v) > 1 {
			return true
		}
		method, ok := callee.Object().(*types.Func)
		return !ok || !of(method)
	})
}

func onlyMarked(v ssa.Value) bool {
	for _, use := range *v.Referrers() {
		if _, isMark := use.(*ssa.DebugRef); !isMark {
			return false
		}
	}
	return true
}
