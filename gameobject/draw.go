package gameobject

import (
	"cmp"
	"iter"
	"maps"
	"slices"
)

type drawable struct {
	slot  *slot
	layer int // the object's, when the order was worked out
}

// Draw calls every running [Drawer] of screens of type S: lower layers first,
// and within a layer in tree order, so children cover their parents.
func Draw[S any](t *Tree, screen S) {
	for o, d := range Drawers[S](t) {
		d.Draw(o, screen)
	}
}

// Drawers yields what [Draw] would call, in the same order, for a renderer that
// puts drawing of its own between the layers.
func Drawers[S any](t *Tree) iter.Seq2[*Object, Drawer[S]] {
	return func(yield func(*Object, Drawer[S]) bool) {
		t.atomically(func() {
			for _, d := range t.sortedDrawables() {
				s := d.slot
				hook, ok := s.component.(Drawer[S])
				if ok && s.running && s.started && !s.gone() && !yield(s.object, hook) {
					return
				}
			}
		})
	}
}

func (t *Tree) sortedDrawables() []drawable {
	relayered := func(d drawable) bool { return d.layer != d.slot.object.Layer }
	if !t.drawStale && !slices.ContainsFunc(t.drawOrder, relayered) {
		return t.drawOrder
	}
	// A new slice, because a Draw hook may itself be drawing the tree.
	t.drawOrder = byLayer(t.root.appendDrawables(make([]drawable, 0, len(t.drawOrder)+onStack)))
	t.drawStale = false
	return t.drawOrder
}

// byLayer is a stable counting sort, several times as fast as one that compares.
func byLayer(list []drawable) []drawable {
	if slices.IsSortedFunc(list, func(a, b drawable) int { return cmp.Compare(a.layer, b.layer) }) {
		return list
	}
	next := map[int]int{}
	for _, d := range list {
		next[d.layer]++
	}
	start := 0
	for _, layer := range slices.Sorted(maps.Keys(next)) {
		start, next[layer] = start+next[layer], start
	}
	sorted := make([]drawable, len(list))
	for _, d := range list {
		sorted[next[d.layer]] = d
		next[d.layer]++
	}
	return sorted
}

func (o *Object) appendDrawables(list []drawable) []drawable {
	for _, s := range o.slots {
		if s.group != nil && s.group.draws {
			list = append(list, drawable{s, o.Layer})
		}
	}
	for c := o.first; c != nil; c = c.next {
		list = c.appendDrawables(list)
	}
	return list
}
