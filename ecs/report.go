package ecs

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// SystemReport describes a system in a schedule.
type SystemReport struct {
	Name  string
	Group Group
	// Exclusive systems declare no access: they may use anything.
	Exclusive bool
	Access    []Access
	// Time is how long its latest run in the world took, or zero if it was skipped.
	Time time.Duration
}

// Schedules returns the schedules that have run in w and are not stopped, in the order of their first runs.
func (w *World) Schedules() []*Schedule {
	var schedules []*Schedule
	for _, r := range w.runs {
		schedules = append(schedules, r.schedule)
	}
	return schedules
}

// Systems describes the systems in running order, with their times in w.
func (s *Schedule) Systems(w *World) []SystemReport {
	reports := make([]SystemReport, len(s.order))
	r := w.scope().world.runOf(s)
	for i, p := range s.order {
		reports[i] = SystemReport{Name: p.name, Group: p.group, Exclusive: p.exclusive != nil, Access: slices.Clone(p.access)}
		if r != nil && p.index < len(r.instances) {
			reports[i].Time = time.Duration(r.instances[p.index].took.Load())
		}
	}
	return reports
}

// Mermaid returns a flowchart of the data flow: an arrow leads from what is
// read to its system, and from a system to what it writes.
func (s *Schedule) Mermaid() string {
	var chart, arrows strings.Builder
	var data []Access
	chart.WriteString("flowchart LR\n")
	for group, stages := range s.groups {
		if len(stages) == 0 {
			continue
		}
		fmt.Fprintf(&chart, "  subgraph %v\n", Group(group))
		for i, p := range s.order {
			if p.group != Group(group) {
				continue
			}
			fmt.Fprintf(&chart, "    s%d[%s]\n", i, mermaidText(p.name))
			for _, a := range p.access {
				node := slices.IndexFunc(data, a.sameSubject)
				if node < 0 {
					node, data = len(data), append(data, a)
				}
				if a.Write {
					fmt.Fprintf(&arrows, "  s%d --> d%d\n", i, node)
				} else {
					fmt.Fprintf(&arrows, "  d%d --> s%d\n", node, i)
				}
			}
		}
		chart.WriteString("  end\n")
	}
	for i, a := range data {
		fmt.Fprintf(&chart, "  d%d([%s])\n", i, mermaidText(a.subject()))
	}
	return chart.String() + arrows.String()
}

// mermaidText quotes a label, with anything that Mermaid or HTML could act on written as a character code.
func mermaidText(label string) string {
	var text strings.Builder
	for _, r := range label {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == ' ' || r == '.' {
			text.WriteRune(r)
		} else {
			fmt.Fprintf(&text, "#%d;", r)
		}
	}
	return `"` + text.String() + `"`
}
