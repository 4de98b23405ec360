// Package finish takes a type from the hybrid stage to the full one. Its containers become lists of entities, and
// its struct a view of one entity's components, which is made as a loop needs it:
//
//	moths []*Moth                               moths bridge.List[Moth]
//	g.moths = append(g.moths, &Moth{…})         g.moths.Spawn(Position{…}, Velocity{…})
//	for _, m := range g.moths {           =>    for _, m := range g.moths.All() {
//	g.moths = slices.DeleteFunc(g.moths, f)     g.moths.DespawnIf(f)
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
	"github.com/molt/molt/internal/port/owner"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/syntax"
)

// A Game is a hybrid port.
type Game struct {
	*represent.Survey
	// runs holds the calls of a world for each type.
	runs map[*types.Named][]*ast.CallExpr
	// variables holds the fields and package variables that carry each type.
	variables map[*types.Named][]*types.Var
	compared  map[*types.Named][]*ast.BinaryExpr
}

// Read indexes a game.
func Read(s *represent.Survey) *Game {
	g := &Game{Survey: s, runs: map[*types.Named][]*ast.CallExpr{}, variables: map[*types.Named][]*types.Var{}, compared: map[*types.Named][]*ast.BinaryExpr{}}
	for _, pkg := range s.Packages {
		for e := range syntax.All[ast.Expr](pkg.Syntax...) {
			switch n := e.(type) {
			case *ast.CallExpr:
				g.noteRun(n)
			case *ast.BinaryExpr:
				if t, ok := syntax.Deref(s.TypeOf(n.X)).(*types.Named); ok && syntax.Is[*types.Pointer](s.TypeOf(n.X)) && !s.Types[n.X].IsNil() && !s.Types[n.Y].IsNil() {
					g.compared[t] = append(g.compared[t], n)
				}
			case *ast.Ident:
				if v, ok := s.Defs[n].(*types.Var); ok && !syntax.IsLocal(v) {
					g.noteVariable(v)
				}
			}
		}
	}
	return g
}

func (g *Game) isRun(call *ast.CallExpr) bool {
	return g.CallOf(call, "(*"+load.Bridge+".World).Run") != nil || g.CallOf(call, "(*"+load.Bridge+".World).Begin") != nil
}

func (g *Game) noteRun(call *ast.CallExpr) {
	if !g.isRun(call) {
		return
	}
	for id := range syntax.All[*ast.Ident](call.Args[1:]...) {
		v := g.Var(id)
		if v == nil || !syntax.IsNamed(v.Type(), load.Bridge, "Systems") || g.Definition(v) == nil || g.Initial(v) == nil {
			continue
		}
		for id := range syntax.All[*ast.Ident](g.Initial(v)) {
			if instance, ok := g.Instances[id]; ok && id.Name == "NewSystems" {
				if t, ok := types.Unalias(instance.TypeArgs.At(0)).(*types.Named); ok {
					g.runs[t] = append(g.runs[t], call)
				}
			}
		}
	}
}

func (g *Game) noteVariable(v *types.Var) {
	note := func(part types.Type) bool {
		if t, ok := part.(*types.Named); ok && syntax.Is[*types.Struct](t) && effects.Carries(v.Type(), t) && !slices.Contains(g.variables[t], v) {
			g.variables[t] = append(g.variables[t], v)
		}
		return false
	}
	if syntax.Spells(v.Type(), note); !syntax.Is[*types.Struct](syntax.Deref(v.Type())) {
		syntax.Spells(syntax.Deref(v.Type()).Underlying(), note)
	}
}

// IsFinished reports whether a type's objects are gone already.
func (g *Game) IsFinished(t *types.Named) bool {
	return slices.ContainsFunc(g.runs[t], func(call *ast.CallExpr) bool { return syntax.FromMolt(syntax.Deref(g.TypeOf(g.containerOf(call)))) })
}

func (g *Game) isWindow(call *ast.CallExpr) bool {
	return g.CallOf(call.Args[0], load.Bridge+".First") != nil
}

// containerOf returns the container that a world's call is given.
func (g *Game) containerOf(call *ast.CallExpr) ast.Expr {
	e := ast.Unparen(call.Args[0])
	if first := g.CallOf(e, load.Bridge+".First"); first != nil {
		e = ast.Unparen(first.Args[0])
	}
	if address, ok := e.(*ast.UnaryExpr); ok && address.Op == token.AND {
		return ast.Unparen(address.X)
	}
	return e
}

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
	// pushes are the calls that add to a container/list.
	pushes     []*ast.CallExpr
	aliasOrder []types.Object
	asking     map[*ast.FuncDecl]bool
	added      map[ast.Node]map[string]bool
	ops        []op
	loops      []pendingLoop
	// viewed holds the variables that were copies of structs, and become views.
	viewed  map[*types.Var]bool
	changes []func(*edit.Buffer) represent.Change
}

// An op is a statement that changes a container.
type op struct {
	stmt    ast.Node
	holders []*types.Var
	// disturbs is set if a loop that has begun would see it: it moves the elements in their array.
	disturbs bool
}

// Plan plans the full stage of a type.
func (g *Game) Plan(t *types.Named) *Plan {
	defer g.Blame(t.Obj().Pos())
	p := &Plan{Game: g, t: t, containers: map[ast.Expr][]*types.Var{}, aliases: map[types.Object]*alias{}, viewed: map[*types.Var]bool{}, asking: map[*ast.FuncDecl]bool{}, added: map[ast.Node]map[string]bool{}}
	if !p.findHolders() {
		return p
	}
	for _, holder := range p.Holders {
		p.follow(holder, holder)
	}
	p.checkLoops()
	p.checkAliases()
	p.checkRepeats()
	p.checkObjects()
	return p
}

func (p *Plan) name() string { return p.t.Obj().Name() }

func (p *Plan) block(pos token.Pos, remedy, reason string, args ...any) *report.Blocker {
	if !pos.IsValid() || p.Source(p.Filename(pos)) == nil {
		pos = p.t.Obj().Pos()
	}
	p.Blockers = append(p.Blockers, p.Blocker(pos, remedy, reason, args...))
	return p.Blockers[len(p.Blockers)-1]
}

// findHolders reports whether the type has containers that can become lists.
func (p *Plan) findHolders() bool {
	if !slices.ContainsFunc(syntax.Fields(p.t), func(field *types.Var) bool { return represent.IsComponent(p.t, field) }) {
		why := p.Unembeddable(represent.Complete(p.t, func(*types.Var) bool { return false }))
		if why == nil {
			why = p.Blocker(p.t.Obj().Pos(), "port it again from the source as it was before", "%s does not hold its components in fields with the tag ecs:\"component\"", p.name())
		}
		p.Blockers = append(p.Blockers, why)
		return false
	}
	p.Object = represent.Complete(p.t, func(field *types.Var) bool { return syntax.IsNamed(field.Type(), load.Bridge, "Link") })
	for _, call := range p.runs[p.t] {
		if !p.addHolder(p.containerOf(call), call) {
			return false
		}
	}
	if len(p.Holders) == 0 {
		p.block(p.t.Obj().Pos(), "give "+p.name()+" a slice of its own", "a %s is kept in a container of interfaces", p.name())
		return false
	}
	for _, v := range p.variables[p.t] {
		if !slices.Contains(p.Holders, v) {
			p.block(v.Pos(), "keep the fields that you need, or an id to look it up by", "%s keeps a %s beside its container, and that may outlive the entity", v.Name(), p.name())
		}
	}
	return true
}

func (p *Plan) addHolder(container ast.Expr, call *ast.CallExpr) bool {
	holders := []*types.Var{p.Var(container)}
	if array := p.ArrayOf(container); syntax.IsLocal(holders[0]) && array != nil && len(array.Holders) > 0 {
		holders = array.Holders
	} else if v := holders[0]; syntax.IsLocal(v) && v.Kind() != types.LocalVar {
		holders = p.passedAs(v)
	}
	element := elementOf(p.TypeOf(container))
	named, _ := types.Unalias(p.TypeOf(container)).(*types.Named)
	if isLinked(p.TypeOf(container)) && !syntax.IsLocal(p.Var(container)) {
		element, named = types.NewPointer(p.t), nil
	}
	name, declared := types.ExprString(container), container.Pos()
	if len(holders) > 0 && holders[0] != nil {
		declared = holders[0].Pos()
	}
	switch {
	case element != nil && types.IsInterface(element):
		p.block(container.Pos(), "give "+p.name()+" a slice of its own", "%s holds interfaces, whose order among other types would be lost", name)
	case element == nil || syntax.Deref(element) != p.t || named != nil && (named.NumMethods() > 0 || named.TypeArgs().Len() > 0) || len(holders) == 0 || holders[0] == nil:
		p.block(declared, "keep the objects in a []*"+p.name()+" or a map of them", "%s is a %s, which has no list of entities to take its place", name, syntax.Short(p.TypeOf(container)))
	case slices.ContainsFunc(holders, p.MayBeCloned):
		p.block(container.Pos(), "keep the objects outside the component", "%s is part of a component, whose clones would share its entities", name)
	case len(p.Holders) > 0 && p.byValue != (element == p.t):
		p.block(container.Pos(), "use one kind of slice", "a %s is held both by value and by pointer", p.name())
	case slices.ContainsFunc(p.runs[p.t], func(other *ast.CallExpr) bool {
		return p.Var(p.containerOf(other)) == p.Var(container) && p.isWindow(other) != p.isWindow(call)
	}):
		p.block(container.Pos(), "go over the same part of it in each loop", "one loop goes over all of %s, and another over its first elements", name)
	case p.Var(container) == holders[0] && ast.Unparen(call.Args[0]) == container:
		p.block(container.Pos(), "let its struct have a world", "the struct that holds %s is inspected, compared or copied, and so has no world", name)
	default:
		p.byValue = element == p.t
		for _, holder := range holders {
			if !slices.Contains(p.Holders, holder) {
				p.Holders = append(p.Holders, holder)
			}
		}
		return true
	}
	return false
}

// passedAs returns the variables that callers give for a parameter.
func (p *Plan) passedAs(param *types.Var) (holders []*types.Var) {
	fn := p.Func(syntax.Around[*ast.FuncDecl](p.Index, p.Definition(param)))
	for _, id := range p.Mentions(fn) {
		if call, at := p.CallAt(id), slices.Index(syntax.Parameters(fn), param); call != nil && at >= 0 && !p.InTest(id.Pos()) {
			holders = append(holders, p.Var(p.Arguments(call)[at]))
		}
	}
	return holders
}

// elementOf returns the type of the elements of a slice or a map, or nil.
func elementOf(container types.Type) types.Type {
	switch t := container.Underlying().(type) {
	case *types.Slice:
		return types.Unalias(t.Elem())
	case *types.Map:
		return types.Unalias(t.Elem())
	}
	return nil
}

// checkRepeats looks for an object that may stand in two places.
func (p *Plan) checkRepeats() {
	const remedy = "add each object once, where it is made"
	seen := map[*effects.Array]bool{}
	for _, holder := range p.Holders {
		if syntax.Is[*types.Map](holder.Type()) {
			if pos := p.MapRepeats(holder.Type()); pos.IsValid() {
				p.block(pos, remedy, "this may give one %s two keys, or move it between containers", p.name())
			}
		}
	}
	for container := range p.containers {
		if array := p.ArrayOf(container); array != nil && !p.byValue && !isLinked(p.TypeOf(container)) {
			seen[array] = true
		}
	}
	var at []token.Pos
	for array := range seen {
		at = append(at, p.Repeats(array)...)
	}
	slices.Sort(at)
	for _, pos := range slices.Compact(at) {
		if !p.isThinning(pos) && !p.isBlockedAt(pos) {
			p.block(pos, remedy, "this may put one %s in a slice twice, or move it between containers", p.name())
		}
	}
}

func (p *Plan) isThinning(pos token.Pos) bool {
	return slices.ContainsFunc(p.thinning, func(node ast.Node) bool { return syntax.Within(node, pos) })
}

func (p *Plan) isBlockedAt(pos token.Pos) bool {
	return slices.ContainsFunc(p.Blockers, func(b *report.Blocker) bool { return b.Position == p.Position(pos) })
}

// checkObjects looks for an object, or a pointer into one, that may outlast the world's next run.
func (p *Plan) checkObjects() {
	add := func(why *report.Blocker) {
		if why != nil {
			p.Blockers = append(p.Blockers, why)
		}
	}
	for _, field := range syntax.Fields(p.t) {
		isReference := field.Embedded() && !syntax.Is[*types.Struct](field.Type())
		if p.Object.Holding(field) != nil && !represent.Movable(field) && !isReference {
			p.block(field.Pos(), "keep it behind a pointer, or outside the "+p.name(), "%s.%s cannot be part of a component", p.name(), field.Name())
		}
	}
	var sites []ast.Node
	for _, call := range p.runs[p.t] {
		sites = append(sites, call.Fun)
	}
	add(p.Unembeddable(p.Object))
	add(p.Unviewable(p.Object, sites))
	if p.byValue {
		p.checkValues()
	} else {
		add(p.HeldByValue(p.t))
	}
	for _, cause := range p.Stashed(p.t, p.isOwnPlumbing) {
		if !p.isBlockedAt(cause.Pos) {
			p.block(cause.Pos, "pass on the fields that are needed", "a %s %s, and may outlive its entity there", p.name(), cause.What)
		}
	}
	var exempt []ast.Expr
	for container := range p.containers {
		exempt = append(exempt, container)
	}
	for _, kept := range p.filters {
		for _, id := range append(slices.Clip(p.Mentions(kept)), p.Definition(kept)) {
			exempt = append(exempt, id)
		}
	}
	isObject := func(v effects.Value) bool {
		return effects.Carries(v.Type, p.t) && !slices.Contains(p.Holders, v.Field)
	}
	for _, container := range p.overwritten {
		if pos := p.HeldAcross([]ast.Node{container}, func(v effects.Value) bool { return isObject(v) && !syntax.Is[*types.Pointer](syntax.Deref(v.Type)) }, exempt...); pos.IsValid() {
			p.block(container.Pos(), "remove the old object, and append the new one", "this replaces a %s that is still used at %s", p.name(), p.Position(pos))
		}
	}
	if pos := p.HeldAcross(sites, isObject, exempt...); pos.IsValid() {
		p.block(pos, "look it up again afterwards", "a %s is used after its systems have run, which moves the components that it points to", p.name())
	}
	for _, holder := range p.Holders {
		if t, ok := ownerOf(p.Index, holder); ok && p.Copied(t).IsValid() {
			p.block(p.Copied(t), "use a *"+t.Obj().Name()+" here", "a %s is copied here, and the copy would share its entities", t.Obj().Name())
		}
	}
	p.compareEntities()
}

func ownerOf(ix *syntax.Index, holder *types.Var) (*types.Named, bool) {
	if !holder.IsField() {
		return nil, false
	}
	t, ok := owner.StructOf(ix, holder).(*types.Named)
	return t, ok
}

// isOwnPlumbing reports whether pos is in a call of a world, or declares a container.
func (p *Plan) isOwnPlumbing(pos token.Pos) bool {
	if slices.ContainsFunc(p.Holders, func(holder *types.Var) bool { return holder.Pos() == pos }) {
		return true
	}
	return slices.ContainsFunc(p.runs[p.t], func(call *ast.CallExpr) bool { return syntax.Within(call, pos) }) ||
		slices.ContainsFunc(p.pushes, func(call *ast.CallExpr) bool { return call.Lparen == pos }) ||
		slices.ContainsFunc(p.turns, func(stmt ast.Stmt) bool { return syntax.Within(stmt, pos) })
}

// compareEntities rewrites a == b, since each view is a new one.
func (p *Plan) compareEntities() {
	for _, test := range p.compared[p.t] {
		p.replace(test, func(buf *edit.Buffer) string {
			text := bridge(buf, test) + "Same(" + buf.Node(test.X) + ", " + buf.Node(test.Y) + ")"
			if test.Op == token.NEQ {
				return "!" + text
			}
			return text
		})
	}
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

func (p *Plan) edit(node ast.Node, change func(*edit.Buffer)) {
	if !p.Editable(node.Pos()) {
		p.block(node.Pos(), "reach the objects through a function", "a generated file uses the container of %s", p.name())
	}
	p.changes = append(p.changes, func(buf *edit.Buffer) represent.Change {
		return represent.Change{Node: node, Make: func() { change(buf) }}
	})
}

// remove plans to take a statement away.
func (p *Plan) remove(stmt ast.Node) {
	p.handled = append(p.handled, stmt)
	p.edit(stmt, func(buf *edit.Buffer) {
		start, end := buf.Lines(stmt)
		buf.Replace(start, end, buf.Lost(start, end))
	})
}

// Edits returns the edits to the containers.
func (p *Plan) Edits(buf *edit.Buffer) (changes []represent.Change) {
	for _, change := range p.changes {
		changes = append(changes, change(buf))
	}
	return changes
}
