package bridge

import (
	"fmt"
	"reflect"

	"github.com/molt/molt/internal/deep"
)

// provided holds what a save refers to by name.
type provided struct {
	byName   map[string]any
	names    map[deep.Reference]string
	onDemand func(name string) any
}

func (p *provided) add(name string, value any) {
	reference, ok := deep.ReferenceTo(value)
	if !ok {
		panic(fmt.Sprintf("bridge: provided value %q is a %T; it must be a pointer, a map, a function or a channel that is not nil", name, value))
	}
	if p.byName[name] != nil {
		panic(fmt.Sprintf("bridge: a value named %q is provided already", name))
	}
	if p.byName == nil {
		p.byName, p.names = map[string]any{}, map[deep.Reference]string{}
	}
	deep.PlanOf(reference.Type)
	p.byName[name], p.names[anyFunction(reference)] = value, name
}

// anyFunction drops a function's type, since Go converts one to a named type without a word.
func anyFunction(r deep.Reference) deep.Reference {
	if r.Type != nil && r.Type.Kind() == reflect.Func {
		r.Type = nil
	}
	return r
}

func (p *provided) key(value any) *deep.Key {
	reference, _ := deep.ReferenceTo(value)
	if name, ok := p.names[anyFunction(reference)]; ok {
		return &deep.Key{Kind: "provided value", Name: name}
	}
	return nil
}

func (p *provided) prepare(e *deep.Encoder) {
	e.Keys, e.SortKeys = append(e.Keys, p.key), append(e.SortKeys, p.key)
	for _, value := range p.byName {
		if v := reflect.ValueOf(value); v.Kind() == reflect.Pointer {
			e.Anchor(deep.PlanOf(v.Type().Elem()), v.UnsafePointer())
		}
	}
}

func (p *provided) has(value any) bool { return p.key(value) != nil }

func (p *provided) find(key deep.Key, want reflect.Type) (any, error) {
	if key.Kind != "provided value" {
		return nil, nil
	}
	value := p.byName[key.Name]
	if value == nil && p.onDemand != nil {
		value = p.onDemand(key.Name)
	}
	if value != nil && want != nil && !reflect.TypeOf(value).ConvertibleTo(want) {
		return nil, fmt.Errorf("the provided value %q is a %T, and was a %v", key.Name, value, want)
	}
	return value, nil
}
