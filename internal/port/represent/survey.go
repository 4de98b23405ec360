package represent

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/syntax"
)

// A Survey holds where a game makes, copies and converts each of its struct types.
type Survey struct {
	*effects.Program
	literals  map[*types.Named][]*ast.CompositeLit
	derefs    map[*types.Named][]*ast.StarExpr
	embedders map[*types.Named][]types.Type
	// temporaries holds the variables that have been added to each function.
	temporaries map[ast.Node]map[string]bool
	rewritten   map[*types.Named]bool
	holders     map[string][]*types.Var
	// converted, compared and instantiated have one such place for each type.
	converted, compared, instantiated map[*types.Named]token.Pos
	comparedPointers                  map[*types.Named]bool
}

// NewSurvey reads a game once, for all its types.
func NewSurvey(p *effects.Program) *Survey {
	s := &Survey{
		Program: p, literals: map[*types.Named][]*ast.CompositeLit{}, derefs: map[*types.Named][]*ast.StarExpr{}, embedders: map[*types.Named][]types.Type{},
		converted: map[*types.Named]token.Pos{}, compared: map[*types.Named]token.Pos{}, instantiated: map[*types.Named]token.Pos{},
		comparedPointers: map[*types.Named]bool{},
	}
	for _, pkg := range p.Packages {
		for e := range syntax.All[ast.Expr](pkg.Syntax...) {
			s.note(e)
		}
		for choice := range syntax.All[*ast.SwitchStmt](pkg.Syntax...) {
			if choice.Tag != nil {
				s.notePointers(token.EQL, choice.Tag)
			}
		}
	}
	return s
}

func structOf(t types.Type) *types.Named {
	if named, ok := syntax.Deref(t).(*types.Named); ok && syntax.Is[*types.Struct](named) {
		return named.Origin()
	}
	return nil
}

func (s *Survey) note(e ast.Expr) {
	markAll := func(in map[*types.Named]token.Pos, t types.Type) {
		syntax.Holds(t, func(part types.Type) bool {
			if named := structOf(part); named != nil && !syntax.Is[*types.Pointer](part) && !in[named].IsValid() {
				in[named] = e.Pos()
			}
			return false
		})
	}
	switch n := e.(type) {
	case *ast.CompositeLit:
		s.literals[structOf(s.TypeOf(n))] = append(s.literals[structOf(s.TypeOf(n))], n)
	case *ast.StarExpr:
		if t := s.TypeOf(n); !s.Types[n].IsType() && !syntax.Is[*types.Pointer](t) {
			s.derefs[structOf(t)] = append(s.derefs[structOf(t)], n)
		}
	case *ast.StructType:
		outer := s.TypeOf(n)
		if spec, ok := s.Parent(n).(*ast.TypeSpec); ok {
			outer = s.Defs[spec.Name].Type()
		}
		for _, field := range n.Fields.List {
			if inner := structOf(s.TypeOf(field.Type)); len(field.Names) == 0 && inner != nil {
				s.embedders[inner] = append(s.embedders[inner], outer)
			}
		}
	case *ast.BinaryExpr:
		markAll(s.compared, s.TypeOf(n.X))
		s.notePointers(n.Op, n.X, n.Y)
	case *ast.MapType:
		markAll(s.compared, s.TypeOf(n.Key))
	case *ast.CallExpr:
		if sel, ok := ast.Unparen(n.Fun).(*ast.SelectorExpr); ok && syntax.PathOf(s.Uses[sel.Sel]) == "unsafe" && len(n.Args) > 0 {
			for inner := range syntax.All[ast.Expr](n.Args[0]) {
				markAll(s.converted, syntax.Deref(s.TypeOf(inner)))
			}
		} else if s.Types[n.Fun].IsType() && !types.IsInterface(s.TypeOf(n)) && !s.Types[n.Args[0]].IsNil() && syntax.Deref(s.TypeOf(n)) != syntax.Deref(s.TypeOf(n.Args[0])) {
			markAll(s.converted, syntax.Deref(s.TypeOf(n)))
			markAll(s.converted, syntax.Deref(s.TypeOf(n.Args[0])))
		}
	case *ast.Ident:
		if instance, ok := s.Instances[n]; ok && !syntax.FromMolt(instance.Type) && !isMolts(s.Uses[n]) {
			for argument := range instance.TypeArgs.Types() {
				markAll(s.instantiated, argument)
			}
		}
	}
}

// Literals returns those of a struct type.
func (s *Survey) Literals(t *types.Named) []*ast.CompositeLit { return s.literals[t] }

// Instantiated returns where a struct is the argument of a generic type or function.
func (s *Survey) Instantiated(t *types.Named) token.Pos { return s.instantiated[t] }

// Compared returns where a struct is compared as a whole, or is a map's key.
func (s *Survey) Compared(t *types.Named) token.Pos { return s.compared[t] }

// HoldersOf returns the game's fields and package variables that are containers of an element type, in source order.
func (s *Survey) HoldersOf(element types.Type) []*types.Var {
	if s.holders == nil {
		s.holders = map[string][]*types.Var{}
		for _, pkg := range s.Packages {
			for id := range syntax.All[*ast.Ident](pkg.Syntax...) {
				if v, ok := s.Defs[id].(*types.Var); ok && !syntax.IsLocal(v) && !s.InTest(id.Pos()) {
					for _, held := range heldIn(v.Type(), 0) {
						s.holders[held.String()] = append(s.holders[held.String()], v)
					}
				}
			}
		}
	}
	return s.holders[element.String()]
}

// heldIn returns the innermost element types of a container.
func heldIn(t types.Type, depth int) (held []types.Type) {
	switch t.Underlying().(type) {
	case *types.Slice, *types.Array, *types.Map:
		for _, part := range syntax.Parts(t.Underlying()) {
			if depth < 4 {
				held = append(held, heldIn(part, depth+1)...)
			}
		}
		return held
	}
	if depth == 0 {
		return nil
	}
	return []types.Type{types.Unalias(t)}
}
