package scene

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/molt/molt/gameobject"
)

// reference returns the name under which the file will hold what v points to.
func (e *encoder) reference(v reflect.Value) (string, error) {
	if prefab, ok := v.Interface().(gameobject.Prefab); ok && v.Type() == prefabType {
		return e.prefab(prefab.Root)
	}
	pointer := v.Interface()
	if reflect.TypeOf(pointer).Kind() != reflect.Pointer || reflect.ValueOf(pointer).IsNil() {
		return "", fmt.Errorf("an interface must hold a component or an asset, not %T(%v): %s", pointer, pointer, leaveOut)
	}
	if name, ok := e.shared[pointer]; ok {
		return name, nil
	}
	if o, ok := pointer.(*gameobject.Object); ok && v.Type() == objectType {
		return e.id(o)
	}
	typ := reflect.TypeOf(pointer).Elem()
	if owner, ok := e.owners[pointer]; ok {
		id, err := e.id(owner)
		if v.Kind() == reflect.Interface {
			id += "." + e.registry.components.byType[typ]
		}
		return id, err
	}
	if typeName, ok := e.registry.assets.byType[typ]; ok {
		return e.asset(pointer, typeName), nil
	}
	return "", fmt.Errorf("this %T is not a component of a saved object, an asset or a provided value: %s", pointer, leaveOut)
}

func (e *encoder) id(o *gameobject.Object) (string, error) {
	// The scene's ids are visible in every prefab, and a prefab's in itself alone.
	if home, saved := e.homes[o]; !saved || home != nil && home != e.home {
		return "", fmt.Errorf("it refers to %q, which is not among the saved objects", o)
	}
	if e.ids[o] == "" {
		e.ids[o] = e.names.unique(o.Name)
	}
	return e.ids[o], nil
}

func (e *encoder) asset(pointer any, typeName string) string {
	name := e.names.unique(lowerFirstWord(typeName))
	e.shared[pointer] = name
	e.queue = append(e.queue, func() error {
		e.home = nil
		fields, err := e.value(reflect.ValueOf(pointer).Elem(), typeName, 0)
		if err != nil {
			return fmt.Errorf("an asset: %w", err)
		}
		n := mappingNode()
		put(n, typeName, fields)
		put(e.assetNodes, name, n)
		return nil
	})
	return name
}

func (e *encoder) prefab(root *gameobject.Object) (string, error) {
	if name, ok := e.prefabs[root]; ok {
		return name, nil
	}
	if err := e.enlist(root, root); err != nil {
		return "", fmt.Errorf("the prefab %w", err)
	}
	name := e.names.unique(root.Name)
	e.prefabs[root] = name
	put(e.prefabNodes, name, e.nodes[root])
	e.queue = append(e.queue, func() error {
		e.home = root
		return e.object(root, 0)
	})
	return name, nil
}

// namer makes up ids and names that differ from each other. It counts the
// uses of each.
type namer map[string]int

var separators = strings.NewReplacer("/", "_", ".", "_")

func (n namer) unique(hint string) string {
	hint = cmp.Or(separators.Replace(hint), "object")
	name := hint
	for n[name] > 0 {
		n[hint]++
		name = hint + "_" + strconv.Itoa(n[hint])
	}
	n[name]++
	return name
}
