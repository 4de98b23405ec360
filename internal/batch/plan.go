package batch

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
)

// fewFlushes is how many flushes any loop may gain. Past that, it needs as many draws as flushes.
const fewFlushes = 6

// A plan holds the edits that batch one loop.
type plan struct {
	*program
	loop    loop
	hazards *hazards
	draws   []*call
	flushes []ast.Node // the statements that a Flush goes before

	// gathers holds the functions entered so far, and whether one of their draws can stay held back.
	gathers map[*function]bool
	lonely  *refusal // why one of the draws would be alone in its batch
}

func (p *plan) make() *refusal {
	l := p.loop
	defer p.Blame(l.at.Node().Pos())
	if !l.has(draws) {
		return l.whyNoDraws()
	}
	if no := p.hazards.interrupted[l.in]; no != nil {
		return no
	}
	if loop, ok := l.at.Node().(*ast.ForStmt); ok && loop.Cond == nil {
		return &refusal{loop.Pos(), "the loop has no condition", "give it one"}
	}
	p.gathers = map[*function]bool{}
	gathers, no := p.cover(l.in, l.calls())
	switch {
	case no != nil:
		return no
	case !gathers && p.lonely != nil:
		return p.lonely
	case len(p.flushes) > 0 && !slices.ContainsFunc(p.draws, func(c *call) bool { return !isText(c.engine) }):
		return &refusal{p.flushes[0].Pos(), "this would need a flush, and the loop's text gains nearly as much call by call", ""}
	case len(p.flushes) > max(fewFlushes, len(p.draws)):
		reason := fmt.Sprintf("the loop uses images in %d other places, and each would need a flush", len(p.flushes))
		return &refusal{p.flushes[0].Pos(), reason, "keep the sprites in a loop of their own, if the order allows"}
	}
	return nil
}

// cover plans the flushes and draws for those of f's calls that run while the batch is open. It reports
// whether any draw can share a batch with the next.
func (p *plan) cover(f *function, calls []*call) (gathers bool, no *refusal) {
	var barriers []*call
	for _, c := range calls {
		if no := p.checkVisible(c); no != nil {
			return false, no
		}
		if needsFlush(c) {
			if no := checkFlushable(c, calls); no != nil {
				return false, no
			}
			barriers = append(barriers, c)
		}
	}
	if f == p.loop.in || len(barriers) > 0 || slices.ContainsFunc(calls, func(c *call) bool { return c.own == draws }) {
		if no := p.checkEditable(f); no != nil {
			return false, no
		}
	}
	for _, statement := range placeFlushes(barriers, calls) {
		p.flushes = appendNew(p.flushes, statement.Node())
	}
	for _, c := range calls {
		held, no := p.enter(c)
		if no != nil {
			return false, no
		}
		if why := p.alone(c, barriers); held && why != nil {
			held, p.lonely = false, why
		}
		gathers = gathers || held
	}
	return gathers, nil
}

// enter plans for the draws that c makes.
func (p *plan) enter(c *call) (gathers bool, no *refusal) {
	if c.own == draws {
		p.draws, gathers = appendNew(p.draws, c), true
	}
	if c.effect()&draws == 0 {
		return false, nil
	}
	for _, callee := range c.callees { // a draw's callees are the methods of its color.Color
		if _, entered := p.gathers[callee]; !entered && callee.effect&(draws|touches) != 0 {
			p.gathers[callee] = false
			p.gathers[callee], no = p.cover(callee, callee.calls)
			if !callee.editable && (no != nil || slices.ContainsFunc(callee.calls, needsFlush)) {
				no = &refusal{c.at.Node().Pos(), c.name + " may draw through " + callee.name + ", in a library or a generated file", "draw from the game's own code"}
			}
			if no != nil {
				return false, no
			}
		}
		gathers = gathers || p.gathers[callee]
	}
	return gathers, nil
}

func (p *plan) checkEditable(f *function) (no *refusal) {
	f.inspect(f.at, func(at inspector.Cursor) {
		if jump, ok := at.Node().(*ast.BranchStmt); ok && jump.Tok == token.GOTO {
			no = &refusal{jump.Pos(), "a goto could skip a flush", "use break or continue"}
		}
	})
	if no == nil {
		no = p.hazards.concurrent[f]
	}
	return no
}

func (p *plan) checkVisible(c *call) *refusal {
	if c.effect()&hidden != 0 {
		c = cause(c, hidden)
		return &refusal{c.at.Node().Pos(), "molt cannot see whether " + c.name + " uses an image", "call it before or after the loop"}
	}
	if c.effect()&waits != 0 && p.hazards.sharedImages {
		c = cause(c, waits)
		return &refusal{c.at.Node().Pos(), c.name + " may hand over to a goroutine that uses images", "synchronise before or after the loop"}
	}
	return nil
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
