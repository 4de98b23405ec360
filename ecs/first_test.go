package ecs_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/ecs"
)

func TestFirstChunksYieldsTheOldestInOrder(t *testing.T) {
	type serial int
	w := ecs.NewWorld()
	q := ecs.NewQuery1[serial](w)
	var alive []serial
	for i := range serial(20_000) {
		w.Spawn(i)
		alive = append(alive, i)
	}
	for _, i := range []int{17_000, 1024, 3} {
		w.Despawn(q.At(i))
		alive = slices.Delete(alive, i, i+1)
	}
	for _, n := range []int{-1, 0, 1, 1024, 16_385, len(alive)} {
		got := []serial{}
		for chunk := range q.FirstChunks(n) {
			assert.LessOrEqual(t, chunk.Len(), 1024)
			got = append(got, ecs.Write[serial](chunk)...)
		}
		assert.Equal(t, alive[:max(n, 0)], got, "the first %d", n)
	}
	assert.PanicsWithValue(t, "ecs: FirstChunks(20000) of a query for ecs_test.serial that has 19997 matches; check Count first", func() {
		for range q.FirstChunks(20_000) {
			t.Error("it yielded a chunk")
		}
	})
	assert.False(t, w.Locked())
}
