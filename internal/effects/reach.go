package effects

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/molt/molt/internal/syntax"
)

// A reach is what a library can get at through a value.
type reach struct {
	memory    []*Place
	functions []*ssa.Function
	types     []types.Type // whose fields it can see
	lent      []types.Type // of the values that it can hand back
	domains   []domain     // of the libraries' own objects in it

	isPrinted, given bool
	inspected        map[bool]bool // by whether only exported fields are seen
	kept             [domains]bool
}

type reachKey struct {
	root                        *Place
	reflective, called, printed bool
}

// reachOf follows a type to any depth. A reflective library calls methods by name, and follows their results.
func (p *Program) reachOf(t types.Type, reflective, called bool) *reach {
	key := reachKey{root: p.anywhere(t), reflective: reflective, called: called}
	if p.reaches[key] != nil {
		return p.reaches[key]
	}
	r := &reach{}
	p.reaches[key] = r
	var seen typeSet
	var visit func(types.Type)
	visit = func(t types.Type) {
		if t = types.Unalias(t); !seen.add(t) {
			return
		}
		named, isNamed := t.(*types.Named)
		isForeign := isNamed && !p.isRead(named.Obj().Pkg())
		if isForeign && !syntax.IsPlain(t) && syntax.PathOf(named.Obj()) != "image/color" {
			r.addDomain(domainOf(syntax.PathOf(named.Obj())))
		}
		r.types, r.lent = append(r.types, t), append(r.lent, t)
		if isNamed && !isForeign && called && !types.IsInterface(t) {
			r.lent = append(r.lent, types.NewPointer(t))
			for _, method := range p.methods(types.NewPointer(t)) {
				if method.Object().Exported() && (reflective || p.protocols[method.Name()]) {
					r.functions = append(r.functions, method)
					if reflective {
						visit(method.Signature.Results())
					}
				}
			}
		}
		parts := syntax.Parts(t.Underlying())
		switch u := t.Underlying().(type) {
		case *types.Pointer, *types.Slice:
			r.memory = append(r.memory, p.anywhere(parts[0]))
		case *types.Map:
			r.memory = append(r.memory, p.entries(u))
		case *types.Interface:
			if parts = p.Implementations(t); !called {
				parts = nil
			}
		case *types.Signature:
			if parts = nil; called {
				r.functions, r.lent = append(r.functions, p.functionsOfType(u)...), append(r.lent, u)
			}
		case *types.Struct:
			parts = p.fieldTypes(t)
		}
		for _, part := range parts {
			visit(part)
		}
	}
	visit(t)
	return r
}

// fieldTypes returns the types of what the game may have put in a struct.
func (p *Program) fieldTypes(t types.Type) (held []types.Type) {
	named, isNamed := t.(*types.Named)
	isForeign := isNamed && !p.isRead(named.Obj().Pkg())
	if isForeign {
		held = slices.Collect(named.TypeArgs().Types())
	}
	for _, field := range syntax.Fields(t) {
		if field.Exported() || !isForeign {
			held = append(held, p.heldBy(field)...)
		}
	}
	return held
}

// printed is the reach of a value that fmt formats. It follows only the first pointer, and leaves a value that
// has a method for the purpose to that method.
func (p *Program) printed(t types.Type) *reach {
	key := reachKey{root: p.anywhere(t), printed: true}
	if p.reaches[key] != nil {
		return p.reaches[key]
	}
	r := &reach{isPrinted: true}
	p.reaches[key] = r
	var seen [2]typeSet
	var visit func(t types.Type, depth int)
	visit = func(t types.Type, depth int) {
		if t = types.Unalias(t); !seen[min(depth, 1)].add(t) {
			return
		}
		if named, ok := syntax.Deref(t).(*types.Named); ok && !p.isRead(named.Obj().Pkg()) && !syntax.IsPlain(named) {
			r.addDomain(domainOf(syntax.PathOf(named.Obj())))
		}
		var isError bool
		for _, method := range p.methods(t) {
			if isError = isError || method.Name() == "Error"; slices.Contains(printMethods, method.Name()) {
				r.functions = append(r.functions, method)
			}
		}
		parts := syntax.Parts(t.Underlying())
		switch u := t.Underlying().(type) {
		case *types.Interface:
			parts, depth = p.Implementations(t), depth-1
		case *types.Pointer, *types.Slice:
			if _, isPointer := u.(*types.Pointer); isPointer && depth > 0 || isError {
				return
			}
			if r.memory = append(r.memory, p.anywhere(parts[0])); isSliceOfAny(t) { // it may be the arguments of a wrapper
				depth--
			}
		case *types.Map:
			r.memory = append(r.memory, p.entries(u))
		case *types.Struct:
			if isError {
				return
			}
			r.types, parts = append(r.types, t), p.fieldTypes(t)
		case *types.Signature, *types.Chan:
			return
		}
		for _, part := range parts {
			visit(part, depth+1)
		}
	}
	visit(t, 0)
	return r
}

func (r *reach) addDomain(d domain) {
	if !slices.Contains(r.domains, d) {
		r.domains = append(r.domains, d)
	}
}

// concrete returns the types that a value of type t may have when the program runs.
func (p *Program) concrete(t types.Type) []types.Type {
	if types.IsInterface(t) {
		return p.Implementations(t)
	}
	return []types.Type{t}
}

// methodsOf is the reach of a value that is given as an interface with methods.
func (p *Program) methodsOf(t, as types.Type) *reach {
	r := &reach{}
	if types.IsInterface(t) && !syntax.IsNamed(t, "image/color", "Color") {
		r.addDomain(standard) // it may be a library's own object, around one of the game's
	}
	for _, dynamic := range p.concrete(t) {
		r.lent = append(r.lent, dynamic)
		if named, ok := syntax.Deref(dynamic).(*types.Named); ok && !p.isRead(named.Obj().Pkg()) && !syntax.IsPlain(named) {
			r.addDomain(domainOf(syntax.PathOf(named.Obj())))
			r.memory = append(r.memory, p.reachOf(dynamic, false, false).memory...) // its methods use its exported fields
		}
		for _, method := range p.methods(dynamic) {
			declared, _, _ := types.LookupFieldOrMethod(as, false, method.Object().Pkg(), method.Name())
			if declared != nil || p.protocols[method.Name()] {
				r.functions = append(r.functions, method)
			}
		}
	}
	return r
}

// elementsOf is the reach of a value whose elements are only moved and compared. The call's own instruction
// touches them, unless the library keeps the value or has it in an interface.
func (p *Program) elementsOf(t types.Type, kept bool) *reach {
	r := &reach{}
	for _, dynamic := range p.concrete(t) {
		parts := []types.Type{dynamic}
		switch u := dynamic.Underlying().(type) {
		case *types.Slice:
			if parts = syntax.Parts(u); kept || types.IsInterface(t) {
				r.memory = append(r.memory, p.anywhere(u.Elem()))
			}
		case *types.Map:
			parts, r.memory = syntax.Parts(u), append(r.memory, p.entries(u))
		}
		for _, part := range parts {
			for _, element := range p.concrete(part) {
				r.lent = append(r.lent, element, element.Underlying())
			}
		}
	}
	return r
}
