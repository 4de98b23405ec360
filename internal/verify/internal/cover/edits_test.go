package cover_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/verify/internal/cover"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
	"github.com/molt/molt/internal/verify/internal/instrument"
)

const (
	neverRan = "never ran"
	neverMet = "never met a value for which the two differ"
	hidden   = "ran with no effect, but may have one with other values"
)

// moved puts statements in a method and, for the port, in a system of another name.
func moved(t *testing.T, before, after string) [2]instrument.Findings {
	const declarations = `package main
import "math"
const limit, turn = 10, math.Pi / 2
type Ball struct { x, y, vx, vy float64; life, hits int; alive bool; trail []int }
func main() { var b Ball; println(b.x, b.y, b.vx, b.vy, b.hits, b.alive) }
`
	return [2]instrument.Findings{
		read(t, declarations+"func (b *Ball) update(o *Ball, n int) {\n"+before+"\n}"),
		read(t, declarations+"func step(p, q *Ball, all []Ball, i, n int) {\n"+after+"\n}"),
	}
}

// lacks says what each edit lacks if all statements have run, or none, and each watched comparison has had some outcomes.
func lacks(sides [2]instrument.Findings, ran bool, outcomes ...int) string {
	tracker := cover.New(sides[0], sides[1])
	for side, found := range sides {
		for block := 0; ran && block < found.Blocks; block++ {
			tracker.Mark(cover.Block{Side: side, Number: block})
		}
		for _, watch := range tracker.Watches(side) {
			for _, outcome := range outcomes {
				tracker.Mark(cover.Block{Side: side, Number: watch.Block + outcome})
			}
		}
	}
	var all []string
	for _, edit := range tracker.Unproven() {
		all = append(all, edit.Lack)
	}
	return strings.Join(all, "; ")
}

func TestWhatIsMovedOrRespeltIsNoEdit(t *testing.T) {
	for _, c := range [][2]string{
		{"if b.x > 0 { b.hits++ }", "if all[i].x > 0.0 { all[i].hits += 1 }"},
		{"if b.x > 0 { b.hits++ }", "if 0 < (p.x) { p.hits = 1 + p.hits }"},
		{"if b.x > 0 { b.hits++ }", "if p.x <= 0 { return }; p.hits++"},
		{"if b.x > 0 { b.hits++ } else { b.hits-- }", "if !(p.x > 0) { p.hits-- } else { p.hits++ }"},
		{"if b.alive && b.x > 0 { b.hits++ }", "if !p.alive || p.x <= 0 { return }; p.hits++"},
		{"if b.alive && b.x > 0 { b.hits++ }", "if p.alive { if p.x > 0 { p.hits++ } }"},
		{"if b.x > 0 { b.hits++; b.y = 0 }", "if p.x > 0 { p.hits++ }; if p.x > 0 { p.y = 0 }"},
		{"if b.x > 0 { b.hits++ }; if o.x > 0 { o.hits++ }", "if 0 < p.x { p.hits++ }"},
		{"if b.life > 0 { b.life-- }", "if p.left > 0 { p.left-- }"},
		{"if b.life > 0 { b.life-- }", "if p.life >= 1 { p.life-- }"},
		{"if len(b.trail) > 0 { b.hits++ }", "if p.trail.Len() != 0 { p.hits++ }"},
		{"if b.x > 10 { b.y = math.Pi / 2 }", "if p.x > limit { p.y = turn }"},
		{"if b.x < o.x { b.hits++ }", "if p.x < q.x { p.hits++ }"},
		{"if b.x < o.x { b.hits++ }", "b, o := p, q; if o.x > b.x { b.hits++ }"},
		{"if b.y+1 > limit { b.hits++ }", "y := p.y + 1; if y > limit { p.hits++ }"},
		{"for i := 0; i < n; i++ { b.hits++ }", "for i := 1; i <= n; i++ { p.hits++ }"},
		{"b.trail = make([]int, 0, 10)", "p.trail = make([]int, 0, 100)"},
		{"o = &Ball{x: b.x + 1, life: 40}", "q = &Ball{Position: &Position{x: p.x + 1}, Life: Life{life: 40}}"},
		{"n = (b.life + o.life) / 2", "n = p.life + (q.life-p.life)/2"},
		{"slices.DeleteFunc(b.trail, gone)", "bridge.DespawnWhere(&p.trail, gone)"},
		{"if b != o && b.x > 0 { b.hits++ }", "b, o := p, q; if !bridge.Same(b, o) && b.x > 0 { b.hits++ }"},
		{`panic("no ball")`, `panic("no entity")`},
	} {
		assert.Empty(t, lacks(moved(t, c[0], c[1]), false), c)
	}
}

func TestWhatAnEditNeeds(t *testing.T) {
	for _, c := range []struct{ before, after, ran, bothWays, disagreed string }{
		// Nothing can hide these once they have met a deciding value.
		{"if b.x > 0 { b.hits++ }", "if p.x > 1 { p.hits++ }", neverMet, neverMet, ""},
		{"if b.x > 0 { b.hits++ }", "if p.x >= 1 { p.hits++ }", neverMet, neverMet, ""},
		{"if b.life <= 0 { b.alive = false }", "if p.life == 0 { p.alive = false }", neverMet, neverMet, ""},
		{"if b.x < o.x { b.hits++ }", "if p.x <= q.x { p.hits++ }", neverMet, neverMet, ""},
		{"if n > limit { n = limit }", "if n >= limit { n = limit }", neverMet, neverMet, ""},
		{"if b.alive && b.x > limit { b.hits++ }", "if p.alive && 11 < p.x { p.hits++ }", neverMet, neverMet, ""},
		{"if b.life > 0 { b.hits++ }", "if p.left > 1 { p.hits++ }", neverMet, neverMet, ""},
		{"if b.x > 0 { b.hits++; b.y = 0 }", "if p.x > 0 { p.hits++ }; if p.x > 1 { p.y = 0 }", neverMet, neverMet, ""},
		// Later conditions can.
		{"if b.x > 0 && b.alive { b.hits++ }", "if p.x > 1 && p.alive { p.hits++ }", neverMet, neverMet, hidden},
		{"if b.x > 0 { if b.alive { b.hits++ } }", "if p.x > 1 { if p.alive { p.hits++ } }", neverMet, neverMet, hidden},
		{"if b.x > 0 { hit(b) }", "if p.x < 0 { return }; hit(p)", neverMet, neverMet, hidden},
		{"for i := n; i >= 0; i-- { hit(b) }", "for i := n; i > 0; i-- { hit(p) }", neverMet, neverMet, hidden},
		{"if b.x+b.vx > limit { b.hits++ }", "if p.x-p.vx > limit { p.hits++ }", hidden, hidden, hidden},
		{"if b.x > o.y { b.hits++ }", "if p.x > q.y-1 { p.hits++ }", hidden, hidden, hidden},
		{"if b.x > 0 || b.alive { b.hits++ }", "if p.x > 0 && p.alive { p.hits++ }", hidden, hidden, hidden},
		{"if b.x > 0 || b.alive { b.hits++ }", "if p.x > 0 || !p.alive { p.hits++ }", hidden, hidden, hidden},
		{"b.alive = b.x < 0 || b.y < 0 || n > 3", "p.alive = p.x < 0 || p.y < 0 && n > 3", hidden, hidden, hidden},
		{"b.x = b.y + b.vy*2", "p.x = p.y + p.vy + 2", hidden, hidden, hidden},
		{"o = &Ball{0, 0, 1, 2, 40, 0, true, nil}", "q = &Ball{Life: &Life{life: 41}, Velocity: &Velocity{vx: 1, vy: 2}}", hidden, hidden, hidden},
		{"b.x += b.vx", "p.x -= p.vx", hidden, hidden, hidden},
		{"b.x += b.vx; o.x += o.vx", "p.x += p.vx; q.x -= q.vx", hidden, hidden, hidden},
		{"b.x = turn", "p.x = math.Pi / 3", hidden, hidden, hidden},
		{"o = &Ball{life: 40}", "q = &Ball{Life: &Life{life: 41}}", hidden, hidden, hidden},
		{"b.hits = b.trail[n+1]", "p.hits = p.trail[n+2]", hidden, hidden, hidden},
		{"if b != o && b.x > 0 { b.hits++ }", "b, o := p, q; if bridge.Same(b, o) && b.x > 0 { b.hits++ }", hidden, hidden, hidden},
		// Another field may have had the same value by chance.
		{"b.x += b.vx", "p.x += p.vy", hidden, hidden, hidden},
		{"b.x += b.vx", "p.x = p.vx", hidden, hidden, hidden},
		{"if b.x+b.vx > limit { b.hits++ }", "if p.y+p.vx > limit { p.hits++ }", hidden, hidden, hidden},
		{"if math.Floor(b.x) > limit { b.hits++ }", "if math.Ceil(p.x) > limit { p.hits++ }", hidden, hidden, hidden},
		// A comparison that is new or gone has to come out both ways.
		{"if b.alive { b.hits += n }", "if p.alive && n > 3 { p.hits += n }", "was never true", "", ""},
		{"d := b.x; b.y = d", "d := p.x; if d > 3 { p.y = d }", "was never true", "", ""},
		{"if b.alive { b.hits++ }", "if p.alive && p.y < 500 { p.hits++ }", "was never true", "", ""},
		{"if b.alive && b.y < 500 { b.hits++ }", "if p.alive { p.hits++ }", "was never true", "", ""},
		// Other edits have to run.
		{"b.x = math.Sin(b.y)", "p.x = math.Cos(p.y)", "", "", ""},
		{"b.alive = true", "p.alive = false", "", "", ""},
		{"if b.alive { b.hits++ }", "if !p.alive { p.hits++ }", "", "", ""},
		{"b.hits++; b.y = 0", "p.y = 0", "", "", ""},
	} {
		sides := moved(t, c.before, c.after)
		assert.Equal(t, []string{neverRan, c.ran, c.bothWays, c.disagreed}, []string{
			lacks(sides, false), lacks(sides, true), lacks(sides, true, wire.WasFalse, wire.WasTrue), lacks(sides, true, wire.WasFalse, wire.WasTrue, wire.Disagreed),
		}, c.after)
	}
}

func TestACopyOfAConditionHidesNoEditOfIt(t *testing.T) {
	const game = "package main\nvar b Ball\nfunc main() { if b.life > 0 { show() } }\nfunc sweep() { if b.life < 0 { drop() } }\n"
	ported := strings.Replace(game, "> 0", ">= 0", 1) + "func system() { if b.life <= 0 { return } }"
	assert.Equal(t, neverMet, lacks([2]instrument.Findings{read(t, game), read(t, ported)}, true))
}

func TestAnEditedConstantIsShownWithItsValues(t *testing.T) {
	unproven := track(t, []string{"fight", "health"}, "25", "26").Unproven()
	require.Len(t, unproven, 1)
	assert.Equal(t, "health -= damage, where damage is 50", unproven[0].Before.Text)
	assert.Equal(t, "health -= damage, where damage is 52", unproven[0].After.Text)
}
