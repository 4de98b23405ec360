package port

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
	"sync"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/finish"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/port/owner"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/suggest"
	"github.com/molt/molt/internal/syntax"
)

// A survey is one version of the game, analysed.
type survey struct {
	owner.Finder
	loops []*loops.Loop
	over  map[*types.Named][]*loops.Loop
	// structs lists the game's struct types, in source order.
	structs []*types.Named
	byPath  map[string]*types.Named
	// earlier holds the types that are in the ECS already, with their systems.
	earlier map[*types.Named][]ast.Expr
	// numerous returns those, and the types that the frame has in numbers.
	numerous func() []*types.Named
	hybrid   func() *finish.Game
}

func newSurvey(prog *load.Program, frameName string) (*survey, error) {
	p := effects.New(syntax.New(prog))
	frame, err := loops.Frame(p, frameName)
	if err != nil {
		return nil, err
	}
	s := &survey{Finder: owner.Finder{Survey: represent.NewSurvey(p), Depth: p.Depths(frame)}, over: map[*types.Named][]*loops.Loop{}, earlier: map[*types.Named][]ast.Expr{}}
	s.loops = loops.Find(p, p.DepthsWithout(frame, naming.SetsUp))
	for _, l := range s.loops {
		for _, t := range l.Objects() {
			s.over[t.Origin()] = append(s.over[t.Origin()], l)
		}
	}
	for _, obj := range p.Defs {
		if name, ok := obj.(*types.TypeName); ok && !name.IsAlias() && syntax.Is[*types.Struct](name.Type()) && !p.InTest(name.Pos()) {
			if t, ok := name.Type().(*types.Named); ok && (syntax.IsGlobal(name) || len(s.over[t]) > 0) {
				s.structs = append(s.structs, t)
			}
		}
	}
	slices.SortFunc(s.structs, func(a, b *types.Named) int {
		x, y := p.Fset.Position(a.Obj().Pos()), p.Fset.Position(b.Obj().Pos())
		return cmp.Or(strings.Compare(x.Filename, y.Filename), x.Offset-y.Offset)
	})
	s.byPath = map[string]*types.Named{}
	for _, t := range slices.Backward(s.structs) {
		s.byPath[pathOf(t)] = t
	}
	s.findEarlier()
	s.numerous = sync.OnceValue(func() []*types.Named {
		return slices.DeleteFunc(slices.Clone(s.structs), func(t *types.Named) bool {
			_, isPorted := s.earlier[t]
			return !isPorted && !s.isInNumbers(t)
		})
	})
	s.hybrid = sync.OnceValue(func() *finish.Game { return finish.Read(s.Survey) })
	return s, nil
}

func (s *survey) findEarlier() {
	for id, instance := range s.Instances {
		if syntax.PathOf(s.Uses[id]) != load.Bridge || id.Name != "NewSystems" && id.Name != "Bind" {
			continue
		}
		if t, ok := types.Unalias(instance.TypeArgs.At(0)).(*types.Named); ok {
			if call := syntax.Around[*ast.CallExpr](s.Index, id); call != nil {
				s.earlier[t] = append(s.earlier[t], call.Args...)
			}
		}
	}
}

func nameOf(t *types.Named) string { return t.Obj().Pkg().Name() + "." + t.Obj().Name() }

func pathOf(t *types.Named) string { return t.Obj().Pkg().Path() + "." + t.Obj().Name() }

// lookup returns the type of a report, which may come from another version of the game.
func (s *survey) lookup(described *report.Type) *types.Named {
	_, name, _ := strings.Cut(described.Name, ".")
	return s.byPath[described.Package+"."+name]
}

// selectTypes returns the types that are named, or else all that the frame has in numbers.
func (s *survey) selectTypes(names []string) (chosen []*types.Named, err error) {
	if len(names) == 0 {
		return s.numerous(), nil
	}
	for _, name := range names {
		t, err := findType(s.structs, name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(chosen, t) {
			chosen = append(chosen, t)
		}
	}
	return chosen, nil
}

// isInNumbers reports whether the frame updates, draws or collides with many objects of a type. The points
// of a polygon and the rows of a table of settings are not objects.
func (s *survey) isInNumbers(t *types.Named) bool {
	if len(s.over[t]) == 0 {
		return false
	}
	_, isInspected := s.Inspected(t)
	isPlaced := isPlaced(t, 0)
	if t.TypeParams().Len() > 0 && !isPlaced { // a container of the game's own
		return false
	}
	return slices.ContainsFunc(s.over[t], func(l *loops.Loop) bool {
		if l.Hook != nil {
			return s.updatesMany(t, l)
		}
		if types.IsInterface(l.Element) && !s.MadeOften(t) || !s.lasts(l) {
			return false
		}
		all := s.Of(l.Scope(), syntax.LoopBody(l.Stmt))
		_, changes := all.Find(func(a effects.Access) bool {
			return a.Own && a.Write && a.Place.Parent != nil && a.Place.At(0).Type == types.Type(t)
		})
		switch isValue := syntax.Is[*types.Struct](l.Element); {
		case !isValue:
			return changes || isPlaced || all.Draws && !types.IsInterface(l.Element)
		case s.isVector(t):
			return false
		case changes:
			return isPlaced || all.Draws || !s.isPart(t)
		case s.isPart(t) || isInspected:
			return false
		case isPlaced:
			return all.Draws || s.isFixed(l) && !isPoint(t)
		}
		return all.Draws && (l.Outer != nil || syntax.Has[*ast.IndexExpr](l.Container)) // its place in a grid is its position
	})
}

// lasts reports whether a loop's objects may be in a field or a variable from one frame to the next.
func (s *survey) lasts(l *loops.Loop) bool {
	site, _ := s.At(l.Top().Stmt, l.Top().Container)
	return site != nil || len(s.HoldersOf(l.Element)) > 0 || !syntax.IsLocal(s.Var(l.Top().Container))
}

// isFixed reports whether a loop goes over a field or a package variable, as opposed to a copy of what one holds.
func (s *survey) isFixed(l *loops.Loop) bool {
	v := s.Var(l.Top().Container)
	return v != nil && !syntax.IsLocal(v)
}

// isPlaced reports whether a struct has a position, or points to a struct that has.
func isPlaced(t types.Type, depth int) bool {
	return syntax.Struct(t) != nil && depth < 3 && slices.ContainsFunc(syntax.Fields(t), func(field *types.Var) bool {
		isBody := field.Embedded() || naming.Topic(field) == "Sprite"
		return naming.Places(field) || isPoint(field.Type()) || isBody && isPlaced(field.Type(), depth+1)
	})
}

// isPoint reports whether a type is a struct of coordinates.
func isPoint(t types.Type) bool {
	return syntax.Is[*types.Struct](t) && len(syntax.Fields(t)) > 1 && !slices.ContainsFunc(syntax.Fields(t), func(field *types.Var) bool { return !naming.Places(field) })
}

// isPart reports whether a small struct is a field of another, as a colour or a rectangle is.
func (s *survey) isPart(t *types.Named) bool {
	return syntax.IsPlain(t) && len(syntax.Fields(t)) <= 4 && slices.ContainsFunc(s.Mentions(t.Obj()), func(id *ast.Ident) bool {
		field, ok := s.Parent(s.Whole(id)).(*ast.Field)
		return ok && syntax.Around[*ast.StructType](s.Index, field) != nil
	})
}

// isVector reports whether a struct is only coordinates, and is used as a value.
func (s *survey) isVector(t *types.Named) bool {
	return !slices.ContainsFunc(syntax.Fields(t), func(field *types.Var) bool { return naming.Family(field) != naming.Position }) &&
		(s.isPart(t) || t.NumMethods() > 0)
}

// findType accepts Sprite, main.Sprite and example.com/game.Sprite, in another letter case too if that leaves no doubt.
func findType(all []*types.Named, name string) (*types.Named, error) {
	spellings := func(t *types.Named) []string { return []string{t.Obj().Name(), nameOf(t), pathOf(t)} }
	for _, equal := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		var found []string
		var match *types.Named
		for _, t := range all {
			if slices.ContainsFunc(spellings(t), func(spelling string) bool { return equal(spelling, strings.TrimPrefix(name, "*")) }) {
				found, match = append(found, pathOf(t)), t
			}
		}
		if len(found) > 1 {
			return nil, fmt.Errorf("--type %s could be %s", name, strings.Join(found, " or "))
		}
		if match != nil {
			return match, nil
		}
	}
	var known []string
	for _, t := range all {
		known = append(known, spellings(t)[min(strings.Count(name, "."), 1)])
	}
	return nil, fmt.Errorf("--type: the game has no struct type %s%s", name, suggest.Hint(name, known))
}
