package bridge

import (
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
)

// Ref is the component through which systems reach a component of an entity's
// object. [Expose] keeps it there. Any system may read and write the fields of
// Component; only an [ecs.Exclusive] one may change the tree.
type Ref[T any] struct {
	ecs.Cleanup                    // so that a copy of the entity does not get one
	Object      *gameobject.Object `ecs:"shared"`
	Component   *T                 `ecs:"shared"`
}

type exposure struct {
	show func(*pair)
	hide func(ecs.Entity)
}

// Expose gives a [Ref] to the entity of every linked object that has a *T, now
// and later. Since systems can then touch objects, the simulation no longer
// overlaps them: delayed syncs keep their timing but gain no speed.
func Expose[T any](b *Bridge) {
	refs := ecs.StoreOf[Ref[T]](b.World())
	b.exposed = append(b.exposed, exposure{
		show: func(p *pair) {
			switch ref := (Ref[T]{Object: p.object, Component: gameobject.Get[*T](p.object)}); {
			case ref.Component == nil:
				refs.Remove(p.entity)
			case !refs.Has(p.entity) || refs.Get(p.entity) != ref:
				refs.Set(p.entity, ref)
			}
		},
		hide: func(e ecs.Entity) { refs.Remove(e) },
	})
	b.reattachAll()
}
