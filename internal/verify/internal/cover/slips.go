package cover

import (
	"regexp"
	"slices"
	"strings"

	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/formula"
	"github.com/molt/molt/internal/verify/internal/instrument"
)

// This file finds the edits that terms do not show, since those leave out variables and jumps.

// whole makes a term of all of a statement.
func whole(s *instrument.Statement) *term {
	return &term{Node: &formula.Node{Source: s.Source, Line: s.At.Line}, in: s}
}

// A phrase is a term's words and signs, without those that a port changes when a value becomes a pointer.
type phrase struct {
	*term
	words []string
}

var word = regexp.MustCompile(`[\pL\d_]+|[^\s&*()]`)

// swappedVariables finds the terms and statements that have stayed in their function, and use another of its variables:
//
//	reach := shot.r + foe.r
//	reach := shot.r + shot.r
func swappedVariables(changed [2][]*instrument.Statement) (edits []*edit) {
	type spelling struct{ function, words string }
	spell := func(p phrase) spelling { return spelling{p.in.Function, strings.Join(p.words, " ")} }
	var phrases [2][]phrase
	var has [2]map[spelling]int
	for side, statements := range changed {
		has[side] = map[spelling]int{}
		for _, s := range statements {
			for _, n := range append(slices.Clip(s.Terms), whole(s).Node) {
				// An if's last term has its body too.
				if len(n.Source) <= len(s.Source) {
					p := phrase{&term{Node: n, in: s}, word.FindAllString(string(n.Source), -1)}
					phrases[side] = append(phrases[side], p)
					has[side][spell(p)]++
				}
			}
		}
	}
	onlyOn := func(side int, p phrase) bool { return has[side][spell(p)] > has[1-side][spell(p)] }
	gone := map[string][]phrase{}
	for _, old := range phrases[diff.Before] {
		if onlyOn(diff.Before, old) {
			gone[old.in.Function] = append(gone[old.in.Function], old)
		}
	}
	for _, now := range phrases[diff.After] {
		// A statement's smallest term comes first, and is the one to show.
		if !onlyOn(diff.After, now) || len(edits) > 0 && edits[len(edits)-1].terms[diff.After].in == now.in {
			continue
		}
		olds := gone[now.in.Function]
		if i := slices.IndexFunc(olds, now.swapsVariables); i >= 0 {
			edits = append(edits, &edit{terms: [2]*term{olds[i].term, now.term}})
		}
	}
	return edits
}

// swapsVariables reports whether two phrases differ only in variables that both can see. A renamed variable is not one.
func (p phrase) swapsVariables(old phrase) bool {
	if len(old.words) != len(p.words) {
		return false
	}
	inBoth := func(name string) bool { return old.in.Sees(name) && p.in.Sees(name) }
	for i, was := range old.words {
		isField := i > 0 && old.words[i-1] == "."
		if is := p.words[i]; was != is && (isField || !inBoth(was) || !inBoth(is)) {
			return false
		}
	}
	return true
}

// A census counts one side's ways out of loops.
type census struct {
	total int
	// By what a head tests: how many there are, how many lie in a loop, and how many lead out of it.
	heads, looped, exits map[uint64]int
}

func takeCensus(statements []instrument.Statement) census {
	c := census{heads: map[uint64]int{}, looped: map[uint64]int{}, exits: map[uint64]int{}}
	for _, s := range statements {
		if c.heads[formula.Subject(s.Terms)]++; s.InLoop {
			c.looped[formula.Subject(s.Terms)]++
		}
		if s.EndsLoop {
			c.total++
			c.exits[formula.Subject(statements[s.Guard].Terms)]++
		}
	}
	return c
}

// changedExits finds the conditions that end their loop on one side, and let it go on on the other:
//
//	if hits(shot, foe) { foe.health--; break }
//	if hits(shot, foe) { foe.health-- }
//
// An exit that has only moved, as into a function's caller, leaves their number the same.
func changedExits(all [2][]instrument.Statement, changed [2][]*instrument.Statement) (edits []*edit) {
	counts := [2]census{takeCensus(all[diff.Before]), takeCensus(all[diff.After])}
	for side, statements := range changed {
		own, other := &counts[side], &counts[1-side]
		for _, s := range statements {
			if !s.EndsLoop || own.total <= other.total {
				continue
			}
			test := formula.Subject(all[side][s.Guard].Terms)
			goesOn := other.looped[test]-other.exits[test] > own.looped[test]-own.exits[test]
			// A method's condition may have been moved into the loop that called it.
			newBreak := side == diff.After && s.Tokens[0] == "break" && other.heads[test] > 0
			if own.exits[test] > other.exits[test] && (goesOn || newBreak) {
				e := &edit{}
				e.terms[side], edits = whole(s), append(edits, e)
				own.total--
				own.exits[test]--
			}
		}
	}
	return edits
}
