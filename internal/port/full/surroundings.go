package full

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/index"
)

// This file looks at the rest of the game: code that the port cannot see or order, and code that
// already uses the ECS.

func (p *porter) checkSurroundings() {
	if pos := p.Punned(); pos.IsValid() {
		p.refuse(pos, "do without unsafe", "the game makes pointers with package unsafe")
	}
	var places []ast.Node
	for _, c := range p.containers {
		places = append(places, p.mentionsOf(c)...)
		p.checkUnseen(c.holder.Name())
	}
	for _, u := range p.uses {
		if u.isEntity() {
			places = append(places, u.expr)
		}
		if u.selector != nil {
			p.checkUnseenUse(u)
		}
	}
	for _, v := range p.variables {
		if decl, ok := v.scope.(*ast.FuncDecl); ok && !v.isReceiver() {
			p.checkUnseen(decl.Name.Name)
		}
	}
	p.checkReach(places, p.Concurrent(), "hand the goroutine copies of what it needs", "a goroutine may get here, and the world is for one at a time")
	p.checkReach(places, p.Recovering(), "recover around other code only", "the game may recover from a panic here, and go on with the work half done")
	p.checkReach(places, p.iterators(), "loop over the container where its objects are needed", "an iterator may get here, and it takes turns with the loop that ranges over it")
	p.checkReach(places, p.Initializers(), "make the game in main", "this may run while package variables are initialised, before the queries are")
	for _, c := range p.containers {
		for _, fn := range p.Funcs {
			if c.length != nil && fn.Object != nil && fn.Object.Name() == "init" && fn.Signature.Recv() == nil && fn.Package.Types == c.holder.Pkg() {
				p.checkReach(p.mentionsOf(c), []ast.Node{fn.Node}, "make the game in main", "this may run in an init function, before the first entities are spawned")
			}
		}
	}
	p.checkECSUsers()
}

// iterators returns the game's functions that a range statement may run.
func (p *porter) iterators() (found []ast.Node) {
	for _, fn := range p.Funcs {
		if p.Own(fn.Package.Types) == nil || fn.Signature.Params().Len() != 1 || fn.Signature.Results().Len() != 0 {
			continue
		}
		yield, ok := fn.Signature.Params().At(0).Type().Underlying().(*types.Signature)
		if ok && yield.Results().Len() == 1 && index.HasInfo(yield.Results().At(0).Type(), types.IsBoolean) && (fn.Object == nil || p.MayBeCalledIndirectly(fn.Object)) {
			found = append(found, fn.Node)
		}
	}
	return found
}

func (p *porter) checkUnseen(name string) {
	for _, unseen := range p.Unseen {
		if pos := unseen.Mentions[name]; pos.IsValid() {
			p.refuse(pos, "move that code to a file that every build has", "a file that this build leaves out may use %s", name)
		}
	}
}

// checkUnseenUse refuses a stored pointer that a file of another build may use.
func (p *porter) checkUnseenUse(u *use) {
	if holder := p.holderOf(u.expr); u.kind == entityObject && holder != nil {
		p.checkUnseen(holder.Name())
	}
}

func (p *porter) checkReach(places, roots []ast.Node, remedy, reason string) {
	reached := p.Reach(roots...)
	for _, place := range places {
		_, runs := reached[p.Enclosing(place)]
		if key, ok := p.Parent(place).(*ast.KeyValueExpr); ok && p.gone[key] {
			continue
		}
		if runs || slices.ContainsFunc(roots, func(root ast.Node) bool { return index.Within(root, place.Pos()) }) {
			p.refuse(place.Pos(), remedy, "%s", reason)
		}
	}
}

// checkECSUsers makes sure that code which uses the ECS already is not upset by the new spawns and despawns.
func (p *porter) checkECSUsers() {
	var columns []types.Type
	p.inspect(func(node ast.Node) {
		id, ok := node.(*ast.Ident)
		if !ok || p.Uses[id] == nil || !load.IsMolt(index.PackageOf(p.Uses[id])) {
			return
		}
		for argument := range p.Instances[id].TypeArgs.Types() {
			if index.PackageOf(p.Uses[id]) != load.Bridge {
				columns = append(columns, argument)
			}
			if p.isComponent(argument) && !p.known[p.Parent(p.CallOf(p.Reference(id)))] {
				p.refuse(id.Pos(), byHand, "this sees %s only once a pass has tracked it, and would then see it at once", article(p.name()))
			}
		}
		if fn, ok := p.Uses[id].(*types.Func); ok && p.CallOf(p.Reference(id)) != nil {
			p.checkECSCall(p.CallOf(p.Reference(id)), fn)
		}
	})
	p.checkBorrowers(columns)
}

func (p *porter) isComponent(t types.Type) bool {
	return slices.ContainsFunc(p.components, func(c *component) bool { return c.field != nil && types.Identical(t, c.typeName().Type()) })
}

func (p *porter) checkECSCall(call *ast.CallExpr, fn *types.Func) {
	if isMethodOf(fn, load.ECS, "World") && len(p.components) > 0 && slices.Contains([]string{"Reset", "Restore", "Save", "Clone", "Hash", "Len"}, fn.Name()) {
		p.refuse(call.Pos(), byHand, "%s works on the whole world, which would then own every %s", fn.Name(), p.name())
	}
	var guarded ast.Node
	switch loop, _ := p.Parent(call).(*ast.RangeStmt); {
	case loop != nil && index.Is[*types.Signature](p.TypeOf(call)) && (index.PackageOf(fn) != load.Bridge || fn.Name() == "Column"):
		guarded = loop.Body
	case fn.Name() == "Edit" && p.Enclosing(call) != nil:
		if block, i := p.flowOf(call).find(call.Pos()); block != nil {
			for _, cause := range p.inside(p.own, block.Nodes[i], nil) {
				if !index.Within(cause, call.Pos()) {
					guarded = cause
				}
			}
		}
	case slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return index.Is[*types.Signature](p.TypeOf(arg)) }) && p.mayRun(call, p.own):
		guarded = call
	}
	if guarded == nil {
		return
	}
	if found := p.inside(p.own, guarded, nil); len(found) > 0 {
		p.refuse(found[0].Pos(), "add and remove after the loop or system", "this may spawn or despawn %s while %s allows no structural change", article(p.name()), p.Position(call.Pos()))
	}
}

// checkBorrowers looks for pointers into other types' columns that the new structural changes would outdate.
func (p *porter) checkBorrowers(columns []types.Type) {
	p.inspect(func(node ast.Node) {
		id, ok := node.(*ast.Ident)
		v, _ := p.Defs[id].(*types.Var)
		if !ok || v == nil || v.IsField() || index.IsGlobal(v) || index.Pointee(v.Type()) == nil ||
			!slices.ContainsFunc(columns, func(t types.Type) bool { return types.Identical(t, index.Pointee(v.Type())) }) || p.Enclosing(id) == nil {
			return
		}
		scope := p.Parent(id)
		if v.Kind() != types.LocalVar {
			scope = p.TopLevel(id)
		}
		if _, ranged := scope.(*ast.RangeStmt); ranged || v.Kind() != types.LocalVar && !isFunction(scope) {
			return // the loop itself is checked
		}
		var uses []*use
		for _, mention := range p.Mentions(v) {
			sel, _ := p.Parent(mention).(*ast.SelectorExpr)
			uses = append(uses, &use{object: &object{pos: mention.Pos(), expr: mention}, lends: sel != nil && p.Field(sel) != nil && p.lends(sel)})
		}
		if found := p.staleAmong(uses, scope, nil, p.own); found != nil {
			p.refuse(found.cause.Pos(), "make the change after the last use of "+v.Name(), "this may spawn or despawn %s, and %s then uses %s, which points into the ECS",
				article(p.name()), p.Position(found.use.Pos()), v.Name())
		}
	})
}

// usesQueries reports whether the game makes a query of its own.
func usesQueries(ix *index.Index) bool {
	for _, pkg := range ix.Packages {
		if ecs := pkg.Imports[load.ECS]; ecs != nil {
			return slices.ContainsFunc([]string{"NewQuery", "NewQuery1", "NewQuery2"}, func(name string) bool {
				return len(ix.Mentions(ecs.Types.Scope().Lookup(name))) > 0
			})
		}
	}
	return false
}
