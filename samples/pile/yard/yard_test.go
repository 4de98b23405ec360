package yard

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
)

func TestShotFollowsItsDottedLine(t *testing.T) {
	for first, target := range map[string]physics.Vec2{"Bumper": {X: 700, Y: 30}, "Paddle": {X: 600, Y: -100}} {
		t.Run(first, func(t *testing.T) {
			y := New(1)
			y.Launcher.Target = target
			for range 10 {
				require.NoError(t, y.Step(1.0/60))
			}
			line := slices.Clone(y.Launcher.Path)
			require.Greater(t, len(line), 60)

			y.Launcher.Fire = true
			contacts, met := ecs.ReaderOf[physics.Contact](y.World()), []string{}
			for step, dot := range line {
				require.NoError(t, y.Step(1.0/60))
				shot := y.Tree().Find("Shot")
				require.Equal(t, dot, shot.Transform.Position, "step %d", step)
				for c := range contacts.Read() {
					if c.Began && c.B == y.Entity(shot) {
						met = append(met, y.Object(c.A).Name)
					}
				}
			}
			require.NotEmpty(t, met)
			assert.Equal(t, first, met[0])
		})
	}
}

func TestFullPileSteps(t *testing.T) {
	y := New(Rows)
	require.NoError(t, y.Step(1.0/60))
	pairs := 0
	for range physics.Touching(y.World()) {
		pairs++
	}
	assert.Equal(t, 13824, ecs.NewQuery(y.World(), ecs.With[Box]()).Count())
	assert.InEpsilon(t, 28000, pairs, 0.03)
}
