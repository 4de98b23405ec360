// Package finish takes a type from the hybrid stage to the full one. Its containers become lists of entities, and
// its struct a view of one entity's components, which is made as a loop needs it:
//
//	moths []*Moth                               moths bridge.List[Moth]
//	g.moths = append(g.moths, &Moth{…})         g.moths.Spawn(Position{…}, Velocity{…})
//	for _, m := range g.moths {           =>    for _, m := range g.moths.All() {
//	g.moths = slices.DeleteFunc(g.moths, f)     g.moths.DespawnIf(f)
//
// A slice of interfaces, or one with gaps, becomes bridge.Slots in the same way. The other types in it are left as they are.
//
// That is right if each object stands once in one container, which is only added to at its end, emptied, or
// thinned in order, and if no pointer to an object outlasts the world's next run of that container.
package finish

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/syntax"
)

// A Plan is the way to the full stage for one type.
type Plan struct {
	*Game
	Object *represent.Object
	// Holders are its containers.
	Holders []*types.Var
	// Blockers are all that is in the way. If there are any, the plan must not be applied.
	Blockers []*report.Blocker

	t *types.Named
	// byValue is set if the containers hold structs, and not pointers.
	byValue bool
	// slots is set if they become bridge.Slots.
	slots bool
	// keyed is set if they are maps whose keys are the objects.
	keyed bool
	// containers has each expression that is a container, and the holders that it may be.
	containers map[ast.Expr][]*types.Var
	// aliases holds the parameters, locals and functions that stand for a container, and will point to it.
	aliases map[types.Object]*alias
	// handled holds the code that an edit replaces as a whole.
	handled []ast.Node
	// thinning holds the code that takes elements out, and turns the calls of Pass.Turn.
	thinning []ast.Node
	turns    []ast.Stmt
	// transformers are the functions that lose their results, and returns the statements that have lost them.
	transformers []*ast.FuncDecl
	returns      []ast.Stmt
	// filters are the variables in which filters collect, and overwritten the containers of c[i] = newObject().
	filters     []*types.Var
	overwritten []ast.Node
	// readings are the uses of a container as a slice, and readers their expressions.
	readings []effects.Reading
	readers  []ast.Expr
	// loners are the mentions of pointers to objects that are in no container.
	loners []ast.Expr
	// together holds the containers that are emptied in one statement with other variables.
	together []ast.Expr
	asides   []aside
	nilTests []*ast.BinaryExpr
	// lookups holds the operands that become calls.
	lookups []lookup
	// emptied holds the values that filters start from.
	emptied []ast.Expr
	// filled holds the calls of make whose structs are given components.
	filled []ast.Node
	// plain holds the functions that keep their parameters, since they are given other slices too.
	plain []*types.Func
	// pushes are the calls that add to a container/list.
	pushes     []*ast.CallExpr
	aliasOrder []types.Object
	asking     map[*ast.FuncDecl]bool
	added      map[ast.Node]map[string]bool
	ops        []op
	loops      []pendingLoop
	// viewed holds the variables that were copies of structs, and become views.
	viewed  map[*types.Var]bool
	changes []change
}

type change struct {
	node ast.Node
	make func(*edit.Buffer)
	// isShared is set if the plans of other containers may have it too.
	isShared bool
}

// An op is a statement that changes a container.
type op struct {
	stmt    ast.Node
	holders []*types.Var
	// disturbs is set if a loop that has begun would see it: it moves the elements in their array.
	disturbs bool
	// replaces is set if it only puts another object in one slot.
	replaces bool
	// inMap is set if it changes a map's entries, which every copy of the map sees.
	inMap bool
}

// Plan plans the full stage of a type.
func (g *Game) Plan(t *types.Named) *Plan {
	defer g.Blame(t.Obj().Pos())
	p := g.plan(t, false)
	if len(p.Blockers) > 0 && !p.slots && p.canBeSlots() { // they are slower, and allow more
		if other := g.plan(t, true); len(other.Blockers) < len(p.Blockers) {
			return other
		}
	}
	return p
}

func (g *Game) plan(t *types.Named, slots bool, plain ...*types.Func) *Plan {
	p := &Plan{Game: g, t: t, slots: slots, plain: plain, containers: map[ast.Expr][]*types.Var{}, aliases: map[types.Object]*alias{}, viewed: map[*types.Var]bool{}, asking: map[*ast.FuncDecl]bool{}, added: map[ast.Node]map[string]bool{}}
	if !p.findHolders() {
		return p
	}
	for _, holder := range p.Holders {
		p.follow(holder, holder)
	}
	if fn := p.givenOthers(); fn != nil {
		return g.plan(t, slots, append(plain, fn)...)
	}
	p.shareHolders()
	p.checkLoops()
	p.checkAliases()
	p.checkReadings()
	p.checkAsides()
	p.checkNilTests()
	p.checkOwners()
	p.checkRepeats()
	p.checkObjects()
	p.checkViews()
	p.checkByHand()
	return p
}

// keepsViews reports whether each entity will have one view, so that pointers can be compared as before.
func (p *Plan) keepsViews() bool {
	return p.slots || !slices.ContainsFunc(p.Holders, func(holder *types.Var) bool { return !syntax.Is[*types.Map](holder.Type()) })
}

func (p *Plan) name() string { return p.t.Obj().Name() }

func (p *Plan) block(pos token.Pos, remedy, reason string, args ...any) *report.Blocker {
	if !pos.IsValid() || p.Source(p.Filename(pos)) == nil {
		pos = p.t.Obj().Pos()
	}
	p.Blockers = append(p.Blockers, p.Blocker(pos, remedy, reason, args...))
	return p.Blockers[len(p.Blockers)-1]
}

func (p *Plan) isBlockedAt(pos token.Pos) bool {
	return slices.ContainsFunc(p.Blockers, func(b *report.Blocker) bool { return b.Position == p.Position(pos) })
}

func bridge(buf *edit.Buffer, at ast.Node) string { return buf.Import(at.Pos(), load.Bridge, "bridge") }

// replace plans an edit whose text is worked out once the edits inside the node are made. Comments are kept.
func (p *Plan) replace(node ast.Node, text func(*edit.Buffer) string) {
	p.edit(node, func(buf *edit.Buffer) {
		with := text(buf)
		if _, isStatement := node.(ast.Stmt); isStatement {
			with = buf.Lost(node.Pos(), node.End(), with) + with
		}
		buf.Replace(node.Pos(), node.End(), with)
	})
}

func (p *Plan) edit(node ast.Node, apply func(*edit.Buffer)) {
	if !p.Editable(node.Pos()) {
		p.block(node.Pos(), "reach the objects through a function", "a generated file uses the container of %s", p.name())
	}
	p.changes = append(p.changes, change{node: node, make: apply})
}

// remove plans to take a statement away.
func (p *Plan) remove(stmt ast.Node) {
	p.handled = append(p.handled, stmt)
	p.edit(stmt, func(buf *edit.Buffer) {
		start, end := buf.Lines(stmt)
		buf.Replace(start, end, buf.Lost(start, end))
	})
}

// Edits returns the edits to the containers. Where types share a container, their plans agree on its edits.
func Edits(buf *edit.Buffer, plans []*Plan) (changes []represent.Change) {
	editor := map[span]*Plan{}
	for _, p := range plans {
		for _, c := range p.changes {
			at := span{c.node.Pos(), c.node.End()}
			if first := editor[at]; first == nil || first == p || !c.isShared && !slices.ContainsFunc(p.Holders, first.holds) {
				editor[at], changes = p, append(changes, represent.Change{Node: c.node, Make: func() { c.make(buf) }})
			}
		}
	}
	return append(changes, editsTogether(buf, plans)...)
}

func (p *Plan) holds(holder *types.Var) bool { return slices.Contains(p.Holders, holder) }
