package ecs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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

func TestNeighbouringColumnSystemsGiveWhatTheyWouldInTurn(t *testing.T) {
	ecs.AlwaysShare(t)
	steepen := ecs.Columns2("steepen", func(c []climb, a ecs.In[altitude]) {
		for i := range c {
			c[i].rate = 2*c[i].rate + a[i].metres
		}
	})
	for _, count := range []int{0, 10, 5000} {
		for _, parks := range []bool{false, true} {
			w, where := ecs.NewWorld(), ecs.Without[grounded]()
			w.SetWorkers(3)
			var gliders []ecs.Entity
			for i := range count {
				gliders = append(gliders, w.Spawn(altitude{}, climb{i}))
			}
			if parks { // so that the systems' rows differ
				gliders = append(gliders, w.Spawn(altitude{}, climb{count}, grounded{}))
			}
			schedule := ecs.NewSchedule(ecs.Columns3("soar", soar), steepen.Where(where), ecs.Columns3("soar", soar))
			schedule.Run(w)
			for i, e := range gliders {
				want := 4 * i
				if i == count {
					want = 2 * i
				}
				require.Equal(t, want, ecs.LookupOf[altitude](w).Get(e).metres)
			}
		}
	}
}

func TestAPanicAmongColumnSystemsNamesItsOwn(t *testing.T) {
	ecs.AlwaysShare(t)
	w := ecs.NewWorld()
	w.SetWorkers(3)
	ecs.NewSpawner(w, altitude{}, climb{}).SpawnBatch(5000, nil)
	schedule := ecs.NewSchedule(ecs.Columns3("soar", soar), ecs.Columns1("stall", func([]climb) { panic("too slow") }))
	defer func() {
		assert.Equal(t, "stall", recover().(*ecs.Panic).System)
		assert.False(t, w.Locked())
	}()
	schedule.Run(w)
}
