package cover

import (
	"slices"

	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/formula"
	"github.com/molt/molt/internal/verify/internal/instrument"
)

// dropMoved takes out the terms that both sides spell alike, first those that have stayed in their statement or function.
func (p *pairing) dropMoved() {
	type slot struct {
		key   uint64
		place string
	}
	var has [2]map[uint64]bool
	for side, terms := range p.left {
		has[side] = map[uint64]bool{}
		for _, t := range terms {
			has[side][t.key] = true
		}
	}
	for _, place := range []func(*instrument.Statement) string{
		func(s *instrument.Statement) string { return s.Function + " " + shape(s) },
		func(s *instrument.Statement) string { return s.Function },
		func(*instrument.Statement) string { return "" },
	} {
		counts := [2]map[slot]int{{}, {}}
		for side, terms := range p.left {
			for _, t := range terms {
				counts[side][slot{t.key, place(t.in)}]++
			}
		}
		for side := range p.left {
			p.left[side] = slices.DeleteFunc(p.left[side], func(t *term) bool {
				k := slot{t.key, place(t.in)}
				t.copied = has[1-side][t.key]
				counts[1-side][k]--
				t.moved = counts[1-side][k] >= 0 && k.place == "" && side == diff.Before && t.IsCondition()
				return counts[1-side][k] >= 0 && !t.moved
			})
		}
	}
}

// pair takes out each term of the port with the first of the original's that fits it, in its own function if there is one.
func (p *pairing) pair(fits func(old, now *term, m *formula.Match) bool) {
	olds, taken, kept := p.newIndex(), map[*term]bool{}, map[uint64]bool{}
	for _, candidates := range []func(*term) []*term{olds.near, olds.far} {
		for _, now := range p.left[diff.After] {
			for _, old := range candidates(now) {
				if taken[now] {
					break
				}
				if m := p.Match(old.Node, now.Node); m != nil && !taken[old] && fits(old, now, m) {
					p.add(old, now, m)
					if taken[old], taken[now] = true, true; m.Edit == nil {
						kept[old.key], kept[now.key] = true, true
					}
				}
			}
		}
	}
	for side := range p.left {
		p.left[side] = slices.DeleteFunc(p.left[side], func(t *term) bool {
			t.copied = t.copied || kept[t.key]
			return taken[t]
		})
	}
}

// An index finds the original's terms that one of the port may stand for, which spares a large port from trying all pairs.
type index struct {
	byFunction, byName map[string][]*term
	// These may have been renamed altogether.
	conditions, orphans []*term
}

func (p *pairing) newIndex() *index {
	x := &index{byFunction: map[string][]*term{}, byName: map[string][]*term{}}
	for _, old := range p.left[diff.Before] {
		if x.byFunction[old.in.Function] = append(x.byFunction[old.in.Function], old); old.moved {
			continue
		}
		for _, name := range old.Names() {
			x.byName[name] = append(x.byName[name], old)
		}
		if old.IsCondition() {
			x.conditions = append(x.conditions, old)
		} else if old.Any(func(n *formula.Node) bool { return n.Kind == formula.Field && !p.New[n.Label] }) {
			x.orphans = append(x.orphans, old)
		}
	}
	return x
}

func (x *index) near(now *term) []*term { return x.byFunction[now.in.Function] }

func (x *index) far(now *term) []*term {
	if now.IsCondition() {
		return x.conditions
	}
	var lists [][]*term
	for _, name := range now.Names() {
		if len(x.byName[name]) > 0 {
			lists = append(lists, x.byName[name])
		}
	}
	// An edit changes one name at most, so one of the two rarest has stayed.
	slices.SortStableFunc(lists, func(a, b []*term) int { return len(a) - len(b) })
	return slices.Concat(append(lists[:min(len(lists), 2)], x.orphans)...)
}
