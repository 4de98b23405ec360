package ecs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/ecs"
)

type (
	altitude struct{ metres int }
	climb    struct{ rate int }
	thermal  struct{ lift int }
	grounded struct{}
)

func soar(a []altitude, c ecs.In[climb], air ecs.Res[thermal]) {
	for i := range a {
		a[i].metres += c[i].rate + air.Value.lift
	}
}

func TestColumnsCoverEveryChunkThatAScheduleIsNarrowedTo(t *testing.T) {
	w := ecs.NewWorld()
	var gliders []ecs.Entity
	for i := range 2500 {
		gliders = append(gliders, w.Spawn(altitude{}, climb{i}))
	}
	parked := w.Spawn(altitude{}, climb{1}, grounded{})
	ecs.Resource[thermal](w).lift = 7

	schedule := ecs.NewSchedule(ecs.Columns3("soar", soar)).Where(ecs.Without[grounded]())
	schedule.Run(w)

	altitudes := ecs.LookupOf[altitude](w)
	for i, e := range gliders {
		assert.Equal(t, i+7, altitudes.Get(e).metres)
	}
	assert.Zero(t, altitudes.Get(parked))
	var access []string
	for _, a := range schedule.Systems(w)[0].Access {
		access = append(access, a.String())
	}
	assert.ElementsMatch(t, []string{"writes ecs_test.altitude", "reads ecs_test.climb", "reads resource ecs_test.thermal"}, access)
}

func TestColumnsRefuseOtherParameters(t *testing.T) {
	assert.PanicsWithValue(t, "ecs: system bad: ecs_test.altitude is no column; take a []T, an ecs.In[T] or an ecs.Res[T]",
		func() { ecs.NewSchedule(ecs.Columns1("bad", func(altitude) {})) })
	assert.PanicsWithValue(t, "ecs: system bad: access conflict: two parameters are the same ecs_test.climb; take it once",
		func() { ecs.NewSchedule(ecs.Columns2("bad", func([]climb, ecs.In[climb]) {})) })
}
