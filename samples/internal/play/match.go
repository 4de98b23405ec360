package play

import (
	"fmt"
	"io"
	"slices"
	"time"
)

// history is how many frames' times a side remembers.
const history = 200

// Side is one form in a match.
type Side struct {
	Picture Picture
	// Times holds how long the latest updates took, oldest first.
	Times []time.Duration
	form  Form
}

// Typical returns the median of the latest times.
func (s *Side) Typical() time.Duration {
	if len(s.Times) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(s.Times))[len(s.Times)/2]
}

// Match is the forms of a game, in step.
type Match struct {
	Sides [len(FormNames)]Side
	Frame int
	// Parted is the first frame after which the states differed, or zero.
	Parted int
	pilot  Pilot
}

// NewMatch starts each form of a game.
func NewMatch(game Game, count int) *Match {
	m := &Match{pilot: game.NewPilot()}
	for i, start := range game.Forms {
		m.Sides[i].form = start(count)
	}
	return m
}

// Autopilot returns the next frame's input, for when nobody plays.
func (m *Match) Autopilot() Input { return m.pilot(m.Frame, &m.Sides[0].Picture) }

// Update gives every form the same input for one frame, and compares their states.
func (m *Match) Update(in Input) error {
	m.Frame++
	for i := range m.Sides {
		s, first := &m.Sides[i], &m.Sides[0].Picture
		began := time.Now()
		if err := s.form.Update(in); err != nil {
			return fmt.Errorf("%s, frame %d: %w", FormNames[i], m.Frame, err)
		}
		s.Times = append(s.Times[max(len(s.Times)-history+1, 0):], time.Since(began))
		s.Picture = Picture{Marks: s.Picture.Marks[:0]}
		s.form.Show(&s.Picture)
		if m.Parted == 0 && !s.Picture.equal(first) {
			m.Parted = m.Frame
		}
	}
	return nil
}

// Compare plays a game on autopilot and writes a line of results. It is an error if the forms part.
func Compare(out io.Writer, game Game, count, frames int) error {
	m := NewMatch(game, count)
	for m.Frame < frames {
		if err := m.Update(m.Autopilot()); err != nil {
			return fmt.Errorf("%s: %w", game.Name, err)
		}
		if m.Parted != 0 {
			return fmt.Errorf("%s: the forms' states differ after frame %d", game.Name, m.Parted)
		}
	}
	line := fmt.Sprintf("%-8s %7d %-8s", game.Name, count, game.Things)
	for i := range m.Sides {
		line += fmt.Sprintf("  %s %.3f ms", FormNames[i], m.Sides[i].Typical().Seconds()*1000)
	}
	_, err := fmt.Fprintf(out, "%s  equal for %d frames\n", line, frames)
	return err
}
