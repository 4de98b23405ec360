package cover

import (
	"slices"

	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/formula"
	"github.com/molt/molt/internal/verify/internal/instrument"
)

// A term is an expression in a statement.
type term struct {
	*formula.Node
	in  *instrument.Statement
	key uint64
	// copied says that the other side has the like, only less often.
	copied bool
	// moved says that the port has the condition in another function. That may be a copy, and the one that stayed be edited.
	moved bool
}

// An edit is a term that the port has changed, and not just moved or respelt. One that it has added or dropped has only one side.
type edit struct {
	terms [2]*term
	formula.Edit
	// unsure says that the term has no counterpart, or one with other names, which need not be it. Meeting the values has to do.
	unsure bool
	watch  *instrument.Watch
}

// A pairing matches the terms of the changed statements, until only those are left that have no counterpart.
type pairing struct {
	formula.Matcher
	original   map[uint64]*term // one of each that the original has, by its key
	conditions []*term          // those of them that are conditions
	left       [2][]*term
	edits      []*edit
}

// findEdits pairs the terms of the changed statements, from the surest kind of match to the least sure.
func findEdits(all [2][]instrument.Statement, changed [2][]*instrument.Statement) []*edit {
	p := newPairing(all, changed)
	p.dropMoved()
	p.pair(func(_, _ *term, m *formula.Match) bool { return isRespelt(m) })
	// A port copies what it also needs in the old place, such as a condition that guards both a system and the rest of its loop.
	for _, now := range p.left[diff.After] {
		now.copied = now.copied || p.original[now.key] != nil || p.amongConditions(now, isRespelt) != nil
	}
	p.pair(func(old, now *term, m *formula.Match) bool { return !old.copied && !now.copied && isEdit(old, now, m) })
	p.pair(func(_, _ *term, m *formula.Match) bool { return m.Edit == nil && !m.Guessed })
	p.pair(func(old, now *term, m *formula.Match) bool {
		return (!old.copied || !now.copied || old.in.Function == now.in.Function) && isEdit(old, now, m)
	})
	p.pair(func(_, _ *term, m *formula.Match) bool { return m.Edit == nil })
	p.pair(func(old, now *term, m *formula.Match) bool {
		return !old.copied && !now.copied && isNumeric(m) && (m.Shared > 0 || !m.Guessed) && hasField(old)
	})
	p.addUnpaired()
	// Terms do show another package variable.
	swaps := slices.DeleteFunc(swappedVariables(changed), func(swap *edit) bool {
		return slices.ContainsFunc(p.edits, func(e *edit) bool { return !e.provable() && e.terms[diff.After].in == swap.terms[diff.After].in })
	})
	return slices.Concat(p.edits, swaps, changedExits(all, changed))
}

func newPairing(all [2][]instrument.Statement, changed [2][]*instrument.Statement) *pairing {
	p := &pairing{Matcher: formula.Matcher{Old: formula.Vocabulary{}, New: formula.Vocabulary{}}, original: map[uint64]*term{}}
	for side, statements := range all {
		for i, s := range statements {
			for _, n := range s.Terms {
				for _, name := range n.Names() {
					p.names(side)[name] = true
				}
				if key := n.Key(); side == diff.Before && p.original[key] == nil {
					if p.original[key] = (&term{Node: n, in: &statements[i]}); n.IsCondition() {
						p.conditions = append(p.conditions, p.original[key])
					}
				}
			}
		}
		for _, s := range changed[side] {
			for _, n := range s.Terms {
				p.left[side] = append(p.left[side], &term{Node: n, in: s, key: n.Key()})
			}
		}
	}
	return p
}

func (p *pairing) names(side int) formula.Vocabulary {
	return [2]formula.Vocabulary{p.Old, p.New}[side]
}

// addUnpaired notes the edited copies of conditions, and the rules that only one side has.
func (p *pairing) addUnpaired() {
	edited := func(m *formula.Match) bool { return m.Renames == 0 && isNumeric(m) }
	for side, terms := range p.left {
		for _, t := range terms {
			var old *term
			if side == diff.After && !t.copied && hasField(t) {
				old = p.amongConditions(t, edited)
			}
			if old != nil {
				p.add(old, t, p.Match(old.Node, t.Node))
			} else if !t.copied && t.IsRule(p.names(1-side)) {
				e := &edit{unsure: true}
				e.terms[side], p.edits = t, append(p.edits, e)
			}
		}
	}
}

func isRespelt(m *formula.Match) bool { return m.Edit == nil && m.Renames == 0 }

func isNumeric(m *formula.Match) bool { return m.Edit != nil && m.Edit.Numeric }

// isEdit reports whether two terms with the same names are one, edited. With no names, as in return 1, only their place can tell.
func isEdit(old, now *term, m *formula.Match) bool {
	return m.Renames == 0 && m.Edit != nil && (m.Shared > 0 || old.in.Function == now.in.Function)
}

func hasField(t *term) bool {
	return t.Any(func(n *formula.Node) bool { return n.Kind == formula.Field })
}

// amongConditions returns a condition from anywhere in the original that fits one of the port.
func (p *pairing) amongConditions(now *term, fits func(*formula.Match) bool) *term {
	if !now.IsCondition() {
		return nil
	}
	for _, old := range p.conditions {
		if m := p.Match(old.Node, now.Node); m != nil && fits(m) {
			return old
		}
	}
	return nil
}

// add notes a pair's edit, once for all the terms that it lies in.
func (p *pairing) add(old, now *term, m *formula.Match) {
	if m.Edit != nil && !slices.ContainsFunc(p.edits, func(e *edit) bool { return e.New == m.Edit.New }) {
		p.edits = append(p.edits, &edit{terms: [2]*term{old, now}, Edit: *m.Edit, unsure: m.Renames > 0})
	}
}
