package bridge

import (
	"bytes"
	"reflect"
	"unsafe"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
)

// BakedSystem returns what molt port makes of the Update of a component T. Each
// frame it bakes every T into an entity's C, runs the system over the columns,
// and then gives each result to finish, in the tree's order.
//
// The outcome is always that of calling each Update in turn, provided that
// Update is bake, the system's pure function and finish. For if finishing one
// component changes what a later one would bake, that one gets its own Update
// instead; and if it stops a later one from updating, that result is dropped.
//
// An entity stands for a place in the order, not for one object. All trees that
// share the result must be stepped from one goroutine.
func BakedSystem[T, C any, P interface {
	*T
	gameobject.Updater
}](w *ecs.World, bake func(P, *gameobject.Object) C, system func(Rows, float64), finish func(P, *gameobject.Object, C, float64)) gameobject.System {
	s := &bakedSystem[T, C, P]{
		set:  NewSet(w, Bind(Copy(func(c *C) *C { return c }))),
		bake: bake, system: system, finish: finish,
		data: dataRanges(nil, reflect.TypeFor[C](), 0),
	}
	return gameobject.SystemFor(s.run)
}

type bakedSystem[T, C any, P interface {
	*T
	gameobject.Updater
}] struct {
	set    *Set
	bake   func(P, *gameobject.Object) C
	system func(Rows, float64)
	finish func(P, *gameobject.Object, C, float64)
	data   []byteRange

	// For each baked member: its place, what it baked, and the system's result.
	places            []int
	before, after     []C
	running, bakedAll bool
}

func (s *bakedSystem[T, C, P]) run(members gameobject.Members[T], dt float64) {
	var places []int
	var failure any
	if !s.running { // a hook may step another tree
		s.running = true
		defer func() { s.running = false }()
		failure = s.runAhead(members, dt)
		places = s.places
	}
	next, unchanged := 0, 0
	for i := range members.Len() {
		row := -1
		if next < len(places) && places[next] == i {
			row, next = next, next+1
		}
		component, o := members.At(i)
		if component == nil {
			continue
		}
		if row >= 0 && s.same(s.bake(component, o), &s.before[row]) {
			if unchanged++; failure == nil {
				s.finish(component, o, s.after[row], dt)
				continue
			}
		}
		P(component).Update(o, dt)
	}
	if failure != nil && unchanged == len(places) && s.bakedAll {
		panic(failure) // running ahead was not the cause, so the system is at fault
	}
}

// runAhead runs the system. It returns a panic, since a member may fail now that would not in its turn.
func (s *bakedSystem[T, C, P]) runAhead(members gameobject.Members[T], dt float64) (failure any) {
	defer func() { failure = recover() }()
	s.places, s.before, s.bakedAll = s.places[:0], s.before[:0], false
	for i := range members.Len() {
		if component, o := members.At(i); component != nil {
			s.before = append(s.before, s.bake(component, o))
			s.places = append(s.places, i)
		}
	}
	s.after, s.bakedAll = append(s.after[:0], s.before...), true
	for batch := range TrackValues(s.set, s.after) {
		s.system(batch, dt)
	}
	return nil
}

// same compares bits, because == takes -0 for 0.
func (s *bakedSystem[T, C, P]) same(a C, b *C) bool {
	x, y := unsafe.Slice((*byte)(unsafe.Pointer(&a)), unsafe.Sizeof(a)), unsafe.Slice((*byte)(unsafe.Pointer(b)), unsafe.Sizeof(a))
	for _, r := range s.data {
		if !bytes.Equal(x[r.start:r.end], y[r.start:r.end]) {
			return false
		}
	}
	return true
}

type byteRange struct{ start, end uintptr }

// dataRanges appends the bytes of a t at the offset that are not padding.
func dataRanges(ranges []byteRange, t reflect.Type, offset uintptr) []byteRange {
	switch last := len(ranges) - 1; {
	case t.Kind() == reflect.Struct:
		for i := range t.NumField() {
			ranges = dataRanges(ranges, t.Field(i).Type, offset+t.Field(i).Offset)
		}
	case t.Kind() == reflect.Array:
		for i := range t.Len() {
			ranges = dataRanges(ranges, t.Elem(), offset+uintptr(i)*t.Elem().Size())
		}
	case last >= 0 && ranges[last].end == offset:
		ranges[last].end += t.Size()
	default:
		ranges = append(ranges, byteRange{offset, offset + t.Size()})
	}
	return ranges
}
