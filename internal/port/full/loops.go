package full

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// loop is a statement that visits each element of a container once.
type loop struct {
	window
	stmt ast.Stmt
	body *ast.BlockStmt
	// key is the index or the list element, and value a range's second variable. Either may be nil.
	key, value *types.Var
	backward   bool
	// counts is set for a loop whose header still works over indices, with its len replaced.
	counts bool
	// keepsPlace is set for a loop over a list that goes on after its element is removed.
	keepsPlace bool
	// predicate is set if the loop is a call of slices.DeleteFunc.
	predicate *ast.FuncLit
	// despawns is set if the loop records despawns, which are applied at its end.
	despawns bool

	// self is the element of the present turn. If aliased is set, c[i] means self too.
	self    *variable
	aliased bool
	form    loopForm
}

type loopForm uint8

const (
	byIndex   loopForm = iota // may spawn and despawn as it goes
	inOrder                   // a query in spawn order
	byChunk                   // the first entities in spawn order, as runs of rows
	unordered                 // a query in storage order
)

func (p *porter) findLoops() {
	p.inspect(func(node ast.Node) {
		var l *loop
		switch n := node.(type) {
		case *ast.RangeStmt:
			l = p.readRange(n)
		case *ast.ForStmt:
			if l = p.readCount(n); l == nil {
				l = p.readList(n)
			}
		}
		if l != nil {
			p.addLoop(l)
			p.readFilter(l)
		}
	})
}

func (p *porter) addLoop(l *loop) {
	l.self = &variable{scope: l.stmt, loop: l}
	p.loops, p.known[l.mention] = append(p.loops, l), !l.counts
}

// usedVar returns the variable that e declares, unless it is blank.
func (p *porter) usedVar(e ast.Expr) *types.Var {
	if v := p.Var(e); e != nil && v != nil && v.Name() != "_" {
		return v
	}
	return nil
}

func (p *porter) readRange(s *ast.RangeStmt) *loop {
	l := &loop{stmt: s, body: s.Body, key: p.usedVar(s.Key), value: p.usedVar(s.Value)}
	objects, _ := ast.Unparen(s.X).(*ast.CallExpr)
	pass := slices.IndexFunc(p.passes, func(pass *pass) bool { return receiverOf(objects) != nil && p.Var(receiverOf(objects)) == pass.batch })
	args := p.Builtin(s.X, "len")
	var ok bool
	switch {
	case pass >= 0:
		l.window, l.backward, l.keepsPlace, ok = p.passes[pass].window, p.passes[pass].backward, true, true
	case args != nil && p.containerOf(args[0]) != nil:
		l.window, l.counts, ok = window{container: p.containerOf(args[0]), mention: ast.Unparen(args[0])}, true, true
	case p.calls(s.X, "slices", "Backward") != nil:
		l.window, ok = p.windowOf(objects.Args[0])
		l.backward = true
	default:
		l.window, ok = p.windowOf(s.X)
	}
	if !ok || l.counts && (s.Tok != token.DEFINE || !p.keepsKey(l)) {
		return nil
	}
	if s.Tok == token.ASSIGN || !p.keepsKey(l) || l.kind == linked && l.value != nil {
		p.refuse(s.Pos(), "let the loop declare its variables, and leave them alone", "the variables of this loop are changed or used outside it")
	}
	return l
}

// keepsKey reports whether the body leaves the loop's key as it is.
func (p *porter) keepsKey(l *loop) bool {
	return l.key == nil || !slices.ContainsFunc(p.mentionsIn(l.key, l.body), func(id *ast.Ident) bool { return p.isWritten(id) })
}

// readCount accepts for i := 0; i < len(c); i++, and a loop to another bound that starts with s := c[i].
// Any other loop over indices needs no change.
func (p *porter) readCount(s *ast.ForStmt) *loop {
	key, start := assignment(s.Init, token.DEFINE)
	test, _ := s.Cond.(*ast.BinaryExpr)
	step, _ := s.Post.(*ast.IncDecStmt)
	if key == nil || !p.IsInt(start, "0") || test == nil || test.Op != token.LSS || !p.Same(test.X, key) || step == nil || step.Tok != token.INC || !p.Same(step.X, key) {
		return nil
	}
	l := &loop{stmt: s, body: s.Body, key: p.Var(key), counts: true}
	for _, id := range p.mentionsIn(l.key, l.body) {
		if element, ok := p.Parent(id).(*ast.IndexExpr); ok && p.containerOf(element.X) != nil && p.isLength(test.Y, p.containerOf(element.X)) && p.keepsKey(l) {
			l.window = window{container: p.containerOf(element.X), mention: ast.Unparen(element.X)}
			return l
		}
	}
	if len(s.Body.List) == 0 || !p.keepsKey(l) || p.hasCalls(test.Y) || p.MentionedIn(l.key, test.Y) {
		return nil
	}
	_, first := assignment(s.Body.List[0], token.DEFINE)
	first, _ = unwrap(first)
	if element, ok := first.(*ast.IndexExpr); ok && p.containerOf(element.X) != nil && p.Var(element.Index) == l.key {
		l.window = window{p.containerOf(element.X), ast.Unparen(element.X), test.Y}
		return l
	}
	return nil
}

// readList accepts for e := l.Front(); e != nil; e = e.Next(), and the form that saves e.Next() first.
func (p *porter) readList(s *ast.ForStmt) *loop {
	key, start := assignment(s.Init, token.DEFINE)
	test, _ := s.Cond.(*ast.BinaryExpr)
	mention := receiverOf(p.calls(start, listPackage, "Front"))
	if mention == nil || p.containerOf(mention) == nil || test == nil || test.Op != token.NEQ || !p.Same(test.X, key) || !p.Types[test.Y].IsNil() {
		return nil
	}
	l := &loop{window: window{container: p.containerOf(mention), mention: mention}, stmt: s, body: s.Body, key: p.Var(key)}
	isNext := func(e ast.Expr) bool {
		from := receiverOf(p.calls(e, listPackage, "Next"))
		return from != nil && p.Same(from, key)
	}
	advance := s.Post
	if continues, _ := p.jumps(s); advance == nil && len(continues) == 0 && len(s.Body.List) > 1 {
		advance = s.Body.List[len(s.Body.List)-1]
	}
	left, right := assignment(advance, token.ASSIGN)
	if left == nil || !p.Same(left, key) || !isNext(right) && !p.dropSavedPlace(l, p.Var(right), isNext) {
		return nil
	}
	if advance != s.Post {
		p.drop(advance)
	}
	return l
}

// dropSavedPlace removes the variable in which a loop keeps its next element.
func (p *porter) dropSavedPlace(l *loop, next *types.Var, isNext func(ast.Expr) bool) bool {
	declaration := p.declarationOf(next)
	if declaration == nil || len(l.body.List) == 0 {
		return false
	}
	first, tok, mentions := l.body.List[0], token.ASSIGN, 2
	if first == declaration {
		tok, mentions = token.DEFINE, 1
	}
	left, right := assignment(first, tok)
	if left == nil || p.Var(left) != next || !isNext(right) || len(p.Mentions(next)) != mentions || first != declaration && !p.StartsZero(next) {
		return false
	}
	if p.drop(first); first != declaration {
		p.drop(declaration)
	}
	l.keepsPlace = true
	return true
}

// isCurrent reports whether e is c[i], &c[i] or e.Value.(*T), for the loop's key.
func (p *porter) isCurrent(l *loop, e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return e.Op == token.AND && l.kind == values && p.isCurrent(l, e.X)
	case *ast.IndexExpr:
		return l.key != nil && p.containerOf(e.X) == l.container && p.Var(e.Index) == l.key
	case *ast.TypeAssertExpr:
		value, _ := ast.Unparen(e.X).(*ast.SelectorExpr)
		return l.kind == linked && l.key != nil && value != nil && p.Var(value.X) == l.key && value.Sel.Name == "Value" &&
			types.Identical(p.TypeOf(e), types.NewPointer(p.named))
	}
	return false
}
