package arena_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/samples/distance/arena"
)

func newArena(t *testing.T) *arena.Arena {
	a, err := arena.New(arena.Files, arena.SceneFile)
	require.NoError(t, err)
	return a
}

func play(t *testing.T, a *arena.Arena, input arena.Input, frames int) {
	a.Input = input
	for range frames {
		require.NoError(t, a.Step(1.0/60))
	}
}

func TestEnemiesTakeTheirColourFromTheirDistance(t *testing.T) {
	a := newArena(t)
	play(t, a, arena.Input{Move: gameobject.Vec2{X: 1}}, 10)
	player := a.Tree().Find("Player").WorldPosition()
	for o, enemy := range gameobject.All[*arena.Enemy](a.Tree()) {
		at := o.WorldPosition()
		require.Equal(t, math.Hypot(at.X-player.X, at.Y-player.Y), enemy.Distance)
		if c := gameobject.Get[*arena.Dot](o).Color; enemy.Distance < 100 || enemy.Distance > 300 {
			require.Equal(t, enemy.Distance < 100, c.R > c.B)
		}
	}
}

func TestCountsReturnToWhereTheyBegan(t *testing.T) {
	a := newArena(t)
	start := a.Counts()
	require.Equal(t, arena.Counts{Objects: 403, Entities: 402, Links: 402}, start)
	var left []arena.Counts
	for _, input := range []arena.Input{{Destroy: true}, {Despawn: true}} {
		play(t, a, arena.Input{}, 1)
		play(t, a, input, 1)
		now := a.Counts()
		assert.Less(t, now.Links, start.Links)
		assert.Equal(t, arena.Counts{Objects: now.Links + 1, Entities: now.Links, Links: now.Links}, now)
		left = append(left, now)

		require.NoError(t, a.Scene.Reload())
		assert.Equal(t, start, a.Counts())
	}
	assert.InDelta(t, left[0].Links, left[1].Links, 2, "both sides end the same circle of enemies")
}

func TestSwitchingFormChangesNothing(t *testing.T) {
	steady, switching := newArena(t), newArena(t)
	for range 4 {
		require.NoError(t, switching.SwitchForm())
		for _, a := range []*arena.Arena{steady, switching} {
			play(t, a, arena.Input{Move: gameobject.Vec2{Y: 0.2}}, 30)
		}
	}
	state := func(a *arena.Arena) (values []float64) {
		for o, enemy := range gameobject.All[*arena.Enemy](a.Tree()) {
			values = append(values, o.Transform.Position.X, o.Transform.Position.Y, enemy.Distance)
		}
		return values
	}
	assert.Equal(t, state(steady), state(switching))
}
