package game

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/samples/internal/play"
)

// playUntil plays all three forms, which must stay equal, until a banner shows. It returns that picture.
func playUntil(t *testing.T, m *play.Match, input func() play.Input, banner string) *play.Picture {
	t.Helper()
	const minute = 3600
	picture := &m.Sides[0].Picture
	for end := m.Frame + minute; picture.Banner != banner; {
		require.Less(t, m.Frame, end, "no %q: %s", banner, picture.Text)
		require.NoError(t, m.Update(input()))
		require.Zero(t, m.Parted)
	}
	return picture
}

func TestDodgingClearsWaves(t *testing.T) {
	m := play.NewMatch(Game, 300)
	picture := playUntil(t, m, m.Autopilot, "Wave 3")
	assert.Regexp(t, `score [1-9]\d{3} .* lives 3`, picture.Text)
	assert.True(t, slices.ContainsFunc(picture.Marks, func(m play.Mark) bool { return m.Shape == play.Spark }), "the last foe explodes")
}

func TestStandingStillLosesAndAClickStartsAgain(t *testing.T) {
	m := play.NewMatch(Game, 300)
	still := play.Input{X: play.Width / 2, Y: play.Height / 2}
	assert.Regexp(t, `score [1-9].* lives 0`, playUntil(t, m, func() play.Input { return still }, gameOver).Text)

	still.Pressed = true // a shield that came too late
	for range 2 * goneFor {
		require.NoError(t, m.Update(still))
	}
	assert.Equal(t, gameOver, m.Sides[0].Picture.Banner)
	assert.Regexp(t, `^wave 1  score 0  best [1-9]\d*  lives 3`, playUntil(t, m, m.Autopilot, "Wave 1").Text)
}

func TestLaterWavesFireFasterAndMoreOften(t *testing.T) {
	fired := func(wave int) (volleys int, speed float64) {
		fleet := Fleet{Bullets: 300, Wave: wave - 1}
		for range 300 {
			fleet.update(firstShip, func(b Bullet) { speed = max(speed, math.Hypot(b.VX, b.VY)) })
		}
		return fleet.Volleys, speed
	}
	fewer, slower := fired(1)
	more, faster := fired(6)
	assert.Greater(t, more, fewer)
	assert.Greater(t, faster, slower)
}
