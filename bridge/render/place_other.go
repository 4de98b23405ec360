//go:build !amd64 || purego

package render

import "github.com/molt/molt/bridge/render/internal/quad"

// placeAlike has no kernel here, and leaves every sprite to block.place.
func placeAlike([]quad.Quad, []entry, *stage, *look) (read, written int) { return 0, 0 }
