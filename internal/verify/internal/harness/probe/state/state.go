// Package state reads all that a game can reach from its roots, unexported
// fields included.
//
// [Walker.Hash] is quick enough for every frame: equal hashes mean equal state.
// When they differ, the two sides exchange [Shape]s and agree on [Layout]s,
// which match fields that a port has moved. If the hashes still differ, the
// [Graph]s decide.
package state

import (
	"reflect"
	"unsafe"
)

// GameRoot is the name of the root that holds the ebiten.Game.
const GameRoot = "(game)"

// A Walker reads one program's state.
type Walker struct {
	// SkipObjects leaves the tree of package gameobject out. Set it before the first walk.
	SkipObjects bool

	own     map[string]bool
	sandbox string

	roots    []member
	standIns map[reflect.Type][]member
	queries  []query
	walks    int // how many have begun
	layouts  map[string]Layout
	ignored  []string
	renamed  map[string]string
	survey   Survey

	root  *plan // nil when the plans are out of date
	plans map[reflect.Type]*plan

	hasher
}

// New returns a walker for a game whose packages have the import paths own.
// The path of its scratch folder, which differs from run to run, is taken out
// of strings.
func New(own []string, sandbox string) *Walker {
	w := &Walker{own: map[string]bool{"main": true}, sandbox: sandbox, standIns: map[reflect.Type][]member{}}
	for _, path := range own {
		w.own[path] = true
	}
	return w
}

// Watch adds the variable that pointer points to as a root.
func (w *Walker) Watch(name string, pointer any) {
	v := reflect.ValueOf(pointer)
	get := func(unsafe.Pointer) unsafe.Pointer { return v.UnsafePointer() }
	w.roots = append(w.roots, member{name: name, typ: v.Type().Elem(), get: get})
	w.root = nil
}

// StandIn lets a function give the value of something that the original has
// and the port keeps in another form, such as entities. A func(*T) V stands
// for the field of T that has the name, and a func() V for the root.
func (w *Walker) StandIn(name string, function any) {
	f := reflect.ValueOf(function)
	var owner reflect.Type // nil for the roots
	if f.Type().NumIn() == 1 {
		owner = f.Type().In(0).Elem()
	}
	get := func(base unsafe.Pointer) unsafe.Pointer {
		var args []reflect.Value
		if owner != nil {
			args = append(args, reflect.NewAt(owner, base))
		}
		return addressOf(f.Call(args)[0])
	}
	w.standIns[owner] = append(w.standIns[owner], member{name: name, typ: f.Type().Out(0), get: get})
	w.root = nil
}

// A Shape describes a struct type, or the roots if its Key is empty.
type Shape struct {
	Key    string // identifies the type within one program
	Name   string // such as main.Bullet
	Fields []FieldShape
}

// A FieldShape describes a field.
type FieldShape struct {
	Name     string
	Embedded bool
	Pointer  bool
	// Query is set for the matches of a query. In a struct, they count only if the other side has such a field.
	Query bool
	// View is set for a container of molt's that holds entities.
	View bool
	// Is holds the key of the struct that the field is or points to.
	Is string
	// Holds holds the key of the struct that it leads to, also through containers.
	Holds string
}

// A Layout says which fields of a struct to compare, and under what names.
type Layout struct {
	Key   string
	Picks []Pick
}

// A Pick is a field, which may lie inside other fields.
type Pick struct {
	Name string
	Path []string
	// Flat asks for a container/list to be read as a list of its values.
	Flat bool
}

// Shapes describes the structs that the walker has met.
func (w *Walker) Shapes() []Shape {
	shapes := []Shape{w.shapeOf(w.rootPlan())}
	for _, p := range w.structPlans() {
		shapes = append(shapes, w.shapeOf(p))
	}
	return shapes
}

// Use replaces the layouts. A struct without one has all its fields compared.
// The ignored fields, each given as pkg.Type.field, are not read. A renamed
// type, given as pkg.Type, goes by the name that it maps to.
func (w *Walker) Use(layouts []Layout, ignored []string, renamed map[string]string) {
	w.survey = Survey{}
	w.layouts, w.ignored, w.renamed = map[string]Layout{}, ignored, renamed
	for _, layout := range layouts {
		w.layouts[layout.Key] = layout
	}
	w.root = nil
}

// addressOf returns the address of a copy of v.
func addressOf(v reflect.Value) unsafe.Pointer {
	p := reflect.New(v.Type())
	p.Elem().Set(v)
	return p.UnsafePointer()
}
