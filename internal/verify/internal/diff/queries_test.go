package diff_test

import (
	"container/list"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/internal/verify/internal/harness/probe/state"
)

// inEntities is a game whose sparks are entities, and whose leader is the second of them.
func inEntities(life int) *state.Walker {
	type row struct {
		motion
		aging
	}
	w := ecs.NewWorld()
	sparks := ecs.NewQuery2[motion, aging](w)
	first := w.Spawn(motion{}, aging{})
	for i := range 3 {
		w.Spawn(motion{float64(i), 2}, aging{3})
	}
	w.Despawn(first) // so that storage order is not spawn order
	ecs.StoreOf[aging](w).Edit(sparks.At(2)).life = life
	walker := watch(&finished{sparks.At(1)})
	state.Query(walker, "main", "sparks", func(yield func(ecs.Entity, row)) {
		for e := range sparks.EntitiesInOrder() {
			yield(e, row{ecs.LookupOf[motion](w).Get(e), ecs.LookupOf[aging](w).Get(e)})
		}
	})
	return walker
}

type finished struct{ leader ecs.Entity }

func TestAQueryIsComparedInPlaceOfItsContainer(t *testing.T) {
	objects := []*spark{{0, 2, 3}, {1, 2, 3}, {2, 2, 3}}
	linked := list.New()
	for _, s := range objects {
		linked.PushBack(s)
	}
	type inSlice struct {
		sparks []*spark
		leader *spark
	}
	type inList struct {
		sparks *list.List
		leader *spark
	}
	for name, original := range map[string]func(leader int) any{
		"slice": func(leader int) any { return &inSlice{objects, objects[leader]} },
		"list":  func(leader int) any { return &inList{linked, objects[leader]} },
	} {
		changes, lost := compare(t, watch(original(1)), inEntities(3))
		assert.Empty(t, changes, name)
		assert.Empty(t, lost, name)
		changes, _ = compare(t, watch(original(1)), inEntities(4))
		assert.Equal(t, []string{"g.sparks[2].life: 3, 4"}, changes, name)
		changes, _ = compare(t, watch(original(0)), inEntities(3))
		assert.Equal(t, []string{"g.leader.x: 0, 1"}, changes, name)
	}
	changes, _ := compare(t, inEntities(3), inEntities(4))
	assert.Equal(t, []string{"main.sparks[2].life: 3, 4"}, changes)
}
