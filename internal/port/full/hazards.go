package full

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/passes"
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

var structuralCall = regexp.MustCompile(`^(Spawn|Despawn|Apply|Set|Remove|Reset|Restore|Run|Start|Join|Step|Instantiate|Shrink|Reserve|Track)`)

// lifeCycle names the hooks that any change to a tree may run at once.
var lifeCycle = []string{"Awake", "OnEnable", "Start", "OnDisable", "OnDestroy"}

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
		recorded := callee.Name() != "Apply" && isMethodOf(callee, load.ECS, "Commands")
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
	for fn := range p.reached[call] {
		if h.funcs[fn] || len(h.nodes) > 0 && p.hasVariant(fn) {
			return true
		}
	}
	return false
}

// hasVariant reports whether a file of another build declares fn too, where it may do anything.
func (p *porter) hasVariant(fn *index.Func) bool {
	return fn.Object != nil && p.OtherBuild(fn.Object) != nil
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
	roots = append(roots, p.hooksOf(callee)...)
	// A library may call what it is given.
	for _, arg := range call.Args {
		switch t := p.TypeOf(arg); {
		case index.Is[*types.Signature](t):
			for _, fn := range p.Targets(&ast.CallExpr{Fun: arg}) {
				roots = append(roots, fn.Node)
			}
		case !index.Is[*types.Basic](types.Unalias(t)) || t != t.Underlying():
			if pkg := index.PackageOf(callee); pkg != "slices" && !load.IsEngine(pkg) && !load.IsMolt(pkg) {
				roots = append(roots, p.libraryCallbacks()...)
			}
		}
	}
	return roots
}

// hooksOf returns the methods of the game's components that a call may have a tree run.
func (p *porter) hooksOf(callee *types.Func) (hooks []ast.Node) {
	pkg := index.PackageOf(callee)
	if !load.IsMolt(pkg) || strings.HasPrefix(pkg, load.ECS) || pkg == load.Bridge+"/render" || pkg == load.Bridge && !isMethodOf(callee, load.Bridge, "Bridge") {
		return nil
	}
	frame := strings.HasPrefix(callee.Name(), "Step") || callee.Name() == "Draw"
	for _, fn := range p.Funcs {
		if frame && passes.IsHook(fn) || fn.Signature.Recv() != nil && slices.Contains(lifeCycle, fn.Object.Name()) && fn.Signature.Params().Len() == 1 {
			hooks = append(hooks, fn.Node)
		}
	}
	return hooks
}

// libraryCallbacks returns the game's methods that a library other than the engine and molt may find on a value.
func (p *porter) libraryCallbacks() []ast.Node {
	if p.callbacks != nil {
		return p.callbacks
	}
	p.callbacks = []ast.Node{}
	for _, fn := range p.Funcs {
		if fn.Object == nil || fn.Signature.Recv() == nil || p.Own(fn.Package.Types) == nil || p.isObject(fn.Signature.Recv().Type()) {
			continue
		}
		if effects.IsWellKnown(fn.Object) || slices.ContainsFunc(p.Abstractions(fn.Object), func(m *types.Func) bool {
			return p.Own(m.Pkg()) == nil && !load.IsEngine(index.PackageOf(m)) && !load.IsMolt(index.PackageOf(m)) && p.IsBoxed(fn.Signature.Recv().Type())
		}) {
			p.callbacks = append(p.callbacks, fn.Node)
		}
	}
	return p.callbacks
}

// mentionsOf returns the places that name c, or overwrite it together with its struct.
func (p *porter) mentionsOf(c *container) (nodes []ast.Node) {
	for _, id := range p.Mentions(c.holder) {
		nodes = append(nodes, p.Reference(id))
	}
	return append(nodes, c.overwrites...)
}

// looksAt reports whether e may use the container or one of the objects.
func (p *porter) looksAt(c *container, e ast.Expr) bool {
	for node := range ast.Preorder(e) {
		if part, ok := node.(ast.Expr); ok && p.isObject(p.TypeOf(part)) {
			return true
		}
	}
	return p.touches(c, e) != nil
}

// touches returns something in root that may use the container, or nil.
func (p *porter) touches(c *container, root ast.Node) ast.Node {
	if found := p.inside(p.hazardOf(p.mentionsOf(c)), root, nil); len(found) > 0 {
		return found[0]
	}
	return nil
}
