package finish

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/syntax"
)

// A list cannot have the methods of a game's own slice type, so they become functions:
//
//	func (ms Moths) Draw(to *Image)     =>     func DrawMoths(ms *bridge.List[Moth], to *Image)
//	g.moths.Draw(screen)                       DrawMoths(&g.moths, screen)

// called plans a call of a container's own method, if that can become a function.
func (p *Plan) called(sel *ast.SelectorExpr, e ast.Expr) bool {
	call := p.CallAt(sel.Sel)
	if call == nil || !p.canPass(call, e, 0) || !p.MayImport(p.PackageAt(call.Pos()), p.Callee(call).Pkg()) {
		return false
	}
	method := p.Callee(call)
	if slices.ContainsFunc(p.Mentions(method), func(id *ast.Ident) bool {
		return p.Selections[p.Parent(id).(*ast.SelectorExpr)].Kind() == types.MethodExpr
	}) {
		return false
	}
	recv, name := method.Signature().Recv(), p.functionFor(method)
	if p.adopt(recv, e, p.Decl(method).Body, p.isTransformer(method, 0)) {
		p.declareAsFunction(p.Decl(method), name)
	}
	p.edit(call, func(buf *edit.Buffer) {
		container := buf.Node(e)
		if syntax.Is[*types.Pointer](recv.Type()) && !p.isAlias(e) {
			container = "&" + container
		}
		if len(call.Args) > 0 {
			container += ", "
		}
		buf.Replace(call.Pos(), call.Lparen+1, buf.Import(call.Pos(), method.Pkg().Path(), method.Pkg().Name())+name+"("+container)
	})
	return true
}

func (p *Plan) declareAsFunction(decl *ast.FuncDecl, name string) {
	recv := decl.Recv.List[0]
	p.handled = append(p.handled, recv.Type)
	p.edit(decl.Recv, func(buf *edit.Buffer) {
		if first := "// " + decl.Name.Name + " "; decl.Doc != nil && strings.HasPrefix(decl.Doc.List[0].Text, first) {
			buf.Replace(decl.Doc.Pos(), decl.Doc.Pos()+token.Pos(len(first)), "// "+name+" ")
		}
		text := name + "(" + recv.Names[0].Name + " *" + p.listType(buf, recv, syntax.Deref(p.TypeOf(recv.Type)))
		if decl.Type.Params.NumFields() > 0 {
			text += ", "
		}
		buf.Replace(decl.Recv.Pos(), decl.Type.Params.Opening+1, text)
	})
}

// functionFor returns the name of the function that a method becomes.
func (g *Game) functionFor(method *types.Func) string {
	if g.functions[method] == "" {
		t := syntax.Deref(method.Signature().Recv().Type()).(*types.Named)
		g.functions[method] = g.names.Declare(method.Pkg(), []string{method.Name() + naming.Title(t.Obj().Name())}, func(name string) bool {
			for _, id := range g.Mentions(method) {
				if naming.Shadowed(g.Index, id.Pos(), name) {
					return false
				}
			}
			return true
		})
	}
	return g.functions[method]
}
