package batch

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/packages"
)

// This file finds the methods that a call on an interface may run: those of every type that fits.

// A dynamicType is one that an interface may hold, with one of its methods.
type dynamicType struct {
	types.Type
	method *types.Func
}

// noteType notes the methods of a type that a node declares or writes out.
func (g *graph) noteType(node ast.Node) {
	switch node := node.(type) {
	case *ast.TypeSpec:
		if name := g.Defs[node.Name]; name != nil {
			g.noteMethods(name.Type())
		}
	case *ast.StructType:
		g.noteMethods(g.typeOf(node))
	}
}

// noteImportedTypes does so for the packages without source that the program imports.
func (g *graph) noteImportedTypes() {
	imported := map[string]*packages.Package{}
	for _, pkg := range g.linked {
		maps.Copy(imported, pkg.Imports)
	}
	for _, path := range slices.Sorted(maps.Keys(imported)) {
		if pkg := imported[path]; pkg.TypesInfo == nil && pkg.Types != nil {
			for _, name := range pkg.Types.Scope().Names() {
				if object, ok := pkg.Types.Scope().Lookup(name).(*types.TypeName); ok {
					g.noteMethods(object.Type())
				}
			}
		}
	}
}

func (g *graph) noteMethods(t types.Type) {
	if !types.IsInterface(t) {
		t = types.NewPointer(t) // it has the value's methods too
		for found := range types.NewMethodSet(t).Methods() {
			method := found.Obj().(*types.Func)
			g.methods[method.Id()] = append(g.methods[method.Id()], dynamicType{t, method})
		}
	}
}

// addImplementations adds to c what a method of an interface may run.
func (g *graph) addImplementations(c *call, receiver types.Type, method *types.Func, seen []*types.Func) {
	if slices.Contains(seen, method) { // by way of an embedded interface
		return
	}
	if !types.IsInterface(receiver) || isGeneric(receiver) {
		receiver = method.Signature().Recv().Type()
	}
	for _, found := range g.methods[method.Id()] {
		if mayBeSame(found.method.Signature(), method.Signature()) && mayImplement(found.Type, receiver) {
			g.addNamed(c, found.Type, found.method, append(slices.Clip(seen), method)...)
		}
	}
	if !g.hasSource(method.Pkg()) { // that package's unexported types may implement it too
		c.own |= outsideEffect(method)
		if g.hooked && isMolt(method) {
			c.own |= hidden
		}
	}
}
