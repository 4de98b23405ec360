//go:build !amd64.v3 && !purego

package quad

import (
	"unsafe"

	"github.com/hajimehoshi/ebiten/v2"
)

// From GOAMD64=v3 on, the engine's sums are fused and the kernel's are not, so
// this file is left out there.

const vertexSize = unsafe.Sizeof(ebiten.Vertex{}) //nolint:unused // The assembly uses it.

// expand needs only SSE2, which every amd64 processor has.
//
//go:noescape
func expand(vertices []ebiten.Vertex, quads []Quad)
