package scene

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/deep"
	"github.com/molt/molt/internal/friend"
)

// Registry holds the types and values that files may name. Once it is filled
// it is safe for concurrent use.
type Registry struct {
	_          deep.Machinery
	components typeTable
	assets     typeTable
	provided   map[string]any
}

// NewRegistry returns an empty registry.
func NewRegistry() *Registry {
	return &Registry{components: newTypeTable("component"), assets: newTypeTable("asset type"), provided: map[string]any{}}
}

// Defaulter is a component or asset that sets its own fields before a file's
// values are put over them.
type Defaulter interface{ SetDefaults() }

// Register lets files give objects a *T under the name. It panics if the name
// or the type is taken, or if two fields of T would share a key.
func Register[T any](r *Registry, name string) { r.register(name, reflect.TypeFor[T]()) }

func (r *Registry) register(name string, t reflect.Type) {
	gameobject.New(name, reflect.New(t).Interface()) // so that a misdeclared hook panics here, not in a load
	r.components.add(name, t)
}

func init() {
	friend.RegisterComponent = func(r any, t reflect.Type) { r.(*Registry).register(t.Name(), t) }
}

// RegisterAsset lets files declare shared values of type T under the name, for
// fields of type *T to refer to. It panics as [Register] does.
func RegisterAsset[T any](r *Registry, name string) { r.assets.add(name, reflect.TypeFor[T]()) }

// Renamed lets files know a registered component or asset type by a former name.
// It panics if none has the present name, or one has the former.
func (r *Registry) Renamed(former, present string) {
	found := false
	for _, t := range [...]typeTable{r.components, r.assets} {
		if t.types[present] != nil {
			t.addFormer(former, present)
			found = true
		}
	}
	if !found {
		panic(fmt.Sprintf("scene: no type is registered as %q: register it first", present))
	}
}

// Dropped says that a component or asset type is gone, so that loading a file leaves it out.
func (r *Registry) Dropped(name string) {
	r.components.addFormer(name, droppedKey)
	r.assets.addFormer(name, droppedKey)
}

func (t typeTable) addFormer(former, present string) {
	if other, taken := t.keys.find(former); taken {
		panic(fmt.Sprintf("scene: the %s name %q is taken by %v", t.noun, former, t.types[other]))
	}
	t.keys[strings.ToLower(former)] = present
}

// Provide lets files refer to a value made in Go, such as an image, by name.
func (r *Registry) Provide(name string, pointer any) {
	if v := reflect.ValueOf(pointer); v.Kind() != reflect.Pointer || v.IsNil() {
		panic(fmt.Sprintf("scene: provided value %q is a %T: it must be a pointer that is not nil", name, pointer))
	}
	if _, taken := r.provided[name]; taken {
		panic(fmt.Sprintf("scene: a value named %q is provided already", name))
	}
	r.provided[name] = pointer
}

type typeTable struct {
	noun   string
	keys   keySet
	types  map[string]reflect.Type
	byType map[reflect.Type]string
}

func newTypeTable(noun string) typeTable {
	return typeTable{noun: noun, keys: keySet{}, types: map[string]reflect.Type{}, byType: map[reflect.Type]string{}}
}

func (t typeTable) add(name string, typ reflect.Type) {
	if !isName(name) {
		panic(fmt.Sprintf("scene: %q cannot name %v: %s", name, typ, nameRule))
	}
	if other, taken := t.keys[strings.ToLower(name)]; taken {
		panic(fmt.Sprintf("scene: the %s name %q is taken by %v", t.noun, name, t.types[other]))
	}
	if other, taken := t.byType[typ]; taken {
		panic(fmt.Sprintf("scene: %v is registered already, as %q", typ, other))
	}
	checkLayouts(typ, map[reflect.Type]bool{})
	t.keys.add(name)
	t.types[name], t.byType[typ] = typ, name
}

// make returns a pointer to a new value of the named type.
func (t typeTable) make(name string) any {
	v := reflect.New(t.types[name]).Interface()
	if d, ok := v.(Defaulter); ok {
		d.SetDefaults()
	}
	return v
}

// References use "/" and "." to reach inside what a name stands for.
const nameRule = `a name must not be empty or hold "/" or "."`

func isName(s string) bool { return s != "" && !strings.ContainsAny(s, "/.") }
