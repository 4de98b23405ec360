package tests

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/internal/fixture"
)

// upgraded returns a game that the first release ported, with today's library.
func upgraded(t *testing.T, stage string) string {
	game := newGame(t, "pond_48dd8dd_"+stage)
	fixture.Commit(t, game)
	mustMolt(t, game, "library")
	fixture.Commit(t, game)
	return game
}

func TestAnEarlierPortPlaysOnAndTakesItsNextType(t *testing.T) {
	for _, stage := range []string{"hybrid", "full"} {
		t.Run(stage, func(t *testing.T) {
			t.Parallel()
			game, want := upgraded(t, stage), play(t, newGame(t, "pond"))
			assert.Equal(t, want, play(t, game))

			assert.Contains(t, mustMolt(t, game, "port", "--stage", stage, "."), "main.Bubble: lifted")
			assert.NotContains(t, fixture.Read(t, game, "main.go"), "b.Rise()")
			assert.Equal(t, want, play(t, game))
		})
	}
}

// The edits are those that the changelog gives.
func TestAnEarlierHybridPortGoesFullOnceItIsMovedOver(t *testing.T) {
	t.Parallel()
	game := upgraded(t, "hybrid")
	source := strings.NewReplacer(
		"*FishMotion // lives", "*FishMotion `ecs:\"component\"` // lives",
		"bubbles []*Bubble\n", "bubbles []*Bubble\n\tworld bridge.World\n",
		"for batch := range bridge.Track(fishSet, &p.fish) {\n\t\tswimFishes(batch)\n\t}", "p.world.Run(&p.fish, fishSystems)",
		"var fishSet = bridge.NewSet(world, fishBinding)", "var fishSystems = bridge.NewSystems[Fish](ecs.Update1(swimFish))",
		"/molt/bridge\"\n", "/molt/bridge\"\n\t\"github.com/molt/molt/ecs\"\n",
	).Replace(fixture.Read(t, game, "main.go"))
	binding := source[strings.Index(source, "// fishBinding"):strings.Index(source, "// swimFish works")]
	fixture.Write(t, filepath.Join(game, "main.go"), strings.Replace(source, binding, "", 1))
	fixture.Commit(t, game)

	assert.Contains(t, mustMolt(t, game, "port", "--stage", "full", "--type", "Fish", "."), "its objects are gone")
	assert.Equal(t, play(t, newGame(t, "pond")), play(t, game))
}
