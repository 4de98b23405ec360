package verify

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/harness"
	"github.com/molt/molt/internal/verify/internal/harness/probe/pin"
)

// notes lists what bounds the meaning of any verdict.
func (s *session) notes() (notes []string) {
	add := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	original, main := s.games[diff.Before], s.trials[0]
	if old := cmp.Or(original.OldEngine, s.games[diff.After].OldEngine); old != "" {
		add("The game asks for Ebitengine %s, and was played on %s, the oldest that molt can run.", old, harness.OldestEngine)
	}
	if original.Loop.File != "" {
		add("Each frame starts at %s.", original.Loop)
	}
	if ending := main.before.Ending; s.cutShort {
		add("The generated input ends the game again and again, last at frame %d.", main.before.Played)
	} else if ending != nil && ending.Clean() && main.before.Played > 0 {
		add("The original ends by itself at frame %d.", main.before.Played)
	}
	for _, t := range s.trials {
		if ending := t.before.Ending; ending != nil && !ending.Clean() && !t.parted() && (t != main || s.cutShort) {
			add("In one play the original %s at frame %d, and so does the port.", ending, t.before.Played)
		}
	}
	if unread := s.survey.Unread; len(unread) > 0 {
		add("Not read, so a fault there counts only once it shows elsewhere: %s.", list(distinct(unread)))
	}
	if narrowed := s.narrowed(); len(narrowed) > 0 {
		add("The port has narrower integers, which a longer game may overflow: %s.", list(narrowed))
	}
	if files := s.changedFiles(); len(files) > 0 {
		add("These files have changed too, and count only as far as the plays used them: %s.", list(files))
	}
	if s.largeState {
		add("The state is large, so it was compared only in some frames, and all else in each.")
	}
	if keepsEntities(original) && slices.ContainsFunc(original.Systems, isTracked) {
		add("Components that belong to no object were not read.")
	}
	if len(s.ignored) > 0 {
		add("A library keeps addresses in %s, which were not compared.", list(s.ignored))
	}
	for _, now := range slices.Sorted(maps.Keys(s.renamed)) {
		add("The port's %s was taken for the original's %s.", now, s.renamed[now])
	}
	if len(s.taboos.Keys) > 0 {
		add("The input left out %s, which ended the game.", list(s.taboos.Keys))
	}
	if len(s.taboos.Clicks) > 0 {
		add("The input left out clicks near %s, which ended the game.", strings.Trim(fmt.Sprint(s.taboos.Clicks), "[]"))
	}
	if s.oneThread {
		add("The original's goroutines race, so both versions ran theirs in turn on one thread.")
	}
	for _, n := range eventNotes {
		var places []string
		for _, t := range s.trials {
			places = append(places, sighted(t.before, n.event)...)
		}
		if len(places) > 0 {
			add(n.text, at(places))
		}
	}
	return notes
}

var eventNotes = []struct {
	event pin.Event
	text  string
}{
	{pin.Entropy, "The game reads crypto/rand%s; both versions got the same bytes."},
	{pin.AddressOrder, "The game ranges over a pointer-keyed map%s; both versions got the same order."},
	{pin.Goroutine, "The game starts goroutines%s; each ran until it blocked before the frame went on."},
	{pin.Network, "The game was refused a network connection%s."},
	{pin.Program, "The game was not allowed to start a program%s."},
	{pin.OutsideWrite, "The game was not allowed to change a file outside its scratch folder%s."},
	{pin.ReadBack, "The game reads back pixels that it drew%s, and only --pixels gives it the real ones."},
}

func distinct(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }

// at lists places in brackets.
func at(places []string) string {
	places = slices.DeleteFunc(distinct(places), func(place string) bool { return place == "" })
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
