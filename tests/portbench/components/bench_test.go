package components

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/frametime"
	original "github.com/molt/molt/tests/portbench/components/original"
	ported "github.com/molt/molt/tests/portbench/components/ported"
)

type fill func(tree *gameobject.Tree, kind string, count, life int)

// In churn, a shot lives 100 frames on average.
var kinds = []struct {
	name string
	life int
}{{"lifted", 0}, {"rest", math.MaxInt32}, {"nested", math.MaxInt32}, {"tracked", 0}, {"churn", 133}}

// play returns a tree some frames into the game, and a function for its next frame.
func play(fill fill, kind string, count, life int) (*gameobject.Tree, func()) {
	tree := gameobject.NewTree()
	frame := func() {
		fill(tree, kind, count, life)
		tree.Step(1.0 / 60)
	}
	if frame(); kind == "nested" {
		roots := slices.Collect(tree.Roots())
		for i := 1; i < count; i += 100 {
			_ = roots[i].SetParent(roots[i-1])
		}
	}
	for range 150 {
		frame()
	}
	return tree, frame
}

func BenchmarkPortComponents(b *testing.B) {
	for _, count := range []int{1000, 50_000} {
		for _, kind := range kinds {
			run := func(side string, fill fill) {
				b.Run(fmt.Sprintf("%d/%s/%s", count, kind.name, side), func(b *testing.B) {
					runtime.GC()
					_, frame := play(fill, kind.name, count, kind.life)
					frametime.Loop(b, frame)
				})
			}
			run("baseline", original.Fill)
			run("molt", ported.Fill)
		}
	}
}

func TestThePortPlaysTheSame(t *testing.T) {
	for _, kind := range kinds {
		transforms := func(fill fill) (all []gameobject.Transform) {
			tree, _ := play(fill, kind.name, 1500, kind.life)
			for o := range tree.Objects() {
				all = append(all, o.Transform)
			}
			return all
		}
		assert.Equal(t, transforms(original.Fill), transforms(ported.Fill), kind.name)
	}
}
