package ecs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
)

func TestRowsPairEachEntityWithItsOwnComponents(t *testing.T) {
	w := ecs.NewWorld()
	const n = 20_000
	spawnMany(w, n-1, Position{}, Velocity{}, Target{}, Health{})
	w.Spawn(Position{}, Velocity{}, Target{}, Health{}, Enemy{})
	changed := ecs.NewQuery3[Health, Position, Target](w, ecs.Changed[Health](), ecs.Reads[Target]())
	require.Len(t, entities(changed.Query), n)

	for e, row := range ecs.NewQuery4[Position, Velocity, Target, Health](w).Rows() {
		p, v, target, health := row.Get()
		p.X, v.Y, target.Entity, health.Points = float64(e.Index()), 1, e, e.Index()
	}
	right := 0
	for e, row := range changed.Rows() {
		if health, p, target := row.Get(); health.Points == e.Index() && p.X == float64(e.Index()) && target.Entity == e {
			right++
		}
	}
	for e, row := range ecs.NewQuery2[Target, Velocity](w).Rows() {
		if target, v := row.Get(); target.Entity == e && v.Y == 1 {
			right++
		}
	}
	assert.Equal(t, 2*n, right)
}

func TestRowsMarkOnlyWhatTheyWrite(t *testing.T) {
	w := ecs.NewWorld()
	w.Spawn(Position{}, Velocity{}, Health{})
	changed := ecs.NewQuery(w, ecs.Changed[Health]())
	require.Len(t, entities(changed), 1)
	for range ecs.NewQuery3[Position, Velocity, Health](w, ecs.Reads[Health]()).Rows() {
	}
	assert.Empty(t, entities(changed))
}

func TestRowsStopAtAStructuralChange(t *testing.T) {
	w := ecs.NewWorld()
	spawnMany(w, 2, Position{}, Velocity{}, Health{})
	assertPanics(t, func() {
		for e := range ecs.NewQuery3[Position, Velocity, Health](w).Rows() {
			w.Despawn(e)
		}
	}, "cannot go on")
	assert.Equal(t, 1, w.Len())
	assertPanics(t, func() { ecs.NewQuery3[Position, Velocity, Position](w) }, "Position twice")
}
