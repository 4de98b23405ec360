package main

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/samples/internal/play"
)

func TestTheFormsStayEqual(t *testing.T) {
	for _, game := range games {
		for _, count := range []int{1, 1500} {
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
