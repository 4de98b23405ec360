package ecs

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/molt/molt/internal/deep"
)

// saver writes the body of a snapshot. Each method has a twin in loader.
type saver struct {
	*deep.Encoder
	world *World
}

func (in snapshots) Write(e *deep.Encoder) error {
	s := saver{e, in.world}
	tables := slices.DeleteFunc(s.world.tables(), func(t *table) bool { return t.len() == 0 })
	s.Bytes = slices.Grow(s.Bytes, s.estimate(tables))
	s.directory()
	for _, section := range [...]func() error{func() error { return s.tables(tables) }, s.toggles, s.resources, s.events, s.marks} {
		if err := section(); err != nil {
			return err
		}
	}
	return s.Err
}

// estimate is enough for a world of plain values, so that the output is allocated once.
func (s saver) estimate(tables []*table) int {
	size := 4096 + 4*len(s.world.records) + 8*len(s.world.free)
	for _, t := range tables {
		row := 9
		for _, c := range t.archetype.components {
			row += int(c.stride)
		}
		size += row*t.len() + 256*len(t.archetype.components)
	}
	return min(size, deep.MaxBytes)
}

func (s saver) directory() {
	w, le := s.world, binary.LittleEndian
	s.Uint(uint64(w.tag))
	s.Uint(w.tick.Load())
	s.Int(w.trimAt)
	s.Int(w.reserved)
	s.Int(len(w.floors))
	for _, floor := range w.floors {
		s.Int(int(floor))
	}
	s.Int(len(w.records))
	out := s.Extend(4 * len(w.records))
	for i := range w.records {
		le.PutUint32(out[4*i:], w.records[i].stamp)
	}
	out = s.Extend(4 * w.live())
	for i, index := range w.byBirth() {
		le.PutUint32(out[4*i:], index)
	}
	s.Int(len(w.free))
	for _, e := range w.free {
		s.Int(e.Index())
		s.Int(int(e.version()))
	}
}

func (s saver) tables(tables []*table) error {
	s.Int(len(tables))
	for _, t := range tables {
		s.Int(len(t.archetype.components))
		for _, c := range t.archetype.components {
			s.Type(c.plan)
			if s.Bool(c.shared); c.shared {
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

func (s saver) segment(seg *segment) error {
	s.Int(seg.len)
	out := s.Extend(4 * seg.len)
	for i, e := range seg.entities[:seg.len] {
		binary.LittleEndian.PutUint32(out[4*i:], uint32(e.Index()))
	}
	for _, c := range seg.columns {
		if s.Column(c.plan, c.base, seg.len); s.Err != nil {
			return s.blame(c.component, seg.entities[s.Row])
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

func (s saver) blame(c *component, e Entity) error {
	return fmt.Errorf("%s: component %v%w", s.world.describe(e), c.Type, s.Err)
}

func (s saver) toggles() error {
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

func (s saver) resources() error {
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

func (s saver) events() error {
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
		places := s.world.streamOf(t).places()
		s.Int(len(places))
		for _, p := range places {
			for _, n := range p.numbers() {
				s.Int(n)
			}
		}
	}
	s.Bool(false)
	return nil
}

func (s saver) marks() error {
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
