package effects

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/molt/molt/internal/port/index"
)

// walker adds the effects of statements and expressions to a set.
type walker struct {
	*Analysis
	Scope
	set                    *Set
	summarising, inLibrary bool
	visited                map[visit]bool
}

func (w *walker) node(root ast.Node) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch n := node.(type) {
		case ast.Expr:
			w.read(n)
			return false
		case ast.Stmt:
			return !w.Skip(n) && w.statement(n)
		}
		return true
	})
}

// statement adds a statement's own effects, and reports whether its children are still to be walked.
func (w *walker) statement(stmt ast.Stmt) bool {
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		w.assignment(s)
	case *ast.IncDecStmt:
		w.modify(s.X)
	case *ast.RangeStmt:
		w.rangeHeader(s)
		w.node(s.Body)
	case *ast.DeferStmt:
		if !w.InLoop {
			return true
		}
		w.set.order(s.Pos(), "defers a call")
		w.read(s.Call.Fun)
		w.readAll(s.Call.Args)
	case *ast.GoStmt:
		w.set.giveUp(s.Pos(), "starts a goroutine")
		return true
	case *ast.SendStmt, *ast.SelectStmt:
		w.set.giveUp(s.Pos(), "uses a channel")
		return true
	default:
		return true
	}
	return false
}

func (w *walker) assignment(s *ast.AssignStmt) {
	if args := w.Builtin(s.Rhs[0], "append"); len(s.Lhs) == 1 && len(args) > 0 && w.Same(s.Lhs[0], args[0]) {
		w.appendTo(ast.Unparen(s.Rhs[0]).(*ast.CallExpr), Append)
		w.set.add(w.place(s.Lhs[0]), Append, s.Pos())
		return
	}
	w.readAll(s.Rhs)
	for _, left := range s.Lhs {
		if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
			w.set.add(w.place(left), Write, left.Pos())
		} else {
			w.modify(left)
		}
	}
}

func (w *walker) modify(e ast.Expr) {
	p := w.place(e)
	w.set.add(p, Read, e.Pos())
	w.set.add(p, Write, e.Pos())
}

func (w *walker) rangeHeader(s *ast.RangeStmt) {
	switch t := w.TypeOf(s.X).Underlying().(type) {
	case *types.Signature:
		w.callValue(s.X, nil, s.Pos())
	case *types.Chan:
		w.set.giveUp(s.Pos(), "uses a channel")
	case *types.Interface:
		w.set.giveUp(s.Pos(), "ranges over a value of a type parameter")
	case *types.Pointer:
		w.set.add(w.pointee(s.X), Read, s.Pos())
	case *types.Array:
		if p := w.place(s.X); s.Value != nil {
			w.set.add(p, Read, s.Pos())
		}
	case *types.Slice:
		w.read(s.X)
		if s.Value != nil {
			w.set.add(w.contents(s.X), Read, s.Pos())
		}
	case *types.Map:
		w.read(s.X)
		w.set.add(w.EntriesOf(t), Read, s.Pos())
	default:
		w.read(s.X)
	}
	for _, e := range []ast.Expr{s.Key, s.Value} {
		if e != nil {
			w.set.add(w.place(e), Write, e.Pos())
		}
	}
}

func (w *walker) readAll(list []ast.Expr) {
	for _, e := range list {
		w.read(e)
	}
}

// read adds the effects of evaluating e.
func (w *walker) read(e ast.Expr) {
	if e != nil {
		w.set.add(w.place(e), Read, e.Pos())
	}
}

// place adds the effects of finding what e names, and returns that place without reading it. For a
// value that is not stored anywhere, it adds the effects of computing it.
func (w *walker) place(e ast.Expr) Place {
	e = ast.Unparen(e)
	if tv := w.Types[e]; tv.Value != nil || tv.IsType() {
		return Place{}
	}
	if w.IsOwn(e) {
		if index.Is[*types.Struct](w.TypeOf(e)) {
			return w.OwnPlace(w.Scope)
		}
		return Place{}
	}
	if v := w.Var(e); v != nil {
		if v.Name() == "_" {
			return Place{}
		}
		return Place{Base: Variable, Var: v, Type: w.canonical(v.Type())}
	}
	switch e := e.(type) {
	case *ast.SelectorExpr:
		return w.selector(e)
	case *ast.StarExpr:
		return w.pointee(e.X)
	case *ast.IndexExpr:
		return w.element(e)
	}
	w.compute(e)
	return Place{}
}

func (w *walker) selector(e *ast.SelectorExpr) Place {
	s := w.Selections[e]
	switch {
	case s == nil:
		if w.Uses[e.Sel] == nil {
			w.set.giveUp(e.Pos(), "uses C")
		}
	case s.Kind() == types.FieldVal:
		p, _ := w.follow(w.object(e.X), index.Deref(w.TypeOf(e.X)), s.Index(), e.Pos())
		return p
	case s.Kind() == types.MethodVal:
		w.receiver(w.object(e.X), w.TypeOf(e.X), s.Index()[:len(s.Index())-1], s.Obj().(*types.Func), e.Pos())
	}
	return Place{}
}

// object returns the place of e, or of what it points to.
func (w *walker) object(e ast.Expr) Place {
	if index.Pointee(w.TypeOf(e)) != nil {
		return w.pointee(e)
	}
	return w.place(e)
}

// follow goes from the struct of type t at p through a chain of fields, and through the embedded
// pointers among them.
func (w *walker) follow(p Place, t types.Type, fields []int, pos token.Pos) (Place, types.Type) {
	for _, i := range fields {
		if elem := index.Pointee(t); elem != nil {
			w.set.add(p, Read, pos)
			p, t = w.behind(p, elem), elem
		}
		p, t = p.then(FieldPath(i)), t.Underlying().(*types.Struct).Field(i).Type()
	}
	return p, t
}

func (w *walker) element(e *ast.IndexExpr) Place {
	w.read(e.Index)
	switch w.TypeOf(e.X).Underlying().(type) {
	case *types.Array, *types.Pointer:
		return w.object(e.X).then(Path(anyIndex))
	case *types.Interface:
		w.set.giveUp(e.Pos(), "indexes a value of a type parameter")
	case *types.Slice, *types.Map:
		w.read(e.X)
		return w.contents(e.X)
	default:
		w.read(e.X)
	}
	return Place{}
}

// contents returns the place of the elements of the slice or map e, without evaluating e.
func (w *walker) contents(e ast.Expr) Place {
	switch t := w.TypeOf(e).Underlying().(type) {
	case *types.Slice:
		return w.aged(w.Elements(t.Elem(), w.SliceVar(e)), e)
	case *types.Map:
		return w.aged(w.EntriesOf(t), e)
	case *types.Interface:
		w.set.giveUp(e.Pos(), "uses a container of a type parameter")
	}
	return Place{}
}

// pointee adds the effects of evaluating the pointer e, and returns the place that it points to.
func (w *walker) pointee(e ast.Expr) Place {
	e = ast.Unparen(e)
	if w.IsOwn(e) {
		return w.OwnPlace(w.Scope)
	}
	if address, ok := e.(*ast.UnaryExpr); ok && address.Op == token.AND {
		return w.place(address.X)
	}
	holder := w.place(e)
	w.set.add(holder, Read, e.Pos())
	elem := index.Pointee(w.TypeOf(e))
	switch {
	case elem == nil:
		w.set.giveUp(e.Pos(), "follows a pointer of unknown type")
		return Place{}
	case w.isNew(e):
		return w.aged(w.heap(elem), e)
	}
	if v := w.Var(e); v != nil && w.isLocal(v) && w.Stable(v) {
		if w.summarising && (v.Kind() == types.ParamVar || v.Kind() == types.RecvVar) {
			return Place{Base: Pointee, Var: v, Type: w.canonical(elem)}
		}
		if initial := w.Initial(v); initial != nil && index.Pointee(w.TypeOf(initial)) != nil {
			quiet := *w
			quiet.set, quiet.visited = &Set{}, nil
			return quiet.pointee(initial)
		}
	}
	return w.behind(holder, elem)
}

func (w *walker) isLocal(v *types.Var) bool { return w.Body != nil && index.Within(w.Body, v.Pos()) }

// compute adds the effects of an expression that names no place.
func (w *walker) compute(e ast.Expr) {
	switch e := e.(type) {
	case *ast.CallExpr:
		w.call(e)
	case *ast.UnaryExpr:
		switch e.Op {
		case token.AND:
			w.place(e.X)
			return
		case token.ARROW:
			w.set.giveUp(e.Pos(), "uses a channel")
		}
		w.read(e.X)
	case *ast.BinaryExpr:
		w.read(e.X)
		w.read(e.Y)
	case *ast.SliceExpr:
		if index.Is[*types.Array](w.TypeOf(e.X)) {
			w.place(e.X)
		} else {
			w.read(e.X)
		}
		w.readAll([]ast.Expr{e.Low, e.High, e.Max})
	case *ast.TypeAssertExpr:
		w.read(e.X)
	case *ast.CompositeLit:
		w.readAll(e.Elts)
	case *ast.KeyValueExpr:
		w.read(e.Key)
		w.read(e.Value)
	}
}

// visit is a piece of work that one walk need not do twice.
type visit struct {
	t       types.Type
	method  *types.Func
	call    *ast.CallExpr
	summary *Set
}

// first reports whether this is the walk's first such visit.
func (w *walker) first(v visit) bool {
	if w.visited == nil {
		w.visited = map[visit]bool{}
	}
	first := !w.visited[v]
	w.visited[v] = true
	return first
}
