package batch

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/load"
)

// write makes the edits of the plans, and puts stand-ins in place of their draws and of some other calls.
func write(prog *program, plans []*plan, calls []*call) (map[string][]byte, error) {
	var flushes []ast.Node
	var places []token.Pos
	for _, c := range calls {
		places = append(places, c.at.Node().Pos())
	}
	for _, p := range plans {
		places = append(places, p.loop.at.Node().Pos())
		for _, draw := range p.draws {
			calls, places = appendNew(calls, draw), append(places, draw.at.Node().Pos())
		}
		for _, flush := range p.flushes {
			flushes, places = appendNew(flushes, flush), append(places, flush.Pos())
		}
	}
	b := edit.NewBuffer(prog.Program)
	if len(places) == 0 {
		return b.Files()
	}
	library := Render
	if slices.ContainsFunc(calls, func(c *call) bool { return isShape(c.engine) }) {
		library = shapesPackage
	}
	batch := declare(prog.Program, b, library, places)
	before := func(node ast.Node, method string) { b.Insert(node.Pos(), batch(node.Pos())+"."+method+"()\n") }
	// Neighbouring loops share one pair.
	isPlanned := func(statement inspector.Cursor, ok bool) bool {
		return ok && slices.ContainsFunc(plans, func(p *plan) bool { return statementOf(p.loop.at) == statement })
	}
	for _, p := range plans {
		if statement := statementOf(p.loop.at); !isPlanned(statement.NextSibling()) {
			b.Insert(statement.Node().End(), "\n"+batch(statement.Node().Pos())+"."+p.closer(plans)+"()")
		}
	}
	for _, flush := range flushes {
		ends := func(p *plan) bool { return p.closer(plans) == "End" && slices.Contains(p.loop.exits(prog.Info), flush) }
		if !slices.ContainsFunc(plans, ends) { // End flushes too
			before(flush, "Flush")
		}
	}
	for _, p := range plans {
		for _, exit := range p.loop.exits(prog.Info) {
			before(exit, p.closer(plans))
		}
		if statement := statementOf(p.loop.at); !isPlanned(statement.PrevSibling()) {
			before(statement.Node(), "Begin")
		}
	}
	for _, c := range calls {
		writeStandIn(prog, b, c, batch(c.at.Node().Pos()))
	}
	keepEbitenutil(prog, b, calls)
	return b.Files()
}

func writeStandIn(prog *program, b *edit.Buffer, c *call, batch string) {
	call := c.at.Node().(*ast.CallExpr)
	rename := func(name string) { b.Replace(call.Pos(), call.Lparen, b.Lost(call.Pos(), call.Lparen)+name) }
	if text, ok := textStandIns[c.engine]; ok {
		rename(b.Import(call.Pos(), Render+"/"+text.pkg, text.pkg) + text.name)
		separator := " "
		if prog.Position(call.Lparen).Line != prog.Position(call.Args[0].Pos()).Line {
			separator = "\n"
		}
		b.Insert(call.Args[0].Pos(), "&"+batch+","+separator)
		return
	}
	name := standIns[c.engine]
	if c.engine != drawImage {
		rename(batch + "." + name)
		return
	}
	// unchain turns x.Method(y into x, y.
	unchain := func(call *ast.CallExpr) {
		x := call.Fun.(*ast.SelectorExpr).X
		b.Replace(x.End(), call.Lparen+1, ", "+b.Lost(x.End(), call.Lparen))
	}
	if sub := prog.subImageIn(call); sub != nil && b.Lost(sub.Args[0].End(), call.Args[0].End()) == "" {
		name = "DrawSubImage"
		unchain(sub)
		b.Replace(sub.Args[0].End(), call.Args[0].End(), "")
	}
	b.Insert(call.Pos(), batch+"."+name+"(")
	unchain(call)
}

// closer returns the method that undoes the loop's Begin. If another batched loop calls this loop's
// function, its plan has placed all the flushes there, and an End would only flush the outer batch early.
func (p *plan) closer(plans []*plan) string {
	for _, outer := range plans {
		if _, entered := outer.gathers[p.loop.in]; entered {
			return "Leave"
		}
	}
	return "End"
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
							return !isText(c.engine) && call.Pos() <= node.Pos() && node.Pos() < call.Lparen // batchdebug imports it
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
