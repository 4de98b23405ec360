package physics_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/ecs/physics/internal/scenes"
	"github.com/molt/molt/ecs/transform"
)

// meddle does one thing that a script may do to a level.
func meddle(r rig, random *rand.Rand) {
	spot := func() float64 { return 12 * random.Float64() }
	all := slices.Collect(ecs.NewQuery(r.World, ecs.Without[physics.GravityScale](), ecs.Optional(ecs.With[ecs.Disabled]())).EntitiesInOrder())
	if len(all) < 10 || random.IntN(6) == 0 {
		r.fixed(pick(random, cube, ball, physics.Collider{Shape: physics.Polygon(vec{}, vec{2, 0}, vec{0, 1})}), spot(), spot())
		r.Spawn(transform.Position{X: 1})
		return
	}
	switch e := pick(random, all...); random.IntN(8) {
	case 0:
		r.Despawn(e)
	case 1, 2:
		_ = r.SetParent(e, pick(random, ecs.Entity{}, pick(random, all...), pick(random, all...))) // a cycle is refused
	case 3, 4:
		r.SetAny(e, pick[any](random, transform.Position{X: spot(), Y: spot()}, transform.Rotation{Angle: spot()}, transform.Scale{X: 2, Y: 1}))
	case 5:
		r.SetAny(e, pick[any](random, ecs.Disabled{}, physics.Body{Spin: 1}, upward, ball, physics.Collider{}, transform.Position{X: math.Inf(1)}))
	default:
		pick(random, ecs.StoreOf[ecs.Disabled](r.World).Remove, ecs.StoreOf[physics.Body](r.World).Remove, ecs.StoreOf[physics.OneWay](r.World).Remove,
			ecs.StoreOf[physics.Collider](r.World).Remove, ecs.StoreOf[transform.Position](r.World).Remove)(e)
	}
}

// A clone and a new Space place every collider afresh.
func TestWhatIsKeptEqualsWhatIsPlacedAfresh(t *testing.T) {
	everything := func(space *physics.Space) (found [][]ecs.Entity) {
		for i := range 100 {
			found = append(found, slices.Collect(space.Overlapping(ball.Shape, vec{float64(i % 10 * 2), float64(i / 10 * 2)}, 0, physics.Filter{})))
		}
		return found
	}
	for seed := range uint64(2) {
		random, r := rand.New(rand.NewPCG(seed, 0)), outerSpace(t)
		for i := range 25 {
			r.loose(ball, float64(i%5*3), float64(i/5*3), physics.GravityScale(1))
		}
		kept := physics.NewSpace(r.World)
		var inSystem *physics.Space
		look := ecs.NewSchedule(ecs.NewSystem("look", func(s *ecs.Setup) func() {
			inSystem = physics.NewSpace(s)
			return inSystem.Refresh
		}))
		var saved []byte
		for step := range 300 {
			for range random.IntN(4) {
				meddle(r, random)
			}
			var err error
			switch step % 50 {
			case 20:
				saved, err = r.Save()
			case 30:
				err = r.Restore(saved)
			}
			require.NoError(t, err)

			fresh := rigOf(t, r.Clone())
			r = rigOf(t, r.World)
			schedule.Run(fresh.World)
			schedule.Run(r.World)
			require.Equal(t, scenes.Digest(fresh.World), scenes.Digest(r.World), "seed %d, step %d", seed, step)
			require.Equal(t, slices.Collect(fresh.faults.Read()), slices.Collect(r.faults.Read()))

			kept.Refresh()
			look.Run(r.World)
			want := everything(r.space())
			require.Equal(t, want, everything(kept), "seed %d, step %d", seed, step)
			require.Equal(t, want, everything(inSystem), "seed %d, step %d", seed, step)
		}
	}
}

// BenchmarkLevel has ten bodies on a field of tiles under one parent.
func BenchmarkLevel(b *testing.B) {
	for _, tiles := range []int{1000, 100_000} {
		r := level(b)
		root, last := r.Spawn(transform.Position{}), ecs.Entity{}
		for i := range tiles {
			last = r.fixed(tile, float64(i%500*16), float64(-8-i/500*16))
			require.NoError(b, r.SetParent(last, root))
		}
		for i := range 10 {
			r.loose(physics.Collider{Shape: figures[i%2], Restitution: float64(i % 2)}, float64(100*i+8), 50)
		}
		space := r.space()
		step := func() { schedule.Run(r.World) }
		run := func(name string, frame func()) {
			b.Run(fmt.Sprint(tiles, "/", name), func(b *testing.B) {
				for frame(); b.Loop(); {
					frame()
				}
			})
		}
		run("step", step)
		run("step and Refresh", func() { step(); space.Refresh() })
		run("step with a tile moved", func() { ecs.StoreOf[transform.Position](r.World).Edit(last).Y--; step() })
		run("step with a tile replaced", func() { r.Despawn(last); last = r.fixed(tile, 0, -9999); step() })
	}
}
