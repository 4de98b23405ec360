package inspector

import (
	"image"
	"reflect"

	"github.com/molt/molt/bridge/inspector/internal/grid"
	"github.com/molt/molt/ecs"
)

func (p *panel) showEvents(area image.Rectangle) {
	areas, systems := columns(area, 3, 2), p.systems()
	width := max((areas[0].Dx()-12)/3, 1)
	var lines []grid.Line
	for _, events := range p.world.EventCounts() {
		lines = append(lines, grid.Line{
			grid.Entity.Column(typeName(events.Type), width), grid.Plain.Format("%7d ", events.Count),
			grid.Accent.Column(users(systems, ecs.Access{Kind: ecs.EventAccess, Type: events.Type, Write: true}), width),
			grid.Plain.Of(users(systems, ecs.Access{Kind: ecs.EventAccess, Type: events.Type})),
		})
	}
	heading := grid.Dim.Format("%-*s %7s %-*s %s", width, "event", "queued", width, "sent by", "read by")
	p.lists.events.Show(&p.grid, areas[0], grid.Lines(grid.Line{heading}, lines))

	var resources []part
	for _, resource := range p.world.Resources() {
		if !isPlumbing(reflect.TypeOf(resource)) {
			resources = append(resources, copyPart(resource, p.world.SetResource))
		}
	}
	p.showParts(&p.lists.resources, areas[1], title(grid.Entity, "Resources", len(resources)), resources)
}
