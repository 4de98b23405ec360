package transform

import (
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/molt/molt/ecs"
)

func TestMain(m *testing.M) {
	// A fixed seed, which the command line can override.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func TestKernelGivesTheSameBitsAsGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	odd := []float64{0, math.Copysign(0, -1), math.Inf(1), math.SmallestNonzeroFloat64, math.MaxFloat64, math.NaN()}
	number := func() float64 {
		if random.IntN(8) == 0 {
			return odd[random.IntN(len(odd))]
		}
		return random.NormFloat64() * 1000
	}
	for n := range 200 {
		// The last position is out of range, and must stay as it is.
		got, velocities := make([]Position, n+1), make([]Velocity, n+1)
		for i := range got {
			got[i], velocities[i] = Position{number(), number()}, Velocity{number(), number()}
		}
		want := slices.Clone(got)
		integrate(got[:n], velocities, 1.0/60)
		integrateScalar(want[:n], velocities, 1.0/60)
		for i := range got {
			require.Equal(t, math.Float64bits(want[i].X), math.Float64bits(got[i].X), "row %d of %d", i, n)
			require.Equal(t, math.Float64bits(want[i].Y), math.Float64bits(got[i].Y), "row %d of %d", i, n)
		}
	}
}

// expected works out an entity's matrix from nothing.
func expected(w *ecs.World, e ecs.Entity) LocalToWorld {
	m := Compose(get(ecs.LookupOf[Position](w), e, Position{}), get(ecs.LookupOf[Rotation](w), e, Rotation{}), get(ecs.LookupOf[Scale](w), e, Scale{1, 1}))
	if parent := w.Parent(e); !parent.IsZero() {
		return expected(w, parent).Mul(m)
	}
	return m
}

func TestPropagateAgreesWithWorkingItAllOut(t *testing.T) {
	type lane struct {
		ecs.Shared
		n int
	}
	rapid.Check(t, func(t *rapid.T) {
		w, schedule := ecs.NewWorld(), ecs.NewSchedule(Propagate())
		var all []ecs.Entity
		for i := range 8 {
			// Each has a chunk of its own, so that one's change does not cover for another's.
			all = append(all, w.Spawn(LocalToWorld{}, lane{n: i}))
		}
		// With these about, the edits are few enough to be listed.
		ecs.NewSpawner(w).SpawnBatch(100, nil)
		var saved []byte
		pick := func(t *rapid.T) ecs.Entity {
			e := rapid.SampledFrom(all).Draw(t, "entity")
			if !w.Alive(e) {
				t.Skip("dead")
			}
			return e
		}
		number := func(t *rapid.T) float64 { return float64(rapid.IntRange(0, 3).Draw(t, "number")) }
		t.Repeat(map[string]func(*rapid.T){
			"move": func(t *rapid.T) { w.SetAny(pick(t), Position{number(t), 1}) },
			"edit": func(t *rapid.T) {
				if e := pick(t); ecs.LookupOf[Position](w).Has(e) {
					ecs.StoreOf[Position](w).Edit(e).Y++
				}
			},
			"move all": func(*rapid.T) {
				for _, p := range ecs.NewQuery1[Position](w).All() {
					p.X++
				}
			},
			"tick": func(*rapid.T) { ecs.NewQuery(w, ecs.Changed[Position]()) },
			"save": func(t *rapid.T) {
				var err error
				saved, err = w.Save()
				require.NoError(t, err)
			},
			"restore": func(t *rapid.T) {
				if saved != nil {
					require.NoError(t, w.Restore(saved))
				}
			},
			"clone":      func(*rapid.T) { w = w.Clone() },
			"turn":       func(t *rapid.T) { w.SetAny(pick(t), Rotation{number(t)}) },
			"scale":      func(t *rapid.T) { w.SetAny(pick(t), Scale{2, number(t)}) },
			"unscale":    func(t *rapid.T) { ecs.StoreOf[Scale](w).Remove(pick(t)) },
			"disable":    func(t *rapid.T) { w.SetAny(pick(t), ecs.Disabled{}) },
			"attach":     func(t *rapid.T) { _ = w.SetParent(pick(t), pick(t)) },
			"attach too": func(t *rapid.T) { _ = w.SetParent(pick(t), pick(t)) },
			"detach":     func(t *rapid.T) { _ = w.SetParent(pick(t), ecs.Entity{}) },
			"copy":       func(t *rapid.T) { all = append(all, w.Instantiate(pick(t))) },
			"toggle matrix": func(t *rapid.T) {
				if e := pick(t); !ecs.StoreOf[LocalToWorld](w).Remove(e) {
					w.SetAny(e, expected(w, e))
				}
			},
			"run": func(t *rapid.T) {
				schedule.Run(w)
				for e, m := range ecs.NewQuery1[LocalToWorld](w, ecs.Optional(ecs.With[ecs.Disabled]())).All() {
					require.Equal(t, expected(w, e), *m, "entity %v", e)
				}
			},
		})
	})
}

func TestPropagateSkipsUnchangedBranches(t *testing.T) {
	w, schedule := ecs.NewWorld(), ecs.NewSchedule(Propagate())
	var roots, children []ecs.Entity
	for range 2 {
		root, child := w.Spawn(Position{}, LocalToWorld{}), w.Spawn(Position{X: 1}, LocalToWorld{})
		require.NoError(t, w.SetParent(child, root))
		roots, children = append(roots, root), append(children, child)
	}
	schedule.Run(w)
	matrices := ecs.StoreOf[LocalToWorld](w)
	// A wrong matrix stays wrong only if nothing works it out again.
	matrices.Edit(children[1]).TX = -1
	ecs.StoreOf[Position](w).Edit(roots[0]).X = 10
	schedule.Run(w)
	assert.InDelta(t, 11, matrices.Get(children[0]).TX, 0)
	assert.InDelta(t, -1, matrices.Get(children[1]).TX, 0)
	assert.Zero(t, testing.AllocsPerRun(10, func() { ecs.StoreOf[Position](w).Edit(roots[0]).X++; schedule.Run(w) }))
}

// crowd is a world in which propagation has settled. Each root has this many children.
func crowd(t testing.TB, n, children int) (*ecs.World, *ecs.Schedule, []ecs.Entity) {
	w, schedule, all := ecs.NewWorld(), ecs.NewSchedule(Propagate()), make([]ecs.Entity, n)
	w.SetWorkers(1)
	for i := range all {
		all[i] = w.Spawn(Position{}, Rotation{1}, LocalToWorld{})
		if root := i - i%(children+1); root != i {
			require.NoError(t, w.SetParent(all[i], all[root]))
		}
	}
	schedule.Run(w)
	return w, schedule, all
}

func TestPropagateVisitsOnlyEditedEntitiesAndHidesNoChange(t *testing.T) {
	w, schedule, all := crowd(t, 100, 0)
	positions, matrices := ecs.StoreOf[Position](w), ecs.StoreOf[LocalToWorld](w)
	moved := ecs.NewQuery(w, ecs.Changed[Position]())
	require.Len(t, slices.Collect(moved.Entities()), 100)
	matrices.Edit(all[1]).TX = -1
	positions.Edit(all[0]).X = 10
	schedule.Run(w)
	assert.Equal(t, []float64{10, -1}, []float64{matrices.Get(all[0]).TX, matrices.Get(all[1]).TX})
	assert.Equal(t, 100, moved.Count())
}

func TestPropagateSeesALoopsWritesBehindALaterEdit(t *testing.T) {
	w, schedule, all := crowd(t, 100, 0)
	for _, p := range ecs.NewQuery1[Position](w).All() {
		p.X = 5
	}
	ecs.NewQuery(w, ecs.Changed[Position]()) // moves the tick on
	ecs.StoreOf[Position](w).Edit(all[0]).X++
	clone := w.Clone()
	for _, w := range []*ecs.World{w, clone} {
		schedule.Run(w)
		matrices := ecs.LookupOf[LocalToWorld](w)
		assert.Equal(t, []float64{6, 5}, []float64{matrices.Get(all[0]).TX, matrices.Get(all[1]).TX})
	}
}

// BenchmarkPropagateScattered moves one entity in a hundred. The baseline moves them all.
func BenchmarkPropagateScattered(b *testing.B) {
	frames := func(children, every int) func(*testing.B) {
		return func(b *testing.B) {
			w, schedule, all := crowd(b, 100_000, children)
			positions, random := ecs.StoreOf[Position](w), rand.New(rand.NewPCG(1, 2))
			moving := slices.DeleteFunc(all, func(ecs.Entity) bool { return random.IntN(every) != 0 })
			for b.Loop() {
				b.StopTimer()
				for _, e := range moving {
					positions.Edit(e).X++
				}
				b.StartTimer()
				schedule.Run(w)
			}
		}
	}
	for children, name := range []string{"roots", "pairs"} {
		b.Run(name+"/baseline", frames(children, 1))
		b.Run(name+"/molt", frames(children, 100))
	}
}

// BenchmarkIntegrate moves one chunk, which fits in the first-level cache.
func BenchmarkIntegrate(b *testing.B) {
	positions, velocities := make([]Position, 1024), slices.Repeat([]Velocity{{1, 2}}, 1024)
	run := func(f func([]Position, []Velocity, float64)) func(*testing.B) {
		return func(b *testing.B) {
			for b.Loop() {
				f(positions, velocities, 1.0/60)
			}
		}
	}
	b.Run("baseline", run(integrateScalar))
	b.Run("molt", run(integrate))
}
