package effects

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/molt/molt/internal/syntax"
)

// keeper is escape for a pointer into a field, but follows it to the callers that it is returned to.
func (p *Program) keeper(v ssa.Value, seen map[ssa.Value]bool) ssa.Instruction {
	if seen[v] {
		return nil
	}
	seen[v] = true
	for _, use := range *v.Referrers() {
		var sites []ssa.CallInstruction
		ret, isReturned := use.(*ssa.Return)
		switch call, isCall := use.(*ssa.Call); {
		case isReturned && len(ret.Results) == 1 && p.onlyCalledByGame(ret.Parent()):
			sites = p.callers[ret.Parent()]
		case isCall && isLentToMolt(v, call):
			if syntax.Is[*types.Signature](call.Type()) { // an iterator
				sites = append(sites, call)
			}
		case p.escapesBy(v, use) != nil:
			return p.escapesBy(v, use)
		}
		for _, site := range sites {
			if result := site.Value(); result != nil {
				p.gotten[result] = append(p.gotten[result], v)
				if at := p.keeper(result, seen); at != nil {
					return at
				}
			}
		}
	}
	return nil
}

// isLentToMolt reports whether v is the list or the world that a call works on.
func isLentToMolt(v ssa.Value, call *ssa.Call) bool {
	return (callsOneOf(call.Common(), entityContainers) || callsOneOf(call.Common(), trackers)) && call.Call.Args[0] == v && syntax.FromMolt(syntax.Deref(v.Type()))
}

// pointsInto reports whether a pointer matches, or may have been worked out from one that does.
func (p *Program) pointsInto(v ssa.Value, matches func(Value) bool, seen map[ssa.Value]bool) bool {
	if seen[v] {
		return false
	}
	seen[v] = true
	from := slices.Clip(p.gotten[v])
	switch v := v.(type) {
	case *ssa.FieldAddr:
		from = []ssa.Value{v.X}
	case *ssa.IndexAddr:
		if !isSlice(v.X) {
			from = []ssa.Value{v.X}
		}
	case *ssa.Parameter:
		for _, site := range p.callers[v.Parent()] {
			from = append(from, argumentsOf(site.Common())[slices.Index(v.Parent().Params, v)])
		}
	case *ssa.Call:
		if argument := p.returnedArgument(v); argument != nil {
			from = append(from, argument)
		}
	}
	return matches(describe(v)) || slices.ContainsFunc(from, func(v ssa.Value) bool { return p.pointsInto(v, matches, seen) })
}

// Exposed returns where the address of a field escapes, or that of anything inside it.
func (p *Program) Exposed(field *types.Var) token.Pos { return within(p.exposed, field) }

// Kept is Exposed, less the addresses that a getter returns and its callers let go of.
func (p *Program) Kept(field *types.Var) token.Pos { return within(p.kept, field) }

// Tracked reports whether a world is given the address of a field, or of one inside it.
func (p *Program) Tracked(field *types.Var) bool { return within(p.tracked, field).IsValid() }

// within returns the line that a field has, or one inside it.
func within(lines map[*types.Var]token.Pos, field *types.Var) (pos token.Pos) {
	if pos = lines[field.Origin()]; pos.IsValid() {
		return pos
	}
	syntax.Holds(field.Type(), func(t types.Type) bool {
		if s, ok := t.Underlying().(*types.Struct); ok {
			for inner := range s.Fields() {
				pos = max(pos, lines[inner.Origin()])
			}
		}
		return pos.IsValid()
	})
	return pos
}

// Outlives reports whether a pointer to a local variable, or a closure over it, may be kept.
func (p *Program) Outlives(v *types.Var) bool {
	fn := p.functionOf(p.Definition(v))
	if fn == nil {
		return true
	}
	for instr := range instructions(fn) {
		if cell, ok := instr.(*ssa.Alloc); ok && cell.Pos() == v.Pos() && p.isKept(cell, map[ssa.Value]bool{}) {
			return true
		}
	}
	return false
}

// isKept reports whether a pointer escapes, or one into what it points to, or a closure that has one.
func (p *Program) isKept(pointer ssa.Value, seen map[ssa.Value]bool) bool {
	if seen[pointer] {
		return false
	}
	seen[pointer] = true
	return p.escape(pointer) != nil || slices.ContainsFunc(*pointer.Referrers(), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.FieldAddr, *ssa.IndexAddr:
			return p.isKept(use.(ssa.Value), seen)
		case *ssa.MakeClosure:
			return p.escape(use) != nil || p.isKept(use.Fn.(*ssa.Function).FreeVars[slices.Index(use.Bindings, pointer)], seen)
		case *ssa.Call:
			return p.isKeptByCallee(use, pointer, seen) || p.returnedArgument(use) == pointer && p.isKept(use, seen)
		}
		return false
	})
}

func (p *Program) isKeptByCallee(call *ssa.Call, pointer ssa.Value, seen map[ssa.Value]bool) bool {
	for i, argument := range argumentsOf(call.Common()) {
		if argument == pointer && slices.ContainsFunc(p.targets[call], func(fn *ssa.Function) bool { return p.units[fn] != nil && p.isKept(fn.Params[i], seen) }) {
			return true
		}
	}
	return false
}
