// Package owner finds whose world a container's entities belong in: that of the struct which holds the
// container. A world is a package variable, or a local one, only where the container is.
package owner

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/syntax"
)

// A Site is a place in the frame at which a world runs a container.
type Site struct {
	// Stmt is what the call goes before.
	Stmt      ast.Stmt
	Container ast.Expr
	Limit     ast.Expr
	// Holder is the field or variable that the container lasts in.
	Holder *types.Var
	// Path is a mention of the holder. It is nil if the container is a parameter, and Callers have theirs.
	Path    ast.Expr
	Callers map[*ast.CallExpr]*Site
	// Lent is set if the holder's struct cannot have a world, so that the package's is used.
	Lent bool
}

// IsDirect reports whether the container is named as its holder.
func (s *Site) IsDirect() bool { return s.Path == s.Container }

// Mark returns code that runs just after the world's call.
func (s *Site) Mark() ast.Node {
	stmt := s.Stmt
	for labelled, ok := stmt.(*ast.LabeledStmt); ok; labelled, ok = stmt.(*ast.LabeledStmt) {
		stmt = labelled.Stmt
	}
	if body := syntax.LoopBody(stmt); body == nil || !syntax.Within(body, s.Container.Pos()) {
		return s.Container
	}
	if loop, ok := stmt.(*ast.ForStmt); ok {
		return loop.Init
	}
	return stmt.(*ast.RangeStmt).Key
}

// A Finder finds sites.
type Finder struct {
	*represent.Survey
	// Depth is negative for code outside the frame.
	Depth func(ast.Node) int
}

// At returns the site for a container that a statement uses, or why there can be none.
func (f Finder) At(stmt ast.Stmt, container ast.Expr) (*Site, *report.Blocker) {
	name := types.ExprString(container)
	site := &Site{Stmt: f.Labelled(stmt), Container: container, Path: container}
	switch {
	case !f.IsShared(stmt.Pos()):
		return nil, f.Blocker(stmt.Pos(), "move it to a file that every build has", "the loop is in a generated file, or one that some builds leave out")
	case !f.Knows(stmt):
		return nil, f.Blocker(stmt.Pos(), "write the loop out for this type", "the loop is in a generic function, or one that uses cgo")
	case f.RunsAtStart(stmt, f.PackageAt(stmt.Pos())):
		return nil, f.Blocker(stmt.Pos(), "do that setup from main or init", "the loop may run while the package's variables are being initialised")
	}
	v := f.Var(container)
	if pointer, ok := container.(*ast.StarExpr); ok {
		v = f.Var(pointer.X)
	}
	switch {
	case !syntax.IsLocal(v):
	case f.Changes(v, nil) == nil && f.isParameter(v):
		return f.threaded(site, v)
	case f.Changes(v, nil) == nil && f.Initial(v) != nil && !syntax.IsLocal(f.Var(f.Initial(v))) && f.keepsMeaning(f.Initial(v), stmt):
		site.Path = f.Initial(v)
	}
	if !f.findHolder(site) {
		return nil, f.Blocker(container.Pos(), "loop over the field or the variable that holds the objects", "%s is not a field or a variable that lasts from frame to frame", name)
	}
	if site.Lent && syntax.Is[*types.Array](f.TypeOf(container)) && !f.Types[container].Addressable() {
		return nil, f.Blocker(container.Pos(), "loop over a pointer to it", "%s is a copy of an array", name)
	}
	return site, nil
}

func (f Finder) isParameter(v *types.Var) bool {
	decl := syntax.Around[*ast.FuncDecl](f.Index, f.Definition(v))
	return decl != nil && slices.Contains(syntax.Parameters(f.Func(decl)), v)
}

// keepsMeaning reports whether an expression can be written again at a later statement.
func (f Finder) keepsMeaning(e ast.Expr, at ast.Stmt) bool {
	for node := range syntax.All[ast.Expr](e) {
		switch n := node.(type) {
		case *ast.SelectorExpr:
			if _, isPlain := ast.Unparen(n.X).(*ast.Ident); !isPlain {
				return false
			}
		case *ast.Ident:
			_, found := f.PackageAt(at.Pos()).Scope().Innermost(at.Pos()).LookupParent(n.Name, at.Pos())
			if v := f.Var(n); f.Uses[n].Parent() != nil && found != f.Uses[n] || syntax.IsLocal(v) && f.Changes(v, nil) != nil {
				return false
			}
		default:
			return false
		}
	}
	return true
}

func (f Finder) findHolder(site *Site) bool {
	v := f.Var(site.Path)
	if site.Holder = v; v == nil || f.Own(v.Pkg()) == nil || !f.Of(effects.Scope{}, site.Path).Pure() {
		return false
	}
	if syntax.IsLocal(v) {
		decl := syntax.Around[*ast.FuncDecl](f.Index, f.Definition(v))
		return decl != nil && f.Depth(f.Definition(v)) < 0 && f.Parent(syntax.Around[ast.Stmt](f.Index, f.Definition(v))) == decl.Body
	}
	site.Lent = v.IsField() && !f.canOwn(site) || !f.IsShared(v.Pos())
	return true
}

// canOwn reports whether the struct that has the holder can be given a world, which the site can reach.
func (f Finder) canOwn(site *Site) bool {
	sel := site.Path.(*ast.SelectorExpr)
	if !f.Types[sel].Addressable() || f.isInCopy(sel) {
		return false
	}
	here := f.PackageAt(sel.Pos())
	for _, embedded := range Embedded(f.Index, sel) {
		if !embedded.Exported() && embedded.Pkg() != here {
			return false
		}
	}
	t := StructOf(f.Index, site.Holder)
	if world := WorldField(t); world != nil {
		return world.Exported() || world.Pkg() == here
	}
	named, ok := t.(*types.Named)
	if !ok {
		return syntax.IsGlobal(f.rootOf(sel)) && here == site.Holder.Pkg() && !syntax.Has[*ast.CompositeLit](f.Parent(syntax.Around[*ast.StructType](f.Index, f.Definition(site.Holder))))
	}
	if types.Comparable(named) && f.Copied(named).IsValid() { // a copy may be compared: by a switch, in an interface, in generic code
		return false
	}
	// A larger struct changes when append moves a slice of them.
	return f.Rigid(named, here != site.Holder.Pkg()) == nil && !f.Compared(named).IsValid() && !f.hasFixedLiteral(named) &&
		(!f.IsAppended(named) || !f.SeesGrowth(named))
}

func (f Finder) rootOf(e ast.Expr) types.Object {
	for id := range syntax.All[*ast.Ident](e) {
		return f.Uses[id]
	}
	return nil
}

// isInCopy reports whether a field is part of a variable that is a copy of its owner, and is not handed back. A
// world that was made in such a copy would be made again every frame.
func (f Finder) isInCopy(sel *ast.SelectorExpr) bool {
	for !f.BehindPointer(sel) {
		if inner, ok := ast.Unparen(sel.X).(*ast.SelectorExpr); ok && f.Selections[inner] != nil {
			sel = inner
			continue
		}
		v := f.Var(sel.X)
		return syntax.IsLocal(v) && f.Depth(f.Definition(v)) >= 0 || syntax.IsLocal(v) && f.isParameter(v) && !slices.ContainsFunc(f.Mentions(v), func(id *ast.Ident) bool {
			_, isReturned := f.Parent(id).(*ast.ReturnStmt)
			return isReturned
		})
	}
	return false
}

// hasFixedLiteral reports whether a literal that molt cannot edit lists all of a struct's fields.
func (f Finder) hasFixedLiteral(t *types.Named) bool {
	for _, u := range f.Unseen {
		for literal := range syntax.All[*ast.CompositeLit](u.Syntax) {
			if represent.IsUnkeyed(literal) && f.MentionedElsewhere(t.Obj()).IsValid() && len(literal.Elts) == len(syntax.Fields(t)) {
				return true
			}
		}
	}
	return slices.ContainsFunc(f.Literals(t), func(literal *ast.CompositeLit) bool {
		return represent.IsUnkeyed(literal) && !f.Editable(literal.Pos())
	})
}

// threaded returns the site of a container that is a parameter. The function gets its owner's world as another.
func (f Finder) threaded(site *Site, param *types.Var) (*Site, *report.Blocker) {
	decl := syntax.Around[*ast.FuncDecl](f.Index, site.Stmt)
	fn := f.Func(decl)
	refuse := func(pos token.Pos, what string) (*Site, *report.Blocker) {
		if f.Source(f.Filename(pos)) == nil {
			pos = decl.Pos()
		}
		return nil, f.Blocker(pos, "loop over the field that holds the objects, in a method of its struct", "the container is a parameter of %s, which %s", fn.Name(), what)
	}
	site.Path, site.Callers = nil, map[*ast.CallExpr]*Site{}
	calls := f.Callers(fn)
	for _, id := range f.Mentions(fn) {
		call := f.CallAt(id)
		if call == nil || fn.Signature().Variadic() || len(f.Arguments(call)) != len(syntax.Parameters(fn)) || !f.Editable(id.Pos()) {
			return refuse(id.Pos(), "cannot be given another parameter")
		}
		calls = slices.DeleteFunc(calls, func(pos token.Pos) bool { return pos == call.Lparen })
		argument := ast.Unparen(f.Arguments(call)[slices.Index(syntax.Parameters(fn), param)])
		if address, ok := argument.(*ast.UnaryExpr); ok && address.Op == token.AND {
			argument = ast.Unparen(address.X)
		}
		caller := &Site{Container: argument, Path: argument}
		switch {
		case f.InTest(id.Pos()):
			caller = nil
		case !f.findHolder(caller) || caller.Lent || syntax.Has[*ast.CallExpr](argument) && !f.areSteady(call):
			return refuse(argument.Pos(), "is not given a field or a variable here")
		case site.Holder != nil && site.Holder != caller.Holder:
			return refuse(argument.Pos(), "is given several")
		default:
			site.Holder = caller.Holder
		}
		site.Callers[call] = caller
	}
	if len(calls) > 0 || site.Holder == nil || fn.Signature().Recv() != nil && f.MayImplement(fn) {
		return refuse(append(calls, decl.Pos())[0], "is also called through an interface, or from another build")
	}
	return site, nil
}

// areSteady reports whether a call's arguments change nothing, so that one may be worked out again after them.
func (f Finder) areSteady(call *ast.CallExpr) bool {
	return !slices.ContainsFunc(f.Arguments(call), func(e ast.Expr) bool { return !f.Of(effects.Scope{Private: e}, e).Pure() })
}

// Mentioning returns the first site in the frame at which a holder is used, or nil.
func (f Finder) Mentioning(holder *types.Var, isFree func(token.Pos) bool) *Site {
	var best *Site
	for _, id := range f.Mentions(holder) {
		container, stmt := f.Whole(id), syntax.Around[ast.Stmt](f.Index, id)
		if stmt == nil || f.Depth(id) < 0 || f.InTest(id.Pos()) || !isFree(id.Pos()) || f.Concurrent(id).IsValid() && isNested(holder.Type()) {
			continue
		}
		if loop, ok := f.Parent(stmt).(*ast.ForStmt); ok && loop.Init == stmt {
			stmt = loop
		}
		if _, isKey := f.Parent(id).(*ast.KeyValueExpr); isKey && container == ast.Expr(id) || !f.comesFirst(container, stmt) {
			continue
		}
		if site, _ := f.At(stmt, container); site != nil && (best == nil || f.rank(site) < f.rank(best)) {
			best = site
		}
	}
	return best
}

// isNested reports whether a container holds others, which a statement may leave to other goroutines.
func isNested(container types.Type) bool {
	return slices.ContainsFunc(syntax.Parts(container.Underlying()), func(element types.Type) bool {
		return syntax.Is[*types.Slice](element) || syntax.Is[*types.Map](element) || syntax.Is[*types.Array](element)
	})
}

// rank is least for a site that runs once a frame, at a loop.
func (f Finder) rank(site *Site) int {
	rank := 2 * f.Depth(site.Stmt)
	for node := f.Parent(site.Stmt); node != nil && f.Depth(node) >= 0; node = f.Parent(node) {
		if syntax.LoopBody(node) != nil {
			rank += 100
		}
	}
	if site.Lent || f.Concurrent(site.Container).IsValid() {
		rank += 50
	}
	if syntax.LoopBody(site.Stmt) == nil {
		rank += 21
	}
	return rank
}

// comesFirst reports whether a statement always works out an expression, and does nothing before that.
func (f Finder) comesFirst(e ast.Expr, stmt ast.Stmt) bool {
	if _, at := f.Block(f.Labelled(stmt)); at < 0 || f.FuncAround(e) != f.FuncAround(stmt) {
		return false
	}
	switch s := stmt.(type) {
	case *ast.CaseClause, *ast.CommClause:
		return false
	case *ast.ForStmt:
		if s.Post != nil && syntax.Within(s.Post, e.Pos()) {
			return false
		}
	}
	for inner := range syntax.All[ast.Stmt](stmt) {
		if assignment, ok := inner.(*ast.AssignStmt); inner.End() <= e.Pos() && (!ok || assignment.Tok != token.DEFINE) {
			return false
		}
	}
	for node := range syntax.All[ast.Expr](stmt) {
		switch n := node.(type) {
		case *ast.CallExpr:
			if n.End() <= e.Pos() {
				return false
			}
		case *ast.BinaryExpr:
			if (n.Op == token.LAND || n.Op == token.LOR) && syntax.Within(n.Y, e.Pos()) {
				return false
			}
		case *ast.Ident:
			if syntax.Within(e, n.Pos()) && f.Uses[n] != nil && syntax.Within(stmt, f.Uses[n].Pos()) {
				return false
			}
		}
	}
	return true
}
