package bridge_test

import (
	"testing"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/internal/frametime"
)

const syncedObjects = 16_384

// gauge is a component of a usual size, with one synced field.
type gauge struct {
	reading float64
	_       [5]float64
}

func gaugeReading(g *gauge) *float64 { return &g.reading }

// gaugeRef is how a hand-written loop finds its objects.
type gaugeRef struct{ gauge *gauge }

func addGauges(b *testing.B, game *bridge.Bridge) {
	for i := range syncedObjects {
		g := &gauge{}
		addLinked(b, game, "o", g, Range{float64(i)}, gaugeRef{g})
	}
}

// Each side times a whole frame in which every chunk has changed, and copies one float64.
func benchmarkSync(b *testing.B, byHand, change func([]Range, []gaugeRef), declare func(*bridge.Bridge)) {
	run := func(b *testing.B, copyChunk func([]Range, []gaugeRef), declare func(*bridge.Bridge)) {
		game := bridge.New(ecs.NewSystem("copy", func(s *ecs.Setup) func() {
			q := ecs.NewQuery(s, ecs.Writes[Range](), ecs.Reads[gaugeRef]())
			return func() {
				for chunk := range q.Chunks() {
					copyChunk(ecs.Write[Range](chunk), ecs.Read[gaugeRef](chunk))
				}
			}
		}))
		declare(game)
		addGauges(b, game)
		stepFrames(b, game, 2)
		frametime.Loop(b, func() {
			if err := game.Step(tick); err != nil {
				b.Fatal(err)
			}
		})
	}
	b.Run("baseline", func(b *testing.B) { run(b, byHand, func(*bridge.Bridge) {}) })
	b.Run("molt", func(b *testing.B) { run(b, change, declare) })
}

func BenchmarkSync(b *testing.B) {
	benchmarkSync(b, func(ranges []Range, refs []gaugeRef) {
		for i, r := range ranges {
			refs[i].gauge.reading = r.Value
		}
	}, func([]Range, []gaugeRef) {}, func(game *bridge.Bridge) { bridge.ToObject(game, rangeValue, gaugeReading) })
}

func BenchmarkSyncToEntity(b *testing.B) {
	benchmarkSync(b, func(ranges []Range, refs []gaugeRef) {
		for i, ref := range refs {
			ranges[i].Value = ref.gauge.reading
		}
	}, func(_ []Range, refs []gaugeRef) { refs[0].gauge.reading++ }, func(game *bridge.Bridge) { bridge.ToEntity(game, gaugeReading, rangeValue) })
}
