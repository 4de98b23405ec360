package effects

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/syntax"
)

type libraries struct {
	libraryCalls map[ssa.CallInstruction][]*libraryCall
	// pools holds what each domain has kept, which any later call into it may touch or call.
	pools [domains]unit
	// lent holds the types of the values that a library may hand back.
	lent typeSet
	// madeFuncs holds the types of function that libraries make, and moltFuncs those that molt does.
	madeFuncs, moltFuncs typeSet
	inspected            typeutil.Map // a type that a library looks inside, to an Inspection
	// passesMoltFunc is set if another library may be given a function that molt has made.
	passesMoltFunc bool
	reflections
	components
	protocols map[string]bool
	reaches   map[reachKey]*reach

	lentMethods map[lentKey][]*ssa.Function
	computing   map[*types.Func]bool
}

// A lentKey is a method, and the root of the interface type that it is called on.
type lentKey struct {
	method *types.Func
	on     *Place
}

// A libraryCall is one call of a function whose body is not read.
type libraryCall struct {
	facts
	name  string
	home  domain
	keeps bool
	// copies is set for the engine, which keeps no pointer that it is given but in an interface.
	copies bool
	unit   // all that it does, but for touching the direct targets of its arguments
}

func (p *Program) lendToLibraries() {
	p.libraryCalls, p.protocols, p.reaches = map[ssa.CallInstruction][]*libraryCall{}, p.protocolMethods(), map[reachKey]*reach{}
	p.lentMethods, p.computing = map[lentKey][]*ssa.Function{}, map[*types.Func]bool{}
	p.findReflection()
	p.lendComponents()
	p.pools[standard].link(edge{to: &p.pools[printable]})
	p.pools[standard].link(edge{to: &p.pools[logging]})
	var unresolved []ssa.CallInstruction
	p.eachCall(func(site ssa.CallInstruction) {
		call := site.Common()
		for _, target := range p.targets[site] {
			if fn, ok := target.Object().(*types.Func); ok && target.Blocks == nil && !p.isRead(fn.Pkg()) {
				p.addLibraryCall(site, fn, p.factsAbout(fn))
				for _, t := range target.TypeArgs() { // as in reflect.TypeFor
					if syntax.PathOf(fn) == "reflect" {
						p.reflect(p.libraryCalls[site][0], site, t)
					}
				}
			}
		}
		if _, isBuiltin := call.Value.(*ssa.Builtin); call.StaticCallee() == nil && !isBuiltin {
			unresolved = append(unresolved, site)
		}
		// Another build's version of a function may do with its arguments what a library would.
		if callee := call.StaticCallee(); callee != nil && callee.Object() != nil && p.redeclaredBy(callee.Object()) != nil {
			p.addLibraryCall(site, callee.Object().(*types.Func), facts{})
		}
	})
	p.eachCall(func(site ssa.CallInstruction) {
		p.passesMoltFunc = p.passesMoltFunc || slices.ContainsFunc(p.libraryCalls[site], func(c *libraryCall) bool { return c.home != library && c.home != tracking }) &&
			slices.ContainsFunc(site.Common().Args, func(v ssa.Value) bool { return functionIn(v) == nil && p.moltFuncs.has(v.Type().Underlying()) })
	})
	for _, site := range unresolved {
		switch call := site.Common(); {
		case call.IsInvoke() && (!p.isRead(call.Method.Pkg()) || len(p.targets[site]) == 0 && call.Method.Exported() && p.protocols[call.Method.Name()]):
			f := factsOf(call.Method)
			f.pure, f.borrows = false, true
			p.addLibraryCall(site, call.Method, f)
		case !call.IsInvoke() && isIteratorOfList(call.Value):
			p.addLibraryCall(site, types.NewFunc(token.NoPos, nil, "a loop over entities", call.Signature()), facts{borrows: true})
		case !call.IsInvoke() && p.madeFuncs.has(call.Signature()):
			c := p.addLibraryCall(site, types.NewFunc(token.NoPos, nil, "a function that a library has made", call.Signature()), facts{borrows: true, synchronises: true})
			c.callBlind(&p.pools[standard], site.Pos())
			if p.moltFuncs.has(call.Signature()) || p.passesMoltFunc {
				c.callBlind(&p.pools[library], site.Pos())
				c.callBlind(&p.pools[tracking], site.Pos())
			}
			if p.makesFuncs {
				c.callBlind(&p.pools[reflection], site.Pos())
			}
		}
	}
}

func isIteratorOfList(v ssa.Value) bool {
	call, ok := v.(*ssa.Call)
	return ok && callsOneOf(call.Common(), entityContainers)
}

// isRead reports whether a package's bodies are analysed.
func (p *Program) isRead(pkg *types.Package) bool {
	if pkg == nil {
		return false
	}
	created := p.ssa.Package(pkg)
	return created != nil && created.Func("init") != nil && created.Func("init").Blocks != nil
}

// protocolMethods returns the names by which a library that is not read could call a method.
func (p *Program) protocolMethods() map[string]bool {
	names := map[string]bool{"Error": true, "Unwrap": true, "Is": true, "As": true, "Timeout": true}
	for _, pkg := range p.ssa.AllPackages() {
		if p.isRead(pkg.Pkg) || domainOf(pkg.Pkg.Path()) != standard {
			continue
		}
		for _, member := range pkg.Members {
			if t, ok := member.(*ssa.Type); ok && types.IsInterface(t.Type()) {
				for method := range t.Type().Underlying().(*types.Interface).Methods() {
					names[method.Name()] = true
				}
			}
		}
	}
	return names
}

// printMethods are the only ones that fmt and its like call on what they format.
var printMethods = []string{"String", "GoString", "Error", "Format", "MarshalJSON", "MarshalText", "IsZero"}

func (p *Program) addLibraryCall(site ssa.CallInstruction, fn *types.Func, f facts) *libraryCall {
	c := &libraryCall{facts: f, name: displayName(fn), home: domainOf(syntax.PathOf(fn))}
	p.libraryCalls[site] = append(p.libraryCalls[site], c)
	if syntax.PathOf(fn) == "reflect" {
		p.addReflection(c, site, fn)
		return c
	}
	if listed(trackers, qualifiedName(fn)) {
		c.home = tracking
	}
	home, results := c.home, site.Common().Signature().Results()
	c.copies = home == engine
	c.keeps = !f.borrows || slices.ContainsFunc(syntax.Parts(results), func(t types.Type) bool { return p.mayWrap(t, f) })
	switch {
	case home == tracking, listed(entityContainers, qualifiedName(fn)):
		c.callBlind(&p.pools[library], site.Pos())
	case home == library && !f.pure:
		c.callBlind(&p.pools[library], site.Pos())
		c.callBlind(&p.pools[tracking], site.Pos())
	case !f.borrows && !f.pure || home == logging:
		c.callBlind(&p.pools[home], site.Pos())
	}
	declared := syntax.Parameters(fn.Origin())
	for i, argument := range argumentsOf(site.Common()) {
		parameter := declared[min(i, len(declared)-1)].Type()
		p.sources(argument, map[ssa.Value]bool{}, func(v ssa.Value) { p.lend(c, site, fn, parameter, v) })
	}
	for result := range results.Variables() {
		syntax.Spells(result.Type().Underlying(), func(t types.Type) bool {
			return syntax.Is[*types.Signature](t) && p.madeFuncs.add(t.Underlying()) && false
		})
		if home == library && syntax.Is[*types.Signature](result.Type()) {
			p.moltFuncs.add(result.Type().Underlying())
		}
		// A result such as a buffer's bytes may be memory that the library goes on using.
		if !f.borrows && home == standard || syntax.PathOf(fn) == "bytes" {
			p.pools[standard].touch(p.reachOf(result.Type(), false, false).memory, true, site.Pos())
		}
	}
	return c
}

// mayWrap reports whether a result of a call that otherwise borrows may hold its arguments.
func (p *Program) mayWrap(t types.Type, f facts) bool {
	if f.shallow {
		return syntax.Is[*types.Signature](t) || syntax.IsNamed(t, "sort", "Interface")
	}
	isError := types.Identical(t, types.Universe.Lookup("error").Type())
	return !isError && !syntax.IsPlain(t) && !syntax.Is[*types.Slice](t)
}

// lend notes what a call may do with one value.
func (p *Program) lend(c *libraryCall, site ssa.CallInstruction, fn *types.Func, parameter types.Type, v ssa.Value) {
	home := c.home
	if slice, ok := parameter.(*types.Slice); ok && fn.Signature().Variadic() && !syntax.Is[*types.Slice](v.Type()) {
		parameter = slice.Elem()
	}
	_, isGeneric := types.Unalias(parameter).(*types.TypeParam)
	isAny := isEmptyInterface(parameter) && !isGeneric || isSliceOfAny(parameter)
	var r *reach
	switch closure := functionIn(v); {
	case fn.Name() == "Error" && site.Common().IsInvoke(): // a library's own error, around those that it wraps
		r = &reach{isPrinted: true, domains: []domain{printable}}
	case closure != nil && syntax.Is[*types.Signature](parameter):
		r = &reach{functions: []*ssa.Function{closure}}
	case c.shallow && !syntax.Is[*types.Signature](v.Type()) && (isAny || isGeneric || !types.IsInterface(parameter)):
		r = p.elementsOf(v.Type(), c.keeps)
	case isAny && printsOnlyTypes(site.Common(), fn):
		r = &reach{}
	case isAny && c.readOnly && listed(formatters, qualifiedName(fn)):
		r = p.printed(v.Type())
		p.inspect(r, Inspection{Pos: site.Pos(), Callee: c.name})
	case types.IsInterface(parameter) && !isAny && !isGeneric && home != reflection:
		r = p.methodsOf(v.Type(), parameter)
	default:
		r = p.reachOf(v.Type(), home == reflection, true)
		if isAny && !listed(holders, qualifiedName(fn)) && !c.shallow || home == reflection {
			p.inspect(r, Inspection{site.Pos(), c.name, listed(encoders, qualifiedName(fn))})
		}
	}
	// The engine calls the game's own methods only from the call that starts it.
	p.give(c, site, r, home, c.keeps && !syntax.IsNamed(parameter, load.Ebitengine, "Game"))
	if syntax.PathOf(fn) == "fmt" && fn.Name() == "Errorf" { // the error may wrap it
		p.pools[printable].callAll(p, r.functions, site.Pos())
	}
}

func (p *Program) give(c *libraryCall, site ssa.CallInstruction, r *reach, home domain, keeps bool) {
	functions := r.functions
	if c.readOnly && !c.shallow && r.types != nil {
		functions = onlyPrintMethods(functions)
	}
	c.touch(r.memory, !c.readOnly, site.Pos())
	c.callAll(p, functions, site.Pos())
	for _, d := range r.domains {
		if r.isPrinted {
			c.callBlind(&p.pools[printable], site.Pos())
		} else if !c.pure {
			c.callBlind(&p.pools[d], site.Pos())
		}
	}
	if !r.given && !c.readOnly || c.shallow {
		r.given = true
		for _, t := range r.lent {
			p.lent.add(t)
		}
	}
	if keeps && !r.kept[home] {
		r.kept[home] = true
		p.pools[home].callAll(p, functions, site.Pos())
		p.pools[printable].callAll(p, onlyPrintMethods(functions), site.Pos())
		for _, d := range r.domains {
			p.pools[home].callBlind(&p.pools[d], site.Pos())
		}
		if home != engine { // it copies what it is given, or only reads it
			p.pools[home].touch(r.memory, true, site.Pos())
		}
	}
}

func onlyPrintMethods(functions []*ssa.Function) []*ssa.Function {
	return slices.DeleteFunc(slices.Clone(functions), func(fn *ssa.Function) bool { return !slices.Contains(printMethods, fn.Name()) })
}

func functionIn(v ssa.Value) *ssa.Function {
	switch v := v.(type) {
	case *ssa.Function:
		return v
	case *ssa.MakeClosure:
		return v.Fn.(*ssa.Function)
	case *ssa.ChangeType:
		return functionIn(v.X)
	}
	return nil
}

// lentTargets returns what a dynamic call may run that came back from a library.
func (p *Program) lentTargets(call *ssa.CallCommon) (targets []*ssa.Function) {
	if _, isBuiltin := call.Value.(*ssa.Builtin); isBuiltin || call.StaticCallee() != nil {
		return nil
	}
	if !call.IsInvoke() {
		if p.lent.has(call.Signature()) {
			return p.functionsOfType(call.Signature())
		}
		return nil
	}
	key := lentKey{call.Method, p.anywhere(call.Value.Type())}
	if known, ok := p.lentMethods[key]; ok {
		return known
	}
	defer func() { p.lentMethods[key] = targets }()
	for _, t := range p.lent.list {
		if selection := p.ssa.MethodSets.MethodSet(t).Lookup(call.Method.Pkg(), call.Method.Name()); selection != nil &&
			!types.IsInterface(t) && types.Implements(t, call.Value.Type().Underlying().(*types.Interface)) {
			if method := p.ssa.MethodValue(selection); method != nil && method.Blocks != nil {
				targets = append(targets, method)
			}
		}
	}
	return targets
}

// displayName returns a function as a message names it: rand.Intn, or Image.Fill.
func displayName(fn *types.Func) string {
	if recv := fn.Signature().Recv(); recv != nil {
		return syntax.Short(syntax.Deref(recv.Type())) + "." + fn.Name()
	}
	if fn.Pkg() == nil {
		return fn.Name()
	}
	return fn.Pkg().Name() + "." + fn.Name()
}
