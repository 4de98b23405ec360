package effects

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/molt/molt/internal/syntax"
)

// reflections says how far the program's use of package reflect goes. A reflect.Value cannot be followed, so
// whatever one call can do, it may do to any value that another was given.
type reflections struct {
	seesFields, callsByName, makesFuncs bool
	// makes is a call that makes values, and reflectedTypes holds the types that it may make.
	makes          token.Pos
	reflectedTypes typeSet
}

func (p *Program) findReflection() {
	p.eachCall(func(site ssa.CallInstruction) {
		fn := site.Common().Method
		if callee := site.Common().StaticCallee(); callee != nil {
			fn, _ = callee.Object().(*types.Func)
		}
		if fn == nil || domainOf(syntax.PathOf(fn)) != reflection || fn.Name() == "init" {
			return
		}
		p.seesFields = p.seesFields || !listed(mildReflection, qualifiedName(fn))
		p.callsByName = p.callsByName || syntax.PathOf(fn) != "reflect" || strings.HasPrefix(fn.Name(), "Method")
		p.makesFuncs = p.makesFuncs || fn.Name() == "MakeFunc" || fn.Name() == "Swapper" || syntax.PathOf(fn) == "reflect" && strings.HasPrefix(fn.Name(), "Method") && p.PackageAt(site.Pos()) != nil
		if fn.Name() == "New" {
			p.makes = site.Pos()
		}
	})
}

func (p *Program) addReflection(c *libraryCall, site ssa.CallInstruction, fn *types.Func) {
	if c.keeps = p.seesFields; fn.Name() == "TypeOf" && isOnlyCompared(site.Value()) {
		c.pure, c.keeps = true, false
		return
	}
	switch name := qualifiedName(fn); {
	case listed(activeReflection, name):
		c.callBlind(&p.pools[reflection], site.Pos())
	case !listed(mildReflection, name) && !strings.HasPrefix(name, "reflect.Type."):
		c.callBlind(&p.pools[reflected], site.Pos())
	}
	for _, argument := range site.Common().Args {
		p.sources(argument, map[ssa.Value]bool{}, func(v ssa.Value) { p.reflect(c, site, v.Type()) })
	}
}

// isOnlyCompared reports whether a reflect.Type is used for nothing but its identity and its name.
func isOnlyCompared(t *ssa.Call) bool {
	return t != nil && !slices.ContainsFunc(*t.Referrers(), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.DebugRef, *ssa.BinOp:
			return false
		case *ssa.Call:
			return use.Call.Value != t || !slices.Contains([]string{"String", "Name", "Kind"}, use.Call.Method.Name())
		}
		return true
	})
}

// reflect notes that a call is given a value of a type.
func (p *Program) reflect(c *libraryCall, site ssa.CallInstruction, t types.Type) {
	for _, dynamic := range p.concrete(t) {
		p.reflectedTypes.add(syntax.Deref(dynamic))
		p.lent.add(dynamic)
		p.lent.add(types.NewPointer(syntax.Deref(dynamic)))
	}
	if !p.seesFields {
		return
	}
	r := p.reachOf(t, p.callsByName, true)
	if r.kept[reflected] {
		return
	}
	p.inspect(r, Inspection{Pos: site.Pos(), Callee: c.name})
	if c.name != "reflect.TypeOf" { // which has no way back to the value
		r.kept[reflected] = true
		p.give(&libraryCall{}, site, r, reflection, true)
		p.pools[reflected].touch(r.memory, false, site.Pos())
	}
}

// MadeByReflection returns a call that may make a zero value of a struct.
func (p *Program) MadeByReflection(t types.Type) token.Pos {
	if p.reflectedTypes.has(t) {
		return p.makes
	}
	return token.NoPos
}
