// Package diff matches the fields of two versions of a game, and says where
// their state, drawing or output differs.
package diff

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/molt/molt/internal/verify/internal/harness/probe/state"
)

// The indexes of the two sides.
const (
	Before = iota
	After
)

// nesting is how deep inside new structs a moved field is looked for.
const nesting = 4

// A Matching pairs the fields of the original with those of the port. It grows
// as more types turn up in interfaces.
type Matching struct {
	layouts [2]map[string]state.Layout
	lost    map[string]bool
}

// NewMatching returns a matching that knows no types.
func NewMatching() *Matching {
	return &Matching{layouts: [2]map[string]state.Layout{{}, {}}, lost: map[string]bool{}}
}

// Layouts returns what one side is to compare.
func (m *Matching) Layouts(side int) []state.Layout {
	return slices.Collect(maps.Values(m.layouts[side]))
}

// Lost lists the original's fields and variables that the port has nothing for.
func (m *Matching) Lost() []string { return slices.Sorted(maps.Keys(m.lost)) }

// Learn matches the types of both sides, and reports whether a layout has changed.
// Types are paired by their place, and then by their name.
func (m *Matching) Learn(before, after []state.Shape) (changed bool) {
	p := pairing{Matching: m, queue: [][2]string{{"", ""}}}
	for side, shapes := range [2][]state.Shape{before, after} {
		p.shapes[side], p.names[side], p.paired[side] = map[string]state.Shape{}, map[string]string{}, map[string]bool{}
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
			trial := structMatch{pairing: &pairing{Matching: NewMatching(), shapes: p.shapes, names: p.names}}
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
	shapes  [2]map[string]state.Shape
	names   [2]map[string]string // a key for each type's name
	paired  [2]map[string]bool
	queue   [][2]string
	changed bool
}

// A place is a field, and the path to it from the struct being matched.
type place struct {
	state.FieldShape
	path []string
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

// A structMatch pairs the fields of two structs.
type structMatch struct {
	*pairing
	name       string
	wanted     map[string]bool // the names of the original's own fields
	candidates []place         // the port's fields that are still free
	picks      [2][]state.Pick
}

func (s *structMatch) match(keys [2]string) {
	originals := s.inside(Before, place{FieldShape: state.FieldShape{Is: keys[Before]}})
	s.wanted = map[string]bool{}
	for _, field := range originals {
		s.wanted[field.Name] = true
	}
	s.candidates = s.inside(After, place{FieldShape: state.FieldShape{Is: keys[After]}})
	for i := 0; i < len(s.candidates); i++ {
		if c := s.candidates[i]; !s.wanted[c.Name] && s.mayOpen(After, c) {
			s.candidates = append(s.candidates, s.inside(After, c)...)
		}
	}
	for _, field := range originals {
		for _, lost := range s.find(field) {
			s.lost[strings.TrimPrefix(s.name+"."+strings.Join(lost.path, "."), ".")] = true
		}
	}
}

// find pairs a field of the original, or else the fields inside it, and
// returns what is left over.
func (s *structMatch) find(field place) (lost []place) {
	if c, ok := s.counterpart(field.Name); ok {
		name := strings.Join(field.path, ".")
		s.picks[Before] = append(s.picks[Before], state.Pick{Name: name, Path: field.path, Flat: c.Query})
		s.picks[After] = append(s.picks[After], state.Pick{Name: name, Path: c.path})
		s.candidates = slices.DeleteFunc(s.candidates, func(other place) bool {
			n := min(len(other.path), len(c.path))
			return slices.Equal(other.path[:n], c.path[:n])
		})
		if field.Holds != "" && c.Holds != "" && (!c.Query || field.Is == "") {
			s.queue = append(s.queue, [2]string{field.Holds, c.Holds})
		}
		return nil
	}
	found := len(s.picks[Before])
	if s.mayOpen(Before, field) {
		for _, inner := range s.inside(Before, field) {
			lost = append(lost, s.find(inner)...)
		}
	}
	if len(s.picks[Before]) == found {
		return []place{field}
	}
	return lost
}

// counterpart returns the outermost free field of the port with the name, or
// else with the name in another case. Of two as good, it takes neither.
func (s *structMatch) counterpart(name string) (place, bool) {
	exact := func(c place) bool { return c.Name == name }
	folded := func(c place) bool { return strings.EqualFold(c.Name, name) && !s.wanted[c.Name] }
	for _, fits := range []func(place) bool{exact, folded} {
		if i := slices.IndexFunc(s.candidates, fits); i >= 0 {
			c := s.candidates[i]
			rival := func(other place) bool { return fits(other) && len(other.path) == len(c.path) }
			return c, !slices.ContainsFunc(s.candidates[i+1:], rival)
		}
	}
	return place{}, false
}

// mayOpen reports whether a field is a part of its struct. A named pointer to a
// type that both sides have is a reference to something else.
func (p *pairing) mayOpen(side int, field place) bool {
	if field.Is == "" || len(field.path) >= nesting {
		return false
	}
	_, shared := p.names[1-side][p.shapes[side][field.Is].Name]
	return field.Embedded || !field.Pointer || !shared
}

func (p *pairing) inside(side int, outer place) (places []place) {
	for _, field := range p.shapes[side][outer.Is].Fields {
		if field.Query && side == Before && outer.Is != "" {
			continue // the roots have it
		}
		places = append(places, place{field, append(slices.Clone(outer.path), field.Name)})
	}
	return places
}
