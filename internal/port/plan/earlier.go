package plan

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/fusion"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/passes"
	"github.com/molt/molt/internal/port/report"
)

// BridgeCall is a call of one of package bridge's generic functions.
type BridgeCall struct {
	Call      *ast.CallExpr
	Arguments *types.TypeList
}

// BridgeCalls returns the game's calls of the named function of package bridge, tests aside.
func (p *Planner) BridgeCalls(name string) []BridgeCall {
	var calls []BridgeCall
	for _, pkg := range p.Packages {
		bridge := pkg.Imports[load.Bridge]
		if bridge == nil || bridge.Types.Scope().Lookup(name) == nil {
			continue
		}
		for _, id := range p.Mentions(bridge.Types.Scope().Lookup(name)) {
			if call := p.CallOf(p.Reference(id)); call != nil && !p.InTest(id.Pos()) {
				calls = append(calls, BridgeCall{call, p.Instances[id].TypeArgs})
			}
		}
		break
	}
	return calls
}

// Bound returns the types that an earlier port has put in the ECS.
func (p *Planner) Bound() []*types.Named {
	var bound []*types.Named
	for _, bind := range p.BridgeCalls("Bind") {
		if named, ok := types.Unalias(bind.Arguments.At(0)).(*types.Named); ok && p.Own(named.Obj().Pkg()) != nil {
			bound = append(bound, named)
		}
	}
	return bound
}

// earlier returns the plan to leave a type alone, if it is in the ECS already.
func (p *Planner) earlier(named *types.Named, all []*passes.Pass) *Plan {
	if !slices.Contains(p.Bound(), named) {
		return nil
	}
	plan := &Plan{Type: named, Outcome: report.Split, Earlier: true}
	var components []types.Type
	for part, layout := range map[string]report.Layout{"View": report.Views, "Copy": report.Copy, "Mirror": report.Mirror} {
		for _, call := range p.BridgeCalls(part) {
			if types.Identical(call.Arguments.At(0), named) {
				plan.Layout, components = layout, append(components, call.Arguments.At(1))
			}
		}
	}
	var lifted, kept stores
	for _, column := range p.BridgeCalls("Column") {
		if fn := p.Enclosing(column.Call); fn != nil && index.Contains(components, column.Arguments.At(0)) {
			lifted = lifted.larger(p.storesIn(p.Summary(fn), components))
		}
	}
	for _, pass := range all {
		if pass.Kind == passes.Batch || KeepsHeader(pass) || !lifted.floats {
			kept = kept.larger(p.storesIn(p.Of(pass.Scope(), pass.Body), components))
		}
	}
	switch {
	case lifted.count == 0:
	case lifted.count >= kept.count && (lifted.floats || !kept.floats):
		plan.Outcome = report.Lifted
	default:
		plan.Outcome = report.Partial
	}
	return plan
}

// stores is how much of an element some code writes.
type stores struct {
	count  int
	floats bool
}

func (s stores) larger(other stores) stores {
	return stores{max(s.count, other.count), s.floats || other.floats}
}

func (p *Planner) storesIn(set *effects.Set, components []types.Type) (found stores) {
	for _, e := range set.Effects {
		inComponent := slices.ContainsFunc(components, func(c types.Type) bool { return e.Base == effects.Heap && e.Type == p.Elements(c, nil).Type })
		if e.Mode != effects.Read && (e.Base == effects.Own || inComponent) && e.PartType() != nil {
			found = stores{found.count + max(parts(e), 1), found.floats || fusion.HasFloat(e.PartType())}
		}
	}
	return found
}

// parts returns how many fields a write of a whole struct counts for.
func parts(e effects.Effect) int {
	if part := e.PartType(); part != nil && e.Path == "" && index.Is[*types.Struct](part) {
		return part.Underlying().(*types.Struct).NumFields()
	}
	return 0
}
