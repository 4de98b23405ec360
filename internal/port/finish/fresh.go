package finish

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/syntax"
)

// isNewValue reports whether a struct is made where e is, or by the function that it calls, and goes nowhere else.
func (p *Plan) isNewValue(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.CompositeLit:
		return true
	case *ast.StarExpr:
		return p.isNewObject(e.X)
	case *ast.CallExpr:
		return p.returnsOnly(e, p.isNewValue)
	case *ast.Ident:
		v := p.Var(e)
		return syntax.IsLocal(v) && p.isHome(v) && p.Mentions(v)[len(p.Mentions(v))-1] == e && p.LoopAround(e) == p.LoopAround(p.Definition(v))
	}
	return false
}

// isNewObject is isNewValue for a pointer, which is then not nil either.
func (p *Plan) isNewObject(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return e.Op == token.AND && types.Identical(p.TypeOf(e.X), p.t) && !syntax.Has[*ast.StarExpr](e.X) && p.isNewValue(e.X)
	case *ast.CallExpr:
		return types.Identical(p.TypeOf(e), types.NewPointer(p.t)) && (p.Builtin(e, "new") != nil && p.Types[e.Args[0]].IsType() || p.returnsOnly(e, p.isNewObject))
	case *ast.Ident:
		v := p.Var(e)
		if !syntax.IsLocal(v) || p.Initial(v) == nil || p.Changes(v, nil) != nil || p.Outlives(v) || !p.runsOnceFor(e, v) {
			return false
		}
		mentions := p.Mentions(v)
		return mentions[len(mentions)-1] == e && p.isNewObject(p.Initial(v)) && !slices.ContainsFunc(mentions[:len(mentions)-1], func(id *ast.Ident) bool {
			sel, ok := p.Parent(id).(*ast.SelectorExpr)
			return !ok || p.Var(sel) == nil && !p.keepsReceiver(sel) || p.givesOutPointer(sel) || p.isBeside(id, e)
		})
	}
	return false
}

// runsOnceFor reports whether a mention of a local runs at most once each time that its declaration does.
func (p *Plan) runsOnceFor(mention *ast.Ident, v *types.Var) bool {
	if p.FuncAround(mention) == nil {
		return false
	}
	loop := p.LoopAround(mention)
	jumpsBack := slices.ContainsFunc(slices.Collect(syntax.All[*ast.BranchStmt](p.FuncAround(mention))), func(jump *ast.BranchStmt) bool { return jump.Tok == token.GOTO })
	return loop == p.LoopAround(p.Definition(v)) && !jumpsBack && (syntax.LoopBody(loop) == nil || syntax.Within(syntax.LoopBody(loop), v.Pos()))
}

// isBeside reports whether an earlier mention of a variable is in the statement of its last, and so may be read after that.
func (p *Plan) isBeside(earlier, last *ast.Ident) bool {
	return syntax.Around[ast.Stmt](p.Index, earlier) == syntax.Around[ast.Stmt](p.Index, last)
}

// givesOutPointer reports whether the use of a field or a method may leave its function with a pointer into the struct.
func (p *Plan) givesOutPointer(sel *ast.SelectorExpr) bool {
	if p.Var(sel) != nil && p.UseOf(sel) != syntax.Addressed {
		return false
	}
	call, isCalled := p.Parent(sel).(*ast.CallExpr)
	if outer, ok := p.Parent(sel).(*ast.SelectorExpr); ok {
		return p.givesOutPointer(outer)
	}
	return !isCalled || call.Fun != sel || !syntax.IsPlain(p.TypeOf(call))
}

// keepsReceiver reports whether a selector is a call of a method that only selects from its receiver.
func (p *Plan) keepsReceiver(sel *ast.SelectorExpr) bool {
	call := p.CallAt(sel.Sel)
	if call == nil || p.Decl(p.Callee(call)) == nil {
		return false
	}
	return !slices.ContainsFunc(p.Mentions(p.Callee(call).Signature().Recv()), func(id *ast.Ident) bool {
		inner, ok := p.Parent(id).(*ast.SelectorExpr)
		return !ok || p.Var(inner) == nil
	})
}

// returnsOnly reports whether a call is of a function of the game, all of whose results pass a test.
func (p *Plan) returnsOnly(call *ast.CallExpr, test func(ast.Expr) bool) bool {
	decl := p.Decl(p.Callee(call))
	if decl == nil || p.asking[decl] {
		return false
	}
	p.asking[decl] = true
	defer delete(p.asking, decl)
	return !slices.ContainsFunc(p.Jumps(decl.Body), func(jump ast.Stmt) bool {
		ret, ok := jump.(*ast.ReturnStmt)
		return ok && (len(ret.Results) != 1 || !test(ret.Results[0]))
	})
}

// isHome reports whether a variable starts as a new struct, and is used whole only at its last mention.
func (p *Plan) isHome(v *types.Var) bool {
	mentions := p.Mentions(v)
	if len(mentions) == 0 || !p.startsNew(v) {
		return false
	}
	earlier, last := mentions[:len(mentions)-1], mentions[len(mentions)-1]
	if !p.Outlives(v) {
		return !p.IsCopiedWhileInUse(last) && !slices.ContainsFunc(earlier, func(id *ast.Ident) bool { return !p.StaysPut(id) || p.isBeside(id, last) && p.isGiven(last) })
	}
	// Only its last mention may give out a pointer.
	_, isAddressed := p.Parent(last).(*ast.UnaryExpr)
	return isAddressed && !slices.ContainsFunc(mentions, func(id *ast.Ident) bool {
		_, isSelected := p.Parent(id).(*ast.SelectorExpr)
		return p.FuncAround(id) != p.FuncAround(p.Definition(v)) || id != last && (!isSelected || p.UseOf(id) == syntax.Addressed)
	})
}

// isGiven reports whether a value is an argument of one of the game's functions, which may change it.
func (p *Plan) isGiven(e ast.Expr) bool {
	call, ok := p.Parent(e).(*ast.CallExpr)
	return ok && p.Callee(call) != nil
}

// startsNew reports whether a variable starts as a new struct. For a parameter, each caller has to give one.
func (p *Plan) startsNew(v *types.Var) bool {
	decl, isDeclared := p.FuncAround(p.Definition(v)).(*ast.FuncDecl)
	if v.Kind() != types.ParamVar || !isDeclared {
		return p.StartsAsZero(v) || p.Initial(v) != nil && p.isNewValue(p.Initial(v))
	}
	fn := p.Func(decl)
	at := slices.Index(syntax.Parameters(fn), v)
	if at < 0 || v.Type() != types.Type(p.t) || p.asking[decl] || !p.canRetype(fn) {
		return false
	}
	p.asking[decl] = true
	defer delete(p.asking, decl)
	return !slices.ContainsFunc(p.Mentions(fn), func(id *ast.Ident) bool { return !p.isNewValue(p.Arguments(p.CallAt(id))[at]) })
}
