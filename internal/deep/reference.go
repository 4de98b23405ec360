package deep

import (
	"reflect"
	"strings"
	"unsafe"
)

// Reference tells pointers, maps, functions and channels apart, which == cannot do for all of them.
type Reference struct {
	Type    reflect.Type
	Address unsafe.Pointer
}

// ReferenceTo returns what v refers to. It reports false for nil, and for a value that is no reference.
func ReferenceTo(v any) (Reference, bool) {
	switch value := reflect.ValueOf(v); value.Kind() {
	case reflect.Pointer, reflect.Map, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		// An interface holds these in its second word. For a function that is the closure, not the code.
		return Reference{value.Type(), (*[2]unsafe.Pointer)(unsafe.Pointer(&v))[1]}, !value.IsNil()
	}
	return Reference{}, false
}

// resourcePackages hold images, sounds, fonts and files, of which a copy would not work.
var resourcePackages = []string{
	"github.com/hajimehoshi/ebiten", "github.com/ebitengine", "golang.org/x/image/font", "os", "net", "log", "reflect",
}

func ownsResources(t reflect.Type) bool {
	for _, prefix := range resourcePackages {
		if rest, ok := strings.CutPrefix(t.PkgPath(), prefix); ok && (rest == "" || rest[0] == '/') {
			return true
		}
	}
	return false
}
