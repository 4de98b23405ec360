package full

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"

	"github.com/molt/molt/convert/source/index"
	"github.com/molt/molt/convert/source/load"
)

// hazard is a set of places in the game, and the functions that hold them.
type hazard struct {
	nodes map[ast.Node]bool
	funcs map[*index.Func]bool
}

// hazards are the things that end the life of a pointer or of an entity.
type hazards struct {
	own        hazard // this type's spawns and despawns
	structural hazard // and any other structural change to the world
	likely     hazard // and what becomes one when other types go to this stage too
	removal    hazard // what takes an object out of its container
	callbacks  []ast.Node
	flows      map[*index.Func]*flow
}

var (
	structuralCall = regexp.MustCompile(`^(Spawn|Despawn|Apply|Set|Remove|Reset|Restore|Run|Start|Join|Step|Instantiate|Shrink|Reserve|Track)`)
	// Packages such as fmt and io find these methods on any value.
	wellKnownMethod = regexp.MustCompile(`^(String|GoString|Error|Format|(Read|Write|Marshal|Unmarshal)\w*)$`)
)

func (p *porter) findHazards() {
	own := p.changesOf(func(c change) bool { return c.kind != replaces })
	var others, likely []ast.Node
	p.inspect(func(node ast.Node) {
		call, ok := node.(*ast.CallExpr)
		if !ok || p.known[call] || p.Callee(call) == nil {
			return
		}
		callee := p.Callee(call)
		pkg := index.PackageOf(callee)
		recorded := callee.Name() != "Apply" && callee.Signature().Recv() != nil && index.IsNamed(index.Deref(callee.Signature().Recv().Type()), load.ECS, "Commands")
		if !load.IsMolt(pkg) || pkg == load.Bridge+"/render" || recorded || !structuralCall.MatchString(callee.Name()) {
			return
		}
		if others = append(others, call); pkg == load.Bridge && len(call.Args) == 2 {
			likely = append(likely, p.changesToTracked(call.Args[1])...)
		}
	})
	p.own, p.structural = p.hazardOf(own), p.hazardOf(slices.Concat(own, others))
	p.likely = p.hazardOf(slices.Concat(own, others, likely))
	p.removal = p.hazardOf(p.changesOf(func(c change) bool { return c.kind != spawns }))
}

// changesToTracked returns the statements that assign to another type's container, or add to its list.
func (p *porter) changesToTracked(tracked ast.Expr) (found []ast.Node) {
	whole, _ := unwrap(tracked)
	if holder := p.holderOf(whole); holder != nil {
		for _, id := range p.Mentions(holder) {
			sel, _ := p.Parent(p.Reference(id)).(*ast.SelectorExpr)
			if _, assigned := p.Parent(p.Reference(id)).(*ast.AssignStmt); assigned || sel != nil && (sel.Sel.Name == "PushBack" || sel.Sel.Name == "Remove") {
				found = append(found, p.statementOf(id))
			}
		}
	}
	return found
}

func (p *porter) hazardOf(nodes []ast.Node) hazard {
	h := hazard{map[ast.Node]bool{}, map[*index.Func]bool{}}
	for _, node := range nodes {
		h.nodes[node], h.funcs[p.Enclosing(node)] = true, true
	}
	return h
}

// inside returns the nodes in root that are the hazard, and the calls that may run it. It leaves out
// what takes effect only when the function returns, or when the given loop ends.
func (p *porter) inside(h hazard, root ast.Node, running *loop) (found []ast.Node) {
	ast.Inspect(root, func(node ast.Node) bool {
		if slices.ContainsFunc(p.changes, func(c change) bool {
			return c.node == node && (c.kind == deferred && p.Enclosing(node) == p.Enclosing(root) || running != nil && c.after == running)
		}) {
			return false
		}
		if call, ok := node.(*ast.CallExpr); h.nodes[node] || ok && p.mayRun(call, h) {
			found = append(found, node)
		}
		return true
	})
	return found
}

func (p *porter) mayRun(call *ast.CallExpr, h hazard) bool {
	if p.reached[call] == nil {
		p.reached[call] = p.Reach(p.rootsOf(call)...)
	}
	for fn := range h.funcs {
		if _, ok := p.reached[call][fn]; ok {
			return true
		}
	}
	return false
}

// rootsOf returns the code that a call may start, less the calls among its operands.
func (p *porter) rootsOf(call *ast.CallExpr) (roots []ast.Node) {
	for _, fn := range p.Targets(call) {
		roots = append(roots, fn.Node)
	}
	callee := p.Callee(call)
	if tv := p.Types[call.Fun]; tv.IsType() || tv.IsBuiltin() || callee != nil && (p.FuncOf(callee) != nil || index.PackageOf(callee) == listPackage) {
		return roots
	}
	// A library may call what it is given.
	for _, arg := range call.Args {
		switch t := p.TypeOf(arg); {
		case index.Is[*types.Signature](t):
			for _, fn := range p.Targets(&ast.CallExpr{Fun: arg}) {
				roots = append(roots, fn.Node)
			}
		case !index.Is[*types.Basic](types.Unalias(t)) || t != t.Underlying():
			if callee == nil || !load.IsEngine(index.PackageOf(callee)) && !load.IsMolt(index.PackageOf(callee)) {
				roots = append(roots, p.libraryCallbacks()...)
			}
		}
	}
	return roots
}

// libraryCallbacks returns the game's methods that a library other than the engine may find on a value.
func (p *porter) libraryCallbacks() []ast.Node {
	if p.callbacks != nil {
		return p.callbacks
	}
	p.callbacks = []ast.Node{}
	for _, fn := range p.Funcs {
		if fn.Object == nil || fn.Signature.Recv() == nil || p.Own(fn.Package.Types) == nil || p.isObject(fn.Signature.Recv().Type()) {
			continue
		}
		if wellKnownMethod.MatchString(fn.Object.Name()) || slices.ContainsFunc(p.Abstractions(fn.Object), func(m *types.Func) bool {
			return p.Own(m.Pkg()) == nil && !load.IsEngine(index.PackageOf(m)) && p.IsBoxed(fn.Signature.Recv().Type())
		}) {
			p.callbacks = append(p.callbacks, fn.Node)
		}
	}
	return p.callbacks
}

func (p *porter) mentionsOf(c *container) (nodes []ast.Node) {
	for _, id := range p.Mentions(c.holder) {
		nodes = append(nodes, p.Reference(id))
	}
	return nodes
}

// touches returns something in root that may use the container, or nil.
func (p *porter) touches(c *container, root ast.Node) ast.Node {
	if found := p.inside(p.hazardOf(p.mentionsOf(c)), root, nil); len(found) > 0 {
		return found[0]
	}
	return nil
}
