package index

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/load"
)

// This file finds where calls and conversions put their arguments.

// These packages give back, in an interface, what they were given in one.
var storing = []string{"container/list", "container/heap", "sync", "sync/atomic", "context", "errors"}

func (ix *Index) noteArguments(call *ast.CallExpr) {
	if ix.Types[call.Fun].IsType() {
		ix.noteConversion(call)
		return
	}
	sig, ok := Core(ix.TypeOf(call.Fun)).(*types.Signature)
	callee := ix.Callee(call)
	if !ok || sig.Params().Len() == 0 {
		return
	}
	foreign := callee != nil && !IsAbstract(callee) && ix.FuncOf(callee) == nil
	stores := foreign && slices.Contains(storing, PackageOf(callee))
	if foreign && callee.FullName() == "errors.As" && len(call.Args) == 2 {
		ix.box(ix.TypeOf(call.Args[0]), Deref(ix.TypeOf(call.Args[1])))
	}
	if len(call.Args) == 1 && Is[*types.Tuple](ix.TypeOf(call.Args[0])) { // f(g())
		Mentions(sig.Params(), func(part types.Type) bool { ix.box(ix.TypeOf(call.Args[0]), part); return false })
	}
	for i, arg := range call.Args {
		t := sig.Params().At(min(i, sig.Params().Len()-1)).Type()
		spread := sig.Variadic() && i >= sig.Params().Len()-1 && !call.Ellipsis.IsValid()
		if slice, ok := t.Underlying().(*types.Slice); ok && spread {
			t = slice.Elem()
		}
		switch {
		case foreign && !stores && types.IsInterface(t):
			ix.box(ix.TypeOf(arg), foreignArguments)
			if callee.Signature().TypeParams().Len() > 0 { // as by slices.Insert, it may come back as a t
				ix.box(ix.TypeOf(arg), t)
			}
			fallthrough
		case foreign && !stores, ix.Types[call.Fun].IsBuiltin() && !spread && !types.IsInterface(t):
			if foreign && mayKeepArray(callee, sig, t) {
				ix.flow(ix.untracked, types.Typ[types.Invalid], arg)
			}
		case callee != nil && ix.FuncOf(callee) != nil && !spread && callee.Signature().Params().Len() == len(call.Args):
			ix.flow(callee.Origin().Signature().Params().At(i), t, arg)
		default:
			ix.flow(ix.untracked, t, arg)
			if callee != nil {
				for param := range callee.Origin().Signature().Params().Variables() {
					ix.loosen(param)
				}
			}
		}
	}
}

// mayKeepArray reports whether a function without a known body may put the slice that it gets as a t
// anywhere but in its result. Package slices does so only among other slices, as in Chunk and Insert.
func mayKeepArray(callee *types.Func, instance *types.Signature, t types.Type) bool {
	pkg := PackageOf(callee)
	if pkg != "slices" {
		return pkg != "sort" && pkg != "fmt" && !load.IsMolt(pkg)
	}
	for result := range instance.Results().Variables() {
		whole := result.Type().Underlying()
		if Mentions(whole, func(part types.Type) bool { return part != whole && types.Identical(part, t) }) {
			return true
		}
	}
	return false
}

func (ix *Index) noteConversion(call *ast.CallExpr) {
	to, from := ix.TypeOf(call.Fun), ix.TypeOf(call.Args[0])
	if !Is[*types.Slice](to) {
		ix.flow(ix.untracked, to, call.Args[0])
	}
	for _, t := range []types.Type{to, from} {
		if elem := Pointee(t); elem != nil && Pointee(to) != nil && Pointee(from) != nil && !types.Identical(Pointee(to), Pointee(from)) {
			ix.converted.Set(elem.Underlying(), true)
			if named, ok := types.Unalias(elem).(*types.Named); ok && named.TypeArgs().Len() > 0 && Is[*types.Struct](elem) && ix.inGame(call.Pos()) {
				ix.convertsGeneric = true
			}
		}
		if fields, ok := Deref(t).Underlying().(*types.Struct); ok && !types.IsInterface(to) {
			for field := range fields.Fields() {
				ix.loosen(field)
			}
		}
	}
	if from.Underlying() == types.Typ[types.UnsafePointer] && Pointee(to) != nil && ix.inGame(call.Pos()) {
		ix.punned = call.Pos()
	}
}
