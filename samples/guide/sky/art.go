package sky

import (
	"image"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
)

// StarSize is the width and height of [StarImage].
const StarSize = 16

var night = color.RGBA{14, 18, 44, 255}

// StarImage is a white star, to be coloured as it is drawn.
var StarImage = paint(StarSize, StarSize, color.NRGBA{255, 255, 255, 255}, func(x, y float64) float64 {
	return 4 * (1.25 - math.Sqrt(math.Abs(x)) - math.Sqrt(math.Abs(y)))
})

var basketImage = paint(2*basketReach, 26, color.NRGBA{120, 200, 230, 255}, func(x, y float64) float64 {
	return 20 * (1 - math.Hypot(x, (y+1)/2))
})

// paint makes an image of one colour, whose opacity is a function of x and y from -1 to 1.
func paint(width, height int, c color.NRGBA, opacity func(x, y float64) float64) *ebiten.Image {
	pixels := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			c.A = uint8(255 * min(max(opacity(float64(2*x+1)/float64(width)-1, float64(2*y+1)/float64(height)-1), 0), 1))
			pixels.SetNRGBA(x, y, c)
		}
	}
	return ebiten.NewImageFromImage(pixels)
}
