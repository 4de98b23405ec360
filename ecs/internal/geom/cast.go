package geom

// Impact is the first touch of a hull that moves without turning.
type Impact struct {
	Share  float64 // of the motion; 0 if they touch from the start
	Normal Vec     // from the hull at rest toward the one that moves
	gap    float64
}

// maxCastSteps is for a circle that only grazes. Otherwise a few steps are enough.
const maxCastSteps = 48

// Cast reports whether b touches a at any point of its motion. Each step
// advances until the direction that parts them best has closed.
func Cast(a, b *Hull, motion Vec) (Impact, bool) {
	start := b.Center.Sub(a.Center)
	touching := float64(1e-13 * (a.Outer + b.Outer + motion.Len()))
	var hit Impact
	for step := range maxCastSteps {
		p := part(a, b, start.Add(motion.Scale(hit.Share)), Vec{}, touching)
		// Two corners that meet are parted by either side: keep the one that closed.
		if p.gap > touching || step == 0 || a.Kind == KindCircle || b.Kind == KindCircle {
			hit.Normal, hit.gap = p.normal, Min(p.gap, 0)
		}
		if p.gap <= touching {
			break
		}
		closing := -p.normal.Dot(motion)
		if hit.Share += p.gap / closing; !(closing > 0 && hit.Share <= 1) {
			return Impact{}, false
		}
	}
	return hit, true
}

// Manifold describes the impact that [Cast] found for the same arguments.
func (i Impact) Manifold(a, b *Hull, motion Vec) (m Manifold) {
	m.describe(a, b, b.Center.Sub(a.Center).Add(motion.Scale(i.Share)), parting{i.Normal, i.gap}, true)
	return m
}

// Inset returns the hull with each side moved in by at least a depth, which is
// less than Inner. A polygon's edges replace those in *store.
func (h Hull) Inset(depth float64, store *[]Edge) Hull {
	switch h.Kind {
	case KindCircle:
		return Circle(h.Center, h.Outer-depth)
	case KindBox:
		return Box(h.Center, h.Axis, h.Half.Sub(Vec{depth, depth}))
	}
	scale := 1 - depth/h.Inner
	*store = (*store)[:0]
	for _, e := range h.Edges {
		*store = append(*store, Edge{e.From.Scale(scale), e.Normal})
	}
	h.Inner, h.Outer, h.Edges = h.Inner*scale, h.Outer*scale, *store
	return h
}
