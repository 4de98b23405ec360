package effects

import "go/token"

// Mode says what an access does to its place.
type Mode uint8

// The modes.
const (
	Read   Mode = iota
	Write       // may change anything in the place
	Append      // x = append(x, …): the slice only grows, and no element below its length changes
)

// Access is a read or a write of a place.
type Access struct {
	Place
	Mode Mode
}

// Effect is an access, and a line of the game that makes it.
type Effect struct {
	Access
	Pos token.Pos
}

// Cause is something in the game that the analysis has to respect, such as "calls rand.Intn".
type Cause struct {
	Pos  token.Pos
	What string
}

// Set holds what a piece of code may do.
type Set struct {
	Effects []Effect
	// Ordered is a call whose order among such calls matters: rand, I/O, drawing.
	Ordered *Cause
	// Unknown is something that may read and write anything at all.
	Unknown *Cause
	seen    map[Access]bool
}

func (s *Set) add(p Place, mode Mode, pos token.Pos) {
	access := Access{p, mode}
	if p.Base == Nowhere || s.seen[access] {
		return
	}
	if s.seen == nil {
		s.seen = map[Access]bool{}
	}
	s.seen[access] = true
	s.Effects = append(s.Effects, Effect{access, pos})
}

func (s *Set) order(pos token.Pos, what string) {
	if s.Ordered == nil {
		s.Ordered = &Cause{pos, what}
	}
}

func (s *Set) giveUp(pos token.Pos, what string) {
	s.order(pos, what)
	if s.Unknown == nil {
		s.Unknown = &Cause{pos, what}
	}
}

func (s *Set) size() int {
	n := len(s.Effects)
	for _, cause := range []*Cause{s.Ordered, s.Unknown} {
		if cause != nil {
			n++
		}
	}
	return n
}

// Merge adds the effects of other that keep is true of; a nil keep keeps all.
func (s *Set) Merge(other *Set, keep func(Effect) bool) {
	for _, e := range other.Effects {
		if keep == nil || keep(e) {
			s.add(e.Place, e.Mode, e.Pos)
		}
	}
	s.mergeCauses(other, func(pos token.Pos) token.Pos { return pos })
}

func (s *Set) mergeCauses(other *Set, at func(token.Pos) token.Pos) {
	if other.Ordered != nil {
		s.order(at(other.Ordered.Pos), other.Ordered.What)
	}
	if other.Unknown != nil {
		s.giveUp(at(other.Unknown.Pos), other.Unknown.What)
	}
}

// Find returns the first effect that match is true of, or nil.
func (s *Set) Find(match func(Effect) bool) *Effect {
	for i, e := range s.Effects {
		if match(e) {
			return &s.Effects[i]
		}
	}
	return nil
}

// Pure reports whether the code only reads.
func (s *Set) Pure() bool {
	return s.Ordered == nil && s.Find(func(e Effect) bool { return e.Mode != Read }) == nil
}

// Conflict is a reason why two pieces of code cannot change places. Either Cause or both effects are set.
type Conflict struct {
	Cause         *Cause
	First, Second Effect
}

// Relation says whether two pieces of code run for the same element.
type Relation bool

// The relations.
const (
	SameElement  Relation = true
	OtherElement Relation = false
)

// Conflict returns why running second before first may change the result, or nil.
func (a *Analysis) Conflict(first, second *Set, relation Relation) *Conflict {
	switch {
	case first.Unknown != nil && second.size() > 0:
		return &Conflict{Cause: first.Unknown}
	case second.Unknown != nil && first.size() > 0:
		return &Conflict{Cause: second.Unknown}
	case first.Ordered != nil && second.Ordered != nil:
		return &Conflict{Cause: second.Ordered}
	}
	for _, e := range first.Effects {
		for _, f := range second.Effects {
			apart := relation == OtherElement && (e.Base == Own && f.Base == Own || e.Owned && f.Owned || e.New || f.New)
			if (e.Mode != Read || f.Mode != Read) && !apart && a.Overlap(e.Place, f.Place) {
				return &Conflict{First: e, Second: f}
			}
		}
	}
	return nil
}
