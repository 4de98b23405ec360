package analyze

import (
	"slices"

	"github.com/molt/molt/internal/port/report"
)

// A group is a proposed component, or the fields that stay in the object.
type group struct {
	Name   string
	Fields []string
	Stays  bool
}

// groups shares out all of a type's fields.
func groups(t report.Type) []group {
	var all []group
	rest := slices.Clone(t.Fields)
	for _, c := range t.Components {
		all = append(all, group{Name: c.Name, Fields: c.Fields})
		rest = slices.DeleteFunc(rest, func(field string) bool { return slices.Contains(c.Fields, field) })
	}
	if len(rest) > 0 {
		all = append(all, group{Name: "stays in the object", Fields: rest, Stays: true})
	}
	return all
}

// A matrix shows which function reads and writes which field.
type matrix struct {
	Groups []group
	Rows   []matrixRow
}

type matrixRow struct {
	Function string
	Cells    []string // "R", "W", "RW" or ""
}

func newMatrix(t report.Type) matrix {
	m := matrix{Groups: groups(t)}
	for _, use := range t.Uses {
		row := matrixRow{Function: shortName(use.Function)}
		for _, g := range m.Groups {
			for _, field := range g.Fields {
				var cell string
				if slices.Contains(use.Reads, field) {
					cell += "R"
				}
				if slices.Contains(use.Writes, field) {
					cell += "W"
				}
				row.Cells = append(row.Cells, cell)
			}
		}
		m.Rows = append(m.Rows, row)
	}
	return m
}
