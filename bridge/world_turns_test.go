package bridge_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
)

func TestCopiesThatStandTwiceTakeTurnsUnderAnySystems(t *testing.T) {
	double := func(r *reach) { r.far *= 2 }
	for name, second := range map[string]ecs.System{
		"of a row":      ecs.Each1(double),
		"with commands": ecs.Each2(func(r *reach, _ *ecs.Commands) { double(r) }),
	} {
		never := ecs.Each1(func(r *reach) { r.far = 0 }).Where(ecs.With[gust]())
		systems := bridge.NewSystems[copiedKite](kiteFlight, second, never)
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			var sky struct {
				world bridge.World
				kites []*copiedKite
			}
			all, want := []*copiedKite{{pace: pace{1}}, {pace: pace{2}}, {pace: pace{3}}}, map[*copiedKite]int{}
			for wind := range 3 {
				sky.kites = rapid.SliceOfN(rapid.SampledFrom(all), 0, 6).Draw(t, "kites")
				pass := sky.world.Begin(&sky.kites, systems.With(gust{wind}))
				for _, k := range sky.kites {
					pass.Turn(k)
					k.far++
					want[k] = (want[k]+k.by+wind)*2 + 1
				}
				sky.world.Run(&sky.kites, systems.With(gust{}))
				for _, k := range sky.kites {
					want[k] = (want[k] + k.by) * 2
				}
				for _, k := range all {
					require.Equal(t, want[k], k.far)
				}
			}
		}))
	}
}
