package effects

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strings"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/index"
)

// This file works out what a function whose source is not read may do with its arguments.

// Packages such as fmt, io and encoding/json look for these methods on any value.
var wellKnownMethod = regexp.MustCompile(`^(String|GoString|Error|Format|Unwrap|Is|As|LogValue|Scan|IsZero|(Read|Write|Marshal|Unmarshal|Gob|Append)\w*|Seek|Close)$`)

func (w *walker) touchContainers(fn *types.Func, call *ast.CallExpr) {
	mode := Write
	for _, reading := range []string{"Contains", "Index", "Equal", "Max", "Min", "Clone", "BinarySearch", "IsSorted", "Compare"} {
		if strings.HasPrefix(fn.Name(), reading) {
			mode = Read
		}
	}
	if len(call.Args) == 0 {
		w.set.giveUp(call.Pos(), "calls "+fn.Name()+" through a variable")
	}
	for _, arg := range call.Args {
		switch t := w.TypeOf(arg); {
		case index.Is[*types.Signature](index.Core(t)):
			w.callAny(arg, call.Pos())
		case index.Is[*types.Tuple](t):
			w.touch(t, Write, call.Pos())
		case !types.IsInterface(index.Core(t)) || fn.Pkg().Path() == "sort":
			w.set.add(w.contents(arg), mode, call.Pos())
			if inner, nested := elementOf(t).Underlying().(*types.Slice); nested { // as in slices.Concat(rows...)
				w.set.add(w.heap(inner.Elem()), Read, call.Pos())
			}
		}
	}
}

func (w *walker) touchArguments(fn *types.Func, args arguments, call *ast.CallExpr) {
	mode, pos, sig := Write, call.Pos(), fn.Signature()
	if pkg := index.PackageOf(fn); (pkg == "fmt" || pkg == "log") && !strings.Contains(strings.ToLower(fn.Name()), "scan") && !strings.HasPrefix(fn.Name(), "Append") {
		mode = Read
	}
	if recv := sig.Recv(); recv != nil && !types.IsInterface(recv.Type()) {
		w.touchArgument(recv.Type(), args, receiverArgument, Write, pos)
	}
	if len(call.Args) == 0 {
		for param := range sig.Params().Variables() {
			if !sig.Variadic() || call.Lparen == token.NoPos {
				w.touch(param.Type(), mode, pos)
			}
		}
	}
	for i, arg := range call.Args {
		t := w.TypeOf(arg)
		if index.Is[*types.Signature](t) {
			w.callAny(arg, pos)
			continue
		}
		w.touchArgument(t, args, i, mode, pos)
		if sig.Params().Len() > 0 && !types.IsInterface(t) {
			if param := elementOf(sig.Params().At(min(i, sig.Params().Len()-1)).Type()); types.IsInterface(param) {
				w.callMethods(t, param, pos)
			}
		}
	}
}

func (w *walker) touchArgument(t types.Type, args arguments, i int, mode Mode, pos token.Pos) {
	if p, ok := args[i]; ok && index.Pointee(t) != nil {
		w.set.add(p, mode, pos)
		t = index.Pointee(t)
	}
	w.touch(t, mode, pos)
}

// touch adds an access to all that a value of type t leads to, and calls of the game's code that it holds.
func (w *walker) touch(t types.Type, mode Mode, pos token.Pos) {
	if index.Is[*types.Basic](t) && !isNamed(t) {
		return
	}
	summary := w.summary(work{t: t, mode: mode})
	if w.first(visit{summary: summary}) {
		for _, e := range summary.Effects {
			w.set.add(e.Place, e.Mode, cmp.Or(e.Pos, pos))
		}
		w.set.mergeCauses(summary, func(inner token.Pos) token.Pos { return cmp.Or(inner, pos) })
	}
}

func (w *walker) touchParts(t types.Type, mode Mode) {
	const pos = token.NoPos // each call that uses the summary puts in its own
	w.callMethods(t, nil, pos)
	if named, ok := types.Unalias(t).(*types.Named); ok && index.Is[*types.Struct](t) {
		w.touchKept(named.Obj().Pkg(), pos)
	}
	switch u := t.Underlying().(type) {
	case *types.Pointer:
		w.set.add(w.heap(u.Elem()), mode, pos)
		w.touch(u.Elem(), mode, pos)
	case *types.Slice:
		w.set.add(w.heap(u.Elem()), mode, pos)
		w.touch(u.Elem(), mode, pos)
	case *types.Array:
		w.touch(u.Elem(), mode, pos)
	case *types.Map:
		w.set.add(w.EntriesOf(u), mode, pos)
		w.touch(u.Key(), mode, pos)
		w.touch(u.Elem(), mode, pos)
	case *types.Tuple:
		for v := range u.Variables() {
			w.touch(v.Type(), mode, pos)
		}
	case *types.Signature:
		if mode != Read {
			w.callEach(w.ValuesOfType(u, nil), pos)
		}
	case *types.Struct:
		w.touchFields(u, mode, pos)
	case *types.Interface:
		for _, boxed := range w.BoxedIn(t) {
			w.callMethods(boxed, t, pos)
			w.touch(boxed, mode, pos)
		}
	}
}

func (w *walker) touchFields(t *types.Struct, mode Mode, pos token.Pos) {
	for field := range t.Fields() {
		iface, isInterface := field.Type().Underlying().(*types.Interface)
		switch {
		case field.Exported() || w.Own(field.Pkg()) != nil || w.isLibrary(field.Pkg()):
			w.touch(field.Type(), mode, pos)
		case isInterface && !load.IsEngine(index.PackageOf(field)):
			// A rand.Rand may call the game's own Source, and a bufio.Writer its own Writer.
			for method := range iface.Methods() {
				for _, impl := range w.Implementations(field.Type(), method) {
					w.callUnseen(impl.Method, impl.Type, pos)
				}
			}
		}
	}
}

// callMethods adds calls of the methods of t that iface, which may be nil, names or that libraries look for.
func (w *walker) callMethods(t, iface types.Type, pos token.Pos) {
	if types.IsInterface(t) || !index.Is[*types.Struct](index.Deref(t)) && !isNamed(index.Deref(t)) {
		return
	}
	for m := range types.NewMethodSet(t).Methods() {
		method := m.Obj().(*types.Func)
		named := false
		if iface != nil {
			obj, _, _ := types.LookupFieldOrMethod(iface, false, method.Pkg(), method.Name())
			named = obj != nil
		}
		if (named || wellKnownMethod.MatchString(method.Name())) && (w.FuncOf(method) != nil || index.IsAbstract(method) && w.Own(method.Pkg()) != nil) {
			w.callUnseen(method, t, pos)
		}
	}
}

func isNamed(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.Named)
	return ok
}
