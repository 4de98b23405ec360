package scene

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/friend"
)

// Format is a way of writing a scene file.
type Format int

// The formats.
const (
	YAML Format = iota
	JSON
)

// Marshal returns a file that loads as roots and their descendants are now,
// with the assets and prefabs they refer to. Instances of prefabs are written
// out in full. It is an error, which names the object and field, if a component
// is not registered or an exported field cannot be written.
//
// What was baked is written as its entity has it now. An entity that has no
// object cannot be, and is an error: the bridge's Save holds both worlds.
func (r *Registry) Marshal(format Format, roots iter.Seq[*gameobject.Object]) ([]byte, error) {
	top, err := newEncoder(r).document(slices.Collect(roots))
	if err != nil {
		return nil, fmt.Errorf("scene: cannot save %w", err)
	}
	var out bytes.Buffer
	if format == JSON {
		out.Write(append(appendJSON(nil, top, ""), '\n'))
	} else {
		writer := yaml.NewEncoder(&out)
		writer.SetIndent(2)
		if err := errors.Join(writer.Encode(top), writer.Close()); err != nil {
			return nil, fmt.Errorf("scene: cannot save: %w", err)
		}
	}
	// Better to fail now than to write a file that cannot be loaded.
	if _, err := new(yamlReader).node(top, 0); err != nil {
		return nil, fmt.Errorf("scene: cannot save: %w", err)
	}
	if out.Len() > maxBytes {
		return nil, fmt.Errorf("scene: cannot save: %w", errTooBig)
	}
	return out.Bytes(), nil
}

// encoder turns objects into nodes.
type encoder struct {
	registry *Registry
	names    namer
	nodes    map[*gameobject.Object]*yaml.Node // of all that is being saved
	homes    map[*gameobject.Object]*gameobject.Object
	owners   map[any]*gameobject.Object // by component
	ids      map[*gameobject.Object]string
	shared   map[any]string // names of assets and provided values
	prefabs  map[*gameobject.Object]string
	home     *gameobject.Object // the prefab being written, or nil for the scene
	plain    bool               // interfaces hold data, and no references

	assetNodes, prefabNodes *yaml.Node
	queue                   []func() error // assets and prefabs yet to be written
}

func newEncoder(r *Registry) *encoder {
	e := &encoder{
		registry: r, names: namer{},
		nodes: map[*gameobject.Object]*yaml.Node{}, homes: map[*gameobject.Object]*gameobject.Object{},
		owners: map[any]*gameobject.Object{}, ids: map[*gameobject.Object]string{},
		shared: map[any]string{}, prefabs: map[*gameobject.Object]string{},
		assetNodes: mappingNode(), prefabNodes: mappingNode(),
	}
	for _, name := range slices.Sorted(maps.Keys(r.provided)) {
		e.shared[r.provided[name]] = name
		e.names[name]++
	}
	return e
}

func (e *encoder) document(roots []*gameobject.Object) (*yaml.Node, error) {
	if err := e.checkWhole(roots); err != nil {
		return nil, err
	}
	for _, root := range roots {
		if err := e.enlist(root, nil); err != nil {
			return nil, err
		}
	}
	objects, err := e.objects(slices.Values(roots), 0)
	for i := 0; err == nil && i < len(e.queue); i++ {
		err = e.queue[i]()
	}
	if err != nil {
		return nil, err
	}
	for o, id := range e.ids {
		e.nodes[o].Content = slices.Insert(e.nodes[o].Content, 2, textNode("id"), textNode(id))
	}
	top := mappingNode()
	put(top, "version", literalNode(strconv.Itoa(formatVersion)))
	putUnlessEmpty(top, "assets", e.assetNodes)
	putUnlessEmpty(top, "prefabs", e.prefabNodes)
	put(top, "objects", objects)
	return top, nil
}

// unbakerOf returns what knows the present state of an object that may be baked, or nil.
func unbakerOf(o *gameobject.Object) friend.Unbaker {
	if friend.UnbakerOf == nil {
		return nil
	}
	return friend.UnbakerOf(o.Tree())
}

func (e *encoder) checkWhole(roots []*gameobject.Object) error {
	if len(roots) > 0 {
		if unbaker := unbakerOf(roots[0]); unbaker != nil {
			return unbaker.CheckWhole(roots)
		}
		return nil
	}
	// With no object there is no tree to ask, and in a game that converts, all may have become entities.
	for t := range e.registry.components.byType {
		if friend.IsMarker != nil && friend.IsMarker(reflect.New(t).Interface()) {
			return errors.New("the scene: it has no objects, and a scene file cannot hold the entities that they may have become; use the game's Save")
		}
	}
	return nil
}

// enlist notes a subtree, of the prefab home or of the scene, as being saved.
func (e *encoder) enlist(root, home *gameobject.Object) error {
	if root.Destroyed() {
		return fmt.Errorf("%q: it is destroyed", root)
	}
	for o := range root.Subtree() {
		if e.nodes[o] != nil {
			return fmt.Errorf("%q: it would be in the file twice", o)
		}
		e.nodes[o], e.homes[o] = mappingNode(), home
		for c := range o.Components() {
			e.owners[c] = o
		}
	}
	if len(e.nodes) > maxObjects {
		return fmt.Errorf("%q: %w", root, errTooManyObjects)
	}
	return nil
}

func (e *encoder) objects(objects iter.Seq[*gameobject.Object], depth int) (*yaml.Node, error) {
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for o := range objects {
		if err := e.object(o, depth); err != nil {
			return nil, err
		}
		list.Content = append(list.Content, e.nodes[o])
	}
	return list, nil
}

func (e *encoder) object(o *gameobject.Object, depth int) error {
	if depth > maxDepth {
		return fmt.Errorf("%q: %w", o.Name, errTooDeep)
	}
	n := e.nodes[o]
	if err := errors.Join(e.properties(o, n), e.components(o, n)); err != nil {
		return fmt.Errorf("%q: %w", o, err)
	}
	children, err := e.objects(o.Children(), depth+1)
	if err == nil {
		putUnlessEmpty(n, "children", children)
	}
	return err
}

// properties writes o's name, and the other properties that a new object does
// not have already.
func (e *encoder) properties(o *gameobject.Object, n *yaml.Node) error {
	t := o.Transform
	if unbaker := unbakerOf(o); unbaker != nil {
		t = unbaker.PresentTransform(o).(gameobject.Transform)
	}
	differs := func(a, b float64) bool { return math.Float64bits(a) != math.Float64bits(b) }
	for _, p := range []struct {
		key    string
		value  any
		needed bool
	}{
		{"name", o.Name, true},
		{"tag", o.Tag, o.Tag != ""},
		{"layer", o.Layer, o.Layer != 0},
		{"active", o.ActiveSelf(), !o.ActiveSelf()},
		{"position", t.Position, differs(t.Position.X, 0) || differs(t.Position.Y, 0)},
		{"rotation", t.Rotation, differs(t.Rotation, 0)},
		{"scale", t.Scale, differs(t.Scale.X, 1) || differs(t.Scale.Y, 1)},
	} {
		if !p.needed {
			continue
		}
		value, err := e.value(reflect.ValueOf(p.value), p.key, 0)
		if err != nil {
			return err
		}
		put(n, p.key, value)
	}
	return nil
}

func (e *encoder) components(o *gameobject.Object, n *yaml.Node) error {
	components, disabled := mappingNode(), &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for c := range o.Components() {
		name, ok := e.registry.components.byType[reflect.TypeOf(c).Elem()]
		if !ok {
			return fmt.Errorf("its component %T is not registered: see scene.Register", c)
		}
		present := c
		if unbaker := unbakerOf(o); unbaker != nil {
			var err error
			if present, err = unbaker.PresentComponent(o, c); err != nil {
				return err
			}
		}
		fields, err := e.value(reflect.ValueOf(present).Elem(), name, 0)
		if err != nil {
			return err
		}
		put(components, name, fields)
		if !o.Enabled(c) {
			disabled.Content = append(disabled.Content, textNode(name))
		}
	}
	putUnlessEmpty(n, "components", components)
	putUnlessEmpty(n, "disabled", disabled)
	return nil
}
