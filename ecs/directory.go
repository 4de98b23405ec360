package ecs

import (
	"fmt"
	"math"
	"slices"

	"github.com/molt/molt/internal/deep"
)

// location is a segment's id above a row in it.
type location uint32

func (l location) segment() int { return int(l >> rowBits) }
func (l location) row() int     { return int(l & rowMask) }

// record says where the entity with some index is.
type record struct {
	stamp uint32 // of the handle, or vacant
	at    location
	birth uint32 // grows with each spawn
}

const (
	vacant = math.MaxUint32 // the stamp of no handle

	// The directory gives memory back in pages of this many indices.
	pageSize = 1 << 14
	// A directory smaller than this is not worth trimming.
	minTrimmed = 4 * pageSize
)

// directory hands out entity handles and finds their rows.
type directory struct {
	records []record
	base    uint32 // the tag's bits in the low half of a handle
	births  uint32
	tag     deep.Handle
	free    []Entity // the next handle of each vacant index
	// floors holds, for each page that was trimmed, the last version it used.
	floors   []uint16
	retired  int
	trimAt   int // the length of free at which to try trimming
	reserved int
	// renumbered counts the times that births were given new numbers.
	renumbered int
}

func (d *directory) setTag(tag deep.Handle) { d.tag, d.base = tag, uint32(tag) }

func (d *directory) live() int { return len(d.records) - len(d.free) - d.retired }

// find returns e's record, or nil if e is stale or foreign.
func (d *directory) find(e Entity) *record {
	if i := uint(uint32(e.bits) - d.base); i < uint(len(d.records)) && d.records[i].stamp == uint32(e.bits>>32) {
		return &d.records[i]
	}
	return nil
}

// handle returns the live entity with the given index.
func (d *directory) handle(index int) Entity {
	return Entity{deep.Handle(d.records[index].stamp)<<32 | deep.Handle(d.base) | deep.Handle(index)}
}

// successor returns the next handle with e's index. An entity that a restore
// brought back has an older tag than the world, which must not be used again.
func (d *directory) successor(e Entity) Entity { return Entity{(e.bits&^tagMask + versionOne) | d.tag} }

// retag gives the entities yet to be spawned handles that no world has handed out.
func (d *directory) retag() {
	d.tag = newTagBeside(d.tag)
	for i, e := range d.free {
		d.free[i].bits = e.bits&^tagMask | d.tag
	}
}

// extend returns a handle with a new index.
func (d *directory) extend() Entity {
	for {
		index := len(d.records)
		if index == maxEntities {
			panic(fmt.Sprintf("ecs: a world holds at most %d entities; despawn some, or use several worlds", maxEntities))
		}
		if index == cap(d.records) {
			d.grow(max(index/4, 64))
		}
		d.records = append(d.records, record{stamp: vacant})
		var floor uint16
		if page := index / pageSize; page < len(d.floors) {
			floor = d.floors[page]
		}
		if floor < lastVersion {
			return makeEntity(d.tag, index, floor+1)
		}
		d.retired++
	}
}

// grow makes room for exactly n more records.
func (d *directory) grow(n int) {
	if need := min(len(d.records)+n, maxEntities); need > cap(d.records) {
		d.records = append(make([]record, 0, need), d.records...)
	}
}

// expect makes sure that n more births fit in the counter.
func (d *directory) expect(n int) {
	if uint64(d.births)+uint64(n) > math.MaxUint32 {
		d.renumber()
	}
}

func (d *directory) renumber() {
	live := d.byBirth()
	for i, index := range live {
		d.records[index].birth = uint32(i)
	}
	d.births = uint32(len(live))
	d.renumbered++
}

// byBirth returns the indices of the live entities in spawn order.
func (d *directory) byBirth() []uint32 {
	live, sorted := make([]uint32, 0, d.live()), true
	oldest, last := uint32(math.MaxUint32), uint32(0)
	for i := range d.records {
		if r := &d.records[i]; r.stamp != vacant {
			live, sorted = append(live, uint32(i)), sorted && r.birth >= last
			oldest, last = min(oldest, r.birth), r.birth
		}
	}
	if sorted {
		return live
	}
	// A radix sort, from the lowest digit of the age.
	const digitBits = 11
	keys, spare := make([]uint64, len(live)), make([]uint64, len(live))
	for i, index := range live {
		keys[i] = uint64(d.records[index].birth-oldest)<<32 | uint64(index)
	}
	for shift := 32; uint64(d.births-oldest)>>(shift-32) > 0; shift += digitBits {
		var starts [1<<digitBits + 1]uint32
		for _, key := range keys {
			starts[key>>shift%(1<<digitBits)+1]++
		}
		for i := range 1 << digitBits {
			starts[i+1] += starts[i]
		}
		for _, key := range keys {
			next := &starts[key>>shift%(1<<digitBits)]
			spare[*next] = key
			*next++
		}
		keys, spare = spare, keys
	}
	for i, key := range keys {
		live[i] = uint32(key)
	}
	return live
}

// release ends e's life.
func (d *directory) release(e Entity, r *record) {
	r.stamp = vacant
	if e.version() == lastVersion {
		d.retired++
		return
	}
	d.free = append(d.free, d.successor(e))
}

// releaseAll ends the lives of entities, so that the first is reused first.
func (d *directory) releaseAll(entities []Entity) {
	records, n := d.records, len(d.free)
	free := slices.Grow(d.free, len(entities))[:n+len(entities)]
	for i := len(entities) - 1; i >= 0; i-- {
		e := entities[i]
		records[e.Index()].stamp = vacant
		if e.version() != lastVersion {
			free[n] = d.successor(e)
			n++
		}
	}
	d.retired += len(free) - n
	d.free = free[:n]
}

// trimIfSparse drops the vacant pages at the end once most entities are gone.
// It tries again each time the live entities halve, so its cost is amortised.
func (d *directory) trimIfSparse() {
	live := d.live()
	if live > len(d.records)/4 {
		d.trimAt = len(d.free) + live - len(d.records)/4
		return
	}
	keep := len(d.records)
	for keep > max(d.reserved, minTrimmed) && d.records[keep-1].stamp == vacant {
		keep--
	}
	if keep = (keep + pageSize - 1) / pageSize * pageSize; keep <= len(d.records)/2 {
		d.truncate(keep)
	}
	d.trimAt = max(minTrimmed, len(d.free)+(live+1)/2)
}

func (d *directory) truncate(keep int) {
	pages := (len(d.records) + pageSize - 1) / pageSize
	d.floors = append(d.floors, make([]uint16, max(0, pages-len(d.floors)))...)
	reusable := make([]int, pages)
	var free []Entity
	for _, e := range d.free {
		if page := e.Index() / pageSize; e.Index() < keep {
			free = append(free, e)
		} else {
			reusable[page]++
			d.floors[page] = max(d.floors[page], e.version()-1)
		}
	}
	// A page with a retired index has used every version.
	for page := keep / pageSize; page < pages; page++ {
		if retired := min(pageSize, len(d.records)-page*pageSize) - reusable[page]; retired > 0 {
			d.floors[page] = lastVersion
			d.retired -= retired
		}
	}
	d.records, d.free = slices.Clone(d.records[:keep]), free
}
