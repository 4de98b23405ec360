package inspector

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"github.com/molt/molt/bridge/inspector/internal/grid"
	"github.com/molt/molt/ecs"
)

// A system is one of a schedule's, or one that a port calls from the game's own loop.
type system struct {
	ecs.SystemReport
	schedule *ecs.Schedule // nil for a port's
	rows     int           // that a port's system ran on
}

type systemKey struct {
	schedule *ecs.Schedule
	name     string
}

func (p *panel) systems() []system {
	systems := slices.Clone(p.passes.systems)
	for _, schedule := range p.world.Schedules() {
		for _, report := range schedule.Systems(p.world) {
			systems = append(systems, system{SystemReport: report, schedule: schedule})
		}
	}
	return systems
}

func (p *panel) showSystems(area image.Rectangle) {
	systems := p.systems()
	times, longest := make([]average, len(systems)), time.Nanosecond
	for i, s := range systems {
		key := systemKey{s.schedule, s.Name}
		if p.times[key] == nil || p.paused { // a single step shows its own time
			p.times[key] = &average{}
		}
		p.times[key].add(s.Time)
		times[i], longest = *p.times[key], max(longest, p.times[key].value)
	}
	nameWidth := max(area.Dx()/5, 16)
	var lines []grid.Line
	for i, s := range systems {
		group := "in game loop"
		if s.schedule != nil {
			group = s.Group.String()
		}
		line := grid.Line{grid.Dim.Column(group, 14), grid.Plain.Column(s.Name, nameWidth), grid.Plain.Of(times[i].String() + " ")}
		line = append(line, grid.Meter(float64(times[i].value)/float64(longest), meterWidth/2)...)
		lines = append(lines, append(line, s.access()...))
	}
	if len(lines) == 0 {
		lines = []grid.Line{{grid.Dim.Of("No system has run.")}}
	}
	heading := grid.Dim.Format("%-14s %-*s %9s %*s ", "group", nameWidth, "system", "time", meterWidth/2, "")
	p.lists.systems.Show(&p.grid, area, grid.Lines(grid.Line{heading, grid.Accent.Of("writes "), grid.Entity.Of("reads")}, lines))
}

func (s system) access() (line grid.Line) {
	if s.Exclusive {
		return grid.Line{grid.Accent.Of(" anything (exclusive)")}
	}
	var reads grid.Line
	for _, a := range s.Access {
		if isPlumbing(a.Type) {
			continue
		}
		text := " " + map[ecs.AccessKind]string{ecs.ResourceAccess: "resource:", ecs.EventAccess: "events:"}[a.Kind] + typeName(a.Type)
		if a.Write {
			line = append(line, grid.Accent.Of(text))
		} else {
			reads = append(reads, grid.Entity.Of(text))
		}
	}
	if s.schedule == nil {
		reads = append(reads, grid.Dim.Format(" on %d rows", s.rows))
	}
	return append(line, reads...)
}

// users names the systems that have an access.
func users(systems []system, access ecs.Access) string {
	var names []string
	for _, s := range systems {
		if slices.Contains(s.Access, access) {
			names = append(names, s.Name)
		}
	}
	return strings.Join(names, ", ")
}

// An average smooths a time over some twenty frames, so that it can be read.
type average struct{ value time.Duration }

func (a *average) add(sample time.Duration) {
	if a.value == 0 {
		a.value = sample
	}
	a.value += (sample - a.value) / 16
}

func (a average) String() string { return fmt.Sprintf("%6.3f ms", a.value.Seconds()*1000) }
