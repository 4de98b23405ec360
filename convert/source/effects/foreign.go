package effects

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/molt/molt/convert/source/index"
	"github.com/molt/molt/convert/source/load"
)

// This file holds the rules for packages whose source is not read: the standard library, Ebitengine
// and molt. Such a function is an ordered effect that may change whatever its arguments lead to,
// unless a rule says less or more.

var (
	// Functions of these packages that take only plain values depend on nothing else.
	calculating = []string{"math", "math/bits", "math/cmplx", "cmp", "strconv", "strings", "unicode", "unicode/utf8", "image", "image/color"}
	// These packages reach memory that no type shows.
	unbounded = []string{"reflect", "unsafe", "plugin", "syscall/js", "iter"}
	// These let other goroutines in. A library's own locks guard nothing of the game's.
	synchronising = []string{"sync", "sync/atomic"}
	// These change only the container that they are given, and call what they are given.
	shallow = []string{"slices", "maps"}

	engineGetter = regexp.MustCompile(`^(TPS|MaxTPS|CursorPosition|Wheel|TouchPosition|Is(Key|MouseButton|Touch|(Standard)?GamepadButton)(Just)?(Pressed|Released)|\w+PressDuration)$`)
	// Packages such as fmt, io and encoding/json look for these methods on any value.
	wellKnownMethod = regexp.MustCompile(`^(String|GoString|Error|Format|Unwrap|Is|As|LogValue|Scan|IsZero|(Read|Write|Marshal|Unmarshal|Gob|Append)\w*|Seek|Close)$`)
	trackingCall    = regexp.MustCompile(`^(Track\w*|Column|Objects)$`)
)

// IsGetter reports whether fn is an engine function that only reports input or a setting, and gives
// the same answer throughout a frame.
func IsGetter(fn *types.Func) bool {
	return load.IsEngine(index.PackageOf(fn)) && fn.Signature().Recv() == nil && engineGetter.MatchString(fn.Name())
}

// IsCalculation reports whether fn's source is not read, and its result depends only on its arguments.
func IsCalculation(fn *types.Func) bool {
	sig, pkg := fn.Signature(), index.PackageOf(fn)
	switch recv := sig.Recv(); {
	case fn.FullName() == "errors.New", recv != nil && index.IsNamed(index.Deref(recv.Type()), load.Ebitengine, "Image") && (fn.Name() == "Bounds" || fn.Name() == "Size"):
		return true
	case recv != nil && !index.IsPlain(recv.Type()):
		return false
	case !slices.Contains(calculating, pkg) && (recv == nil || !index.IsNamed(recv.Type(), "time", "Duration")):
		return false
	}
	for param := range sig.Params().Variables() {
		if !index.IsPlain(param.Type()) && pkg != "cmp" {
			return false
		}
	}
	return true
}

func (w *walker) foreign(fn *types.Func, args arguments, call *ast.CallExpr) {
	pkg, pos := index.PackageOf(fn), call.Pos()
	name := "calls " + fn.Name()
	if fn.Pkg() != nil {
		name = "calls " + fn.Pkg().Name() + "." + fn.Name()
	}
	switch {
	case IsCalculation(fn):
	case IsGetter(fn):
		w.set.add(Place{Base: Settings}, Read, pos)
	case pkg == "container/list":
		w.set.add(Place{Base: Links}, listMode(fn), pos)
	case slices.Contains(unbounded, pkg), slices.Contains(synchronising, pkg) && !w.inLibrary, slices.Contains([]string{"time.Sleep", "runtime.Gosched", "runtime.Goexit"}, fn.FullName()),
		w.Own(fn.Pkg()) != nil, w.isLibrary(fn.Pkg()) && !index.IsAbstract(fn):
		w.set.giveUp(pos, name)
	case load.IsMolt(pkg) && pkg != load.Bridge+"/render":
		if pkg == load.Bridge && trackingCall.MatchString(fn.Name()) {
			w.set.order(pos, name)
		} else {
			w.set.giveUp(pos, name)
		}
	case slices.Contains(shallow, pkg), pkg == "sort" && strings.HasPrefix(fn.Name(), "Slice"):
		w.set.order(pos, name)
		w.touchContainers(fn, call)
	default:
		w.set.order(pos, name)
		if load.IsEngine(pkg) && fn.Signature().Recv() == nil && strings.HasPrefix(fn.Name(), "Set") {
			w.set.add(Place{Base: Settings}, Write, pos)
		}
		w.touchArguments(fn, args, call)
	}
}

func (w *walker) isLibrary(pkg *types.Package) bool {
	for _, library := range w.Libraries {
		if library.Types == pkg {
			return true
		}
	}
	return false
}

func listMode(fn *types.Func) Mode {
	if slices.Contains([]string{"Front", "Back", "Next", "Prev", "Len", "New"}, fn.Name()) {
		return Read
	}
	return Write
}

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
		if index.Is[*types.Signature](w.TypeOf(arg)) {
			values, _ := w.Values(arg)
			w.callEach(values, call.Pos())
		} else if !types.IsInterface(w.TypeOf(arg)) || fn.Pkg().Path() == "sort" {
			w.set.add(w.contents(arg), mode, call.Pos())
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
			values, _ := w.Values(arg)
			w.callEach(values, pos)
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
