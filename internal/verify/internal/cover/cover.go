// Package cover finds the statements that a port has changed, and keeps track of which have run.
package cover

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/instrument"
)

// A Block is a run of statements on one side, which run together.
type Block struct{ Side, Number int }

// A change is a statement of the port, one of the original that is gone, or one
// of each that stand for each other. It has run once all that it has have.
type change [2]*instrument.Statement

// A Tracker knows the change between two versions of a game, and what of each version has run.
type Tracker struct {
	statements [2][]instrument.Statement
	changes    []change
	edits      []*edit
	watches    [2][]*instrument.Watch
	ran        map[Block]bool
}

// New compares the statements of the two sides, function by function.
func New(before, after instrument.Findings) *Tracker {
	t := &Tracker{
		statements: [2][]instrument.Statement{withInitialisers(before, after), withInitialisers(after, before)},
		ran:        map[Block]bool{{diff.Before, instrument.AtStart}: true, {diff.After, instrument.AtStart}: true},
	}
	gone, added := t.differing()
	t.edits = findEdits(t.statements, [2][]*instrument.Statement{gone, added})
	t.watchEdits([2]int{before.Blocks, after.Blocks})
	// A statement that was moved or edited counts once.
	for _, key := range []func(*instrument.Statement) string{
		func(s *instrument.Statement) string { return s.Function + " " + shape(s) },
		shape,
		func(s *instrument.Statement) string { return s.Function },
	} {
		waiting, taken := map[string][]*instrument.Statement{}, map[*instrument.Statement]bool{}
		for _, s := range gone {
			waiting[key(s)] = append(waiting[key(s)], s)
		}
		added = slices.DeleteFunc(added, func(s *instrument.Statement) bool {
			same := waiting[key(s)]
			if len(same) > 0 {
				t.changes, taken[same[0]], waiting[key(s)] = append(t.changes, change{same[0], s}), true, same[1:]
			}
			return len(same) > 0
		})
		gone = slices.DeleteFunc(gone, func(s *instrument.Statement) bool { return taken[s] })
	}
	for side, unpaired := range [2][]*instrument.Statement{gone, added} {
		for _, s := range unpaired {
			var c change
			c[side] = s
			t.changes = append(t.changes, c)
		}
	}
	return t
}

// withInitialisers returns a side's statements, and the first values of the variables that the other has too.
// Those of new variables would always count as run, and so flatter the share.
func withInitialisers(own, other instrument.Findings) []instrument.Statement {
	shared := map[string]bool{}
	for _, s := range other.Initialisers {
		shared[s.Function] = true
	}
	return slices.Concat(own.Statements, slices.DeleteFunc(slices.Clone(own.Initialisers), func(s instrument.Statement) bool { return !shared[s.Function] }))
}

// differing returns the statements of each side that the other has not in the same place.
func (t *Tracker) differing() (gone, added []*instrument.Statement) {
	type version struct {
		statements []*instrument.Statement
		meanings   []rune
	}
	var names []string
	functions, numbers := map[string]*[2]version{}, map[uint64]rune{}
	for side, statements := range t.statements {
		for i := range statements {
			s := &statements[i]
			if functions[s.Function] == nil {
				functions[s.Function], names = new([2]version), append(names, s.Function)
			}
			if numbers[s.Meaning] == 0 {
				numbers[s.Meaning] = rune(len(numbers) + 1)
			}
			v := &functions[s.Function][side]
			v.statements, v.meanings = append(v.statements, s), append(v.meanings, numbers[s.Meaning])
		}
	}
	for _, name := range names {
		before, after := functions[name][diff.Before], functions[name][diff.After]
		for _, d := range lcs.DiffRunes(before.meanings, after.meanings) {
			gone, added = append(gone, before.statements[d.Start:d.End]...), append(added, after.statements[d.ReplStart:d.ReplEnd]...)
		}
	}
	return gone, added
}

// shape is a statement without its qualifiers, so that b.x += b.vx is like p.x += v.vx.
func shape(s *instrument.Statement) string {
	var kept []string
	for i, token := range s.Tokens {
		if token != "." && (i+1 == len(s.Tokens) || s.Tokens[i+1] != ".") {
			kept = append(kept, token)
		}
	}
	return strings.Join(kept, " ")
}

// Mark says that a block has run, in a play that was compared.
func (t *Tracker) Mark(b Block) { t.ran[b] = true }

func (t *Tracker) hasRun(side int, s *instrument.Statement) bool { return t.ran[Block{side, s.Block}] }

// missing returns the side on which a change has not run, the port's if both.
func (t *Tracker) missing(c change) (side int, ok bool) {
	for _, side := range []int{diff.After, diff.Before} {
		if c[side] != nil && !t.hasRun(side, c[side]) {
			return side, true
		}
	}
	return 0, false
}

// Count returns how many statements have changed, and how many of them have run.
func (t *Tracker) Count() (ran, changed int) {
	for _, c := range t.changes {
		if _, missing := t.missing(c); !missing {
			ran++
		}
	}
	return ran, len(t.changes)
}

var givesUp = regexp.MustCompile(`^(panic|log\.(Fatal|Panic)\w*)\(`)

// Goals returns the blocks in which changes have not run, with how many each holds.
// Once half of the change has run, those that only give up are left out.
// The outcomes that edited comparisons have yet to have are goals too.
func (t *Tracker) Goals() map[Block]int {
	goals := map[Block]int{}
	ran, changed := t.Count()
	for _, c := range t.changes {
		if side, ok := t.missing(c); ok && (2*ran < changed || !givesUp.MatchString(c[side].Text)) {
			goals[Block{side, c[side].Block}]++
		}
	}
	for _, e := range t.edits {
		for _, block := range t.lacking(e) {
			goals[block] = max(goals[block], 1)
		}
	}
	return goals
}

// Frontier returns the blocks of the functions that hold a goal or the statement that it lies behind.
func (t *Tracker) Frontier() map[Block]bool {
	near := [2]map[string]bool{{}, {}}
	for _, c := range t.changes {
		if side, ok := t.missing(c); ok && !near[side][c[side].Function] {
			near[side][c[side].Function] = true
			if guard := t.guardOf(side, c[side]); guard != nil {
				near[side][guard.Function] = true
			}
		}
	}
	blocks := map[Block]bool{}
	for _, e := range t.edits {
		for _, block := range t.lacking(e) {
			blocks[block], near[e.side()][e.terms[e.side()].in.Function] = true, true
		}
	}
	for side, statements := range t.statements {
		for _, s := range statements {
			if near[side][s.Function] {
				blocks[Block{side, s.Block}] = true
			}
		}
	}
	return blocks
}
