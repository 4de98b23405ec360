package index

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/load"
)

// AddressEscapes reports whether this mention of a variable, field or element makes a pointer to it,
// or into it, that may outlive the statement.
func (ix *Index) AddressEscapes(place ast.Expr) bool {
	switch parent := ix.Parent(place).(type) {
	case *ast.UnaryExpr:
		return parent.Op == token.AND && ix.PointerEscapes(parent)
	case *ast.SliceExpr:
		return ast.Unparen(parent.X) == place && mayBeArray(ix.TypeOf(place))
	case *ast.IndexExpr:
		return ast.Unparen(parent.X) == place && mayBeArray(ix.TypeOf(place)) && ix.AddressEscapes(parent)
	case *ast.SelectorExpr:
		if ix.TakesAddress(parent) {
			return ix.receiverEscapes(parent)
		}
		return ix.Whole(parent) != nil && ix.AddressEscapes(parent)
	}
	return false
}

func mayBeArray(t types.Type) bool { return IsParameter(t) || Is[*types.Array](t) }

// PointerEscapes reports whether this mention of a pointer lets it, or a pointer into what it
// points to, outlive the statement.
func (ix *Index) PointerEscapes(pointer ast.Expr) bool {
	switch parent := ix.Parent(pointer).(type) {
	case *ast.StarExpr:
		return ix.AddressEscapes(parent)
	case *ast.IndexExpr:
		return ast.Unparen(parent.X) != pointer || ix.AddressEscapes(parent)
	case *ast.SelectorExpr:
		if ix.Field(parent) != nil {
			return ix.AddressEscapes(parent)
		}
		return ix.receiverEscapes(parent)
	case *ast.BinaryExpr:
		// Comparing with another pointer shows an address, and addresses are what a port changes.
		return !ix.Types[parent.X].IsNil() && !ix.Types[parent.Y].IsNil()
	case *ast.CallExpr:
		i := slices.IndexFunc(parent.Args, func(arg ast.Expr) bool { return ast.Unparen(arg) == pointer })
		callee := ix.Callee(parent)
		if i < 0 || callee == nil || callee.Signature().Variadic() || callee.Signature().Params().Len() != len(parent.Args) {
			return true
		}
		return ix.runsLater(parent) || ix.Keeps(callee, callee.Origin().Signature().Params().At(i))
	}
	return true
}

func (ix *Index) receiverEscapes(sel *ast.SelectorExpr) bool {
	method, ok := ix.Uses[sel.Sel].(*types.Func)
	if !ok || IsAbstract(method) || Pointee(method.Signature().Recv().Type()) == nil {
		return false
	}
	call := ix.CallOf(sel)
	return call == nil || ix.runsLater(call) || ix.Keeps(method, method.Origin().Signature().Recv())
}

func (ix *Index) runsLater(call *ast.CallExpr) bool {
	switch ix.Parent(call).(type) {
	case *ast.GoStmt, *ast.DeferStmt:
		return true
	}
	return false
}

// Keeps reports whether fn may keep or return the pointer that it gets as param.
func (ix *Index) Keeps(fn *types.Func, param *types.Var) bool {
	if Pointee(param.Type()) == nil {
		return true // in an interface or a type parameter, it cannot be followed
	}
	body := ix.FuncOf(fn)
	if body == nil {
		// Ebitengine copies options and matrices, and keeps only images, shaders and streams.
		return !load.IsEngine(PackageOf(fn)) && PackageOf(fn) != load.Bridge+"/render"
	}
	keeps, ok := ix.escaping[param]
	if !ok {
		ix.escaping[param] = true // the answer for a recursive call
		keeps = ix.Captured(param) || slices.ContainsFunc(ix.Mentions(param), func(id *ast.Ident) bool { return ix.PointerEscapes(id) })
		ix.escaping[param] = keeps
	}
	return keeps
}

// MayBeCalledIndirectly reports whether fn is used as a value, or is a method that an interface names.
func (ix *Index) MayBeCalledIndirectly(fn *types.Func) bool {
	for _, id := range ix.Mentions(fn) {
		if ix.CallOf(ix.Reference(id)) == nil {
			return true
		}
	}
	return len(ix.Abstractions(fn)) > 0
}

// Abstractions returns the methods of interfaces that have fn's name and may have its signature.
// Interfaces count if the game, a library with known source or a package they import declares them.
func (ix *Index) Abstractions(fn *types.Func) []*types.Func {
	if fn.Signature().Recv() == nil {
		return nil
	}
	if ix.abstract == nil {
		ix.abstract = map[string][]*types.Func{}
		for _, obj := range ix.Defs {
			if method, ok := obj.(*types.Func); ok && IsAbstract(method) {
				ix.abstract[method.Name()] = append(ix.abstract[method.Name()], method)
			}
		}
		for _, pkg := range ix.signatureOnly() {
			for _, name := range pkg.Types.Scope().Names() {
				if iface, ok := pkg.Types.Scope().Lookup(name).Type().Underlying().(*types.Interface); ok {
					for method := range iface.Methods() {
						ix.abstract[method.Name()] = append(ix.abstract[method.Name()], method)
					}
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(ix.abstract[fn.Name()]), func(method *types.Func) bool {
		return !types.Identical(method.Type(), fn.Type()) && !IsGeneric(method.Type()) && !IsGeneric(fn.Type())
	})
}
