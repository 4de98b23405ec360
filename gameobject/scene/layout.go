package scene

import (
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/deep"
	"github.com/molt/molt/internal/friend"
)

const tagName = "scene"

var (
	durationType = reflect.TypeFor[time.Duration]()
	objectType   = reflect.TypeFor[*gameobject.Object]()
	prefabType   = reflect.TypeFor[gameobject.Prefab]()
	anyType      = reflect.TypeFor[any]()
)

// isReference reports whether a file gives a value of type t by name.
func isReference(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface || t == prefabType
}

// isText reports whether type t reads and writes itself as text.
func isText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// traits is what decoding asks about a type, worked out once.
type traits struct {
	reference, text bool
	form            friend.TextForm
}

func traitsOf(t reflect.Type) traits { return traits{isReference(t), isText(t), friend.TextForms[t]} }

// layout is the keys of a struct type, with those of embedded structs flat.
type layout struct {
	fields []*field
	keys   keySet
	byKey  map[string]*field
	remain *field // takes the keys that no other field has
}

type field struct {
	key    string // as files write it
	goPath string
	index  []int
	typ    reflect.Type
	traits traits
}

var layouts sync.Map // of *layout, by reflect.Type

func layoutOf(t reflect.Type) *layout {
	if l, ok := layouts.Load(t); ok {
		return l.(*layout)
	}
	l, former := &layout{keys: keySet{}, byKey: map[string]*field{}}, keySet{}
	l.collect(t, t.String(), nil, former)
	for old, present := range former {
		if _, taken := l.keys[old]; !taken {
			l.keys[old] = present
		}
	}
	layouts.Store(t, l)
	return l
}

func (l *layout) collect(t reflect.Type, goPath string, index []int, former keySet) {
	for i := range t.NumField() {
		f := t.Field(i)
		options := strings.Split(f.Tag.Get(tagName), ",")
		name, options := options[0], options[1:]
		next := &field{
			key: cmp.Or(name, lowerFirstWord(f.Name)), goPath: goPath + "." + f.Name,
			index: append(slices.Clip(index), i), typ: f.Type, traits: traitsOf(f.Type),
		}
		isStruct, flat := f.Type.Kind() == reflect.Struct, slices.Contains(options, "squash")
		present := droppedKey
		switch {
		case name == "-":
		case f.Anonymous && f.Type.Kind() == reflect.Pointer && name == "", flat && !isStruct:
			panic(fmt.Sprintf("scene: the keys of %s cannot be flat, since it is not a struct: give the field a name, or tag it `scene:\"-\"`", next.goPath))
		case !f.IsExported() && (!f.Anonymous || !isStruct):
		case flat || f.Anonymous && isStruct && name == "":
			l.collect(f.Type, next.goPath, next.index, former)
		case slices.Contains(options, "remain"):
			if l.remain != nil || f.Type.Kind() != reflect.Map || f.Type.Key().Kind() != reflect.String {
				panic(fmt.Sprintf("scene: %s cannot take the remaining keys: one field may, and it has to be a map with keys of text", next.goPath))
			}
			l.remain = next
		default:
			l.add(next)
			present = next.key
		}
		for _, old := range deep.FormerNames(f) {
			former[strings.ToLower(old)] = present
		}
	}
}

func (l *layout) add(f *field) {
	if other, taken := l.keys[strings.ToLower(f.key)]; taken {
		panic(fmt.Sprintf("scene: %s and %s would share the key %q: rename one with a `scene:\"name\"` tag", l.byKey[other].goPath, f.goPath, f.key))
	}
	l.keys.add(f.key)
	l.byKey[f.key] = f
	l.fields = append(l.fields, f)
}

// lowerFirstWord turns MaxSpeed into maxSpeed, HP into hp and AIState into aiState.
func lowerFirstWord(name string) string {
	letters := []rune(name)
	for i, r := range letters {
		if !unicode.IsUpper(r) || i > 0 && i+1 < len(letters) && unicode.IsLower(letters[i+1]) {
			break
		}
		letters[i] = unicode.ToLower(r)
	}
	return string(letters)
}

// checkLayouts panics now for any struct in t that a load would panic on.
func checkLayouts(t reflect.Type, seen map[reflect.Type]bool) {
	if seen[t] || isReference(t) || isText(t) {
		return
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Struct:
		l := layoutOf(t)
		for _, f := range l.fields {
			checkLayouts(f.typ, seen)
		}
		if l.remain != nil {
			checkLayouts(l.remain.typ, seen)
		}
	case reflect.Map:
		checkLayouts(t.Key(), seen)
		checkLayouts(t.Elem(), seen)
	case reflect.Slice, reflect.Array:
		checkLayouts(t.Elem(), seen)
	}
}
