package solver

import (
	"math/bits"

	"github.com/molt/molt/ecs/physics/internal/crew"
)

// Colour is a group of contacts that share no movable body, and so can be
// solved at once. A contact keeps its colour from step to step: a pile that is
// solved in a new order each time never comes to rest.
type Colour uint8

const (
	// Uncoloured marks a new contact, and one of a body that has run out of colours.
	Uncoloured Colour = 0

	colours = 32
	// Contacts with immovable bodies are solved last, so that walls have the last word.
	againstWalls  uint32 = 0xff000000
	betweenBodies        = ^againstWalls &^ (1 << Uncoloured)
)

// Link is the two bodies of a contact, and its place in the solver.
type Link struct {
	A, B           int32
	slot           uint32
	Colour         Colour
	MovesA, MovesB bool // whether the body has any inverse mass
}

// Arrange colours the links and gives each a lane.
func (s *Solver) Arrange(groups [][]Link) {
	s.taken = crew.Resize(s.taken, len(s.masses))
	clear(s.taken)
	var counts [colours]uint32
	for _, links := range groups {
		for i := range links {
			links[i].Colour = s.claim(&links[i], 1<<links[i].Colour)
		}
	}
	for _, links := range groups {
		for i := range links {
			link := &links[i]
			if link.Colour == Uncoloured {
				link.Colour = s.claim(link, ^uint32(0))
			}
			link.slot = counts[link.Colour%colours]
			counts[link.Colour%colours]++
		}
	}
	if counts[Uncoloured] > 0 {
		counts[Uncoloured] = s.queue(groups)
	}

	var starts [colours + 1]uint32
	for c, count := range counts {
		starts[c+1] = starts[c] + (count+width-1)/width
	}
	s.batches = crew.Resize(s.batches, int(starts[colours]))
	for c := range s.coloured {
		group := s.batches[starts[c]:starts[c+1]]
		s.coloured[c] = group
		if Colour(c) != Uncoloured && len(group) > 0 {
			group = group[len(group)-1:] // only the last has lanes to spare
		}
		for i := range group {
			s.blank(&group[i])
		}
	}
	for _, links := range groups {
		for i := range links {
			links[i].slot += starts[links[i].Colour%colours] * width
		}
	}
}

// claim takes the first wanted colour that both bodies have free.
func (s *Solver) claim(link *Link, wanted uint32) Colour {
	if link.MovesA && link.MovesB {
		wanted &= betweenBodies
	} else {
		wanted &= againstWalls
	}
	wanted &^= s.taken[link.A] | s.taken[link.B]
	if wanted == 0 {
		return Uncoloured
	}
	first := wanted & -wanted
	s.mark(link, s.taken[link.A]|first, s.taken[link.B]|first)
	return Colour(bits.TrailingZeros32(first))
}

func (s *Solver) mark(link *Link, a, b uint32) {
	if link.MovesA {
		s.taken[link.A] = a
	}
	if link.MovesB {
		s.taken[link.B] = b
	}
}

// queue packs the uncoloured links into batches that run one after another,
// each behind the last batch of either body. It returns the lanes used.
func (s *Solver) queue(groups [][]Link) uint32 {
	clear(s.taken) // now each body's first batch to try
	s.filled = s.filled[:0]
	const lookBack = 64 // batches; keeps the search for a free lane short
	for _, links := range groups {
		for i := range links {
			link := &links[i]
			if link.Colour != Uncoloured {
				continue
			}
			at := max(int(s.taken[link.A]), int(s.taken[link.B]), len(s.filled)-lookBack)
			for at < len(s.filled) && s.filled[at] == width {
				at++
			}
			if at == len(s.filled) {
				s.filled = append(s.filled, 0)
			}
			link.slot = uint32(at)*width + uint32(s.filled[at])
			s.filled[at]++
			s.mark(link, uint32(at)+1, uint32(at)+1)
		}
	}
	return uint32(len(s.filled)) * width
}

// blank makes every lane a contact that does nothing.
func (s *Solver) blank(b *batch) {
	*b = batch{}
	for i := range width {
		b.readA[i], b.readB[i], b.writeA[i], b.writeB[i] = s.Ground(), s.Ground(), s.sink(), s.sink()
	}
}
