// Package batch rewrites a game's draw loops to use the sprite batch.
//
//	                                  spriteBatch.Begin()
//	for _, b := range bullets {       for _, b := range bullets {
//		b.Draw(screen)                    b.Draw(screen)
//	}                                 }
//	                                  spriteBatch.End()
//
//	func (b *Bullet) Draw(...) {      func (b *Bullet) Draw(...) {
//		screen.DrawImage(b.img, op)       spriteBatch.DrawImage(screen, b.img, op)
//		if b.hit {                        if b.hit {
//			                                  spriteBatch.Flush()
//			screen.Fill(red)                  screen.Fill(red)
//
// The game gets one batch, which keeps the order of its own draws and holds none back outside
// Begin and End. So the picture stays the same if everything else that may use an image while the
// loop runs comes straight after a Flush. A loop for which that cannot be shown is left alone.
package batch

import (
	"go/token"
	"slices"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/report"
)

// The packages that the program has to be loaded with. Between them they import all that rewritten files use.
const (
	Render = load.Bridge + "/render"
	Shapes = Render + "/internal/all" // shapes, and the packages for text
)

const shapesPackage = Render + "/shapes"

// Rewrite returns the files that change, by absolute path, and the outcome for each draw loop.
func Rewrite(prog *load.Program) (map[string][]byte, []report.DrawLoop, error) {
	g := newGraph(prog)
	hazards := findHazards(g)
	refused := map[token.Pos]loop{}
	var batched []loop
	var plans []*plan
	var outcomes []report.DrawLoop
	// earlier holds the functions that are called from a loop which is batched already.
	earlier := map[*function]bool{}
	drawing := drawingFunctions(g)
	loops := drawLoops(g, drawing)
	for _, l := range loops {
		if l.isBatched(g) {
			for _, c := range l.calls() {
				mark(earlier, true, c.callees...)
			}
		}
	}
	for _, l := range loops {
		if slices.ContainsFunc(batched, func(outer loop) bool { return outer.contains(l) }) {
			continue
		}
		outcome := report.DrawLoop{
			Position: prog.Position(l.at.Node().Pos()), EndLine: prog.Position(l.at.Node().End()).Line, Function: l.in.name,
		}
		p := &plan{program: g.program, loop: l, hazards: hazards}
		inCallersBatch := earlier[l.in] && !l.has(draws) && l.has(usesBatch)
		if l.isBatched(g) || inCallersBatch {
			outcome.Earlier, batched = true, append(batched, l)
		} else if no := p.make(); no != nil {
			if outer, ok := refused[no.pos]; ok && outer.contains(l) {
				continue // the outer loop has reported the same line
			}
			refused[no.pos] = l
			outcome.Blocker = &report.Blocker{Position: prog.Position(no.pos), Reason: no.reason, Remedy: no.remedy}
		} else {
			plans, batched = append(plans, p), append(batched, l)
			for _, draw := range p.draws {
				outcome.Draws = append(outcome.Draws, prog.Position(draw.at.Node().Pos()))
			}
			for _, flush := range p.flushes {
				outcome.Flushes = append(outcome.Flushes, prog.Position(flush.Pos()))
			}
		}
		outcomes = append(outcomes, outcome)
	}
	// isCovered reports whether a call belongs to a loop that has been reported as batched.
	isCovered := func(f *function, c *call) bool {
		if c.own == usesBatch && c.name != newFace {
			return earlier[f] || slices.ContainsFunc(batched, func(l loop) bool { return l.contains(loop{f, c.at}) })
		}
		return slices.ContainsFunc(plans, func(p *plan) bool { return slices.Contains(p.draws, c) })
	}
	var texts []*call
	for _, f := range drawing {
		found := slices.DeleteFunc(g.textCalls(f), func(c *call) bool { return isCovered(f, c) })
		if len(found) > 0 && hazards.concurrent[f] == nil {
			outcomes = append(outcomes, textOutcome(prog, f, found))
			texts = append(texts, slices.DeleteFunc(found, func(c *call) bool { return c.own == usesBatch })...)
		}
	}
	files, err := write(g.program, outermost(g, plans), texts)
	return files, outcomes, err
}
