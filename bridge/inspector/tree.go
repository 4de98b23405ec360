package inspector

import (
	"cmp"
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/bridge/inspector/internal/grid"
	"github.com/molt/molt/gameobject"
)

// maxIndent keeps the names of a deep tree in view.
const maxIndent = 8

// tree is the object side of a hybrid game.
type tree struct {
	bridge   *bridge.Bridge
	unfolded map[*gameobject.Object]bool
	listed   []treeRow
}

type treeRow struct {
	object *gameobject.Object
	depth  int
}

func (t *tree) rows(selected selection) grid.Rows {
	t.listed = t.listed[:0]
	t.list(t.bridge.Tree().Roots(), 0)
	object := objectOf(selected)
	return grid.Rows{
		Title: title(grid.Object, "Objects", t.bridge.Tree().Len()), Len: len(t.listed), Line: t.line,
		Selected: slices.IndexFunc(t.listed, func(r treeRow) bool { return r.object == object }),
	}
}

func (t *tree) list(objects iter.Seq[*gameobject.Object], depth int) {
	for o := range objects {
		t.listed = append(t.listed, treeRow{o, depth})
		if t.unfolded[o] {
			t.list(o.Children(), depth+1)
		}
	}
}

func (t *tree) line(row int) grid.Line {
	o := t.listed[row].object
	mark, name := grid.Dim.Of("  "), grid.Object.Of(t.name(o))
	for range o.Children() {
		mark = foldMark(!t.unfolded[o])
		break
	}
	if !o.Active() {
		name.Ink = grid.Dim
	}
	line := grid.Line{grid.Dim.Of(strings.Repeat(" ", min(t.listed[row].depth, maxIndent))), mark, name}
	if e := t.bridge.Entity(o); !e.IsZero() {
		line = append(line, grid.Dim.Of(" = "), grid.Entity.Of(e.String()))
	}
	return line
}

// pick unfolds an object at the first click, and folds it at a second.
func (t *tree) pick(row int, clicked bool, selected selection) selection {
	o := t.listed[row].object
	if clicked {
		t.unfolded[o] = !t.unfolded[o] || objectOf(selected) != o
	}
	return selection{object: o}
}

func (t *tree) linked(s selection) selection {
	if o := objectOf(s); o != nil {
		return selection{o, t.bridge.Entity(o)}
	}
	if o := t.bridge.Object(s.entity); o != nil {
		s.object = o
	}
	return s
}

func (t *tree) reveal(s selection) {
	for o := objectOf(s); o != nil && o.Parent() != nil; o = o.Parent() {
		t.unfolded[o.Parent()] = true
	}
}

func (*tree) name(object any) string {
	o := object.(*gameobject.Object)
	if o.Destroyed() {
		return o.Name + " (destroyed)"
	}
	return cmp.Or(o.Name, "(unnamed)")
}

func (t *tree) parts(s selection) []part {
	o := objectOf(s)
	owned := func(title grid.Line, value any) part {
		v := reflect.ValueOf(value)
		return part{title: title, value: v, owner: func(f field) owner {
			if source := t.source(o, bridge.ObjectSide, reflect.Indirect(v).Type(), f); source != "" {
				return owner{grid.Entity.Of("ECS, from " + source), true}
			}
			return owner{grid.Object.Of("object"), false}
		}}
	}
	parts := []part{
		owned(grid.Line{grid.Object.Of("Object")}, struct {
			Tag    string
			Layer  int
			Active bool
		}{o.Tag, o.Layer, o.Active()}),
		owned(grid.Line{grid.Object.Of("Transform")}, &o.Transform),
	}
	for c := range o.Components() {
		title := grid.Line{grid.Object.Of(typeName(reflect.TypeOf(c).Elem()))}
		if !o.Enabled(c) {
			title = append(title, grid.Dim.Of(" disabled"))
		} else if o.Suspended(c) {
			title = append(title, grid.Dim.Of(" updated by a system"))
		}
		parts = append(parts, owned(title, c))
	}
	return parts
}

func (t *tree) copiedInto(s selection, component reflect.Type, f field) string {
	if source := t.source(objectOf(s), bridge.EntitySide, component, f); source != "" {
		return "object, from " + source
	}
	if o := objectOf(s); o != nil && component.Name() == "Collider" {
		// No sync shows that an entity's collider follows its object's.
		for c := range o.Components() {
			if t := reflect.TypeOf(c).Elem(); t.PkgPath() == rigidPath && t.ConvertibleTo(component) {
				return "object, from Collider"
			}
		}
	}
	return ""
}

// source names what a sync copies into a field on one side of o's link, if one does.
func (t *tree) source(o *gameobject.Object, side bridge.Side, component reflect.Type, f field) string {
	for _, sync := range t.bridge.SyncsOf(o) {
		for i, target := range sync.Fields(side) {
			if owner := sync.OwnerOn(o); owner != side && target.Type == component && f.overlaps(target.Path) {
				source := sync.Fields(owner)[i]
				return strings.TrimSuffix(typeName(source.Type)+"."+source.Path, ".")
			}
		}
	}
	return ""
}

func objectOf(s selection) *gameobject.Object {
	o, _ := s.object.(*gameobject.Object)
	return o
}
