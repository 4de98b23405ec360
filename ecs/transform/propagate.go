package transform

import (
	"slices"
	"unsafe"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/internal/friend"
)

// chunksPerTask is about 100 µs of rotated entities.
const chunksPerTask = 8

// Propagate returns the system "transform.Propagate", which keeps each
// [LocalToWorld] up to date, and skips branches in which nothing changed. It is
// in the Presentation group: list it before the systems that draw.
//
// An entity without a LocalToWorld still places its children, by whatever
// [Position], [Rotation] and [Scale] it has.
func Propagate() ecs.System {
	return ecs.NewSystem("transform.Propagate", func(s *ecs.Setup) func() {
		moved := []ecs.Term{
			ecs.Optional(ecs.Changed[Position]()), ecs.Optional(ecs.Changed[Rotation]()), ecs.Optional(ecs.Changed[Scale]()),
			ecs.Optional(ecs.Changed[ecs.Parent]()), ecs.Optional(ecs.With[ecs.Disabled]()),
		}
		p := &propagation{
			world:     s.World(),
			loners:    ecs.NewQuery(s, append(moved, ecs.Writes[LocalToWorld](), ecs.Without[ecs.Parent](), ecs.Without[ecs.Children]())...),
			relatives: ecs.NewQuery(s, append(moved, ecs.AnyOf(ecs.With[ecs.Parent](), ecs.With[ecs.Children]()))...),
			newcomers: ecs.NewQuery(s, ecs.Added[LocalToWorld](), ecs.With[ecs.Children](), ecs.Optional(ecs.With[ecs.Disabled]())),
			positions: ecs.LookupOf[Position](s),
			rotations: ecs.LookupOf[Rotation](s),
			scales:    ecs.LookupOf[Scale](s),
			matrices:  ecs.StoreOf[LocalToWorld](s),
		}
		placeChunks, takeEdits := p.placeChunks, friend.TrackEdits(p.loners, p.relatives)
		return func() {
			edited := *takeEdits().(*[]ecs.Entity)
			p.chunks = slices.AppendSeq(p.chunks, p.loners.Chunks())
			p.world.Parallel(len(p.chunks), chunksPerTask, placeChunks)
			p.chunks = slices.Delete(p.chunks, 0, len(p.chunks))
			p.dirty = p.dirty[:0]
			for _, e := range edited {
				if p.loners.Contains(e) {
					p.compose(p.matrices.Edit(e), e)
				} else if p.relatives.Contains(e) {
					p.dirty = append(p.dirty, e)
				}
			}
			p.placeRelatives()
		}
	}).In(ecs.Presentation)
}

type propagation struct {
	world             *ecs.World
	loners, relatives *ecs.Query
	// newcomers may come with the right matrix, while their children still need it.
	newcomers *ecs.Query
	positions ecs.Lookup[Position]
	rotations ecs.Lookup[Rotation]
	scales    ecs.Lookup[Scale]
	matrices  ecs.Store[LocalToWorld]

	chunks []ecs.Chunk
	pass   uint64
	nodes  []node // by entity index
	dirty  []ecs.Entity
	path   []ecs.Entity
	stack  []ecs.Entity
	// unstored has this pass's matrices of the anchors that have no LocalToWorld.
	unstored []LocalToWorld
}

// node holds the last passes in which an entity gained its matrix, may have moved, and was placed.
type node struct {
	gained, dirty, placed uint64
	// anchor is the entity itself or its nearest ancestor that has any part of a transform.
	anchor   ecs.Entity
	unstored int // an index, for an anchor that has no LocalToWorld
}

func (p *propagation) placeChunks(start, end int) {
	for _, c := range p.chunks[start:end] {
		positions, rotations, scales := ecs.Read[Position](c), ecs.Read[Rotation](c), ecs.Read[Scale](c)
		matrices := ecs.Write[LocalToWorld](c)
		for i := range matrices {
			matrices[i].compose(at(positions, i, Position{}), at(rotations, i, Rotation{}), at(scales, i, Scale{1, 1}))
		}
	}
}

func at[T any](column []T, i int, absent T) T {
	if column == nil {
		return absent
	}
	return column[i]
}

func get[T any](lookup ecs.Lookup[T], e ecs.Entity, absent T) T {
	if !lookup.Has(e) {
		return absent
	}
	return lookup.Get(e)
}

func (p *propagation) node(e ecs.Entity) *node {
	if missing := e.Index() + 1 - len(p.nodes); missing > 0 {
		p.nodes = append(p.nodes, make([]node, missing)...)
	}
	return &p.nodes[e.Index()]
}

// placeRelatives visits each entity at most once, and always after its ancestors.
func (p *propagation) placeRelatives() {
	p.pass, p.unstored = p.pass+1, p.unstored[:0]
	for e := range p.newcomers.Entities() {
		p.node(e).gained = p.pass
	}
	p.dirty = slices.AppendSeq(p.dirty, p.relatives.Entities())
	for _, e := range p.dirty {
		p.node(e).dirty = p.pass
	}
	for _, e := range p.dirty {
		p.path = p.path[:0]
		for ; !e.IsZero() && p.node(e).placed != p.pass; e = p.world.Parent(e) {
			p.path = append(p.path, e)
		}
		for _, e := range slices.Backward(p.path) {
			switch n := p.node(e); {
			case n.placed == p.pass:
			case n.dirty == p.pass:
				p.placeBranch(e)
			default:
				p.visit(e)
			}
		}
	}
}

// visit marks e as placed, and returns the anchor of its parent, which is placed already.
func (p *propagation) visit(e ecs.Entity) (above ecs.Entity) {
	if parent := p.world.Parent(e); !parent.IsZero() {
		above = p.node(parent).anchor
	}
	n := p.node(e)
	n.placed, n.anchor = p.pass, above
	if p.matrices.Has(e) {
		n.anchor = e
	} else if p.positions.Has(e) || p.rotations.Has(e) || p.scales.Has(e) {
		n.anchor, n.unstored = e, len(p.unstored)
		p.unstored = append(p.unstored, p.under(above, e))
	}
	return above
}

// under works out e's matrix from that of the anchor above it, if there is one.
func (p *propagation) under(above, e ecs.Entity) (m LocalToWorld) {
	p.compose(&m, e)
	switch {
	case above.IsZero():
		return m
	case p.matrices.Has(above):
		return p.matrices.Get(above).Mul(m)
	}
	return p.unstored[p.node(above).unstored].Mul(m)
}

func (p *propagation) placeBranch(top ecs.Entity) {
	for p.stack = append(p.stack[:0], top); len(p.stack) > 0; {
		last := len(p.stack) - 1
		e := p.stack[last]
		p.stack = p.stack[:last]
		if p.place(e) {
			for child := range p.world.Children(e) {
				p.stack = append(p.stack, child)
			}
		}
	}
}

// place works out e's matrix, and reports whether its children may have moved.
func (p *propagation) place(e ecs.Entity) bool {
	above := p.visit(e)
	if !p.matrices.Has(e) {
		return true
	}
	m := p.under(above, e)
	if sameBits(m, p.matrices.Get(e)) && p.node(e).gained != p.pass {
		return false
	}
	*p.matrices.Edit(e) = m
	return true
}

func (p *propagation) compose(m *LocalToWorld, e ecs.Entity) {
	m.compose(get(p.positions, e, Position{}), get(p.rotations, e, Rotation{}), get(p.scales, e, Scale{1, 1}))
}

// sameBits tells 0 from -0, so that skipping a branch never changes a result.
func sameBits(a, b LocalToWorld) bool {
	return *(*[6]uint64)(unsafe.Pointer(&a)) == *(*[6]uint64)(unsafe.Pointer(&b))
}
