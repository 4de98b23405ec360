package gameobject

import (
	"cmp"
	"iter"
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
	t.drawOrder = t.root.appendDrawables(make([]drawable, 0, len(t.drawOrder)))
	slices.SortStableFunc(t.drawOrder, func(a, b drawable) int { return cmp.Compare(a.layer, b.layer) })
	t.drawStale = false
	return t.drawOrder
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
