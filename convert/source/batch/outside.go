package batch

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/molt/molt/convert/source/load"
)

// This file holds what is known of the packages whose source is not read: the standard library,
// Ebitengine and molt. Whatever it does not list is hidden.

// computing are the packages that use no Ebitengine image, and run only what a call hands them.
var computing = []string{
	"bytes", "cmp", "container/heap", "container/list", "container/ring", "errors", "fmt", "image", "image/color",
	"log", "maps", "math", "math/big", "math/bits", "math/cmplx", "math/rand", "math/rand/v2", "path",
	"slices", "sort", "strconv", "strings", "time", "unicode", "unicode/utf8", "golang.org/x/image/math/fixed",
}

const fonts = "golang.org/x/image/font"

// outsideEffect returns the effect of a function without source, apart from its callbacks'.
func outsideEffect(function *types.Func) effect {
	path, name := pathOf(function), function.Name()
	var receiver types.Type
	if recv := function.Signature().Recv(); recv != nil {
		receiver = pointee(recv.Type())
	}
	switch {
	case path == "" || isAmong(path, computing...):
		return 0
	case strings.HasPrefix(path, fonts) && !isNamed(receiver, fonts, "Drawer"):
		return 0
	case isAmong(path, "sync", "sync/atomic") && !isNamed(receiver, "sync", "Pool") && !strings.HasPrefix(name, "Once"):
		return waits
	case isNamed(receiver, load.Ebitengine, "Image") && isAmong(name, "Bounds", "Size", "SubImage", "ColorModel"):
		return 0
	case isGameLoop(function):
		return hidden
	case load.IsEngine(path) && path != load.Ebitengine+"/mobile":
		if reaches(function.Signature(), isPicture, deep) || reaches(receiver, isPicture, deep) {
			return touches
		}
		return 0
	case isNamed(receiver, Render, "Batch"):
		return touches
	case isAmong(path, load.ECS, load.ECS+"/transform", load.Bridge) && !runsSystems(name) && !isNamed(receiver, load.Bridge, "Bridge"):
		return 0
	}
	return hidden
}

func isPicture(t types.Type) bool {
	return isNamed(t, load.Ebitengine, "Image") || isNamed(t, "image", "Image")
}

// runsSystems reports whether a function of molt's by that name may run the game's systems or objects.
func runsSystems(name string) bool {
	return slices.ContainsFunc([]string{"Run", "Start", "Stop", "Join", "Of", "Send"}, func(verb string) bool {
		return strings.HasPrefix(name, verb)
	})
}

// isGameLoop reports whether function is RunGame, which runs the frames on one goroutine.
func isGameLoop(function *types.Func) bool {
	return load.IsEngine(pathOf(function)) && (strings.HasPrefix(function.Name(), "RunGame") || function.Name() == "SetGame")
}

func runsCallbacksAtOnce(function *types.Func) bool {
	path := pathOf(function)
	return isAmong(path, computing...) && function.Name() != "AfterFunc" || path == "sync" && function.Name() == "Do" ||
		load.IsEngine(path) && !strings.HasPrefix(path, load.Ebitengine+"/audio")
}

func isPrinter(function *types.Func) bool { return isAmong(pathOf(function), "fmt", "log") }

func isMolt(function *types.Func) bool { return load.IsMolt(pathOf(function)) }

// isOpaque reports whether a function value that function returns may do anything.
func isOpaque(prog *load.Program, function *types.Func) bool {
	return !hasSource(prog, function) && outsideEffect(function) != 0
}

func hasSource(prog *load.Program, function *types.Func) bool {
	declares := func(pkg *packages.Package) bool { return pkg.Types == function.Pkg() }
	return slices.ContainsFunc(prog.Packages, declares) || slices.ContainsFunc(prog.Libraries, declares)
}

// pathOf returns the import path of function's package, which is empty for error's method.
func pathOf(function *types.Func) string {
	if function.Pkg() == nil {
		return ""
	}
	return function.Pkg().Path()
}

func isAmong(name string, names ...string) bool { return slices.Contains(names, name) }
