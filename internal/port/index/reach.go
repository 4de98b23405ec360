package index

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Reached is the code that some roots may run, themselves included.
type Reached struct {
	roots []ast.Node
	funcs map[*Func]token.Pos
}

// ReachedFrom returns the code that the roots may run.
func (ix *Index) ReachedFrom(roots []ast.Node) Reached { return Reached{roots, ix.Reach(roots...)} }

// Root returns a root that leads to pos, which lies in fn, if there is one.
func (r Reached) Root(fn *Func, pos token.Pos) token.Pos {
	if i := slices.IndexFunc(r.roots, func(root ast.Node) bool { return Within(root, pos) }); i >= 0 {
		return r.roots[i].Pos()
	}
	return r.funcs[fn]
}

// Reach maps each function that the roots may run to the position of the root that leads to it. A
// function that is only mentioned counts as run, since a library may call it.
func (ix *Index) Reach(roots ...ast.Node) map[*Func]token.Pos {
	reached := map[*Func]token.Pos{}
	for _, root := range roots {
		queue := ix.runs(root)
		for len(queue) > 0 {
			fn := queue[0]
			queue = queue[1:]
			if _, seen := reached[fn]; seen {
				continue
			}
			reached[fn] = root.Pos()
			if ix.edges[fn] == nil {
				ix.edges[fn] = ix.runs(fn.Body)
			}
			queue = append(queue, ix.edges[fn]...)
		}
	}
	return reached
}

func (ix *Index) runs(root ast.Node) []*Func {
	if fn := ix.byNode[root]; fn != nil {
		return []*Func{fn}
	}
	found := []*Func{}
	ast.Inspect(root, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncLit:
			found = append(found, ix.bodies(FuncValue{Literal: ix.byNode[n]})...)
			return false
		case *ast.CallExpr:
			if ix.Callee(n) == nil {
				found = append(found, ix.Targets(n)...)
			}
		case *ast.RangeStmt:
			if Is[*types.Signature](Core(ix.TypeOf(n.X))) {
				found = append(found, ix.Targets(&ast.CallExpr{Fun: n.X})...)
			}
		case *ast.Ident:
			if obj, ok := ix.Uses[n].(*types.Func); ok {
				found = append(found, ix.bodies(FuncValue{Expr: ix.Reference(n), Object: obj})...)
			}
		}
		return true
	})
	return found
}

// Concurrent returns the code that runs on goroutines of its own: what go statements and timers
// start, streams that an audio player may read, handlers, and tests that ask to run in parallel.
func (ix *Index) Concurrent() []ast.Node {
	var roots []ast.Node
	for _, fn := range ix.Funcs {
		if ix.Own(fn.Package.Types) != nil && fn.Signature.Recv() != nil && (fn.Object.Name() == "Read" || fn.Object.Name() == "ServeHTTP") {
			roots = append(roots, fn.Body)
		}
		ix.Inspect(fn, func(node ast.Node) {
			switch n := node.(type) {
			case *ast.GoStmt:
				roots = append(roots, n.Call)
			case *ast.CallExpr:
				if callee := ix.Callee(n); callee != nil {
					switch callee.FullName() {
					case "time.AfterFunc", "context.AfterFunc", "(*sync.WaitGroup).Go", "(*golang.org/x/sync/errgroup.Group).Go",
						"(*testing.B).RunParallel", "net/http.HandleFunc", "(*net/http.ServeMux).HandleFunc":
						roots = append(roots, &ast.CallExpr{Fun: n.Args[len(n.Args)-1], Rparen: n.Rparen})
					case "(*testing.T).Parallel":
						roots = append(roots, fn.Body)
					}
				}
			}
		})
	}
	return roots
}

// Recovering returns the bodies of the functions that defer a call of recover.
func (ix *Index) Recovering() []ast.Node {
	var roots []ast.Node
	for _, fn := range ix.Funcs {
		if ix.InTest(fn.Node.Pos()) {
			continue
		}
		ix.Inspect(fn, func(node ast.Node) {
			if deferred, ok := node.(*ast.DeferStmt); ok {
				for _, target := range ix.Targets(deferred.Call) {
					ix.Inspect(target, func(node ast.Node) {
						if call, ok := node.(*ast.CallExpr); ok && ix.Builtin(call, "recover") != nil {
							roots = append(roots, fn.Body)
						}
					})
				}
			}
		})
	}
	return roots
}

// Initializers returns the calls that the game makes to initialise its package variables.
func (ix *Index) Initializers() []ast.Node {
	var calls []ast.Node
	for _, pkg := range ix.Packages {
		for _, file := range pkg.Syntax {
			ast.Inspect(file, func(node ast.Node) bool {
				switch node.(type) {
				case *ast.FuncDecl, *ast.FuncLit:
					return false
				case *ast.CallExpr:
					calls = append(calls, node)
					return false
				}
				return !ix.InTest(file.Package)
			})
		}
	}
	return calls
}

// HasGoto reports whether fn has a goto, by which any of its statements may run again.
func (ix *Index) HasGoto(fn *Func) (found bool) {
	ix.Inspect(fn, func(node ast.Node) {
		branch, ok := node.(*ast.BranchStmt)
		found = found || ok && branch.Tok == token.GOTO
	})
	return found
}

// Inspect visits the nodes of fn's body, but not those of the literals in it.
func (ix *Index) Inspect(fn *Func, visit func(ast.Node)) {
	ast.Inspect(fn.Body, func(node ast.Node) bool {
		if node != nil {
			visit(node)
		}
		_, literal := node.(*ast.FuncLit)
		return !literal
	})
}
