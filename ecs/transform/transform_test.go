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
	for above := w.Parent(e); !above.IsZero(); above = w.Parent(above) {
		if ecs.LookupOf[LocalToWorld](w).Has(above) {
			return expected(w, above).Mul(m)
		}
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
		pick := func(t *rapid.T) ecs.Entity {
			e := rapid.SampledFrom(all).Draw(t, "entity")
			if !w.Alive(e) {
				t.Skip("dead")
			}
			return e
		}
		number := func(t *rapid.T) float64 { return float64(rapid.IntRange(0, 3).Draw(t, "number")) }
		t.Repeat(map[string]func(*rapid.T){
			"move":       func(t *rapid.T) { w.SetAny(pick(t), Position{number(t), 1}) },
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
