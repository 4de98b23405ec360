package analyze

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/syntax"
)

// This file tells a pairwise loop from other nested loops. The profile shows the nesting.
//
//	for _, b := range g.boids {            for _, e := range g.emitters {
//		for _, other := range g.boids {        for _, p := range e.particles {
//			pairwise                               not pairwise: each emitter has its own

// An objectLoop visits the structs or interfaces in a container.
type objectLoop struct {
	span
	element types.Type
	// root is the variable that the container's expression starts at, and depth the number of fields after it.
	root  *types.Var
	depth int
	// others are the types of the variables from outside that the body uses.
	others []types.Type
}

func newObjectLoop(info *types.Info, node ast.Node) *objectLoop {
	container, body := containerOf(info, node)
	if container == nil || info.TypeOf(container) == nil {
		return nil
	}
	elements, ok := syntax.Deref(info.TypeOf(container)).Underlying().(interface{ Elem() types.Type })
	if !ok {
		return nil
	}
	l := &objectLoop{element: syntax.Deref(elements.Elem())}
	if m, ok := elements.(*types.Map); ok && !isObject(l.element) { // a set
		l.element = syntax.Deref(m.Key())
	}
	if !isObject(l.element) {
		return nil
	}
	for part := range ast.Preorder(container) {
		switch part := part.(type) {
		case *ast.SelectorExpr:
			l.depth++
		case *ast.Ident:
			if v, ok := info.Uses[part].(*types.Var); ok && l.root == nil {
				l.root = v
			}
		}
	}
	for part := range ast.Preorder(body) {
		if id, ok := part.(*ast.Ident); ok {
			if v, ok := info.Uses[id].(*types.Var); ok && !v.IsField() && v.Pos() < node.Pos() {
				l.others = append(l.others, syntax.Deref(v.Type()))
			}
		}
	}
	return l
}

// containerOf returns what a loop ranges over, or else the first thing that it indexes with its counter.
func containerOf(info *types.Info, node ast.Node) (container ast.Expr, body *ast.BlockStmt) {
	var counter ast.Expr
	switch loop := node.(type) {
	case *ast.RangeStmt:
		if t := info.TypeOf(loop.X); t == nil || !syntax.Is[*types.Basic](t) {
			return loop.X, loop.Body
		}
		counter, body = loop.Key, loop.Body
	case *ast.ForStmt:
		if start, ok := loop.Init.(*ast.AssignStmt); ok {
			counter, body = start.Lhs[0], loop.Body
		}
	}
	if counter == nil {
		return nil, nil
	}
	for part := range ast.Preorder(body) {
		if index, ok := part.(*ast.IndexExpr); ok && types.ExprString(index.Index) == types.ExprString(counter) {
			return index.X, body
		}
	}
	return nil, nil
}

// pairwiseLoop returns the innermost loop on a stack that visits a whole container for each object of an outer loop.
func (s *source) pairwiseLoop(stack []call) (found *objectLoop) {
	var around []*objectLoop
	for _, c := range slices.Backward(stack) {
		for _, inner := range s.objectLoops {
			if !inner.holds(c) {
				continue
			}
			if slices.ContainsFunc(around, inner.pairsWith) {
				found = inner
			}
			around = append(around, inner)
		}
	}
	return found
}

func (l *objectLoop) pairsWith(outer *objectLoop) bool {
	switch {
	case l == outer || l.root == nil:
		return false
	case outer.visits(syntax.Deref(l.root.Type())):
		// e.particles are the object's own, but b.game.boids leads back to all of them.
		return l.depth > 1 && types.Identical(l.element, outer.element)
	case l.depth == 0 && l.root.Kind() != types.PackageVar:
		// A parameter or a local may be either, so the body has to look at both objects.
		return slices.ContainsFunc(l.others, outer.visits)
	}
	return true
}

// visits reports whether the loop's elements can be of type t.
func (l *objectLoop) visits(t types.Type) bool {
	wanted, ok := l.element.Underlying().(*types.Interface)
	return types.Identical(t, l.element) || ok && types.Implements(types.NewPointer(t), wanted)
}

func isObject(t types.Type) bool {
	_, named := types.Unalias(t).(*types.Named)
	return named && (syntax.Is[*types.Struct](t) || types.IsInterface(t))
}
