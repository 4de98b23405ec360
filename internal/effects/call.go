package effects

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/molt/molt/internal/port/index"
)

// arguments holds what each pointer argument of a call points to, by position. The receiver is -1.
type arguments map[int]Place

const receiverArgument = -1

func (w *walker) call(call *ast.CallExpr) {
	fun := ast.Unparen(call.Fun)
	callee := w.Callee(call)
	sel, _ := fun.(*ast.SelectorExpr)
	selection := w.Selections[sel]
	switch {
	case w.Types[fun].IsType():
		w.read(call.Args[0])
		if index.Is[*types.Slice](w.TypeOf(call.Args[0])) && !index.Is[*types.Slice](w.TypeOf(fun)) {
			w.set.add(w.contents(call.Args[0]), Read, call.Pos())
		}
	case w.Types[fun].IsBuiltin():
		w.builtin(call)
	case callee == nil, selection != nil && selection.Kind() == types.MethodExpr:
		w.callValue(fun, call.Args, call.Pos())
	case selection == nil:
		w.invoke(callee, w.arguments(call.Args), call)
	case types.IsInterface(w.TypeOf(sel.X)):
		w.read(sel.X)
		w.dispatch(w.TypeOf(sel.X), callee, w.Dispatch, w.IsOwn(ast.Unparen(sel.X)), w.arguments(call.Args), call)
	default:
		args := w.arguments(call.Args)
		if !w.Skip(call) {
			path := selection.Index()
			args[receiverArgument] = w.receiver(w.object(sel.X), w.TypeOf(sel.X), path[:len(path)-1], callee, call.Pos())
			w.invoke(callee, args, call)
		}
	}
}

func (w *walker) arguments(list []ast.Expr) arguments {
	args := arguments{}
	for i, arg := range list {
		if index.Pointee(w.TypeOf(arg)) != nil {
			args[i] = w.pointee(arg)
		} else {
			w.read(arg)
		}
	}
	return args
}

// receiver goes from the object at p, selected as a t, through embedded fields to method's receiver.
// It reads a receiver that is passed by value, and returns the place of one passed by pointer.
func (w *walker) receiver(p Place, t types.Type, path []int, method *types.Func, pos token.Pos) Place {
	p, t = w.follow(p, index.Deref(t), path, pos)
	if elem := index.Pointee(t); elem != nil {
		w.set.add(p, Read, pos)
		p = w.behind(p, elem)
	}
	if index.Pointee(method.Signature().Recv().Type()) == nil {
		w.set.add(p, Read, pos)
		return Place{}
	}
	return p
}

// invoke adds the effects of calling fn. Only call's position and argument types are used.
func (w *walker) invoke(fn *types.Func, args arguments, call *ast.CallExpr) {
	switch body := w.FuncOf(fn); {
	case index.IsAbstract(fn):
		w.dispatch(fn.Signature().Recv().Type(), fn, w.Implementations, false, args, call)
	case body != nil:
		w.apply(body, args, call.Pos())
	default:
		w.foreign(fn, args, call)
	}
}

// apply adds a function's summary, as seen from a call with these arguments.
func (w *walker) apply(fn *index.Func, args arguments, pos token.Pos) {
	at := func(inner token.Pos) token.Pos {
		if w.Own(fn.Package.Types) == nil {
			return pos
		}
		return inner
	}
	summary := w.Summary(fn)
	// What does not depend on the arguments need be added only once.
	onlyPointees := !w.first(visit{summary: summary}) || w.summarising && w.set.Unknown != nil
	for _, e := range summary.Effects {
		p := e.Place
		if p.Base != Pointee && !p.Owned && onlyPointees {
			continue
		}
		if p.Owned {
			arg := args[position(fn.Signature, p.Var)]
			p.Owned, p.Var = arg.Path == "" && (arg.Base == Own || arg.Base == Pointee), arg.Var
			if !p.Owned {
				p.Var = nil
			}
		}
		if p.Base == Pointee {
			if arg, ok := args[position(fn.Signature, p.Var)]; ok {
				p = arg.then(p.Path)
			} else {
				p.Base, p.Var = Heap, nil
			}
		}
		w.set.add(p, e.Mode, at(e.Pos))
	}
	w.set.mergeCauses(summary, at)
}

// position returns the key of a parameter in arguments.
func position(sig *types.Signature, param *types.Var) int {
	for i := range sig.Params().Len() {
		if sig.Params().At(i) == param {
			return i
		}
	}
	if param == sig.Recv() {
		return receiverArgument
	}
	return receiverArgument - 1 // of a function around a literal
}

type finder func(iface types.Type, method *types.Func) []index.Implementation

// dispatch adds the effects of every method that a call on an interface may reach. If own is set,
// the interface holds the loop's element.
func (w *walker) dispatch(iface types.Type, method *types.Func, find finder, own bool, args arguments, call *ast.CallExpr) {
	if !w.first(visit{t: iface, method: method, call: call}) {
		return
	}
	for _, impl := range find(iface, method) {
		if own && index.Contains(w.Absent, impl.Type) {
			continue
		}
		var object Place
		if elem := index.Pointee(impl.Type); elem != nil {
			object = w.heap(elem)
			if own && types.Identical(elem, w.Element) {
				if w.Skip(call) {
					continue
				}
				object = w.OwnPlace(w.Scope)
			}
		}
		args[receiverArgument] = w.receiver(object, impl.Type, impl.Path, impl.Method, call.Pos())
		w.invoke(impl.Method, args, call)
	}
	delete(args, receiverArgument)
	for _, foreign := range w.ForeignImplementations(iface, method) {
		w.foreign(foreign, args, call)
	}
	if w.Own(method.Pkg()) == nil {
		// Types that the game cannot name may implement somebody else's interface.
		w.foreign(method, args, call)
	}
	w.checkOtherPlatforms(method, call.Pos())
}

// callValue adds the effects of calling whatever the function value fun may be.
func (w *walker) callValue(fun ast.Expr, list []ast.Expr, pos token.Pos) {
	w.read(fun)
	w.readAll(list)
	if !w.callAny(fun, pos) {
		w.set.order(pos, "calls a function value")
		if w.TypeOf(fun) == types.Typ[types.Invalid] {
			w.set.giveUp(pos, "calls C")
		}
	}
}

// callAny adds the effects of each function that fun may be, and reports whether it is known which.
func (w *walker) callAny(fun ast.Expr, pos token.Pos) (exact bool) {
	values, exact := w.Values(fun)
	w.callEach(values, pos)
	if !exact {
		for _, maker := range w.Makers(fun) {
			if w.first(visit{call: maker}) {
				w.foreign(w.Callee(maker), nil, maker)
			}
		}
	}
	return exact
}

func (w *walker) callEach(values []index.FuncValue, pos token.Pos) {
	for _, v := range values {
		if v.Literal != nil {
			w.apply(v.Literal, nil, pos)
		} else if v.Object != nil {
			w.callUnseen(v.Object, w.Receiver(v.Expr), pos)
		}
	}
}

// callUnseen adds the effects of a call of fn whose receiver, a recv, and arguments could be anything.
func (w *walker) callUnseen(fn *types.Func, recv types.Type, pos token.Pos) {
	if !w.first(visit{t: recv, method: fn}) {
		return
	}
	if elem := index.Pointee(recv); elem != nil && fn.Signature().Recv() != nil {
		if _, path, _ := types.LookupFieldOrMethod(recv, true, fn.Pkg(), fn.Name()); len(path) > 0 {
			w.receiver(w.heap(elem), recv, path[:len(path)-1], fn, pos)
		}
	}
	w.invoke(fn, arguments{}, &ast.CallExpr{Fun: &ast.Ident{NamePos: pos}})
}

// checkOtherPlatforms gives up on a function that another platform's file declares differently.
func (w *walker) checkOtherPlatforms(fn *types.Func, pos token.Pos) {
	if u := w.OtherBuild(fn); u != nil {
		w.set.giveUp(pos, "calls "+fn.Name()+", which "+w.Position(u.Syntax.Package).File+" declares for another build")
	}
}

func (w *walker) builtin(call *ast.CallExpr) {
	id, ok := ast.Unparen(call.Fun).(*ast.Ident)
	if !ok {
		w.set.giveUp(call.Pos(), "uses package unsafe")
		return
	}
	if id.Name == "append" {
		w.appendTo(call, Write)
		return
	}
	w.readAll(call.Args)
	switch id.Name {
	case "len", "cap":
		switch w.TypeOf(call.Args[0]).Underlying().(type) {
		case *types.Map, *types.Interface:
			w.set.add(w.contents(call.Args[0]), Read, call.Pos())
		case *types.Chan:
			w.set.giveUp(call.Pos(), "uses a channel")
		}
	case "copy":
		w.set.add(w.contents(call.Args[len(call.Args)-1]), Read, call.Pos())
		fallthrough
	case "delete", "clear":
		w.set.add(w.contents(call.Args[0]), Write, call.Pos())
	case "close":
		w.set.giveUp(call.Pos(), "uses a channel")
	case "print", "println", "panic", "recover":
		w.set.order(call.Pos(), "calls "+id.Name)
	}
}

func (w *walker) appendTo(call *ast.CallExpr, mode Mode) {
	w.readAll(call.Args)
	if call.Ellipsis.IsValid() {
		w.set.add(w.contents(call.Args[1]), Read, call.Pos())
	}
	p := w.contents(call.Args[0])
	w.set.add(p, mode, call.Pos())
	if index.Is[*types.Struct](elementOf(w.TypeOf(call.Args[0]))) {
		w.set.add(p, Read, call.Pos()) // growing copies the elements
	}
}

func elementOf(t types.Type) types.Type {
	if slice, ok := t.Underlying().(*types.Slice); ok {
		return slice.Elem()
	}
	return t
}
