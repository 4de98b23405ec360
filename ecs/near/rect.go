package near

import "math"

// Rect is an upright rectangle, edges included. One with a NaN is near
// everything, since a game's own test may go either way on it.
type Rect struct{ MinX, MinY, MaxX, MaxY float64 }

// Number is a type that games keep coordinates in.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Point returns a rectangle of no size.
func Point[T Number](x, y T) Rect { return Rect{float64(x), float64(y), float64(x), float64(y)} }

// Box returns the rectangle with a corner at x, y.
func Box[T Number](x, y, width, height T) Rect {
	return Rect{float64(x), float64(y), float64(x) + float64(width), float64(y) + float64(height)}
}

// Square returns the square around a circle.
func Square[T Number](x, y, radius T) Rect { return Point(x, y).grown(float64(radius)) }

func (r Rect) grown(by float64) Rect { return Rect{r.MinX - by, r.MinY - by, r.MaxX + by, r.MaxY + by} }

// rounding is the error, as a share of the numbers involved, that a few
// operations in float32 can make in a game's own test.
const rounding = 1.0 / (1 << 21)

// everywhere is finite, so that its distance from anything is 0 and not NaN.
var everywhere = Rect{}.grown(far)

const far = 1e300

// padded returns the rectangle right side out, and larger by what rounding can hide.
func (r Rect) padded() Rect {
	magnitude := math.Abs(r.MinX) + math.Abs(r.MinY) + math.Abs(r.MaxX) + math.Abs(r.MaxY)
	if !(magnitude < far/2) {
		return everywhere
	}
	if r.MinX > r.MaxX {
		r.MinX, r.MaxX = r.MaxX, r.MinX
	}
	if r.MinY > r.MaxY {
		r.MinY, r.MaxY = r.MaxY, r.MinY
	}
	return r.grown(float64(magnitude * (rounding / 2)))
}

// keepNear drops the things that are farther than distance from area. Its test
// compiles to no branch, which the processor could not predict.
func keepNear(things []int32, rects []Rect, area Rect, distance float64) []int32 {
	count, limit := 0, distance*distance
	for _, i := range things {
		r := &rects[i]
		x, y := min(area.MaxX-r.MinX, r.MaxX-area.MinX, 0), min(area.MaxY-r.MinY, r.MaxY-area.MinY, 0)
		kept := 0
		if float64(x*x)+float64(y*y) <= limit {
			kept = 1
		}
		things[count] = i
		count += kept
	}
	return things[:count]
}
