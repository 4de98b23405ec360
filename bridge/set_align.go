package bridge

import "unsafe"

// changes lists how a container differs from what its last pass saw. Elements that are in neither list
// pair off, in order, with equal elements on the other side. An element that moved far is in both.
type changes struct {
	gone []int // positions in the old contents
	came []int // positions in the new contents
	same int   // length of the common prefix
}

// findChanges compares pointers or interfaces by their bits, so it never touches an object, and no
// dynamic type can make it panic.
func findChanges[E any](c *changes, old, now []E) {
	var e E
	if unsafe.Sizeof(e) == unsafe.Sizeof(uintptr(0)) {
		align(c, bitsOf[uintptr](old), bitsOf[uintptr](now))
	} else {
		align(c, bitsOf[[2]uintptr](old), bitsOf[[2]uintptr](now))
	}
}

type bits interface{ uintptr | [2]uintptr }

func bitsOf[W bits, E any](elements []E) []W {
	return unsafe.Slice((*W)(unsafe.Pointer(unsafe.SliceData(elements))), len(elements))
}

// align takes linear time. Any pairing is right; a poor one only lengthens the lists.
func align[W bits](c *changes, old, now []W) {
	c.gone, c.came = c.gone[:0], c.came[:0]
	c.same = commonPrefix(old, now)
	for i, j := c.same, c.same; i < len(old) || j < len(now); {
		gone, came := nextMatch(old[i:], now[j:])
		for end := i + gone; i < end; i++ {
			c.gone = append(c.gone, i)
		}
		for end := j + came; j < end; j++ {
			c.came = append(c.came, j)
		}
		run := commonPrefix(old[i:], now[j:])
		i, j = i+run, j+run
	}
}

func commonPrefix[W bits](a, b []W) int {
	const block = 32 // compared by vector instructions
	n := min(len(a), len(b))
	a, b = a[:n], b[:n]
	i := 0
	for i+block <= n && *(*[block]W)(a[i:]) == *(*[block]W)(b[i:]) {
		i += block
	}
	for i < n && a[i] == b[i] {
		i++
	}
	return i
}

// nextMatch returns how many elements to skip on each side to reach an equal pair, or both lengths.
// It tries every short way, and long ways that remove, insert or replace one stretch.
func nextMatch[W bits](old, now []W) (gone, came int) {
	const near = 3
	if len(old) == 0 || len(now) == 0 {
		return len(old), len(now)
	}
	var null W // nils are all alike, so they say nothing about a shift
	meet := func(i, j int) bool {
		return i < len(old) && j < len(now) && old[i] == now[j] && (i == j || old[i] != null)
	}
	for far := 1; far < max(len(old), len(now)); far++ {
		if meet(far, far) {
			return far, far
		}
		for short := range min(far, near) {
			if meet(far, short) {
				return far, short
			}
			if meet(short, far) {
				return short, far
			}
		}
	}
	return len(old), len(now)
}
