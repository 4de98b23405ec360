package scene

import (
	"maps"
	"slices"
	"strings"
)

// spec is what a file says of one object: a scene's, a prefab's, or an
// override of one inside a prefab.
type spec struct {
	at         *value
	id         *value
	prefab     *value
	properties []part
	components []part
	remove     []part
	disabled   []part // nil unless the key is given
	overrides  []*spec
	children   []*spec

	base     *spec // what prefab names, once expanded
	extent   extent
	expanded bool
}

// part is a property or a registered type, by name, and what the file gives it.
type part struct {
	name   string
	fields *value
}

var (
	overrideKeyList = []string{
		"id", "name", "tag", "layer", "active", "position", "rotation", "scale",
		"components", "remove", "disabled", "children",
	}
	overrideKeys = newKeySet(overrideKeyList...)
	objectKeys   = newKeySet(append(overrideKeyList, "prefab", "overrides")...)
)

func (d *document) readSpecs(v *value) ([]*spec, error) {
	items, err := v.items()
	if err != nil {
		return nil, err
	}
	specs := make([]*spec, len(items))
	for i, item := range items {
		if item.isNull() {
			return nil, item.expected("an object")
		}
		if specs[i], err = d.readSpec(item, objectKeys); err != nil {
			return nil, err
		}
	}
	return specs, nil
}

func (d *document) readSpec(v *value, keys keySet) (*spec, error) {
	// Counting here too stops aliases from making a spec for each of millions.
	if d.specCount++; d.specCount > maxObjects {
		return nil, v.fail(errTooManyObjects)
	}
	// An override is known by its key, so it cannot be shared.
	shared := v.key == nil && v.file.hasAnchors && len(v.node.Content) > 0
	if shared && d.specs[&v.node.Content[0]] != nil {
		return d.specs[&v.node.Content[0]], nil
	}
	s := &spec{at: v, extent: extent{objects: 1, values: 1}}
	if shared {
		d.specs[&v.node.Content[0]] = s
	}
	err := v.each("key", keys, func(key string, e *value) (err error) {
		switch key {
		case "children":
			s.children, err = d.readSpecs(e)
			return err
		case "overrides":
			s.overrides, err = d.readOverrides(e)
			return err
		}
		s.extent.values += int(e.node.values)
		return s.readKey(key, e, d.registry.components)
	})
	if err == nil && s.prefab == nil && len(s.overrides) > 0 {
		err = s.overrides[0].at.keyValue().failf(`overrides change the children of a prefab, and this object has no "prefab"`)
	}
	return s, err
}

func (s *spec) readKey(key string, v *value, types typeTable) (err error) {
	switch key {
	case "id":
		s.id = v
		if _, err = v.text("an id"); err == nil && !isName(v.node.Value) {
			err = v.failf("%s cannot be an id: %s", quote(v.node.Value), nameRule)
		}
	case "prefab":
		s.prefab = v
		_, err = v.text("the name of a prefab")
	case "components":
		s.components, err = readParts(v, types)
	case "remove":
		s.remove, err = readPartNames(v, types)
	case "disabled":
		s.disabled, err = readPartNames(v, types)
	default:
		s.properties = append(s.properties, part{key, v})
	}
	return err
}

func (d *document) readOverrides(v *value) ([]*spec, error) {
	entries, err := v.entries(exact)
	if err != nil {
		return nil, err
	}
	specs := make([]*spec, len(entries))
	for i := range entries {
		if specs[i], err = d.readSpec(&entries[i], overrideKeys); err != nil {
			return nil, err
		}
	}
	return specs, nil
}

func readParts(v *value, types typeTable) (parts []part, err error) {
	parts = make([]part, 0, len(v.node.Content)/2)
	err = v.each(types.noun, types.keys, func(name string, fields *value) error {
		parts = append(parts, part{name, fields})
		return nil
	})
	return parts, err
}

func readPartNames(v *value, types typeTable) ([]part, error) {
	items, err := v.items()
	if err != nil {
		return nil, err
	}
	parts := make([]part, 0, len(items))
	for _, item := range items {
		if _, err := item.text("the name of a component"); err != nil {
			return nil, err
		}
		name, err := types.keys.match(types.noun, item)
		if err != nil {
			return nil, err
		}
		if name != droppedKey {
			parts = append(parts, part{name, item})
		}
	}
	return parts, nil
}

// expand finds the prefabs that s uses and works out its extent, without
// building anything. The chain holds the specs on the way to s.
func (d *document) expand(s *spec, chain []*spec) error {
	if s.expanded {
		return nil
	}
	if len(chain) > maxDepth {
		return s.at.fail(errTooDeep)
	}
	if s.prefab == nil && len(s.children) == 0 {
		s.expanded = true
		return nil
	}
	chain = append(chain, s)
	parts := slices.Concat(s.overrides, s.children)
	if s.prefab != nil {
		if err := d.findBase(s, chain); err != nil {
			return err
		}
		s.extent.objects-- // s and its prefab are one object
		parts = append(parts, s.base)
	}
	s.extent.objects -= len(s.overrides) // nor is an override an object
	for _, p := range parts {
		if err := d.expand(p, chain); err != nil {
			return err
		}
		s.extent.include(p.extent)
		if err := s.extent.checkCounts(); err != nil {
			return s.at.fail(err)
		}
	}
	if s.extent.depth > maxDepth {
		return s.at.fail(errTooDeep)
	}
	s.expanded = true
	return nil
}

func (d *document) findBase(s *spec, chain []*spec) error {
	name := s.prefab.node.Value
	if s.base = d.prefabs[name]; s.base == nil {
		return s.prefab.fail(unknown("prefab", name, maps.Keys(d.prefabs)))
	}
	start := slices.Index(chain, s.base)
	if start < 0 {
		return nil
	}
	names := []string{name}
	for _, link := range chain[start:] {
		if link.prefab != nil {
			names = append(names, link.prefab.node.Value)
		}
	}
	return s.prefab.failf("the prefab contains itself: %s", clip(strings.Join(names, " > "), 300))
}
