package ecs_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
)

// updated returns w's snapshot as an older game would have made it: each pair
// of names gives a type of this program, and the name, as long, that it had there.
func updated(t *testing.T, w *ecs.World, names ...string) []byte {
	snapshot := save(t, w)
	snapshot = snapshot[:len(snapshot)-4]
	for pair := range slices.Chunk(names, 2) {
		require.Len(t, pair[1], len(pair[0]))
		snapshot = bytes.ReplaceAll(snapshot, []byte(pair[0]), []byte(pair[1]))
	}
	return sealed(snapshot)
}

type bag struct{ Coins int }

type knightV1 struct {
	HP    int16
	Mana  *bag
	Purse *bag
	Title string
	Speed float32
	Marks [2]uint8
	Notes map[string][]bag
}

type knightV2 struct {
	_      struct{} `was:"Mana,Notes"`
	Speed  float64
	Armour int
	Title  string
	Health int `was:"HP"`
	Purse  *bag
	Marks  [3]int
}

func (k *knightV2) SetDefaults() { k.Armour, k.Title = 5, "sir" }

func TestFieldsLoadByName(t *testing.T) {
	old, purse := ecs.NewWorld(), &bag{9}
	e := old.Spawn(knightV1{-7, purse, purse, "", 1.5, [2]uint8{200, 2}, map[string][]bag{"a": {{1}}}})
	ecs.Register(knightV2{})
	w := ecs.NewWorld()
	require.NoError(t, w.Restore(updated(t, old, "knightV1", "knightV2")))
	assert.Equal(t, knightV2{Speed: 1.5, Armour: 5, Health: -7, Purse: &bag{9}, Marks: [3]int{200, 2}}, ecs.LookupOf[knightV2](w).Get(e))
}

func TestAnUndeclaredLossIsAnError(t *testing.T) {
	type (
		archerV1 struct{ Arrows, Gold int }
		archerV2 struct{ Gold int }
		archerV3 struct{ Arrows, Gold uint8 }
		archerV4 struct{ Arrows, Gold string }
		archerV6 struct {
			Arrows, Gold int
			Quiver       int `was:"Arrows"`
		}
	)
	old := ecs.NewWorld()
	old.Spawn(archerV1{1, 300})
	ecs.NewWorld().Spawn(archerV2{}, archerV3{}, archerV4{}, archerV6{})
	for name, want := range map[string]string{
		"archerV2": "ecs_test.archerV2 has no field Arrows any more; tag its successor `was:\"Arrows\"`",
		"archerV3": "ecs_test.archerV3.Gold: the saved 300 does not fit in uint8",
		"archerV4": "ecs_test.archerV4.Arrows: a saved int cannot become a string",
		"archerV6": "ecs_test.archerV6.Arrows has the name that another field is declared to have had",
		"archerV5": "declare it with ecs.Renamed or ecs.Dropped",
	} {
		require.ErrorContains(t, ecs.NewWorld().Restore(updated(t, old, "archerV1", name)), want)
	}
}

func TestTypesMayBeRenamedAndDropped(t *testing.T) {
	type (
		vigourV1 struct{ Points int }
		vigour   struct{ Points int }
		curseV1  struct{ Words []string }
		holder   struct{ Any any }
	)
	const each = 10_000 // together they pass the end of a segment
	old := ecs.NewWorld()
	for i := range 2 * each {
		e := old.Spawn(vigourV1{i}, holder{&curseV1{}})
		if i%2 == 0 {
			old.SetAny(e, curseV1{[]string{"a"}})
		}
	}
	ecs.Resource[curseV1](old).Words = []string{"b"}
	ecs.EventsOf[curseV1](old).Send(curseV1{})
	ecs.EventsOf[vigourV1](old).Send(vigourV1{4})
	ecs.Renamed[vigour]("vigourV0")
	ecs.Dropped("ecs_test.curseV0")

	w := ecs.NewWorld()
	require.NoError(t, w.Restore(updated(t, old, "vigourV1", "vigourV0", "curseV1", "curseV0")))
	require.Len(t, w.Archetypes(), 1)
	for e, v := range ecs.NewQuery1[vigourV1](old).All() {
		require.Equal(t, []any{holder{}, vigour(*v)}, w.Components(e))
	}
	assert.Equal(t, []vigour{{4}}, slices.Collect(ecs.ReaderOf[vigour](w).Read()))
}

func TestAHandleMadeAfterASnapshotStaysDead(t *testing.T) {
	w := ecs.NewWorld()
	hero := w.Spawn()
	w.Despawn(w.Spawn())
	snapshots, made := [][]byte{save(t, w)}, []ecs.Entity{hero}
	for i := range 40 { // from each branch in turn
		require.NoError(t, w.Restore(snapshots[i*7%len(snapshots)]))
		for _, e := range entities(ecs.NewQuery(w)) {
			w.Despawn(e)
		}
		for range 3 {
			e := w.Spawn()
			require.NotContains(t, made, e)
			made = append(made, e)
		}
		snapshots = append(snapshots, save(t, w))
	}
	require.NoError(t, w.Restore(snapshots[0]))
	assert.Equal(t, []ecs.Entity{hero}, slices.DeleteFunc(made, func(e ecs.Entity) bool { return !w.Alive(e) }))
}

func TestPartsOfAValueStayItsParts(t *testing.T) {
	type squad struct {
		Leader *Health // met before the slice that it is in
		Front  []Health
		Back   []Health
		Grid   *[2]Position
		Y      *float64
		Points *int
	}
	w := ecs.NewWorld()
	ranks, grid := []Health{{1}, {2}, {3}}, &[2]Position{1: {Y: math.Pi}}
	e := w.Spawn(squad{&ranks[2], ranks[:2], ranks[1:], grid, &grid[1].Y, &ecs.Resource[Score](w).Points})
	restored := ecs.NewWorld()
	require.NoError(t, restored.Restore(save(t, w)))
	s := ecs.LookupOf[squad](restored).Get(e)
	assert.Equal(t, ecs.LookupOf[squad](w).Get(e), s)
	assert.Same(t, s.Leader, &s.Back[1])
	assert.Same(t, &s.Front[1], &s.Back[0])
	assert.Same(t, &s.Grid[1].Y, s.Y)
	assert.Same(t, &ecs.Resource[Score](restored).Points, s.Points)
}

func TestReadersOutsideSystemsKeepTheirPlaces(t *testing.T) {
	type ear struct{ hits ecs.Reader[Hit] }
	w, fresh := ecs.NewWorld(), ecs.NewWorld()
	kept, keptAfresh := ecs.ReaderOf[Hit](w), ecs.ReaderOf[Hit](fresh)
	ecs.Resource[ear](w).hits = ecs.ReaderOf[Hit](w)
	ecs.EventsOf[Hit](w).Send(Hit{1})
	for range ecs.Resource[ear](w).hits.Read() {
		ecs.EventsOf[Hit](w).Send(Hit{2})
	}
	require.Len(t, slices.Collect(kept.Read()), 2)
	ecs.EventsOf[Hit](w).Send(Hit{3})

	snapshot := save(t, w)
	for world, reader := range map[*ecs.World]ecs.Reader[Hit]{w: kept, fresh: keptAfresh} {
		require.NoError(t, world.Restore(snapshot))
		assert.Equal(t, []Hit{{3}}, slices.Collect(reader.Read()))
		assert.Equal(t, []Hit{{2}, {3}}, slices.Collect(ecs.Resource[ear](world).hits.Read()))
	}
}

func TestAnEventOutlastsAPause(t *testing.T) {
	for _, dt := range []float64{0, 1e-6} {
		w, game := ecs.NewWorld(), ecs.NewSchedule(tallyHits().In(ecs.FixedStep))
		game.Run(w)
		ecs.EventsOf[Hit](w).Send(Hit{7})
		for range 1000 {
			game.RunFor(w, dt)
		}
		game.Run(w)
		assert.Equal(t, 7, ecs.Resource[Score](w).Points)
	}
}

func TestResetKeepsSettings(t *testing.T) {
	type options struct {
		Volume int `ecs:"setting"`
		Score  int
	}
	w := ecs.NewWorld()
	*ecs.Resource[options](w), *ecs.Resource[ecs.FixedTime](w) = options{3, 4}, ecs.FixedTime{Step: 0.5, Owed: 0.1}
	w.Reset()
	assert.Equal(t, options{Volume: 3}, *ecs.Resource[options](w))
	assert.Equal(t, ecs.FixedTime{Step: 0.5}, *ecs.Resource[ecs.FixedTime](w))
}
