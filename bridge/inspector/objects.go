package inspector

import (
	"image"
	"reflect"
	"slices"
	"strings"

	"github.com/molt/molt/bridge/inspector/internal/grid"
	"github.com/molt/molt/ecs"
)

// A selection is an object, an entity, or the two ends of a link.
type selection struct {
	object any
	entity ecs.Entity
}

// An objectSide is the half of a game that is not in the ECS: a tree, or a port's containers.
type objectSide interface {
	// rows lists the objects as they are now.
	rows(selected selection) grid.Rows
	// pick returns what one of those rows stands for. A click may also fold or unfold it.
	pick(row int, clicked bool, selected selection) selection
	// linked fills in, or empties, the other end of a selection.
	linked(selection) selection
	// reveal makes an object one of the rows.
	reveal(selection)
	name(object any) string
	// parts returns the values that the selected object consists of.
	parts(selection) []part
	// copiedInto names the owner of a field of one of an entity's components, unless the ECS is.
	copiedInto(s selection, component reflect.Type, f field) (owner string)
}

// A part is a struct in the list of fields.
type part struct {
	title grid.Line
	value reflect.Value
	owner func(field) grid.Span
}

func (p *panel) showObjects(area image.Rectangle) {
	areas := columns(area, 1, 1, 2)
	p.selected = p.objects.linked(p.selected)
	if row := p.lists.objects.Show(&p.grid, areas[0], p.objects.rows(p.selected)); row != grid.None {
		p.choose(p.objects.pick(row, p.grid.Input.Clicked, p.selected))
	}
	entities := entityList{archetypes: p.world.Archetypes()}
	if row := p.lists.entities.Show(&p.grid, areas[1], p.entityRows(entities)); row != grid.None {
		e, _ := entities.at(row)
		p.choose(selection{entity: e})
	}
	p.lists.fields.Show(&p.grid, areas[2], p.fieldRows(areas[2].Dx()))
}

func (p *panel) choose(s selection) {
	p.selected = p.objects.linked(s)
	p.objects.reveal(p.selected)
	p.lists.objects.Reveal()
	p.lists.entities.Reveal()
}

// An entityList is every entity, in storage order.
type entityList struct{ archetypes []ecs.Archetype }

func (l entityList) at(row int) (ecs.Entity, *ecs.Archetype) {
	for i := range l.archetypes {
		for _, chunk := range l.archetypes[i].Chunks {
			if row < len(chunk) {
				return chunk[row], &l.archetypes[i]
			}
			row -= len(chunk)
		}
	}
	return ecs.Entity{}, nil
}

func (l entityList) rowOf(e ecs.Entity) int {
	before := 0
	for _, a := range l.archetypes {
		for _, chunk := range a.Chunks {
			if i := slices.Index(chunk, e); i >= 0 {
				return before + i
			}
			before += len(chunk)
		}
	}
	return grid.None
}

func (p *panel) entityRows(entities entityList) grid.Rows {
	names := ecs.LookupOf[ecs.Name](p.world)
	return grid.Rows{
		Title: title(grid.Entity, "Entities", p.world.Len()), Len: p.world.Len(), Selected: entities.rowOf(p.selected.entity),
		Line: func(row int) grid.Line {
			e, archetype := entities.at(row)
			line := grid.Line{grid.Entity.Of(e.String() + " ")}
			switch object := p.objects.linked(selection{entity: e}).object; {
			case object != nil:
				return append(line, grid.Dim.Of("= "), grid.Object.Of(p.objects.name(object)))
			case names.Has(e):
				return append(line, grid.Plain.Of(string(names.Get(e))))
			}
			return append(line, grid.Dim.Of(typeNames(archetype.Types)))
		},
	}
}

func (p *panel) fieldRows(width int) grid.Rows {
	s := p.selected
	if s == (selection{}) {
		return grid.Lines(grid.Line{grid.Plain.Of("Fields")}, []grid.Line{{grid.Dim.Of("Click an object or an entity.")}})
	}
	var heading grid.Line
	var parts []part
	if s.object != nil {
		heading, parts = grid.Line{grid.Object.Of(p.objects.name(s.object) + " ")}, p.objects.parts(s)
	}
	if !s.entity.IsZero() {
		if s.object != nil {
			heading = append(heading, grid.Dim.Of("= "))
		}
		heading = append(heading, grid.Entity.Of(s.entity.String()))
		if !p.world.Alive(s.entity) {
			heading = append(heading, grid.Warning.Of(" despawned"))
		}
		parts = append(parts, p.components(s)...)
	}
	return grid.Lines(heading, partLines(parts, width))
}

func (p *panel) components(s selection) (parts []part) {
	systems := p.systems()
	for _, component := range p.world.Components(s.entity) {
		t := reflect.TypeOf(component)
		if isPlumbing(t) {
			continue
		}
		inECS := strings.TrimSuffix("ECS: "+users(systems, ecs.Access{Type: t, Write: true}), ": ")
		parts = append(parts, part{grid.Line{grid.Entity.Of(typeName(t))}, reflect.ValueOf(component), func(f field) grid.Span {
			if owner := p.objects.copiedInto(s, t, f); owner != "" {
				return grid.Object.Of(owner)
			}
			return grid.Entity.Of(inECS)
		}})
	}
	return parts
}

func partLines(parts []part, width int) (lines []grid.Line) {
	for _, part := range parts {
		lines = append(lines, part.title)
		for _, f := range fieldsOf(part.value) {
			line := grid.Line{grid.Dim.Column(" "+f.path, width/4), grid.Plain.Of(f.value)}
			if part.owner != nil {
				line = grid.Line{line[0], grid.Plain.Column(f.value, width/3), part.owner(f)}
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func title(ink grid.Ink, name string, count int) grid.Line {
	return grid.Line{ink.Of(name), grid.Dim.Format(" %d", count)}
}
