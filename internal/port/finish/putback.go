package finish

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/syntax"
)

// A slice of pointers that is put aside during a restart is spawned again afterwards:
//
//	stars := g.stars            stars := g.stars.Views()
//	g.reset()            =>     g.reset()
//	g.stars = stars             g.stars.Reset(stars...)
//
// That is right if its elements stay in their places meanwhile, and no pointer to one is used afterwards.

// An aside is a container, and the statements from the one that puts it aside to the one that puts it back.
type aside struct {
	container ast.Expr
	during    []ast.Node
	back      ast.Stmt
}

// putAside plans a local that is set to a container, if all that it does is to go back there.
func (p *Plan) putAside(stmt *ast.AssignStmt, left, c ast.Expr) bool {
	v := p.Var(left)
	block, from := p.Block(stmt)
	if v == nil || from < 0 || len(p.Mentions(v)) != 1 || p.slots || p.byValue || p.isAlias(c) || !syntax.Is[*types.Slice](p.TypeOf(c)) {
		return false
	}
	mention := p.Mentions(v)[0]
	back := syntax.Around[ast.Stmt](p.Index, mention)
	target, value := syntax.Single(back)
	if _, at := p.Block(back); at < 0 || value != mention || !p.Same(target, c) || !p.runsOnceFor(mention, v) {
		return false
	}
	during := block[from : 1+slices.IndexFunc(block, func(s ast.Stmt) bool { return syntax.Within(s, back.Pos()) })]
	if sel, ok := c.(*ast.SelectorExpr); ok && slices.ContainsFunc(during, func(s ast.Stmt) bool { return p.changesDuring(sel.X, s) }) {
		return false
	}
	p.asides = append(p.asides, aside{c, nodes(during), back})
	p.handled, p.overwritten = append(p.handled, target), append(p.overwritten, mention)
	p.ops = append(p.ops, op{stmt: back, holders: p.containers[c], disturbs: true})
	p.replace(c, func(buf *edit.Buffer) string { return buf.Node(c) + ".Views()" })
	p.replace(back, func(buf *edit.Buffer) string { return buf.Node(target) + ".Reset(" + v.Name() + "...)" })
	return true
}

func (p *Plan) checkAsides() {
	for _, a := range p.asides {
		mayRun := p.mayRunIn(a.during)
		for _, site := range slices.Concat(p.runSites(), p.movesOf(p.containers[a.container])) {
			if mayRun(site) && !syntax.Within(a.back, site.Pos()) && !p.isBlockedAt(site.Pos()) {
				p.block(site.Pos(), "leave "+types.ExprString(a.container)+" alone until it is put back",
					"this may move the %s objects while %s has put them aside", p.name(), p.Position(a.container.Pos()))
			}
		}
	}
}
