package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/molt/molt/internal/verify/internal/harness/probe/state"
)

// nesting is how deep inside other structs a moved field is looked for.
const nesting = 5

// A place is a field, and the path to it from the struct being matched.
type place struct {
	state.FieldShape
	path  []string
	named []string // the fields of the path, before the last, that are not embedded
}

// holds reports whether other is p or lies inside it.
func (p place) holds(other place) bool {
	return len(other.path) >= len(p.path) && slices.Equal(other.path[:len(p.path)], p.path)
}

// A structMatch pairs the fields of two structs by their names, however they are cut into smaller structs.
type structMatch struct {
	*pairing
	name       string
	all        [2][]place // each side's fields, and those inside them
	candidates []place    // the port's that are still free
	picks      [2][]state.Pick
}

func (s *structMatch) match(keys [2]string) {
	var top [2][]place
	for side, key := range keys {
		top[side] = s.inside(side, place{FieldShape: state.FieldShape{Is: key}})
		s.all[side] = slices.Clone(top[side])
		for i := 0; i < len(s.all[side]); i++ {
			if field := s.all[side][i]; s.mayOpen(side, field) {
				s.all[side] = append(s.all[side], s.inside(side, field)...)
			}
		}
	}
	s.candidates = slices.Clone(s.all[After])
	// A field that has stayed must not lose its counterpart to one that has moved.
	moved := s.pairAll(top[Before], s.stayed, false)
	for _, field := range s.pairAll(moved, s.counterpart, true) {
		s.lost[strings.TrimPrefix(s.name+"."+strings.Join(s.outermostLost(field), "."), ".")] = s.name
	}
	// Reports name the fields in the order in which they are declared.
	s.sortPicks()
}

// pairAll pairs each field, or else the fields inside it, and returns what is left over.
func (s *structMatch) pairAll(fields []place, find func(place) (place, bool), openUnfound bool) (left []place) {
	for _, field := range fields {
		c, found := find(field)
		switch inner := s.inside(Before, field); {
		case found && !s.isRecut(field, c):
			s.pair(field, c)
		case (found || openUnfound) && s.mayOpen(Before, field) && len(inner) > 0:
			left = append(left, s.pairAll(inner, find, openUnfound)...)
		default:
			left = append(left, field)
		}
	}
	return left
}

func (s *structMatch) pair(field, c place) {
	name := strings.Join(field.path, ".")
	s.picks[Before] = append(s.picks[Before], state.Pick{Name: name, Path: field.path, Flat: c.Query || c.View})
	s.picks[After] = append(s.picks[After], state.Pick{Name: name, Path: c.path})
	s.candidates = slices.DeleteFunc(s.candidates, func(other place) bool { return c.holds(other) || other.holds(c) })
	if field.Holds != "" && c.Holds != "" && (!c.Query && !c.View || field.Is == "") {
		s.queue = append(s.queue, [2]string{field.Holds, c.Holds})
		s.partners[Before][field.Holds] = cmp.Or(s.partners[Before][field.Holds], c.Holds)
		s.partners[After][c.Holds] = cmp.Or(s.partners[After][c.Holds], field.Holds)
	}
}

func (s *structMatch) sortPicks() {
	rank := map[string]int{}
	for _, pick := range s.picks[Before] {
		rank[pick.Name] = slices.IndexFunc(s.all[Before], func(p place) bool { return p.Name == pick.Path[0] })
	}
	for _, picks := range s.picks {
		slices.SortStableFunc(picks, func(a, b state.Pick) int { return rank[a.Name] - rank[b.Name] })
	}
}

// outermostLost returns the shortest part of a lost field's path beneath which nothing was found.
func (s *structMatch) outermostLost(field place) []string {
	for n := 1; n < len(field.path); n++ {
		outer := place{path: field.path[:n]}
		if !slices.ContainsFunc(s.picks[Before], func(p state.Pick) bool { return outer.holds(place{path: p.Path}) }) {
			return outer.path
		}
	}
	return field.path
}

// isRecut reports whether two structs of one name cannot be compared as wholes: a field
// has moved into or out of the port's, or one of them also stands for another type.
func (s *structMatch) isRecut(field, c place) bool {
	if !s.mayOpen(Before, field) || !s.mayOpen(After, c) {
		return false
	}
	if cmp.Or(s.partners[Before][field.Is], c.Is) != c.Is || cmp.Or(s.partners[After][c.Is], field.Is) != field.Is {
		return true
	}
	var within, beside [2][]string
	for side, outer := range [2]place{field, c} {
		for _, p := range s.all[side] {
			if name := strings.ToLower(p.Name); outer.holds(p) {
				within[side] = append(within[side], name)
			} else {
				beside[side] = append(beside[side], name)
			}
		}
	}
	hasLeft := func(side int) bool {
		return slices.ContainsFunc(within[side], func(name string) bool {
			return !slices.Contains(within[1-side], name) && slices.Contains(beside[1-side], name)
		})
	}
	return hasLeft(Before) || hasLeft(After)
}

func (s *structMatch) stayed(field place) (place, bool) {
	if i := slices.IndexFunc(s.candidates, func(c place) bool { return slices.Equal(c.path, field.path) }); i >= 0 {
		return s.candidates[i], true
	}
	return place{}, false
}

// counterpart returns the nearest free field of the port with the name, or else with the name in
// another case, or else the variable of that name in another package. Of two as near, it takes neither.
func (s *structMatch) counterpart(field place) (place, bool) {
	base := func(name string) string { return name[strings.LastIndex(name, ".")+1:] }
	isNew := func(c place) bool {
		return !slices.ContainsFunc(s.all[Before], func(p place) bool { return slices.Equal(p.path, c.path) })
	}
	for _, fits := range []func(place) bool{
		func(c place) bool { return c.Name == field.Name },
		func(c place) bool { return strings.EqualFold(c.Name, field.Name) && isNew(c) },
		func(c place) bool { return strings.EqualFold(base(c.Name), base(field.Name)) && isNew(c) },
	} {
		fitting := slices.DeleteFunc(slices.Clone(s.candidates), func(c place) bool { return !fits(c) })
		nearer := func(a, b place) int { return cmp.Or(distance(field, a)-distance(field, b), len(a.path)-len(b.path)) }
		if slices.SortFunc(fitting, nearer); len(fitting) > 0 {
			return fitting[0], len(fitting) == 1 || nearer(fitting[0], fitting[1]) < 0
		}
	}
	return place{}, false
}

// distance counts the named fields that lead to only one of two places. An embedded one is only a cut.
func distance(a, b place) (n int) {
	for _, pair := range [][2]place{{a, b}, {b, a}} {
		for _, name := range pair[0].named {
			if !slices.ContainsFunc(pair[1].path, func(other string) bool { return strings.EqualFold(other, name) }) {
				n++
			}
		}
	}
	return n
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
	named := outer.named
	if len(outer.path) > 0 && !outer.Embedded {
		named = append(slices.Clip(named), outer.Name)
	}
	for _, field := range p.shapes[side][outer.Is].Fields {
		if field.Query && (side == Before && outer.Is != "" || len(outer.path) > 0) {
			continue // the roots have it
		}
		places = append(places, place{field, append(slices.Clip(outer.path), field.Name), named})
	}
	return places
}
