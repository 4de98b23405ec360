package inspector

import (
	"image"
	"reflect"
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

func (p *panel) showObjects(area image.Rectangle) {
	areas := columns(area, 1, 1, 2)
	p.selected = p.objects.linked(p.selected)
	if row := p.lists.objects.Show(&p.grid, areas[0], p.objects.rows(p.selected)); row != grid.None {
		p.choose(p.objects.pick(row, p.grid.Input.Clicked, p.selected))
	}
	p.showEntities(areas[1])
	p.showFields(areas[2])
}

func (p *panel) choose(s selection) {
	p.selected, p.editor = p.objects.linked(s), editor{}
	p.objects.reveal(p.selected)
	p.lists.objects.Reveal()
	p.lists.entities.Reveal()
}

func (p *panel) showFields(area image.Rectangle) {
	s := p.selected
	if s == (selection{}) {
		hint := grid.Line{grid.Dim.Of("Click something in the game, or in a list.")}
		p.lists.fields.Show(&p.grid, area, grid.Lines(grid.Line{grid.Plain.Of("Fields")}, []grid.Line{hint}))
		return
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
	p.showParts(&p.lists.fields, area, heading, parts)
}

func (p *panel) components(s selection) (parts []part) {
	systems := p.systems()
	for _, component := range p.world.Components(s.entity) {
		t := reflect.TypeOf(component)
		if isPlumbing(t) {
			continue
		}
		inECS := strings.TrimSuffix("ECS: "+users(systems, ecs.Access{Type: t, Write: true}), ": ")
		part := copyPart(component, func(edited any) { p.world.SetAny(s.entity, edited) })
		part.owner = func(f field) owner {
			if source := p.objects.copiedInto(s, t, f); source != "" {
				return owner{grid.Object.Of(source), true}
			}
			return owner{grid.Entity.Of(inECS), false}
		}
		parts = append(parts, part)
	}
	return parts
}

func title(ink grid.Ink, name string, count int) grid.Line {
	return grid.Line{ink.Of(name), grid.Dim.Format(" %d", count)}
}
