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
)

const tagName = "scene"

var (
	durationType = reflect.TypeFor[time.Duration]()
	objectType   = reflect.TypeFor[*gameobject.Object]()
	prefabType   = reflect.TypeFor[gameobject.Prefab]()
)

// isReference reports whether a file gives a value of type t by name.
func isReference(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface || t == prefabType
}

// isText reports whether type t reads and writes itself as text.
func isText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// layout is the keys of a struct type, with those of embedded structs flat.
type layout struct {
	fields []field
	keys   keySet
	byKey  map[string]field
}

type field struct {
	key    string // as files write it
	name   string // as mapstructure looks for it
	goPath string
	index  []int
	typ    reflect.Type
}

var layouts sync.Map // of *layout, by reflect.Type

func layoutOf(t reflect.Type) *layout {
	if l, ok := layouts.Load(t); ok {
		return l.(*layout)
	}
	l := &layout{keys: keySet{}, byKey: map[string]field{}}
	l.collect(t, t.String(), nil)
	layouts.Store(t, l)
	return l
}

func (l *layout) collect(t reflect.Type, goPath string, index []int) {
	for i := range t.NumField() {
		f := t.Field(i)
		tag, _, _ := strings.Cut(f.Tag.Get(tagName), ",")
		goPath, index := goPath+"."+f.Name, append(slices.Clip(index), i)
		switch {
		case f.Anonymous && f.Type.Kind() == reflect.Pointer,
			f.Anonymous && f.Type.Kind() == reflect.Struct && tag != "":
			panic(fmt.Sprintf("scene: %s is embedded as a pointer or with a tag, so its keys cannot be flat: give the field a name", goPath))
		case f.Anonymous && f.Type.Kind() == reflect.Struct:
			l.collect(f.Type, goPath, index)
		case f.IsExported() && tag != "-":
			l.add(field{key: cmp.Or(tag, lowerFirstWord(f.Name)), name: cmp.Or(tag, f.Name), goPath: goPath, index: index, typ: f.Type})
		}
	}
}

func (l *layout) add(f field) {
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
		for _, f := range layoutOf(t).fields {
			checkLayouts(f.typ, seen)
		}
	case reflect.Map:
		checkLayouts(t.Key(), seen)
		checkLayouts(t.Elem(), seen)
	case reflect.Slice, reflect.Array:
		checkLayouts(t.Elem(), seen)
	}
}
