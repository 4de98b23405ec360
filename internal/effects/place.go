package effects

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/molt/molt/internal/syntax"
)

// A Place is memory, named by a path of fields from a root. The root is one variable, or any value of a type.
// Equal places are the same pointer.
type Place struct {
	Parent *Place
	Field  *types.Var // nil at a root, for an array's elements, and for what an owned pointer leads to
	Type   types.Type

	step     int
	depth    int
	variable ssa.Value // of a root that is one
	name     string    // of a root that no pointer can lead to
	children map[int]*Place
	ofType   *Place
	isPunned bool // set on the root of a type
	// exposing holds the roots of the types that a pointer may lead to inside a value of this one.
	exposing   []*Place
	isExplored bool
}

// The steps that are not fields.
const (
	element = -1
	pointee = -2
)

type places struct {
	byType, byMap typeutil.Map
	byVariable    map[ssa.Value]*Place
	settings      *Place
}

func rootIn(roots *typeutil.Map, t types.Type, root Place) *Place {
	found, ok := roots.At(t).(*Place)
	if !ok {
		found = &root
		roots.Set(t, found)
	}
	return found
}

// anywhere returns the place of whatever a pointer to t, or a slice of t, may lead to.
func (p *Program) anywhere(t types.Type) *Place { return rootIn(&p.byType, t, Place{Type: t}) }

func (p *Program) entries(m types.Type) *Place {
	return rootIn(&p.byMap, m.Underlying(), Place{Type: types.Typ[types.Invalid], name: "a " + syntax.Short(m.Underlying())})
}

func (p *Program) variablePlace(v ssa.Value) *Place {
	if p.byVariable[v] == nil {
		p.byVariable[v] = &Place{Type: syntax.Deref(v.Type()), variable: v}
	}
	return p.byVariable[v]
}

// FieldPlace returns the place of a field of any value of a struct type.
func (p *Program) FieldPlace(t types.Type, field *types.Var) *Place {
	return p.anywhere(t).child(slices.Index(slices.Collect(syntax.Struct(t).Fields()), field))
}

// TypePlace returns the place of any value of a type.
func (p *Program) TypePlace(t types.Type) *Place { return p.anywhere(t) }

func (place *Place) child(step int) *Place {
	if found := place.children[step]; found != nil {
		return found
	}
	child := &Place{Parent: place, step: step, depth: place.depth + 1}
	if step >= 0 {
		child.Field = syntax.Struct(place.Type).Field(step)
		child.Type = child.Field.Type()
	} else {
		child.Type = syntax.Parts(place.Type.Underlying())[0]
	}
	if place.children == nil {
		place.children = map[int]*Place{}
	}
	place.children[step] = child
	return child
}

// At returns the place on the path to this one that is so many steps from the root, or nil.
func (place *Place) At(depth int) *Place {
	for place != nil && place.depth != depth {
		place = place.Parent
	}
	return place
}

// onto returns the place that has this one's path, from another start.
func (place *Place) onto(start *Place) *Place {
	if place.Parent == nil {
		return start
	}
	return place.Parent.onto(start).child(place.step)
}

// String names the place as the game's author would.
func (place *Place) String() string {
	switch {
	case place.Field != nil:
		return place.Parent.String() + "." + place.Field.Name()
	case place.Parent != nil:
		return place.Parent.String()
	case place.name != "":
		return place.name
	}
	switch v := place.variable.(type) {
	case *ssa.Global:
		return v.Name()
	case *ssa.Alloc:
		if !slices.Contains([]string{"complit", "new", "slicelit", "makeslice"}, v.Comment) {
			return v.Comment
		}
	}
	return syntax.Short(place.Type)
}

// Overlap reports whether two places may share memory.
func (p *Program) Overlap(a, b *Place) bool {
	if a.At(0) == b.At(0) && samePath(a, b, 0) {
		return true
	}
	return p.mayLeadInto(b, a) || p.mayLeadInto(a, b)
}

// MayBePartOf reports whether a place may be in some value of a struct type, or around one.
func (p *Program) MayBePartOf(place *Place, t types.Type) bool {
	for at := place; at != nil && at.step != pointee; at = at.Parent {
		if types.Identical(at.Type, t) {
			return true
		}
	}
	return syntax.Holds(place.Type, syntax.Identical(t)) || p.Overlap(place, p.anywhere(t))
}

// typeOf returns the root of a place's type. Equal types have the same one.
func (p *Program) typeOf(place *Place) *Place {
	if place.ofType == nil {
		place.ofType = p.anywhere(place.Type)
		place.ofType.isPunned = p.punned.has(place.Type)
	}
	return place.ofType
}

// samePath reports whether one of the paths begins with the other, once a's first steps are skipped.
func samePath(a, b *Place, skipped int) bool {
	depth := min(a.depth-skipped, b.depth)
	// A pointer is not part of what it leads to.
	for _, longer := range []*Place{a.At(skipped + depth + 1), b.At(depth + 1)} {
		if longer != nil && longer.step == pointee {
			return false
		}
	}
	for a, b = a.At(skipped+depth), b.At(depth); b.Parent != nil; a, b = a.Parent, b.Parent {
		if a.step != b.step {
			return false
		}
	}
	return true
}

// mayLeadInto reports whether the pointer that inner was reached by may point at outer, around it, or into it.
func (p *Program) mayLeadInto(inner, outer *Place) bool {
	root := inner.At(0)
	if root.variable != nil || root.name != "" || outer.At(0).name != "" {
		return false
	}
	is := func(t *Place) bool { return t == root || t.isPunned && p.typeOf(root).isPunned }
	for at := outer; at != nil; at = at.Parent {
		if t := p.typeOf(at); is(t) && (t != root || p.isExposed(at) && samePath(outer, inner, at.depth)) {
			return true
		}
	}
	return slices.ContainsFunc(p.exposedIn(p.typeOf(outer)), is)
}

func (p *Program) isExposed(place *Place) bool {
	switch {
	case place.Field != nil:
		return p.exposed[place.Field.Origin()].IsValid()
	case place.variable != nil:
		return p.escapingVariables[place.variable]
	}
	return place.step != pointee
}

func (p *Program) exposedIn(whole *Place) []*Place {
	if whole.isExplored {
		return whole.exposing
	}
	whole.isExplored = true
	add := func(part *Place) {
		if p.isExposed(part) {
			whole.exposing = append(whole.exposing, p.typeOf(part))
		}
		whole.exposing = append(whole.exposing, p.exposedIn(p.typeOf(part))...)
	}
	switch u := whole.Type.Underlying().(type) {
	case *types.Array:
		add(whole.child(element))
	case *types.Struct:
		for i := range u.NumFields() {
			add(whole.child(i))
		}
	}
	return whole.exposing
}

// maxDepth bounds a path through owned pointers, which may be a list's.
const maxDepth = 8

// locate returns the place that a pointer leads to, and the value that it was worked out from.
func (p *Program) locate(address ssa.Value) (base ssa.Value, place *Place) {
	return p.locateUpTo(address, nil)
}

// locateUpTo takes each of the slots for a root, and not for a part of the array that it is in.
func (p *Program) locateUpTo(address ssa.Value, slots map[ssa.Value]bool) (base ssa.Value, place *Place) {
	switch v := address.(type) {
	case *ssa.FieldAddr:
		base, place = p.locateUpTo(v.X, slots)
		return base, place.child(v.Field)
	case *ssa.IndexAddr:
		if syntax.Is[*types.Pointer](v.X.Type()) && !slots[v] {
			base, place = p.locateUpTo(v.X, slots)
			return base, place.child(element)
		}
	case *ssa.Alloc, *ssa.Global:
		return v, p.variablePlace(v)
	case *ssa.FreeVar:
		if cell := p.captured[v]; cell != nil {
			return v, p.variablePlace(cell)
		}
	case *ssa.Call:
		if argument := p.returnedArgument(v); argument != nil {
			return p.locateUpTo(argument, slots)
		}
	case *ssa.MakeInterface:
		if syntax.Is[*types.Pointer](v.X.Type()) {
			return p.locateUpTo(v.X, slots)
		}
	case *ssa.ChangeInterface:
		return p.locateUpTo(v.X, slots)
	case *ssa.Extract:
		if assertion, ok := v.Tuple.(*ssa.TypeAssert); ok && v.Index == 0 {
			return p.locateUpTo(assertion, slots)
		}
	case *ssa.TypeAssert:
		if base, _ = p.locateUpTo(v.X, slots); types.IsInterface(base.Type()) {
			return base, p.anywhere(syntax.Deref(v.AssertedType))
		}
	case *ssa.UnOp:
		if field, ok := v.X.(*ssa.FieldAddr); ok && p.owned[fieldOf(field)] {
			base, place = p.locateUpTo(field, slots)
			if isFresh := p.isFresh(base); place.depth < maxDepth && !isFresh {
				return base, place.child(pointee)
			}
			// It has to meet the paths through its owner.
			return v, p.anywhere(syntax.Deref(field.X.Type())).child(field.Field).child(pointee)
		}
	}
	return address, p.anywhere(syntax.Deref(address.Type()))
}

// lentTo returns the variables and the parts of other values whose addresses a parameter may be given. Such an
// address does not escape, so the parameter's type does not show that it may lead there.
func (p *Program) lentTo(base ssa.Value) []*Place {
	param, ok := base.(*ssa.Parameter)
	if !ok || !syntax.Is[*types.Pointer](param.Type()) {
		return nil
	}
	if found, known := p.lentPlaces[param]; known {
		return found
	}
	type visit struct {
		param *ssa.Parameter
		path  *Place // from what that points to
	}
	var found []*Place
	first := visit{param, p.anywhere(syntax.Deref(param.Type()))}
	seen, added := map[visit]bool{first: true}, map[*Place]bool{first.path: true}
	for work := []visit{first}; len(work) > 0; work = work[1:] {
		fn, path := work[0].param.Parent(), work[0].path
		for _, site := range p.callers[fn] {
			from, place := p.locate(argumentsOf(site.Common())[slices.Index(fn.Params, work[0].param)])
			if !types.Identical(place.Type, path.At(0).Type) || place.depth+path.depth > 2*maxDepth {
				continue
			}
			if place = path.onto(place); !added[place] {
				added[place], found = true, append(found, place)
			}
			if outer, ok := from.(*ssa.Parameter); ok && syntax.Is[*types.Pointer](outer.Type()) && !seen[visit{outer, place}] {
				seen[visit{outer, place}], work = true, append(work, visit{outer, place})
			}
		}
	}
	p.lentPlaces[param] = found
	return found
}

func fieldOf(address *ssa.FieldAddr) *types.Var {
	return syntax.Struct(address.X.Type()).Field(address.Field).Origin()
}

// IsGames reports whether a place is one of the game's own variables, or has one of its types.
func (p *Program) IsGames(place *Place) bool {
	root := place.At(0)
	if global, ok := root.variable.(*ssa.Global); ok {
		return p.isRead(global.Pkg.Pkg)
	}
	return root.name != "" && root != p.settings || syntax.Spells(root.Type, func(t types.Type) bool {
		named, ok := t.(*types.Named)
		return ok && p.isRead(named.Obj().Pkg()) || syntax.Is[*types.Signature](t) || types.Identical(t, types.Typ[types.String])
	})
}
