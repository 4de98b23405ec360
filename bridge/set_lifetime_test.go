package bridge_test

import (
	"runtime"
	"slices"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/bridge"
)

type emitter struct{ motes []*mote }

func newEmitters(count, motes int) []*emitter {
	emitters := make([]*emitter, count)
	for i := range emitters {
		emitters[i] = &emitter{newMotes(motes)}
	}
	return emitters
}

func TestManyContainersKeepTheirEntities(t *testing.T) {
	for name, c := range map[string]struct{ emitters, motes, substeps, settling int }{
		"many small ones":         {1000, 3, 1, 1},
		"several passes each":     {50, 3, 8, 1},
		"more than the first cap": {60, 1500, 1, 3},
	} {
		t.Run(name, func(t *testing.T) {
			_, set := newMoteSet()
			emitters := newEmitters(c.emitters, c.motes)
			frames := func(n int) {
				for range n {
					for _, e := range emitters {
						for range c.substeps {
							for range bridge.Track(set, &e.motes) {
							}
						}
					}
				}
			}
			frames(c.settling)
			before := slices.Collect(set.Entities())
			assert.Len(t, before, c.emitters*c.motes)
			frames(40)
			assert.True(t, slices.Equal(before, slices.Collect(set.Entities())))
		})
	}
}

func TestAContainerThatMovesKeepsItsEntities(t *testing.T) {
	_, set := newMoteSet()
	motes := newMotes(100)
	stepAll(bridge.TrackWindow(set, motes))
	last := entityOf(set, motes[99])
	for range 50 {
		motes = slices.Clone(motes[1:])
		stepAll(bridge.TrackWindow(set, motes))
		assert.Equal(t, len(motes), set.Len())
	}
	assert.Equal(t, last, entityOf(set, motes[49]))
}

func TestAnAbandonedContainerIsLetGo(t *testing.T) {
	world, set := newMoteSet()
	scene := &emitter{newMotes(10)}
	stepAll(bridge.Track(set, &scene.motes))
	owner, object, kept := weak.Make(scene), weak.Make(scene.motes[0]), scene.motes[1]

	scene = &emitter{newMotes(3)}
	for range 16 {
		stepAll(bridge.Track(set, &scene.motes))
	}
	runtime.GC()
	assert.Equal(t, 3, world.Len())
	assert.Nil(t, owner.Value())
	assert.Nil(t, object.Value())
	assert.Equal(t, drift{x: 2, vx: 2}, *kept.drift)
	runtime.KeepAlive(set)
}

func TestContainersThatNeverReturnAreBounded(t *testing.T) {
	world, set := newMoteSet()
	for _, e := range newEmitters(150, 1000) {
		for range bridge.Track(set, &e.motes) {
		}
	}
	assert.Less(t, world.Len(), 67_000)
	set.Release()
	assert.Zero(t, world.Len())
}
