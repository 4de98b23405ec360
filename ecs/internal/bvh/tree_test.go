package bvh

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs/internal/geom"
)

func scatter(r *rand.Rand, count int) []Box {
	boxes := make([]Box, count)
	for i := range boxes {
		low := geom.Vec{X: r.Float64() * 100, Y: r.Float64() * 100}
		boxes[i] = Around(low, low.Add(geom.Vec{X: r.ExpFloat64() * 3, Y: r.ExpFloat64() * 3}))
	}
	return boxes
}

func ranked(boxes []Box) []Box {
	var tree Tree
	tree.Build(boxes)
	order := make([]Box, tree.Len())
	for rank := range order {
		order[rank] = boxes[tree.Item(rank)]
	}
	return order
}

func TestCurveStepsToANeighbour(t *testing.T) {
	const side = 64
	var cells [side * side]geom.Vec
	for x := range uint32(side) {
		for y := range uint32(side) {
			cells[placeOf(x, y)] = geom.Vec{X: float64(x), Y: float64(y)}
		}
	}
	for i := 1; i < len(cells); i++ {
		require.InDelta(t, 1, cells[i].Sub(cells[i-1]).Len(), 0)
	}
}

func TestOrderDependsOnTheBoxesAlone(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	boxes := scatter(r, 3000)
	want := ranked(boxes)
	boxes = append(boxes, Empty())
	r.Shuffle(len(boxes), func(i, j int) { boxes[i], boxes[j] = boxes[j], boxes[i] })
	assert.Equal(t, want, ranked(boxes))
}

func TestAFarBoxLeavesTheOthersCompact(t *testing.T) {
	path := func(boxes []Box) (length float64) {
		for i := 1; i < len(boxes); i++ {
			length += min(boxes[i].middle().Sub(boxes[i-1].middle()).Len(), 1000)
		}
		return length
	}
	boxes := scatter(rand.New(rand.NewPCG(2, 2)), 3000)
	far := geom.Vec{X: 1e12, Y: 1e12}
	assert.InEpsilon(t, path(ranked(boxes)), path(ranked(append(boxes, Around(far, far)))), 0.2)
}

func TestKernelsAgree(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 500 {
		var a, b node
		for i, box := range scatter(r, Width) {
			a.set(i, box)
			b.set(i, Box{box.maxX, box.minY - 30, box.maxX + 40, box.minY})
		}
		b.set(r.IntN(Width), Empty())
		require.Equal(t, crossGo(&a, &b), cross(&a, &b))
		require.Equal(t, overlapsGo(&a, b.at(2)), overlaps(&a, b.at(2)))
	}
}
