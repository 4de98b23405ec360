package state

import (
	"reflect"
	"slices"
	"strings"
)

// A Fingerprinter gives a hash that stands for its content. The patched engine's images do.
type Fingerprinter interface{ MoltFingerprint() uint64 }

var (
	// machinery holds packages outside the standard library whose structs are
	// caches, fonts and devices.
	machinery = []string{
		"github.com/hajimehoshi",
		"github.com/ebitengine",
		"github.com/go-text",
		"github.com/golang/freetype",
		"golang.org/x",
	}
	// containers holds what the standard library has for keeping a game's data.
	containers     = []string{"container", "image", "math/big", "sync/atomic"}
	containerTypes = []string{"bytes.Buffer", "strings.Builder"}
)

func under(path string, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool {
		return path == root || strings.HasPrefix(path, root+"/")
	})
}

// isOpaque reports whether a struct's content is no part of the game's state.
func (w *Walker) isOpaque(t reflect.Type) bool {
	path := t.PkgPath()
	switch {
	case path == "" || w.own[path] || w.isObjectState(t):
		return false
	case under(path, containers) || slices.Contains(containerTypes, t.String()):
		return false
	case path == "sync" || IsLibrary(path):
		return true
	}
	first, _, _ := strings.Cut(path, "/")
	standard := !strings.Contains(first, ".")
	return (standard || under(path, machinery)) && !isPlain(t)
}

// Reads reports whether the walker can see into a value of type t.
func (w *Walker) Reads(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return !w.fromMolt(t) && (t.Kind() != reflect.Struct || !w.isOpaque(t))
}

// isPlain reports whether t is made of numbers alone, as ebiten.GeoM is.
func isPlain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			if !isPlain(t.Field(i).Type) {
				return false
			}
		}
		return true
	case reflect.Array:
		return isPlain(t.Elem())
	}
	return t.Kind() <= reflect.Complex128 && t.Kind() != reflect.Uintptr
}

// hasAddress reports whether a map key of type t may be compared by address.
func hasAddress(t reflect.Type) bool {
	return t.Kind() != reflect.String && !isPlain(t)
}
