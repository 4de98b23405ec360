package play

import (
	"fmt"
	"io"
	"slices"
	"time"
)

// history is how many frames' times a side remembers.
const history = 200

// Times holds how long the latest frames took, oldest first.
type Times []time.Duration

func (t *Times) addSince(began time.Time) {
	*t = append((*t)[max(len(*t)-history+1, 0):], time.Since(began))
}

// Typical returns the median.
func (t Times) Typical() time.Duration {
	if len(t) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(t))[len(t)/2]
}

// Side is one form in a match.
type Side struct {
	Form
	Picture        Picture
	Screen         *Screen // nil until the first Draw
	Updates, Draws Times
}

// Match is the forms of a game, in step.
type Match struct {
	Sides [len(FormNames)]Side
	Frame int
	// Parted is the first frame after which the states differed, or zero.
	Parted       int
	count, draws int
	pilot        Pilot
}

// NewMatch starts each form of a game.
func NewMatch(game Game, count int) *Match {
	m := &Match{count: count, pilot: game.NewPilot()}
	for i, start := range game.Forms {
		m.Sides[i].Form = start(count)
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
		if err := s.Update(in); err != nil {
			return fmt.Errorf("%s, frame %d: %w", FormNames[i], m.Frame, err)
		}
		s.Updates.addSince(began)
		s.Picture = Picture{Marks: s.Picture.Marks[:0]}
		s.Show(&s.Picture)
		if m.Parted == 0 && !s.Picture.equal(first) {
			m.Parted = m.Frame
		}
	}
	return nil
}

// Draw has each form draw on its own screen. They take turns to be last, which costs more: they fill
// one buffer of the engine's.
func (m *Match) Draw() {
	m.draws++
	for i := range m.Sides {
		s := &m.Sides[(m.draws+i)%len(m.Sides)]
		if s.Screen == nil {
			s.Screen = NewScreen(m.count)
		}
		s.Screen.Clear()
		began := time.Now()
		s.Draw(s.Screen)
		s.Draws.addSince(began)
	}
}

// Compare plays a game on autopilot without drawing, and writes a line of results. It is an error if the forms part.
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
	line := fmt.Sprintf("%-8s %7d %-8s update:", game.Name, count, game.Things)
	for i := range m.Sides {
		line += fmt.Sprintf("  %s %.3f ms", FormNames[i], m.Sides[i].Updates.Typical().Seconds()*1000)
	}
	_, err := fmt.Fprintf(out, "%s  equal for %d frames\n", line, frames)
	return err
}
