package batch

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/load"
)

func write(prog *program, plans []*plan) (map[string][]byte, error) {
	var calls []*call
	var loops, flushes, exits []ast.Node
	var places []token.Pos
	for _, p := range plans {
		loops, exits = append(loops, statementOf(p.loop.at).Node()), append(exits, p.loop.exits(prog.Info)...)
		for _, draw := range p.draws {
			calls, places = appendNew(calls, draw), append(places, draw.at.Node().Pos())
		}
		for _, flush := range p.flushes {
			flushes = appendNew(flushes, flush)
		}
	}
	// End flushes too.
	flushes = slices.DeleteFunc(flushes, func(n ast.Node) bool { return slices.Contains(exits, n) })
	for _, node := range slices.Concat(loops, flushes) {
		places = append(places, node.Pos())
	}
	b := edit.NewBuffer(prog.Program)
	if len(places) == 0 {
		return b.Files()
	}
	library := Render
	if slices.ContainsFunc(calls, func(c *call) bool { return isShape(c.engine) }) {
		library = Shapes
	}
	batch := declare(prog.Program, b, library, places)
	for _, loop := range loops {
		b.Insert(loop.End(), "\n"+batch(loop.Pos())+".End()")
	}
	before := func(nodes []ast.Node, method string) {
		for _, node := range nodes {
			b.Insert(node.Pos(), batch(node.Pos())+"."+method+"()\n")
		}
	}
	before(flushes, "Flush")
	before(exits, "End")
	before(loops, "Begin")
	for _, c := range calls {
		call := c.at.Node().(*ast.CallExpr)
		standIn := batch(call.Pos()) + "." + standIns[c.engine]
		if c.engine != drawImage {
			b.Replace(call.Pos(), call.Lparen, b.Lost(call.Pos(), call.Lparen)+standIn)
			continue
		}
		dst := call.Fun.(*ast.SelectorExpr).X
		b.Insert(call.Pos(), standIn+"(")
		b.Replace(dst.End(), call.Lparen+1, ", "+b.Lost(dst.End(), call.Lparen))
	}
	keepEbitenutil(prog, b, calls)
	return b.Files()
}

// keepEbitenutil leaves a blank import where a package loses its last use of ebitenutil. Importing
// that registers the PNG decoder, and puts an image on the atlas.
func keepEbitenutil(prog *program, b *edit.Buffer, calls []*call) {
	const ebitenutil = load.Ebitengine + "/ebitenutil"
	for _, pkg := range prog.linked {
		if !slices.Contains(prog.Packages, pkg) {
			continue
		}
		var last *ast.ImportSpec
		used := false
		for _, file := range pkg.Syntax {
			if prog.inTest(file.Pos()) {
				continue
			}
			for node := range ast.Preorder(file) {
				switch node := node.(type) {
				case *ast.ImportSpec:
					if name := prog.PkgNameOf(node); name != nil && name.Imported().Path() == ebitenutil {
						last = node
					}
				case *ast.Ident:
					if object := prog.Uses[node]; object != nil && object.Pkg() != nil && object.Pkg().Path() == ebitenutil {
						used = used || !slices.ContainsFunc(calls, func(c *call) bool {
							call := c.at.Node().(*ast.CallExpr)
							return call.Pos() <= node.Pos() && node.Pos() < call.Lparen
						})
					}
				}
			}
		}
		if last != nil && !used && (last.Name == nil || last.Name.Name != "_") {
			b.Replace(last.Pos(), last.Path.Pos(), "_ ")
		}
	}
}
