package bridge_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
)

func TestPromise21EitherSideEndsBothOnce(t *testing.T) {
	type ending func(*bridge.Bridge, *gameobject.Object, ecs.Entity)
	endings := map[string]ending{
		"destroy":  func(_ *bridge.Bridge, o *gameobject.Object, _ ecs.Entity) { o.Destroy() },
		"despawn":  func(b *bridge.Bridge, _ *gameobject.Object, e ecs.Entity) { b.World().Despawn(e) },
		"reset":    func(b *bridge.Bridge, _ *gameobject.Object, _ ecs.Entity) { b.World().Reset() },
		"shutdown": func(b *bridge.Bridge, _ *gameobject.Object, _ ecs.Entity) { require.NoError(t, b.Close()) },
		"nothing":  func(*bridge.Bridge, *gameobject.Object, ecs.Entity) {},
	}
	for firstName, first := range endings {
		for secondName, second := range endings {
			for _, when := range []string{"between frames", "Update", "LateUpdate", "system", "OnDestroy"} {
				if firstName == "nothing" || secondName == "shutdown" && when != "between frames" {
					continue
				}
				b, hooks := bridge.New(), map[string]int{}
				s := &script{disable: func() { hooks["OnDisable"]++ }, destroy: func() { hooks["OnDestroy"]++ }}
				o, e := addLinked(t, b, "o", s, Range{})
				ecs.Watch(b.World(), ecs.Hooks[Range]{Removing: func(ecs.Entity, *Range) { hooks["Removing"]++ }})
				then := func() { second(b, o, e) }
				switch when {
				case "Update":
					b.Tree().Add(gameobject.New("other", &script{update: then}))
				case "LateUpdate":
					b.Tree().Add(gameobject.New("other", &script{late: then}))
				case "system":
					b.Schedule().Add(ecs.Exclusive(func(*ecs.World) { then() }))
				case "OnDestroy":
					s.destroy = func() { hooks["OnDestroy"]++; then() }
				}
				if first(b, o, e); when == "between frames" {
					then()
				}
				stepFrames(t, b, 2)

				name := firstName + ", then " + secondName + " in " + when
				assert.Equal(t, map[string]int{"OnDisable": 1, "OnDestroy": 1, "Removing": 1}, hooks, name)
				assert.Equal(t, []int{0, 0}, []int{b.World().Len(), b.LinkCount()}, name)
			}
		}
	}
}

func TestAParallelJobsDespawnsDestroyObjects(t *testing.T) {
	for _, delayed := range []bool{false, true} {
		b := bridge.New(ecs.DespawnIf(func(r Range) bool { return r.Value == 1 }))
		b.World().SetWorkers(4)
		if s := bridge.ToObject(b, rangeValue, radarRange); delayed {
			s.Delayed()
		}
		for i := range 8000 {
			addLinked(t, b, "o", &Radar{}, Range{float64(i % 2)})
		}
		stepFrames(t, b, 2)
		assert.Equal(t, []int{4000, 4000, 4000}, []int{b.Tree().Len(), b.World().Len(), b.LinkCount()})
	}
}

func TestPromise23OnlyDestructionEndsAnEntity(t *testing.T) {
	b := bridge.New(ecs.Update1(countUp))
	w := b.World()
	first, firstEntity := addLinked(t, b, "first", &Radar{})
	second, secondEntity := addLinked(t, b, "second", &Radar{})
	o, e := addLinked(t, b, "o", &Radar{}, Range{})
	pool := b.Tree().Add(gameobject.New("pool"))
	pool.SetActive(false)

	require.NoError(t, o.SetParent(first))
	assert.Equal(t, firstEntity, w.Parent(e))
	require.NoError(t, o.SetParent(second))
	w.Despawn(firstEntity)
	stepFrames(t, b, 1)
	assert.Equal(t, secondEntity, w.Parent(e))

	require.NoError(t, o.SetParent(pool))
	second.Destroy()
	stepFrames(t, b, 5)
	require.NoError(t, o.SetParent(nil))
	stepFrames(t, b, 1)
	o.SetActive(false)
	stepFrames(t, b, 5)

	assert.Equal(t, e, b.Entity(o))
	assert.Equal(t, Range{2}, ecs.LookupOf[Range](w).Get(e), "it is simulated only while active")
}

func TestALinkCanOptOut(t *testing.T) {
	b := bridge.New()
	parent, parentEntity := addLinked(t, b, "parent", &Radar{})
	child, childEntity := addLinked(t, b, "child", &Radar{})
	require.NoError(t, child.SetParent(parent))
	b.SetLifetime(child, bridge.EntitySurvives)
	parent.Destroy()
	assert.False(t, b.World().Alive(parentEntity))
	assert.True(t, b.World().Alive(childEntity))
	assert.Empty(t, b.World().Components(childEntity))

	o, e := addLinked(t, b, "o", &Radar{})
	b.SetLifetime(o, bridge.ObjectSurvives)
	b.World().Despawn(e)
	stepFrames(t, b, 1)
	assert.Equal(t, []*gameobject.Object{o}, slices.Collect(b.Tree().Objects()))

	require.NoError(t, b.Link(o, childEntity))
	assert.True(t, b.Unlink(o))
	o.Destroy()
	assert.Equal(t, []int{1, 0}, []int{b.World().Len(), b.LinkCount()})
}

func TestARestoreKeepsTheLinksThatItBringsBack(t *testing.T) {
	b, radar := bridge.New(ecs.Update1(countUp)), &Radar{}
	bridge.ToObject(b, rangeValue, radarRange)
	kept, _ := addLinked(t, b, "kept", radar, Range{})
	gone, goneEntity := addLinked(t, b, "gone", &Radar{}, Range{})
	snapshot, err := b.World().Save()
	require.NoError(t, err)

	gone.Destroy()
	addLinked(t, b, "later", &Radar{}, Range{})
	stepFrames(t, b, 5)
	require.NoError(t, b.World().Restore(snapshot))
	stepFrames(t, b, 1)
	assert.Equal(t, []*gameobject.Object{kept}, slices.Collect(b.Tree().Objects()))
	assert.Equal(t, 1.0, radar.Range)

	b.World().Despawn(goneEntity)
	stepFrames(t, b, 1)
	assert.Equal(t, 1, b.World().Len())
}

func TestBadLinksAreRefused(t *testing.T) {
	b := bridge.New()
	o, e := addLinked(t, b, "o", &Radar{})
	other := b.Tree().Add(gameobject.New("other"))
	require.EqualError(t, b.Link(o, b.World().Spawn()), `bridge: cannot link "o": it has entity 0v1 already`)
	require.EqualError(t, b.Link(other, e), `bridge: cannot link "other" to entity 0v1: that has object "o" already`)
	require.ErrorContains(t, b.Link(other, ecs.NewWorld().Spawn()), "of another world")
	require.ErrorContains(t, b.Link(gameobject.New("loose"), e), "not in this bridge's tree")
}
