package diff

import (
	"slices"

	"github.com/molt/molt/internal/verify/internal/harness/probe/mix"
	"github.com/molt/molt/internal/verify/internal/harness/probe/state"
)

// printDepth is how far into an element its fingerprint looks.
const printDepth = 6

// A printer makes fingerprints of the children of one container. It does not
// look back into what holds the container, where every difference would show.
type printer struct {
	graph   *state.Graph
	outside map[int32]bool
	known   map[[2]int32]uint64
}

func (s *search) fingerprints(side int, container *step) []uint64 {
	p := printer{s.graphs[side], map[int32]bool{}, map[[2]int32]uint64{}}
	for at := container; at != nil; at = at.parent {
		p.outside[at.nodes[side]] = true
	}
	var prints []uint64
	for _, child := range s.node(side, container).Children {
		prints = append(prints, p.print(child, printDepth))
	}
	return prints
}

func (p *printer) print(index, depth int32) uint64 {
	n := &p.graph.Nodes[index]
	if n.Kind < state.List {
		return mix.Pair(n.Bits, mix.String(n.Text))
	}
	h, ok := p.known[[2]int32{index, depth}]
	if ok || depth == 0 || p.outside[index] {
		return h
	}
	h = mix.String(n.Text)
	for _, child := range n.Children {
		h = mix.Pair(h, p.print(child, depth-1))
	}
	p.known[[2]int32{index, depth}] = h
	return h
}

// isReordered reports whether two lists hold the same elements in another order.
func (s *search) isReordered(list *step) bool {
	return isPermutation(s.fingerprints(Before, list), s.fingerprints(After, list))
}

func isPermutation[E uint64 | string](a, b []E) bool {
	return !slices.Equal(a, b) && slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// searchLimit bounds how many entries are tried as the counterpart of one.
const searchLimit = 256

// pairEntries pairs the entries of two maps of one size, each by the index of
// its key. Equal keys pair first. A key that is an object which has changed
// pairs with the one most like it.
func (s *search) pairEntries(maps *step) (pairs [][2]int) {
	prints := [2][]uint64{s.fingerprints(Before, maps), s.fingerprints(After, maps)}
	free := [2][]int{}
	for i := 0; i < len(prints[Before]); i += 2 {
		free[Before], free[After] = append(free[Before], i), append(free[After], i)
	}
	// Objects that look the same may be the keys of different values.
	for _, valueCounts := range []uint64{1, 0} {
		identity := func(side, i int) uint64 { return mix.Pair(prints[side][i], prints[side][i+1]*valueCounts) }
		waiting, taken := map[uint64][]int{}, map[int]bool{}
		for _, j := range free[After] {
			waiting[identity(After, j)] = append(waiting[identity(After, j)], j)
		}
		free[Before] = slices.DeleteFunc(free[Before], func(i int) bool {
			same := waiting[identity(Before, i)]
			if len(same) > 0 {
				pairs, taken[same[0]], waiting[identity(Before, i)] = append(pairs, [2]int{i, same[0]}), true, same[1:]
			}
			return len(same) > 0
		})
		free[After] = slices.DeleteFunc(free[After], func(j int) bool { return taken[j] })
	}
	a, b := s.node(Before, maps).Children, s.node(After, maps).Children
	for _, i := range free[Before] {
		j := slices.MaxFunc(free[After][:min(len(free[After]), searchLimit)], func(x, y int) int {
			return s.likeness(a[i], b[x], 3) - s.likeness(a[i], b[y], 3)
		})
		pairs, free[After] = append(pairs, [2]int{i, j}), slices.DeleteFunc(free[After], func(other int) bool { return other == j })
	}
	return pairs
}

// likeness counts the equal values in two structs.
func (s *search) likeness(before, after int32, depth int) (equal int) {
	a, b := &s.graphs[Before].Nodes[before], &s.graphs[After].Nodes[after]
	switch {
	case a.Kind < state.List && a.Bits == b.Bits && a.Text == b.Text:
		return 1
	case a.Kind >= state.Struct && depth > 0:
		for i := range min(len(a.Children), len(b.Children)) {
			equal += s.likeness(a.Children[i], b.Children[i], depth-1)
		}
	}
	return equal
}
