package loops

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/syntax"
)

// A Hook is the Update or FixedUpdate of a gameobject component. A tree calls it on all the components of
// its type in a row, so its body is that of a loop:
//
//	func (m *Mover) Update(o *gameobject.Object, dt float64) {    for m, o := range the tree's Movers {
//		o.Transform.Position.X += m.speed * dt                        o.Transform.Position.X += m.speed * dt
//	}                                                             }
//
// An object has one component of a type, so both m and o are the turn's own.
type Hook struct {
	Decl *ast.FuncDecl
	// Object and Time are its parameters.
	Object, Time *types.Var
	// Transform is the object's field, which a step may use as it would one of the component's.
	Transform *types.Var
}

// findHooks returns the loops that trees make of a package's hooks.
func findHooks(p *effects.Program, files []*ast.File) (found []*Loop) {
	for decl := range syntax.All[*ast.FuncDecl](files...) {
		fn, _ := p.Defs[decl.Name].(*types.Func)
		if fn == nil || decl.Body == nil || !IsHook(fn) || fn.Name() != "Update" && fn.Name() != "FixedUpdate" || p.InTest(decl.Pos()) {
			continue
		}
		params := syntax.Parameters(fn)
		t := syntax.Deref(params[0].Type())
		transform, _, _ := types.LookupFieldOrMethod(params[1].Type(), false, nil, "Transform")
		l := &Loop{
			Program: p, Stmt: &ast.ForStmt{For: decl.Body.Lbrace, Body: decl.Body}, Body: decl.Body.List,
			Container: &ast.Ident{NamePos: decl.Pos(), Name: "the tree"}, Element: types.NewPointer(t), Held: params[0],
			Hook: &Hook{Decl: decl, Object: params[1], Time: params[2], Transform: transform.(*types.Var)},
		}
		if p.Graft(l.Stmt, decl); len(l.Objects()) > 0 && fn.Signature().Results().Len() == 0 && types.Identical(params[2].Type(), types.Typ[types.Float64]) {
			found = append(found, l)
		}
	}
	return found
}

// GoesOn reports whether a jump in the loop's own body goes on to the next element.
func (l *Loop) GoesOn(jump ast.Stmt) bool {
	_, returns := jump.(*ast.ReturnStmt)
	return l.Hook != nil && returns || l.Continues(jump, l.Stmt)
}

// Destructions returns the statements by which a hook destroys its own object. No hook runs until the frame
// ends, so all that changes is that the objects beneath lose their turns, which bridge.Turns sees to.
func (l *Loop) Destructions() (stmts []ast.Node) {
	if l.Hook == nil {
		return nil
	}
	for stmt := range syntax.All[*ast.ExprStmt](l.Body...) {
		call := l.CallOf(stmt.X, "(*"+load.GameObject+".Object).Destroy")
		if call != nil && l.FuncAround(stmt) == l.Hook.Decl && l.Names(l.Arguments(call)[0], l.Hook.Object) {
			stmts = append(stmts, stmt)
		}
	}
	return stmts
}

// checkHook is VisitsEachOnce for a hook. The hook keeps only what is not lifted, so it also has to be the tree's alone.
func (l *Loop) checkHook(all *effects.Effects) (why []*report.Blocker) {
	decl, name := l.Hook.Decl, l.Hook.Decl.Name.Name
	if !syntax.Is[*types.Pointer](l.Held.Type()) {
		why = append(why, l.Blocker(decl.Pos(), "give it a pointer receiver", "%s works on a copy of its component", name))
	}
	for _, param := range []*types.Var{l.Held, l.Hook.Object, l.Hook.Time} {
		if id := l.Changes(param, nil); id != nil && syntax.Is[*types.Pointer](l.Held.Type()) {
			why = append(why, l.Blocker(id.Pos(), "use a variable of another name", "%s changes its parameter %s", name, id.Name))
		}
	}
	for stmt := range syntax.All[ast.Stmt](l.Body...) {
		switch stmt.(type) {
		case *ast.DeferStmt, *ast.LabeledStmt:
			why = append(why, l.Blocker(stmt.Pos(), "move that part into a method of its own", "%s has a defer or a label in it", name))
		}
	}
	if a, found := all.Find(mayChangeTree); found {
		why = append(why, l.Blocker(a.Pos, "move that into LateUpdate",
			"this calls molt, which may add, switch or destroy objects, and so change which components get their %s", name))
	}
	return append(why, l.otherCallers()...)
}

// mayChangeTree reports whether an access is that of a call into molt which is not known only to read.
func mayChangeTree(a effects.Access) bool {
	named, ok := types.Unalias(a.Place.Type).(*types.Named)
	return a.Write && ok && load.IsMolt(syntax.PathOf(named.Obj())) && !syntax.IsPlain(named)
}

func (l *Loop) otherCallers() (why []*report.Blocker) {
	decl, t := l.Hook.Decl, syntax.Deref(l.Element).(*types.Named)
	fn := l.Func(decl)
	add := func(pos token.Pos, remedy, what string) {
		if pos.IsValid() {
			why = append(why, l.Blocker(pos, remedy, "%s, so %s has to go on doing everything", what, fn.Name()))
		}
	}
	var called, embedded token.Pos
	for _, pkg := range l.Packages {
		for id := range syntax.All[*ast.Ident](pkg.Syntax...) {
			if used, ok := l.Uses[id].(*types.Func); ok && !called.IsValid() && mayCall(used, fn) {
				called = id.Pos()
			}
			if field, ok := l.Defs[id].(*types.Var); ok && !embedded.IsValid() && field.Embedded() && types.Identical(syntax.Deref(field.Type()), t) {
				embedded = id.Pos()
			}
		}
	}
	add(called, "leave the call to the tree's Step, or give this caller a method of its own", "this may call it too")
	add(embedded, "make it a named field, or a second component of the object", "this embeds "+t.Obj().Name())
	add(max(l.MentionedElsewhere(fn), l.MentionedElsewhere(t.Obj())), "reach it through functions that every build has", "a file of another build or module may call it")
	for _, library := range l.Libraries {
		if slices.ContainsFunc(library.Types.Imports(), func(pkg *types.Package) bool { return pkg.Path() == load.GameObject }) {
			add(decl.Pos(), "move that package into the game", library.PkgPath+" may call it")
		}
	}
	return why
}

// mayCall reports whether a method that the game names is a hook, or may stand for it.
func mayCall(used, hook *types.Func) bool {
	recv := used.Signature().Recv()
	if syntax.PathOf(used) == "reflect" {
		return used.Name() == "Method" || used.Name() == "MethodByName"
	}
	return used == hook || recv != nil && types.IsInterface(recv.Type()) && used.Name() == hook.Name() && used.Signature().Params().Len() == 2
}
