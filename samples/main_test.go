package main

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/frametest"
	"github.com/molt/molt/samples/internal/play"
)

func TestMain(m *testing.M) { frametest.Main(m) }

func TestTheFormsStayEqual(t *testing.T) {
	for _, game := range games {
		for _, count := range []int{1, game.Count / 4} {
			var out strings.Builder
			require.NoError(t, play.Compare(&out, game, count, 400))
			assert.Regexp(t, game.Name+" .* objects .* hybrid .* pure ECS .* equal for 400 frames", out.String())
		}
	}
}

func TestADifferenceIsFound(t *testing.T) {
	game := games[0]
	game.Forms[2] = func(count int) play.Form { return games[0].Forms[2](count + 1) }
	assert.EqualError(t, play.Compare(io.Discard, game, 10, 5), "swarm: the forms' states differ after frame 1")
}

func TestTheFormsDrawTheSamePixels(t *testing.T) {
	for _, game := range games {
		m := play.NewMatch(game, 1500)
		for range 150 {
			require.NoError(t, m.Update(m.Autopilot()))
		}
		frametest.Frame(func() {
			m.Draw()
			want := frametest.Pixels(m.Sides[0].Screen.Image)
			assert.Less(t, bytes.Count(want, []byte{0}), len(want)*99/100, "%s is blank", game.Name)
			for i, side := range m.Sides {
				assert.True(t, bytes.Equal(want, frametest.Pixels(side.Screen.Image)), "%s, %s", game.Name, play.FormNames[i])
			}
		})
	}
}

// BenchmarkFrame gives the median time of Update and Draw, at the count that each game opens with. It leaves
// out the engine's work after Draw, which is the same for every form.
func BenchmarkFrame(b *testing.B) {
	const warmUp, frames = 300, 100
	for _, game := range games {
		var inputs []play.Input
		for m := play.NewMatch(game, game.Count); m.Frame < warmUp+frames; {
			inputs = append(inputs, m.Autopilot())
			require.NoError(b, m.Update(inputs[m.Frame]))
		}
		for i, name := range [...]string{"baseline", "hybrid", "molt"} {
			b.Run(game.Name+"/"+name, func(b *testing.B) {
				var updates, draws play.Times
				for b.Loop() {
					form, screen := game.Forms[i](game.Count), play.NewScreen(game.Count)
					for _, in := range inputs[:warmUp] {
						require.NoError(b, form.Update(in))
					}
					for _, in := range inputs[warmUp:] {
						frametest.Frame(func() {
							screen.Clear()
							began := time.Now()
							err := form.Update(in)
							updated := time.Now()
							form.Draw(screen)
							updates, draws = append(updates, updated.Sub(began)), append(draws, time.Since(updated))
							require.NoError(b, err)
						})
					}
				}
				b.ReportMetric(float64(updates.Typical()+draws.Typical()), "ns/op")
				b.ReportMetric(float64(updates.Typical()), "update-ns")
				b.ReportMetric(float64(draws.Typical()), "draw-ns")
			})
		}
	}
}
