package bridge_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
)

var doubling = ecs.Each3(func(d *drift, w *wear, g *glow) { d.x, w.age, g.level = 2*d.x, 2*w.age, 2*g.level })

func TestHandWrittenSystemsSeeAndChangeEveryLayout(t *testing.T) {
	world, set := newMoteSet()
	motes := newMotes(3)
	stepAll(bridge.Track(set, &motes))
	doomed := motes[0]
	for _, m := range motes {
		m.x, m.age, m.light = 10*m.vx, 20, 30
	}

	bridge.RunSystems(world, ecs.NewSchedule(doubling, ecs.DespawnIf(func(d drift) bool { return d.vx == 1 })).Run)
	for _, m := range motes {
		assert.Equal(t, []int{20 * m.vx, 40, 60}, []int{m.x, m.age, m.light})
	}
	stepAll(bridge.Track(set, &motes))
	assert.NotContains(t, motes, doomed)
}

func TestAPassMayRunInsideAnExclusiveSystem(t *testing.T) {
	world, set := newMoteSet()
	motes := newMotes(1)
	pass := ecs.Exclusive(func(*ecs.World) { stepAll(bridge.Track(set, &motes)) })
	bridge.RunSystems(world, ecs.NewSchedule(pass, doubling, pass, doubling).Run)
	assert.Equal(t, []int{6, 6, 12}, []int{motes[0].x, motes[0].age, motes[0].light})
}

func TestColumnReachesComponentsThatSystemsAdded(t *testing.T) {
	world, set := newMoteSet()
	motes := newMotes(3)
	stepAll(bridge.Track(set, &motes))
	world.SetAny(entityOf(set, motes[1]), burning{7})
	for _, elements := range [][]*mote{motes, append(motes, motes[0])} {
		var found []burning
		for batch := range bridge.TrackWindow(set, elements) {
			for column := range bridge.Column[burning](batch) {
				found = append(found, column...)
			}
		}
		assert.Equal(t, []burning{{7}}, found)
	}
}

func TestAnInspectorGetsFromEntityToObject(t *testing.T) {
	world, set := newMoteSet()
	motes, rows := newMotes(2), map[string]int{}
	bridge.ObserveColumns(world, func(component reflect.Type, n int, _ time.Duration) { rows[component.Name()] += n })
	stepAll(bridge.Track(set, &motes))

	object, binding := bridge.TrackedObject(world, entityOf(set, motes[1]))
	assert.Same(t, motes[1], object)
	assert.Equal(t, bridge.PartInfo{Component: reflect.TypeFor[glow](), Layout: bridge.LayoutMirror}, binding.Parts()[2])
	assert.Equal(t, reflect.TypeFor[mote](), bridge.Sets(world)[0].Bindings()[0].Type())
	assert.Equal(t, map[string]int{"drift": 2, "wear": 2, "glow": 2}, rows)

	object, _ = bridge.TrackedObject(world, world.Spawn(drift{}))
	assert.Nil(t, object)
}

func TestTrackingIsNoPartOfTheWorldsState(t *testing.T) {
	world, set := newMoteSet()
	motes := newMotes(3)
	stepAll(bridge.Track(set, &motes))

	clone := world.Clone()
	ecs.NewSchedule(doubling).Run(clone)
	clone.Reset()
	stepAll(bridge.Track(set, &motes))
	assert.Equal(t, []int{2, 3}, []int{motes[0].x, len(motes)})

	set.Release()
	world.Reset()
	stepAll(bridge.Track(set, &motes))
	assert.Equal(t, []int{3, 3}, []int{motes[0].x, world.Len()})

	kept := motes[0]
	world.Reset()
	stepAll(bridge.Track(set, &motes))
	assert.Empty(t, motes)
	assert.Equal(t, 3, kept.x)
}

func TestAPassInsideAChunkLoopMovesNoRows(t *testing.T) {
	world, set := newMoteSet()
	motes := newMotes(2)
	world.Spawn(burning{})
	for range ecs.NewQuery(world, ecs.With[burning]()).Chunks() {
		assert.Equal(t, 2, stepAll(bridge.Track(set, &motes)))
	}
	assert.Equal(t, []int{2, 1, 2, 1}, []int{motes[1].x, motes[1].age, motes[1].light, world.Len()})
}

func TestACopiedFieldMayLieBehindAPointer(t *testing.T) {
	type moth struct{ wings *wear }
	binding := bridge.Bind(bridge.Copy(func(m *moth) *wear { return m.wings }))
	m := &moth{&wear{age: 4}}
	stepAll(bridge.TrackWindow(bridge.NewSet(ecs.NewWorld(), binding), []*moth{m}))
	assert.Equal(t, 5, m.wings.age)
}

func TestRunSystemsInsideAColumnLoopLosesNothing(t *testing.T) {
	world, set := newMoteSet()
	motes := newMotes(2)
	for _, elements := range [][]*mote{motes, {motes[0], motes[1], motes[0], motes[1]}} {
		for batch := range bridge.TrackWindow(set, elements) {
			for column := range bridge.Column[wear](batch) {
				for i := range column {
					column[i].age++
					bridge.RunSystems(world, func(*ecs.World) {})
				}
			}
		}
	}
	assert.Equal(t, []int{3, 3}, []int{motes[0].age, motes[1].age})
}
