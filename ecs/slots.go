package ecs

import "slices"

// slot is an entity's birth above its location, so slots sort into spawn order.
type slot uint64

func slotOf(r *record) slot  { return slot(r.birth)<<32 | slot(r.at) }
func (s slot) at() location  { return location(s) }
func (s slot) birth() uint32 { return uint32(s >> 32) }

// slotList is a sorted list with a gap where the last removal was, as in a text
// editor. A removal costs its distance from the one before, so a loop that
// removes as it goes takes linear time.
type slotList struct {
	slots         []slot
	gapStart, gap int
}

func (l *slotList) len() int { return len(l.slots) - l.gap }

func (l *slotList) at(i int) *slot {
	if i >= l.gapStart {
		i += l.gap
	}
	return &l.slots[i]
}

func (l *slotList) moveGap(to int) {
	switch {
	case l.gap == 0:
	case to < l.gapStart:
		copy(l.slots[to+l.gap:], l.slots[to:l.gapStart])
	default:
		copy(l.slots[l.gapStart:to], l.slots[l.gapStart+l.gap:])
	}
	l.gapStart = to
}

func (l *slotList) remove(i int) {
	l.moveGap(i)
	l.gap++
}

// closeGap makes l.slots the whole list.
func (l *slotList) closeGap() {
	l.moveGap(l.len())
	*l = slotList{slots: l.slots[:l.len()]}
}

// find returns the position of the slot with this birth.
func (l *slotList) find(birth uint32) (position int, found bool) {
	if l.gapStart > 0 && birth <= l.slots[l.gapStart-1].birth() {
		return search(l.slots[:l.gapStart], birth)
	}
	position, found = search(l.slots[l.gapStart+l.gap:], birth)
	return l.gapStart + position, found
}

// search has none of the branches that a processor would guess wrong, and goes
// by quarters, so that it waits for memory half as often.
func search(slots []slot, birth uint32) (int, bool) {
	if len(slots) == 0 || slots[len(slots)-1].birth() < birth {
		return 0, false
	}
	ifReached := func(step, i uint) uint { return step &^ uint((int64(birth)-int64(slots[i]>>32))>>63) }
	position, n := uint(0), uint(len(slots))
	for ; n >= 4; n -= n / 4 * 3 {
		step := n / 4
		position += ifReached(step, position+step) + ifReached(step, position+2*step) + ifReached(step, position+3*step)
	}
	for ; n > 1; n -= n / 2 {
		position += ifReached(n/2, position+n/2)
	}
	return int(position), slots[position].birth() == birth
}

// merge adds slots that are sorted and not yet in the list.
func (l *slotList) merge(arrivals []slot) {
	if len(arrivals) == 0 {
		return
	}
	if l.len() == 0 || *l.at(l.len() - 1) < arrivals[0] {
		l.slots = append(l.slots, arrivals...)
		return
	}
	// Some are older entities that have only now come to match.
	l.closeGap()
	old := len(l.slots)
	l.slots = append(l.slots, arrivals...)
	for n, arrival := range slices.Backward(arrivals) {
		at, _ := slices.BinarySearch(l.slots[:old], arrival)
		copy(l.slots[at+n+1:], l.slots[at:old])
		l.slots[at+n], old = arrival, at
	}
}
