// Package canvas stands in for the graphics card. It identifies an image by a
// hash of all that was drawn on it, triangle by triangle, so it does not matter
// how the triangles were grouped into calls.
package canvas

import (
	"image"
	"math"

	"github.com/molt/molt/internal/verify/internal/harness/probe/mix"
)

// What the engine does with a draw. The probe sets these from the run's mode.
var (
	// Follow makes images keep their history.
	Follow = true
	// Submit makes the engine pass draws on to its graphics driver.
	Submit bool
	// Display says that the driver is a real one, which can be asked for pixels.
	Display bool
)

// A History identifies an image's content.
type History struct {
	Ordered uint64
	Set     uint64 // the same for any order of the same draws
}

func (h *History) add(ordered, set uint64) {
	h.Ordered = mix.Pair(h.Ordered, ordered)
	h.Set += set
}

// An Image follows one texture of the engine's.
type Image struct {
	History History
	// Log collects the triangles that are drawn on the image, while it is not nil.
	Log *[]Triangle

	bounds image.Rectangle
	shadow shadow
}

// Content identifies the image in a game's state. On a display, other draws may give the same
// pixels, so an image that was drawn on is judged only by what it puts on the screen.
func (m *Image) Content() uint64 {
	if Display && m.shadow.drawn {
		return 0
	}
	return m.History.Set
}

// Init makes m a transparent image.
func (m *Image) Init(width, height int) {
	m.bounds = image.Rect(0, 0, width, height)
	m.Clear()
}

// Clear makes the image transparent.
func (m *Image) Clear() { m.Fill([4]float32{}, m.bounds) }

// Fill sets a region to a premultiplied colour.
func (m *Image) Fill(color [4]float32, region image.Rectangle) {
	m.shadow.fill(m.bounds, color, region)
	if Follow {
		m.overwrite(region, mix.Pair(pack(color[0], color[1]), pack(color[2], color[3])))
	}
}

// Write sets the pixels of a region.
func (m *Image) Write(pixels []byte, region image.Rectangle) {
	m.shadow.write(m.bounds, pixels, region)
	if Follow {
		m.overwrite(region, mix.Bytes(pixels))
	}
}

// Read gives the pixels of a region, as far as fills and writes made them. It
// reports whether that is all there is to them.
func (m *Image) Read(pixels []byte, region image.Rectangle) (exact bool) {
	return m.shadow.read(pixels, region)
}

// overwrite adds content that replaces a region. If that is the whole image,
// its past no longer matters.
func (m *Image) overwrite(region image.Rectangle, content uint64) {
	h := mix.Pair(rectHash(region), content)
	if region != m.bounds {
		m.History.add(h, h)
		return
	}
	m.History = History{h, h}
	if m.Log != nil {
		*m.Log = (*m.Log)[:0]
	}
}

func rectHash(r image.Rectangle) uint64 {
	return mix.Words(uint64(r.Min.X), uint64(r.Min.Y), uint64(r.Max.X), uint64(r.Max.Y))
}

// pack joins two floats. Adding zero makes -0, which draws the same, into 0.
func pack(a, b float32) uint64 {
	return uint64(math.Float32bits(a+0))<<32 | uint64(math.Float32bits(b+0))
}
