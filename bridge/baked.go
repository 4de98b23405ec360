package bridge

import (
	"reflect"
	"unsafe"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
)

// BakedSystem returns what molt port makes of the Update of a component T. Each
// frame it goes through the tree's Ts a chunk at a time: it bakes each into an
// entity's C, runs the system on that column, and gives the results to finish.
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
}](w *ecs.World, bake func(P, *gameobject.Object) C, system func([]C, float64), finish func(P, *gameobject.Object, C, float64)) gameobject.System {
	s := &bakedSystem[T, C, P]{
		world: w, bake: bake, system: system, finish: finish,
		spawner: ecs.NewSpawner(w, *new(C), standIn[T]{}),
		query:   ecs.NewQuery(w, ecs.Writes[C](), ecs.With[standIn[T]]()),
		mask:    dataMask[C](),
	}
	return gameobject.SystemFor(s.run)
}

// standIn tags the entities of a baked system, which leaves all others with a C alone.
type standIn[T any] struct{}

type bakedSystem[T, C any, P interface {
	*T
	gameobject.Updater
}] struct {
	world   *ecs.World
	spawner *ecs.Spawner
	query   *ecs.Query
	bake    func(P, *gameobject.Object) C
	system  func([]C, float64)
	finish  func(P, *gameobject.Object, C, float64)
	mask    []uintptr

	columns [][]C
	baked   []bakedMember[C] // of the column in hand
	running bool
}

type bakedMember[C any] struct {
	place int
	from  words[C]
}

func (s *bakedSystem[T, C, P]) run(members gameobject.Members[T], dt float64) {
	next := 0
	if !s.running && !s.world.Locked() { // a hook or a system may step another tree
		s.running = true
		defer func() { s.running = false }()
		s.resize(members.Count())
		// The columns are taken first, because finish may spawn and despawn.
		s.columns = s.columns[:0]
		for chunk := range s.query.Chunks() {
			s.columns = append(s.columns, ecs.Write[C](chunk))
		}
		for _, column := range s.columns {
			next = s.runColumn(members, next, column, dt)
		}
	}
	for ; next < members.Len(); next++ {
		if component, o := members.At(next); component != nil {
			P(component).Update(o, dt)
		}
	}
}

// runColumn updates members from the given place on, as many as the column has rows for, and returns the next place.
func (s *bakedSystem[T, C, P]) runColumn(members gameobject.Members[T], place int, column []C, dt float64) int {
	bakedAll, failure := s.runAhead(members, place, column, dt)
	var now words[C]
	held := 0
	for row := 0; row < len(s.baked); place++ {
		baked := &s.baked[row]
		component, o := members.At(place)
		holds := baked.place == place && component != nil
		if holds {
			now.value = s.bake(component, o)
			if holds = same(unsafe.Pointer(&now), unsafe.Pointer(&baked.from), s.mask); holds {
				held++
			}
		}
		if holds && failure == nil {
			s.finish(component, o, column[row], dt)
		} else if component != nil {
			P(component).Update(o, dt)
		}
		if baked.place == place {
			row++
		}
	}
	if failure != nil && bakedAll && held == len(s.baked) {
		panic(failure) // running ahead was not the cause, so the system is at fault
	}
	return place
}

// runAhead bakes members into the column and runs the system. It returns a panic, since a member may
// fail now that would not in its turn.
func (s *bakedSystem[T, C, P]) runAhead(members gameobject.Members[T], place int, column []C, dt float64) (bakedAll bool, failure any) {
	defer func() { failure = recover() }()
	for s.baked = s.baked[:0]; place < members.Len() && len(s.baked) < len(column); place++ {
		if component, o := members.At(place); component != nil {
			value := s.bake(component, o)
			column[len(s.baked)], s.baked = value, append(s.baked, bakedMember[C]{place, words[C]{value: value}})
		}
	}
	bakedAll = true
	s.system(column[:len(s.baked)], dt)
	return true, nil
}

// resize gives the query n entities. Those that go are the youngest, so no row moves.
func (s *bakedSystem[T, C, P]) resize(n int) {
	var surplus []ecs.Entity
	count := s.query.Count()
	for i := n; i < count; i++ {
		surplus = append(surplus, s.query.At(i))
	}
	for _, e := range surplus {
		s.world.Despawn(e)
	}
	s.spawner.SpawnBatch(max(n-count, 0), nil)
}

// words is a C that fills whole words.
type words[C any] struct {
	_     [0]uintptr
	value C
}

// same compares bits, because == takes -0 for 0.
func same(a, b unsafe.Pointer, mask []uintptr) bool {
	var differences uintptr
	for i, data := range mask {
		offset := uintptr(i) * unsafe.Sizeof(data)
		differences |= (*(*uintptr)(unsafe.Add(a, offset)) ^ *(*uintptr)(unsafe.Add(b, offset))) & data
	}
	return differences == 0
}

// dataMask returns the bits of a C that are not padding.
func dataMask[C any]() []uintptr {
	size := unsafe.Sizeof(words[C]{})
	mask := make([]uintptr, size/unsafe.Sizeof(uintptr(0)))
	markData(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(mask))), size), reflect.TypeFor[C]())
	return mask
}

func markData(mask []byte, t reflect.Type) {
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			markData(mask[t.Field(i).Offset:], t.Field(i).Type)
		}
	case reflect.Array:
		for i := range uintptr(t.Len()) {
			markData(mask[i*t.Elem().Size():], t.Elem())
		}
	default:
		for i := range t.Size() {
			mask[i] = 0xff
		}
	}
}
