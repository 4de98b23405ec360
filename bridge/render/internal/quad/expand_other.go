//go:build !amd64 || amd64.v3 || purego

package quad

import "github.com/hajimehoshi/ebiten/v2"

func expand(vertices []ebiten.Vertex, quads []Quad) { expandScalar(vertices, quads) }
