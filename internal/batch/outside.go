package batch

import (
	"go/ast"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/syntax"
)

// This file holds what is known of the packages whose source is not read: the standard library,
// Ebitengine and molt. Whatever it does not list is hidden.

// computing are the packages that use no Ebitengine image, and run only what a call hands them.
var computing = []string{
	"bytes", "cmp", "container/heap", "container/list", "container/ring", "errors", "fmt", "image", "image/color", "image/draw",
	"log", "maps", "math", "math/big", "math/bits", "math/cmplx", "math/rand", "math/rand/v2", "path",
	"slices", "sort", "strconv", "strings", "time", "unicode", "unicode/utf8", "golang.org/x/image/math/fixed", "golang.org/x/image/vector",
}

const fonts = "golang.org/x/image/font"

// outsideEffect returns the effect of a function without source, apart from its callbacks'.
func outsideEffect(function *types.Func) effect {
	path, name := syntax.PathOf(function), function.Name()
	var receiver types.Type = types.Typ[types.Invalid]
	if recv := function.Signature().Recv(); recv != nil {
		receiver = syntax.Deref(recv.Type())
	}
	switch {
	case path == "" || isAmong(path, computing...):
		return 0
	case name == "Error" && function.Signature().Params().Len() == 0 && !isAbstract(function): // it describes an error
		return 0
	case strings.HasPrefix(path, fonts) && !syntax.IsNamed(receiver, fonts, "Drawer"):
		return 0
	case isAmong(path, "sync", "sync/atomic") && !syntax.IsNamed(receiver, "sync", "Pool") && !strings.HasPrefix(name, "Once"):
		return waits
	case load.IsEngine(path):
		return engineEffect(function)
	case isTextPackage(path) && name == newFace:
		return 0
	case isBatch(receiver) || isTextPackage(path):
		return touches | paints | usesBatch
	case isAmong(path, load.ECS, load.ECS+"/transform", load.Bridge) && !runsSystems(name) && !syntax.IsNamed(receiver, load.Bridge, "Bridge"):
		return 0
	}
	return hidden
}

// isClock reports whether a function without a body is linked to the runtime's clock, as in some caches.
func (p *program) isClock(decl *ast.FuncDecl) bool {
	text, _ := os.ReadFile(p.Filename(decl.Pos())) // libraries are parsed without their comments
	return regexp.MustCompile(`(?m)^//go:linkname ` + decl.Name.Name + ` runtime\.nanotime\b`).Match(text)
}

func isBatch(t types.Type) bool {
	return syntax.IsNamed(t, Render, "Batch") || syntax.IsNamed(t, shapesPackage, "Batch")
}

// runsSystems reports whether a function of molt's by that name may run the game's systems or objects.
func runsSystems(name string) bool {
	return slices.ContainsFunc([]string{"Run", "Begin", "Turn", "Start", "Stop", "Join", "Of", "Send"}, func(verb string) bool {
		return strings.HasPrefix(name, verb)
	})
}

// isGameLoop reports whether function is RunGame, which runs the frames on one goroutine.
func isGameLoop(function *types.Func) bool {
	return load.IsEngine(syntax.PathOf(function)) && (strings.HasPrefix(function.Name(), "RunGame") || function.Name() == "SetGame")
}

// runsCallbacksAtOnce reports whether a function calls its arguments before it returns, on the same goroutine.
func runsCallbacksAtOnce(function *types.Func) bool {
	switch path := syntax.PathOf(function); {
	case isAmong(path, computing...):
		return function.Name() != "AfterFunc"
	case path == "sync":
		return function.Name() == "Do"
	default:
		return load.IsEngine(path) && !strings.HasPrefix(path, load.Ebitengine+"/audio")
	}
}

func isPrinter(function *types.Func) bool { return isAmong(syntax.PathOf(function), "fmt", "log") }

func isMolt(function *types.Func) bool { return load.IsMolt(syntax.PathOf(function)) }

func isAmong(name string, names ...string) bool { return slices.Contains(names, name) }
