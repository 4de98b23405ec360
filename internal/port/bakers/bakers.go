// Package bakers ports the components of package gameobject. The statements at
// the start of an Update that only compute become a system, between a function
// that bakes their values into an ECS component and one that stores the results
// and does the rest:
//
//	func (m *Mover) Update(o *gameobject.Object, dt float64) {
//		o.Transform.Position.X += m.Speed * dt // goes to updateMover
//		if o.Transform.Position.X > 100 {      // goes to finishMover
//			o.Destroy()
//		}
//	}
//
// The rest may do anything, because bridge.BakedSystem uses a result only if
// what it was computed from is unchanged when its turn comes. So all that has to
// be shown here is that the result depends on nothing but what is baked.
package bakers

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/fusion"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/passes"
	"github.com/molt/molt/internal/port/plan"
	"github.com/molt/molt/internal/port/report"
)

// systemMethod is how a tree finds a type's system.
const systemMethod = "UpdateSystem"

// Plan is what to do with one type of component.
type Plan struct {
	Outcome report.Outcome
	// Earlier is set if a port before this one reached the outcome.
	Earlier bool
	// Kept is why no more was lifted. Short of Lifted, Blockers is the same.
	Kept, Blockers []report.Blocker

	*plan.Planner
	fusion *fusion.Predictor
	named  *types.Named
	update *index.Func
	// The parameters of Update.
	self, object, dt *types.Var

	pure []*statement // what the system runs
	rest []ast.Stmt
	// handed are the variables of pure that rest uses.
	handed  []*types.Var
	aliases map[*types.Var]*alias
}

// Update returns the type's own Update hook, or nil if it is not such a component.
func Update(ix *index.Index, named *types.Named) *index.Func {
	for method := range named.Methods() {
		if fn := ix.FuncOf(method); fn != nil && method.Name() == "Update" && passes.IsHook(fn) && !ix.InTest(fn.Node.Pos()) {
			return fn
		}
	}
	return nil
}

// New plans a type that has an [Update].
func New(planner *plan.Planner, named *types.Named, splitOnly bool) *Plan {
	update := Update(planner.Index, named)
	params := update.Signature.Params()
	p := &Plan{
		Planner: planner, fusion: fusion.New(planner.Index), Outcome: report.Refused, named: named, update: update,
		self: update.Signature.Recv(), object: params.At(0), dt: params.At(1),
	}
	if p.findEarlier() {
		return p
	}
	why := cmp.Or(p.checkType(splitOnly), p.CheckFusedBuild(named), p.CheckImports(named.Obj().Pos(), named.Obj().Pkg(), named.Obj().Pkg()))
	if why == nil {
		why = p.cut()
	}
	if len(p.pure) > 0 {
		p.Outcome = outcome(p.writesFloat(), len(p.rest) > 0)
	}
	if why != nil {
		p.Kept = []report.Blocker{*why}
	}
	if p.Outcome != report.Lifted {
		p.Blockers = p.Kept
	}
	return p
}

// Changes reports whether there is anything to write.
func (p *Plan) Changes() bool { return len(p.pure) > 0 }

// outcome counts a step as the main one if it is all there is, or moves something continuously.
func outcome(writesFloat, hasRest bool) report.Outcome {
	if writesFloat || !hasRest {
		return report.Lifted
	}
	return report.Partial
}

func (p *Plan) writesFloat() bool {
	return slices.ContainsFunc(p.values(), func(v *value) bool { return p.writes(v) && fusion.HasFloat(v.typ) })
}

// findEarlier recognises a type that has been ported, by its call of BakedSystem.
func (p *Plan) findEarlier() bool {
	calls := p.BridgeCalls("BakedSystem")
	i := slices.IndexFunc(calls, func(c plan.BridgeCall) bool { return types.Identical(c.Arguments.At(0), p.named) })
	if i < 0 {
		return false
	}
	p.Earlier, p.Outcome = true, report.Lifted
	finish, _ := p.Values(calls[i].Call.Args[3])
	if len(finish) != 1 || finish[0].Object == nil || p.FuncOf(finish[0].Object) == nil {
		return true
	}
	fn := p.FuncOf(finish[0].Object)
	writesFloat, hasRest := false, false
	for _, stmt := range fn.Body.List {
		store, ok := stmt.(*ast.AssignStmt)
		if ok = ok && store.Tok == token.ASSIGN && p.MentionedIn(fn.Signature.Params().At(2), store); ok {
			writesFloat = writesFloat || fusion.HasFloat(p.TypeOf(store.Lhs[0]))
		}
		hasRest = hasRest || !ok
	}
	p.Outcome = outcome(writesFloat, hasRest)
	return true
}

func (p *Plan) checkType(splitOnly bool) *report.Blocker {
	pos, name := p.update.Node.Pos(), p.named.Obj().Name()
	taken, _, _ := types.LookupFieldOrMethod(p.named, true, nil, systemMethod)
	switch {
	case splitOnly:
		return p.blocker(pos, name+" is a component, and the split stage has no form for those", "port it at the hybrid stage")
	case p.named.TypeParams().Len() > 0:
		return p.blocker(pos, name+" is generic", "declare a plain struct for it")
	case index.Pointee(p.self.Type()) == nil:
		return p.blocker(pos, "Update works on a copy of the "+name, "give it a pointer receiver")
	case taken != nil:
		return p.blocker(pos, name+" has an "+systemMethod+" already", "rename it, or hold the embedded type in a named field")
	case p.fusion.Holds(p.dt):
		return p.blocker(pos, "Update is called with a product for its time, which the processor may fuse into a sum", "round it first, as in float64(a * b)")
	case ast.IsGenerated(p.Parent(p.update.Node).(*ast.File)):
		return p.blocker(pos, "the file is generated, and its generator would undo a port", "port the generator's input, or stop generating the file")
	}
	if baker := p.ownBaker(); baker.IsValid() {
		return p.blocker(baker, name+" has a baker already, and systems of the game's own", "leave it as it is")
	}
	if root := passes.ConcurrentStep(p.Index); root.IsValid() {
		return p.blocker(root, "a tree may be stepped on another goroutine, and the game has one world", "step trees only from the frame")
	}
	for _, id := range p.Mentions(p.update.Object) {
		if call := p.CallOf(p.Reference(id)); call != nil && slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return p.Types[arg].IsNil() }) {
			return p.blocker(id.Pos(), "Update is called with no object, and a baker reads the object first", "pass an object, such as gameobject.New(\"\")")
		}
	}
	return nil
}

// ownBaker returns where the game registers a baker for the type with package convert, if it does.
func (p *Plan) ownBaker() (first token.Pos) {
	for id, instance := range p.Instances {
		if index.PackageOf(p.Uses[id]) == load.Molt+"/convert" && slices.Contains([]string{"Register", "Split", "Direct"}, id.Name) &&
			types.Identical(instance.TypeArgs.At(0), p.named) && (!first.IsValid() || id.Pos() < first) {
			first = id.Pos()
		}
	}
	return first
}

func (p *Plan) blocker(pos token.Pos, reason, remedy string) *report.Blocker {
	return &report.Blocker{Position: p.Position(pos), Reason: reason, Remedy: remedy}
}
