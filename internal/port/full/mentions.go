package full

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/layout"
)

// findContainerUses accounts for every mention of a container that no loop or pass has.
func (p *porter) findContainerUses() {
	p.inspect(func(node ast.Node) {
		switch n := node.(type) {
		case *ast.IfStmt:
			p.readLazyStart(n)
		case *ast.AssignStmt:
			p.readChange(n)
			p.readRestart(n)
		case *ast.CompositeLit:
			p.readOwnerLiteral(n)
		case *ast.CallExpr:
			p.readContainerCall(n)
		case *ast.IndexExpr:
			p.known[ast.Unparen(n.X)] = p.known[ast.Unparen(n.X)] || p.containerOf(n.X) != nil
		}
	})
	for _, c := range p.containers {
		for _, id := range p.Mentions(c.holder) {
			mention := p.Reference(id)
			if !p.known[mention] && !p.isGone(mention) {
				p.refuse(id.Pos(), "only append to it, loop over it, index it and filter it", "%s is used as a whole, and a query cannot stand for that", c.holder.Name())
			}
			if p.hasCalls(mention) {
				p.refuse(id.Pos(), "put the result of the call in a variable first", "%s is reached through a call", c.holder.Name())
			}
		}
		if named, ok := types.Unalias(c.holder.Type()).(*types.Named); ok && c.kind != linked {
			for _, id := range p.Mentions(named.Obj()) {
				if !p.isGone(id) {
					p.refuse(id.Pos(), "keep each "+p.name()+" in its container only", "%s has a use besides %s", id.Name, c.holder.Name())
				}
			}
		}
	}
}

// readLazyStart drops `if l == nil { l = list.New() }`.
func (p *porter) readLazyStart(s *ast.IfStmt) {
	test, _ := s.Cond.(*ast.BinaryExpr)
	if test == nil || test.Op != token.EQL || !p.Types[test.Y].IsNil() || p.containerOf(test.X) == nil || s.Init != nil || s.Else != nil || len(s.Body.List) != 1 || !p.isListed(s) {
		return
	}
	if left, right := assignment(s.Body.List[0], token.ASSIGN); left != nil && p.containerOf(left) == p.containerOf(test.X) && p.isEmpty(right, p.containerOf(left)) {
		p.drop(s)
	}
}

// readOwnerLiteral takes the containers out of a literal of the struct that holds them.
func (p *porter) readOwnerLiteral(literal *ast.CompositeLit) {
	fields, ok := index.Deref(p.TypeOf(literal)).Underlying().(*types.Struct)
	if !ok {
		return
	}
	for i, n := range p.survey.FieldsOf(fields, literal) {
		for _, c := range p.containers {
			if c.holder == fields.Field(n) {
				p.startWith(c, layout.ValueOf(literal.Elts[i]))
				p.drop(literal.Elts[i])
			}
		}
	}
}

func (p *porter) readContainerCall(call *ast.CallExpr) {
	mention := receiverOf(call)
	if args := p.Builtin(call, "len"); args != nil {
		mention = ast.Unparen(args[0])
	}
	c := p.containerOf(mention)
	switch {
	case mention == nil || c == nil || p.known[mention]:
	case p.calls(call, listPackage, "Len") != nil, p.Builtin(call, "len") != nil:
		p.known[mention] = true
		p.later(call, func() { p.replace(call, p.queryAt(call.Pos(), c)+".Count()") })
	case p.calls(call, listPackage, "PushBack") != nil:
		if stmt, ok := p.Parent(call).(*ast.ExprStmt); ok {
			p.known[mention] = true
			p.spawn(stmt, c, call.Args)
		}
	case p.calls(call, listPackage, "Remove") != nil:
		p.readListRemoval(call, c)
	}
}
