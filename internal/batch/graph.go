package batch

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/packages"

	"github.com/molt/molt/internal/load"
)

// An effect is what a call may do that bears on draws being held back.
type effect uint8

const (
	draws     effect = 1 << iota // it runs a statement that can draw through the batch
	touches                      // it uses an image's pixels in another way
	paints                       // with touches: it changes those pixels
	usesBatch                    // with touches: it does so through a batch that the game has already
	waits                        // it synchronises with other goroutines
	hidden                       // it runs code that cannot be seen
)

// A function is a declaration, a literal or a package variable's initialiser, of the game or of a
// library that it uses.
type function struct {
	name string
	at   inspector.Cursor
	// editable is set for the game's functions, but for those that a generator would write again.
	inGame, editable bool
	calls            []*call
	effect           effect // of its calls, at any depth
	recovers         bool
}

// A call is a call expression, a channel operation, or a range over a channel or a function.
type call struct {
	at      inspector.Cursor
	name    string
	own     effect // apart from its callees'
	callees []*function
	// callsBack is set when outside code runs the callees, between things that it does itself.
	callsBack bool
	// computes are the functions of the computing packages that it may run.
	computes []*types.Func
	// engine is the engineName of the function that it calls by name.
	engine string
	// stays says why that function, which paints, cannot go through the batch.
	stays *refusal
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
	*program
	values
	engine    *types.Package // Ebitengine's root
	functions []*function
	byNode    map[ast.Node]*function
	declared  map[types.Object]*function
	methods   map[string][]dynamicType // by the method's Id
	// concurrent are the calls whose callees may run on another goroutine.
	concurrent []*call
	// hooked is set when the game has given a world hooks, which many of molt's calls then run.
	hooked bool
	// opaque are the signatures of the functions that code without source returns, and that may do anything.
	opaque []*types.Signature
	unseen map[int]bool // from unseenArities
}

func newGraph(prog *load.Program) *graph {
	g := &graph{
		program: newProgram(prog), values: values{held: map[*types.Var][]value{}, fixed: map[*types.Var]bool{}},
		byNode: map[ast.Node]*function{}, declared: map[types.Object]*function{}, methods: map[string][]dynamicType{},
	}
	var sources []*ast.File
	var packageOf []*packages.Package
	for _, pkg := range g.linked {
		if root := pkg.Imports[load.Ebitengine]; root != nil {
			g.engine = root.Types
		}
		for _, file := range pkg.Syntax {
			if !g.inTest(file.Pos()) {
				sources, packageOf = append(sources, file), append(packageOf, pkg)
			}
		}
	}
	// Only cursors of one inspector can be compared, and a loop may draw in another package.
	files := slices.Collect(inspector.New(sources).Root().Children())
	for i, file := range files {
		g.addFunctions(file, packageOf[i].Name, slices.Contains(prog.Packages, packageOf[i]))
	}
	for _, file := range files {
		for at := range file.Preorder() {
			if expr, ok := at.Node().(*ast.CallExpr); ok {
				g.noteLibraryCall(expr)
			}
			g.noteValue(at)
			g.noteType(at.Node())
		}
	}
	g.noteImportedTypes()
	g.unseen = g.unseenArities()
	g.loose = g.unpack(nil, g.loose, map[*types.Var]bool{})
	for _, f := range g.functions {
		g.addCalls(f)
	}
	g.spreadEffects()
	return g
}

func (g *graph) addFunctions(file inspector.Cursor, pkg string, inGame bool) {
	editable := inGame && !ast.IsGenerated(file.Node().(*ast.File))
	add := func(at inspector.Cursor, name string) *function {
		f := &function{name: name, at: at, inGame: inGame, editable: editable}
		g.functions, g.byNode[at.Node()] = append(g.functions, f), f
		return f
	}
	for decl := range file.Children() {
		name := pkg + ".init"
		switch node := decl.Node().(type) {
		case *ast.FuncDecl:
			if object, ok := g.Defs[node.Name].(*types.Func); ok && (node.Body != nil || g.isClock(node)) {
				name = displayName(object)
				g.declared[object] = add(decl, name)
			}
		case *ast.GenDecl:
			if node.Tok == token.VAR {
				add(decl, name)
			}
		}
		for literal := range decl.Preorder((*ast.FuncLit)(nil)) {
			add(literal, name)
		}
	}
}

// bodyOf returns nil for a function without source.
func (g *graph) bodyOf(named *types.Func) *function { return g.declared[named.Origin()] }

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
			switch core(g.typeOf(node.X)).(type) {
			case *types.Chan:
				c.own = waits
			case *types.Signature:
				c.name, c.callsBack = types.ExprString(node.X), true
				g.addValue(c, node.X)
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
	switch callee := g.callee(expr); {
	case g.isBuiltin(expr, "recover"):
		f.recovers = true
	case g.isBuiltin(expr, "close"):
		c.own = waits
	case g.Types[expr.Fun].IsType(), g.Types[expr.Fun].IsBuiltin():
	case callee == nil:
		g.addValue(c, expr.Fun)
	default:
		g.addNamed(c, g.receiver(expr.Fun), callee)
		if g.bodyOf(callee) == nil && !isAbstract(callee) {
			g.addCallbacks(c, callee, expr)
		}
		if c.engine = engineName(callee); engineEffects[c.engine]&paints != 0 {
			if c.stays = g.whyNotBatched(f, c, callee); c.stays == nil && c.own == touches|paints {
				c.own = draws
			}
		}
	}
	if callee := g.callee(expr); callee == nil || isAbstract(callee) { // they get its arguments as if it had named them
		for _, target := range slices.Clone(c.computes) {
			if takesCode(target) {
				g.addCallbacks(c, target, expr)
			}
		}
	}
	if under(c.at, edge.GoStmt_Call) {
		g.concurrent = append(g.concurrent, c)
	}
}

// under reports whether at is one of the given fields of its parent node.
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

// cause returns the call that gives c the effect. It stops at the last call in editable code, so that a
// message names a line that the owner can change.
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
