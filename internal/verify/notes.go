package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/harness"
	"github.com/molt/molt/internal/verify/internal/harness/probe/pin"
)

// notes lists what bounds the meaning of any verdict.
func (t *trial) notes() (notes []string) {
	add := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	if old := cmp.Or(t.games[diff.Before].OldEngine, t.games[diff.After].OldEngine); old != "" {
		add("The game asks for Ebitengine %s, and was played on %s, the oldest that molt can run.", old, harness.OldestEngine)
	}
	if game := t.games[diff.Before]; game.Loop.File != "" {
		add("Each frame starts at %s.", game.Loop)
	} else if !game.Engine {
		add("No frame loop was found, so the program was compared at its end; --frame names a function that starts each frame.")
	}
	if ending := t.before.Ending; ending != nil && ending.Clean() && t.before.Played > 0 && !t.cutShort {
		add("The original ends by itself at frame %d.", t.before.Played)
	}
	if original := t.games[diff.Before]; keepsEntities(original) && slices.ContainsFunc(original.Systems, isTracked) {
		add("Components that belong to no object were not read.")
	}
	if len(t.ignored) > 0 {
		add("A library keeps addresses in %s, which were not compared.", list(t.ignored))
	}
	if len(t.taboos.Keys) > 0 {
		add("The input left out %s, which ended the game.", list(t.taboos.Keys))
	}
	if len(t.taboos.Clicks) > 0 {
		add("The input left out clicks near %s, which ended the game.", strings.Trim(fmt.Sprint(t.taboos.Clicks), "[]"))
	}
	for _, n := range []struct {
		event pin.Event
		text  string
	}{
		{pin.Goroutine, "The game starts goroutines%s; each ran until it blocked before the frame went on."},
		{pin.Network, "The game was refused a network connection%s."},
		{pin.Program, "The game was not let start a program%s."},
		{pin.OutsideWrite, "The game was not let change a file outside its scratch folder%s."},
		{pin.ReadBack, "The game reads back pixels that it drew%s, and only --pixels gives it the real ones."},
	} {
		if places := sighted(t.before, n.event); len(places) > 0 {
			add(n.text, at(places))
		}
	}
	return notes
}

// at lists places in brackets.
func at(places []string) string {
	places = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(places))), func(place string) bool { return place == "" })
	if len(places) == 0 {
		return ""
	}
	return " (" + list(places) + ")"
}

func list(items []string) string {
	const most = 5
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most-1], ", "), len(items)-most+1)
	}
	return strings.Join(items, ", ")
}
