package finish

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/syntax"
)

// byHand is what the owner of a hybrid port has since done with its entities. It may concern those of any type.
type byHand struct {
	// changes are the calls that may move rows.
	changes []*ast.CallExpr
	// despawn is a line that despawns entities, and objectAsked one that asks for an entity's object.
	despawn, objectAsked token.Pos
}

// movingCalls are the beginnings of the names of the functions in package ecs that may move rows.
var movingCalls = []string{"Spawn", "Despawn", "Instantiate", "Set", "Remove", "Apply", "Run", "Reset", "Restore", "Rollback", "Shrink"}

func (g *Game) noteByHand(call *ast.CallExpr) {
	fn := g.Callee(call)
	if fn == nil {
		return
	}
	switch path, name := syntax.PathOf(fn), fn.Name(); {
	case path == load.Bridge && name == "TrackedObject":
		g.objectAsked = call.Pos()
	case path == load.Bridge && slices.Contains([]string{"RunAll", "RunSystems", "Save", "Restore"}, name),
		path == load.ECS && name != "SetResource" && slices.ContainsFunc(movingCalls, func(start string) bool { return strings.HasPrefix(name, start) }):
		if g.changes = append(g.changes, call); strings.HasPrefix(name, "Despawn") {
			g.despawn = call.Pos()
		}
	}
}

// rowMoves returns the calls at which the type's rows may move.
func (p *Plan) rowMoves() []*ast.CallExpr { return slices.Concat(p.runs[p.t], p.byHand.changes) }

// checkByHand looks for a use of the ECS that an object's entity answers otherwise than a list's.
func (p *Plan) checkByHand() {
	if p.objectAsked.IsValid() {
		p.block(p.objectAsked, "read the entity's components", "this may ask for the %s of an entity, which would have none", p.name())
	}
	hasFixedPlaces := slices.ContainsFunc(p.runs[p.t], func(call *ast.CallExpr) bool {
		return p.isWindow(call) || isArray(p.TypeOf(p.containerOf(call)))
	})
	if hasFixedPlaces && p.despawn.IsValid() {
		p.block(p.despawn, "mark the object as free in a field", "this may despawn a %s, which keeps its place in an array or a pool, but would leave a list", p.name())
	}
}
