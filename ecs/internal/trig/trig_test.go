package trig

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSincosAgreesWithMath(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	worst := 0.0
	for _, span := range []float64{1, 10, 1e4, 1 << 26} {
		for range 20_000 {
			angle := (2*random.Float64() - 1) * span
			sin, cos := Sincos(angle)
			worst = max(worst, math.Abs(sin-math.Sin(angle)), math.Abs(cos-math.Cos(angle)))
		}
	}
	assert.Less(t, worst, 3e-16)
}

func TestSincosOfExtremes(t *testing.T) {
	sin, cos := Sincos(1e300)
	assert.InDelta(t, 1, sin*sin+cos*cos, 1e-15)
	for _, angle := range []float64{math.NaN(), math.Inf(1)} {
		sin, cos = Sincos(angle)
		assert.True(t, math.IsNaN(sin) && math.IsNaN(cos))
	}
}
