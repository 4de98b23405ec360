package bridge

import (
	"reflect"
	"unsafe"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/friend"
)

// insider is a bridge as the library's other packages see it.
type insider struct{ *Bridge }

func init() { friend.BridgeOf = func(b any) friend.Bridge { return insider{b.(*Bridge)} } }

func (b insider) SetConverter(c friend.Converter) { b.converter = c }

func (b *Bridge) review(at friend.Moment) {
	if b.converter != nil && !b.world.Locked() {
		b.converter.Review(at)
	}
}

func (b insider) Rest() bool {
	between := !b.stepping && !b.World().Locked()
	if between {
		b.collect()
	}
	return between
}

func (b insider) syncsOf(object any) []*Sync {
	if p := b.links.byObject(object.(*gameobject.Object)); p != nil {
		return p.syncs
	}
	return nil
}

func (b insider) SyncedParts(object any) uint8 {
	var parts TransformPart
	for _, s := range b.syncsOf(object) {
		if c, ok := s.copier.(*transformCopier); ok {
			parts |= c.parts
		}
	}
	return uint8(parts)
}

func (b insider) ExcuseTransform(object any) {
	o := object.(*gameobject.Object)
	for _, s := range b.syncsOf(o) {
		if c, ok := s.copier.(*transformCopier); ok {
			if end := c.end(b.Entity(o), false); end != nil {
				end.last = o.Transform
			}
		}
	}
}

func (b insider) CatchUp() {
	b.world.Join()
	b.review(friend.OnDemand)
}

func (b insider) CopySynced(object, component any, to unsafe.Pointer) {
	from := reflect.ValueOf(component)
	for _, s := range b.syncsOf(object) {
		if s.holder == from.Type() && s.copyField != nil {
			s.copyField(to, from.UnsafePointer())
		}
	}
}

// Local returns an entity's transform.
func (b insider) Local(e ecs.Entity) gameobject.Transform { return b.places.local(e) }

// InWorld returns the map from an entity's own space to the world.
func (b insider) InWorld(e ecs.Entity) gameobject.Matrix { return b.places.world(e) }

func (b insider) Provided(name string) any { return b.provided.byName[name] }

func (b insider) ProvideOnDemand(find func(name string) any) { b.provided.onDemand = find }
