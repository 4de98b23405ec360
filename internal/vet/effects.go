package vet

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// maxDepth is the most pointers that a summary counts on the way to a write. See [place].
const maxDepth = 7

// A summary is what a function does, through every call that it makes by name.
type summary struct {
	// Writes has a mask for the receiver, if any, and for each parameter. Bit d is a write at depth d.
	Writes []uint8
	// Globals are its uses of package variables: at most one read and one write.
	Globals []globalUse
	// Change says whether it makes a structural change.
	Change certainty
}

type certainty uint8

const (
	never certainty = iota
	maybe
	surely // on some path
)

func (*summary) AFact() {}

type globalUse struct {
	Name  string
	Write bool
}

// effects lists what a function's body does, each with the node that does it.
type effects struct {
	writes  []write
	globals []globalAt
	change  certainty
}

type write struct {
	place
	at ast.Node
}

type globalAt struct {
	globalUse
	at ast.Node
}

func (s *source) effectsOf(body ast.Node) effects {
	var e effects
	for n := range ast.Preorder(body) {
		for _, w := range s.writesBy(n) {
			e.writes = append(e.writes, w)
			if isGlobal(w.variable) {
				e.globals = append(e.globals, globalAt{globalUse{w.variable.Name(), true}, w.at})
			}
		}
		switch n := n.(type) {
		case *ast.Ident:
			if v, _ := s.info.Uses[n].(*types.Var); isGlobal(v) && s.mutable[fullName(v)] {
				e.globals = append(e.globals, globalAt{globalUse{v.Name(), false}, n})
			}
		case *ast.CallExpr:
			called := s.summaryOf(typeutil.Callee(s.info, n))
			for _, use := range called.Globals {
				e.globals = append(e.globals, globalAt{use, n})
			}
			e.change = max(e.change, called.Change)
		}
	}
	return e
}

// writesBy returns what one node writes, leaving aside the nodes beneath it.
func (s *source) writesBy(n ast.Node) (writes []write) {
	for target := range assignments(n) {
		if name, ok := target.(*ast.Ident); !ok || s.info.Defs[name] == nil {
			writes = append(writes, write{s.resolve(s.placeOf(target)), target})
		}
	}
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return writes
	}
	masks, operands := s.summaryOf(typeutil.Callee(s.info, call)).Writes, s.operandsOf(call)
	if calls(s.info, call, "append") { // append(s[:i], ...) overwrites the elements of s from i on
		if front, ok := ast.Unparen(call.Args[0]).(*ast.SliceExpr); ok && front.High != nil && !front.Slice3 {
			masks = []uint8{1 << 1}
		}
	}
	for i, mask := range masks[:min(len(masks), len(operands))] {
		for depth := 1; depth <= maxDepth; depth++ {
			if mask&(1<<depth) != 0 {
				writes = append(writes, write{s.resolve(operands[i].deeper(depth)), call})
			}
		}
	}
	return writes
}

// summaryOf knows the game's functions and a few of the libraries'. Any other is taken to do nothing.
func (s *source) summaryOf(callee types.Object) *summary {
	drawsFromReceiver := drawsRandom(callee) && callee.(*types.Func).Signature().Recv() != nil
	switch name := nameOf(callee); {
	case slices.Contains(structural, name):
		return &summary{Change: surely}
	case slices.Contains(maybeStructural, name):
		return &summary{Change: maybe}
	case slices.Contains(mutators, name), drawsFromReceiver:
		return &summary{Writes: []uint8{1 << 1}}
	case drawsRandom(callee):
		return &summary{Globals: []globalUse{{"the generator of math/rand", true}}}
	}
	f, ok := callee.(*types.Func)
	if !ok {
		return &summary{}
	}
	f = f.Origin()
	if known := s.summaries[f]; known != nil {
		return known
	}
	declaration := s.declarations[f]
	if declaration == nil {
		return &summary{}
	}
	s.summaries[f] = &summary{} // what a recursive call sees
	s.summaries[f] = summarise(s.effectsOf(declaration.Body), operandVariables(f.Signature()))
	return s.summaries[f]
}

func summarise(e effects, operands []*types.Var) *summary {
	sum := &summary{Writes: make([]uint8, len(operands)), Change: e.change}
	for _, w := range e.writes {
		if i := slices.Index(operands, w.variable); i >= 0 && w.depth >= 0 {
			sum.Writes[i] |= 1 << min(w.depth, maxDepth)
		}
	}
	for _, use := range e.globals {
		if !slices.ContainsFunc(sum.Globals, func(known globalUse) bool { return known.Write == use.Write }) {
			sum.Globals = append(sum.Globals, use.globalUse)
		}
	}
	return sum
}

// operandVariables returns a function's receiver, if it has one, and its parameters.
func operandVariables(signature *types.Signature) []*types.Var {
	operands := slices.Collect(signature.Params().Variables())
	if recv := signature.Recv(); recv != nil {
		return slices.Insert(operands, 0, recv)
	}
	return operands
}
