// Package trig has a sine and cosine that give the same bits on every platform.
// Those of package math do not, where the compiler fuses their products and sums.
package trig

import "math"

// A quarter turn in three parts. The first two are short enough that their
// multiples are exact, up to the largest angle that is reduced with them.
const (
	quarterHigh = 105414357.0 / (1 << 26)
	quarterMid  = 8935984.0 / (1 << 53)
	quarterLow  = math.Pi/2 - quarterHigh - quarterMid
	maxReduced  = 1 << 26
)

// Sincos returns the sine and cosine of an angle in radians. Up to 2^26
// radians, each is within 3e-16 of the true value.
func Sincos(angle float64) (sin, cos float64) {
	if angle == 0 {
		return angle, 1
	}
	if !(math.Abs(angle) <= maxReduced) {
		if angle = math.Mod(angle, 2*math.Pi); math.IsNaN(angle) {
			return angle, angle
		}
	}
	quarters := math.Floor(mulAdd(angle, 2/math.Pi, 0.5))
	x := mulAdd(quarters, -quarterLow, mulAdd(quarters, -quarterMid, mulAdd(quarters, -quarterHigh, angle)))

	// Taylor series. Within an eighth of a turn, the next terms are below 1e-17.
	xx := x * x
	sin, cos = mulAdd(xx, 1.0/355687428096000, -1.0/1307674368000), mulAdd(xx, 1.0/20922789888000, -1.0/87178291200)
	sin, cos = mulAdd(xx, sin, 1.0/6227020800), mulAdd(xx, cos, 1.0/479001600)
	sin, cos = mulAdd(xx, sin, -1.0/39916800), mulAdd(xx, cos, -1.0/3628800)
	sin, cos = mulAdd(xx, sin, 1.0/362880), mulAdd(xx, cos, 1.0/40320)
	sin, cos = mulAdd(xx, sin, -1.0/5040), mulAdd(xx, cos, -1.0/720)
	sin, cos = mulAdd(xx, sin, 1.0/120), mulAdd(xx, cos, 1.0/24)
	sin, cos = mulAdd(xx, sin, -1.0/6), mulAdd(xx, cos, -0.5)
	sin, cos = mulAdd(xx*x, sin, x), mulAdd(xx, cos, 1)

	turns, quadrant := [4]float64{sin, cos, -sin, -cos}, int64(quarters)
	return turns[quadrant&3], turns[(quadrant+1)&3]
}

// mulAdd rounds the product, which keeps it from being fused with the sum.
func mulAdd(a, b, c float64) float64 { return float64(a*b) + c }
