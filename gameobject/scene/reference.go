package scene

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/molt/molt/gameobject"
)

// scope holds the ids of a scene, or of one instance of a prefab.
type scope struct {
	ids   map[string]declaration
	outer *scope
}

type declaration struct {
	draft *draft
	at    *value
}

func (s *scope) declare(id *value, d *draft) error {
	if other, taken := s.ids[id.node.Value]; taken {
		return declaredTwice(id, other.at)
	}
	if s.ids == nil {
		s.ids = map[string]declaration{}
	}
	s.ids[id.node.Value] = declaration{d, id}
	return nil
}

// find follows a path such as "boss/gun": an id of this scope or one around
// it, and then ids inside prefab instances. It returns nil if there is none.
func (s *scope) find(path string) *draft {
	id, rest, nested := strings.Cut(path, "/")
	var d *draft
	for ; s != nil && d == nil; s = s.outer {
		d = s.ids[id].draft
	}
	for d != nil && nested {
		id, rest, nested = strings.Cut(rest, "/")
		d = d.inside(id)
	}
	return d
}

func (d *draft) inside(id string) *draft {
	for _, inner := range slices.Backward(d.inner) {
		if found, ok := inner.ids[id]; ok {
			return found.draft
		}
	}
	return nil
}

// visible yields the ids that find knows, for suggestions.
func (s *scope) visible(yield func(string) bool) {
	for ; s != nil; s = s.outer {
		for id, declared := range s.ids {
			if !yield(id) {
				return
			}
			for _, inner := range declared.draft.inner {
				for innerID := range inner.ids {
					if !yield(id + "/" + innerID) {
						return
					}
				}
			}
		}
	}
}

// resolve returns what v names, for a field of type t.
func (b *builder) resolve(v *value, t reflect.Type, in *scope) (reflect.Value, error) {
	name, err := v.text("a name")
	if err != nil {
		return reflect.Value{}, v.expected("the id of an object or the name of an asset or prefab, since " + t.String() + " is a reference")
	}
	if t == prefabType {
		if b.prefabs[name] == nil {
			return reflect.Value{}, v.fail(unknown("prefab", name, maps.Keys(b.prefabs)))
		}
		root, err := b.template(name)
		return reflect.ValueOf(gameobject.Prefab{Root: root}), err
	}
	candidates, found := b.candidates(make([]any, 0, 8), name, in)
	if !found {
		known := slices.AppendSeq(slices.Collect(in.visible), maps.Keys(b.shared))
		return reflect.Value{}, v.fail(unknown("id or asset", name, slices.Values(known)))
	}
	candidates = slices.DeleteFunc(candidates, func(c any) bool { return !fits(c, t) })
	switch len(candidates) {
	case 0:
		return reflect.Value{}, v.failf("%s is not a %v, nor an object that has one", quote(name), t)
	case 1:
		return reflect.ValueOf(candidates[0]), nil
	}
	return reflect.Value{}, v.failf(`%s could be a %T or a %T: write "id.Component", or rename one`, quote(name), candidates[0], candidates[1])
}

// candidates appends all that a name may stand for: an asset, an object, or its
// components, which "id.Component" narrows to one.
func (b *builder) candidates(list []any, name string, in *scope) (_ []any, found bool) {
	if asset, ok := b.shared[name]; ok {
		list = append(list, asset)
	}
	path, component, narrowed := strings.Cut(name, ".")
	d := in.find(path)
	switch {
	case d == nil:
		return list, len(list) > 0
	case !narrowed:
		list = append(list, d.object)
		for c := range d.object.Components() {
			list = append(list, c)
		}
		return list, true
	}
	if c := b.component(d.object, b.registry.components.keys[strings.ToLower(component)]); c != nil {
		list = append(list, c)
	}
	return list, true
}

// fits keeps an object out of interface fields, where it would compete with
// its own components.
func fits(candidate any, t reflect.Type) bool {
	c := reflect.TypeOf(candidate)
	return c == t || c != objectType && c.AssignableTo(t)
}
