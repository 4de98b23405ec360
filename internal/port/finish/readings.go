package finish

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/syntax"
)

// Code that only reads a container as a slice is given one, of views:
//
//	for _, b := range g.moths[i+1:] {     =>     for _, b := range g.moths.Views()[i+1:] {
//
// That is right if no element moves, or is replaced, while the slice is in use.

// read plans such a use, if it is one.
func (p *Plan) read(e ast.Expr) bool {
	if p.byValue || !syntax.Is[*types.Slice](p.TypeOf(e)) {
		return false
	}
	reading := p.ReadingOf(e)
	if reading == nil {
		return false
	}
	p.readings, p.readers = append(p.readings, reading), append(p.readers, e)
	if _, isGetter := e.(*ast.CallExpr); !isGetter {
		p.lookups = append(p.lookups, lookup{operand: e, container: e})
	}
	p.replace(e, func(buf *edit.Buffer) string { return p.asSlice(buf, e) })
	return true
}

func (p *Plan) asSlice(buf *edit.Buffer, container ast.Expr) string {
	text := buf.Node(container) + ".Views()"
	if t := p.TypeOf(container); t != t.Underlying() {
		return buf.Type(container.Pos(), t) + "(" + text + ")"
	}
	return text
}

func (p *Plan) checkReadings() {
	for i, reading := range p.readings {
		e := p.readers[i]
		if p.isBlockedAt(e.Pos()) {
			continue
		}
		if pos := p.HeldAcross(p.movesOf(p.containers[e]), reading.Has); pos.IsValid() {
			p.block(e.Pos(), "use slices.Clone here, if it is to stay as it is", "this shares the array of %s, whose elements may have moved when it is used at %s", types.ExprString(e), p.Position(pos))
		} else if pos := p.HeldAcross(p.runSites(), reading.Has); pos.IsValid() {
			p.blockStaleView(pos)
		}
	}
}

// movesOf returns the code from which on the elements of some containers may have moved in their arrays.
func (p *Plan) movesOf(holders []*types.Var) []ast.Node {
	sites := sitesOf(slices.DeleteFunc(slices.Clone(p.ops), func(o op) bool { return !o.disturbs && !o.replaces || !overlap(o.holders, holders) }))
	for _, pending := range p.loops {
		if pending.frozen && overlap(pending.holders, holders) && pending.filtersInPlace() {
			sites = append(sites, pending.container())
		}
	}
	return sites
}

func overlap(a, b []*types.Var) bool {
	return slices.ContainsFunc(a, func(holder *types.Var) bool { return slices.Contains(b, holder) })
}

// arrays returns those of the containers that are slices, and an expression for each. A container that only systems
// go over is never read, so the values that it is set to count too.
func (p *Plan) arrays() map[*effects.Array]ast.Expr {
	found, seen := map[*effects.Array]ast.Expr{}, map[*effects.Array]bool{}
	add := func(slice ast.Expr) {
		if whole := p.ArrayOf(slice); whole != nil && !seen[whole] {
			found[p.Apart(slice, p.readings)], seen[whole] = slice, len(whole.Holders) > 0
		}
	}
	for container := range p.containers {
		if !slices.Contains(p.readers, container) && !p.isAlias(container) {
			add(container)
		}
	}
	for _, value := range p.valuesSet() {
		add(value)
	}
	return found
}

// valuesSet returns all that the containers are set to, where that is one expression.
func (p *Plan) valuesSet() (values []ast.Expr) {
	for _, holder := range p.Holders {
		values = append(values, p.Initial(holder))
	}
	for c := range p.containers {
		if pair, ok := p.Parent(c).(*ast.KeyValueExpr); ok && pair.Key == c {
			values = append(values, pair.Value)
		} else if left, right := syntax.Single(p.Parent(c)); left == c {
			values = append(values, right)
		}
	}
	return slices.DeleteFunc(values, func(value ast.Expr) bool { return value == nil })
}

// sitesOf returns the code at which each change takes effect.
func sitesOf(ops []op) (sites []ast.Node) {
	for _, o := range ops {
		left, _ := syntax.Single(o.stmt)
		switch left := left.(type) {
		case *ast.SelectorExpr:
			sites = append(sites, left.Sel)
		case *ast.Ident, *ast.StarExpr:
			sites = append(sites, left)
		default:
			sites = append(sites, o.stmt)
		}
	}
	return sites
}
