package inspector

import (
	"image"
	"slices"
	"strings"

	"github.com/molt/molt/bridge/inspector/internal/grid"
	"github.com/molt/molt/ecs"
)

// A search narrows the list of entities to those that match each of its words.
type search struct {
	box grid.TextBox
	// found is kept while the text and the frame stay, since a search reads every entity.
	found []ecs.Archetype
	text  string
	frame int
}

func (p *panel) showEntities(area image.Rectangle) {
	const titleWidth = len(" Entities 1000000 ")
	box, in := &p.search.box, p.grid.Input
	boxArea := image.Rect(area.Min.X+titleWidth, area.Min.Y, max(area.Max.X-1, area.Min.X+titleWidth), area.Min.Y+1)
	switch {
	case in.Clicked && in.Cursor.In(boxArea):
		p.pause() // or the game would get the keys too
		box.Focus(box.Text)
	case in.Escape && box.Focused():
		*box = grid.TextBox{}
	case in.Clicked || !p.paused:
		box.Blur()
	}
	if box.Type(in); in.Enter {
		box.Blur()
	}

	entities := p.matchingEntities()
	row := p.lists.entities.Show(&p.grid, area, p.entityRows(entities))
	p.grid.Write(boxArea, grid.Line{box.Span("search", boxArea.Dx())})
	if row != grid.None {
		e, _ := entities.at(row)
		p.choose(selection{entity: e})
	}
}

func (p *panel) matchingEntities() entityList {
	s, words := &p.search, strings.Fields(strings.ToLower(p.search.box.Text))
	if len(words) == 0 {
		s.text = ""
		return p.world.Archetypes()
	}
	if s.text == s.box.Text && s.frame == p.frames {
		return s.found
	}
	s.found, s.text, s.frame = nil, s.box.Text, p.frames
	for _, a := range p.world.Archetypes() {
		types := strings.ToLower(typeNames(a.Types))
		rest := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.Contains(types, word) })
		matches := slices.Concat(a.Chunks...)
		if len(rest) > 0 {
			matches = slices.DeleteFunc(matches, func(e ecs.Entity) bool { return !p.isCalled(e, rest) })
		}
		a.Chunks, a.Len = [][]ecs.Entity{matches}, len(matches)
		s.found = append(s.found, a)
	}
	return s.found
}

// isCalled reports whether each word opens e's handle, or is part of its name or its object's.
func (p *panel) isCalled(e ecs.Entity, words []string) bool {
	name := ""
	if names := ecs.LookupOf[ecs.Name](p.world); names.Has(e) {
		name = string(names.Get(e))
	}
	if object := p.objects.linked(selection{entity: e}).object; object != nil {
		name += " " + p.objects.name(object)
	}
	name = strings.ToLower(name)
	return !slices.ContainsFunc(words, func(word string) bool {
		return !strings.Contains(name, word) && (word[0] > '9' || !strings.HasPrefix(e.String(), word))
	})
}

// An entityList is entities in storage order.
type entityList []ecs.Archetype

func (l entityList) len() (n int) {
	for _, a := range l {
		n += a.Len
	}
	return n
}

func (l entityList) at(row int) (ecs.Entity, *ecs.Archetype) {
	for i := range l {
		for _, chunk := range l[i].Chunks {
			if row < len(chunk) {
				return chunk[row], &l[i]
			}
			row -= len(chunk)
		}
	}
	return ecs.Entity{}, nil
}

func (l entityList) rowOf(e ecs.Entity) int {
	before := 0
	for _, a := range l {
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
		Title: title(grid.Entity, "Entities", entities.len()), Len: entities.len(), Selected: entities.rowOf(p.selected.entity),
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
