package vet

import (
	"go/ast"
	"go/types"
	"iter"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// A system is a function that the schedule may run beside others.
type system struct {
	effects
	name string
	// values are the parameters that hold copies of components, and that the result does not replace.
	values []*types.Var
	// lent are the parameters that point into columns: pointers, or the slices of a Columns system.
	lent []*types.Var
	// split is set if workers may run it at once, each on some of the chunks.
	split bool
	// literal is nil for a declared function, and receiver for anything but a method value.
	literal  *ast.FuncLit
	receiver *types.Var
}

// systems finds the functions that the package makes into systems.
func (s *source) systems() (found []system) {
	seen := map[*types.Signature]bool{}
	add := func(function ast.Expr, split bool, firstValue int, slicesAreColumns bool) {
		sys, signature := s.systemFor(function)
		if signature == nil || seen[signature] {
			return
		}
		seen[signature], sys.split = true, split
		for i := firstValue; i >= 0 && i < signature.Params().Len(); i++ {
			v := signature.Params().At(i)
			writesResource := isECSType(v.Type(), "Res") && is[*types.Pointer](v.Type())
			switch {
			case isECSType(v.Type(), "Entity"), isECSType(v.Type(), "Commands"), writesResource:
			case is[*types.Pointer](v.Type()), slicesAreColumns && is[*types.Slice](v.Type()):
				sys.lent = append(sys.lent, v)
			default:
				sys.values = append(sys.values, v)
			}
		}
		found = append(found, sys)
	}
	const noValues = -1
	for call := range nodes[*ast.CallExpr](s.root) {
		switch strings.TrimRight(nameOf(typeutil.Callee(s.info, call)), "123456789") {
		case "ecs.Update":
			add(call.Args[0], true, 1, false)
		case "ecs.Each", "ecs.DespawnIf":
			add(call.Args[0], true, 0, false)
		case "ecs.Columns":
			add(call.Args[len(call.Args)-1], true, 0, true)
		case "ecs.EachChunk", "ecs.Query.Parallel":
			add(call.Args[0], true, noValues, false)
		case "ecs.NewSystem":
			for _, run := range s.results(call.Args[len(call.Args)-1]) {
				add(run, false, noValues, false)
			}
		}
	}
	return found
}

// lentColumns returns the systems' parameters that point into columns.
func (s *source) lentColumns() map[*types.Var]bool {
	lent := map[*types.Var]bool{}
	for _, sys := range s.systems() {
		for _, v := range sys.lent {
			lent[v] = true
		}
	}
	return lent
}

// function returns the literal or the declared function that an expression names, directly or through
// variables that are set once. Otherwise both results are nil.
func (s *source) function(expr ast.Expr) (*ast.FuncLit, *types.Func) {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.FuncLit:
		return expr, nil
	case *ast.IndexExpr:
		return s.function(expr.X)
	case *ast.IndexListExpr:
		return s.function(expr.X)
	case *ast.SelectorExpr:
		return s.function(expr.Sel)
	case *ast.Ident:
		if f, ok := s.info.Uses[expr].(*types.Func); ok {
			return nil, f.Origin()
		}
		if d, ok := s.definition(s.variable(expr)); ok && d.value != nil {
			return s.function(d.value)
		}
	}
	return nil, nil
}

// systemFor returns a nil signature if it cannot tell which function is meant.
func (s *source) systemFor(expr ast.Expr) (system, *types.Signature) {
	literal, f := s.function(expr)
	if literal != nil {
		return system{effects: s.effectsOf(literal.Body), name: "the system", literal: literal}, s.info.TypeOf(literal).(*types.Signature)
	}
	if f == nil {
		return system{}, nil
	}
	sys, signature := system{name: "system " + f.Name(), receiver: f.Signature().Recv()}, f.Signature()
	if declaration := s.declarations[f]; declaration != nil {
		sys.effects = s.effectsOf(declaration.Body)
	} else {
		sys.effects = s.summaryOf(f).at(expr, operandVariables(signature))
	}
	if sys.receiver != nil && s.info.TypeOf(expr).Underlying().(*types.Signature).Params().Len() > signature.Params().Len() {
		// In a method expression, such as Position.Moved, the receiver is the first component.
		sys.receiver, signature = nil, types.NewSignatureType(nil, nil, nil, types.NewTuple(operandVariables(signature)...), nil, false)
	}
	return sys, signature
}

// at gives the effects of another package's function, as if one node had them all.
func (sum *summary) at(n ast.Node, operands []*types.Var) (e effects) {
	for i, mask := range sum.Writes {
		for depth := range maxDepth + 1 {
			if mask&(1<<depth) != 0 {
				e.writes = append(e.writes, write{place{variable: operands[i], depth: depth}, n})
			}
		}
	}
	for _, use := range sum.Globals {
		e.globals = append(e.globals, globalAt{use, n})
	}
	return e
}

// results returns what a function's own return statements return.
func (s *source) results(function ast.Expr) (results []ast.Expr) {
	var body ast.Node
	if literal, f := s.function(function); literal != nil {
		body = literal.Body
	} else if declaration := s.declarations[f]; declaration != nil {
		body = declaration.Body
	} else {
		return nil
	}
	for n := range ownNodes(body) {
		if statement, ok := n.(*ast.ReturnStmt); ok {
			results = append(results, statement.Results...)
		}
	}
	return results
}

// ownNodes yields a node and those beneath it, but not the bodies of function literals.
func ownNodes(root ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		more := true
		ast.Inspect(root, func(n ast.Node) bool {
			_, literal := n.(*ast.FuncLit)
			more = more && (n == nil || yield(n))
			return more && !literal
		})
	}
}
