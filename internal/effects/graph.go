package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/syntax"
)

type concurrency struct {
	// goroutines calls all that may run on another goroutine, and concurrent has a line that starts each.
	goroutines         *unit
	concurrent         map[*unit]token.Pos
	concurrentAccesses map[Access]token.Pos
	concurrentOrder    []Access
}

// findCallers reverses the edges, and finds what may run on another goroutine: the targets of go
// statements, and what a library has kept.
func (p *Program) findCallers() {
	p.goroutines, p.concurrent = &unit{}, map[*unit]token.Pos{}
	start := func(u *unit, pos token.Pos) {
		p.goroutines.link(edge{to: u, blind: true})
		walk([]*unit{u}, func(u *unit) []*unit {
			if p.concurrent[u].IsValid() {
				return nil
			}
			p.concurrent[u] = pos
			return u.callees()
		})
	}
	all := slices.Clone(p.otherUnits)
	for _, fn := range p.funcs {
		all = append(all, p.units[fn])
	}
	walk(all, func(u *unit) []*unit {
		for _, e := range u.edges {
			if e.to.callers = append(e.to.callers, u); e.started.IsValid() {
				start(e.to, e.started)
			}
		}
		return u.callees()
	})
	for _, d := range []domain{standard, engine} {
		for _, e := range p.pools[d].edges {
			if e.to.fn != nil {
				start(e.to, firstValid(e.to.calledBlind, e.to.fn.Pos()))
			}
		}
	}
	for i, file := range p.Unseen {
		for stmt := range syntax.All[*ast.GoStmt](file.Syntax) {
			start(p.otherUnits[i], stmt.Pos())
		}
	}
}

func (u *unit) callees() (callees []*unit) {
	for _, e := range u.edges {
		callees = append(callees, e.to)
	}
	return callees
}

// walk returns the units that are reached from the first by next, which it calls once for each.
func walk(first []*unit, next func(*unit) []*unit) map[*unit]bool {
	seen := map[*unit]bool{}
	for work := slices.Clone(first); len(work) > 0; work = work[1:] {
		if u := work[0]; u != nil && !seen[u] {
			seen[u] = true
			work = append(work, next(u)...)
		}
	}
	return seen
}

func (p *Program) unitOf(node ast.Node) *unit { return p.units[p.functionOf(node)] }

func (p *Program) isConcurrent(node ast.Node) bool { return p.Concurrent(node).IsValid() }

// Concurrent returns a line that may make some code run on another goroutine.
func (p *Program) Concurrent(node ast.Node) token.Pos { return p.concurrent[p.unitOf(node)] }

// OnGoroutine returns an access that matches, by code that may run on another goroutine, and a line that may start that.
func (p *Program) OnGoroutine(matches func(Access) bool) (a Access, started token.Pos) {
	if p.concurrentAccesses == nil {
		p.concurrentAccesses = map[Access]token.Pos{}
		all := p.newEffects()
		for _, e := range p.goroutines.edges {
			p.gather(all, e, p.concurrent[e.to], false)
			for _, a := range all.Accesses {
				if a.Pos = token.NoPos; !p.concurrentAccesses[a].IsValid() {
					p.concurrentAccesses[a], p.concurrentOrder = p.concurrent[e.to], append(p.concurrentOrder, a)
				}
			}
			all.Accesses = nil
		}
	}
	if i := slices.IndexFunc(p.concurrentOrder, matches); i >= 0 {
		return p.concurrentOrder[i], p.concurrentAccesses[p.concurrentOrder[i]]
	}
	return Access{}, token.NoPos
}

// Depths returns a function that gives the fewest calls by which the roots reach some code, or -1.
// It leaves out what is reached only through what the standard library has kept, and through other builds.
func (p *Program) Depths(roots []ast.Node) func(ast.Node) int {
	return p.DepthsWithout(roots, func(*types.Func) bool { return false })
}

// DepthsWithout also leaves out some of the game's functions, and what is reached only through them.
func (p *Program) DepthsWithout(roots []ast.Node, skips func(*types.Func) bool) func(ast.Node) int {
	return p.depths(roots, func(u *unit) bool {
		if u.fn != nil {
			fn, _ := u.fn.Object().(*types.Func)
			return p.Decl(fn) != nil && skips(fn)
		}
		return slices.Contains(p.otherUnits, u) || u == &p.pools[standard] || u == &p.pools[reflection] || u == &p.pools[testing]
	})
}

// SystemBodies returns those of the function literals that the game gives to package ecs.
func (p *Program) SystemBodies() (bodies []ast.Node) {
	for _, pkg := range p.Packages {
		for literal := range syntax.All[*ast.FuncLit](pkg.Syntax...) {
			if call, ok := p.Parent(literal).(*ast.CallExpr); ok && p.Callee(call) != nil && syntax.PathOf(p.Callee(call)) == load.ECS {
				bodies = append(bodies, literal.Body)
			}
		}
	}
	return bodies
}

// MayRun returns the test for whether some code may run as part of the root.
func (p *Program) MayRun(root ast.Node) func(ast.Node) bool {
	depth := p.depths([]ast.Node{root}, func(*unit) bool { return false })
	return func(node ast.Node) bool { return depth(node) >= 0 }
}

func (p *Program) depths(roots []ast.Node, stops func(*unit) bool) func(ast.Node) int {
	start := &unit{}
	for _, root := range roots {
		for _, in := range p.instructionsIn(root) {
			reader{Program: p, unit: start, note: func(ssa.Value, Access) {}}.read(in.Instruction, in.pos)
		}
	}
	depths := map[*unit]int{start: 0}
	walk([]*unit{start}, func(u *unit) []*unit {
		if stops(u) {
			depths[u] = -1
			return nil
		}
		for _, callee := range u.callees() {
			if _, known := depths[callee]; !known {
				depths[callee] = depths[u] + 1
			}
		}
		return u.callees()
	})
	return func(node ast.Node) int {
		if slices.ContainsFunc(roots, func(root ast.Node) bool { return syntax.Within(root, node.Pos()) }) {
			return 0
		}
		if depth, reached := depths[p.unitOf(node)]; reached {
			return depth
		}
		return -1
	}
}

func (p *Program) reaching(nodes ...ast.Node) map[*unit]bool {
	var first []*unit
	for _, node := range nodes {
		first = append(first, p.unitOf(node))
	}
	return walk(first, func(u *unit) []*unit { return u.callers })
}

// Recovers returns a defer statement that may recover from a panic in some code.
func (p *Program) Recovers(node ast.Node) (found token.Pos) {
	for u := range p.reaching(node) {
		if u.fn == nil {
			continue
		}
		for instr := range instructions(u.fn) {
			if deferred, ok := instr.(*ssa.Defer); ok && slices.ContainsFunc(p.targets[deferred], p.mayRecover) && (!found.IsValid() || deferred.Pos() < found) {
				found = deferred.Pos()
			}
		}
	}
	return found
}

func (p *Program) mayRecover(fn *ssa.Function) bool {
	u := p.units[fn]
	return u != nil && (u.recovers || fn.Synthetic != "" && slices.ContainsFunc(u.callees(), func(wrapped *unit) bool { return wrapped.recovers }))
}

// RunsAtStart reports whether some code may run while the variables of a package are being initialised.
func (p *Program) RunsAtStart(node ast.Node, pkg *types.Package) bool {
	reaching := p.reaching(node)
	return slices.ContainsFunc(p.units[p.ssa.Package(pkg).Func("init")].callees(), func(u *unit) bool {
		isInit := u.fn != nil && u.fn.Signature.Recv() == nil && (u.fn.Synthetic == "package initializer" || u.fn.Object() != nil && u.fn.Object().Name() == "init")
		return reaching[u] && !isInit && u.fn != nil
	})
}

// RunsBeforeMain reports whether some code may run until a package is initialised, its init functions included.
func (p *Program) RunsBeforeMain(node ast.Node, pkg *types.Package) bool {
	return p.reaching(node)[p.units[p.ssa.Package(pkg).Func("init")]]
}

// HeldAcross returns where a value that matches is used after one of the sites has run, having been made before.
// A site is an expression, and runs when that is evaluated. The values of the exempt expressions do not count.
func (p *Program) HeldAcross(sites []ast.Node, matches func(v Value) bool, exempt ...ast.Expr) token.Pos {
	skipped := map[ssa.Value]bool{}
	for _, e := range exempt {
		for _, v := range p.valuesOf(e) {
			skipped[v] = true
		}
	}
	reaching, here := p.reaching(sites...), map[ssa.Instruction]bool{}
	for _, site := range sites {
		for _, in := range p.instructionsIn(site) {
			_, isDereference := site.(*ast.StarExpr) // its pointer is evaluated long before a value is stored there
			if mark, ok := in.Instruction.(*ssa.DebugRef); ok && in.pos.IsValid() && (!isDereference || mark.Expr == site) {
				here[in.Instruction] = true
			}
		}
	}
	isBarrier := func(instr ssa.Instruction) bool { return here[instr] || p.mayCall(instr, reaching) }
	for _, fn := range p.funcs {
		isUnusedWrapper := fn.Syntax() == nil && fn.Signature.Recv() != nil && len(p.units[fn].callers) == 0
		if !reaching[p.units[fn]] || isUnusedWrapper {
			continue
		}
		var values []ssa.Value
		for _, param := range fn.Params {
			values = append(values, param)
		}
		for _, free := range fn.FreeVars {
			values = append(values, free)
		}
		for instr := range instructions(fn) {
			if v, ok := instr.(ssa.Value); ok {
				values = append(values, v)
			}
		}
		for _, v := range values {
			isGotten := len(p.gotten[v]) > 0 && p.pointsInto(v, matches, map[ssa.Value]bool{})
			if skipped[v] || !isGotten && !matches(describe(v)) {
				continue
			}
			if use := usedAfter(v, isBarrier, true); use != nil {
				return firstValid(use.Pos(), v.Pos(), fn.Pos(), sites[0].Pos())
			}
		}
	}
	return token.NoPos
}

// mayCall reports whether an instruction is a call of one of some units.
func (p *Program) mayCall(instr ssa.Instruction, units map[*unit]bool) bool {
	site, ok := instr.(ssa.CallInstruction)
	return ok && (slices.ContainsFunc(p.targets[site], func(fn *ssa.Function) bool { return units[p.units[fn]] }) ||
		slices.ContainsFunc(p.libraryCalls[site], func(c *libraryCall) bool { return units[&c.unit] }) ||
		slices.ContainsFunc(p.otherTargets(site), func(file int) bool { return units[p.otherUnits[file]] }))
}

// A Value is something that a function works out.
type Value struct {
	Type types.Type
	// Field is set if it is the address of a field.
	Field *types.Var

	value ssa.Value
}

func describe(v ssa.Value) Value {
	described := Value{Type: v.Type(), value: v}
	if field, ok := v.(*ssa.FieldAddr); ok {
		described.Field = fieldOf(field)
	}
	return described
}

// MadeOften reports whether the game may make more than one object of a type: in a loop, at several places, or in a
// function that may run more than once.
func (p *Program) MadeOften(t types.Type) bool {
	if p.made == nil {
		p.made = map[*Place][]ssa.Instruction{}
		for _, fn := range p.funcs {
			for instr := range instructions(fn) {
				if alloc, ok := instr.(*ssa.Alloc); ok && alloc.Heap && p.PackageAt(alloc.Pos()) != nil && !p.InTest(alloc.Pos()) {
					key := p.anywhere(syntax.Deref(alloc.Type()))
					p.made[key] = append(p.made[key], alloc)
				}
			}
		}
	}
	var often func(sites []ssa.Instruction, depth int) bool
	often = func(sites []ssa.Instruction, depth int) bool {
		if len(sites) != 1 || depth > maxDepth {
			return len(sites) > 0
		}
		fn := sites[0].Parent()
		var callers []ssa.Instruction
		for _, site := range p.callers[fn] {
			if !site.Pos().IsValid() || p.PackageAt(site.Pos()) == nil || !p.InTest(site.Pos()) {
				callers = append(callers, site)
			}
		}
		return runsAgain(sites[0], nil) || p.units[fn].calledBlind.IsValid() || often(callers, depth+1)
	}
	return often(p.made[p.anywhere(t)], 0)
}
