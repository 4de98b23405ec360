package state_test

import (
	"testing"

	"github.com/molt/molt/internal/verify/internal/harness/probe/state"
)

type Motion struct{ x, y, vx, vy, angle int }

func BenchmarkHash(b *testing.B) {
	const n = 50_000
	type plain struct{ width, height, x, y, vx, vy, angle int }
	type viewed struct {
		width, height int
		*Motion
	}
	var plains []*plain
	var views []*viewed
	for i := range n {
		plains, views = append(plains, &plain{8, 8, i, i, 1, 1, 0}), append(views, &viewed{8, 8, &Motion{i, i, 1, 1, 0}})
	}
	for name, root := range map[string]any{"plain": &plains, "views": &views} {
		b.Run(name, func(b *testing.B) {
			w := state.New([]string{"github.com/molt/molt/internal/verify/internal/harness/probe/state_test"}, "")
			w.Watch("sprites", root)
			for _, shape := range w.Shapes() {
				if shape.Name == "state_test.viewed" {
					layout := state.Layout{Key: shape.Key, Picks: []state.Pick{{Name: "width", Path: []string{"width"}}, {Name: "height", Path: []string{"height"}}}}
					for _, field := range []string{"x", "y", "vx", "vy", "angle"} {
						layout.Picks = append(layout.Picks, state.Pick{Name: field, Path: []string{"Motion", field}})
					}
					w.Use([]state.Layout{layout}, nil, nil)
				}
			}
			for b.Loop() {
				w.Hash(false)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/object")
		})
	}
}
