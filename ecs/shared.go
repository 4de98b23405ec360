package ecs

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// maxSpareTables bounds the emptied tables that an archetype keeps for reuse.
const maxSpareTables = 4

// group is one value of a shared component. It lasts as long as a table has the value.
type group struct {
	component *component
	value     any
	tables    []*table
}

func (g *group) data() unsafe.Pointer { return g.component.Unbox(&g.value) }

// checkShared refuses a value that a map could not find again.
func checkShared(value any) {
	if !isSelfEqual(reflect.ValueOf(value)) {
		panic(fmt.Sprintf("ecs: shared component %T is not equal to itself: %+v; keep NaN, slices, maps and functions out of it", value, value))
	}
}

func isSelfEqual(v reflect.Value) bool { return v.Comparable() && v.Equal(v) }

// groupOf returns the group of the value at p. A new group is not entered in
// c.groups until a table has it.
func (c *component) groupOf(p unsafe.Pointer) *group {
	if !c.HasInterfaces() {
		if g := c.groups[c.View(p)]; g != nil {
			return g
		}
	}
	return c.groupOfBoxed(c.Value(p).Interface())
}

func (c *component) groupOfBoxed(value any) *group {
	// An interface can hide something that a map cannot hash.
	if !c.HasInterfaces() {
		if g := c.groups[value]; g != nil {
			return g
		}
	}
	checkShared(value)
	return cmp.Or(c.groups[value], &group{component: c, value: value})
}

// tableLike returns a's table whose shared values are those of override, or else of like.
func (w *World) tableLike(a *archetype, like *table, override ...*group) *table {
	t := a.only
	inline(func() {
		if t == nil {
			t = w.sharedTable(a, like.groups, override)
		}
	})
	return t
}

func (w *World) sharedTable(a *archetype, inherited, override []*group) *table {
	groups := make([]*group, 0, 8)
	for _, c := range a.shared {
		g := groupIn(override, c)
		if g == nil {
			g = groupIn(inherited, c)
		}
		groups = append(groups, g)
	}
	rarest := slices.MinFunc(groups, func(a, b *group) int { return cmp.Compare(len(a.tables), len(b.tables)) })
	for _, t := range rarest.tables {
		if t.archetype == a && slices.Equal(t.groups, groups) {
			return t
		}
	}

	var t *table
	if last := len(a.spare) - 1; last >= 0 {
		t, a.spare[last], a.spare = a.spare[last], nil, a.spare[:last]
	} else {
		t = &table{archetype: a, tail: &noSegment}
	}
	w.tablesMade++
	t.serial, t.groups = w.tablesMade, append(t.groups, groups...)
	for _, g := range groups {
		if len(g.tables) == 0 {
			g.component.groups[g.value] = g
		}
		g.tables = append(g.tables, t)
	}
	a.tables = append(a.tables, t)
	return t
}

func groupIn(groups []*group, c *component) *group {
	for _, g := range groups {
		if g.component == c {
			return g
		}
	}
	return nil
}

// reclaim forgets an empty table of shared values, and the values that only it had.
func (w *World) reclaim(t *table) {
	a := t.archetype
	a.tables = withoutTable(a.tables, t)
	for _, g := range t.groups {
		if g.tables = withoutTable(g.tables, t); len(g.tables) == 0 {
			delete(g.component.groups, g.value)
		}
	}
	clear(t.groups)
	t.groups, t.serial, t.reserved = t.groups[:0], 0, 0
	if len(a.spare) < maxSpareTables {
		a.spare = append(a.spare, t)
		t.dropSpares(1)
	} else {
		t.dropSpares(0)
	}
}

func withoutTable(tables []*table, t *table) []*table {
	i, _ := slices.BinarySearchFunc(tables, t, compareAge)
	return slices.Delete(tables, i, i+1)
}

func compareAge(a, b *table) int { return cmp.Compare(a.serial, b.serial) }
