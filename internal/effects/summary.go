package effects

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/syntax"
)

// summarise reads each function, and reads its callers again when it turns out to touch more of its parameters.
func (p *Program) summarise() {
	queued := map[*ssa.Function]bool{}
	work := slices.Clone(p.funcs)
	slices.Reverse(work)
	for _, fn := range work {
		queued[fn] = true
	}
	for ; len(work) > 0; work = work[1:] {
		fn := work[0]
		u := p.units[fn]
		queued[fn] = false
		before := len(u.rooted)
		r := reader{Program: p, unit: u, note: func(base ssa.Value, a Access) {
			if param, ok := base.(*ssa.Parameter); ok && a.Array == nil {
				u.note(slices.Index(fn.Params, param), a)
			} else if base == nil || !p.isFresh(base) {
				u.note(-1, a)
			}
		}}
		for instr := range instructions(fn) {
			r.read(instr, positionOf(instr))
		}
		for _, site := range p.callers[fn] {
			if caller := site.Parent(); len(u.rooted) > before && !queued[caller] {
				queued[caller], work = true, append(work, caller)
			}
		}
	}
	p.findCallers()
}

// A reader adds the effects of instructions to a unit, but gives their accesses to note.
type reader struct {
	*Program
	*unit
	note func(base ssa.Value, a Access)
	// slots holds the addresses of a scope's element.
	slots map[ssa.Value]bool
}

func (r reader) read(instr ssa.Instruction, pos token.Pos) {
	pos = firstValid(pos, instr.Parent().Pos())
	switch v := instr.(type) {
	case *ssa.UnOp:
		switch v.Op {
		case token.MUL:
			r.access(v.X, nil, Access{Pos: pos})
		case token.ARROW:
			r.synchronise(Cause{pos, "receives from a channel"})
		}
	case *ssa.Store:
		grown, ok := v.Val.(*ssa.Call)
		r.access(v.Addr, nil, Access{Write: true, Appends: ok && isAppend(grown) && extendsField(grown), Pos: pos})
	case *ssa.MapUpdate:
		r.contents(v.Map, Access{Write: true, Pos: pos})
	case *ssa.Lookup:
		r.contents(v.X, Access{Pos: pos})
	case *ssa.Range:
		r.contents(v.X, Access{Pos: pos})
		if syntax.Is[*types.Map](v.X.Type()) {
			r.ordered.set(Cause{pos, "ranges over a map"})
		}
	case *ssa.Convert:
		r.contents(v.X, Access{Pos: pos})
		if basic, ok := v.X.Type().Underlying().(*types.Basic); ok && basic.Kind() == types.UnsafePointer && r.PackageAt(pos) != nil {
			r.unknown.set(Cause{pos, "uses package unsafe"})
		}
	case *ssa.Send, *ssa.Select:
		r.synchronise(Cause{pos, "uses a channel"})
	case *ssa.Panic:
		r.mayPanic = true
	case *ssa.IndexAddr, *ssa.Index, *ssa.Slice, *ssa.TypeAssert, *ssa.MakeSlice:
		r.mayPanic = true
	case *ssa.BinOp:
		_, isConstant := v.Y.(*ssa.Const)
		if basic, ok := v.Type().Underlying().(*types.Basic); ok && basic.Info()&types.IsInteger != 0 && !isConstant {
			r.mayPanic = r.mayPanic || slices.Contains([]token.Token{token.QUO, token.REM, token.SHL, token.SHR}, v.Op)
		}
	case ssa.CallInstruction:
		r.call(v, pos)
	}
}

func (r reader) synchronise(c Cause) {
	r.ordered.set(c)
	r.synchronises.set(c)
}

// access notes an access to what a pointer leads to, or to a path from there.
func (r reader) access(address ssa.Value, path *Place, a Access) {
	base, place := r.locateUpTo(address, r.slots)
	switch {
	case path == nil:
		a.Place = place
	case types.Identical(path.At(0).Type, place.Type) && place.depth+path.depth <= 2*maxDepth:
		a.Place = path.onto(place)
	default: // the argument is an interface
		a.Place = path
	}
	if slot, ok := base.(*ssa.IndexAddr); ok && isSlice(slot.X) {
		a.Array = r.arrays.of(slot.X)
	}
	if _, isLoaded := base.(*ssa.UnOp); isLoaded {
		r.mayPanic = true
	}
	r.note(base, a)
}

// contents notes an access to the elements of a slice or a map.
func (r reader) contents(container ssa.Value, a Access) {
	switch t := container.Type().Underlying().(type) {
	case *types.Slice:
		a.Place, a.Array = r.anywhere(t.Elem()), r.arrays.of(container)
	case *types.Map:
		a.Place = r.entries(t)
	default:
		return
	}
	if _, isParameter := container.(*ssa.Parameter); isParameter {
		container = nil
	}
	r.note(container, a)
}

func (r reader) call(site ssa.CallInstruction, pos token.Pos) {
	call := site.Common()
	if b, ok := call.Value.(*ssa.Builtin); ok {
		r.builtin(site, b.Name(), pos)
		return
	}
	var started token.Pos
	if _, isGo := site.(*ssa.Go); isGo {
		started = pos
		r.synchronise(Cause{pos, "starts a goroutine"})
	}
	arguments := argumentsOf(call)
	for _, target := range r.targets[site] {
		to := r.units[target]
		if to == nil {
			if target.Object() != nil && r.isRead(target.Object().Pkg()) && r.Own(target.Object().Pkg()) != nil {
				r.unknown.set(Cause{pos, "calls " + target.Name() + ", whose body molt cannot read"})
			} else if len(r.libraryCalls[site]) == 0 && target.Name() != "init" {
				r.assembly(target, arguments, pos)
			}
			continue
		}
		r.link(edge{to: to, blind: started.IsValid(), started: started})
		for i := 0; i < len(to.rooted); i++ {
			r.access(arguments[to.rooted[i].parameter], to.rooted[i].Place, Access{Write: to.rooted[i].Write, Appends: to.rooted[i].Appends, Pos: to.rooted[i].Pos})
		}
	}
	for _, c := range r.libraryCalls[site] {
		r.link(edge{to: &c.unit, started: started})
		r.library(c, arguments, pos)
	}
	for _, file := range r.otherTargets(site) {
		r.link(edge{to: r.otherUnits[file], started: started})
	}
}

// assembly stands for a library's function that has no body in Go.
func (r reader) assembly(target *ssa.Function, arguments []ssa.Value, pos token.Pos) {
	r.ordered.set(Cause{pos, "calls " + target.Name()})
	for _, argument := range arguments {
		r.touch(r.reachOf(argument.Type(), false, false).memory, true, pos)
	}
}

func (r reader) library(c *libraryCall, arguments []ssa.Value, pos token.Pos) {
	cause := Cause{pos, "calls " + c.name}
	if !c.pure {
		r.ordered.set(cause)
	}
	if c.facts.synchronises {
		r.synchronise(cause)
	}
	r.visible, r.draws = r.visible || c.facts.visible, r.draws || c.facts.draws
	if c.facts.exits {
		r.exits.set(cause)
	}
	if c.getter || c.setter {
		r.note(nil, Access{Place: r.settings, Write: c.setter, Pos: pos})
	}
	for _, argument := range arguments {
		if boxed, ok := argument.(*ssa.MakeInterface); ok {
			if syntax.Is[*types.Pointer](boxed.X.Type()) && isTracked(boxed) {
				r.track(boxed.X, pos)
			}
			if argument = boxed.X; !syntax.Is[*types.Slice](argument.Type()) {
				continue
			}
		}
		a := Access{Write: !c.readOnly, Pos: pos}
		switch {
		case !c.shallow:
		case !syntax.Is[*types.Pointer](argument.Type()):
			r.contents(argument, a)
		case !syntax.IsNamed(syntax.Deref(argument.Type()), load.Ebitengine, "Image"): // its bounds never change
			r.access(argument, nil, a)
		}
	}
}

// track lets this call, and later ones into molt, change a container that a world has been given.
func (r reader) track(address ssa.Value, pos token.Pos) {
	base, place := r.locate(address)
	places := []*Place{place}
	for _, lent := range r.lentTo(base) {
		places = append(places, place.onto(lent))
	}
	r.touch(places, true, pos)
	r.pools[tracking].touch(places, true, pos)
	for _, place := range places {
		if place.Field != nil {
			r.tracked[place.Field.Origin()] = pos
		}
	}
}

func (r reader) builtin(site ssa.CallInstruction, name string, pos token.Pos) {
	arguments := site.Common().Args
	read, write := Access{Pos: pos}, Access{Write: true, Pos: pos}
	switch name {
	case "append":
		write.Appends = extendsField(site)
		r.contents(arguments[0], read)
		r.contents(arguments[0], write)
		r.contents(arguments[1], read)
	case "copy":
		r.contents(arguments[0], write)
		r.contents(arguments[1], read)
	case "delete", "clear":
		r.contents(arguments[0], write)
	case "len":
		if syntax.Is[*types.Map](arguments[0].Type()) {
			r.contents(arguments[0], read)
		} else if syntax.Is[*types.Chan](arguments[0].Type()) {
			r.synchronise(Cause{pos, "uses a channel"})
		}
	case "close":
		r.synchronise(Cause{pos, "closes a channel"})
	case "print", "println":
		r.visible = true
		r.ordered.set(Cause{pos, "prints"})
	case "recover":
		r.recovers = true
		r.ordered.set(Cause{pos, "recovers"})
	}
}

func isAppend(call *ssa.Call) bool { return isBuiltin(call, "append") }

func isBuiltin(call *ssa.Call, name string) bool {
	b, ok := call.Call.Value.(*ssa.Builtin)
	return ok && b.Name() == name
}

// extendsField reports whether an append is x = append(x, ...), for a field or a variable x.
func extendsField(site ssa.CallInstruction) bool {
	loaded, ok := site.Common().Args[0].(*ssa.UnOp)
	return ok && site.Value() != nil && slices.ContainsFunc(*site.Value().Referrers(), func(use ssa.Instruction) bool {
		store, ok := use.(*ssa.Store)
		return ok && sameAddress(store.Addr, loaded.X)
	})
}

// sameAddress reports whether two addresses are spelt alike.
func sameAddress(a, b ssa.Value) bool {
	switch x := a.(type) {
	case *ssa.FieldAddr:
		y, ok := b.(*ssa.FieldAddr)
		return ok && x.Field == y.Field && sameAddress(x.X, y.X)
	case *ssa.UnOp:
		y, ok := b.(*ssa.UnOp)
		return ok && sameAddress(x.X, y.X)
	}
	return a == b
}
