package quad

import (
	"fmt"
	"image"
	"runtime/debug"

	"github.com/hajimehoshi/ebiten/v2"
)

// Release is the minor version of the Ebitengine that is linked in: 10 for 2.10.6.
var Release = findRelease()

func findRelease() int {
	// Only the build's record can show a release newer than those known here.
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range build.Deps {
			var minor int
			if _, err := fmt.Sscanf(module.Path+"@"+module.Version, "github.com/hajimehoshi/ebiten/v2@v2.%d.", &minor); err == nil && minor > 10 {
				return minor
			}
		}
	}
	// Tests have no such record, and a replace directive can make it wrong.
	switch any((*ebiten.Image)(nil)).(type) {
	case interface {
		RecyclableSubImage(image.Rectangle) *ebiten.Image
	}:
		return 10
	case interface {
		DrawTriangles32([]ebiten.Vertex, []uint32, *ebiten.Image, *ebiten.DrawTrianglesOptions)
	}:
		return 9
	}
	return 8
}
