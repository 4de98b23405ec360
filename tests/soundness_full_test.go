package tests

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/tests/internal/gamegen"
)

// enoughForAShare is a number of games whose share varies by about five points with the seeds.
const enoughForAShare = 100

// TestRandomGamesAtTheFullStage is TestRandomGames for the games that have a chance of getting there.
// The modules are small, because what one game prints of an `any` holds back the types of its neighbours.
func TestRandomGamesAtTheFullStage(t *testing.T) {
	t.Parallel()
	games := make([]gamegen.Game, cmp.Or(*gameCount, enoughForAShare))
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
	for group := range slices.Chunk(games, 10) {
		original := buildGames(t, group)
		changed, types := original.port(t, "full")
		for _, ported := range types {
			if ported.Stage == "full" && strings.HasSuffix(ported.Name, ".Mob") {
				reached++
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
	if len(games) >= enoughForAShare && *gameTwists == "" {
		assert.GreaterOrEqual(t, 3*reached, len(games), "a port that stopped at the hybrid stage would pass everything above")
	}
}
