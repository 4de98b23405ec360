// Package index gathers facts about a whole game and the libraries whose source was checked: who
// calls whom, which variables change, whose address is taken, and which slices may share an array.
package index

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/molt/molt/internal/load"
)

// Index holds the facts about one program.
type Index struct {
	*load.Program
	// Info covers the game and its libraries.
	*types.Info
	// Funcs lists every function and function literal that has a body, the game's first.
	Funcs []*Func

	own      map[*types.Package]*packages.Package
	parents  map[ast.Node]ast.Node
	mentions map[types.Object][]*ast.Ident
	byObject map[*types.Func]*Func
	byNode   map[ast.Node]*Func
	variables
	calls
	flows
	escaping map[*types.Var]bool
}

// Func is a function, method or function literal.
type Func struct {
	Object    *types.Func // nil for a literal
	Node      ast.Node
	Body      *ast.BlockStmt
	Signature *types.Signature
	Package   *packages.Package
}

// Decl returns the declaration, or nil for a literal.
func (f *Func) Decl() *ast.FuncDecl {
	decl, _ := f.Node.(*ast.FuncDecl)
	return decl
}

// New indexes a program.
func New(prog *load.Program) *Index {
	ix := &Index{
		Program: prog, Info: mergedInfo(slices.Concat(prog.Packages, prog.Libraries)),
		own: map[*types.Package]*packages.Package{}, parents: map[ast.Node]ast.Node{}, mentions: map[types.Object][]*ast.Ident{},
		byObject: map[*types.Func]*Func{}, byNode: map[ast.Node]*Func{}, escaping: map[*types.Var]bool{},
		variables: newVariables(), calls: newCalls(), flows: newFlows(),
	}
	for _, pkg := range prog.Packages {
		ix.own[pkg.Types] = pkg
	}
	ix.eachNode(ix.addNode)
	ix.eachNode(func(pkg *packages.Package, node ast.Node, _ []ast.Node) {
		ix.noteVariables(node)
		ix.noteCalls(pkg, node)
	})
	ix.eachNode(func(_ *packages.Package, node ast.Node, _ []ast.Node) { ix.noteFlows(node) })
	ix.boxArgumentPointers()
	for pair := range ix.isStored { // an interface may call any promoted method
		for method := range types.NewMethodSet(pair[0]).Methods() {
			ix.notePromotion(method)
		}
	}
	return ix
}

func mergedInfo(pkgs []*packages.Package) *types.Info {
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Instances: map[*ast.Ident]types.Instance{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
	for _, pkg := range pkgs {
		maps.Copy(info.Types, pkg.TypesInfo.Types)
		maps.Copy(info.Defs, pkg.TypesInfo.Defs)
		maps.Copy(info.Uses, pkg.TypesInfo.Uses)
		maps.Copy(info.Implicits, pkg.TypesInfo.Implicits)
		maps.Copy(info.Instances, pkg.TypesInfo.Instances)
		maps.Copy(info.Selections, pkg.TypesInfo.Selections)
	}
	return info
}

func (ix *Index) eachNode(visit func(*packages.Package, ast.Node, []ast.Node)) {
	for _, pkg := range slices.Concat(ix.Packages, ix.Libraries) {
		for _, file := range pkg.Syntax {
			ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
				visit(pkg, node, stack)
				return true
			})
		}
	}
}

func (ix *Index) addNode(pkg *packages.Package, node ast.Node, stack []ast.Node) {
	if len(stack) > 0 {
		ix.parents[node] = stack[len(stack)-1]
	}
	switch n := node.(type) {
	case *ast.Ident:
		if obj := ix.Uses[n]; obj != nil {
			ix.mentions[origin(obj)] = append(ix.mentions[origin(obj)], n)
		}
	case *ast.FuncDecl:
		if obj, ok := ix.Defs[n.Name].(*types.Func); ok && n.Body != nil {
			fn := &Func{Object: obj, Node: n, Body: n.Body, Signature: obj.Signature(), Package: pkg}
			ix.byObject[obj], ix.byNode[n], ix.Funcs = fn, fn, append(ix.Funcs, fn)
		}
	case *ast.FuncLit:
		if sig, ok := ix.TypeOf(n).(*types.Signature); ok {
			fn := &Func{Node: n, Body: n.Body, Signature: sig, Package: pkg}
			ix.byNode[n], ix.Funcs = fn, append(ix.Funcs, fn)
		}
	}
}

func origin(obj types.Object) types.Object {
	switch o := obj.(type) {
	case *types.Func:
		return o.Origin()
	case *types.Var:
		return o.Origin()
	}
	return obj
}

// TypeOf returns the type of e, which is invalid and not nil where cgo hides it.
func (ix *Index) TypeOf(e ast.Expr) types.Type {
	if t := ix.Info.TypeOf(e); t != nil {
		return t
	}
	return types.Typ[types.Invalid]
}

// Parent returns the node that holds node, looking through parentheses.
func (ix *Index) Parent(node ast.Node) ast.Node {
	parent := ix.parents[node]
	if paren, ok := parent.(*ast.ParenExpr); ok {
		return ix.Parent(paren)
	}
	return parent
}

// Mentions returns every use of obj, its declaration aside.
func (ix *Index) Mentions(obj types.Object) []*ast.Ident { return ix.mentions[origin(obj)] }

// FuncOf returns the function that obj declares, or nil if its body is not known.
func (ix *Index) FuncOf(obj *types.Func) *Func { return ix.byObject[obj.Origin()] }

// Enclosing returns the innermost function around node, or nil.
func (ix *Index) Enclosing(node ast.Node) *Func {
	for node = ix.parents[node]; node != nil; node = ix.parents[node] {
		if fn := ix.byNode[node]; fn != nil {
			return fn
		}
	}
	return nil
}

// TopLevel returns the package-level declaration that holds node.
func (ix *Index) TopLevel(node ast.Node) ast.Decl {
	for {
		if _, ok := ix.parents[node].(*ast.File); ok {
			return node.(ast.Decl)
		}
		node = ix.parents[node]
	}
}

// Own returns the game's package for pkg, or nil if pkg is not the game's.
func (ix *Index) Own(pkg *types.Package) *packages.Package { return ix.own[pkg] }

// Imported returns pkg and the game's packages that it imports, at any depth.
func (ix *Index) Imported(pkg *types.Package) map[*types.Package]bool {
	imported := map[*types.Package]bool{}
	var visit func(*types.Package)
	visit = func(pkg *types.Package) {
		if ix.Own(pkg) != nil && !imported[pkg] {
			imported[pkg] = true
			for _, next := range pkg.Imports() {
				visit(next)
			}
		}
	}
	visit(pkg)
	return imported
}

// InTest reports whether pos lies in a test file.
func (ix *Index) InTest(pos token.Pos) bool { return load.IsTest(ix.Filename(pos)) }

// ProfileName returns a function's name as a CPU profile gives it, such as main.(*Game).Update. A
// literal goes by the function around it.
func (ix *Index) ProfileName(fn *Func) string {
	for fn.Object == nil {
		outer := ix.Enclosing(fn.Node)
		if outer == nil {
			return fn.Package.Name + ".init"
		}
		fn = outer
	}
	pkg := fn.Package.PkgPath
	if fn.Package.Name == "main" {
		pkg = "main"
	}
	recv := fn.Signature.Recv()
	if recv == nil {
		return pkg + "." + fn.Object.Name()
	}
	name := types.TypeString(recv.Type(), func(*types.Package) string { return "" })
	if strings.HasPrefix(name, "*") {
		name = "(" + name + ")"
	}
	return pkg + "." + name + "." + fn.Object.Name()
}

// Within reports whether pos lies in node.
func Within(node ast.Node, pos token.Pos) bool { return node.Pos() <= pos && pos < node.End() }
