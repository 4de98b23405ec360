package cover

import (
	"cmp"
	"slices"
	"strings"

	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/instrument"
)

// A Function is one with changed statements that never ran.
type Function struct {
	Name     string          `json:"name"`
	Position report.Position `json:"position"`
	// Original says that the statements are the original's, and gone from the port.
	Original bool `json:"original,omitempty"`
	// Entered says that other statements of it ran.
	Entered bool  `json:"entered"`
	Lines   []int `json:"lines"` // of the changed statements that never ran
	// Behind is the last statement that ran on the way to the first of them, if one was found.
	Behind *diff.Line `json:"behind,omitempty"`
}

// Unrun lists the functions in which changed statements never ran, first those that were never entered.
func (t *Tracker) Unrun() (functions []Function) {
	type key struct {
		side int
		at   report.Position
	}
	entered, unrun := map[key]bool{}, map[key][]*instrument.Statement{}
	for side, statements := range t.statements {
		for i, s := range statements {
			entered[key{side, s.FunctionAt}] = entered[key{side, s.FunctionAt}] || t.hasRun(side, &statements[i])
		}
	}
	for _, c := range t.changes {
		if side, ok := t.missing(c); ok {
			unrun[key{side, c[side].FunctionAt}] = append(unrun[key{side, c[side].FunctionAt}], c[side])
		}
	}
	for k, statements := range unrun {
		slices.SortFunc(statements, func(a, b *instrument.Statement) int { return a.At.Line - b.At.Line })
		first := statements[0]
		f := Function{Name: first.Function, Position: k.at, Original: k.side == diff.Before, Entered: entered[k], Behind: line(t.guardOf(k.side, first))}
		for _, s := range statements {
			f.Lines = append(f.Lines, s.At.Line)
		}
		f.Lines = slices.Compact(f.Lines)
		functions = append(functions, f)
	}
	slices.SortFunc(functions, func(a, b Function) int {
		return cmp.Or(falseFirst(a.Entered, b.Entered), falseFirst(a.Original, b.Original),
			cmp.Compare(a.Position.File, b.Position.File), a.Position.Line-b.Position.Line)
	})
	return functions
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

func line(s *instrument.Statement) *diff.Line {
	if s == nil {
		return nil
	}
	return &diff.Line{Position: s.At, Text: s.Text}
}

// guardOf returns the statement that ran and kept the nearest of some others from running. It
// goes from a function that was never entered to its callers, by name alone.
func (t *Tracker) guardOf(side int, unrun ...*instrument.Statement) *instrument.Statement {
	visited := map[string]bool{}
	for ; len(unrun) > 0; unrun = unrun[1:] {
		s := unrun[0]
		var label *instrument.Statement // a case says more than its switch
		for s.Guard >= 0 && !t.hasRun(side, s) {
			if label = nil; s.Tokens[0] == "case" {
				label = s
			}
			s = &t.statements[side][s.Guard]
		}
		if t.hasRun(side, s) {
			return cmp.Or(label, s)
		}
		if name := s.Function[strings.LastIndex(s.Function, ".")+1:]; !visited[name] {
			visited[name] = true
			unrun = append(unrun, t.unrunWith(side, name, "(")...)
		}
	}
	return nil
}

// unrunWith lists the statements that never ran and have two tokens in a row.
func (t *Tracker) unrunWith(side int, first, second string) (found []*instrument.Statement) {
	for i := range t.statements[side] {
		s := &t.statements[side][i]
		for j := 1; j < len(s.Tokens) && !t.hasRun(side, s); j++ {
			if s.Tokens[j-1] == first && s.Tokens[j] == second {
				found = append(found, s)
				break
			}
		}
	}
	return found
}

// Maker returns a statement of the original that never ran and has a literal of the type, and what it lies behind.
func (t *Tracker) Maker(typeName string) (maker, behind *diff.Line) {
	makers := slices.DeleteFunc(t.unrunWith(diff.Before, typeName, "{"), func(s *instrument.Statement) bool {
		return strings.Contains(strings.Join(s.Tokens, " "), typeName+" { }") && slices.Contains(s.Tokens, "]") // an empty container
	})
	if len(makers) == 0 {
		return nil, nil
	}
	return line(makers[0]), line(t.guardOf(diff.Before, makers...))
}

// LoopRan reports whether the original has a loop that starts at a line, and whether its body has run.
func (t *Tracker) LoopRan(at report.Position) (found, ran bool) {
	statements := t.statements[diff.Before]
	for i, s := range statements {
		if s.At == at && s.Tokens[0] == "for" && i+1 < len(statements) {
			found, ran = true, ran || statements[i+1].Guard == i && t.hasRun(diff.Before, &statements[i+1])
		}
	}
	return found, ran
}
