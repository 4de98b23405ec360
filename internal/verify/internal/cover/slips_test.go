package cover_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
	"github.com/molt/molt/internal/verify/internal/instrument"
)

const collisions = `package main
type Ball struct { x, r float64; life int }
var shots, foes []*Ball
var bonus, title = scale(5), "one"
var spare = make([]int, 0, 8)
func (b *Ball) age() { if b.life == 0 { return }; b.life-- }
func main() {
	for i, shot := range shots {
		for j, foe := range foes {
			gap, reach := shot.x-foe.x, shot.r+foe.r
			if gap < reach { foes[j].life--; break }
			switch { case i > j: println(i); break }
		}
		shot.age()
	}
}
`

func edited(t *testing.T, edits ...string) [2]instrument.Findings {
	after := strings.NewReplacer(edits...).Replace(collisions)
	assert.NotEqual(t, collisions, after)
	return [2]instrument.Findings{read(t, collisions), read(t, after)}
}

func TestRunningProvesNoSlip(t *testing.T) {
	for name, edits := range map[string][]string{
		"another object":         {"shot.r+foe.r", "shot.r+shot.r"},
		"one in a new statement": {"gap, reach := shot.x-foe.x, shot.r+foe.r", "gap := shot.x-foe.x; reach := (*shot).r+shot.r"},
		"another index":          {"foes[j]", "foes[i]"},
		"another local":          {"gap < reach", "gap < gap"},
		"exchanged locals":       {"gap < reach", "reach < gap"},
		"continue for break":     {"--; break", "--; continue"},
		"a dropped break":        {"--; break", "--"},
		"a dropped, moved break": {"if gap < reach { foes[j].life--; break }", "hit(gap, reach)", "func main", "func hit(gap, reach float64) { for _, f := range foes { if reach > gap { f.life-- } } }\nfunc main"},
		"break for a return":     {"shot.age()", "if shots[i].life == 0 { break }; shots[i].life--"},
		"a variable's start":     {"scale(5)", "scale(6)"},
	} {
		assert.Contains(t, lacks(edited(t, edits...), true, wire.Disagreed), hidden, name)
	}
}

func TestRenamedVariablesAndMovedExitsAreNoSlip(t *testing.T) {
	for name, edits := range map[string][]string{
		"a renamed variable":      {"j, foe", "j, enemy", "foe.", "enemy."},
		"statements in new order": {"shot.age()", "", "for j,", "shot.age(); for j,"},
		"a break of a switch":     {"(i); break", "(i)"},
		"continue for a return":   {"shot.age()", "if shots[i].life == 0 { continue }; shots[i].life--"},
		"an exit in the caller":   {"if gap < reach { foes[j].life--; break }", "if hit(gap, reach, j) { break }", "func main", "func hit(gap, reach float64, j int) bool { if gap < reach { foes[j].life--; return true }; return false }\nfunc main"},
		"a search by a library":   {"if gap < reach { foes[j].life--; break }", "slices.IndexFunc(foes, func(*Ball) bool { if gap < reach { foes[j].life--; return true }; return false })"},
		"room to spare":           {"0, 8", "0, 80"},
		"a new variable":          {"var spare", "var more = scale(6)\nvar spare"},
	} {
		assert.Empty(t, lacks(edited(t, edits...), true), name)
	}
}
