package plan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/fusion"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/passes"
	"github.com/molt/molt/internal/port/report"
)

// On arm64, and with GOAMD64=v3, Go fuses a product into the sum that uses it and rounds once. It
// does so wherever it sees both, so a port must not part them, nor bring them together.

const roundIt = "convert the product, as in float64(a*b), which rounds it on every platform"

// tie joins a statement that stores a product in a field to a later one that adds the field.
type tie struct{ store, sum *Node }

func (t *tree) floatTies() []tie {
	var ties []tie
	for _, store := range t.nodes {
		stored := t.storedProducts(store, false)
		for _, sum := range t.nodes[store.order+1:] {
			if len(stored) > 0 && dominates(store, sum) && !opposite(store, sum) && t.adds(sum, stored) {
				ties = append(ties, tie{store, sum})
			}
		}
	}
	return ties
}

// storedProducts returns the parts of the element in which n may leave a product. Unless nested is
// set it skips those stored under a condition, which the compiler does not follow past the branch.
func (t *tree) storedProducts(n *Node, nested bool) []effects.Path {
	var paths []effects.Path
	for _, root := range n.syntax {
		ast.Inspect(root, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.BlockStmt:
				return nested || node == root
			case *ast.AssignStmt:
				for i, left := range node.Lhs {
					if p := t.Locate(n.Unit.Scope, left); p.IsOwn() && t.fusion.Stores(node, i) {
						paths = append(paths, p.Path)
					}
				}
			case *ast.CallExpr:
				if t.fusion.CallStores(node) {
					paths = append(paths, ownFloats(t.Of(n.Unit.Scope, node), effects.Write)...)
				}
			}
			return true
		})
	}
	return paths
}

func ownFloats(set *effects.Set, mode effects.Mode) []effects.Path {
	var paths []effects.Path
	for _, e := range set.Effects {
		if e.IsOwn() && e.Mode == mode && e.PartType() != nil && fusion.HasFloat(e.PartType()) {
			paths = append(paths, e.Path)
		}
	}
	return paths
}

// adds reports whether n may use one of the element's parts as an operand of a sum.
func (t *tree) adds(n *Node, parts []effects.Path) (found bool) {
	meets := func(path effects.Path) bool { return slices.ContainsFunc(parts, path.Meets) }
	for _, root := range n.syntax {
		ast.Inspect(root, func(node ast.Node) bool {
			sel, ok := node.(*ast.SelectorExpr)
			if !ok {
				return true
			}
			if call := t.CallOf(sel); call != nil && t.Field(sel) == nil && n.Unit.Scope.IsOwn(sel.X) {
				found = found || t.fusion.Inlining(call) != fusion.Never && slices.ContainsFunc(ownFloats(t.Of(n.Unit.Scope, call), effects.Read), meets)
			} else if p := t.Locate(n.Unit.Scope, sel); p.IsOwn() {
				found = found || meets(p.Path) && t.fusion.IsAdded(sel)
				return false
			}
			return true
		})
	}
	return found
}

// tied returns the nodes that have to share one phase: a statement between the two may be what
// keeps the compiler from seeing them together.
func (t *tree) tied(tie tie) []*Node {
	return slices.DeleteFunc(slices.Clone(t.nodes[tie.store.order:tie.sum.order+1]), func(n *Node) bool {
		return n.Phases == 0 || n != tie.sum && (n.repeatable || n.Kind == hidden && len(n.effects.Effects) == 0 || opposite(n, tie.sum))
	})
}

func (t *tree) isCut(tie tie) bool {
	return slices.ContainsFunc(t.tied(tie), func(n *Node) bool { return n.Phases != tie.store.Phases })
}

func (t *tree) liftedAcross(tie tie) *Node {
	nodes := t.tied(tie)
	if i := slices.IndexFunc(nodes, func(n *Node) bool { return n.Phases&Pure != 0 }); i >= 0 && t.isCut(tie) {
		return nodes[i]
	}
	return nil
}

func (t *tree) explainTie(tie tie) *report.Blocker {
	return t.blocker(tie.store.Stmt.Pos(), "this product may be fused with the sum at "+t.Position(tie.sum.Stmt.Pos()).String()+", and the two cannot move together", roundIt)
}

// forwards reports whether the nodes store a product in a field and may then add it. The compiler
// follows that through a struct value further than through a pointer, so the pointer has to stay.
func (t *tree) forwards(nodes []*Node) bool {
	for i, store := range nodes {
		stored := t.storedProducts(store, true)
		if _, simple := store.Stmt.(*ast.AssignStmt); simple {
			i++
		}
		if len(stored) > 0 && slices.ContainsFunc(nodes[i:], func(sum *Node) bool { return t.adds(sum, stored) }) {
			return true
		}
	}
	return false
}

// addedProduct returns a variable from outside scope that may hold a product which n adds.
func (t *tree) addedProduct(n *Node, scope span, skip func(*types.Var) bool) *ast.Ident {
	for _, root := range n.syntax {
		for node := range ast.Preorder(root) {
			id, ok := node.(*ast.Ident)
			if !ok || t.Defs[id] != nil {
				continue
			}
			v := t.Var(id)
			if v != nil && !scope.holds(v.Pos()) && !n.Unit.Scope.IsOwn(id) && t.holdsProduct(n.Unit, v) && t.fusion.IsAdded(id) && !skip(v) {
				return id
			}
		}
	}
	return nil
}

func (t *tree) holdsProduct(u *Unit, v *types.Var) bool {
	if arg := u.Argument(v); arg != nil {
		return t.fusion.IsProduct(arg)
	}
	return t.fusion.Holds(v)
}

// checkProducts returns why n cannot move away from a product made before it, or nil.
func (t *tree) checkProducts(n *Node) *report.Blocker {
	id := t.addedProduct(n, spanOf(n.Unit.Body), func(v *types.Var) bool {
		if n.Unit.Site == nil {
			return t.productOf(v) != nil
		}
		return t.fusion.Inlining(n.Unit.Site.Call) == fusion.Always || t.NeedsRounding(n.Unit, v)
	})
	if id == nil {
		return nil
	}
	return t.blocker(id.Pos(), id.Name+" may hold a product that the compiler fuses with this sum", roundIt)
}

// NeedsRounding reports whether param gets a product that was never fused, because the method is not
// inlined. The pure function may be, so the port rounds the argument.
func (p *Planner) NeedsRounding(u *Unit, param *types.Var) bool {
	return u.Argument(param) != nil && p.fusion.IsProduct(u.Argument(param)) && p.fusion.Inlining(u.Site.Call) == fusion.Never && index.HasInfo(param.Type(), types.IsFloat)
}

// fusesArgument reports whether the method's pure function adds a product that its caller makes.
func (t *tree) fusesArgument(u *Unit) bool {
	return slices.ContainsFunc(u.all, func(n *Node) bool {
		return n.Phases&Pure != 0 && t.addedProduct(n, spanOf(u.Body), func(v *types.Var) bool { return t.NeedsRounding(u, v) }) != nil
	})
}

// Product is a local from before the loop that holds one. The pure function takes the factors and
// multiplies them again.
type Product struct {
	Expr       *ast.BinaryExpr
	Definition *ast.AssignStmt
}

func (t *tree) productOf(v *types.Var) *Product {
	initial := t.Initial(v)
	if initial == nil || !t.Stable(v) || t.Captured(v) || t.Enclosing(initial) != t.pass.Func {
		return nil
	}
	product, multiplies := ast.Unparen(initial).(*ast.BinaryExpr)
	definition, defines := t.Parent(initial).(*ast.AssignStmt)
	if !multiplies || !defines || product.Op != token.MUL || len(definition.Lhs) != 1 {
		return nil
	}
	if siblings, _ := passes.Siblings(t.Index, definition); siblings == nil {
		return nil
	}
	return &Product{product, definition}
}

// checkMovedSums returns why the head or the tail cannot move away from a product made before it, or nil.
func (t *tree) checkMovedSums() *report.Blocker {
	for _, n := range t.nodes {
		if n.Phases&^Pure == 0 || n.Unit.Method == nil && KeepsHeader(t.pass) {
			continue
		}
		if n.Kind == hidden && n.repeatable {
			continue // an argument is judged where the method uses it
		}
		dynamic := func(*types.Var) bool { return t.pass.Dynamic() && n.Unit.Method != nil }
		if id := t.addedProduct(n, spanOf(n.Unit.Body), dynamic); id != nil {
			return t.blocker(id.Pos(), id.Name+" may hold a product that the compiler fuses with this sum, which cutting the loop would change", roundIt)
		}
	}
	return nil
}

// CheckFusedBuild returns why the type has to be left alone in a build for GOAMD64=v3 or later, or nil.
func (p *Planner) CheckFusedBuild(named *types.Named) *report.Blocker {
	var users []ast.Node
	for _, sel := range p.survey.Of(named).Selectors {
		if fn := p.Enclosing(sel); fn != nil && !slices.Contains(users, ast.Node(fn.Body)) {
			users = append(users, fn.Body)
		}
	}
	if pos := p.fusion.Unpredictable(users); pos.IsValid() {
		return p.blocker(pos, "with GOAMD64="+p.AMD64+", any change to the code around this product may change whether it is fused with its sum", roundIt+", or build with GOAMD64=v1 or v2")
	}
	return nil
}
