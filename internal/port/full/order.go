package full

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/index"
)

// This file decides whether a loop may go in storage order.

// dependsOnOrder reports whether a turn of the loop may do more than change its own element.
func (p *porter) dependsOnOrder(l *loop) bool {
	if _, exits := p.jumps(l.stmt); len(exits) > 0 {
		return true
	}
	scope := effects.Scope{
		Body: l.body, Element: p.named, InLoop: true,
		IsOwn: func(e ast.Expr) bool {
			return l.self.Var != nil && p.Var(e) == l.self.Var || l.aliased && p.isCurrent(l, e)
		},
		Skip: func(node ast.Node) bool { return p.gone[node] },
	}
	set := p.Of(scope, l.body)
	inObjects := func(e effects.Effect) bool {
		return e.Base == effects.Own || e.Base == effects.Heap && slices.ContainsFunc(p.components, func(c *component) bool {
			return c.isView() && types.Identical(e.Type, p.Elements(c.typeName().Type(), nil).Type)
		})
	}
	writes := func(match func(effects.Effect) bool) bool {
		return set.Find(func(e effects.Effect) bool { return e.Mode != effects.Read && match(e) }) != nil
	}
	outside := func(e effects.Effect) bool {
		return !inObjects(e) && (e.Base != effects.Variable || !index.Within(l.body, e.Var.Pos()))
	}
	// A pointer to a field may lead into any of the objects.
	readsThroughPointer := set.Find(func(read effects.Effect) bool {
		return !inObjects(read) && writes(func(write effects.Effect) bool { return inObjects(write) && p.Overlap(read.Place, write.Place) })
	}) != nil
	return set.Ordered != nil || writes(outside) || readsThroughPointer || writes(inObjects) && p.reachesOthers(l)
}

// reachesOthers reports whether the body may get at an object other than its element.
func (p *porter) reachesOthers(l *loop) bool {
	var sources []ast.Node
	p.inspect(func(node ast.Node) {
		e, ok := node.(ast.Expr)
		if !ok {
			return
		}
		switch v := p.holderOf(e); {
		case v == nil:
			if outer := p.loopAt(e); outer != nil && outer != l {
				sources = append(sources, e)
			}
		case !v.IsField() && index.Pointee(v.Type()) != nil && p.isComponent(index.Pointee(v.Type())):
			if index.Within(l.body, e.Pos()) && !index.Within(l.body, v.Pos()) {
				sources = append(sources, e)
			}
		case p.containerOf(e) != nil:
			if element, _ := p.Parent(e).(ast.Expr); !l.aliased || !p.isCurrent(l, element) {
				sources = append(sources, e)
			}
		case p.isObject(v.Type()) && v != l.self.Var:
			if v.IsField() || index.IsGlobal(v) || p.Captured(v) || index.Within(l.body, e.Pos()) && !index.Within(l.body, v.Pos()) {
				sources = append(sources, e)
			}
		}
	})
	return len(p.inside(p.hazardOf(sources), l.body, nil)) > 0
}
