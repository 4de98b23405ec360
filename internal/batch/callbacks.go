package batch

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/syntax"
)

// addCallbacks adds to c the functions and methods that it hands to a function without source.
func (g *graph) addCallbacks(c *call, callee *types.Func, expr *ast.CallExpr) {
	if isGameLoop(callee) {
		return
	}
	params := callee.Signature().Params()
	for i, arg := range expr.Args {
		if params.Len() == 0 {
			break
		}
		param := params.At(min(i, params.Len()-1)).Type()
		if rest, ok := param.(*types.Slice); ok && callee.Signature().Variadic() && i >= params.Len()-1 {
			param = rest.Elem()
		}
		if syntax.Is[*types.Signature](g.typeOf(arg)) {
			g.addValue(c, arg)
		} else if wanted, ok := param.Underlying().(*types.Interface); ok && !isMolt(callee) && !syntax.IsNamed(param, fonts, "Face") {
			g.addMethodsOf(c, g.typeOf(arg), wanted, isPrinter(callee))
		}
	}
	if syntax.PathOf(callee) == "log" { // the log may go to a console on the screen
		g.addMethodsNamed(c, "Write")
	}
	usesFace := strings.HasPrefix(engineName(callee), "text") || strings.HasPrefix(syntax.PathOf(callee), fonts)
	if usesFace { // a face may be, or wrap, one of the game's
		g.addMethodsNamed(c, "Glyph", "GlyphAdvance", "GlyphBounds", "Kern", "Metrics")
	}
	c.callsBack = true
	if len(c.callees) > 0 && !runsCallbacksAtOnce(callee) {
		g.concurrent = append(g.concurrent, c)
	}
}

// takesCode reports whether a function has a parameter through which it may call its caller's code.
func takesCode(function *types.Func) bool {
	return mentions(function.Signature().Params(), func(t types.Type) bool { return types.IsInterface(t) || syntax.Is[*types.Signature](t) })
}

func (g *graph) addMethodsOf(c *call, arg types.Type, wanted *types.Interface, printed bool) {
	if _, basic := arg.(*types.Basic); basic {
		return
	}
	for method := range wanted.Methods() {
		found, _, _ := types.LookupFieldOrMethod(arg, true, method.Pkg(), method.Name())
		if own, ok := found.(*types.Func); ok {
			g.addNamed(c, arg, own)
		}
	}
	if printed && wanted.Empty() {
		g.addMethodsNamed(c, "String", "Error", "Format", "GoString")
	}
}

// addMethodsNamed adds the game's methods of some names, whatever their types.
func (g *graph) addMethodsNamed(c *call, names ...string) {
	for _, f := range g.functions {
		if decl, ok := f.at.Node().(*ast.FuncDecl); ok && f.inGame && decl.Recv != nil && slices.Contains(names, decl.Name.Name) {
			c.add(f)
		}
	}
}
