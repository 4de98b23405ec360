package instrument

import (
	"go/ast"
	"slices"

	"github.com/molt/molt/convert/source/load"
	"github.com/molt/molt/convert/source/report"
	"github.com/molt/molt/convert/verify/internal/patch"
)

// A System is a function that works on entities.
type System struct {
	Name string // such as main.moveSparks
	At   report.Position
}

// markSystems counts the entities that each system runs on.
func (in *instrumenter) markSystems() {
	for _, f := range in.named(func(function) bool { return true }) {
		for node := range ast.Preorder(f.Body) {
			if loop, ok := node.(*ast.RangeStmt); ok {
				in.markColumns(f, loop)
			}
		}
	}
}

// markColumns counts the rows in a loop over bridge.Column.
func (in *instrumenter) markColumns(f function, loop *ast.RangeStmt) {
	call, isCall := loop.X.(*ast.CallExpr)
	column, named := loop.Key.(*ast.Ident)
	if isCall && named && column.Name != "_" && f.file.imported(call.Fun, load.Bridge) == "Column" {
		f.file.insert(loop.Body.Lbrace+1, "%s.Ran(%d, len(%s));", probe, in.number(f), column.Name)
	}
}

// number returns the number of the system that f is.
func (in *instrumenter) number(f function) int {
	system := System{f.file.label + "." + patch.FuncName(f.FuncDecl), in.position(f.Pos())}
	if !slices.Contains(in.Systems, system) {
		in.Systems = append(in.Systems, system)
	}
	return slices.Index(in.Systems, system)
}
