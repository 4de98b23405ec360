package ecs

import (
	"fmt"
	"slices"
	"strings"
)

// stage is a run of systems with nothing to call between them but, perhaps,
// the first one's conditions and hooks. An exclusive system is a stage of its own.
type stage struct {
	systems []*planned
	// waves run one after another. The systems in a wave do not conflict.
	waves  [][]*planned
	access []Access
}

// sortSystems returns the systems in running order, and for each, by index, those that it is told to follow.
func sortSystems(systems []*planned) (order []*planned, earlier [][]*planned) {
	earlier = make([][]*planned, len(systems))
	constrain := func(first, then *planned) {
		if first.group > then.group {
			panic(fmt.Sprintf("ecs: system %s cannot run before %s, because %v runs after %v; move one of them with In", first.name, then.name, first.group, then.group))
		}
		earlier[then.index] = append(earlier[then.index], first)
	}
	for _, p := range systems {
		for _, name := range p.after {
			constrain(systemNamed(systems, name, p), p)
		}
		for _, name := range p.before {
			constrain(p, systemNamed(systems, name, p))
		}
	}

	placed := make([]bool, len(systems))
	var place func(p *planned, path []*planned)
	place = func(p *planned, path []*planned) {
		if i := slices.Index(path, p); i >= 0 {
			panic(fmt.Sprintf("ecs: ordering cycle: %s; drop one Before or After", systemNames(append(path[i:], p), " runs after ")))
		}
		if placed[p.index] {
			return
		}
		slices.SortFunc(earlier[p.index], func(a, b *planned) int { return a.index - b.index })
		for _, first := range earlier[p.index] {
			place(first, append(path, p))
		}
		placed[p.index] = true
		order = append(order, p)
	}
	for group := range groupCount {
		for _, p := range systems {
			if p.group == group {
				place(p, nil)
			}
		}
	}
	return order, earlier
}

func systemNamed(systems []*planned, name string, asker *planned) *planned {
	for _, p := range systems {
		if p.name == name {
			return p
		}
	}
	panic(fmt.Sprintf("ecs: system %s is ordered against %q, which is not in the schedule; add it, or use one of: %s", asker.name, name, systemNames(systems, ", ")))
}

func systemNames(systems []*planned, separator string) string {
	names := make([]string, len(systems))
	for i, p := range systems {
		names[i] = p.name
	}
	return strings.Join(names, separator)
}

func planStages(order []*planned, earlier [][]*planned) (groups [groupCount][]stage) {
	for _, p := range order {
		stages := groups[p.group]
		if len(stages) == 0 || p.exclusive != nil || p.gated() || stages[len(stages)-1].systems[0].exclusive != nil {
			stages = append(stages, stage{})
		}
		stages[len(stages)-1].add(p, earlier[p.index])
		groups[p.group] = stages
	}
	return groups
}

// add puts p in the first wave that keeps the result of the listed order.
func (s *stage) add(p *planned, earlier []*planned) {
	bothSend := func(a, b Access) bool { return a == b && a.Kind == EventAccess && a.Write }
	first := 0
	for i, wave := range s.waves {
		for _, other := range wave {
			if slices.Contains(earlier, other) || anyPair(p.access, other.access, Access.conflicts) {
				first = i + 1
			} else if anyPair(p.access, other.access, bothSend) {
				first = max(first, i)
			}
		}
	}
	s.waves = extended(s.waves, first)
	s.waves[first] = append(s.waves[first], p)
	s.systems = append(s.systems, p)
	s.access = append(s.access, p.access...)
}
