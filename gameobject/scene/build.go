package scene

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/molt/molt/gameobject"
)

// builder makes all objects and components first and fills in their fields
// afterwards, so that references may point forwards.
type builder struct {
	*document
	top       *scope
	shared    map[string]any // assets and provided values
	templates map[string]*gameobject.Object
	unfilled  []filling
	built     extent
	traits    map[reflect.Type]traits
}

type filling struct {
	pointer any
	fields  *value
	scope   *scope
}

// draft is an object under construction.
type draft struct {
	object   *gameobject.Object
	children []*draft
	byName   map[string]*draft // of children; made when an override needs it
	inner    []*scope          // of the prefabs that it is an instance of
}

func newBuilder(d *document) *builder {
	b := &builder{document: d, top: &scope{}, shared: maps.Clone(d.registry.provided), templates: map[string]*gameobject.Object{}}
	b.traits = map[reflect.Type]traits{}
	for _, name := range slices.Sorted(maps.Keys(d.assets)) {
		asset := d.assets[name]
		b.shared[name] = d.registry.assets.make(asset.name)
		b.unfilled = append(b.unfilled, filling{b.shared[name], asset.fields, b.top})
	}
	return b
}

// reserve checks that specs fit within the limits, beside what is built.
func (b *builder) reserve(specs ...*spec) error {
	for _, s := range specs {
		if err := b.expand(s, nil); err != nil {
			return err
		}
		b.built.include(s.extent)
		if err := b.built.checkCounts(); err != nil {
			return s.at.fail(err)
		}
	}
	return nil
}

// template returns the one copy of a prefab that Prefab fields point to.
func (b *builder) template(name string) (*gameobject.Object, error) {
	if root, ok := b.templates[name]; ok {
		return root, nil
	}
	if err := b.reserve(b.prefabs[name]); err != nil {
		return nil, err
	}
	d := &draft{object: gameobject.New(name)}
	b.templates[name] = d.object
	return d.object, b.apply(b.prefabs[name], d, &scope{outer: b.top})
}

func (b *builder) object(s *spec, in *scope) (*draft, error) {
	d := &draft{object: gameobject.New("")}
	if s.prefab != nil {
		d.object.Name = s.prefab.node.Value
	}
	return d, b.apply(s, d, in)
}

// apply puts s, which was written in the scope in, over d.
func (b *builder) apply(s *spec, d *draft, in *scope) error {
	if s.base != nil {
		inner := &scope{outer: in}
		if err := b.apply(s.base, d, inner); err != nil {
			return err
		}
		d.inner = append(d.inner, inner)
	}
	if s.id != nil {
		if err := in.declare(s.id, d); err != nil {
			return err
		}
	}
	for _, p := range s.properties {
		if err := b.setProperty(d.object, p); err != nil {
			return err
		}
	}
	if err := b.applyComponents(s, d.object, in); err != nil {
		return err
	}
	if err := b.applyOverrides(s, d, in); err != nil {
		return err
	}
	for _, childSpec := range s.children {
		child, err := b.object(childSpec, in)
		if err != nil {
			return err
		}
		if err := child.object.SetParent(d.object); err != nil {
			return childSpec.at.fail(err)
		}
		d.children = append(d.children, child)
	}
	return nil
}

func (b *builder) setProperty(o *gameobject.Object, p part) (err error) {
	plain := decoder{builder: b}
	switch p.name {
	case "name":
		o.Name, err = p.fields.text("a name")
	case "tag":
		o.Tag, err = p.fields.text("a tag")
	case "layer":
		err = plain.decode(p.fields, &o.Layer)
	case "position":
		err = plain.decode(p.fields, &o.Transform.Position)
	case "rotation":
		err = plain.decode(p.fields, &o.Transform.Rotation)
	case "scale":
		err = plain.decode(p.fields, &o.Transform.Scale)
	case "active":
		var active bool
		active, err = p.fields.boolean()
		o.SetActive(active)
	}
	return err
}

func (b *builder) applyComponents(s *spec, o *gameobject.Object, in *scope) error {
	for _, p := range s.remove {
		c := b.component(o, p.name)
		if c == nil {
			return p.fields.failf("the object has no %s to remove", p.name)
		}
		o.Remove(c)
	}
	for _, p := range s.components {
		c := b.component(o, p.name)
		if c == nil {
			c = gameobject.Add(o, b.registry.components.make(p.name))
		}
		b.unfilled = append(b.unfilled, filling{c, p.fields, in})
	}
	if s.disabled != nil {
		for c := range o.Components() {
			o.SetEnabled(c, true)
		}
	}
	for _, p := range s.disabled {
		c := b.component(o, p.name)
		if c == nil {
			return p.fields.failf("the object has no %s to disable", p.name)
		}
		o.SetEnabled(c, false)
	}
	return nil
}

func (b *builder) component(o *gameobject.Object, name string) any {
	t := b.registry.components.types[name]
	for c := range o.Components() {
		if reflect.TypeOf(c).Elem() == t {
			return c
		}
	}
	return nil
}

// applyOverrides finds every target before it changes any, so that an override
// which renames a child does not hide it from the next.
func (b *builder) applyOverrides(s *spec, d *draft, in *scope) error {
	targets := make([]*draft, len(s.overrides))
	var searched []*draft
	for i, override := range s.overrides {
		targets[i] = d
		for _, name := range strings.Split(override.at.key.Value, "/") {
			searched = append(searched, targets[i])
			child, err := targets[i].child(name)
			if err != nil {
				return override.at.keyValue().fail(err)
			}
			targets[i] = child
		}
	}
	for _, parent := range searched {
		parent.byName = nil
	}
	for i, override := range s.overrides {
		if err := b.apply(override, targets[i], in); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) child(name string) (*draft, error) {
	if d.byName == nil {
		d.byName = map[string]*draft{}
		for _, child := range d.children {
			if _, twice := d.byName[child.object.Name]; twice {
				d.byName[child.object.Name] = nil
			} else {
				d.byName[child.object.Name] = child
			}
		}
	}
	child, ok := d.byName[name]
	switch {
	case !ok:
		return nil, unknown("child", name, maps.Keys(d.byName))
	case child == nil:
		return nil, fmt.Errorf("several children are named %s: give them different names", quote(name))
	}
	return child, nil
}

func (b *builder) fill() error {
	// A field may name a prefab, whose template adds to the list.
	for i := 0; i < len(b.unfilled); i++ {
		f := b.unfilled[i]
		if f.fields.isNull() {
			continue
		}
		d := decoder{builder: b, scope: f.scope}
		if err := d.decode(f.fields, f.pointer); err != nil {
			return err
		}
	}
	return nil
}
