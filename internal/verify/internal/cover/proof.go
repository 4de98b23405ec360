package cover

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/formula"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
	"github.com/molt/molt/internal/verify/internal/instrument"
)

// An Edit is an expression that the port has changed, added or dropped, with an effect that the plays may have missed.
type Edit struct {
	Before *diff.Line `json:"before,omitempty"`
	After  *diff.Line `json:"after,omitempty"`
	// Lack completes "an edit that".
	Lack string `json:"lack"`
	// Provable says that more play could prove it. Otherwise that could only show a difference.
	Provable bool `json:"provable"`
}

// side is the one on which an edit is put to the test.
func (e *edit) side() int {
	if e.terms[diff.After] == nil {
		return diff.Before
	}
	return diff.After
}

// provable reports whether an edit can be put to the test and pass. Another operator, number or field gives
// another value, so if nothing differed, the two may have been equal by chance, or later conditions have hidden it.
func (e *edit) provable() bool { return e.Overt || e.unsure || e.Twin != nil && e.Twin.Final }

// watchEdits numbers the outcomes of each comparison that holds an edit, after each side's blocks.
func (t *Tracker) watchEdits(blocks [2]int) {
	watches := map[*formula.Site]*instrument.Watch{}
	for _, e := range t.edits {
		side := e.side()
		site := cmp.Or(e.New, e.terms[side].Node).Site
		if site == nil {
			continue
		}
		if watches[site] == nil {
			watches[site] = &instrument.Watch{Site: site, Block: blocks[side]}
			t.watches[side], blocks[side] = append(t.watches[side], watches[site]), blocks[side]+wire.WatchBlocks
		}
		e.watch = watches[site]
		e.watch.Twin = cmp.Or(e.watch.Twin, e.Twin)
	}
}

// Watches returns the comparisons whose outcomes one side has to report.
func (t *Tracker) Watches(side int) []*instrument.Watch { return t.watches[side] }

// lacking returns the blocks that would put an edit to the test, and have not run.
func (t *Tracker) lacking(e *edit) (blocks []Block) {
	side := e.side()
	var outcomes []int
	switch {
	case e.watch == nil && givesUp.MatchString(e.terms[side].in.Text) && e.provable():
		return nil
	case e.watch == nil:
	case e.Twin == nil:
		outcomes = []int{wire.WasFalse, wire.WasTrue}
	case e.provable():
		outcomes = []int{wire.Disagreed}
	default:
		// The more often the two disagree, the likelier it is to show.
		outcomes = []int{wire.Disagreed, wire.Disagreed + 1, wire.Disagreed + 2}
	}
	blocks = []Block{{side, e.terms[side].in.Block}}
	for _, outcome := range outcomes {
		blocks = append(blocks, Block{side, e.watch.Block + outcome})
	}
	return slices.DeleteFunc(blocks, func(b Block) bool { return t.ran[b] })
}

// lack says why the plays do not prove an edit, or returns "" if they do.
func (t *Tracker) lack(e *edit) string {
	side := e.side()
	had := func(outcome int) bool { return t.ran[Block{side, e.watch.Block + outcome}] }
	switch {
	case e.provable() && len(t.lacking(e)) == 0:
		return ""
	case !t.hasRun(side, e.terms[side].in):
		return "never ran"
	case e.Twin != nil && !had(wire.Disagreed):
		return "never met a value for which the two differ"
	case !e.provable():
		return "ran with no effect, but may have one with other values"
	case had(wire.WasTrue):
		return "was never false"
	}
	return "was never true"
}

// Unproven lists the edits that the plays have not put to the test.
func (t *Tracker) Unproven() (edits []Edit) {
	for _, e := range t.edits {
		lack := t.lack(e)
		if lack == "" {
			continue
		}
		before, after := e.terms[diff.Before].line(), e.terms[diff.After].line()
		if before != nil && after != nil && before.Text == after.Text && e.Old != nil {
			before.Text, after.Text = before.Text+constantsIn(e.Old), after.Text+constantsIn(e.New)
		}
		edits = append(edits, Edit{before, after, lack, e.provable()})
	}
	return edits
}

func (t *term) line() *diff.Line {
	if t == nil {
		return nil
	}
	text := string(t.Source)
	if text[len(text)-1] == '}' && strings.HasPrefix(t.in.Text, strings.Fields(text)[0]) && t.in.At.Line == t.Line {
		text = t.in.Text // without a compound statement's body
	}
	return &diff.Line{Position: report.Position{File: t.in.At.File, Line: t.Line}, Text: fmt.Sprintf("%.160s", strings.Join(strings.Fields(text), " "))}
}

// constantsIn gives the values that tell two edited nodes apart when their text does not.
func constantsIn(n *formula.Node) (values string) {
	for _, n := range append([]*formula.Node{n}, n.Operands...) {
		if n.Kind == formula.Number || n.Kind == formula.Literal {
			values += fmt.Sprintf(", where %s is %.40s", n.Source, n.Label)
		}
	}
	return values
}
