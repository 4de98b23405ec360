package near

import (
	"slices"

	"github.com/molt/molt/ecs/internal/bvh"
	"github.com/molt/molt/ecs/internal/geom"
)

// tree indexes more things than strips can, with the tree that physics uses. Its
// searches cost little more as things are added, but their results need sorting.
type tree struct {
	bvh   bvh.Tree
	boxes []bvh.Box
	ranks []int32 // of each thing
}

func (r Rect) box() bvh.Box {
	return bvh.Around(geom.Vec{X: r.MinX, Y: r.MinY}, geom.Vec{X: r.MaxX, Y: r.MaxY})
}

func (t *tree) build(rects []Rect) {
	t.boxes, t.ranks = t.boxes[:0], slices.Grow(t.ranks[:0], len(rects))[:len(rects)]
	for i := range rects {
		t.boxes = append(t.boxes, rects[i].box())
	}
	t.bvh.Build(t.boxes)
	for rank := range rects {
		t.ranks[t.bvh.Item(rank)] = int32(rank)
	}
}

func (t *tree) move(i int, to Rect) { t.bvh.Move(int(t.ranks[i]), to.box()) }

func (t *tree) search(area Rect, from int, found []int32) []int32 {
	t.bvh.Search(area.box(), func(rank int) bool {
		if i := t.bvh.Item(rank); i >= from {
			found = append(found, int32(i))
		}
		return true
	})
	return found
}
