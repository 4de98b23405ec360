package finish

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/syntax"
)

// A Game is a hybrid port.
type Game struct {
	*represent.Survey
	// runs holds the calls of a world for each type.
	runs map[*types.Named][]*ast.CallExpr
	// runIn holds the types that are run in each container.
	runIn map[*types.Var][]*types.Named
	// variables holds the fields and package variables that carry each type.
	variables map[*types.Named][]*types.Var
	compared  map[*types.Named][]*ast.BinaryExpr
	// sequences holds the expressions that have each type as their element.
	sequences map[types.Type][]ast.Expr
	// unkeyed holds the fields that some literal sets without naming them.
	unkeyed map[*types.Var]bool

	// functions has the names of those that methods become.
	functions map[*types.Func]string
	names     *naming.Registry

	byHand
	hiddenComparisons []comparison
	// depthInSystems is negative for code that no system runs.
	depthInSystems func(ast.Node) int
}

// Read indexes a game.
func Read(s *represent.Survey) *Game {
	g := &Game{
		Survey:    s,
		runs:      map[*types.Named][]*ast.CallExpr{},
		runIn:     map[*types.Var][]*types.Named{},
		variables: map[*types.Named][]*types.Var{},
		compared:  map[*types.Named][]*ast.BinaryExpr{},
		sequences: map[types.Type][]ast.Expr{},
		unkeyed:   map[*types.Var]bool{},
		functions: map[*types.Func]string{},
		names:     naming.NewRegistry(s.Index, nil),
	}
	for _, pkg := range s.Packages {
		for e := range syntax.All[ast.Expr](pkg.Syntax...) {
			if tv := s.Types[e]; tv.IsValue() && elementOf(tv.Type) != nil {
				g.sequences[elementOf(tv.Type)] = append(g.sequences[elementOf(tv.Type)], e)
			}
			switch n := e.(type) {
			case *ast.CompositeLit:
				g.noteUnkeyed(n)
			case *ast.CallExpr:
				g.noteRun(n)
			case *ast.BinaryExpr:
				if t, ok := syntax.Deref(s.TypeOf(n.X)).(*types.Named); ok && syntax.Is[*types.Pointer](s.TypeOf(n.X)) && !s.Types[n.X].IsNil() && !s.Types[n.Y].IsNil() {
					g.compared[t] = append(g.compared[t], n)
				}
			case *ast.Ident:
				if v, ok := s.Defs[n].(*types.Var); ok && !syntax.IsLocal(v) {
					for _, t := range effects.Carried(v.Type()) {
						g.variables[t] = append(g.variables[t], v)
					}
				}
			}
		}
	}
	g.depthInSystems = s.Depths(s.SystemBodies())
	return g
}

func (g *Game) isRun(call *ast.CallExpr) bool {
	return g.CallOf(call, "(*"+load.Bridge+".World).Run") != nil || g.CallOf(call, "(*"+load.Bridge+".World).Begin") != nil
}

func (g *Game) noteRun(call *ast.CallExpr) {
	if !g.isRun(call) {
		g.noteByHand(call)
		return
	}
	for _, systems := range call.Args[1:] {
		for _, t := range g.typesRunIn(systems) {
			container := g.Var(g.containerOf(call))
			g.runs[t], g.runIn[container] = append(g.runs[t], call), append(g.runIn[container], t)
		}
	}
}

// typesRunIn returns the types whose systems an argument of a world's call names.
func (g *Game) typesRunIn(systems ast.Expr) (found []*types.Named) {
	for id := range syntax.All[*ast.Ident](systems) {
		found = append(found, g.typesRunBy(g.Var(id))...)
	}
	return found
}

// typesRunBy returns the type whose systems a variable has, or the types of a roster.
func (g *Game) typesRunBy(v *types.Var) (found []*types.Named) {
	switch {
	case v == nil || g.Definition(v) == nil:
	case syntax.IsNamed(v.Type(), load.Bridge, "Roster"):
		for _, id := range g.Mentions(v) {
			if add := g.CallOf(g.Parent(g.Parent(g.Whole(id))), "(*"+load.Bridge+".Roster).Add"); add != nil {
				found = append(found, g.typesRunBy(g.Var(add.Args[0]))...)
			}
		}
	case syntax.IsNamed(v.Type(), load.Bridge, "Systems") && g.Initial(v) != nil:
		for id := range syntax.All[*ast.Ident](g.Initial(v)) {
			if instance, ok := g.Instances[id]; ok && id.Name == "NewSystems" {
				if t, ok := types.Unalias(instance.TypeArgs.At(0)).(*types.Named); ok {
					found = append(found, t)
				}
			}
		}
	}
	return found
}

// IsFinished reports whether a type's objects are gone already.
func (g *Game) IsFinished(t *types.Named) bool {
	return len(syntax.Fields(t)) > 0 && !slices.ContainsFunc(syntax.Fields(t), func(field *types.Var) bool {
		return !represent.IsComponent(t, field) || !syntax.Is[*types.Pointer](field.Type())
	})
}

// Owned returns the types whose containers are fields of a struct.
func (g *Game) Owned(t *types.Named) (owned []*types.Named) {
	for _, field := range syntax.Fields(t) {
		owned = append(owned, g.runIn[field]...)
	}
	return owned
}

// Beside returns the types that are run in a type's containers.
func (g *Game) Beside(t *types.Named) (beside []*types.Named) {
	for _, call := range g.runs[t] {
		if container := g.Var(g.containerOf(call)); container != nil {
			beside = append(beside, g.runIn[container]...)
		}
	}
	return beside
}

// isInWorld reports whether a field is a world, or one of its containers.
func (g *Game) isInWorld(field *types.Var) bool {
	return represent.IsWorld(field.Type()) || g.Tracked(field)
}

func (g *Game) isWindow(call *ast.CallExpr) bool {
	return g.CallOf(call.Args[0], load.Bridge+".First") != nil
}

// containerOf returns the container that a world's call is given.
func (g *Game) containerOf(call *ast.CallExpr) ast.Expr {
	e := ast.Unparen(call.Args[0])
	if first := g.CallOf(e, load.Bridge+".First"); first != nil {
		e = ast.Unparen(first.Args[0])
	}
	return withoutAddress(e)
}
