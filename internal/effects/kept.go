package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/index"
)

// The standard library's functions that hold on to an argument have names like these: bytes.NewBuffer,
// log.SetOutput, flag.IntVar.
var keeping = regexp.MustCompile(`^(New|Set|Reset|Once|Register|Handle|With|Multi|Tee|Limit|Split$|Buffer$|Func|BoolFunc)|Var$`)

// handed is an argument or a result that a package may have kept, and the type that it has there.
type handed struct {
	arg   ast.Expr
	param types.Type
}

// touchKept adds what a call into pkg may do with the things that earlier calls gave it.
func (w *walker) touchKept(pkg *types.Package, pos token.Pos) {
	if w.kept == nil {
		w.findKept()
	}
	for _, h := range w.kept[pkg] {
		t := w.TypeOf(h.arg)
		if index.Is[*types.Signature](t) {
			w.callAny(h.arg, pos)
			continue
		}
		w.touch(t, Write, pos)
		if types.IsInterface(h.param) {
			w.callMethods(t, h.param, pos)
		}
	}
}

func (a *Analysis) findKept() {
	a.kept = map[*types.Package][]handed{}
	for _, pkg := range a.Packages {
		for _, file := range pkg.Syntax {
			for node := range ast.Preorder(file) {
				if call, ok := node.(*ast.CallExpr); ok && !a.InTest(call.Pos()) {
					a.noteKept(call)
				}
			}
		}
	}
}

func (a *Analysis) noteKept(call *ast.CallExpr) {
	fn := a.Callee(call)
	if fn == nil || fn.Pkg() == nil || a.Own(fn.Pkg()) != nil || a.FuncOf(fn) != nil {
		return
	}
	if path := fn.Pkg().Path(); load.IsEngine(path) || load.IsMolt(path) || slices.Contains(unbounded, path) {
		return
	}
	if index.Mentions(a.TypeOf(call), pointsToData) { // as from Buffer.Bytes or flag.Float64
		a.kept[fn.Pkg()] = append(a.kept[fn.Pkg()], handed{call, a.TypeOf(call)})
	}
	params := fn.Signature().Params()
	// An interface that it returns may wrap an argument, as that of sort.Reverse does.
	wraps := types.IsInterface(a.TypeOf(call)) && a.TypeOf(call) != types.Universe.Lookup("error").Type()
	for i, arg := range call.Args {
		if (wraps || keeping.MatchString(fn.Name())) && !index.IsPlain(a.TypeOf(arg)) {
			a.kept[fn.Pkg()] = append(a.kept[fn.Pkg()], handed{arg, elementOf(params.At(min(i, params.Len()-1)).Type())})
		}
	}
}

func pointsToData(t types.Type) bool {
	return (index.Is[*types.Pointer](t) || index.Is[*types.Slice](t)) && index.IsPlain(index.Deref(elementOf(t)))
}
