package ecs_test

import (
	"fmt"
	"testing"

	"github.com/molt/molt/ecs"
)

// atTwoSizes runs a comparison with few entities, where fixed costs show, and with many.
func atTwoSizes(b *testing.B, name string, compare func(b *testing.B, n int)) {
	for _, n := range []int{1000, 100_000} {
		b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) { compare(b, n) })
	}
}

func push(p *Position, v Velocity) { p.X, p.Y = p.X+v.X, p.Y+v.Y }

func pushFor(p *Position, v Velocity, now ecs.Time) {
	p.X, p.Y = p.X+v.X*now.Delta, p.Y+v.Y*now.Delta
}

func moveFor(p Position, v Velocity, now ecs.Time) Position {
	return Position{p.X + v.X*now.Delta, p.Y + v.Y*now.Delta}
}

// The baselines call these, which the compiler cannot inline.
var (
	moveValue, moveForValue = move, moveFor
	pushValue, pushForValue = push, pushFor
	offScreenValue          = offScreen
)

// BenchmarkSystems runs a schedule of one system with one worker. The baseline is a loop over slices that calls a function value.
func BenchmarkSystems(b *testing.B) {
	now := ecs.Time{Delta: 1.0 / 60}
	for _, form := range []struct {
		name   string
		system ecs.System
		bare   func([]Position, []Velocity)
	}{
		{"Update2", ecs.Update2(move), func(ps []Position, vs []Velocity) {
			for i, v := range vs[:len(ps)] {
				ps[i] = moveValue(ps[i], v)
			}
		}},
		{"Update3 with Time", ecs.Update3(moveFor), func(ps []Position, vs []Velocity) {
			for i, v := range vs[:len(ps)] {
				ps[i] = moveForValue(ps[i], v, now)
			}
		}},
		{"Each2", ecs.Each2(push), func(ps []Position, vs []Velocity) {
			for i, v := range vs[:len(ps)] {
				pushValue(&ps[i], v)
			}
		}},
		{"Each3 with Time", ecs.Each3(pushFor), func(ps []Position, vs []Velocity) {
			for i, v := range vs[:len(ps)] {
				pushForValue(&ps[i], v, now)
			}
		}},
		{"DespawnIf", ecs.DespawnIf(offScreen), func(ps []Position, _ []Velocity) {
			for _, p := range ps {
				if offScreenValue(p) {
					sum++
				}
			}
		}},
	} {
		atTwoSizes(b, form.name, func(b *testing.B, n int) {
			positions, velocities := make([]Position, n), make([]Velocity, n)
			b.Run("baseline", perEntity(n, func() { form.bare(positions, velocities) }, nil))
			w, _, _ := movers(n)
			w.SetWorkers(1)
			tick := ecs.NewSchedule(form.system)
			b.Run("molt", perEntity(n, func() { tick.Run(w) }, nil))
		})
	}
}

func addRows(q *ecs.Query3[Position, Velocity, Health]) {
	for _, row := range q.Rows() {
		p, v, _ := row.Get()
		p.X += v.X
		p.Y += v.Y
	}
}

func BenchmarkIterateRows(b *testing.B) {
	w := ecs.NewWorld()
	spawnMany(w, benchEntities, Position{}, Velocity{}, Health{})
	q, positions, velocities := ecs.NewQuery3[Position, Velocity, Health](w), make([]Position, benchEntities), make([]Velocity, benchEntities)
	b.Run("baseline", perEntity(benchEntities, func() { addSlices(positions, velocities) }, nil))
	b.Run("molt", perEntity(benchEntities, func() { addRows(q) }, nil))
}

// BenchmarkSend runs a frame in which a system sends events. The baseline appends them to a slice.
func BenchmarkSend(b *testing.B) {
	compare := func(b *testing.B, n int, sender func(*ecs.Setup) func()) {
		var hits []Hit
		b.Run("baseline", perEntity(n, func() {
			hits = hits[:0]
			for i := range n {
				hits = append(hits, Hit{i})
			}
		}, nil))
		w, tick := ecs.NewWorld(), ecs.NewSchedule(ecs.NewSystem("send", sender))
		b.Run("molt", perEntity(n, func() { tick.Run(w) }, nil))
	}
	atTwoSizes(b, "directly", func(b *testing.B, n int) {
		compare(b, n, func(s *ecs.Setup) func() {
			hits := ecs.EventsOf[Hit](s)
			return func() {
				for i := range n {
					hits.Send(Hit{i})
				}
			}
		})
	})
	atTwoSizes(b, "by commands", func(b *testing.B, n int) {
		compare(b, n, func(s *ecs.Setup) func() {
			commands := s.Commands()
			return func() {
				for i := range n {
					ecs.Send(commands, Hit{i})
				}
			}
		})
	})
}
