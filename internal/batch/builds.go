package batch

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/syntax"
)

// This file covers the game's files for other platforms, which are parsed but not type-checked.

// differsByBuild reports whether a file for another platform may declare the function too.
func (p *program) differsByBuild(function *types.Func) bool {
	return slices.ContainsFunc(p.Unseen, func(u load.Unseen) bool {
		mayBeThere := u.Package == syntax.PathOf(function) || isAbstract(function) // any package may implement an interface
		return mayBeThere && u.Declares[function.Name()].IsValid() && !p.inTest(u.Syntax.Pos())
	})
}

// unseenArities returns the parameter counts of the functions in those files that may use an image.
// Without their types, any function value with such a count has to be taken for one of them.
func (g *graph) unseenArities() map[int]bool {
	suspect := map[string]bool{}
	for name, e := range engineEffects {
		if e&touches != 0 {
			suspect[name[strings.LastIndex(name, ".")+1:]] = true
		}
	}
	for object, f := range g.declared {
		suspect[object.Name()] = suspect[object.Name()] || f.inGame
	}
	arities := map[int]bool{}
	for _, u := range g.Unseen {
		if otherProgram := u.Syntax.Name.Name == "main" && u.Package != g.Target.PkgPath; otherProgram || g.inTest(u.Syntax.Pos()) {
			continue
		}
		for node := range ast.Preorder(u.Syntax) {
			var signature *ast.FuncType
			var body *ast.BlockStmt
			switch node := node.(type) {
			case *ast.FuncLit:
				signature, body = node.Type, node.Body
			case *ast.FuncDecl:
				if !isAmong(node.Name.Name, "main", "init") {
					signature, body = node.Type, node.Body
				}
			}
			if body == nil {
				continue
			}
			for id := range syntax.All[*ast.Ident](body) {
				if suspect[id.Name] {
					arities[signature.Params.NumFields()] = true
				}
			}
		}
	}
	return arities
}
