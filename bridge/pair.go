package bridge

import (
	"fmt"
	"iter"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/friend"
)

// HasObject is the component of an entity that is linked to an object. Queries
// may filter on it; only the bridge sets and removes it. Being a cleanup
// component, it tells the bridge of a despawn, whatever made it.
type HasObject struct{ ecs.Cleanup }

// pair is the link between one object and one entity.
type pair struct {
	object           *gameobject.Object
	entity           ecs.Entity
	lifetime         Lifetime
	paused           []any     // components whose syncs to the object are off
	syncs            []*Sync   // that apply to it now
	stale, following staleness // noted, and being followed
}

// linkTable holds the pairs, and the changes to them that wait for the world to unlock.
type linkTable struct {
	byIndex []*pair // by the entity's index; each object holds its own
	count   int

	marks             ecs.Store[HasObject]
	disabled          ecs.Store[ecs.Disabled]
	marked, despawned *ecs.Query

	stale    []*pair
	spare    []*pair // memory for the next stale
	unmarked []*pair // lost their HasObject to a reset or restore of the world
}

func (t *linkTable) init(w *ecs.World) {
	t.marks, t.disabled = ecs.StoreOf[HasObject](w), ecs.StoreOf[ecs.Disabled](w)
	t.marked = ecs.NewQuery(w, linkedTerms(ecs.Optional(ecs.With[ecs.Prefab]()))...)
	t.despawned = ecs.NewQuery(w, ecs.With[HasObject](), ecs.With[ecs.Despawned]())
	ecs.Watch(w, ecs.Hooks[HasObject]{Removing: func(e ecs.Entity, _ *HasObject) {
		if p := t.byEntity(e); p != nil {
			t.unmarked = append(t.unmarked, p)
		}
	}})
}

func (t *linkTable) byEntity(e ecs.Entity) *pair {
	if i := e.Index(); i < len(t.byIndex) && t.byIndex[i] != nil && t.byIndex[i].entity == e {
		return t.byIndex[i]
	}
	return nil
}

func (t *linkTable) byObject(o *gameobject.Object) *pair {
	if o == nil {
		return nil
	}
	if p, ok := (*friend.LinkOf(o)).(*pair); ok && t.holds(p) {
		return p
	}
	return nil
}

func (t *linkTable) holds(p *pair) bool {
	i := p.entity.Index()
	return i < len(t.byIndex) && t.byIndex[i] == p
}

func (t *linkTable) add(p *pair) {
	t.byIndex = grownTo(t.byIndex, p.entity.Index())
	*friend.LinkOf(p.object), t.byIndex[p.entity.Index()] = p, p
	t.count++
}

func (t *linkTable) remove(p *pair) {
	*friend.LinkOf(p.object), t.byIndex[p.entity.Index()] = nil, nil
	t.count--
}

// linkedTerms select linked entities, those of inactive objects included.
func linkedTerms(terms ...ecs.Term) []ecs.Term {
	return append(terms, ecs.With[HasObject](), ecs.Optional(ecs.With[ecs.Disabled]()))
}

// Link pairs o with e. From then on the syncs apply to them, and destroying
// either destroys the other. The entity is [ecs.Disabled] while o is inactive,
// and is the child of the entity of o's parent, if that has one.
//
// It is a structural change. It is an error if either is dead or linked already.
func (b *Bridge) Link(o *gameobject.Object, e ecs.Entity) error {
	w, t := b.World(), &b.links
	b.reapUnmarked() // e may have the index of one of them
	switch {
	case o.Destroyed() || o.Tree() != b.tree:
		return fmt.Errorf("bridge: cannot link %q: it is destroyed, or not in this bridge's tree", o)
	case !w.Alive(e):
		return fmt.Errorf("bridge: cannot link %q to entity %v: it is despawned, or of another world", o, e)
	case t.byObject(o) != nil:
		return fmt.Errorf("bridge: cannot link %q: it has entity %v already", o, t.byObject(o).entity)
	case t.byEntity(e) != nil:
		return fmt.Errorf("bridge: cannot link %q to entity %v: that has object %q already", o, e, t.byEntity(e).object)
	}
	t.marks.Set(e, HasObject{})
	p := &pair{object: o, entity: e}
	t.add(p)

	stale := staleSyncs
	if !o.Active() {
		stale |= staleActive
	}
	if w.Parent(e).IsZero() {
		stale |= staleParent
	}
	t.mark(p, stale)
	for child := range o.Children() {
		if c := t.byObject(child); c != nil && w.Parent(c.entity).IsZero() {
			t.mark(c, staleParent)
		}
	}
	b.follow()
	return nil
}

// Unlink parts o from its entity, and both live on. Suspended components of o
// update again. It is a structural change, and reports whether o was linked.
func (b *Bridge) Unlink(o *gameobject.Object) bool {
	p := b.links.byObject(o)
	if p == nil {
		return false
	}
	if b.World().Locked() {
		panic(fmt.Sprintf("bridge: cannot unlink %q inside a system or a loop over chunks; use Bridge.Between", o))
	}
	b.release(p)
	p.resume()
	for child := range o.Children() {
		if c := b.links.byObject(child); c != nil && b.world.Parent(c.entity) == p.entity {
			b.links.mark(c, staleParent)
		}
	}
	b.follow()
	return true
}

// Entity returns the entity that o is linked to, or the zero Entity.
func (b *Bridge) Entity(o *gameobject.Object) ecs.Entity {
	if p := b.links.byObject(o); p != nil {
		return p.entity
	}
	return ecs.Entity{}
}

// Object returns the object that e is linked to, or nil.
func (b *Bridge) Object(e ecs.Entity) *gameobject.Object {
	if p := b.links.byEntity(e); p != nil {
		return p.object
	}
	return nil
}

// Links yields each linked object and its entity, in order of the entity's index.
func (b *Bridge) Links() iter.Seq2[*gameobject.Object, ecs.Entity] {
	return func(yield func(*gameobject.Object, ecs.Entity) bool) {
		for _, p := range b.links.byIndex {
			if p != nil && !yield(p.object, p.entity) {
				return
			}
		}
	}
}

// LinkCount returns the number of links.
func (b *Bridge) LinkCount() int { return b.links.count }

func (b *Bridge) pairOf(o *gameobject.Object, action string) *pair {
	p := b.links.byObject(o)
	if p == nil {
		panic(fmt.Sprintf("bridge: cannot %s of %q, which has no entity; link or convert it first", action, o))
	}
	return p
}
