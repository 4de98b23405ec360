package loops

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/syntax"
)

// Upkeep returns the statements by which a loop drops or keeps its own element without disturbing the others.
func (l *Loop) Upkeep() (stmts []ast.Node) {
	if l.Hook != nil {
		return l.Destructions()
	}
	add := func(list []ast.Stmt) {
		for _, stmt := range list {
			stmts = append(stmts, stmt)
		}
	}
	if l.StoreBack != nil {
		stmts = append(stmts, l.StoreBack)
	}
	add(l.advances())
	if f := l.Filter(); f != nil {
		add(slices.Concat(f.Keeps...))
	}
	for stmt := range syntax.All[ast.Stmt](l.Body...) {
		if _, isBlock := stmt.(*ast.BlockStmt); isBlock || l.LoopAround(stmt) != l.Stmt {
			// Deleting a key again does nothing, so an inner loop may do that.
			if _, isCall := stmt.(*ast.ExprStmt); isCall && l.Form == OverMap && l.FuncAround(stmt) == l.FuncAround(l.Stmt) && l.dropsOwn(stmt) {
				stmts = append(stmts, stmt)
			}
			continue
		}
		if removal := l.StepsBack(RemovalAt(l.Index, stmt)); removal != nil && l.leavesNoCopy(removal) {
			add(removal)
		}
		if l.dropsOwn(stmt) {
			stmts = append(stmts, stmt)
		}
	}
	return stmts
}

// leavesNoCopy reports whether nothing sees the copy of the last struct that a removal leaves behind, which the
// systems will have changed.
func (l *Loop) leavesNoCopy(removal []ast.Stmt) bool {
	return !syntax.Is[*types.Struct](l.Element) || l.Form == Backward || l.hidesOldSlots(removal...)
}

// dropsOwn reports whether stmt is c[i] = nil, delete(m, key), or a list's Remove after the next has been noted.
func (l *Loop) dropsOwn(stmt ast.Stmt) bool {
	if left, right := syntax.Single(stmt); left != nil {
		return l.IsSlot(left) && l.Types[right].IsNil() && !l.usesSlotAfter(stmt)
	}
	s, ok := stmt.(*ast.ExprStmt)
	if !ok {
		return false
	}
	call := l.Builtin(s.X, "delete")
	if remove := l.CallOf(s.X, "(*container/list.List).Remove"); remove != nil && l.Next != nil {
		call = remove
	}
	return call != nil && l.Same(l.Arguments(call)[0], l.Container) && l.Names(l.Arguments(call)[1], l.Key)
}

// VisitsEachOnce returns why a loop may not visit exactly the elements that its container has when it begins,
// or nil. All is what its body does, less its Upkeep.
func (l *Loop) VisitsEachOnce(all *effects.Effects) (why []*report.Blocker) {
	if l.Hook != nil {
		return l.checkHook(all)
	}
	if l.Outer != nil {
		why = l.Outer.VisitsEachOnce(all)
	}
	name := types.ExprString(l.Container)
	if l.Form == Irregular && l.advances() == nil {
		remedy := "write it as a range over " + name
		if l.isLinked {
			remedy = "write it as for e := " + name + ".Front(); e != nil; e = e.Next()"
		}
		return append(why, l.Blocker(l.Stmt.Pos(), remedy, "the loop may not go over every element of %s", name))
	}
	for level := l; level != nil; level = level.Outer {
		if level.hasOnBothSides(l.Objects()) {
			why = append(why, l.Blocker(level.Stmt.Pos(), "keep the link in a field of the object", "both the keys and the values of %s are objects, and the loop goes over only one of them", types.ExprString(level.Container)))
		}
	}
	for branch := range syntax.All[*ast.BranchStmt](l.FuncAround(l.Stmt)) {
		if branch.Tok == token.GOTO && l.Destination(branch) == l.Stmt {
			why = append(why, l.Blocker(branch.Pos(), "put a loop around it instead", "this starts the loop again"))
		}
	}
	for _, jump := range l.Jumps(syntax.LoopBody(l.Stmt)) {
		branch, _ := jump.(*ast.BranchStmt)
		if !l.Continues(jump, l.Stmt) && !l.NeverRuns(jump) && (branch == nil || branch.Tok != token.BREAK || l.Destination(branch) == l.Stmt || !syntax.Within(l.Stmt, l.Destination(branch).Pos())) {
			why = append(why, l.Blocker(jump.Pos(), "move what can end the loop into a second loop; the later elements then get their update too",
				"the loop may end here, before it has visited every element"))
			break
		}
	}
	if pos := l.disturbance(all); pos.IsValid() {
		why = append(why, l.Blocker(pos, "mark or collect the elements here, and change "+name+" after the loop",
			"this may change %s while the loop goes over it, so an element may be skipped or visited twice", name))
	}
	return why
}

// hasOnBothSides reports whether the container is a map whose keys and values may both lead to one of the objects.
// A world would take them all for its elements.
func (l *Loop) hasOnBothSides(objects []*types.Named) bool {
	var leadsTo func(t types.Type, object *types.Named, depth int) bool
	leadsTo = func(t types.Type, object *types.Named, depth int) bool {
		if syntax.Struct(t) != nil || depth > 8 {
			return syntax.Deref(t) == object
		}
		parts := syntax.Parts(t.Underlying())
		if types.IsInterface(t) {
			parts = l.Implementations(t)
		}
		return slices.ContainsFunc(parts, func(part types.Type) bool { return leadsTo(part, object, depth+1) })
	}
	m, ok := l.TypeOf(l.Container).Underlying().(*types.Map)
	return ok && slices.ContainsFunc(objects, func(object *types.Named) bool { return leadsTo(m.Key(), object, 0) && leadsTo(m.Elem(), object, 0) })
}

// disturbance returns a line that may change which elements the loop visits.
func (l *Loop) disturbance(all *effects.Effects) token.Pos {
	upkeep := l.Upkeep()
	if l.Closing != nil {
		upkeep = append(upkeep, l.Closing)
	}
	var header []ast.Node
	if l.Form == Counting || l.countsByHand || l.Form == Backward || l.usesSlotAfter(l.Container) || syntax.Within(syntax.LoopBody(l.Stmt), l.Container.Pos()) || l.Outer != nil {
		header = append(header, l.Container)
	}
	if l.Limit != nil && l.Form == Counting {
		header = append(header, l.Limit)
	}
	for id := range syntax.All[*ast.Ident](header...) {
		if v := l.Var(id); syntax.IsLocal(v) {
			if pos := l.changeOutside(v, upkeep); pos.IsValid() {
				return pos
			}
		}
	}
	if pos := l.changeOutside(l.Key, upkeep); pos.IsValid() {
		return pos
	}
	reads := l.Of(effects.Scope{Private: l.Top().Stmt}, header...)
	if !reads.Pure() {
		return l.Container.Pos()
	}
	contents, array := l.Contents(l.Container), l.ArrayOf(l.Container)
	// A range does not see what is appended, as long as that lands past its end.
	mayAppend := l.Form == Ranging && l.Limit == nil && l.Outer == nil && array != nil && len(array.Holders) == 1 &&
		l.Var(l.Container) == array.Holders[0] && !l.SharedBetweenOwners(array) && !l.shrinks(all, array.Holders[0])
	a, _ := all.Find(func(a effects.Access) bool {
		if !a.Write || a.Own || a.Appends && mayAppend && !syntax.Is[*types.Struct](l.Element) {
			return false
		}
		// A write to a field of another struct in the slice is judged with the statement's other effects.
		isField := a.Place.Field != nil && syntax.Is[*types.Struct](l.Element) && types.Identical(a.Place.At(0).Type, l.Element)
		return slices.ContainsFunc(reads.Accesses, func(read effects.Access) bool { return l.Meet(a, read) }) ||
			!isField && slices.ContainsFunc(contents, func(held effects.Access) bool { return l.Meet(a, held) })
	})
	return a.Pos
}

func (l *Loop) shrinks(all *effects.Effects, holder *types.Var) bool {
	_, found := all.Find(func(a effects.Access) bool { return a.Write && !a.Appends && l.Covers(a.Place, holder) })
	return found
}

func (l *Loop) usesSlotAfter(node ast.Node) bool {
	for index := range syntax.All[*ast.IndexExpr](syntax.LoopBody(l.Stmt)) {
		if index.Pos() >= node.End() && l.IsSlot(index) && (node == l.Container || l.UseOf(index) != syntax.Assigned) {
			return true
		}
	}
	return false
}

func (l *Loop) changeOutside(v *types.Var, upkeep []ast.Node) token.Pos {
	if v == nil {
		return token.NoPos
	}
	for _, id := range l.MentionsIn(syntax.LoopBody(l.Stmt), v) {
		isElement := l.IsSlot(l.Parent(id)) && !l.Names(id, l.Key)
		if l.UseOf(id) != syntax.Read && !isElement && !l.holdsContainer(id) && !slices.ContainsFunc(upkeep, func(n ast.Node) bool { return syntax.Within(n, id.Pos()) }) {
			return id.Pos()
		}
	}
	return token.NoPos
}

// holdsContainer reports whether id is a struct variable of which only a part is changed. Effects show which.
func (l *Loop) holdsContainer(id *ast.Ident) bool {
	_, isPart := l.Parent(id).(*ast.SelectorExpr)
	return isPart && syntax.Is[*types.Struct](l.TypeOf(id))
}

// NeverRuns reports whether a statement is guarded by a test of an error that is always nil:
//
//	if err := b.Update(); err != nil { return err }
func (l *Loop) NeverRuns(stmt ast.Stmt) bool {
	check := syntax.Around[*ast.IfStmt](l.Index, stmt)
	return check != nil && syntax.Within(check.Body, stmt.Pos()) && NilChecked(l.Program, check) != nil
}

// NilChecked returns the call of `if err := call; err != nil` if its result is always nil. The call may
// also stand in the statement before.
func NilChecked(p *effects.Program, check *ast.IfStmt) *ast.CallExpr {
	assignment := check.Init
	if block, at := p.Block(check); assignment == nil && at > 0 {
		assignment = block[at-1]
	}
	left, right := syntax.Single(assignment)
	call, _ := right.(*ast.CallExpr)
	test, _ := ast.Unparen(check.Cond).(*ast.BinaryExpr)
	if call == nil || test == nil || test.Op != token.NEQ || !p.Names(left, p.Var(test.X)) || !p.Types[test.Y].IsNil() ||
		!types.Identical(p.TypeOf(call), p.TypeOf(test.X)) || check.Else != nil {
		return nil
	}
	if !p.AlwaysNil(call) {
		return nil
	}
	return call
}

// LeavesContainer reports whether the container is the same after the loop. All is what its body does.
func (l *Loop) LeavesContainer(all *effects.Effects) bool {
	top := l.Top()
	header := []ast.Node{top.Container}
	if top.Limit != nil {
		header = append(header, top.Limit)
	}
	for id := range syntax.All[*ast.Ident](header...) {
		if v := l.Var(id); syntax.IsLocal(v) && top.changeOutside(v, nil).IsValid() {
			return false
		}
	}
	reads := slices.Concat(l.Of(effects.Scope{Private: top.Stmt}, header...).Accesses, l.Contents(l.Container), l.Contents(top.Container))
	_, changes := all.Find(func(a effects.Access) bool {
		return a.Write && !a.Own && slices.ContainsFunc(reads, func(read effects.Access) bool { return l.Meet(a, read) })
	})
	return !changes && len(l.Upkeep()) == 0
}
