package batch

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/molt/molt/internal/load"
)

// A program is the part of a game and its libraries that has source and is not only for tests.
type program struct {
	*load.Program
	*types.Info
	linked []*packages.Package
}

func newProgram(prog *load.Program) *program {
	p := &program{Program: prog, Info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
	}}
	linked := p.linkedPaths()
	for _, pkg := range slices.Concat(prog.Packages, prog.Libraries) {
		if linked[pkg.PkgPath] {
			p.linked = append(p.linked, pkg)
			maps.Copy(p.Types, pkg.TypesInfo.Types)
			maps.Copy(p.Defs, pkg.TypesInfo.Defs)
			maps.Copy(p.Uses, pkg.TypesInfo.Uses)
			maps.Copy(p.Implicits, pkg.TypesInfo.Implicits)
			maps.Copy(p.Selections, pkg.TypesInfo.Selections)
		}
	}
	return p
}

// linkedPaths leaves out the packages that only other packages' tests lead to, such as mocks.
func (p *program) linkedPaths() map[string]bool {
	imports, imported := map[string][]string{}, map[string]bool{}
	note := func(pkg string, file *ast.File) {
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			imported[path] = imported[path] || path+"_test" != pkg
			if !p.inTest(file.Pos()) {
				imports[pkg] = append(imports[pkg], path)
			}
		}
	}
	for _, pkg := range slices.Concat(p.Packages, p.Libraries) {
		for _, file := range pkg.Syntax {
			note(pkg.PkgPath, file)
		}
	}
	for _, unseen := range p.Unseen {
		note(unseen.Package, unseen.Syntax)
	}
	linked := map[string]bool{}
	var link func(path string)
	link = func(path string) {
		if !linked[path] {
			linked[path] = true
			for _, next := range imports[path] {
				link(next)
			}
		}
	}
	for _, pkg := range p.Packages {
		if pkg == p.Target || !imported[pkg.PkgPath] {
			link(pkg.PkgPath)
		}
	}
	for _, unseen := range p.Unseen {
		link(unseen.Package)
	}
	return linked
}

func (p *program) inTest(pos token.Pos) bool { return load.IsTest(p.Filename(pos)) }

func (p *program) hasSource(pkg *types.Package) bool {
	return slices.ContainsFunc(p.linked, func(linked *packages.Package) bool { return linked.Types == pkg })
}

// typeOf returns an invalid type, and not nil, where cgo hides it.
func (p *program) typeOf(expr ast.Expr) types.Type {
	if t := p.TypeOf(expr); t != nil {
		return t
	}
	return types.Typ[types.Invalid]
}

// callee returns the function or method that a call names, which may be an interface's.
func (p *program) callee(expr *ast.CallExpr) *types.Func {
	named, _ := typeutil.Callee(p.Info, expr).(*types.Func)
	return named
}

// receiver returns the type of x in x.Method.
func (p *program) receiver(expr ast.Expr) types.Type {
	if method, ok := ast.Unparen(expr).(*ast.SelectorExpr); ok {
		return p.typeOf(method.X)
	}
	return types.Typ[types.Invalid]
}

func (p *program) isBuiltin(expr *ast.CallExpr, name string) bool {
	return typeutil.Callee(p.Info, expr) == types.Universe.Lookup(name)
}

// displayName returns a name such as main.(*Game).Draw.
func displayName(function *types.Func) string {
	owner := function.Pkg().Name() + "."
	if recv := function.Signature().Recv(); recv != nil {
		name := types.TypeString(recv.Type(), func(*types.Package) string { return "" })
		if strings.HasPrefix(name, "*") {
			name = "(" + name + ")"
		}
		owner += name + "."
	}
	return owner + function.Name()
}
