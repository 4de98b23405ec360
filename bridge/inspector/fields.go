package inspector

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
)

// Limits that keep a frame quick, whatever a value holds.
const (
	maxDepth    = 4
	maxElements = 4
	maxText     = 200
)

// A field is one line of a value: a number, a text, or a summary of something larger.
type field struct {
	path, value string
	// fullPath also names the embedded structs, and starts with a dot.
	fullPath string
	// holders are the structs that the field lies in, outermost first.
	holders []reflect.Type
	place   reflect.Value
	// private says that it lies in an unexported field of one of molt's types.
	private bool
}

// overlaps reports whether f lies in, or is the array that holds, the field at a full path.
func (f field) overlaps(path string) bool {
	path, _, _ = strings.Cut(path, "[")
	return path == "" || strings.HasPrefix(f.fullPath+".", "."+path+".")
}

// fieldsOf flattens v. It follows only embedded pointers, and calls none of the game's methods,
// since a String method may change the game or panic.
func fieldsOf(v reflect.Value) []field {
	if v = reflect.Indirect(v); v.IsValid() && !v.CanAddr() { // unexported fields are read by address
		addressable := reflect.New(v.Type()).Elem()
		addressable.Set(v)
		v = addressable
	}
	return appendFields(nil, field{}, v)
}

func appendFields(fields []field, at field, v reflect.Value) []field {
	if !v.IsValid() {
		return fields
	}
	if _, known := describeKnown(v); known || v.Kind() != reflect.Struct || len(at.holders) == maxDepth {
		at.value, at.place = describe(v, 0), v
		return append(fields, at)
	}
	holders := append(at.holders[:len(at.holders):len(at.holders)], v.Type())
	for i := range v.NumField() {
		declared, value := v.Type().Field(i), v.Field(i)
		inner := field{path: strings.TrimPrefix(at.path+"."+declared.Name, "."), fullPath: at.fullPath + "." + declared.Name, holders: holders}
		inner.private = at.private || isLibrary(declared.PkgPath)
		if declared.Anonymous && reflect.Indirect(value).Kind() == reflect.Struct {
			if _, known := describeKnown(value); !known {
				inner.path, value = at.path, reflect.Indirect(value)
			}
		}
		if declared.Name != "_" {
			fields = appendFields(fields, inner, value)
		}
	}
	return fields
}

// describe gives a value in a few words.
func describe(v reflect.Value, depth int) string {
	if text, known := describeKnown(v); known {
		return text
	}
	switch kind := v.Kind(); {
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'g', 6, 64)
	case v.CanComplex():
		return strconv.FormatComplex(v.Complex(), 'g', 6, 128)
	case kind == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case kind == reflect.String:
		return strconv.Quote(v.String()[:min(v.Len(), maxText)])
	case kind == reflect.Array || kind == reflect.Slice:
		return describeParts(fmt.Sprintf("%d: [", v.Len()), "]", v.Len(), v.Index, depth)
	case kind == reflect.Struct:
		return describeParts("{", "}", v.NumField(), v.Field, depth)
	case v.IsNil():
		return "nil"
	case kind == reflect.Map || kind == reflect.Chan:
		return fmt.Sprintf("%s of %d", kind, v.Len())
	case kind == reflect.Interface:
		return describe(v.Elem(), depth)
	}
	return typeName(v.Type())
}

func describeParts(open, end string, n int, part func(int) reflect.Value, depth int) string {
	var parts []string
	for i := range n {
		if i == maxElements || depth == 2 {
			parts = append(parts, "...")
			break
		}
		parts = append(parts, describe(part(i), depth+1))
	}
	return open + strings.Join(parts, " ") + end
}

// exported returns v as a value whose methods can be called, or nil.
func exported(v reflect.Value) any {
	switch {
	case v.CanInterface():
		return v.Interface()
	case v.Kind() == reflect.Pointer:
		return reflect.NewAt(v.Type().Elem(), v.UnsafePointer()).Interface()
	case v.CanAddr():
		return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem().Interface()
	}
	return nil
}

// describeKnown describes the types whose fields mean little to a game's author.
func describeKnown(v reflect.Value) (text string, known bool) {
	if !slices.Contains(knownTypes, v.Type()) {
		return "", false
	}
	if v.Kind() == reflect.Pointer && v.IsNil() {
		return "nil", true
	}
	switch value := exported(v).(type) {
	case ebiten.ColorScale:
		return fmt.Sprintf("%.2f %.2f %.2f %.2f", value.R(), value.G(), value.B(), value.A()), true
	case ebiten.Blend:
		return fmt.Sprint(value), true
	case ebiten.GeoM:
		return value.String(), true
	case fmt.Stringer:
		return value.String(), true
	}
	return typeName(v.Type()), true
}

var knownTypes = []reflect.Type{
	reflect.TypeFor[ecs.Entity](), reflect.TypeFor[*gameobject.Object](), reflect.TypeFor[bridge.Link](),
	reflect.TypeFor[*ebiten.Image](), reflect.TypeFor[ebiten.ColorScale](), reflect.TypeFor[ebiten.Blend](), reflect.TypeFor[ebiten.GeoM](),
	reflect.TypeFor[time.Duration](), reflect.TypeFor[time.Time](),
}
