package verify

import (
	"errors"
	"fmt"
	"slices"

	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
	"github.com/molt/molt/internal/verify/internal/live"
)

// differ lists how b's last frame differs from that of a, which runs the
// original. b runs the version on the given side.
func (t *trial) differ(a, b *live.Process, side int) (differences []Difference, err error) {
	if !sameEnding(a.Ending, b.Ending) {
		return []Difference{{Kind: Ending, Path: "the game", Before: a.Ending.String(), After: b.Ending.String()}}, nil
	}
	if !a.CanAnswer() {
		return nil, nil
	}
	add := func(kind Kind, changes ...diff.Change) {
		for _, c := range changes {
			differences = append(differences, newDifference(kind, c))
		}
	}
	changes, err := t.differInState(a, b, side)
	if err != nil {
		return nil, err
	}
	add(State, changes...)
	add(Rand, differInRand(a.Frame, b.Frame)...)
	add(Output, differInOutput(a, b)...)
	for kind, effect := range []Kind{wire.Setting: Setting, wire.File: File, wire.Action: Setting, wire.Sound: Sound} {
		add(effect, diff.Effects(wire.EffectKind(kind), a.Frame.Effects, b.Frame.Effects)...)
	}
	if changes, err = t.differInDrawing(a, b); err != nil {
		return nil, err
	}
	add(Drawing, changes...)
	return differences, nil
}

func sameEnding(a, b *live.Ending) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Way == b.Way && a.Status == b.Status
}

// differInState takes unequal hashes only as a hint. The fields may not be
// matched yet, or equal values may be shared in another way.
func (t *trial) differInState(a, b *live.Process, side int) ([]diff.Change, error) {
	for matched := side == diff.Before; a.Frame.State != b.Frame.State; {
		if !matched {
			shapes, err := askBoth(a, b, wire.GetShapes)
			if err != nil {
				return nil, err
			}
			matched = !t.matching.Learn(shapes[0].Shapes, shapes[1].Shapes)
		}
		if err := errors.Join(t.rehash(a, diff.Before), t.rehash(b, side)); err != nil {
			return nil, err
		}
		if matched && a.Frame.State != b.Frame.State {
			graphs, err := askBoth(a, b, wire.GetGraph)
			if err != nil {
				return nil, err
			}
			changes := t.matching.State(graphs[0].Graph, graphs[1].Graph)
			if !t.ignoreAddresses(changes) && (side == diff.Before || !t.learnNames(changes)) {
				return changes, nil
			}
			matched = side == diff.Before
		}
	}
	return nil, nil
}

// ignoreAddresses stops comparing the fields in which a library keeps an address as a number, as caches do.
func (t *trial) ignoreAddresses(changes []diff.Change) (found bool) {
	for _, change := range changes {
		fields := change.Fields[diff.Before]
		field := fields[len(fields)-1]
		if name := field.Owner + "." + field.Declared; change.Addresses && field.Private && !slices.Contains(t.ignored, name) {
			t.ignored, found = append(t.ignored, name), true
		}
	}
	return found
}

// learnNames pairs two types that meet in an interface, if each version has only its own of the two.
func (t *trial) learnNames(changes []diff.Change) (found bool) {
	onlyIn := func(side int, name string) bool {
		return slices.Contains(t.games[side].Types, name) && !slices.Contains(t.games[1-side].Types, name)
	}
	for _, change := range changes {
		if old, now := change.Types[diff.Before], change.Types[diff.After]; onlyIn(diff.Before, old) && onlyIn(diff.After, now) && t.renamed[now] == "" {
			t.renamed[now], found = old, true
		}
	}
	return found
}

func (t *trial) rehash(p *live.Process, side int) error {
	command := wire.Command{Op: wire.Rehash, Layouts: t.matching.Layouts(side), Ignored: t.ignored}
	if side == diff.After {
		command.Renamed = t.renamed
	}
	reply, err := p.Ask(command)
	p.Frame.State, p.Frame.Survey = reply.Frame.State, reply.Frame.Survey
	return err
}

func askBoth(a, b *live.Process, op wire.Op) (replies [2]wire.Reply, err error) {
	if replies[0], err = a.Ask(wire.Command{Op: op}); err == nil {
		replies[1], err = b.Ask(wire.Command{Op: op})
	}
	return replies, err
}

func differInRand(a, b wire.Frame) []diff.Change {
	switch {
	case a.RandCalls != b.RandCalls:
		return []diff.Change{{Path: "random numbers drawn", Values: [2]string{fmt.Sprint(a.RandCalls), fmt.Sprint(b.RandCalls)}}}
	case a.RandSum != b.RandSum:
		return []diff.Change{{Path: "the source of random numbers", Values: [2]string{"one seed or generator", "another"}}}
	}
	return nil
}

func differInOutput(a, b *live.Process) (changes []diff.Change) {
	for stream, name := range []string{live.Stdout: "standard output", live.Stderr: "standard error"} {
		// A window's libraries print warnings of their own.
		if stream == live.Stderr && a.HasWindow() {
			continue
		}
		if change, ok := diff.Output(name, a.Output[stream].Text, b.Output[stream].Text); ok {
			changes = append(changes, change)
		} else if a.Output[stream].Rest != b.Output[stream].Rest {
			changes = append(changes, diff.Change{Path: name + " after its first 4 MiB", Values: [2]string{"one text", "another"}})
		}
	}
	return changes
}

func (t *trial) differInDrawing(a, b *live.Process) ([]diff.Change, error) {
	sameSet := a.Frame.Drawn.Set == b.Frame.Drawn.Set
	switch {
	case t.unordered != "" && sameSet:
		return nil, nil
	case t.Pixels && a.Frame.Pixels == b.Frame.Pixels:
		return nil, nil
	case !t.Pixels && a.Frame.Drawn == b.Frame.Drawn:
		return nil, nil
	}
	op := wire.GetTriangles
	if t.Pixels {
		op = wire.GetPicture
	}
	replies, err := askBoth(a, b, op)
	if err != nil {
		return nil, err
	}
	change := diff.Triangles(replies[0].Triangles, replies[1].Triangles)
	if t.Pixels {
		change = diff.Pixels(replies[0].Picture, replies[1].Picture)
	}
	if sameSet && a.Frame.Drawn != b.Frame.Drawn {
		change.Reordered = "the screen"
	}
	return []diff.Change{change}, nil
}
