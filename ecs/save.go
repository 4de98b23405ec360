package ecs

import (
	"fmt"
	"maps"
	"slices"

	"github.com/molt/molt/internal/deep"
)

// saver writes the body of a snapshot. Each method has a twin in loader.
type saver struct {
	deep.Encoder
	world *World
}

func (s *saver) save() error {
	s.directory()
	for _, section := range [...]func() error{s.tables, s.toggles, s.resources, s.events, s.marks} {
		if err := section(); err != nil {
			return err
		}
	}
	return s.Err
}

func (s *saver) directory() {
	w := s.world
	s.Uint(uint64(w.tag))
	s.Uint(w.tick.Load())
	s.Int(w.trimAt)
	s.Int(w.reserved)
	s.Int(len(w.floors))
	for _, floor := range w.floors {
		s.Int(int(floor))
	}
	s.Int(len(w.records))
	for _, r := range w.records {
		if r.stamp == vacant {
			s.Int(0)
		} else {
			s.Int(int(uint16(r.stamp)))
		}
	}
	for _, index := range w.byBirth() {
		s.Int(index)
	}
	s.Int(len(w.free))
	for _, e := range w.free {
		s.Int(e.Index())
		s.Int(int(e.version()))
	}
}

func (s *saver) tables() error {
	tables := slices.DeleteFunc(s.world.tables(), func(t *table) bool { return t.len() == 0 })
	s.Int(len(tables))
	for _, t := range tables {
		s.Int(len(t.archetype.components))
		for _, c := range t.archetype.components {
			s.Type(c.plan)
			if c.shared {
				s.Values(c.plan, c.at(t.tail.first), 1)
			}
			if s.Err != nil {
				return s.blame(c, t.tail.entities[0])
			}
		}
		s.Int(len(t.segments))
		for _, seg := range t.segments {
			if err := s.segment(seg); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *saver) segment(seg *segment) error {
	s.Int(seg.len)
	for _, e := range seg.entities[:seg.len] {
		s.Int(e.Index())
	}
	for _, c := range seg.columns {
		for row, e := range seg.entities[:seg.len] {
			if s.Values(c.plan, c.row(row), 1); s.Err != nil {
				return s.blame(c.component, e)
			}
		}
	}
	for chunk := 0; chunk*chunkRows < seg.len; chunk++ {
		s.Uint(seg.arrived[chunk])
		for i := range seg.archetype.components {
			s.Uint(seg.changed[i][chunk].Load())
		}
	}
	return nil
}

func (s *saver) blame(c *component, e Entity) error {
	return fmt.Errorf("%s: component %v%w", s.world.describe(e), c.Type, s.Err)
}

func (s *saver) toggles() error {
	components := slices.SortedFunc(slices.Values(s.world.toggling), compareComponents)
	s.Int(len(components))
	for _, c := range components {
		if s.Type(c.plan); s.Err != nil {
			return fmt.Errorf("component %v%w", c.Type, s.Err)
		}
		s.Int(len(c.toggles))
		for _, t := range c.toggles {
			s.Uint(t.tick)
			s.Uint(uint64(t.stamp))
		}
	}
	return nil
}

func (s *saver) resources() error {
	var resources []*resource
	for _, t := range sortedTypes(s.world, s.world.resources) {
		if r := s.world.resource(t); !r.Value(r.data).IsZero() {
			resources = append(resources, r)
		}
	}
	s.Int(len(resources))
	for _, r := range resources {
		s.Type(r.plan)
		if s.Values(r.plan, r.data, 1); s.Err != nil {
			return fmt.Errorf("resource %v%w", r.Type, s.Err)
		}
	}
	return nil
}

func (s *saver) events() error {
	for _, t := range sortedTypes(s.world, s.world.streams) {
		b := s.world.streamOf(t).backlog()
		if b.events.Len() == 0 && len(s.world.readersOf(t)) == 0 {
			continue
		}
		s.Bool(true)
		s.Type(infoOf(t).plan)
		s.Uint(b.first)
		s.Int(b.events.Len())
		s.Int(b.current)
		s.Int(b.previous)
		if s.Values(infoOf(t).plan, b.events.UnsafePointer(), b.events.Len()); s.Err != nil {
			return fmt.Errorf("event %v%w", t, s.Err)
		}
	}
	s.Bool(false)
	return nil
}

func (s *saver) marks() error {
	s.Int(len(s.world.marks))
	for _, name := range slices.Sorted(maps.Keys(s.world.marks)) {
		m := s.world.marks[name]
		s.String(name)
		s.Int(int(m.kind))
		s.Bool(m.set)
		s.Uint(m.value)
		if m.kind == eventMark {
			s.Type(infoOf(m.events).plan)
			s.Uint(m.missed)
			s.Int(m.lag)
			s.Bool(m.listed)
		}
	}
	return nil
}
