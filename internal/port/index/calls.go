package index

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

type calls struct {
	concrete          []types.Type             // the types, declared or written out, that may have methods
	withMethod        map[string][]types.Type  // those types and pointers to them, by method name
	foreign, abstract map[string][]*types.Func // methods without bodies, by name
	values            []FuncValue
	made              []madeFunc
	implementations   map[dispatchKey][]Implementation
	matching          *typeutil.Map // signature to []FuncValue
	crossing          *typeutil.Map // the underlying types that may pass between the game and a library
	edges             map[*Func][]*Func
}

type dispatchKey struct {
	iface  types.Type
	method string
}

func newCalls() calls {
	return calls{crossing: &typeutil.Map{}, implementations: map[dispatchKey][]Implementation{}, matching: &typeutil.Map{}, edges: map[*Func][]*Func{}}
}

// FuncValue is a function that is stored or passed, so that a call through a variable may reach it.
type FuncValue struct {
	Expr    ast.Expr
	Literal *Func       // set for a function literal, and for a loop that an iterator yields to
	Object  *types.Func // set otherwise
}

// Implementation is a method that a call on an interface may reach.
type Implementation struct {
	Type   types.Type // the dynamic type
	Method *types.Func
	Path   []int // the embedded fields that lead to the method's receiver
}

func (ix *Index) noteCalls(pkg *packages.Package, node ast.Node) {
	switch n := node.(type) {
	case *ast.TypeSpec:
		if name, ok := ix.Defs[n.Name].(*types.TypeName); ok && !name.IsAlias() && !types.IsInterface(name.Type()) {
			ix.concrete = append(ix.concrete, name.Type())
		}
	case *ast.StructType:
		if ix.isAnonymous(n) {
			ix.concrete = append(ix.concrete, ix.TypeOf(n))
		}
	case *ast.FuncLit:
		if ix.CallOf(n) == nil && ix.byNode[n] != nil {
			ix.values = append(ix.values, FuncValue{Expr: n, Literal: ix.byNode[n]})
		}
	case *ast.RangeStmt:
		ix.noteYield(pkg, n)
	case *ast.CallExpr:
		ix.noteMade(n)
	case *ast.Ident:
		ix.noteCrossing(n)
		if obj, ok := ix.Uses[n].(*types.Func); ok {
			if e := ix.Reference(n); ix.CallOf(e) == nil {
				ix.values = append(ix.values, FuncValue{Expr: e, Object: obj})
			}
		}
	}
}

func (ix *Index) isAnonymous(t *ast.StructType) bool {
	spec, declared := ix.parents[t].(*ast.TypeSpec)
	return !declared || spec.Assign.IsValid()
}

// Reference returns the whole expression that id ends, such as pkg.F[T] or x.Method.
func (ix *Index) Reference(id *ast.Ident) ast.Expr {
	var e ast.Expr = id
	if sel, ok := ix.parents[id].(*ast.SelectorExpr); ok && sel.Sel == id {
		e = sel
	}
	if _, generic := ix.Instances[id]; generic {
		switch p := ix.Parent(e).(type) {
		case *ast.IndexExpr:
			if ast.Unparen(p.X) == e {
				return p
			}
		case *ast.IndexListExpr:
			return p
		}
	}
	return e
}

// CallOf returns the call whose function is e, or nil.
func (ix *Index) CallOf(e ast.Expr) *ast.CallExpr {
	if call, ok := ix.Parent(e).(*ast.CallExpr); ok && ast.Unparen(call.Fun) == e {
		return call
	}
	return nil
}

// Callee returns the function or method, abstract or not, that call names. It is nil for a call
// through a variable, a builtin and a conversion.
func (ix *Index) Callee(call *ast.CallExpr) *types.Func {
	fn, _ := typeutil.Callee(ix.Info, call).(*types.Func)
	return fn
}

// IsAbstract reports whether fn is a method of an interface.
func IsAbstract(fn *types.Func) bool {
	recv := fn.Signature().Recv()
	return recv != nil && types.IsInterface(recv.Type())
}

// Implementations returns the methods with known declarations that a call of method, on a value of
// interface type iface, may reach.
func (ix *Index) Implementations(iface types.Type, method *types.Func) []Implementation {
	if !types.IsInterface(iface) || IsGeneric(iface) {
		iface = method.Signature().Recv().Type()
	}
	key := dispatchKey{iface, method.Id()}
	found, ok := ix.implementations[key]
	if ok {
		return found
	}
	for _, t := range ix.typesWith(method.Name()) {
		obj, path, _ := types.LookupFieldOrMethod(t, false, method.Pkg(), method.Name())
		if concrete, ok := obj.(*types.Func); ok && MayImplement(t, iface) {
			found = append(found, Implementation{t, concrete, path[:len(path)-1]})
		}
	}
	ix.implementations[key] = found
	return found
}

// Dispatch narrows Implementations to the types that the game stores in a value of static type iface.
func (ix *Index) Dispatch(iface types.Type, method *types.Func) []Implementation {
	all := ix.Implementations(iface, method)
	if !types.IsInterface(iface) || IsGeneric(iface) || ix.Own(method.Pkg()) == nil {
		return all
	}
	return slices.DeleteFunc(slices.Clone(all), func(impl Implementation) bool {
		return !isUninstantiated(impl.Type) && !Contains(ix.BoxedIn(iface), impl.Type)
	})
}

func isUninstantiated(t types.Type) bool {
	named, ok := Deref(t).(*types.Named)
	return ok && named.TypeParams().Len() > named.TypeArgs().Len() || IsGeneric(t)
}

// MayImplement reports whether t, or an instance of it, may satisfy the interface.
func MayImplement(t, iface types.Type) bool {
	if isUninstantiated(t) || IsGeneric(iface) {
		return true
	}
	set, ok := iface.Underlying().(*types.Interface)
	if !ok {
		return false
	}
	for method := range set.Methods() {
		if IsGeneric(method.Type()) {
			return true
		}
	}
	return types.Implements(t, set)
}

func (ix *Index) typesWith(method string) []types.Type {
	if ix.withMethod == nil {
		ix.withMethod = map[string][]types.Type{}
		for _, t := range ix.concrete {
			for _, form := range []types.Type{t, types.NewPointer(t)} {
				for m := range types.NewMethodSet(form).Methods() {
					ix.withMethod[m.Obj().Name()] = append(ix.withMethod[m.Obj().Name()], form)
				}
			}
		}
	}
	return ix.withMethod[method]
}

// ForeignImplementations returns the methods of packages known only by signature that a call of
// method on iface may reach.
func (ix *Index) ForeignImplementations(iface types.Type, method *types.Func) []*types.Func {
	if ix.foreign == nil {
		ix.foreign = map[string][]*types.Func{}
		for _, pkg := range ix.signatureOnly() {
			for _, name := range pkg.Types.Scope().Names() {
				if named, ok := pkg.Types.Scope().Lookup(name).Type().(*types.Named); ok && named.Obj().Name() == name {
					for m := range named.Methods() {
						ix.foreign[m.Name()] = append(ix.foreign[m.Name()], m)
					}
				}
			}
		}
	}
	if !types.IsInterface(iface) {
		iface = method.Signature().Recv().Type()
	}
	return slices.DeleteFunc(slices.Clone(ix.foreign[method.Name()]), func(m *types.Func) bool {
		return !types.Identical(m.Type(), method.Type()) || !MayImplement(types.NewPointer(Deref(m.Signature().Recv().Type())), iface)
	})
}

// signatureOnly returns the packages without bodies that code with bodies imports.
func (ix *Index) signatureOnly() []*packages.Package {
	found := map[string]*packages.Package{}
	for _, pkg := range slices.Concat(ix.Packages, ix.Libraries) {
		for path, imported := range pkg.Imports {
			if imported.TypesInfo == nil {
				found[path] = imported
			}
		}
	}
	var list []*packages.Package
	for _, path := range slices.Sorted(maps.Keys(found)) {
		list = append(list, found[path])
	}
	return list
}

// Targets returns the functions with known bodies that call may run.
func (ix *Index) Targets(call *ast.CallExpr) []*Func {
	if tv := ix.Types[call.Fun]; tv.IsType() || tv.IsBuiltin() {
		return nil
	}
	if callee := ix.Callee(call); callee != nil {
		return ix.bodies(FuncValue{Expr: call.Fun, Object: callee})
	}
	values, _ := ix.Values(call.Fun)
	var targets []*Func
	for _, v := range values {
		targets = append(targets, ix.bodies(v)...)
	}
	return targets
}

// Receiver returns the static type of the value on which the method expression e is selected.
func (ix *Index) Receiver(e ast.Expr) types.Type {
	if sel, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		return ix.TypeOf(sel.X)
	}
	return types.Typ[types.Invalid]
}

func (ix *Index) bodies(v FuncValue) []*Func {
	var found []*Func
	switch {
	case v.Literal != nil:
		found = append(found, v.Literal)
	case v.Object == nil:
	case IsAbstract(v.Object):
		for _, impl := range ix.Dispatch(ix.Receiver(v.Expr), v.Object) {
			if IsAbstract(impl.Method) { // promoted from an embedded interface
				for _, inner := range ix.Implementations(impl.Method.Signature().Recv().Type(), impl.Method) {
					found = append(found, ix.FuncOf(inner.Method))
				}
			}
			found = append(found, ix.FuncOf(impl.Method))
		}
	default:
		found = append(found, ix.FuncOf(v.Object))
	}
	return slices.DeleteFunc(found, func(fn *Func) bool { return fn == nil })
}
