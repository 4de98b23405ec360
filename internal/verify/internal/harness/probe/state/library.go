package state

import (
	"reflect"
	"unsafe"
)

// This file holds what the walker knows of a port: which types are its
// bookkeeping, and how to list a container whose elements are entities.

// library holds the packages of molt that a port adds to a game.
var library = []string{
	"github.com/molt/molt/ecs",
	"github.com/molt/molt/bridge",
	gameObjects,
	"github.com/molt/molt/convert",
	"github.com/molt/molt/internal",
}

// IsLibrary reports whether a package is part of molt's library.
func IsLibrary(path string) bool { return under(path, library) }

// fromMolt reports whether t is one of molt's types, or a container of them.
// Those are the port's bookkeeping, and not state.
func (w *Walker) fromMolt(t reflect.Type) bool {
	if t.Name() != "" {
		_, isContainer := viewsOf(t)
		return !isContainer && t != reflect.TypeFor[unboxed]() && IsLibrary(t.PkgPath()) && !w.own[t.PkgPath()] && !w.isObjectState(t)
	}
	switch t.Kind() {
	case reflect.Map:
		return w.fromMolt(t.Key()) || w.fromMolt(t.Elem())
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return w.fromMolt(t.Elem())
	}
	return false
}

// viewsOf returns the method by which a bridge.List or a bridge.Map gives the slice or the map that it stands for.
func viewsOf(t reflect.Type) (reflect.Method, bool) {
	if !IsLibrary(t.PkgPath()) {
		return reflect.Method{}, false
	}
	// With a constant name, the linker keeps the method.
	return reflect.PointerTo(t).MethodByName("Views")
}

// planViews reads such a container as what it stands for, and reports whether p is one.
func (w *Walker) planViews(p *plan) bool {
	views, ok := viewsOf(p.typ)
	if ok {
		p.class = box
		p.view = func(at unsafe.Pointer) unsafe.Pointer {
			return addressOf(views.Func.Call([]reflect.Value{reflect.NewAt(p.typ, at)})[0])
		}
		p.elem = w.planOf(views.Type.Out(0))
	}
	return ok
}
