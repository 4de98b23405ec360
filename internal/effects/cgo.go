package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/molt/molt/internal/syntax"
)

// A library that uses cgo has no SSA form, but its vector maths is often plain Go.

// factsAbout is factsOf, which also reads such a function.
func (p *Program) factsAbout(fn *types.Func) facts {
	if p.onlyComputes(fn) {
		return facts{pure: true, shallow: true, borrows: true}
	}
	return factsOf(fn)
}

// onlyComputes reports whether a library's function takes plain values, names no variable but its own, and calls only its like.
func (p *Program) onlyComputes(fn *types.Func) bool {
	if known, ok := p.computing[fn]; ok {
		return known
	}
	p.computing[fn] = false // while it is being read
	at := slices.IndexFunc(p.Libraries, func(pkg *packages.Package) bool { return pkg.Types == fn.Pkg() })
	if at < 0 || syntax.IsGeneric(fn) || slices.ContainsFunc(syntax.Parameters(fn), func(v *types.Var) bool { return !syntax.IsPlain(v.Type()) }) {
		return false
	}
	info := p.Libraries[at].TypesInfo
	for _, file := range p.Libraries[at].Syntax {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Name.Pos() == fn.Pos() && decl.Body != nil {
				p.computing[fn] = syntax.IsPlain(fn.Signature().Results()) && p.isPlainCode(decl.Body, info)
			}
		}
	}
	return p.computing[fn]
}

func (p *Program) isPlainCode(body *ast.BlockStmt, info *types.Info) bool {
	for node := range ast.Preorder(body) {
		switch n := node.(type) {
		case *ast.GoStmt, *ast.DeferStmt, *ast.ChanType, *ast.MapType, *ast.FuncLit, *ast.SelectStmt:
			return false
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				return false
			}
		case *ast.Ident:
			if !p.isPlainName(info.ObjectOf(n)) && n.Name != "_" {
				return false
			}
		}
	}
	return true
}

func (p *Program) isPlainName(obj types.Object) bool {
	switch obj := obj.(type) {
	case *types.Const:
		return true
	case *types.TypeName:
		return syntax.IsPlain(obj.Type())
	case *types.Var:
		return !syntax.IsGlobal(obj)
	case *types.PkgName:
		return obj.Imported().Path() != "C"
	case *types.Builtin:
		return slices.Contains([]string{"len", "min", "max"}, obj.Name())
	case *types.Func:
		f := p.factsAbout(obj)
		return f.pure && !f.getter
	}
	return false
}
