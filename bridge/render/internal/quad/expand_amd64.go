//go:build !amd64.v3 && !purego

package quad

import (
	"unsafe"

	"github.com/hajimehoshi/ebiten/v2"
	"golang.org/x/sys/cpu"
)

// From GOAMD64=v3 on, the engine's sums are fused and the kernel's are not, so
// this file is left out there.

const vertexSize = 48

func expand(vertices []ebiten.Vertex, quads []Quad) {
	if cpu.X86.HasAVX2 && unsafe.Sizeof(ebiten.Vertex{}) == vertexSize {
		expandAVX2(vertices, quads)
	} else {
		expandScalar(vertices, quads)
	}
}

//go:noescape
func expandAVX2(vertices []ebiten.Vertex, quads []Quad)
