package bridge_test

import (
	"container/list"
	"maps"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
)

func TestARegularContainerIsOneBatch(t *testing.T) {
	world, set := newMoteSet()
	var motes []*mote
	assert.Zero(t, stepAll(bridge.Track(set, &motes)))

	motes = newMotes(40_000) // several segments
	assert.Equal(t, 1, stepAll(bridge.Track(set, &motes)))
	assert.Equal(t, len(motes), world.Len())
	for _, m := range motes {
		require.Equal(t, [3]int{m.vx, 1, 2}, [3]int{m.x, m.age, m.light})
	}
	assert.Same(t, motes[7].drift, ecs.StoreOf[drift](world).Edit(entityOf(set, motes[7])))
}

func TestADuplicateGivesABatchForEachElementWhileItLasts(t *testing.T) {
	_, set := newMoteSet()
	motes := newMotes(3)
	motes = append(motes, motes[0])
	assert.Equal(t, 4, stepAll(bridge.Track(set, &motes)))
	assert.Equal(t, 2, motes[0].age)

	motes = motes[1:]
	assert.Equal(t, 1, stepAll(bridge.Track(set, &motes)))
	assert.Equal(t, 3, set.Len())
}

func TestAnUnguardedNilPanicsInItsTurn(t *testing.T) {
	_, set := newMoteSet()
	motes := []*mote{newMote(1), nil, newMote(1)}
	assert.PanicsWithValue(t,
		"bridge: nil *bridge_test.mote in a tracked container: keep nils out of it, or guard the loop and call SkipNil on the set",
		func() { stepAll(bridge.Track(set, &motes)) })
	assert.Equal(t, []int{1, 0}, []int{motes[0].x, motes[2].x})

	motes = slices.Delete(motes, 1, 2)
	assert.Equal(t, 1, stepAll(bridge.Track(set, &motes)), "the set works after the panic")
}

func TestAGuardedNilKeepsTheBatchWhole(t *testing.T) {
	_, set := newMoteSet()
	slots := [3]*mote{1: newMote(1)}
	assert.Equal(t, 1, stepAll(bridge.TrackWindow(set.SkipNil(), slots[:])))
	assert.Equal(t, 1, slots[1].x)
}

func TestAnUnlinkedObjectKeepsItsLastValues(t *testing.T) {
	world, set := newMoteSet()
	motes := newMotes(3)
	kept := motes[0]
	stepAll(bridge.Track(set, &motes))
	e := entityOf(set, kept)

	motes = motes[1:]
	stepAll(bridge.Track(set, &motes))
	runtime.GC()
	assert.False(t, world.Alive(e))
	assert.Equal(t, drift{x: 1, vx: 1}, *kept.drift)
}

func TestAnObjectKeepsItsEntityWhenAnotherContainerTakesIt(t *testing.T) {
	world, set := newMoteSet()
	from, to, other := newMotes(3), newMotes(3), bridge.NewSet(world, moteBinding)
	stepAll(bridge.Track(set, &from))
	moved, e := from[0], entityOf(set, from[0])
	world.SetAny(e, burning{9})

	from, to = from[1:], append(to, moved)
	stepAll(bridge.Track(other, &to))
	stepAll(bridge.Track(set, &from))
	assert.Equal(t, e, entityOf(other, moved))
	assert.Equal(t, burning{9}, ecs.StoreOf[burning](world).Get(e))
	assert.Equal(t, []int{2, 4}, []int{set.Len(), other.Len()})
}

// A spore has no view, so it may be copied.
type spore struct {
	wear
	link bridge.Link
}

var sporeBinding = bridge.Bind(
	bridge.Linked(func(s *spore) *bridge.Link { return &s.link }),
	bridge.Copy(func(s *spore) *wear { return &s.wear }),
)

func TestALinkThatIsCopiedOrOverwrittenDoesNoHarm(t *testing.T) {
	world := ecs.NewWorld()
	set, spores := bridge.NewSet(world, sporeBinding), []*spore{{}, {}}
	stepAll(bridge.Track(set, &spores))

	twin := *spores[0]
	*spores[1] = spore{}
	spores = []*spore{spores[0], &twin}
	assert.Equal(t, 1, stepAll(bridge.Track(set, &spores)))
	assert.Equal(t, []int{2, 2}, []int{spores[0].age, twin.age})
	assert.Equal(t, 2, world.Len())
}

func TestAContainerOfInterfacesHoldsManyTypes(t *testing.T) {
	world := ecs.NewWorld()
	set := bridge.NewSet(world, moteBinding, sporeBinding)
	m, s := newMote(1), &spore{}
	things := []any{[]int{1}, m, func() {}, s, spore{}}
	for range 2 {
		assert.Equal(t, 1, stepAll(bridge.Track(set, &things)))
	}
	assert.Equal(t, []int{2, 2, 2}, []int{m.age, s.age, world.Len()})

	things = append(things, nil)
	assert.Equal(t, len(things), stepAll(bridge.Track(set, &things)))
}

func TestTwoTypesThatShareALinkTakeTurns(t *testing.T) {
	type queen struct {
		crown int
		mote
	}
	queens := bridge.Bind(
		bridge.Linked(func(q *queen) *bridge.Link { return &q.link }),
		bridge.View(func(q *queen) **drift { return &q.drift }),
	)
	set, q := bridge.NewSet(ecs.NewWorld(), moteBinding, queens), &queen{crown: 1, mote: *newMote(1)}
	for _, things := range [][]any{{q}, {&q.mote}, {q, &q.mote}, {q}} {
		stepAll(bridge.TrackWindow(set, things))
	}
	assert.Equal(t, 5, q.x)
}

func TestTheTailMayChangeTheContainer(t *testing.T) {
	_, set := newMoteSet()
	motes := newMotes(4)
	want := slices.Clone(motes)
	var got []*mote
	for batch := range bridge.Track(set, &motes) {
		for i, m := range batch.Objects() {
			assert.Len(t, got, i)
			got = append(got, m)
			motes = append(slices.Delete(motes, 0, 1), newMote(0))
		}
	}
	assert.Equal(t, want, got)
}

func TestATreeTracksItsBranchesFromTheTail(t *testing.T) {
	world, set := newMoteSet()
	children := map[*mote][]*mote{}
	roots := newMotes(3)
	for _, root := range roots {
		children[root] = newMotes(3)
		children[children[root][1]] = newMotes(2)
	}
	var walk func([]*mote)
	walk = func(motes []*mote) {
		for batch := range bridge.TrackWindow(set, motes) {
			stepMotes(batch)
			for _, m := range batch.Objects() {
				walk(children[m])
			}
		}
	}
	walk(roots)
	before := slices.Collect(set.Entities())
	for range 99 {
		walk(roots)
	}
	assert.Equal(t, before, slices.Collect(set.Entities()))
	assert.Equal(t, 18, world.Len())
	assert.Equal(t, 100, children[children[roots[2]][1]][0].age)
}

func TestADespawnedObjectLeavesItsContainer(t *testing.T) {
	motes := newMotes(3)
	slice, byIndex, keys, listed := slices.Clone(motes), maps.Collect(slices.All(motes)), map[*mote]bool{}, list.New()
	for _, m := range motes {
		keys[m] = true
		listed.PushBack(m)
	}
	for name, c := range map[string]struct {
		pass func(*bridge.Set) int
		left func() []*mote
	}{
		"slice": {func(s *bridge.Set) int { return stepAll(bridge.Track(s, &slice)) }, func() []*mote { return slice }},
		"map":   {func(s *bridge.Set) int { return stepAll(bridge.TrackMap(s, byIndex)) }, func() []*mote { return slices.Collect(maps.Values(byIndex)) }},
		"keys":  {func(s *bridge.Set) int { return stepAll(bridge.TrackKeys(s, keys)) }, func() []*mote { return slices.Collect(maps.Keys(keys)) }},
		"list": {func(s *bridge.Set) int { return stepAll(bridge.TrackList(s, listed)) }, func() []*mote {
			return []*mote{listed.Front().Value.(*mote), listed.Front().Next().Value.(*mote)}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			world, set := newMoteSet()
			c.pass(set)
			last := *motes[0].drift
			world.Despawn(entityOf(set, motes[0]))
			assert.Equal(t, 1, c.pass(set))
			assert.ElementsMatch(t, motes[1:], c.left())
			assert.Equal(t, last, *motes[0].drift)
			assert.Equal(t, 2, world.Len())
		})
	}
	assert.Equal(t, motes[1:], slice, "the others keep their order")
}

func TestADespawnedObjectStaysInAWindow(t *testing.T) {
	world, set := newMoteSet()
	motes := newMotes(3)
	stepAll(bridge.TrackWindow(set, motes))
	world.Despawn(entityOf(set, motes[0]))
	assert.Equal(t, 1, stepAll(bridge.TrackWindow(set, motes)))
	assert.Equal(t, []int{2, 3}, []int{motes[0].x, world.Len()})
}

func TestAChildEntityFollowsItsParentOutOfTheContainer(t *testing.T) {
	world, set := newMoteSet()
	motes := newMotes(3)
	child := motes[1]
	stepAll(bridge.Track(set, &motes))
	require.NoError(t, world.SetParent(entityOf(set, child), entityOf(set, motes[0])))

	motes = motes[1:]
	stepAll(bridge.Track(set, &motes))
	stepAll(bridge.Track(set, &motes))
	assert.Equal(t, []int{2, 1, 1}, []int{child.age, len(motes), world.Len()})
}

func TestValuesAreTrackedByPosition(t *testing.T) {
	world := ecs.NewWorld()
	set := bridge.NewSet(world, sporeBinding)
	var spores []spore
	for frame := range 40 {
		spores = append(spores, spore{})
		for batch := range bridge.TrackValues(set, spores) {
			stepMotes(batch)
			for i, s := range batch.Objects() {
				require.Same(t, &spores[i], s)
				require.Equal(t, frame+1-i, s.age)
			}
		}
		world.Despawn(slices.Collect(set.Entities())[frame/2])
	}
	stepAll(bridge.TrackValues(set, spores[30:]))
	assert.Equal(t, []int{11, 11, 10}, []int{spores[29].age, spores[30].age, world.Len()})
	set.Release()
	assert.Zero(t, world.Len())
}

func TestNestedValuesKeepTheirOwnRows(t *testing.T) {
	set := bridge.NewSet(ecs.NewWorld(), sporeBinding)
	outer, inner := make([]spore, 2), make([]spore, 5)
	for batch := range bridge.TrackValues(set, outer) {
		stepAll(bridge.TrackValues(set, inner))
		stepMotes(batch)
	}
	assert.Equal(t, []int{1, 1}, []int{outer[1].age, inner[1].age})
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	world, set := newMoteSet()
	sporeSet, listSet := bridge.NewSet(world, sporeBinding), bridge.NewSet(world, moteBinding)
	slice, window, twice, spores := newMotes(3000), newMotes(9), newMotes(2), make([]spore, 9)
	twice = append(twice, twice[0])
	byIndex, listed := maps.Collect(slices.All(newMotes(9))), list.New()
	listed.PushBack(newMote(1))
	sum := 0
	assert.Zero(t, testing.AllocsPerRun(50, func() {
		for batch := range bridge.Track(set, &slice) {
			stepMotes(batch)
			for i, m := range batch.Objects() {
				sum += i + m.x
			}
		}
		for batch := range bridge.TrackBackward(set, &twice) {
			stepMotes(batch)
		}
		for batch := range bridge.TrackWindow(set, window) {
			stepMotes(batch)
		}
		for batch := range bridge.TrackMap(set, byIndex) {
			stepMotes(batch)
		}
		for batch := range bridge.TrackList(listSet, listed) {
			stepMotes(batch)
		}
		for batch := range bridge.TrackValues(sporeSet, spores) {
			stepMotes(batch)
		}
	}))
}

func TestMisuseOfTrackingIsNamed(t *testing.T) {
	world, set := newMoteSet()
	for want, misuse := range map[string]func(){
		"bridge: the set has no binding for bridge_test.spore: pass one to NewSet": func() {
			stepAll(bridge.TrackWindow(set, []*spore{{}}))
		},
		"bridge: cannot track elements of type bridge_test.spore, which is no pointer or interface: use TrackValues for a slice of structs": func() {
			stepAll(bridge.TrackWindow(set, []spore{{}}))
		},
		"bridge: bridge_test.mote has a View part, but the elements of a []bridge_test.mote are copied when the slice grows: use Copy": func() {
			stepAll(bridge.TrackValues(set, []mote{{}}))
		},
		"bridge: the set is nil or zero: make it with NewSet before the first pass": func() {
			stepAll(bridge.TrackWindow(nil, newMotes(1)))
		},
		"bridge: NewSet was given two bindings for bridge_test.mote: give all its parts to one Bind": func() {
			bridge.NewSet(world, moteBinding, linklessBinding)
		},
		"bridge: bridge_test.mote has two parts of type bridge_test.drift: give each component a type of its own": func() {
			bridge.Bind(moteParts[0], moteParts[0])
		},
	} {
		assert.PanicsWithValue(t, want, misuse)
	}
}

func TestABranchBreaksUpItsSliceWhichIsThenReadAsRangeWould(t *testing.T) {
	type group struct{ _ int }
	world := ecs.NewWorld()
	set := bridge.NewSet(world, bridge.Branch[*group](), moteBinding)
	leaves, late := newMotes(2), newMote(1)
	nodes := []any{&group{}, leaves[0], leaves[1]}
	for batch := range bridge.Track(set, &nodes) {
		stepMotes(batch)
		for i := range batch.Objects() {
			if i == 0 {
				nodes[2] = late
			}
		}
	}
	assert.Equal(t, []int{1, 0, 1}, []int{leaves[0].age, leaves[1].age, late.age})
	assert.Equal(t, 3, stepAll(bridge.Track(set, &nodes)))
	assert.Equal(t, 2, world.Len())

	nodes = nodes[1:]
	assert.Equal(t, 1, stepAll(bridge.Track(set, &nodes)))
	assert.Len(t, set.Bindings(), 1)
}
