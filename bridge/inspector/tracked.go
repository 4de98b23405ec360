package inspector

import (
	"reflect"
	"slices"
	"strings"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/bridge/inspector/internal/grid"
	"github.com/molt/molt/ecs"
)

// tracked is the object side of a ported game: the objects of each set, under a heading.
type tracked struct {
	world  *ecs.World
	folded map[*bridge.Set]bool
	listed []trackedRow
}

type trackedRow struct {
	set    *bridge.Set
	entity ecs.Entity // zero in a heading
}

func (t *tracked) rows(selected selection) grid.Rows {
	t.listed = t.listed[:0]
	count, selectedRow := 0, grid.None
	for _, set := range bridge.Sets(t.world) {
		t.listed, count = append(t.listed, trackedRow{set: set}), count+set.Len()
		if t.folded[set] {
			continue
		}
		for e := range set.Entities() {
			if e == selected.entity {
				selectedRow = len(t.listed)
			}
			t.listed = append(t.listed, trackedRow{set, e})
		}
	}
	return grid.Rows{Title: title(grid.Object, "Objects", count), Len: len(t.listed), Line: t.line, Selected: selectedRow}
}

func (t *tracked) line(row int) grid.Line {
	r := t.listed[row]
	if r.entity.IsZero() {
		var names []string
		for _, binding := range r.set.Bindings() {
			names = append(names, typeName(binding.Type()))
		}
		return append(grid.Line{foldMark(t.folded[r.set])}, title(grid.Plain, strings.Join(names, ", "), r.set.Len())...)
	}
	object, _ := bridge.TrackedObject(t.world, r.entity)
	return grid.Line{grid.Object.Of("  " + t.name(object)), grid.Dim.Of(" = "), grid.Entity.Of(r.entity.String())}
}

func foldMark(folded bool) grid.Span {
	if folded {
		return grid.Dim.Of("+ ")
	}
	return grid.Dim.Of("- ")
}

func (t *tracked) pick(row int, clicked bool, _ selection) selection {
	r := t.listed[row]
	if r.entity.IsZero() && clicked {
		t.folded[r.set] = !t.folded[r.set]
	}
	return selection{entity: r.entity}
}

// linked goes by the entity, since an element of a slice of structs has no lasting address.
func (t *tracked) linked(s selection) selection {
	s.object, _ = bridge.TrackedObject(t.world, s.entity)
	return s
}

func (t *tracked) reveal(s selection) {
	for set := range t.folded {
		for e := range set.Entities() {
			if e == s.entity {
				delete(t.folded, set)
			}
		}
	}
}

func (*tracked) name(object any) string { return typeName(reflect.TypeOf(object).Elem()) }

func (t *tracked) parts(s selection) []part {
	_, binding := bridge.TrackedObject(t.world, s.entity)
	return []part{{title: grid.Line{grid.Object.Of(t.name(s.object))}, value: reflect.ValueOf(s.object), owner: func(f field) owner {
		for _, p := range binding.Parts() {
			switch {
			case p.Layout == bridge.LayoutView && slices.Contains(f.holders, p.Component):
				return owner{Span: grid.Entity.Of("ECS, viewed")}
			case slices.Contains(f.holders, p.Component) || p.Layout == bridge.LayoutMirror && hasField(p.Component, f):
				return owner{Span: grid.Object.Of("object, lent to ECS")}
			}
		}
		return owner{Span: grid.Object.Of("object")}
	}}}
}

// hasField reports whether a component has a field of f's name.
func hasField(component reflect.Type, f field) bool {
	name, _, _ := strings.Cut(f.path, ".")
	if component.Kind() != reflect.Struct {
		return false
	}
	_, found := component.FieldByName(name)
	return found
}

func (t *tracked) copiedInto(s selection, component reflect.Type, _ field) string {
	if object, binding := bridge.TrackedObject(t.world, s.entity); object != nil {
		for _, p := range binding.Parts() {
			if p.Component == component && p.Layout != bridge.LayoutView {
				return "object, at last pass"
			}
		}
	}
	return ""
}
