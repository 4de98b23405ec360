// Package diff matches the fields of two versions of a game, and says where
// their state, drawing or output differs.
package diff

import (
	"maps"
	"reflect"
	"slices"

	"github.com/molt/molt/internal/verify/internal/harness/probe/state"
)

// The indexes of the two sides.
const (
	Before = iota
	After
)

// A Matching pairs the fields of the original with those of the port. It grows
// as more types turn up in interfaces.
type Matching struct {
	layouts [2]map[string]state.Layout
	lost    map[string]string // for each field with no counterpart, the type that it lies in
}

// NewMatching returns a matching that knows no types.
func NewMatching() *Matching {
	return &Matching{layouts: [2]map[string]state.Layout{{}, {}}, lost: map[string]string{}}
}

// Layouts returns what one side is to compare.
func (m *Matching) Layouts(side int) []state.Layout {
	return slices.Collect(maps.Values(m.layouts[side]))
}

// Lost lists the original's fields and variables that the port has nothing for, in the structs that were read whole.
func (m *Matching) Lost(wholes []string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.lost)), func(field string) bool { return !slices.Contains(wholes, m.lost[field]) })
}

// Learn matches the types of both sides, and reports whether a layout has changed.
// Types are paired by their place, and then by their name.
func (m *Matching) Learn(before, after []state.Shape) (changed bool) {
	p := pairing{Matching: m, queue: [][2]string{{"", ""}}}
	for side, shapes := range [2][]state.Shape{before, after} {
		p.shapes[side], p.names[side], p.paired[side] = map[string]state.Shape{}, map[string]string{}, map[string]bool{}
		p.partners[side] = map[string]string{}
		for _, shape := range shapes {
			p.shapes[side][shape.Key], p.names[side][shape.Name] = shape, shape.Key
		}
	}
	p.drain()
	for _, shape := range before {
		key, ok := p.names[After][shape.Name]
		if _, unchanged := p.shapes[After][shape.Key]; unchanged {
			key = shape.Key
		}
		if ok {
			p.queue = append(p.queue, [2]string{shape.Key, key})
			p.drain()
		}
	}
	p.pairRows(before, after)
	return p.changed
}

// pairRows pairs each type that is gone with the rows of a query that has all its fields. A
// container/list and an entity do not say what they lead to, so their place cannot pair them.
func (p *pairing) pairRows(before, after []state.Shape) {
	for _, root := range after[0].Fields {
		for _, shape := range before {
			_, kept := p.names[After][shape.Name]
			if !root.Query || kept || p.paired[Before][shape.Key] {
				continue
			}
			trial := structMatch{pairing: &pairing{Matching: NewMatching(), shapes: p.shapes, names: p.names, partners: [2]map[string]string{{}, {}}}}
			if trial.match([2]string{shape.Key, root.Holds}); len(trial.lost) == 0 && !slices.ContainsFunc(trial.candidates, isLeaf) {
				p.queue = append(p.queue, [2]string{shape.Key, root.Holds})
				p.drain()
			}
		}
	}
}

func isLeaf(field place) bool { return !field.Query && field.Is == "" }

type pairing struct {
	*Matching
	shapes   [2]map[string]state.Shape
	names    [2]map[string]string // a key for each type's name
	paired   [2]map[string]bool
	partners [2]map[string]string // the first type that each has stood for
	queue    [][2]string
	changed  bool
}

func (p *pairing) drain() {
	for len(p.queue) > 0 {
		keys := p.queue[0]
		p.queue = p.queue[1:]
		if p.paired[Before][keys[Before]] || p.paired[After][keys[After]] {
			continue
		}
		s := structMatch{pairing: p, name: p.shapes[Before][keys[Before]].Name}
		s.match(keys)
		for side, key := range keys {
			layout := state.Layout{Key: key, Picks: s.picks[side]}
			p.changed = p.changed || !reflect.DeepEqual(layout, p.layouts[side][key])
			p.paired[side][key], p.layouts[side][key] = true, layout
		}
	}
}
