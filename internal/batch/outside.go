package batch

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/index"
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
	path, name := index.PackageOf(function), function.Name()
	var receiver types.Type = types.Typ[types.Invalid]
	if recv := function.Signature().Recv(); recv != nil {
		receiver = index.Deref(recv.Type())
	}
	switch {
	case path == "" || isAmong(path, computing...):
		return 0
	case strings.HasPrefix(path, fonts) && !index.IsNamed(receiver, fonts, "Drawer"):
		return 0
	case isAmong(path, "sync", "sync/atomic") && !index.IsNamed(receiver, "sync", "Pool") && !strings.HasPrefix(name, "Once"):
		return waits
	case load.IsEngine(path):
		return engineEffect(function)
	case isBatch(receiver):
		return touches | paints | usesBatch
	case isAmong(path, load.ECS, load.ECS+"/transform", load.Bridge) && !runsSystems(name) && !index.IsNamed(receiver, load.Bridge, "Bridge"):
		return 0
	}
	return hidden
}

func isBatch(t types.Type) bool {
	return index.IsNamed(t, Render, "Batch") || index.IsNamed(t, Shapes, "Batch")
}

func isImagePointer(t types.Type) bool {
	pointer, ok := types.Unalias(t).(*types.Pointer)
	return ok && index.IsNamed(pointer.Elem(), load.Ebitengine, "Image")
}

// runsSystems reports whether a function of molt's by that name may run the game's systems or objects.
func runsSystems(name string) bool {
	return slices.ContainsFunc([]string{"Run", "Start", "Stop", "Join", "Of", "Send"}, func(verb string) bool {
		return strings.HasPrefix(name, verb)
	})
}

// isGameLoop reports whether function is RunGame, which runs the frames on one goroutine.
func isGameLoop(function *types.Func) bool {
	return load.IsEngine(index.PackageOf(function)) && (strings.HasPrefix(function.Name(), "RunGame") || function.Name() == "SetGame")
}

func runsCallbacksAtOnce(function *types.Func) bool {
	path := index.PackageOf(function)
	return isAmong(path, computing...) && function.Name() != "AfterFunc" || path == "sync" && function.Name() == "Do" ||
		load.IsEngine(path) && !strings.HasPrefix(path, load.Ebitengine+"/audio")
}

func isPrinter(function *types.Func) bool { return isAmong(index.PackageOf(function), "fmt", "log") }

func isMolt(function *types.Func) bool { return load.IsMolt(index.PackageOf(function)) }

func (g *graph) hasSource(function *types.Func) bool {
	return g.Own(function.Pkg()) != nil || slices.ContainsFunc(g.Libraries, func(pkg *packages.Package) bool { return pkg.Types == function.Pkg() })
}

func isAmong(name string, names ...string) bool { return slices.Contains(names, name) }
