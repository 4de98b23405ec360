package full

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/cfg"

	"github.com/molt/molt/internal/port/index"
)

// flow is the control flow of one function.
type flow struct{ *cfg.CFG }

func (p *porter) flowOf(node ast.Node) *flow {
	fn := p.Enclosing(node)
	if p.flows == nil {
		p.flows = map[*index.Func]*flow{}
	}
	if p.flows[fn] == nil {
		p.flows[fn] = &flow{cfg.New(fn.Body, func(*ast.CallExpr) bool { return true })}
	}
	return p.flows[fn]
}

// find returns the block and the place in it of the simple statement or condition that holds pos.
func (f *flow) find(pos token.Pos) (*cfg.Block, int) {
	for _, block := range f.Blocks {
		if i := slices.IndexFunc(block.Nodes, func(node ast.Node) bool { return index.Within(node, pos) }); i >= 0 {
			return block, i
		}
	}
	return nil, 0
}

// after returns the code that may run after node's statement and before scope, a declaration or a
// loop, starts again.
func (f *flow) after(node, scope ast.Node) (later []ast.Node) {
	seen := map[*cfg.Block]bool{}
	var walk func(block *cfg.Block, from int)
	walk = func(block *cfg.Block, from int) {
		for _, node := range block.Nodes[from:] {
			if later = append(later, node); node == scope {
				return
			}
		}
		for _, next := range block.Succs {
			if restarts := next.Stmt == scope && (next.Kind == cfg.KindRangeBody || next.Kind == cfg.KindForBody); !restarts && !seen[next] {
				seen[next] = true
				walk(next, 0)
			}
		}
	}
	if block, i := f.find(node.Pos()); block != nil {
		walk(block, i+1)
	}
	return later
}

// repeats reports whether the present run of a loop may have another turn after node.
func (f *flow) repeats(node ast.Node, loop ast.Stmt) bool {
	seen := map[*cfg.Block]bool{}
	var walk func(block *cfg.Block) bool
	walk = func(block *cfg.Block) bool {
		if seen[block] || block.Stmt == nil || !index.Within(loop, block.Stmt.Pos()) {
			return false
		}
		if seen[block] = true; block.Stmt == loop && block.Kind != cfg.KindRangeBody && block.Kind != cfg.KindForBody {
			return block.Kind != cfg.KindRangeDone && block.Kind != cfg.KindForDone
		}
		return slices.ContainsFunc(block.Succs, walk)
	}
	block, _ := f.find(node.Pos())
	return block == nil || walk(block)
}
