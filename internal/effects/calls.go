package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/callgraph/vta"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/molt/molt/internal/syntax"
)

type calls struct {
	targets map[ssa.CallInstruction][]*ssa.Function
	callers map[*ssa.Function][]ssa.CallInstruction
	// boxed holds the types that go into any interface.
	boxed typeSet
	// loose has, for each empty interface type, the *typeSet of what goes into it: types, and other interfaces.
	loose typeutil.Map
	// asValues holds the functions that are used other than by calling them.
	asValues    map[*ssa.Function]bool
	bySignature typeutil.Map // to []*ssa.Function, of those
	dynamic     typeutil.Map // an interface to the []types.Type that it may hold
	// stores holds what is stored in each field of an interface type, unless hiddenStores has the field.
	stores       map[*types.Var][]ssa.Value
	hiddenStores map[*types.Var]bool
	loads        map[*types.Var][]ssa.Value
	beingAsked   map[*ssa.Function]bool
	flows        map[*types.Named]*Flow
	// interfaceMethods holds the name of every method that some interface has.
	interfaceMethods map[string]bool
}

// A typeSet keeps the order in which its types were added, so that reports repeat.
type typeSet struct {
	seen typeutil.Map
	list []types.Type
}

func (s *typeSet) add(t types.Type) bool {
	isNew := s.seen.Set(t, true) == nil
	if isNew {
		s.list = append(s.list, t)
	}
	return isNew
}

func (s *typeSet) has(t types.Type) bool { return s.seen.At(t) != nil }

// resolveCalls finds the targets of each call. VTA follows values through the code that has bodies. What goes
// into any other may come back out anywhere, so it is a target of every call that it fits.
func (p *Program) resolveCalls() {
	p.targets, p.callers, p.asValues = map[ssa.CallInstruction][]*ssa.Function{}, map[*ssa.Function][]ssa.CallInstruction{}, map[*ssa.Function]bool{}
	p.stores, p.hiddenStores = map[*types.Var][]ssa.Value{}, map[*types.Var]bool{}
	p.beingAsked = map[*ssa.Function]bool{}
	p.loads, p.flows = map[*types.Var][]ssa.Value{}, map[*types.Named]*Flow{}
	all := map[*ssa.Function]bool{}
	for _, fn := range p.funcs {
		all[fn] = true
		p.noteValues(fn)
	}
	for _, node := range vta.CallGraph(all, nil).Nodes {
		for _, edge := range node.Out {
			p.targets[edge.Site] = append(p.targets[edge.Site], edge.Callee.Func)
		}
	}
	p.eachCall(func(site ssa.CallInstruction) {
		if callee := site.Common().StaticCallee(); callee != nil {
			p.targets[site] = []*ssa.Function{callee}
		}
		slices.SortFunc(p.targets[site], func(a, b *ssa.Function) int { return strings.Compare(a.String(), b.String()) })
		for _, target := range p.targets[site] {
			p.callers[target] = append(p.callers[target], site)
		}
	})
	p.lendToLibraries()
	p.eachCall(func(site ssa.CallInstruction) {
		for _, target := range p.lentTargets(site.Common()) {
			if !slices.Contains(p.targets[site], target) {
				p.targets[site], p.callers[target] = append(p.targets[site], target), append(p.callers[target], site)
			}
		}
	})
}

func (p *Program) eachCall(visit func(ssa.CallInstruction)) {
	for _, fn := range p.funcs {
		for instr := range instructions(fn) {
			if site, ok := instr.(ssa.CallInstruction); ok {
				visit(site)
			}
		}
	}
}

func (p *Program) noteValues(fn *ssa.Function) {
	for instr := range instructions(fn) {
		p.noteLoad(instr)
		switch instr := instr.(type) {
		case *ssa.DebugRef:
			continue
		case *ssa.FieldAddr:
			p.noteStores(instr)
		case *ssa.ChangeType: // one struct's fields become another's
			if syntax.Struct(instr.Type()) != nil {
				for _, field := range slices.Concat(syntax.Fields(instr.Type()), syntax.Fields(instr.X.Type())) {
					p.hiddenStores[field.Origin()] = true
				}
			}
			p.noteLoose(instr, instr.X, instr.Type())
		case *ssa.MakeInterface:
			p.noteLoose(instr, instr.X, instr.Type())
		case *ssa.ChangeInterface:
			p.noteLoose(instr, instr.X, instr.Type())
		case *ssa.TypeAssert:
			p.noteLoose(instr, instr.X, instr.AssertedType)
		}
		site, _ := instr.(ssa.CallInstruction)
		for _, operand := range instr.Operands(nil) {
			used, ok := (*operand).(*ssa.Function)
			if !ok || p.asValues[used] || site != nil && operand == &site.Common().Value {
				continue
			}
			p.asValues[used] = true
			signature := used.Signature
			if value, isClosure := instr.(*ssa.MakeClosure); isClosure {
				signature = value.Type().Underlying().(*types.Signature)
			}
			p.bySignature.Set(signature, append(p.functionsOfType(signature), used))
		}
	}
}

func (p *Program) noteLoose(result, from ssa.Value, to types.Type) {
	if isEmptyInterface(to) && !p.isOnlyShown(result) {
		p.looseIn(to).add(from.Type())
	}
}

func (p *Program) looseIn(t types.Type) *typeSet {
	if p.loose.At(t) == nil {
		p.loose.Set(t, &typeSet{})
	}
	return p.loose.At(t).(*typeSet)
}

// isOnlyShown reports whether an interface goes straight to functions that cannot give it back.
func (p *Program) isOnlyShown(v ssa.Value) bool {
	return !slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.DebugRef:
			return false
		case *ssa.IndexAddr:
			_, isArray := v.(*ssa.Alloc)
			return !isArray
		case *ssa.Slice:
			return !p.isOnlyShown(use)
		case *ssa.Store:
			slot, ok := use.Addr.(*ssa.IndexAddr)
			if !ok {
				return true
			}
			array, ok := slot.X.(*ssa.Alloc)
			return !ok || array.Comment != "varargs" || !p.isOnlyShown(array)
		case *ssa.Call:
			return !onlyShows(use.Common()) && !p.passesOnlyToShow(use, v)
		}
		return true
	})
}

// passesOnlyToShow reports whether a call is of a function of the game that only shows an argument. All its calls are
// known, so what it shows is followed back to them.
func (p *Program) passesOnlyToShow(call *ssa.Call, argument ssa.Value) bool {
	fn := call.Call.StaticCallee()
	if p.units[fn] == nil || fn.Object() == nil || fn.Signature.Recv() != nil || p.Own(fn.Object().Pkg()) == nil || p.beingAsked[fn] ||
		p.MentionedElsewhere(fn.Object()).IsValid() || p.redeclaredBy(fn.Object()) != nil ||
		slices.ContainsFunc(p.Mentions(fn.Object()), func(id *ast.Ident) bool { return p.CallAt(id) == nil }) {
		return false
	}
	p.beingAsked[fn] = true
	defer delete(p.beingAsked, fn)
	for i, each := range call.Call.Args {
		if each == argument && !p.isOnlyShown(fn.Params[i]) {
			return false
		}
	}
	return true
}

func onlyShows(call *ssa.CallCommon) bool {
	return callsOneOf(call, printers) && !mayWrapError(call) || callsOneOf(call, sinks) || callsOneOf(call, trackers)
}

var wrappingVerb = regexp.MustCompile(`%[^a-zA-Z%]*w`)

// mayWrapError reports whether a call may be of fmt.Errorf with %w, whose result keeps that argument.
func mayWrapError(call *ssa.CallCommon) bool {
	if !callsOneOf(call, []string{"fmt.Errorf"}) {
		return false
	}
	format, isConstant := call.Args[0].(*ssa.Const)
	return !isConstant || wrappingVerb.MatchString(format.Value.ExactString())
}

func callsOneOf(call *ssa.CallCommon, list []string) bool {
	callee := call.StaticCallee()
	return callee != nil && callee.Object() != nil && listed(list, qualifiedName(callee.Object().(*types.Func)))
}

func (p *Program) functionsOfType(t types.Type) []*ssa.Function {
	functions, _ := p.bySignature.At(t.Underlying()).([]*ssa.Function)
	return functions
}

func isEmptyInterface(t types.Type) bool {
	i, ok := t.Underlying().(*types.Interface)
	return ok && i.NumMethods() == 0
}

// Implementations returns the types that a value of an interface type may hold.
func (p *Program) Implementations(t types.Type) []types.Type {
	if found, ok := p.dynamic.At(t).([]types.Type); ok {
		return found
	}
	var held, seen typeSet
	var visit func(types.Type)
	visit = func(t types.Type) {
		switch {
		case !seen.add(t):
		case !types.IsInterface(t):
			held.add(t)
		case isEmptyInterface(t):
			for _, from := range p.looseIn(t).list {
				visit(from)
			}
		default:
			for _, candidate := range p.boxed.list {
				if types.Implements(candidate, t.Underlying().(*types.Interface)) {
					held.add(candidate)
				}
			}
		}
	}
	visit(t)
	p.dynamic.Set(t, held.list)
	return held.list
}

// Targets returns the game's own functions that a call may run directly. It also reports whether that is all.
func (p *Program) Targets(call *ast.CallExpr) (own []*types.Func, all bool) {
	for _, in := range p.instructionsIn(call) {
		site, ok := in.Instruction.(ssa.CallInstruction)
		if !ok || site.Common().Pos() != call.Lparen {
			continue
		}
		all = len(p.libraryCalls[site]) == 0 && len(p.otherTargets(site)) == 0
		for _, target := range p.targets[site] {
			fn, _ := target.Object().(*types.Func)
			if p.Decl(fn) == nil || p.units[target] == nil {
				all = false
			} else if !slices.Contains(own, fn) {
				own = append(own, fn)
			}
		}
	}
	return own, all
}

// Callers returns the position of each call that may run fn: its opening parenthesis or, for a call by a
// library or another build, a line that leads to it.
func (p *Program) Callers(fn *types.Func) (calls []token.Pos) {
	seen := map[*unit]bool{}
	var visit func(*unit, *ssa.Function)
	visit = func(u *unit, function *ssa.Function) {
		if u == nil || seen[u] {
			return
		}
		seen[u] = true
		if u.calledBlind.IsValid() {
			calls = append(calls, u.calledBlind)
		}
		for _, site := range p.callers[function] {
			if caller := site.Parent(); site.Common().Pos().IsValid() {
				calls = append(calls, site.Common().Pos())
			} else {
				visit(p.units[caller], caller) // a wrapper
			}
		}
	}
	function := p.ssa.FuncValue(fn)
	visit(p.units[function], function)
	if pos := p.MentionedElsewhere(fn); pos.IsValid() {
		calls = append(calls, pos)
	}
	return calls
}

// MayImplement reports whether an interface may need a method: its type, or one that embeds that, goes into one.
func (p *Program) MayImplement(method *types.Func) bool {
	if p.interfaceMethods == nil {
		p.interfaceMethods = maps.Clone(p.protocols)
		for _, pkg := range slices.Concat(p.Packages, p.Libraries) {
			for declaration := range syntax.All[*ast.InterfaceType](pkg.Syntax...) {
				for _, field := range declaration.Methods.List {
					for _, name := range field.Names {
						p.interfaceMethods[name.Name] = true
					}
				}
			}
		}
	}
	u := p.units[p.ssa.FuncValue(method)]
	return u == nil || u.calledBlind.IsValid() || p.interfaceMethods[method.Name()] && slices.ContainsFunc(p.boxed.list, func(t types.Type) bool {
		found, _, _ := types.LookupFieldOrMethod(t, false, method.Pkg(), method.Name())
		return found == method
	}) || p.isAsserted(method)
}

// isAsserted reports whether a declaration such as `var _ Mover = (*Ball)(nil)` or a type argument needs a method.
func (p *Program) isAsserted(method *types.Func) bool {
	recv := syntax.Deref(method.Signature().Recv().Type()).(*types.Named)
	return p.interfaceMethods[method.Name()] && slices.ContainsFunc(p.Mentions(recv.Obj()), func(id *ast.Ident) bool {
		spec := syntax.Around[*ast.ValueSpec](p.Index, id)
		return spec != nil && spec.Type != nil && types.IsInterface(p.TypeOf(spec.Type))
	})
}
