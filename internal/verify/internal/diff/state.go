package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/molt/molt/internal/verify/internal/harness/probe/state"
)

// A Change is a value that differs between the two sides.
type Change struct {
	Path   string // such as Game.bullets[17].y
	Values [2]string
	// Reordered is the path of a list that holds the same elements on both sides,
	// in another order, if the value lies in one.
	Reordered string
	// Addresses says that both values are numbers which look like addresses.
	Addresses bool
	// Types holds the types of the values in two interfaces, if those differ.
	Types [2]string
	// Fields holds, for each side, the fields that lead to the value since the
	// last container. For a reordered list, they lead to the list.
	Fields [2][]state.FieldInfo
}

// maxChanges is how many changes are worth reading. Each is in another field.
const maxChanges = 4

// A step is a pair of nodes, and how the search came to them.
type step struct {
	nodes  [2]int32
	parent *step
	index  [2]int // among the parent's children
}

type search struct {
	*Matching
	graphs  [2]*state.Graph
	queue   []*step
	visited map[[2]int32]bool
	seen    map[[2]state.FieldInfo]bool
	changes []Change
}

// State lists the differences between two graphs, the outermost first. It
// follows values alone, so it does not matter which of them are shared.
func (m *Matching) State(before, after *state.Graph) []Change {
	s := search{Matching: m, graphs: [2]*state.Graph{before, after}, visited: map[[2]int32]bool{}, seen: map[[2]state.FieldInfo]bool{}}
	s.compare(step{})
	for len(s.queue) > 0 && len(s.changes) < maxChanges {
		at := s.queue[0]
		s.queue = s.queue[1:]
		s.open(at)
	}
	return s.changes[:min(len(s.changes), maxChanges)]
}

func (s *search) node(side int, at *step) *state.Node { return &s.graphs[side].Nodes[at.nodes[side]] }

// compare notes two values that differ, and queues two that have parts.
func (s *search) compare(at step) {
	a, b := s.node(Before, &at), s.node(After, &at)
	switch {
	case family(a.Kind) != family(b.Kind) || a.Text != b.Text || a.Kind != state.Struct && a.Bits != b.Bits:
		s.note(at)
	case a.Kind >= state.List && !s.visited[at.nodes]:
		s.visited[at.nodes] = true
		s.queue = append(s.queue, new(at))
	}
}

// family joins the kinds whose values can be compared.
func family(kind state.Kind) state.Kind {
	switch kind {
	case state.Uint:
		return state.Int
	case state.Float32:
		return state.Float64
	}
	return kind
}

func (s *search) open(at *step) {
	a, b := s.node(Before, at), s.node(After, at)
	child := func(i, j int) {
		s.compare(step{[2]int32{a.Children[i], b.Children[j]}, at, [2]int{i, j}})
	}
	switch {
	case a.Kind == state.Struct:
		original, ported := s.graphs[Before].Structs[a.Bits], s.graphs[After].Structs[b.Bits]
		for i, field := range original.Fields {
			if j := slices.IndexFunc(ported.Fields, func(f state.FieldInfo) bool { return f.Name == field.Name }); j >= 0 {
				child(i, j)
			} else {
				s.lost[original.Name+"."+field.Name] = original.Name
			}
		}
	case len(a.Children) != len(b.Children):
		s.note(*at)
	case a.Kind == state.Map:
		for _, pair := range s.pairEntries(at) {
			child(pair[Before], pair[After])
			child(pair[Before]+1, pair[After]+1)
		}
	default:
		for i := range a.Children {
			child(i, i)
		}
	}
}

// note adds a change, unless there is one for the same field.
func (s *search) note(at step) {
	fields := s.fields(Before, &at)
	last := [2]state.FieldInfo{fields[max(len(fields)-2, 0)], fields[len(fields)-1]}
	if s.seen[last] {
		return
	}
	s.seen[last] = true
	change := Change{Addresses: isAddress(s.node(Before, &at)) && isAddress(s.node(After, &at))}
	change.Path, change.Values = s.describe(&at)
	if a, b := s.node(Before, &at), s.node(After, &at); a.Kind == state.Boxed && b.Kind == state.Boxed {
		change.Types = [2]string{a.Text, b.Text}
	}
	blamed := &at
	for outer := at.parent; outer != nil; outer = outer.parent {
		if s.node(Before, outer).Kind == state.List && s.isReordered(outer) {
			blamed, change.Reordered = outer, s.path(outer)
		}
	}
	change.Fields = [2][]state.FieldInfo{s.fields(Before, blamed), s.fields(After, blamed)}
	if change.Reordered == "" || !slices.ContainsFunc(s.changes, func(c Change) bool { return c.Reordered == change.Reordered }) {
		s.changes = append(s.changes, change)
	}
}

func isAddress(n *state.Node) bool {
	return n.Kind == state.Uint && n.Bits%8 == 0 && n.Bits > 1<<32 && n.Bits < 1<<48
}

// field returns the field that a step has taken, if its parent is a struct.
func (s *search) field(side int, at *step) (state.FieldInfo, bool) {
	if at.parent == nil || s.node(side, at.parent).Kind != state.Struct {
		return state.FieldInfo{}, false
	}
	return s.graphs[side].Structs[s.node(side, at.parent).Bits].Fields[at.index[side]], true
}

// fields returns the last unbroken run of fields on the way to a step.
func (s *search) fields(side int, at *step) (fields []state.FieldInfo) {
	for ; at != nil; at = at.parent {
		if field, ok := s.field(side, at); ok {
			fields = slices.Insert(fields, 0, field)
		} else if len(fields) > 0 {
			break
		}
	}
	return fields
}

// longPath is the number of steps from which the middle of a path, as through a linked list, is left out.
const longPath = 12

func (s *search) path(last *step) string {
	var parts []string
	for at := last; at.parent != nil; at = at.parent {
		parent := s.node(Before, at.parent)
		switch field, isField := s.field(Before, at); {
		case field.Name == state.GameRoot:
			parts = append(parts, s.gameName(at))
		case isField && (!field.Embedded || at == last):
			parts = append(parts, "."+field.Name)
		case parent.Kind == state.List:
			parts = append(parts, fmt.Sprintf("[%d]", at.index[Before]))
		case parent.Kind == state.Map:
			parts = append(parts, s.keyLabel(parent, at.index[Before]))
		}
	}
	slices.Reverse(parts)
	if len(parts) > longPath {
		parts = slices.Replace(parts, longPath/2, len(parts)-longPath/2, fmt.Sprintf(".(%d more)", len(parts)-longPath))
	}
	return strings.TrimPrefix(strings.Join(parts, ""), ".")
}

// gameName names the root that holds the ebiten.Game by its type.
func (s *search) gameName(at *step) string {
	if node := s.node(Before, at); node.Kind == state.Struct {
		name := s.graphs[Before].Structs[node.Bits].Name
		return name[strings.Index(name, ".")+1:]
	}
	return "game"
}
