package finish

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/syntax"
)

// An object that is in no container, such as a player of the enemies' type, is a view with components of its own.
// It has no entity, as at the hybrid stage, so it never moves.

// checkKeepers looks for a field or a package variable that may keep one of the containers' objects.
func (p *Plan) checkKeepers() {
	for _, v := range slices.Concat(p.variables[p.t], p.FlowOf(p.t).Holders) {
		switch {
		case p.holds(v):
		case p.hasOnlyItsOwn(v):
			for _, id := range p.Mentions(v) {
				p.loners = append(p.loners, p.Whole(id))
			}
		case syntax.Holds(v.Type(), syntax.Identical(p.t)):
			p.block(v.Pos(), "make it a *"+p.name()+" that is set to a new one", "%s holds a %s by value, which would have no components or share another's", v.Name(), p.name())
		default:
			p.blockKeeper(v)
		}
	}
}

func (p *Plan) blockKeeper(v *types.Var) {
	p.block(v.Pos(), "keep the fields that you need, or an id to look it up by", "%s keeps a %s beside its container, and that may outlive the entity", v.Name(), p.name())
}

// blockRepeat blames the pointer that keeps an object, if the statement that repeats it names one.
func (p *Plan) blockRepeat(pos token.Pos, reason string) {
	stmt := p.StmtAt(pos)
	if at := slices.IndexFunc(p.loners, func(e ast.Expr) bool { return stmt != nil && syntax.Within(stmt, e.Pos()) }); at >= 0 {
		p.blockKeeper(p.Var(p.loners[at]))
	} else {
		p.block(pos, "add each object once, where it is made", reason+", or move it between containers", p.name())
	}
}

// hasOnlyItsOwn reports whether a pointer is only ever set to new objects. To add one of those to a container is a repeat.
func (p *Plan) hasOnlyItsOwn(v *types.Var) bool {
	isOwn := func(value ast.Expr) bool { return value != nil && (p.Types[value].IsNil() || p.isNewObject(value)) }
	if !types.Identical(v.Type(), types.NewPointer(p.t)) || p.Definition(v) == nil || p.MentionedElsewhere(v).IsValid() || p.unkeyed[v] {
		return false
	}
	if spec, ok := p.Parent(p.Definition(v)).(*ast.ValueSpec); ok && len(spec.Values) > 0 && !isOwn(p.Initial(v)) {
		return false
	}
	return !slices.ContainsFunc(p.Mentions(v), func(id *ast.Ident) bool {
		e := p.Whole(id)
		if pair, ok := p.Parent(e).(*ast.KeyValueExpr); ok && pair.Key == e && v.IsField() {
			return !isOwn(pair.Value)
		}
		_, right := syntax.Single(p.Parent(e))
		return p.UseOf(e) != syntax.Read && (p.UseOf(e) != syntax.Assigned || !isOwn(right))
	})
}

// noteUnkeyed notes the fields that a literal sets without naming them.
func (g *Game) noteUnkeyed(literal *ast.CompositeLit) {
	if t := syntax.Deref(g.TypeOf(literal)); represent.IsUnkeyed(literal) && syntax.Struct(t) != nil {
		for _, field := range syntax.Fields(t) {
			g.unkeyed[field.Origin()] = true
		}
	}
}
