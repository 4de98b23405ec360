package ecs_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/molt/molt/ecs"
)

const benchEntities = 16_384

// perEntity times f, with reset untimed after each call, and reports the time for each of n entities.
func perEntity(n int, f, reset func()) func(*testing.B) {
	return func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			f()
			if reset != nil {
				b.StopTimer()
				reset()
				b.StartTimer()
			}
		}
		b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(n), "ns/entity")
	}
}

func addSlices(positions []Position, velocities []Velocity) {
	velocities = velocities[:len(positions)]
	for i := range positions {
		positions[i].X += velocities[i].X
		positions[i].Y += velocities[i].Y
	}
}

func addAll(q *ecs.Query2[Position, Velocity]) {
	for p, v := range q.All() {
		p.X += v.X
		p.Y += v.Y
	}
}

func addInOrder(q *ecs.Query2[Position, Velocity]) {
	for p, v := range q.InOrder() {
		p.X += v.X
		p.Y += v.Y
	}
}

func addChunks(q *ecs.Query2[Position, Velocity]) {
	for c := range q.Chunks() {
		addSlices(ecs.Write[Position](c), ecs.Read[Velocity](c))
	}
}

func movers(n int) (*ecs.World, *ecs.Query2[Position, Velocity], []ecs.Entity) {
	w := ecs.NewWorld()
	return w, ecs.NewQuery2[Position, Velocity](w, ecs.Reads[Velocity]()), spawnMany(w, n, Position{}, Velocity{1, 1})
}

func besideSlices(b *testing.B, n int, loop func(*ecs.Query2[Position, Velocity])) {
	positions, velocities := make([]Position, n), slices.Repeat([]Velocity{{1, 1}}, n)
	_, q, _ := movers(n)
	b.Run("baseline", perEntity(n, func() { addSlices(positions, velocities) }, nil))
	b.Run("molt", perEntity(n, func() { loop(q) }, nil))
}

func BenchmarkIterate(b *testing.B)        { besideSlices(b, benchEntities, addAll) }
func BenchmarkIterateChunks(b *testing.B)  { besideSlices(b, benchEntities, addChunks) }
func BenchmarkIterateMillion(b *testing.B) { besideSlices(b, 1_000_000, addAll) }

// BenchmarkSpawnOrder times a frame that replaces 1% of the entities and loops over all. The baseline loops in storage order.
func BenchmarkSpawnOrder(b *testing.B) {
	frame := func(loop func(*ecs.Query2[Position, Velocity])) func() {
		w, q, all := movers(benchEntities)
		spawner, random := ecs.NewSpawner(w, Position{}, Velocity{1, 1}), rand.New(rand.NewPCG(1, 2))
		frame := func() {
			for range benchEntities / 100 {
				i := random.IntN(benchEntities)
				w.Despawn(all[i])
				all[i] = spawner.Spawn()
			}
			loop(q)
		}
		// By the end of these, the rows are in no order at all.
		for range 500 {
			frame()
		}
		return frame
	}
	b.Run("baseline", perEntity(benchEntities, frame(addAll), nil))
	b.Run("molt", perEntity(benchEntities, frame(addInOrder), nil))
}

// BenchmarkParallel runs a heavy system. The baseline has one worker.
func BenchmarkParallel(b *testing.B) {
	orbit := ecs.NewSchedule(ecs.Update2(func(p Position, v Velocity) Position {
		for range 8 {
			p = Position{math.Sin(p.Y + v.X), math.Cos(p.X + v.Y)}
		}
		return p
	}))
	frame := func(workers int) func() {
		w, _, _ := movers(benchEntities)
		w.SetWorkers(workers)
		orbit.Run(w)
		return func() { orbit.Run(w) }
	}
	b.Run("baseline", perEntity(benchEntities, frame(1), nil))
	b.Run("molt", perEntity(benchEntities, frame(0), nil))
}

var sum float64

func BenchmarkEntities(b *testing.B) {
	_, lone, _ := movers(1)
	b.Run("query of one", perEntity(1, func() { addAll(lone) }, nil))

	w, q, all := movers(benchEntities)
	positions, healths := ecs.StoreOf[Position](w), ecs.StoreOf[Health](w)
	spawner, shuffled := ecs.NewSpawner(w, Position{}, Velocity{}), slices.Clone(all)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(all), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	get := func() {
		total := 0.0
		for _, e := range shuffled {
			total += positions.Get(e).X
		}
		sum = total
	}
	addAndRemove := func() {
		for _, e := range all {
			healths.Set(e, Health{})
		}
		for _, e := range all {
			healths.Remove(e)
		}
	}
	spawn := func() {
		for i := range all {
			all[i] = spawner.Spawn()
		}
	}
	despawn := func() {
		for _, e := range all {
			w.Despawn(e)
		}
	}
	spawnBatch := func() { spawner.SpawnBatch(benchEntities, nil) }

	b.Run("get", perEntity(benchEntities, get, nil))
	b.Run("add and remove", perEntity(benchEntities, addAndRemove, nil))
	b.Run("add and remove batch", perEntity(benchEntities, func() { healths.SetAll(q.Query, Health{}); healths.RemoveAll(q.Query) }, nil))
	q.Despawn()
	b.Run("spawn", perEntity(benchEntities, spawn, q.Despawn))
	b.Run("spawn batch", perEntity(benchEntities, spawnBatch, q.Despawn))
	spawn()
	b.Run("despawn", perEntity(benchEntities, despawn, spawn))
	b.Run("despawn batch", perEntity(benchEntities, q.Despawn, spawnBatch))
}
