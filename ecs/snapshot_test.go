package ecs_test

import (
	"bytes"
	"encoding/binary"
	"flag"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
)

var writeSample = flag.Bool("write-sample", false, "write the sample snapshot for a new format version")

type secret struct {
	count   int
	floats  [3]float64
	friends []ecs.Entity
	byName  map[string]*ring
	ring    *ring
	shape   any
	when    time.Time
	scratch []int `ecs:"-"`
}

type ring struct {
	next *ring
	id   int8
}

// richWorld has some of everything that a snapshot holds.
func richWorld() (w *ecs.World, hero, pet, dead ecs.Entity) {
	w = ecs.NewWorld()
	dead = w.Spawn(Position{})
	pet = w.Spawn(Position{1, 2}, Team{ID: 3}, Enemy{})
	loop := &ring{id: -7}
	loop.next = loop
	hero = w.Spawn(ecs.Name("hero"), Target{pet}, secret{
		count: -5, floats: [3]float64{math.NaN(), math.Inf(1), math.Copysign(0, -1)},
		friends: []ecs.Entity{pet, dead}, byName: map[string]*ring{"a": loop, "b": nil}, ring: loop,
		shape: Health{9}, when: time.Unix(1e9, 5).UTC(), scratch: []int{1},
	})
	_ = w.SetParent(pet, hero)
	w.Despawn(w.Spawn(Sound{Channel: 4}))
	w.Despawn(dead)
	ecs.Resource[Score](w).Points = 11
	ecs.EventsOf[Hit](w).Send(Hit{2})
	return w, hero, pet, dead
}

func save(t testing.TB, w *ecs.World) []byte {
	t.Helper()
	snapshot, err := w.Save()
	require.NoError(t, err)
	return snapshot
}

func TestPromise18RestoreKeepsEverything(t *testing.T) {
	w, hero, pet, dead := richWorld()
	restored := ecs.NewWorld()
	stranger := restored.Spawn(Position{})
	score := ecs.Resource[Score](restored)
	require.NoError(t, restored.Restore(save(t, w)))

	for name, copied := range map[string]*ecs.World{"restored": restored, "clone": w.Clone()} {
		assert.Equal(t, w.Hash(), copied.Hash(), name)
		assert.False(t, copied.Alive(dead) || copied.Alive(stranger), name)
		assert.Equal(t, pet, ecs.LookupOf[Target](copied).Get(hero).Entity, name)
		assert.Equal(t, hero, copied.Parent(pet), name)
		assert.Equal(t, []ecs.Entity{pet}, entities(ecs.NewQuery(copied, ecs.Sharing(Team{ID: 3}))), name)
		assert.Equal(t, 1, ecs.NewQuery(copied, ecs.With[ecs.Despawned]()).Count(), name)
		assert.Equal(t, []Hit{{2}}, slices.Collect(ecs.ReaderOf[Hit](copied).Read()), name)

		s := ecs.LookupOf[secret](copied).Get(hero)
		assert.Equal(t, -5, s.count, name)
		assert.True(t, math.IsNaN(s.floats[0]) && math.IsInf(s.floats[1], 1) && math.Signbit(s.floats[2]), name)
		assert.Equal(t, []ecs.Entity{pet, dead}, s.friends, name)
		assert.Same(t, s.ring, s.ring.next, name)
		assert.Same(t, s.ring, s.byName["a"], name)
		assert.NotSame(t, ecs.LookupOf[secret](w).Get(hero).ring, s.ring, name)
		assert.Equal(t, Health{9}, s.shape, name)
		assert.True(t, s.when.Equal(time.Unix(1e9, 5)), name)
		assert.Nil(t, s.scratch, name)
	}
	assert.Equal(t, 11, score.Points, "a pointer to a resource outlasts a restore")
	require.NoError(t, restored.Rollback(save(t, w)))
	assert.Equal(t, w.Spawn(), restored.Spawn(), "after a rollback the next handle is the same too")
}

func TestPromise18WhatCannotBeSavedIsNamed(t *testing.T) {
	type inner struct{ onHit func() }
	type scripted struct{ parts []inner }
	type linked struct {
		Outside *Health `ecs:"shared"`
	}
	type piped struct{ c chan int }

	for _, c := range []struct {
		fill func(*ecs.World)
		want string
	}{
		{func(w *ecs.World) { w.Spawn(ecs.Name("boss"), scripted{[]inner{{func() {}}}}) }, `entity 0v1 ("boss"): component ecs_test.scripted.parts.onHit: it is a func`},
		{func(w *ecs.World) { w.Spawn(linked{&Health{}}) }, "ecs_test.linked.Outside: it refers to something outside the world"},
		{func(w *ecs.World) { ecs.Resource[piped](w).c = make(chan int) }, "resource ecs_test.piped.c: it is a chan"},
		{func(w *ecs.World) { ecs.EventsOf[inner](w).Send(inner{func() {}}) }, "event ecs_test.inner.onHit"},
	} {
		w := ecs.NewWorld()
		c.fill(w)
		_, err := w.Save()
		require.ErrorContains(t, err, c.want)
	}
}

func TestPromise19ResumedRunEqualsUnbrokenRun(t *testing.T) {
	const stop, end = 23, 60
	frame := func(i int) float64 { return float64(i%4) / 100 }
	play := func(w *ecs.World, game *ecs.Schedule, from, to int) {
		for i := from; i < to; i++ {
			game.RunFor(w, frame(i))
		}
	}
	w, game := ecs.NewWorld(), newGame()
	play(w, game, 0, stop)
	snapshot, clone := save(t, w), w.Clone()
	play(w, game, stop, end)
	want, count := w.Hash(), w.Len()

	fresh := ecs.NewWorld()
	require.NoError(t, fresh.Restore(snapshot))
	require.NoError(t, fresh.Restore(snapshot))
	play(fresh, newGame(), stop, end)
	assert.Equal(t, want, fresh.Hash(), "in a new world, restored twice")
	assert.Equal(t, count, fresh.Len())

	require.NoError(t, w.Restore(snapshot))
	play(w, game, stop, end)
	assert.Equal(t, want, w.Hash(), "rolled back in the same world")

	play(clone, game, stop, end)
	assert.Equal(t, want, clone.Hash(), "in a clone")
}

func TestPromise20BadSnapshotLeavesTheWorld(t *testing.T) {
	source, _, _, _ := richWorld()
	snapshot := save(t, source)
	w := ecs.NewWorld()
	e := w.Spawn(Health{3})
	before := w.Hash()
	for i := range snapshot {
		flipped := slices.Clone(snapshot)
		flipped[i] ^= 1 << (i % 8)
		require.Error(t, w.Restore(flipped), "byte %d flipped", i)
		require.Error(t, w.Restore(snapshot[:i]), "cut at %d", i)
	}
	for i := 12; i < len(snapshot)-4; i++ {
		require.Error(t, w.Restore(sealed(snapshot[:i])), "cut at %d, with a good checksum", i)
	}
	assert.Equal(t, before, w.Hash())
	assert.True(t, w.Alive(e))
}

// sealed returns data with the checksum that a snapshot ends in.
func sealed(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clone(data), crc32.ChecksumIEEE(data))
}

func TestRestoreNamesWhatItCannotRead(t *testing.T) {
	w := ecs.NewWorld()
	w.Spawn(Health{})
	snapshot := save(t, w)
	body := snapshot[:len(snapshot)-4]
	name := slices.Index(body, 'H')
	for string(body[name:name+6]) != "Health" {
		name++
	}
	edited := func(at int) []byte {
		data := slices.Clone(body)
		data[at]++
		return sealed(data)
	}
	require.ErrorContains(t, w.Restore(edited(8)), "format version 3")
	require.ErrorContains(t, w.Restore(edited(name)), `ecs_test.Iealth"; pass a value of it to ecs.Register`)
	require.ErrorContains(t, w.Restore(edited(bytes.Index(body, []byte("Points")))), "ecs_test.Health has no field Qoints any more")
	require.ErrorContains(t, w.Restore([]byte("{}")), "does not begin as a snapshot does")
}

func TestEachVersionsSampleStillOpens(t *testing.T) {
	want, _, _, _ := richWorld()
	if *writeSample {
		require.NoError(t, os.WriteFile("testdata/version2.snapshot", save(t, want), 0o600))
	}
	ecs.Register(Health{})
	for _, path := range []string{"testdata/version1.snapshot", "testdata/version2.snapshot"} {
		sample, err := os.ReadFile(path)
		require.NoError(t, err)
		w := ecs.NewWorld()
		require.NoError(t, w.Restore(sample), path)
		assert.Equal(t, want.Hash(), w.Hash(), path)
	}
	assert.Equal(t, uint64(0x528e62ad09511f9), want.Hash(), "the hash is the same in every process and on every platform")
}

func TestRestoreKeepsARandomSource(t *testing.T) {
	type dice struct{ *rand.Rand }
	w := ecs.NewWorld()
	d := ecs.Resource[dice](w)
	d.Rand = rand.New(rand.NewPCG(1, 2))
	snapshot := save(t, w)
	want := d.Uint64()
	require.NoError(t, w.Restore(snapshot))
	assert.Equal(t, want, d.Uint64())
}

func TestRestoreIsNewsToQueriesAndHooks(t *testing.T) {
	w := ecs.NewWorld()
	e := w.Spawn(Health{1})
	snapshot := save(t, w)
	changed, all := ecs.NewQuery(w, ecs.Changed[Health]()), ecs.NewQuery(w, ecs.With[Health]())
	var removed []int
	ecs.Watch(w, ecs.Hooks[Health]{Removing: func(_ ecs.Entity, h *Health) { removed = append(removed, h.Points) }})
	w.Despawn(e)
	later := w.Spawn(Health{2})
	assert.Equal(t, later, all.At(0))
	assert.Len(t, entities(changed), 1)

	require.NoError(t, w.Restore(snapshot))
	assert.Equal(t, []int{1, 2}, removed)
	assert.Equal(t, e, all.At(0))
	assert.Equal(t, []ecs.Entity{e}, entities(changed))
	assert.Empty(t, entities(changed))
}

func TestCloneIsIndependent(t *testing.T) {
	type view struct {
		Image *Health `ecs:"shared"`
		Kind  reflect.Type
		Draw  func() int
	}
	w := ecs.NewWorld()
	coins, image := 5, &Health{}
	e := w.Spawn(Satchel{[]string{"rope"}, &coins, map[string]int{"a": 1}}, view{image, reflect.TypeFor[int](), func() int { return 7 }})
	*ecs.Resource[[]Hit](w) = []Hit{{1}}
	*ecs.Local[int](w) = 3
	before := w.Hash()

	clone := w.Clone()
	assert.Equal(t, before, clone.Hash())
	satchel := ecs.StoreOf[Satchel](clone).Edit(e)
	satchel.Items[0], *satchel.Coins, satchel.Notes["a"] = "axe", 0, 2
	(*ecs.Resource[[]Hit](clone))[0].Damage = 2
	assert.Equal(t, before, w.Hash())
	assert.NotEqual(t, before, clone.Hash())

	copied := ecs.LookupOf[view](clone).Get(e)
	assert.Same(t, image, copied.Image)
	assert.Same(t, reflect.TypeFor[int](), copied.Kind)
	assert.Equal(t, 7, copied.Draw())
	assert.Zero(t, *ecs.Local[int](clone))
}

func TestHandlesToAWorldAreNotData(t *testing.T) {
	type cache struct{ movers *ecs.Query }
	w := ecs.NewWorld()
	ecs.Resource[cache](w).movers = ecs.NewQuery(w)
	assertPanics(t, func() { w.Clone() }, "ecs_test.cache", "ecs.Local")
	_, err := w.Save()
	require.ErrorContains(t, err, "ecs_test.cache.movers: it leads to a World")
}

func TestHashSeesEachKindOfState(t *testing.T) {
	seen := map[uint64]string{}
	for name, change := range map[string]func(*ecs.World, ecs.Entity){
		"nothing":  func(*ecs.World, ecs.Entity) {},
		"last bit": func(w *ecs.World, e ecs.Entity) { ecs.StoreOf[Position](w).Edit(e).X = math.Nextafter(1, 2) },
		"tag":      func(w *ecs.World, e ecs.Entity) { w.SetAny(e, ecs.Disabled{}) },
		"shared":   func(w *ecs.World, e ecs.Entity) { w.SetAny(e, Team{ID: 4}) },
		"parent":   func(w *ecs.World, e ecs.Entity) { _ = w.SetParent(e, ecs.Entity{}) },
		"entity":   func(w *ecs.World, _ ecs.Entity) { w.Spawn() },
		"resource": func(w *ecs.World, _ ecs.Entity) { ecs.Resource[Score](w).Points++ },
		"event":    func(w *ecs.World, _ ecs.Entity) { ecs.EventsOf[Hit](w).Send(Hit{}) },
	} {
		w, _, pet, _ := richWorld()
		change(w, pet)
		assert.Empty(t, seen[w.Hash()], "same hash as %s", name)
		seen[w.Hash()] = name
	}
	w, _, _, _ := richWorld()
	ecs.Resource[Health](w)
	ecs.ReaderOf[Score](w)
	ecs.NewQuery(w, ecs.Added[Velocity]())
	assert.Equal(t, "nothing", seen[w.Hash()], "handles are not state")
}
