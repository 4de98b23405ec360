package inspector

import (
	"image"
	"reflect"

	"github.com/molt/molt/bridge/inspector/internal/grid"
)

const meterWidth = 12

func (p *panel) showArchetypes(area image.Rectangle) {
	archetypes := p.world.Archetypes()
	row := p.lists.archetypes.Show(&p.grid, area, grid.Rows{
		Title:    grid.Line{grid.Dim.Format("%8s %8s %6s  %-*s      components", "entities", "room", "chunks", meterWidth, "full")},
		Len:      len(archetypes),
		Selected: grid.None,
		Line: func(row int) grid.Line {
			a := archetypes[row]
			share := float64(a.Len) / float64(a.Cap)
			line := grid.Line{grid.Plain.Format("%8d", a.Len), grid.Dim.Format(" %8d %6d  ", a.Cap, len(a.Chunks))}
			line = append(line, grid.Meter(share, meterWidth)...)
			line = append(line, grid.Plain.Format(" %3.0f%% ", 100*share), grid.Entity.Of(typeNames(a.Types)))
			for _, shared := range a.Shared {
				if v := reflect.ValueOf(shared); !isPlumbing(v.Type()) {
					line = append(line, grid.Accent.Format(" %s=%s", typeName(v.Type()), describe(v, 0)))
				}
			}
			return line
		},
	})
	if row != grid.None && p.grid.Input.Clicked {
		p.choose(selection{entity: archetypes[row].Chunks[0][0]})
		p.page = 0
	}
}
