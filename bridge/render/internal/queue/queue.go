// Package queue gathers draws into as few DrawTriangles calls as keep their
// order. It is the state behind render.Batch and shapes.Batch.
package queue

import (
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/colorm"

	"github.com/molt/molt/bridge/render/internal/quad"
)

// MaxVertices is the size of one call. It keeps the vertices in the processor's
// cache while the engine passes over them. The engine joins the calls again
// before they reach the graphics card.
const MaxVertices = 1024

// A Run is what consecutive draws need to have in common to share a call.
// Their sources may differ if the engine keeps them on one atlas.
type Run struct {
	Dst, Source *ebiten.Image
	Style
}

// Style is how a run's source is sampled and blended.
type Style struct {
	Filter    ebiten.Filter
	Blend     ebiten.Blend
	composite uint8
	recolored bool // by the queue's colour matrix
}

// Possible reports whether DrawTriangles treats the run's images as DrawImage does.
func (r *Run) Possible() bool {
	source, target := quad.Texture(r.Source), quad.Texture(r.Dst)
	return source != nil && target != nil && source != target
}

// A Queue holds the draws of one call. The zero value is ready to use.
type Queue struct {
	depth int

	call   Run       // as the engine will get it
	bounds quad.Rect // of call.Dst
	latest Run       // of the last draw; zero when the queue is empty
	// shiftX and shiftY lead from call.Source to latest.Source on their atlas.
	shiftX, shiftY float32
	// borrowed are the sources that the engine is not told of. Their room on the atlas
	// must not be collected before the call.
	borrowed []*ebiten.Image

	vertices []ebiten.Vertex
	indices  []uint16
	// quads come after the vertices. They wait, because expanding many at once is faster.
	quads [MaxVertices / 4]quad.Quad
	held  int

	matrix            colorm.ColorM
	elements, scratch [20]float32 // of matrix, and of one to compare with it

	kept []any
}

// Of returns the queue of a render.AnyBatch. Package render sets it.
var Of func(batch any) *Queue

// Begin starts holding draws back.
func (q *Queue) Begin() { q.depth++ }

// End flushes, and undoes one Begin.
func (q *Queue) End() {
	q.Leave()
	q.Flush()
}

// Leave undoes one Begin, and flushes if that was the last.
func (q *Queue) Leave() {
	if q.depth == 0 {
		panic("render: Batch.End or Leave without a Batch.Begin before it")
	}
	if q.depth--; q.depth == 0 {
		q.Flush()
	}
}

// Open reports whether the queue is between Begin and End.
func (q *Queue) Open() bool { return q.depth > 0 }

// join makes room for a draw of so many vertices, and flushes if it cannot
// share the call. It reports false for a run that is not possible.
func (q *Queue) join(run *Run, vertices int) bool {
	if len(q.vertices)+4*q.held+vertices > MaxVertices {
		q.Flush()
	}
	return *run == q.latest && run.Source != nil || q.change(run)
}

func (q *Queue) change(run *Run) bool {
	if !run.Possible() {
		return false
	}
	if run.Dst == q.call.Dst && run.Style == q.call.Style {
		if x, y, ok := quad.Offset(q.call.Source, run.Source); ok {
			q.latest, q.shiftX, q.shiftY = *run, x, y
			q.borrowed = append(q.borrowed, run.Source)
			return true
		}
	}
	q.Flush()
	q.call, q.latest, q.bounds = *run, *run, quad.RectOf(run.Dst.Bounds())
	return true
}

// mayCull reports whether a draw that has joined the call may be left out when it
// changes no pixel. The first may not: the engine arranges its atlas by what is used.
func (q *Queue) mayCull() bool { return q.held > 0 || len(q.vertices) > 0 }

// AddQuads queues regular quads of a possible run.
func (q *Queue) AddQuads(run *Run, quads []quad.Quad) {
	for len(quads) > 0 {
		q.join(run, 4)
		q.expandHeld()
		start := len(q.vertices)
		n := min(len(quads), (MaxVertices-start)/4)
		q.expand(quads[:n])
		if q.latest.Source != q.call.Source {
			for i := start; i < len(q.vertices); i++ {
				q.vertices[i].SrcX += q.shiftX
				q.vertices[i].SrcY += q.shiftY
			}
		}
		quads = quads[n:]
	}
}

// A Mesh is room in the queue, for its caller to fill.
type Mesh struct {
	Vertices []ebiten.Vertex
	Indices  []uint16
	// First is the index of Vertices[0].
	First uint16
	// ShiftX and ShiftY are to be added to each vertex's source position.
	ShiftX, ShiftY float32
}

// AddMesh makes room for triangles of a possible run that lie within box. The
// mesh is empty if they would change no pixel.
func (q *Queue) AddMesh(run *Run, box quad.Rect, vertices, indices int) Mesh {
	if !q.join(run, vertices) || q.mayCull() && box.Apart(&q.bounds) {
		return Mesh{}
	}
	q.expandHeld()
	return q.grow(vertices, indices)
}

func (q *Queue) grow(vertices, indices int) Mesh {
	if q.vertices == nil {
		// No shape has more triangles than vertices.
		q.vertices, q.indices = make([]ebiten.Vertex, 0, MaxVertices), make([]uint16, 0, 3*MaxVertices)
	}
	v, i := len(q.vertices), len(q.indices)
	q.vertices, q.indices = q.vertices[:v+vertices], q.indices[:i+indices]
	return Mesh{q.vertices[v:], q.indices[i:], uint16(v), q.shiftX, q.shiftY}
}

func (q *Queue) expandHeld() {
	if q.held > 0 {
		q.expand(q.quads[:q.held])
		q.held = 0
	}
}

var quadIndices = quad.Indices(MaxVertices / 4)

func (q *Queue) expand(quads []quad.Quad) {
	m := q.grow(4*len(quads), 6*len(quads))
	quad.Expand(m.Vertices, quads)
	if m.First%4 == 0 {
		copy(m.Indices, quadIndices[m.First/4*6:])
		return
	}
	for i := range m.Indices {
		m.Indices[i] = m.First + quadIndices[i]
	}
}

// Flush submits the draws that are held back.
func (q *Queue) Flush() {
	if q.call.Dst == nil {
		return
	}
	q.expandHeld()
	call, vertices, indices := q.call, q.vertices, q.indices
	q.call, q.latest, q.shiftX, q.shiftY = Run{}, Run{}, 0, 0
	q.vertices, q.indices = vertices[:0], indices[:0]
	switch {
	case len(vertices) == 0:
	case call.recolored:
		colorm.DrawTriangles(call.Dst, vertices, indices, call.Source, q.matrix, &colorm.DrawTrianglesOptions{
			ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha, Blend: call.Blend, Filter: call.Filter,
		})
	default:
		call.Dst.DrawTriangles(vertices, indices, call.Source, &ebiten.DrawTrianglesOptions{
			ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha, Blend: call.Blend, Filter: call.Filter,
			CompositeMode:  ebiten.CompositeMode(call.composite), //nolint:staticcheck // Older games set it.
			DisableMipmaps: true,
		})
	}
	clear(q.borrowed)
	q.borrowed = q.borrowed[:0]
}
