package effects

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/molt/molt/internal/syntax"
)

// pointers holds where addresses go. A pointer escapes if it is stored, or merged with another: from then
// on, only its type says what it leads to.
type pointers struct {
	escapingParameters map[*ssa.Parameter]bool
	escapingVariables  map[ssa.Value]bool
	// exposed holds the fields whose addresses escape, and where.
	exposed map[*types.Var]token.Pos
	// kept is exposed, less the addresses that are only returned to callers which let go of them.
	kept map[*types.Var]token.Pos
	// gotten maps the result of each such call to the pointers that it may be.
	gotten map[ssa.Value][]ssa.Value
	// tracked holds the fields whose addresses a world is given, and where.
	tracked map[*types.Var]token.Pos
	// owned holds the pointer fields that are the only way to what they point to.
	owned map[*types.Var]bool
	// punned holds the types whose pointers are converted to others.
	punned typeSet
	// recast holds the structs whose values become those of another type, or come from one, if only by assignment.
	recast   typeSet
	captured map[*ssa.FreeVar]*ssa.Alloc
	returns  map[*ssa.Function]*returned

	lentPlaces  map[*ssa.Parameter][]*Place
	publishings map[ssa.Value]*publishing
}

// returned is what a function's first result always is.
type returned struct {
	parameter *ssa.Parameter
	fresh     bool // newly allocated, or nil
}

func (p *Program) followPointers() {
	p.escapingParameters, p.escapingVariables = map[*ssa.Parameter]bool{}, map[ssa.Value]bool{}
	p.exposed, p.captured, p.returns = map[*types.Var]token.Pos{}, map[*ssa.FreeVar]*ssa.Alloc{}, map[*ssa.Function]*returned{}
	p.tracked, p.kept, p.gotten = map[*types.Var]token.Pos{}, map[*types.Var]token.Pos{}, map[ssa.Value][]ssa.Value{}
	for work := slices.Clone(p.funcs); len(work) > 0; work = work[1:] {
		for _, param := range work[0].Params {
			isPointer := syntax.Is[*types.Pointer](param.Type()) || syntax.Is[*types.Signature](param.Type())
			if isPointer && !p.escapingParameters[param] && p.escape(param) != nil {
				p.escapingParameters[param] = true
				for _, site := range p.callers[work[0]] {
					work = append(work, site.Parent())
				}
			}
		}
	}
	for _, fn := range p.funcs {
		for instr := range instructions(fn) {
			p.notePointers(instr)
		}
	}
	p.findOwned()
	p.lentPlaces, p.publishings = map[*ssa.Parameter][]*Place{}, map[ssa.Value]*publishing{}
}

func (p *Program) notePointers(instr ssa.Instruction) {
	note := func(lines map[*types.Var]token.Pos, field *types.Var, at ssa.Instruction) {
		if at != nil && !lines[field].IsValid() {
			lines[field] = firstValid(at.Pos(), instr.Pos(), field.Pos(), instr.Parent().Pos())
		}
	}
	switch v := instr.(type) {
	case *ssa.FieldAddr:
		if at := p.escape(v); at != nil {
			note(p.exposed, fieldOf(v), at)
			note(p.kept, fieldOf(v), p.keeper(v, map[ssa.Value]bool{}))
		}
	case *ssa.Alloc:
		p.escapingVariables[v] = v.Heap && p.escape(v) != nil
	case *ssa.MakeClosure:
		for i, bound := range v.Bindings {
			free := v.Fn.(*ssa.Function).FreeVars[i]
			if outer, ok := bound.(*ssa.FreeVar); ok {
				p.captured[free] = p.captured[outer]
			} else if cell, ok := bound.(*ssa.Alloc); ok && v.Fn.Parent() != nil {
				p.captured[free] = cell
			}
		}
	case *ssa.ChangeType, *ssa.Convert:
		from, to := (*instr.Operands(nil)[0]).Type(), v.(ssa.Value).Type()
		for _, t := range []types.Type{from, to} {
			// A library may see its own memory as bytes; it cannot name the game's.
			isGames := p.PackageAt(instr.Parent().Pos()) != nil || !syntax.Is[*types.Basic](syntax.Deref(t)) && !syntax.Is[*types.Array](syntax.Deref(t))
			if syntax.Is[*types.Pointer](t) && isGames && !types.Identical(syntax.Deref(from), syntax.Deref(to)) {
				p.punned.add(syntax.Deref(t))
			}
			if s, ok := t.Underlying().(*types.Struct); ok { // the slices in one struct's fields become the other's
				if !types.Identical(from, to) {
					p.recast.add(t)
				}
				for field := range s.Fields() {
					if !syntax.IsPlain(field.Type()) {
						note(p.exposed, field.Origin(), instr)
						note(p.kept, field.Origin(), instr)
					}
				}
			}
		}
	}
	for _, operand := range instr.Operands(nil) {
		if global, ok := (*operand).(*ssa.Global); ok && p.escapesBy(global, instr) != nil {
			p.escapingVariables[global] = true
		}
	}
}

func firstValid(positions ...token.Pos) token.Pos {
	return positions[max(slices.IndexFunc(positions, token.Pos.IsValid), 0)]
}

// escape returns an instruction by which a pointer escapes, or nil. The address of a field is a pointer of its own.
func (p *Program) escape(v ssa.Value) ssa.Instruction {
	for _, use := range *v.Referrers() {
		if at := p.escapesBy(v, use); at != nil {
			return at
		}
	}
	return nil
}

func (p *Program) escapesBy(v ssa.Value, use ssa.Instruction) ssa.Instruction {
	switch use := use.(type) {
	case *ssa.DebugRef, *ssa.UnOp, *ssa.FieldAddr:
		return nil
	case *ssa.IndexAddr:
		return p.escape(use)
	case *ssa.Store:
		if use.Val != v {
			return nil
		}
	case *ssa.BinOp: // a comparison shows an address, and addresses are what a port changes
		if isNil(use.X) || isNil(use.Y) {
			return nil
		}
	case *ssa.Return:
		if p.returnedBy(use.Parent()).parameter != nil && len(use.Results) == 1 {
			return nil // the caller follows it
		}
	case *ssa.MakeInterface:
		if isTracked(use) {
			return nil
		}
	case *ssa.MakeClosure:
		if fn := use.Fn.(*ssa.Function); fn.Parent() != nil {
			return p.escape(fn.FreeVars[slices.Index(use.Bindings, v)])
		}
	case *ssa.Call:
		if p.returnedArgument(use) == v && p.escape(use) != nil {
			return p.escape(use)
		}
		if !p.mayKeep(use, v) {
			return nil
		}
	}
	return use
}

// isTracked reports whether an interface goes only to a world.
func isTracked(v *ssa.MakeInterface) bool {
	return !slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool {
		call, isCall := use.(*ssa.Call)
		_, isMark := use.(*ssa.DebugRef)
		return !isMark && (!isCall || !callsOneOf(call.Common(), trackers))
	})
}

func isNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.Value == nil
}

func (p *Program) mayKeep(site *ssa.Call, v ssa.Value) bool {
	call := site.Common()
	if _, isBuiltin := call.Value.(*ssa.Builtin); isBuiltin {
		return false
	}
	for i, argument := range argumentsOf(call) {
		if argument != v {
			continue
		}
		if len(p.otherTargets(site)) > 0 || slices.ContainsFunc(p.libraryCalls[site], func(c *libraryCall) bool { return c.keeps && !c.copies }) {
			return true
		}
		for _, target := range p.targets[site] {
			switch {
			case target.Blocks == nil && len(p.libraryCalls[site]) > 0:
			case p.units[target] == nil, p.escapingParameters[target.Params[i]]:
				return true
			case call.StaticCallee() == nil && p.returnedBy(target).parameter == target.Params[i]:
				return true
			}
		}
	}
	return false
}

// returnedArgument returns the argument that a call gives back, as a chaining method does, or nil.
func (p *Program) returnedArgument(call *ssa.Call) ssa.Value {
	if b, ok := call.Call.Value.(*ssa.Builtin); ok && b.Name() == "ssa:wrapnilchk" {
		return call.Call.Args[0]
	}
	if callee := call.Call.StaticCallee(); callee != nil && p.returnedBy(callee).parameter != nil {
		return call.Call.Args[slices.Index(callee.Params, p.returnedBy(callee).parameter)]
	}
	return nil
}

func (p *Program) returnedBy(fn *ssa.Function) *returned {
	if r := p.returns[fn]; r != nil {
		return r
	}
	r := &returned{}
	p.returns[fn] = r
	results := fn.Signature.Results()
	if fn.Blocks == nil || results.Len() == 0 || syntax.IsPlain(results.At(0).Type()) || fn.Object() != nil && p.redeclaredBy(fn.Object()) != nil {
		return r
	}
	var parameters []ssa.Value
	fresh := true
	for instr := range instructions(fn) {
		if ret, ok := instr.(*ssa.Return); ok {
			v := ret.Results[0]
			fresh = fresh && p.isFresh(v)
			for call, ok := v.(*ssa.Call); ok && p.returnedArgument(call) != nil; call, ok = v.(*ssa.Call) {
				v = p.returnedArgument(call)
			}
			parameters = append(parameters, v)
		}
	}
	r.fresh = fresh
	if parameters = slices.Compact(parameters); len(parameters) == 1 && results.Len() == 1 && syntax.Is[*types.Pointer](results.At(0).Type()) {
		r.parameter, _ = parameters[0].(*ssa.Parameter)
	}
	return r
}

// isFresh reports whether v leads to memory that its function has allocated, or to none.
func (p *Program) isFresh(v ssa.Value) bool {
	return p.allocations(v, map[ssa.Value]bool{}, func(ssa.Value) {})
}

// allocations visits the instructions that may have allocated what v leads to, and reports whether that is all.
func (p *Program) allocations(v ssa.Value, seen map[ssa.Value]bool, visit func(ssa.Value)) bool {
	if seen[v] {
		return true
	}
	seen[v] = true
	switch v := v.(type) {
	case *ssa.Const:
		return true
	case *ssa.Alloc, *ssa.MakeSlice, *ssa.MakeMap:
		visit(v)
		return true
	case *ssa.MakeInterface:
		return syntax.Is[*types.Pointer](v.X.Type()) && p.allocations(v.X, seen, visit)
	case *ssa.Slice:
		return p.allocations(v.X, seen, visit)
	case *ssa.IndexAddr:
		return p.allocations(v.X, seen, visit)
	case *ssa.Phi:
		return !slices.ContainsFunc(v.Edges, func(edge ssa.Value) bool { return !p.allocations(edge, seen, visit) })
	case *ssa.Extract:
		return v.Index == 0 && p.allocations(v.Tuple, seen, visit)
	case *ssa.Call:
		if b, ok := v.Call.Value.(*ssa.Builtin); ok {
			return b.Name() == "append" && p.allocations(v.Call.Args[0], seen, visit)
		}
		if argument := p.returnedArgument(v); argument != nil {
			return p.allocations(argument, seen, visit)
		}
		visit(v)
		return len(p.targets[v]) > 0 && len(p.libraryCalls[v]) == 0 && len(p.otherTargets(v)) == 0 &&
			!slices.ContainsFunc(p.targets[v], func(target *ssa.Function) bool { return !p.returnedBy(target).fresh })
	}
	return false
}

// Punned reports whether a pointer to t is converted to another type, or from one.
func (p *Program) Punned(t types.Type) bool { return p.punned.has(t) }

// Recast reports whether a struct's values are converted or assigned to another type, or from one.
func (p *Program) Recast(t types.Type) bool { return p.recast.has(t) }
