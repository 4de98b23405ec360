package batch

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/molt/molt/convert/source/load"
)

// An effect is what a call may do that bears on draws being held back.
type effect uint8

const (
	draws   effect = 1 << iota // it runs a DrawImage statement that can be rewritten
	touches                    // it uses an image's pixels in another way
	waits                      // it synchronises with other goroutines
	hidden                     // it runs code that cannot be seen
)

// A function is a declaration, a literal or a package variable's initialiser, of the game or of a
// library that it uses.
type function struct {
	name     string
	info     *types.Info
	at       inspector.Cursor
	editable bool
	calls    []*call
	effect   effect // of its calls, at any depth
	recovers bool
}

// A call is a call expression, a channel operation, or a range over a channel or a function.
type call struct {
	at      inspector.Cursor
	name    string
	own     effect // apart from its callees'
	callees []*function
	// callsBack is set when outside code runs the callees, between things that it does itself.
	callsBack bool
}

func (c *call) effect() effect {
	e := c.own
	for _, callee := range c.callees {
		e |= callee.effect
	}
	return e
}

// A graph holds every function, and for each call all that it might run.
type graph struct {
	prog      *load.Program
	functions []*function
	declared  map[*types.Func]*function
	literals  map[*ast.FuncLit]*function
	// concurrent are the calls whose callees may run on another goroutine.
	concurrent []*call
	// hooked is set when the game has given a world hooks, which many of molt's calls then run.
	hooked bool

	types   []types.Type // every type with methods that an expression has
	values  []funcValue
	methods map[dispatch][]*types.Func
}

func newGraph(prog *load.Program) *graph {
	g := &graph{
		prog: prog, declared: map[*types.Func]*function{}, literals: map[*ast.FuncLit]*function{},
		methods: map[dispatch][]*types.Func{},
	}
	for _, pkg := range slices.Concat(prog.Packages, prog.Libraries) {
		files := slices.DeleteFunc(slices.Clone(pkg.Syntax), func(f *ast.File) bool { return load.IsTest(prog.Filename(f.Package)) })
		root := inspector.New(files).Root()
		g.addFunctions(pkg, root)
		g.addTargets(pkg.TypesInfo, root)
	}
	for _, f := range g.functions {
		g.addCalls(f)
	}
	g.spreadEffects()
	return g
}

func (g *graph) addFunctions(pkg *packages.Package, root inspector.Cursor) {
	editable := slices.Contains(g.prog.Packages, pkg)
	for at := range root.Preorder((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil), (*ast.GenDecl)(nil)) {
		f := &function{name: pkg.Name + "." + nameOf(at), info: pkg.TypesInfo, at: at, editable: editable}
		switch node := at.Node().(type) {
		case *ast.GenDecl:
			if node.Tok != token.VAR || !under(at, edge.File_Decls) {
				continue
			}
		case *ast.FuncLit:
			g.literals[node] = f
		case *ast.FuncDecl:
			object, ok := pkg.TypesInfo.Defs[node.Name].(*types.Func)
			if !ok || node.Body == nil {
				continue
			}
			g.declared[object] = f
		}
		g.functions = append(g.functions, f)
	}
}

// nameOf names the declaration that holds at, as a CPU profile does.
func nameOf(at inspector.Cursor) string {
	for outer := range at.Enclosing((*ast.FuncDecl)(nil)) {
		decl := outer.Node().(*ast.FuncDecl)
		if decl.Recv == nil || len(decl.Recv.List) == 0 {
			return decl.Name.Name
		}
		receiver := types.ExprString(decl.Recv.List[0].Type)
		if receiver[0] == '*' {
			receiver = "(" + receiver + ")"
		}
		return receiver + "." + decl.Name.Name
	}
	return "init"
}

func (g *graph) addCalls(f *function) {
	f.inspect(f.at, func(at inspector.Cursor) {
		c := &call{at: at, name: "a channel operation"}
		switch node := at.Node().(type) {
		case *ast.CallExpr:
			g.resolveCall(f, c, node)
		case *ast.SendStmt:
			c.own = waits
		case *ast.UnaryExpr:
			if node.Op == token.ARROW {
				c.own = waits
			}
		case *ast.RangeStmt:
			switch underlying(f.info.TypeOf(node.X)).(type) {
			case *types.Chan:
				c.own = waits
			case *types.Signature:
				c.name, c.callsBack = types.ExprString(node.X), true
				g.addValue(c, f.info, node.X)
			}
		}
		if c.own != 0 || len(c.callees) > 0 {
			f.calls = append(f.calls, c)
		}
	})
}

// inspect visits the nodes at and beneath from, apart from the function literals there.
func (f *function) inspect(from inspector.Cursor, visit func(inspector.Cursor)) {
	from.Inspect(nil, func(at inspector.Cursor) bool {
		if _, ok := at.Node().(*ast.FuncLit); ok && at != f.at {
			return false
		}
		visit(at)
		return true
	})
}

func (g *graph) resolveCall(f *function, c *call, expr *ast.CallExpr) {
	c.name = types.ExprString(expr.Fun)
	switch callee := typeutil.Callee(f.info, expr).(type) {
	case *types.Builtin:
		f.recovers = f.recovers || callee.Name() == "recover"
		if callee.Name() == "close" {
			c.own = waits
		}
	case *types.Func:
		if f.editable && isDrawStatement(f.info, c.at) {
			c.own = draws
			return
		}
		g.addValue(c, f.info, expr.Fun)
		if g.declared[callee.Origin()] == nil && !isAbstract(callee) {
			g.addCallbacks(c, f.info, callee, expr)
		}
	default:
		if !f.info.Types[expr.Fun].IsType() {
			g.addValue(c, f.info, expr.Fun)
		}
	}
	if under(c.at, edge.GoStmt_Call) {
		g.concurrent = append(g.concurrent, c)
	}
}

// isDrawStatement reports whether the call is a statement of the form dst.DrawImage(src, options).
func isDrawStatement(info *types.Info, at inspector.Cursor) bool {
	expr := at.Node().(*ast.CallExpr)
	method, ok := expr.Fun.(*ast.SelectorExpr)
	return ok && method.Sel.Name == "DrawImage" && len(expr.Args) == 2 && under(at, edge.ExprStmt_X) &&
		!info.Types[method.X].IsType() && isImagePointer(info.TypeOf(method.X))
}

// under reports whether at hangs from its parent by one of the edges.
func under(at inspector.Cursor, edges ...edge.Kind) bool {
	kind, _ := at.ParentEdge()
	return slices.Contains(edges, kind)
}

func (g *graph) spreadEffects() {
	callers := map[*function][]*function{}
	for _, f := range g.functions {
		for _, c := range f.calls {
			f.effect |= c.own
			for _, callee := range c.callees {
				callers[callee] = append(callers[callee], f)
			}
		}
	}
	for queue := slices.Clone(g.functions); len(queue) > 0; queue = queue[1:] {
		for _, caller := range callers[queue[0]] {
			if wider := caller.effect | queue[0].effect; wider != caller.effect {
				caller.effect, queue = wider, append(queue, caller)
			}
		}
	}
}

// mark gives a value to the roots and to all that they call, where there is none yet.
func mark[V any](marks map[*function]V, value V, roots ...*function) {
	for _, f := range roots {
		if _, marked := marks[f]; !marked {
			marks[f] = value
			for _, c := range f.calls {
				mark(marks, value, c.callees...)
			}
		}
	}
}

// cause returns the call, in editable code where it can, through which c has the effect.
func cause(c *call, e effect) *call {
	seen := map[*function]bool{}
	for queue := []*call{c}; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		if next.own&e != 0 {
			return next
		}
		for _, callee := range next.callees {
			if !callee.editable && callee.effect&e != 0 {
				return next
			}
			if !seen[callee] {
				seen[callee], queue = true, append(queue, callee.calls...)
			}
		}
	}
	return c
}
