package ecs_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/ecs"
)

func TestAFunctionReadsAResource(t *testing.T) {
	w := ecs.NewWorld()
	e := w.Spawn(Position{})
	blow := ecs.NewSchedule(ecs.Update2(func(p Position, wind ecs.Res[Wind]) Position { return Position{X: p.X + wind.Value.X} }))
	for _, strength := range []float64{2, 3} {
		ecs.Resource[Wind](w).X = strength
		blow.Run(w)
	}
	assert.Equal(t, Position{X: 5}, ecs.LookupOf[Position](w).Get(e))
	assert.Equal(t, "reads resource ecs_test.Wind", blow.Systems(w)[0].Access[0].String())
}

func TestAFunctionThatWritesAResourceVisitsEntitiesInTurn(t *testing.T) {
	ecs.AlwaysShare(t)
	w := ecs.NewWorld()
	w.SetWorkers(4)
	all := spawnMany(w, 20_000, Enemy{})
	list := ecs.Each2(func(e ecs.Entity, seen *ecs.Res[[]ecs.Entity]) { seen.Value = append(seen.Value, e) })
	ecs.NewSchedule(list).Run(w)
	assert.True(t, slices.Equal(all, *ecs.Resource[[]ecs.Entity](w)))
}

func TestAFunctionRecordsCommandsInTheOrderOfItsEntities(t *testing.T) {
	ecs.AlwaysShare(t)
	w := ecs.NewWorld()
	w.SetWorkers(4)
	all := spawnMany(w, 5000, Health{})
	ecs.NewSchedule(ecs.Each3(func(e ecs.Entity, _ Health, commands *ecs.Commands) {
		commands.Despawn(e)
		commands.Spawn(Target{e})
	})).Run(w)

	var targets []ecs.Entity
	for _, target := range ecs.NewQuery1[Target](w).InOrder() {
		targets = append(targets, target.Entity)
	}
	assert.True(t, slices.Equal(all, targets))
	assert.Equal(t, len(all), w.Len())
}

func TestAParameterThatIsNoComponentIsRefused(t *testing.T) {
	for remedy, system := range map[string]ecs.System{
		"ecs.Res[ecs_test.Wind]":  ecs.Each2(func(*Position, Wind) {}),
		"ecs.Res[ecs_test.Score]": ecs.Each1(func(*Score) {}),
		"from an ecs.Time":        ecs.Update2(func(p Position, _ float64) Position { return p }),
		"*ecs.Commands":           ecs.Each2(func(*Position, ecs.Commands) {}),
		"use ecs.NewSystem":       ecs.Each2(func(*Position, *ecs.World) {}),
		"ecs.Lookup":              ecs.Each2(func(*Position, ecs.Lookup[Health]) {}),
		"take it after":           ecs.Update1(func(r ecs.Res[Wind]) ecs.Res[Wind] { return r }),
		"takes no component":      ecs.Each2(func(ecs.Time, *ecs.Commands) {}),
		"take it once":            ecs.Each2(func(*ecs.Res[Wind], ecs.Res[Wind]) {}),
	} {
		w := ecs.NewWorld()
		w.Spawn(Position{})
		ecs.Resource[Wind](w)
		ecs.Resource[Score](w)
		assertPanics(t, func() { ecs.NewSchedule(system).Run(w) }, remedy)
	}
}

func TestATypeMayBeBothAComponentAndAResource(t *testing.T) {
	w := ecs.NewWorld()
	ecs.Resource[Wind](w).X = 1
	w.Spawn(Position{})
	add := func(own *Wind, global ecs.Res[Wind]) { own.X += global.Value.X }
	ecs.NewSchedule(ecs.Each2(add).Where(ecs.With[Wind]())).Run(w)

	e, tick := w.Spawn(Wind{X: 2}), ecs.NewSchedule(ecs.Each2(add))
	tick.Run(w)
	assert.Equal(t, Wind{X: 3}, ecs.LookupOf[Wind](w).Get(e))
	w.Despawn(e)
	tick.Run(w)
	tick.Run(w.Clone())
}
