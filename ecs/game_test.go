package ecs_test

import (
	"math/rand/v2"

	"github.com/molt/molt/ecs"
)

// newGame returns a schedule that uses every feature whose result could depend
// on timing, or on state that a snapshot might leave out.
func newGame() *ecs.Schedule {
	return ecs.NewSchedule(
		ecs.Exclusive(func(*ecs.World) {}).Named("populate").In(ecs.Initialization).OnStart(populate),
		tallyHits().In(ecs.FixedStep),
		ecs.Update3(func(p Position, v Velocity, now ecs.Time) Position {
			return Position{p.X + v.X*now.Delta, p.Y + v.Y*now.Delta}
		}),
		ecs.Each2(func(h *Health, e ecs.Entity) { h.Points -= e.Index() % 3 }),
		ecs.EachChunk(split, ecs.Reads[Health](), ecs.Reads[Position]()),
		sendHits(1), sendHits(2),
		reactToNewcomers(),
		ecs.DespawnIf(func(h Health) bool { return h.Points < 0 }),
	)
}

func populate(w *ecs.World) {
	random := ecs.Resource[rand.PCG](w)
	for i := range 3500 {
		w.Spawn(Position{}, Velocity{float64(random.Uint64() % 9), 1}, Health{int(random.Uint64() % 200)}, Team{ID: i % 2})
	}
}

func split(c ecs.Chunk, commands *ecs.Commands) {
	positions := ecs.Read[Position](c)
	for i, h := range ecs.Read[Health](c) {
		if h.Points < 0 {
			child := commands.Spawn(positions[i], Velocity{-1, 0}, Health{40})
			ecs.Set(commands, commands.Spawn(), Target{child})
			ecs.Send(commands, Hit{c.Entities()[i].Index()})
		}
	}
}

func sendHits(damage int) ecs.System {
	return ecs.NewSystem("sendHits", func(s *ecs.Setup) func() {
		hits := ecs.EventsOf[Hit](s)
		return func() { hits.Send(Hit{damage}) }
	})
}

func tallyHits() ecs.System {
	return ecs.NewSystem("tallyHits", func(s *ecs.Setup) func() {
		hits, score := ecs.ReaderOf[Hit](s), ecs.Resource[Score](s)
		return func() {
			for hit := range hits.Read() {
				score.Points = (score.Points*31 + hit.Damage) % 1_000_003
			}
		}
	})
}

func reactToNewcomers() ecs.System {
	return ecs.NewSystem("reactToNewcomers", func(s *ecs.Setup) func() {
		added := ecs.NewQuery1[Velocity](s, ecs.Added[Health]())
		retargeted, count := ecs.NewQuery(s, ecs.Changed[Target]()), ecs.Resource[int](s)
		return func() {
			for _, v := range added.All() {
				v.Y++
			}
			for c := range retargeted.Chunks() {
				*count += c.Len()
			}
		}
	})
}
