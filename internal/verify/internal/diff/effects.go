package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

// Effects describes how the effects of one kind differ between two frames.
func Effects(kind wire.EffectKind, before, after []wire.Effect) (changes []Change) {
	var names []string
	values, old := [2]map[string][]string{{}, {}}, map[string]string{}
	for side, effects := range [2][]wire.Effect{before, after} {
		for _, e := range effects {
			if e.Kind == kind {
				names, values[side][e.Name], old[e.Name] = append(names, e.Name), append(values[side][e.Name], e.Value), e.Old
			}
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		var texts [2]string
		for side := range texts {
			if texts[side] = strings.Join(values[side][name], " and "); values[side][name] == nil {
				texts[side] = old[name]
			}
		}
		switch {
		case kind == wire.File:
			if change, ok := Output("the file "+name, texts[Before], texts[After]); ok {
				changes = append(changes, change)
			}
		case texts[Before] == texts[After]:
		case kind == wire.Sound:
			changes = append(changes, Change{Path: "the sound", Values: [2]string{cmp.Or(texts[Before], "silence"), cmp.Or(texts[After], "silence")}})
		default:
			changes = append(changes, Change{Path: "the engine's " + name, Values: [2]string{cmp.Or(texts[Before], "none"), cmp.Or(texts[After], "none")}})
		}
	}
	return changes
}
