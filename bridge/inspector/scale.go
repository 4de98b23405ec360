package inspector

import (
	"math"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"
)

// sharpScaling enlarges by a fraction. It blends two texels only in the window
// pixels that lie across the border between them.
var sharpScaling = sync.OnceValue(func() *ebiten.Shader {
	shader, err := ebiten.NewShader([]byte(`//kage:unit pixels

package main

var Zoom float

func Fragment(_ vec4, center vec2) vec4 {
	zoom := vec2(Zoom)
	low, high := center-0.5/zoom, center+0.5/zoom
	past := min(fract(high)*zoom, 1)
	above := mix(imageSrc0UnsafeAt(low), imageSrc0UnsafeAt(vec2(high.x, low.y)), past.x)
	below := mix(imageSrc0UnsafeAt(vec2(low.x, high.y)), imageSrc0UnsafeAt(high), past.x)
	return mix(above, below, past.y)
}
`))
	if err != nil {
		panic("inspector: " + err.Error())
	}
	return shader
})

// scaleToWindow does what the engine does for a game without DrawFinalScreen.
// Ebitengine 2.8 offers no call for it.
func scaleToWindow(window ebiten.FinalScreen, frame *ebiten.Image, geoM ebiten.GeoM) {
	switch zoom := geoM.Element(0, 0); {
	case zoom == math.Floor(zoom) || !ebiten.IsScreenFilterEnabled(): //nolint:staticcheck // The engine still obeys it.
		window.DrawImage(frame, &ebiten.DrawImageOptions{GeoM: geoM})
	case zoom < 1:
		window.DrawImage(frame, &ebiten.DrawImageOptions{GeoM: geoM, Filter: ebiten.FilterLinear})
	default:
		size := frame.Bounds().Size()
		window.DrawRectShader(size.X, size.Y, sharpScaling(), &ebiten.DrawRectShaderOptions{
			GeoM: geoM, Images: [4]*ebiten.Image{frame}, Uniforms: map[string]any{"Zoom": zoom},
		})
	}
}
