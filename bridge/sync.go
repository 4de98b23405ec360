package bridge

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt/molt/gameobject"
)

// Side is one of the two worlds.
type Side uint8

// The sides.
const (
	ObjectSide Side = iota
	EntitySide
)

// String returns "object" or "entity".
func (s Side) String() string { return [...]string{"object", "entity"}[s] }

// Sync copies a field from the side that owns it to the other, once a frame,
// for every link whose object has a given type of component. Syncs run in the
// order in which they were declared.
//
// A write on the wrong side is undone and reported, though some frames later in a chunk that the sync skips. Two syncs
// that fight over a field panic when declared, or are reported on the object that has both their components.
type Sync struct {
	bridge *Bridge
	owner  Side
	phase  syncPhase
	holder reflect.Type // of the object's component, a pointer
	fields [2][]Field   // by Side
	copier copier
	// copyField copies the field between two of the object's components. It is nil for a transform.
	copyField func(to, from unsafe.Pointer)
	// faulted is set once a run has reported, so that it reports no more.
	faulted bool
}

type syncPhase uint8

const (
	beforeSimulation syncPhase = iota
	afterSimulation
	nextFrame
)

// copier is the typed part of a sync.
type copier interface {
	// attach starts to copy for p, and reports whether there is anything to copy.
	attach(p *pair, component any, paused bool) bool
	detach(p *pair)
	// push copies to entities and pull copies to objects.
	push()
	pull()
}

// Owner returns the side whose value counts.
func (s *Sync) Owner() Side { return s.owner }

// OwnerOn is Owner for one linked object, on which a transform sync may be paused and so run the other way.
func (s *Sync) OwnerOn(o *gameobject.Object) Side {
	if c, ok := s.copier.(*transformCopier); ok && c.end(s.bridge.Entity(o), true) != nil {
		return ObjectSide
	}
	return s.owner
}

// Fields returns what s reads or writes on one side.
func (s *Sync) Fields(side Side) []Field { return slices.Clone(s.fields[side]) }

// Delayed makes a sync to objects run at the start of the next frame, so that
// LateUpdate and Draw see values exactly one frame old. Once every sync to
// objects is delayed, the simulation runs on beside them. It returns s.
func (s *Sync) Delayed() *Sync {
	if s.owner != EntitySide {
		panic(fmt.Sprintf("bridge: the sync %v cannot be delayed: only a sync to objects waits for the simulation", s))
	}
	s.phase = nextFrame
	return s
}

// String returns the source and the target, as in "main.Distance.Value -> main.Enemy.Distance".
func (s *Sync) String() string {
	return fieldNames(s.sources()) + " -> " + fieldNames(s.targets())
}

func (s *Sync) sources() []Field { return s.fields[s.owner] }
func (s *Sync) targets() []Field { return s.fields[1-s.owner] }

// fight returns an error if the two syncs cannot both apply to one link.
func (s *Sync) fight(other *Sync) error {
	if s.owner == other.owner {
		if f, ok := sharedField(s.targets(), other.targets()); ok {
			return fmt.Errorf("the syncs %v and %v both write %v; a field has one owner", other, s, f)
		}
		return nil
	}
	_, forth := sharedField(s.targets(), other.sources())
	if f, back := sharedField(s.sources(), other.targets()); forth && back {
		return fmt.Errorf("the syncs %v and %v copy %v both ways; a field has one owner", other, s, f)
	}
	return nil
}

// repeats reports whether s would only do again what other does, as when two
// components of one object both ask for its transform.
func (s *Sync) repeats(other *Sync) bool {
	return s.owner == other.owner && slices.Equal(s.sources(), other.sources()) && slices.Equal(s.targets(), other.targets())
}

// wrongSide reports that something other than s wrote one of its targets.
func (s *Sync) wrongSide(index int, target Field) {
	if s.faulted {
		return
	}
	s.faulted = true
	p := s.bridge.links.byIndex[index]
	s.bridge.Report(fmt.Errorf("bridge: %v was written on the %v side of %q (entity %v), but the %v owns it, so the write is lost; write %s instead",
		target, 1-s.owner, p.object, p.entity, s.owner, fieldNames(s.sources())))
}

func newSync[T any](b *Bridge, owner Side, objectFields, entityFields []Field) *Sync {
	s := &Sync{bridge: b, owner: owner, holder: reflect.TypeFor[*T](), fields: [2][]Field{objectFields, entityFields}}
	if owner == EntitySide {
		s.phase = afterSimulation
	}
	return s
}

func (b *Bridge) register(s *Sync) *Sync {
	for _, other := range b.syncs {
		if err := s.fight(other); err != nil && s.holder == other.holder {
			panic("bridge: " + err.Error())
		}
	}
	b.syncs = append(b.syncs, s)
	b.reattachAll()
	return s
}

// SyncsOf returns the syncs that apply to o and its entity.
func (b *Bridge) SyncsOf(o *gameobject.Object) []*Sync {
	if p := b.links.byObject(o); p != nil {
		return slices.Clone(p.syncs)
	}
	return nil
}

// PauseSyncs hands back to o, or takes again, what the syncs to its component c
// own. A paused transform sync runs the other way. It panics if o is not linked.
func (b *Bridge) PauseSyncs(o *gameobject.Object, c any, paused bool) {
	p := b.pairOf(o, "pause the syncs")
	switch i := slices.Index(p.paused, c); {
	case paused && i < 0:
		p.paused = append(p.paused, c)
		b.links.mark(p, staleSyncs)
	case !paused && i >= 0:
		p.paused = slices.Delete(p.paused, i, i+1)
		b.links.mark(p, staleSyncs|staleMoved)
	}
	b.followSoon()
}

func (b *Bridge) reattachAll() {
	for _, p := range b.links.byIndex {
		if p != nil {
			b.links.mark(p, staleSyncs)
		}
	}
	b.followSoon()
}

// attachSyncs works out which syncs apply to p. Paused ones come last, to give way to the others.
func (b *Bridge) attachSyncs(p *pair) {
	p.detachSyncs()
	for _, paused := range [...]bool{false, true} {
		for _, s := range b.syncs {
			for c := range p.object.Components() {
				if reflect.TypeOf(c) == s.holder && paused == (s.owner == EntitySide && slices.Contains(p.paused, c)) {
					b.attachSync(p, s, c, paused)
				}
			}
		}
	}
}

func (b *Bridge) attachSync(p *pair, s *Sync, component any, paused bool) {
	if slices.ContainsFunc(p.syncs, s.repeats) {
		return
	}
	for _, other := range p.syncs {
		if err := s.fight(other); err != nil {
			if !paused {
				b.Report(fmt.Errorf("bridge: on %q, which has both %v and %v, %w", p.object, other.holder, s.holder, err))
			}
			return
		}
	}
	if s.copier.attach(p, component, paused) {
		p.syncs = append(p.syncs, s)
	}
}

func (p *pair) detachSyncs() {
	for _, s := range p.syncs {
		s.copier.detach(p)
	}
	p.syncs = p.syncs[:0]
}

func (b *Bridge) runSyncs(phase syncPhase) {
	for _, s := range b.syncs {
		s.faulted = false
		switch phase {
		case beforeSimulation:
			s.copier.push()
		case s.phase:
			s.copier.pull()
		}
	}
}

// differs is != for values that may hold a NaN, which is no change from itself.
func differs[F comparable](a, b F) bool { return a != b && (a == a || b == b) } //nolint:staticcheck // the NaN test
