package tests

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/tests/internal/gamegen"
)

// TestRandomGamesAtTheFullStage is TestRandomGames for the games that have a chance of getting there.
// The modules are small, because the port checks a whole one again after each type.
func TestRandomGamesAtTheFullStage(t *testing.T) {
	games := make([]gamegen.Game, *gameCount)
	for i := range games {
		games[i] = gamegen.Direct(*gameSeed + uint64(i))
	}
	if *gameTwists != "" {
		games = nil
		for _, game := range gamegen.EachTwist(*gameSeed, regexp.MustCompile(*gameTwists)) {
			if game.MakeDirect() {
				games = append(games, game)
			}
		}
	}
	reached := 0
	for group := range slices.Chunk(games, 20) {
		original := buildGames(t, group)
		changed, types := original.port(t, "full")
		for _, ported := range types {
			if ported.Stage == "full" {
				reached++
			} else if ported.NoFull != nil && strings.HasPrefix(ported.NoFull.Reason, "the game would not compile") {
				t.Logf("%s: %s: %s", original.dir, ported.NoFull.Position, ported.NoFull.Reason)
			}
		}
		for _, fault := range changed {
			if *gameShrink {
				fault = shrink(t, fault, "full")
			}
			t.Errorf("--stage full changed %s\n%s\n%s", fault.dir, fault.game, fault.difference)
		}
	}
	t.Logf("%d of %d games reached the full stage", reached, len(games))
	if len(games) >= 40 {
		assert.Positive(t, reached, "a port that stopped at the hybrid stage would pass everything above")
	}
}
