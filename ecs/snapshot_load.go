package ecs

import (
	"encoding/binary"
	"math"
	"reflect"
	"strings"

	"github.com/molt/molt/internal/deep"
	"github.com/molt/molt/internal/friend"
)

// loader reads the body of a snapshot into a new world, and checks every rule
// that a world relies on. Only then does the running world change.
type loader struct {
	*deep.Decoder
	world, into *World
	placed      int
	numbers     []byte // version 1's, in the form of later ones
	places      map[reflect.Type][]place
	readers     []savedReader
}

// unplaced is the location of a live entity that no table has claimed yet.
const unplaced = location(math.MaxUint32)

func (in snapshots) Stage(d *deep.Decoder) friend.StagedWorld {
	l := &loader{Decoder: d, world: NewWorld(), into: in.world, places: map[reflect.Type][]place{}}
	d.Preferred, d.Finders = in.world.uses, append(d.Finders, l.find)
	return l
}

func (l *loader) Read() any {
	for _, section := range [...]func(){l.directory, l.tables, l.toggles, l.resources, l.events, l.marks} {
		if l.Err != nil {
			return nil
		}
		section()
	}
	if l.Err == nil {
		l.Require(l.world.hierarchyIsSound(), "parents and children do not agree")
	}
	return l.world
}

func (l *loader) Commit(how friend.Restoring) {
	w := l.into
	w.beginChange("Restore", nil, Entity{})
	for _, hooks := range *Local[snapshotHooks](w) {
		if hooks.BeforeRestore != nil {
			hooks.BeforeRestore()
		}
	}
	if how == friend.Restart {
		for t, r := range w.resources {
			deep.CopySettings(r.plan, l.world.resource(t).data, r.data)
		}
	}
	if how != friend.Rollback {
		l.world.retag()
	}
	w.clear()
	for _, r := range w.resources {
		r.Value(r.data).SetZero()
	}
	w.copyState(l.world, nil)
	for t, places := range l.places {
		w.streamOf(t).resume(places)
	}
	for _, r := range l.readers {
		w.streamOf(r.mark.events).seat(r.mark, r.place)
	}
	for _, hooks := range *Local[snapshotHooks](w) {
		if hooks.AfterRestore != nil {
			hooks.AfterRestore()
		}
	}
}

// uint32s reads n numbers, and returns four bytes for each, or none after an error.
func (l *loader) uint32s(n int) []byte {
	if !l.Version1 {
		return l.Take(4 * n)
	}
	for l.numbers = l.numbers[:0]; n > 0 && l.Err == nil; n-- {
		l.numbers = binary.LittleEndian.AppendUint32(l.numbers, uint32(l.Int(maxEntities)))
	}
	if l.Err != nil {
		return nil
	}
	return l.numbers
}

func (l *loader) directory() {
	w := l.world
	w.setTag(deep.Handle(l.Uint()) & tagMask)
	w.tick.Store(l.Uint() | 1)
	w.trimAt, w.reserved = l.Int(2*maxEntities), l.Int(maxEntities)
	w.floors = make([]uint16, l.Count())
	for i := range w.floors {
		w.floors[i] = uint16(l.Int(lastVersion))
	}
	l.records()
	for birth, in := uint32(0), l.uint32s(int(w.births)); len(in) >= 4; birth, in = birth+1, in[4:] {
		index := uint(binary.LittleEndian.Uint32(in))
		if index >= uint(len(w.records)) || w.records[index].stamp == vacant || w.records[index].birth != unlisted {
			l.Require(false, "an entity is listed twice")
			return
		}
		w.records[index].birth = birth
	}
	for range l.Count() {
		index := l.Int(len(w.records) - 1)
		if l.Err != nil || !l.Require(w.records[index].stamp == vacant && w.records[index].birth == unlisted, "an entity is listed twice") {
			return
		}
		w.records[index].birth = 0
		w.free = append(w.free, makeEntity(w.tag, index, uint16(max(1, l.Int(lastVersion)))))
	}
	w.retired = len(w.records) - int(w.births) - len(w.free)
}

// unlisted is the birth of a record that is neither in the spawn order nor among the free yet.
const unlisted = math.MaxUint32

func (l *loader) records() {
	w := l.world
	in := l.uint32s(l.Int(min(len(l.Bytes), maxEntities)))
	w.records = make([]record, len(in)/4)
	for i := range w.records {
		stamp := binary.LittleEndian.Uint32(in[4*i:])
		if l.Version1 { // which has the version alone, and 0 for a vacant index
			if stamp = makeEntity(w.tag, 0, uint16(stamp)).stamp(); uint16(stamp) == 0 {
				stamp = vacant
			}
		}
		w.records[i] = record{stamp: stamp, at: unplaced, birth: unlisted}
		if stamp == vacant {
			continue
		}
		if w.births++; uint16(stamp)-1 >= lastVersion {
			l.Require(false, "an entity has a version that none can have")
		}
	}
}

func (l *loader) toggles() {
	for range l.Count() {
		c, _ := l.component()
		toggles := make([]toggle, l.Count())
		for i := range toggles {
			toggles[i] = toggle{l.Uint(), uint32(l.Uint())}
		}
		if c != nil {
			l.world.recordToggles(c).toggles = toggles
		}
	}
}

func (l *loader) resources() {
	for range l.Count() {
		m := l.Type()
		if m == nil {
			return
		}
		if value := l.New(m); value != nil {
			r := l.world.resource(m.To.Type)
			r.Copy(r.data, value)
		}
	}
}

func (l *loader) events() {
	for l.Bool() {
		m := l.Type()
		first, n := l.Uint(), l.Count()
		current := l.Int(n)
		previous := l.Int(current)
		if m == nil || !l.Fits(m, n) || !l.Require(first < math.MaxInt64, "a number is out of range") {
			return
		}
		if m.To == nil {
			l.Values(m, nil, n)
			l.readerPlaces()
			continue
		}
		t := m.To.Type
		l.Require(l.world.streams[t] == nil, "events are listed twice")
		s := l.world.streamOf(t)
		if s == nil {
			l.Fail(notAnEvent(t))
			return
		}
		events := reflect.MakeSlice(reflect.SliceOf(t), n, n)
		l.Values(m, events.UnsafePointer(), n)
		s.startAt(first)
		s.load(backlog{events, first, previous, current}, nil)
		l.places[t] = l.readerPlaces()
	}
}

func (l *loader) readerPlaces() (places []place) {
	if l.Version1 {
		return nil
	}
	for n := l.Count(); n > 0 && l.Err == nil; n-- {
		var numbers [placeNumbers]int
		for i := range numbers {
			numbers[i] = l.Int(math.MaxInt32)
		}
		places = append(places, placeFrom(numbers[:]))
	}
	return places
}

func (l *loader) marks() {
	for n := l.Count(); n > 0 && l.Err == nil; n-- {
		name := l.Text()
		m := &mark{named: true, kind: markKind(l.Int(int(runningMark))), set: l.Bool(), value: l.Uint()}
		if m.kind == eventMark {
			events := l.Type()
			m.missed, m.lag, m.listed = l.Uint(), l.Int(maxHeldFrames+1), l.Bool()
			if events == nil || events.To == nil {
				continue
			}
			if m.events = events.To.Type; !l.Require(l.world.streams[m.events] != nil, "a reader has no events") {
				return
			}
			b := l.world.streams[m.events].backlog()
			l.Require(!m.set || m.value <= b.first+uint64(b.events.Len()), "a reader is ahead of its events")
			name = strings.Replace(name, events.SavedName()+"/", infoOf(m.events).name+"/", 1)
		}
		l.world.marks[name] = m
	}
}
