package effects

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/index"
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
	trackingCall = regexp.MustCompile(`^(Track\w*|Column|Objects)$`)
)

// IsGetter reports whether fn is an engine function that only reports input or a setting, and gives
// the same answer throughout a frame.
func IsGetter(fn *types.Func) bool {
	return load.IsEngine(index.PackageOf(fn)) && fn.Signature().Recv() == nil && engineGetter.MatchString(fn.Name())
}

// IsCalculation reports whether fn's source is not read, and its result depends only on its arguments.
func IsCalculation(fn *types.Func) bool {
	sig, pkg, recv := fn.Signature(), index.PackageOf(fn), receiverOf(fn)
	isValue := func(t types.Type) bool { return index.IsPlain(t) || index.IsNamed(t, "time", "Time") }
	switch {
	case fn.FullName() == "errors.New", index.IsNamed(recv, load.Ebitengine, "Image") && (fn.Name() == "Bounds" || fn.Name() == "Size"):
		return true
	case sig.Recv() != nil && !isValue(sig.Recv().Type()):
		return false
	case !slices.Contains(calculating, pkg) && (pkg != "time" || sig.Recv() == nil):
		return false
	}
	for param := range sig.Params().Variables() {
		if !isValue(param.Type()) && pkg != "cmp" {
			return false
		}
	}
	return true
}

func (w *walker) foreign(fn *types.Func, args arguments, call *ast.CallExpr) {
	pkg, pos := index.PackageOf(fn), call.Pos()
	name := "calls " + fn.Name()
	if named, ok := receiverOf(fn).(*types.Named); ok {
		name = "calls " + named.Obj().Name() + "." + fn.Name()
	} else if fn.Pkg() != nil {
		name = "calls " + fn.Pkg().Name() + "." + fn.Name()
	}
	counts := pkg == "sync/atomic" && strings.HasPrefix(fn.Name(), "Add")
	switch {
	case fn.FullName() == "reflect.TypeOf", IsCalculation(fn), w.formatsPlainValues(fn, call):
	case index.IsNamed(receiverOf(fn), load.Ebitengine, "GeoM"), index.IsNamed(receiverOf(fn), load.Ebitengine, "ColorScale"):
		// These are plain matrices. A method without results is one that changes its receiver.
		w.touchArgument(fn.Signature().Recv().Type(), args, receiverArgument, Read, pos)
		if fn.Signature().Results().Len() == 0 {
			w.touchArgument(fn.Signature().Recv().Type(), args, receiverArgument, Write, pos)
		}
		if fn.Name() == "ScaleWithColor" {
			w.touchArguments(fn, args, call)
		}
	case IsGetter(fn):
		w.set.add(Place{Base: Settings}, Read, pos)
	case pkg == "container/list":
		w.set.add(Place{Base: Links}, listMode(fn), pos)
	case slices.Contains(unbounded, pkg), slices.Contains(synchronising, pkg) && !w.inLibrary && !counts, slices.Contains([]string{"time.Sleep", "runtime.Gosched", "runtime.Goexit", "os.Exit"}, fn.FullName()),
		w.Own(fn.Pkg()) != nil, w.isLibrary(fn.Pkg()) && !index.IsAbstract(fn):
		w.set.giveUp(pos, name)
	case load.IsMolt(pkg) && pkg != load.Bridge+"/render":
		if pkg == load.Bridge && trackingCall.MatchString(fn.Name()) {
			w.set.order(pos, name)
			w.readTracked(fn, args, call)
			w.copyMirrors(fn, call)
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
		w.touchKept(fn.Pkg(), pos)
	}
}

// receiverOf returns the type that fn is a method of, which is invalid for a plain function.
func receiverOf(fn *types.Func) types.Type {
	if recv := fn.Signature().Recv(); recv != nil {
		return types.Unalias(index.Deref(recv.Type()))
	}
	return types.Typ[types.Invalid]
}

// formatsPlainValues reports whether the call is fmt.Sprintf or the like, of numbers and strings only.
func (w *walker) formatsPlainValues(fn *types.Func, call *ast.CallExpr) bool {
	return index.PackageOf(fn) == "fmt" && strings.HasPrefix(fn.Name(), "Sprint") && len(call.Args) > 0 &&
		!slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
			return isNamed(w.TypeOf(arg)) || !index.HasInfo(w.TypeOf(arg), types.IsConstType)
		})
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
