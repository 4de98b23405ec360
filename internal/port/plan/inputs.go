package plan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/layout"
)

// Beyond these, passing values in place of a pointer makes a signature worse.
const (
	largestInput = 64 // bytes
	mostInputs   = 6
)

// Input is an outside value that a pure function takes.
type Input struct {
	Name string
	Type types.Type
	// Var is the parameter or local that it comes from, and Path the fields to select from that: ".X".
	Var  *types.Var
	Path string
	// Global is set instead for a package variable or an engine getter, which the function's own file evaluates.
	Global ast.Expr
	// Uses are the expressions that Name replaces. There are none if Var is passed as it is.
	Uses    []ast.Expr
	Product *Product
}

type span struct{ start, end token.Pos }

func spanOf(node ast.Node) span         { return span{node.Pos(), node.End()} }
func (s span) holds(pos token.Pos) bool { return s.start <= pos && pos < s.end }

// findInputs sets what f takes from outside scope. With globals set, it passes package variables
// in. With narrow set, it passes the fields that are read through a pointer in place of the pointer.
func (t *tree) findInputs(f *Function, scope span, globals, narrow bool) {
	u := f.Unit
	narrow = narrow && !t.writesThroughPointer()
	var locals []*types.Var
	uses := map[*types.Var][]ast.Expr{}
	var outer []*Input
	for _, root := range u.Syntax(Pure) {
		ast.Inspect(root, func(node ast.Node) bool {
			e, ok := node.(ast.Expr)
			if !ok || u.Scope.IsOwn(e) {
				return !ok
			}
			if call, ok := e.(*ast.CallExpr); ok && globals && t.isGetter(call) {
				outer = t.addInput(outer, &Input{Name: t.Callee(call).Name(), Type: t.TypeOf(call), Global: call}, call)
			}
			id, _ := e.(*ast.Ident)
			if c, ok := t.Uses[id].(*types.Const); ok && c.Parent() != nil && c.Pkg() != nil && c.Parent() != c.Pkg().Scope() && !scope.holds(c.Pos()) {
				if spec := t.ConstantSpec(c); !slices.Contains(f.Constants, spec) {
					f.Constants = append(f.Constants, spec)
				}
			}
			switch v := t.Var(e); {
			case v == nil || scope.holds(v.Pos()):
				return true
			case !index.IsGlobal(v):
				if uses[v] = append(uses[v], ast.Unparen(e)); len(uses[v]) == 1 {
					locals = append(locals, v)
				}
			case globals:
				if part := t.valueAt(ast.Unparen(e), false, t.packageOf(u), t.packageOf(u)); part != nil {
					outer = t.addInput(outer, &Input{Name: lastName(part), Type: t.TypeOf(part), Global: part}, part)
				}
			}
			return false
		})
	}
	if u.Method != nil {
		slices.SortFunc(locals, func(a, b *types.Var) int { return int(a.Pos() - b.Pos()) })
	}
	for _, v := range locals {
		f.Inputs = append(f.Inputs, t.inputsFor(f, v, uses[v], narrow, scope == spanOf(u.Body))...)
	}
	if len(outer) <= mostInputs {
		f.Inputs = append(f.Inputs, outer...)
	}
}

// writesThroughPointer reports whether the pure function writes to an object other than the element, as
// it may to one that this turn has made. A field that was passed by value would miss that.
func (t *tree) writesThroughPointer() bool {
	return slices.ContainsFunc(t.in(Pure), func(n *Node) bool {
		return n.effects.Find(func(e effects.Effect) bool { return e.Mode != effects.Read && e.Base == effects.Heap && !e.Owned }) != nil
	})
}

func (t *tree) isGetter(call *ast.CallExpr) bool {
	callee := t.Callee(call)
	return callee != nil && len(call.Args) == 0 && effects.IsGetter(callee) && callee.Signature().Results().Len() == 1
}

func (t *tree) addInput(inputs []*Input, input *Input, use ast.Expr) []*Input {
	for _, known := range inputs {
		if types.ExprString(known.Uses[0]) == types.ExprString(use) {
			known.Uses = append(known.Uses, use)
			return inputs
		}
	}
	input.Uses = []ast.Expr{use}
	return append(inputs, input)
}

func lastName(e ast.Expr) string {
	if sel, ok := e.(*ast.SelectorExpr); ok {
		return sel.Sel.Name
	}
	return e.(*ast.Ident).Name
}

// inputsFor returns the inputs that stand for v. Lifted is false for a function that stays in place.
func (t *tree) inputsFor(f *Function, v *types.Var, uses []ast.Expr, narrow, lifted bool) []*Input {
	u, whole := f.Unit, &Input{Name: v.Name(), Type: v.Type(), Var: v}
	caller, nonNil := t.pass.Func.Package.Types, t.isNonNil(uses[0])
	switch {
	case !lifted: // if the statements are sure to follow the pointer, so may their call
		var stmts []ast.Stmt
		for _, n := range f.Nodes {
			stmts = append(stmts, n.Stmt)
		}
		caller, nonNil = t.packageOf(u), t.always(stmts, func(e ast.Expr) bool {
			sel, ok := e.(*ast.SelectorExpr)
			return ok && t.Field(sel) != nil && t.Var(sel.X) == v
		})
	case u.Method != nil:
		nonNil = t.isNonNil(u.Argument(v))
	}
	if lifted && u.Method == nil && t.fusion.Holds(v) && slices.ContainsFunc(uses, t.fusion.IsAdded) {
		whole.Product = t.productOf(v)
	}
	if !narrow || index.Pointee(v.Type()) == nil || !t.Stable(v) || !nonNil {
		return []*Input{whole}
	}
	var parts []*Input
	for _, use := range uses {
		part := t.valueAt(use, true, t.packageOf(u), caller)
		if part == nil || part == use {
			return []*Input{whole}
		}
		path := types.ExprString(part)[len(v.Name()):]
		parts = t.addInput(parts, &Input{Name: lastName(part), Type: t.TypeOf(part), Var: v, Path: path}, part)
	}
	if len(parts) > mostInputs {
		return []*Input{whole}
	}
	return parts
}

// valueAt extends a use of a variable by the fields that are selected from it, as far as that cannot
// panic. It returns nil if the result is no fit argument for a function in callee, called from caller.
func (t *tree) valueAt(use ast.Expr, nonNil bool, callee, caller *types.Package) ast.Expr {
	e := use
	for {
		sel, ok := t.Parent(e).(*ast.SelectorExpr)
		if !ok || sel.X != e || t.Field(sel) == nil || !sel.Sel.IsExported() && t.Field(sel).Pkg() != caller {
			break
		}
		if s := t.Selections[sel]; s.Indirect() && (e != use || !nonNil || len(s.Index()) > 1) {
			break
		}
		e = sel
	}
	value := t.TypeOf(e)
	if t.AddressEscapes(e) || layout.HoldsLock(value) || !isNameable(value, callee) || t.Target.TypesSizes.Sizeof(value) > largestInput {
		return nil
	}
	return e
}
