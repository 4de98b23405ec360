package full

import (
	"go/ast"
	"go/types"
	"math/bits"
	"slices"

	"github.com/molt/molt/internal/port/index"
)

// variable is a local variable, parameter or receiver that holds an object. It turns into one variable
// for each part of the object that it needs.
type variable struct {
	*types.Var // nil for the element of a loop that has no name for it
	// scope is the statement that declares it, its loop, or its function.
	scope    ast.Node
	loop     *loop
	form     variableForm
	needs    parts
	mayBeNil bool

	names  map[parts]string
	entity string
}

type variableForm uint8

const (
	borrowed variableForm = iota // pointers into the columns, good until the next structural change
	handle                       // an entity, looked up at each use
	owned                        // the values of a new object, which was a pointer
	copied                       // the values of an object, as they were before
)

func (p *porter) variableOf(v *types.Var) *variable {
	if i := slices.IndexFunc(p.variables, func(known *variable) bool { return known.Var == v }); i >= 0 {
		return p.variables[i]
	}
	found := &variable{Var: v}
	if id := p.identOf(v); v.Kind() == types.LocalVar && id != nil {
		found.scope = p.Parent(id)
	} else if i := slices.IndexFunc(p.Funcs, func(fn *index.Func) bool { return fn.Object != nil && index.Within(fn.Node, v.Pos()) }); i >= 0 {
		found.scope = p.Funcs[i].Node
	}
	switch {
	case !p.isPointer(v.Type()):
		found.form = copied
	case p.takesOver(v) && p.Stable(v), p.startsNew(v) && p.Stable(v):
		found.form = owned
	case !p.Stable(v) || p.StartsZero(v):
		found.form, found.mayBeNil = handle, true
	}
	if p.Captured(v) && found.form != copied && !p.onlyPredicatesCapture(v) {
		p.refuse(v.Pos(), "copy the fields that the function needs", "a function literal keeps %s, which may be used after its object has moved", v.Name())
	}
	p.variables = append(p.variables, found)
	return found
}

// onlyPredicatesCapture reports whether the function literals that use v all become loops.
func (p *porter) onlyPredicatesCapture(v *types.Var) bool {
	return !slices.ContainsFunc(p.Mentions(v), func(id *ast.Ident) bool {
		fn := p.Enclosing(id).Node
		return !index.Within(fn, v.Pos()) && !slices.ContainsFunc(p.loops, func(l *loop) bool { return l.predicate == fn })
	})
}

func (v *variable) isReceiver() bool { return v.Var != nil && v.Kind() == types.RecvVar }

func (v *variable) label() string {
	if v.Var == nil {
		return "the loop's element"
	}
	return v.Name()
}

// chooseVariableForms lets a variable hold an entity where pointers would not do, and finds what each needs.
func (p *porter) chooseVariableForms() {
	for _, v := range p.variables {
		if v.form == borrowed && !v.isReceiver() && !p.isLent(v) && p.staleUse(v, p.likely) != nil {
			v.form = handle
		}
	}
	for changed := true; changed; {
		changed = false
		for _, u := range p.uses {
			if to := u.into; to != nil && to.form == borrowed && !to.isReceiver() && u.isNilable() {
				to.form, to.mayBeNil, changed = handle, true, true
			} else if to != nil && to.form == handle && !to.mayBeNil && u.isNilable() {
				to.mayBeNil, changed = true, true
			}
		}
	}
	p.spreadNeeds()
	for _, u := range p.uses {
		if to := u.into; to != nil && to.form == borrowed && to.Kind() == types.LocalVar && p.repeatsCalls(u) {
			to.form = handle
		}
	}
	p.spreadNeeds()
	for _, u := range p.uses {
		p.checkUse(u)
	}
}

// isLent reports whether v may point to an object that is in no container, and so has no entity.
func (p *porter) isLent(v *variable, seen ...*variable) bool {
	return !slices.Contains(seen, v) && slices.ContainsFunc(p.uses, func(u *use) bool {
		return u.into == v && (u.isLoose() || u.kind == variableObject && p.isLent(u.variable, append(slices.Clip(seen), v)...))
	})
}

func (u *use) wants() parts {
	if u.into != nil {
		return u.into.needs
	}
	return u.needs
}

func (p *porter) spreadNeeds() {
	for _, v := range p.variables {
		if v.form == handle {
			v.needs = theEntity
		}
	}
	for changed := true; changed; {
		changed = false
		need := func(v *variable, more parts) {
			if v.form != handle && more&^v.needs != 0 {
				v.needs, changed = v.needs|more, true
			}
		}
		for _, u := range p.uses {
			if u.kind == variableObject {
				need(u.variable, u.wants())
			}
		}
		if changed {
			continue
		}
		// A variable that needs no component still has to be something, unless it is a loop's.
		for _, v := range p.variables {
			tested := slices.ContainsFunc(p.uses, func(u *use) bool { return u.variable == v && u.into == nil && u.needs == 0 })
			if v.needs&^theEntity == 0 && (v.isReceiver() || tested || v.needs == 0 && v.loop == nil) {
				need(v, p.components[0].bit)
			}
		}
	}
}

// repeatsCalls reports whether a use would evaluate a call once for each part that it takes.
func (p *porter) repeatsCalls(u *use) bool {
	return u.kind == entityObject && u.key != nil && p.hasCalls(u.key) && bits.OnesCount64(uint64(u.wants())) > 1
}

func (p *porter) checkUse(u *use) {
	name := p.name()
	switch {
	case u.isLoose() && u.wants()&theEntity != 0, u.kind == newObject && u.into == nil && u.needs == 0:
		p.refuse(u.pos, "add the "+name+" to its container first, and point to the element", "a pointer to this %s is kept or compared, and it is in no container", name)
	case u.kind == variableObject && u.variable.loop != nil && u.isCopy && u.variable.form == handle && u.variable.Var != nil && !p.isPointer(u.variable.Type()):
		p.refuse(u.pos, "range over the indices", "this copy of an element is used after a structural change")
	case p.repeatsCalls(u):
		p.refuse(u.pos, "put the "+name+" in a variable first", "finding this %s makes a call, which would be made once for each component", name)
	case u.into != nil && u.into.isReceiver() && u.isNilable() && p.isPointer(u.into.Type()) && !p.isGuarded(u):
		p.refuse(u.pos, "test it for nil just before the call", "a method is called on %s that may be nil", article(name))
	case u.into != nil && u.into.isReceiver() && u.into.form == handle:
		p.refuse(u.into.Pos(), "use a second variable", "the receiver is given another %s", name)
	case u.kind == newObject && u.into != nil && u.into.needs != p.all():
		// All of it has to be evaluated, and what is not needed goes to a blank.
		if u.into.form == borrowed && u.call != nil {
			p.refuse(u.pos, "put the new "+name+" in a variable first", "a new %s is passed to a function that only looks at it", name)
		}
		p.padNeeds(u.into)
	}
}

// padNeeds makes a variable take every component, with blank names for those that it does not use.
func (p *porter) padNeeds(v *variable) {
	if v.Kind() != types.LocalVar {
		v.needs |= p.all()
		p.spreadNeeds()
		return
	}
	v.names = map[parts]string{}
	for _, c := range p.among(p.all() &^ v.needs) {
		v.names[c.bit] = "_"
	}
	v.needs |= p.all()
}

// primary returns the component that keeps a variable's name.
func (p *porter) primary(v *variable) *component {
	used := slices.DeleteFunc(p.among(v.needs), func(c *component) bool { return v.names[c.bit] == "_" })
	if rest := p.rest(); len(used) == 0 || slices.Contains(used, rest) {
		return rest
	}
	return used[0]
}
