package bridge_test

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
)

type (
	kiteArt  struct{ draw func() }
	kiteTail struct{ length int }
)

// kiteSky is a ported game with each kind of container.
type kiteSky struct {
	world     bridge.World
	viewed    []*viewedKite
	copied    []copiedKite
	listed    bridge.List[kiteView]
	byName    bridge.Map[int, kiteView]
	favourite *viewedKite
	self      *kiteSky
	art       *kiteArt
	frame     int
	window    func() `ecs:"-"`
}

var growTails = ecs.NewSchedule(ecs.Each2(func(t *kiteTail, r reach) { t.length += r.far }), ecs.DespawnIf(func(r reach) bool { return r.far > 30 }))

func (s *kiteSky) update() {
	s.frame++
	s.viewed, s.copied = append(s.viewed, newViewedKite(s.frame%5)), append(s.copied, copiedKite{pace: pace{s.frame % 4}})
	s.listed.Spawn(pace{s.frame % 7})
	s.byName.Set(s.frame%6, &kiteView{&reach{}, &pace{s.frame}})
	s.favourite = s.viewed[len(s.viewed)/2]
	s.world.Run(&s.viewed, viewedSystems)
	s.world.Run(&s.copied, copiedSystems)
	s.world.Run(&s.listed, viewSystems)
	s.world.Run(&s.byName, viewSystems)
	w := s.world.ECS()
	if e, _ := bridge.Sets(w)[0].Entity(s.favourite); !ecs.LookupOf[kiteTail](w).Has(e) {
		w.SetAny(e, kiteTail{})
	}
	s.world.RunAll(growTails)
	s.viewed = s.viewed[s.frame%3/2:]
	s.listed.Spawn(pace{1})
}

func (s *kiteSky) play(frames int) (states [][]int) {
	for range frames {
		s.update()
		state := []int{s.self.frame, s.favourite.far, s.world.ECS().Len(), 0}
		for _, tail := range ecs.NewQuery1[kiteTail](s.world.ECS()).All() {
			state[3] += tail.length
		}
		for _, k := range s.viewed {
			state = append(state, k.far)
		}
		for _, k := range s.copied {
			state = append(state, k.far)
		}
		for _, k := range s.listed.All() {
			state = append(state, k.far)
		}
		for key := range 6 {
			if k := s.byName.At(key); k != nil {
				state = append(state, k.far)
			}
		}
		states = append(states, state)
	}
	return states
}

func newKiteSky() (*kiteSky, *bridge.Saves) {
	s, saves := &kiteSky{art: &kiteArt{func() {}}, window: func() {}}, &bridge.Saves{}
	s.self = s
	saves.Provide("art", s.art)
	return s, saves
}

func TestAPortedGameGoesOnFromASave(t *testing.T) {
	for _, stop := range []int{0, 1, 9, 22} {
		unbroken, _ := newKiteSky()
		want := unbroken.play(stop + 15)[stop:]
		s, saves := newKiteSky()
		s.play(stop)
		data, err := saves.Save(s)
		require.NoError(t, err)
		require.Equal(t, want, s.play(15), "saving changes nothing")

		fresh, freshSaves := newKiteSky()
		for s, saves := range map[*kiteSky]*bridge.Saves{s: saves, fresh: freshSaves} {
			art := s.art
			require.NoError(t, saves.Restore(s, data))
			again, err := saves.Save(s)
			require.NoError(t, err)
			require.NoError(t, saves.Restore(s, again))
			require.Equal(t, want, s.play(15), "from frame %d", stop)
			assert.Same(t, art, s.art)
			assert.NotNil(t, s.window)
		}
	}
}

// A flyer is an emitter: its containers and their world are one of its components.
type (
	kiteString struct {
		world  bridge.World
		listed bridge.List[kiteView]
		viewed []*viewedKite
	}
	flyerView struct {
		*kiteString `ecs:"component"`
	}
	beach struct {
		world  bridge.World
		flyers bridge.List[flyerView]
		frame  int
	}
)

var flyerSystems = bridge.NewSystems[flyerView]()

func (b *beach) play(frames int) (fars []int) {
	for range frames {
		b.frame++
		b.world.Run(&b.flyers, flyerSystems)
		b.flyers.Spawn()
		b.flyers.Add(&flyerView{&kiteString{}})
		for i, f := range b.flyers.All() {
			f.listed.Spawn(pace{b.frame + i})
			f.viewed = append(f.viewed, newViewedKite(i))
			f.world.Run(&f.listed, viewSystems)
			f.world.Run(&f.viewed, viewedSystems)
			f.listed.Spawn(pace{1})
			for _, k := range f.listed.All() {
				fars = append(fars, k.far)
			}
			fars = append(fars, f.viewed[0].far, f.listed.Len(), f.world.ECS().Len())
		}
		b.flyers.Despawn(0, b.frame%3)
	}
	return fars
}

func TestWorldsInComponentsAreSaved(t *testing.T) {
	for stop := range 6 {
		var unbroken, saved, restored beach
		var saves bridge.Saves
		unbroken.play(stop)
		saved.play(stop)
		data, err := saves.Save(&saved)
		require.NoError(t, err)
		require.NoError(t, saves.Restore(&restored, data))
		data, err = saves.Save(&restored)
		require.NoError(t, err)
		require.NoError(t, saves.Restore(&restored, data))
		want := unbroken.play(4)
		assert.Equal(t, want, saved.play(4), "saving at frame %d changes nothing", stop)
		assert.Equal(t, want, restored.play(4), "from frame %d", stop)
	}
}

func TestAListIsNotSavedWithoutItsWorld(t *testing.T) {
	s, saves := newKiteSky()
	s.play(1)
	_, err := saves.Save(&s.listed)
	require.ErrorContains(t, err, "without the World that runs it")
}

func FuzzSavesRestore(f *testing.F) {
	s, saves := newKiteSky()
	s.play(2)
	seed, err := saves.Save(s)
	require.NoError(f, err)
	f.Add(seed[:len(seed)-4])
	f.Add(seed[:len(seed)/2])
	f.Fuzz(func(t *testing.T, data []byte) {
		s, saves := newKiteSky()
		if s.frame = -7; saves.Restore(s, binary.LittleEndian.AppendUint32(slices.Clone(data), crc32.ChecksumIEEE(data))) != nil {
			require.Equal(t, -7, s.frame)
		}
	})
}

func TestASnapshotOfTheWorldAloneNeitherEmptiesNorDoublesAContainer(t *testing.T) {
	s, _ := newKiteSky()
	s.viewed = []*viewedKite{newViewedKite(1), newViewedKite(2)}
	copied := []*copiedKite{{pace: pace{3}}}
	run := func() {
		s.world.Run(&s.viewed, viewedSystems)
		s.world.Run(&copied, copiedSystems)
	}
	run()
	w := s.world.ECS()
	copied[0].far++
	snapshot, err := w.Save()
	require.NoError(t, err)
	s.viewed = append(s.viewed[1:], newViewedKite(5))
	run()
	require.NoError(t, w.Restore(snapshot))
	run()
	assert.Equal(t, []int{4, 10, 7, 3}, []int{s.viewed[0].far, s.viewed[1].far, copied[0].far, w.Len()})

	s.world.Run(&s.listed, viewSystems)
	_, err = w.Save()
	require.ErrorContains(t, err, "save their owner with bridge.Saves")
	require.ErrorContains(t, w.Restore(snapshot), "save their owner with bridge.Saves")
}

type (
	breeze   struct{ speed int }
	weathery struct{ wind *breeze }
	coast    struct {
		worlds [3]bridge.World
		ecs    [3]*ecs.World
		winds  [3]*breeze
		speeds [3]*int
		store  *ecs.Store[weathery]
	}
)

func TestPointersToResourcesStayWithTheirWorlds(t *testing.T) {
	var saved, restored coast
	var saves bridge.Saves
	for i := range saved.worlds {
		w := saved.worlds[i].ECS()
		w.SetResource(breeze{i})
		wind := ecs.Resource[breeze](w)
		saved.ecs[i], saved.winds[i], saved.speeds[i] = w, wind, &wind.speed
		ecs.NewSpawner(w, weathery{wind}).Spawn()
	}
	data, err := saves.Save(&saved)
	require.NoError(t, err)
	require.NoError(t, saves.Restore(&restored, data))
	for i := range restored.worlds {
		w := restored.worlds[i].ECS()
		wind := ecs.Resource[breeze](w)
		assert.Equal(t, i, wind.speed)
		assert.Same(t, w, restored.ecs[i])
		assert.Same(t, wind, restored.winds[i])
		assert.Same(t, &wind.speed, restored.speeds[i])
		require.Equal(t, 1, w.Len())
		for _, c := range ecs.NewQuery1[weathery](w).All() {
			assert.Same(t, wind, c.wind)
		}
	}

	store := ecs.StoreOf[weathery](saved.worlds[1].ECS())
	saved.store = &store
	_, err = saves.Save(&saved)
	require.ErrorContains(t, err, "could be of any of its worlds")
}
