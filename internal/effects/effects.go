package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/molt/molt/internal/syntax"
)

// An Access is a read or a write of memory.
type Access struct {
	Place *Place
	// Array is set for the elements of a slice. Those of two different Arrays do not overlap.
	Array *Array
	Write bool
	// Appends marks the writes of x = append(x, ...).
	Appends bool
	// Own marks the memory of the scope's element.
	Own bool
	Pos token.Pos
}

// String says what the access does.
func (a Access) String() string {
	what := a.Place.String()
	switch root := a.Place.At(0); {
	case root.variable != nil || root.name != "" || syntax.Is[*types.Struct](root.Type):
	case a.Array != nil:
		what = "an element of a []" + what
	default:
		what = "what a *" + what + " points to"
	}
	if a.Write {
		return "writes " + what
	}
	return "reads " + what
}

// A Cause is a line, and what it does. The zero Cause is none.
type Cause struct {
	Pos  token.Pos
	What string
}

// Found reports whether there is a cause.
func (c Cause) Found() bool { return c.What != "" }

func (c *Cause) set(to Cause) {
	if !c.Found() {
		*c = to
	}
}

// Effects is all that a piece of code may do, through every call. Each position is in the game's own source.
type Effects struct {
	Accesses []Access
	// Ordered is something whose order matters although it is no access, such as I/O or drawing a random number.
	Ordered Cause
	// Unknown is something that may do anything.
	Unknown  Cause
	Exits    Cause
	MayPanic bool
	// Visible is set if it prints, or draws random numbers.
	Visible bool
	// Draws is set if it calls an engine for more than a calculation.
	Draws bool
}

// A Scope is the code around the statements whose effects are asked for.
type Scope struct {
	// Private holds the declarations of the variables that do not count.
	Private ast.Node
	// Elements are the expressions that stand for one object. Working them out does not count.
	Elements []ast.Expr
	// Ignored is code that does not count.
	Ignored []ast.Node
	// KeepLater leaves out what is deferred to the end of the function.
	KeepLater bool
}

// Of returns the effects of some code.
func (p *Program) Of(scope Scope, nodes ...ast.Node) *Effects {
	own, slots := map[ssa.Value]bool{}, map[ssa.Value]bool{}
	for _, e := range scope.Elements {
		for _, v := range p.valuesOf(e) {
			if _, slots[v] = v.(*ssa.IndexAddr); !slots[v] || syntax.Is[*types.Struct](syntax.Deref(v.Type())) && !syntax.Is[*types.Pointer](p.TypeOf(e)) || isAddressOf(e) {
				base, _ := p.locateUpTo(v, slots)
				own[base] = true
			}
		}
	}
	all := p.newEffects()
	for _, node := range nodes {
		if !p.Knows(node) {
			all.Unknown.set(Cause{node.Pos(), "is in a function that molt cannot read"})
		}
		for _, in := range p.instructionsIn(node) {
			covers := func(n ast.Node) bool { return syntax.Within(n, in.pos) }
			if _, isDeferred := in.Instruction.(*ssa.Defer); isDeferred && scope.KeepLater || slices.ContainsFunc(scope.Ignored, covers) {
				continue
			}
			pos := firstValid(in.pos, node.Pos())
			inElement := slices.ContainsFunc(scope.Elements, func(e ast.Expr) bool { return covers(e) })
			u := &unit{}
			reader{p, u, func(base ssa.Value, a Access) {
				if a.Own = own[base]; a.Own && a.Place.At(0).variable != nil { // a copy that stands for the element
					a.Place = a.Place.onto(p.anywhere(a.Place.At(0).Type))
				}
				if a.Own || !inElement && (!p.isPrivate(base, scope.Private, in.pos) || p.isPublishedAt(base, in.Instruction)) {
					u.accesses = append(u.accesses, a)
				}
				if path := a.Place; !a.Own && !inElement {
					for _, lent := range p.lentTo(base) {
						if types.Identical(lent.Type, path.At(0).Type) {
							a.Place = path.onto(lent)
							u.accesses = append(u.accesses, a)
						}
					}
				}
			}, slots}.read(in.Instruction, pos)
			if inElement {
				u.mayPanic = false
			}
			p.gather(all, edge{to: u}, pos, p.isConcurrent(node))
		}
	}
	// A closure's accesses to the variables of a call that begins and ends within the code do not count either.
	reaching := sync.OnceValue(func() map[*unit]bool { return p.reaching(nodes...) })
	all.Accesses = slices.DeleteFunc(all.Accesses, func(a Access) bool {
		cell, ok := a.Place.At(0).variable.(*ssa.Alloc)
		if !ok || p.escapingVariables[cell] {
			return false
		}
		home := p.units[cell.Parent()]
		isCalled := home != nil && p.hasSeen(home) && !reaching()[home]
		return strings.HasPrefix(cell.Comment, "jump$") || (isCalled || p.isPrivate(cell, scope.Private, a.Pos)) && !p.isKept(cell, map[ssa.Value]bool{})
	})
	return all
}

func isAddressOf(e ast.Expr) bool {
	unary, ok := ast.Unparen(e).(*ast.UnaryExpr)
	return ok && unary.Op == token.AND
}

// isPrivate reports whether base leads to memory that is allocated inside the code.
func (p *Program) isPrivate(base ssa.Value, code ast.Node, at token.Pos) bool {
	if base == nil {
		return false
	}
	if _, isVariable := base.(*ssa.Alloc); isVariable && !at.IsValid() {
		return true // a function's own bookkeeping
	}
	inside := code != nil
	return p.allocations(base, map[ssa.Value]bool{}, func(made ssa.Value) {
		inside = inside && (!made.Pos().IsValid() || syntax.Within(code, made.Pos()))
	}) && inside
}

// Meet reports whether the order of two accesses may matter, if they are made for the same element.
func (p *Program) Meet(a, b Access) bool {
	return (a.Write || b.Write) && (a.Array == nil || b.Array == nil || a.Array == b.Array) && p.Overlap(a.Place, b.Place)
}

// Conflict returns accesses of a and b whose order may matter. If the two run for different elements,
// what each does to its own does not count.
func (p *Program) Conflict(a, b *Effects, sameElement bool) (x, y Access, found bool) {
	for _, x := range a.Accesses {
		for _, y := range b.Accesses {
			if !x.Write && !y.Write {
				continue
			}
			apart := x.Own && y.Own && !sameElement && (x.Place.At(0) == y.Place.At(0) || !p.Overlap(x.Place.At(0), y.Place.At(0)))
			if !apart && p.Meet(x, y) {
				return x, y, true
			}
		}
	}
	return x, y, false
}

// Find returns the first access that matches.
func (e *Effects) Find(matches func(Access) bool) (Access, bool) {
	if i := slices.IndexFunc(e.Accesses, matches); i >= 0 {
		return e.Accesses[i], true
	}
	return Access{}, false
}

// Pure reports whether the code only computes: it writes nothing, and its order does not matter.
func (e *Effects) Pure() bool {
	_, writes := e.Find(func(a Access) bool { return a.Write })
	return !writes && !e.Ordered.Found() && !e.Unknown.Found()
}

// OfStart returns the effects of initialising a package, less those of the packages that it imports.
func (p *Program) OfStart(pkg *types.Package) *Effects {
	all, u := p.newEffects(), *p.units[p.ssa.Package(pkg).Func("init")]
	u.edges = slices.DeleteFunc(slices.Clone(u.edges), func(e edge) bool {
		return e.to.fn != nil && (e.to.fn.Synthetic == "package initializer" || e.to.fn.Pos().IsValid() && p.PackageAt(e.to.fn.Pos()) != nil && p.InTest(e.to.fn.Pos()))
	})
	p.gather(all, edge{to: &u}, token.NoPos, false)
	return all
}

// Contents returns reads of the elements that a container has.
func (p *Program) Contents(container ast.Expr) (reads []Access) {
	switch t := syntax.Deref(p.TypeOf(container)).Underlying().(type) {
	case *types.Slice:
		return []Access{{Place: p.anywhere(t.Elem()), Array: p.ArrayOf(container)}}
	case *types.Array:
		return []Access{{Place: p.anywhere(t.Elem())}}
	case *types.Map:
		return []Access{{Place: p.entries(t)}}
	case *types.Struct: // a list
		for _, place := range p.reachOf(p.TypeOf(container), false, false).memory {
			reads = append(reads, Access{Place: place})
		}
		return append(reads, Access{Place: p.anywhere(syntax.Deref(p.TypeOf(container)))}, Access{Place: p.anywhere(t.Field(0).Type())})
	}
	return nil
}

// Covers reports whether a place may be a field or a package variable, or include it.
func (p *Program) Covers(place *Place, v *types.Var) bool {
	if global, ok := place.At(0).variable.(*ssa.Global); ok && global.Object() == v {
		return true
	}
	for at := place; at != nil; at = at.Parent {
		if at.Field != nil && at.Field.Origin() == v {
			return true
		}
	}
	if root := place.At(0); root.variable == nil && place == root && types.Identical(root.Type, v.Type()) {
		return p.exposed[v].IsValid() || !v.IsField() && p.escapingVariables[p.ssa.Package(v.Pkg()).Var(v.Name())]
	}
	return syntax.Holds(place.Type, func(t types.Type) bool {
		return slices.ContainsFunc(fieldsOf(t), func(field *types.Var) bool { return field.Origin() == v })
	})
}

// AlwaysNil reports whether the only result of a call is always nil.
func (p *Program) AlwaysNil(call *ast.CallExpr) bool {
	seen := map[ssa.Value]bool{}
	var isAlwaysNil func(v ssa.Value) bool
	isAlwaysNil = func(v ssa.Value) bool {
		site, ok := v.(*ssa.Call)
		if ok && seen[v] {
			return true
		}
		if seen[v] = true; !ok || len(p.targets[site]) == 0 || len(p.libraryCalls[site])+len(p.otherTargets(site)) > 0 {
			return isNil(v)
		}
		for _, target := range p.targets[site] {
			for instr := range instructions(target) {
				if ret, ok := instr.(*ssa.Return); ok && !isAlwaysNil(ret.Results[0]) {
					return false
				}
			}
			if target.Blocks == nil {
				return false
			}
		}
		return true
	}
	values := p.valuesOf(call)
	return len(values) > 0 && isAlwaysNil(values[0])
}
