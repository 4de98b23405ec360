package steps

import (
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/syntax"
)

// subjectsAt returns the fields that the game's author would say a write to a place changes: Position for
// Entity.Position.X, and velocity for velocity.X.
func subjectsAt(place *effects.Place) []*types.Var {
	for depth := 1; place.At(depth) != nil; depth++ {
		field, inner := place.At(depth).Field, place.At(depth+1)
		switch {
		case field == nil: // behind an embedded pointer
		case inner == nil && naming.IsTransform(field):
			return syntax.Fields(field.Type())
		case inner == nil || !naming.IsWrapper(field, inner.Field):
			return []*types.Var{field}
		}
	}
	return nil
}

// subjects returns those of what a node writes of its element.
func (n *Node) subjects() (fields []*types.Var) {
	for _, a := range n.effects.Accesses {
		if a.Own && a.Write {
			fields = union(fields, subjectsAt(a.Place))
		}
	}
	return fields
}

// Subject returns the field to name a step for: its position if it writes that, and otherwise the first.
func (s *Step) Subject() *types.Var {
	var fields []*types.Var
	for _, n := range s.Nodes {
		fields = union(fields, n.subjects())
	}
	fields = append(fields, s.Writes...)
	return fields[max(slices.IndexFunc(fields, naming.Places), 0)]
}

// Subjects returns what a loop changes of its elements of a type: by systems, and by what stays. That includes a
// struct which they embed by pointer, even if they may share it.
func (pass *Pass) Subjects(t *types.Named) (lifted, left []*types.Var) {
	isEmbedded := func(root *effects.Place) bool {
		return slices.ContainsFunc(syntax.Fields(t), func(field *types.Var) bool {
			return field.Embedded() && syntax.Is[*types.Pointer](field.Type()) && syntax.Deref(field.Type()) == root.Type
		})
	}
	for _, n := range pass.nodes {
		for _, a := range n.effects.Accesses {
			first := a.Place.At(1)
			switch {
			case !a.Write || first == nil || first.Field == nil:
			case a.Own && !syntax.HasField(t, first.Field) && !naming.IsTransform(first.Field):
			case a.Own && n.Lifted:
				lifted = union(lifted, subjectsAt(a.Place))
			case a.Own || isEmbedded(a.Place.At(0)) && (n.Frame.Type == nil || n.Frame.Type == t):
				left = union(left, subjectsAt(a.Place))
			}
		}
	}
	return lifted, left
}
