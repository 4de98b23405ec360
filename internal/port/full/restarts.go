package full

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/port/index"
)

// This file accepts a game that starts again by overwriting the struct that holds its container.
//
//	                  sparks.Despawn()
//	*g = *NewGame()   *g = *NewGame()
//
// Two structs exist while NewGame runs. One query can stand for both containers if NewGame cannot get
// at the old one, and nothing points to the new one afterwards.

func (p *porter) findOverwrites(c *container) {
	if !c.holder.IsField() {
		return
	}
	owner := p.ownerOf(p.Parent(p.identOf(c.holder)))
	p.inspect(func(node ast.Node) {
		if s, ok := node.(*ast.AssignStmt); ok {
			if left, _ := assignment(s, token.ASSIGN); left != nil && owner != nil && types.Identical(p.TypeOf(left), owner) {
				c.overwrites = append(c.overwrites, left)
			}
		}
	})
}

func (p *porter) readRestart(s *ast.AssignStmt) {
	left, right := assignment(s, token.ASSIGN)
	if _, ok := left.(*ast.StarExpr); !ok || p.hasCalls(left) || !p.isListed(s) {
		return
	}
	for _, c := range p.containers {
		if !slices.Contains(c.overwrites, ast.Node(left)) || !p.startsAfresh(right, p.TypeOf(left), c) {
			continue
		}
		p.restarts[left], p.restarts[right] = true, true
		p.despawn(s, c, func() string { return p.queryAt(s.Pos(), c) + ".Despawn()\n" + p.text(s) })
	}
}

// startsAfresh reports whether e makes a new owner without looking at the old one's container.
func (p *porter) startsAfresh(e ast.Expr, owner types.Type, c *container) bool {
	switch e := e.(type) {
	case *ast.CompositeLit:
		return !slices.ContainsFunc(e.Elts, func(element ast.Expr) bool {
			pair, keyed := element.(*ast.KeyValueExpr)
			return (!keyed || p.containerNamed(pair.Key.(*ast.Ident)) == nil) && p.looksAt(c, element)
		})
	case *ast.StarExpr:
		call, ok := ast.Unparen(e.X).(*ast.CallExpr)
		if !ok || p.Callee(call) == nil || p.Callee(call).Signature().Recv() != nil || p.FuncOf(p.Callee(call)) == nil {
			return false
		}
		constructor := p.FuncOf(p.Callee(call))
		literal := p.returnedLiteral(constructor)
		if literal == nil || p.reachesOldOwner(constructor, owner) || slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return p.looksAt(c, arg) }) {
			return false
		}
		p.remade[literal] = true
		return true
	}
	return false
}

// returnedLiteral returns the literal whose address fn returns and keeps nowhere, if every return gives the same.
func (p *porter) returnedLiteral(fn *index.Func) (literal *ast.CompositeLit) {
	sure := true
	p.Inspect(fn, func(node ast.Node) {
		ret, ok := node.(*ast.ReturnStmt)
		if !ok {
			return
		}
		if sure = sure && len(ret.Results) == 1; !sure {
			return
		}
		value := ret.Results[0]
		if v := p.Var(value); v != nil && p.declarationOf(v) != nil && p.Stable(v) && !p.Captured(v) && !slices.ContainsFunc(p.Mentions(v), func(id *ast.Ident) bool {
			_, returned := p.Parent(id).(*ast.ReturnStmt)
			return !returned && p.PointerEscapes(id)
		}) {
			value = p.Initial(v)
		}
		sure = addressed(value) != nil && (literal == nil || literal == addressed(value))
		literal = addressed(value)
	})
	if !sure || literal == nil || p.loopAround(literal) != nil || p.HasGoto(fn) {
		return nil
	}
	return literal
}

// reachesOldOwner reports whether a constructor may come by an owner other than by handing on its own.
func (p *porter) reachesOldOwner(constructor *index.Func, owner types.Type) (reaches bool) {
	isOwner := func(t types.Type) bool { return types.Identical(index.Deref(t), owner) }
	for fn := range p.Reach(constructor.Node) {
		reaches = reaches || p.hasVariant(fn)
		p.Inspect(fn, func(node ast.Node) {
			e, ok := node.(ast.Expr)
			if !ok || !p.Types[e].IsValue() || !isOwner(p.TypeOf(e)) || addressed(e) != nil {
				return
			}
			_, literal := e.(*ast.CompositeLit)
			v := p.Var(e)
			handed := v != nil && index.Within(fn.Node, v.Pos()) && p.Stable(v) &&
				(p.Initial(v) != nil || v.Kind() != types.LocalVar && fn != constructor && fn.Object != nil && !p.MayBeCalledIndirectly(fn.Object))
			reaches = reaches || !literal && !handed
		})
	}
	return reaches
}

// restartsWith reports whether e is a side of an assignment after which c's query starts empty, as c does.
func (p *porter) restartsWith(e ast.Expr, c *container) bool {
	return p.restarts[e] && c.length == nil && slices.ContainsFunc(p.changes, func(a change) bool { return a.container == c && a.node == p.Parent(e) })
}

// makesTheOwner reports whether a literal, a new or a declaration makes an owner that lasts, and whether it does so at most once.
func (p *porter) makesTheOwner(node ast.Node) (makes, once bool) {
	if !p.remade[node] {
		return !p.restarts[node], p.runsOnce(node)
	}
	constructor := p.Enclosing(node).Object
	others := slices.DeleteFunc(slices.Clone(p.Mentions(constructor)), func(id *ast.Ident) bool {
		call := p.CallOf(p.Reference(id))
		return call != nil && p.restarts[p.Parent(call)]
	})
	return len(others) > 0, len(others) == 1 && !p.MayBeCalledIndirectly(constructor) && p.runsOnce(others[0])
}
