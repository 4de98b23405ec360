package finish

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/syntax"
)

// An alias is a parameter, a local or a function's result that is a copy of a container. It becomes a pointer to it,
// which comes to the same as long as the container is not changed by another name meanwhile.
type alias struct {
	// during is the code in which that must not happen.
	during  ast.Node
	holders []*types.Var
	// transforms is set on the parameter of a function that every caller uses as c = f(c).
	transforms bool
	// isPointer is set on a parameter that is given the container's address, and so is no copy.
	isPointer bool
}

var noScope effects.Scope

func (p *Plan) isAlias(e ast.Expr) bool { return p.aliasOf(e) != nil }

func (p *Plan) aliasOf(e ast.Expr) *alias {
	switch e := e.(type) {
	case *ast.CallExpr:
		return p.aliases[p.Callee(e)]
	case *ast.StarExpr:
		return p.aliasOf(ast.Unparen(e.X))
	}
	return p.aliases[p.Var(e)]
}

// isPointer reports whether e is the address of a container.
func (p *Plan) isPointer(e ast.Expr) bool {
	return p.isAlias(e) && p.aliasOf(e).isPointer && !syntax.Has[*ast.StarExpr](e)
}

// adopt makes obj an alias of the containers that e may be, and reports whether it was none before.
func (p *Plan) adopt(obj types.Object, e ast.Expr, during ast.Node, transforms bool) (isNew bool) {
	if isNew = p.aliases[obj] == nil; isNew {
		p.aliases[obj] = &alias{during: during, transforms: transforms, isPointer: syntax.Is[*types.Pointer](obj.Type())}
		p.aliasOrder = append(p.aliasOrder, obj)
	}
	if !p.isAlias(e) && !p.aliases[obj].isPointer {
		p.replace(e, func(buf *edit.Buffer) string { return "&" + buf.Node(e) })
	}
	for _, holder := range p.containers[e] {
		if a := p.aliases[obj]; !slices.Contains(a.holders, holder) {
			a.holders = append(a.holders, holder)
			p.follow(obj, holder)
		}
	}
	return isNew
}

// named plans a local that is set to a container.
func (p *Plan) named(left, e ast.Expr) bool {
	v := p.Var(left)
	if v == nil || p.Changes(v, nil) != nil {
		return false
	}
	var during ast.Node = syntax.Around[*ast.BlockStmt](p.Index, left)
	if fn := p.FuncAround(left); slices.ContainsFunc(p.Mentions(v), func(id *ast.Ident) bool { return p.FuncAround(id) != fn }) {
		during = fn // a closure may take it out of its block
	}
	p.adopt(v, e, during, false)
	return true
}

// canRetype reports whether every call of a function is one that can be edited.
func (p *Plan) canRetype(fn *types.Func) bool {
	decl := p.Decl(fn)
	if decl == nil || slices.Contains(p.plain, fn) || !p.Editable(decl.Pos()) || syntax.IsGeneric(fn) || p.MentionedElsewhere(fn).IsValid() {
		return false
	}
	isPlainCall := func(call *ast.CallExpr) bool {
		return call != nil && (len(call.Args) != 1 || !syntax.Is[*types.Tuple](p.TypeOf(call.Args[0])))
	}
	return (decl.Recv == nil || !p.MayImplement(fn)) && !slices.ContainsFunc(p.Mentions(fn), func(id *ast.Ident) bool { return !isPlainCall(p.CallAt(id)) })
}

// passed plans a container that is an argument of one of the game's functions.
func (p *Plan) passed(call *ast.CallExpr, e ast.Expr) bool {
	at := slices.IndexFunc(p.Arguments(call), func(argument ast.Expr) bool { return withoutAddress(argument) == e })
	if at < 0 || !p.canPass(call, e, at) {
		return false
	}
	fn := p.Callee(call)
	param := syntax.Parameters(fn)[at]
	if param.Kind() == types.RecvVar || !types.Identical(param.Type(), p.TypeOf(p.Arguments(call)[at])) {
		return false
	}
	field := p.Parent(p.Definition(param)).(*ast.Field)
	p.handled = append(p.handled, field.Type)
	if p.adopt(param, e, p.Decl(fn).Body, p.isTransformer(fn, at)) && field.Names[0] == p.Definition(param) {
		p.replace(field.Type, func(buf *edit.Buffer) string { return "*" + p.listType(buf, field, syntax.Deref(param.Type())) })
	}
	return true
}

// canPass reports whether a call's parameter can become a pointer to the container that it is given.
func (p *Plan) canPass(call *ast.CallExpr, e ast.Expr, at int) bool {
	switch p.Parent(call).(type) {
	case *ast.DeferStmt, *ast.GoStmt: // the copy is made now, and used later
		return false
	}
	fn := p.Callee(call)
	if fn == nil || !p.canRetype(fn) || fn.Signature().Variadic() && at == len(syntax.Parameters(fn))-1 || at >= len(syntax.Parameters(fn)) {
		return false
	}
	// A getter's copy is made before the later arguments are worked out.
	if _, isGetter := e.(*ast.CallExpr); isGetter && slices.ContainsFunc(p.Arguments(call)[at+1:], func(later ast.Expr) bool {
		_, changes := p.Of(noScope, later).Find(func(a effects.Access) bool { return a.Write && p.Covers(a.Place, p.containers[e][0]) })
		return changes
	}) {
		return false
	}
	param := syntax.Parameters(fn)[at]
	isRepointed := syntax.Is[*types.Pointer](param.Type()) && p.Changes(param, nil) != nil
	return p.Definition(param) != nil && !isArray(syntax.Deref(param.Type())) && !isRepointed
}

// isTransformer reports whether every call of a function is c = f(…, c, …), with c given once.
func (p *Plan) isTransformer(fn *types.Func, at int) bool {
	results := fn.Signature().Results()
	return results.Len() == 1 && results.At(0).Name() == "" && !slices.ContainsFunc(p.Mentions(fn), func(id *ast.Ident) bool {
		call := p.CallAt(id)
		left, right := syntax.Single(p.Parent(call))
		isTarget := func(argument ast.Expr) bool { return p.Same(left, argument) }
		return right != call || slices.IndexFunc(p.Arguments(call), isTarget) != at || slices.ContainsFunc(p.Arguments(call)[at+1:], isTarget)
	})
}

// transformed plans c = f(c), which becomes f(&c).
func (p *Plan) transformed(stmt *ast.AssignStmt, c ast.Expr) bool {
	call, ok := ast.Unparen(stmt.Rhs[0]).(*ast.CallExpr)
	if !ok || !p.canRetype(p.Callee(call)) {
		return false
	}
	at := slices.IndexFunc(p.Arguments(call), func(argument ast.Expr) bool { return p.Same(argument, c) })
	if at < 0 || !p.isTransformer(p.Callee(call), at) {
		return false
	}
	if decl := p.Decl(p.Callee(call)); !p.isHandled(decl.Type.Results) {
		p.handled = append(p.handled, decl.Type.Results)
		p.replace(decl.Type.Results, func(*edit.Buffer) string { return "" })
	}
	if p.checkOwnerStays(c, call, stmt.Pos()); p.Recovers(call).IsValid() {
		p.block(stmt.Pos(), "give it a pointer to the slice", "a panic in %s may be recovered from, and what it has added or removed is then lost", p.Callee(call).Name())
	}
	p.transformers = append(p.transformers, p.Decl(p.Callee(call)))
	p.replace(stmt, func(buf *edit.Buffer) string { return buf.Node(call) })
	return true
}

// returned plans a container that a function returns: its own parameter, or a holder that it gives out.
func (p *Plan) returned(ret *ast.ReturnStmt, e ast.Expr) bool {
	decl, ok := p.FuncAround(ret).(*ast.FuncDecl)
	if !ok || len(ret.Results) != 1 {
		return false
	}
	if a := p.aliases[p.Var(e)]; a != nil && a.transforms {
		p.endFunction(ret)
		return true
	}
	fn := p.Func(decl)
	if !p.canRetype(fn) || len(decl.Body.List) != 1 || p.isPointer(e) {
		return false
	}
	result := decl.Type.Results.List[0].Type
	if p.handled = append(p.handled, result); p.adopt(fn, e, nil, false) {
		p.replace(result, func(buf *edit.Buffer) string { return "*" + p.listType(buf, result, p.TypeOf(e)) })
	}
	return true
}

// endFunction takes the result out of a transformer's return.
func (p *Plan) endFunction(ret ast.Stmt) {
	if p.returns = append(p.returns, ret); p.isLast(ret) {
		p.remove(ret)
	} else {
		p.replace(ret, func(*edit.Buffer) string { return "return" })
	}
}

func (p *Plan) isLast(ret ast.Stmt) bool {
	body := p.FuncAround(ret).(*ast.FuncDecl).Body.List
	return ret == body[len(body)-1]
}

// returning returns what takes the place of a transformer's return, given the statement for its result.
func (p *Plan) returning(ret ast.Stmt, change string) string {
	if p.isLast(ret) {
		return change
	}
	return change + "\nreturn"
}

// returnsChanged plans a transformer's return of something else than its parameter e, as in return append(e, x).
func (p *Plan) returnsChanged(e ast.Expr) bool {
	ret, ok := syntax.Around[ast.Stmt](p.Index, e).(*ast.ReturnStmt)
	if a := p.aliasOf(e); !ok || a == nil || !a.transforms || p.FuncAround(ret) != syntax.Around[*ast.FuncDecl](p.Index, ret) || slices.Contains(p.returns, ast.Stmt(ret)) {
		return false
	}
	text, disturbs := p.change(ret, e, ast.Unparen(ret.Results[0]))
	if text == nil {
		return false
	}
	p.ops, p.returns = append(p.ops, op{stmt: ret, holders: p.containers[e], disturbs: disturbs}), append(p.returns, ret)
	p.replace(ret, func(buf *edit.Buffer) string { return p.returning(ret, text(buf)) })
	return true
}

func (p *Plan) checkAliases() {
	for _, obj := range p.aliasOrder {
		a := p.aliases[obj]
		if a.during == nil || a.isPointer {
			continue
		}
		life := p.lifeOf(obj.(*types.Var), a.during)
		all := p.Of(effects.Scope{Private: a.during}, life...)
		if access, found := all.Find(func(access effects.Access) bool {
			return (access.Write || a.transforms) && slices.ContainsFunc(a.holders, func(holder *types.Var) bool { return p.Covers(access.Place, holder) })
		}); found && !p.isOwnPlumbing(access.Pos) {
			p.block(access.Pos, "use "+a.holders[0].Name()+" itself throughout", "this uses %s while %s is a copy of it, and only one of them would change", a.holders[0].Name(), obj.Name())
		}
		mayRun := p.mayRunIn(life)
		for _, o := range p.ops {
			if !a.transforms && !o.replaces && !o.inMap && overlap(o.holders, a.holders) && mayRun(o.stmt) && !p.isBlockedAt(o.stmt.Pos()) {
				p.block(o.stmt.Pos(), "use "+a.holders[0].Name()+" itself throughout", "this changes %s while %s is a copy of it", a.holders[0].Name(), obj.Name())
			}
		}
	}
	for _, decl := range p.transformers {
		for _, ret := range p.Jumps(decl.Body) {
			if _, ok := ret.(*ast.ReturnStmt); ok && !slices.Contains(p.returns, ret) && !p.isBlockedAt(ret.Pos()) {
				p.block(ret.Pos(), "change the slice that it is given, and return that", "%s returns another slice than the one that it is given", decl.Name.Name)
			}
		}
	}
}

func (p *Plan) mayRunIn(code []ast.Node) func(ast.Node) bool {
	var tests []func(ast.Node) bool
	for _, node := range code {
		tests = append(tests, p.MayRun(node))
	}
	return func(node ast.Node) bool {
		return slices.ContainsFunc(tests, func(mayRun func(ast.Node) bool) bool { return mayRun(node) })
	}
}

// givenOthers returns a function that has been planned to take containers, and that some call gives another slice, or nil.
func (p *Plan) givenOthers() *types.Func {
	for _, obj := range p.aliasOrder {
		param, ok := obj.(*types.Var)
		if !ok || param.Kind() == types.LocalVar {
			continue
		}
		fn := p.Func(syntax.Around[*ast.FuncDecl](p.Index, p.Definition(param)))
		for _, name := range p.Parent(p.Definition(param)).(*ast.Field).Names {
			for _, id := range p.Mentions(fn) {
				if p.containers[withoutAddress(p.Arguments(p.CallAt(id))[slices.Index(syntax.Parameters(fn), p.Var(name))])] == nil {
					return fn
				}
			}
		}
	}
	return nil
}
