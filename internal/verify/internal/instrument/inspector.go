package instrument

import (
	"fmt"
	"go/ast"
	"strconv"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/verify/internal/patch"
)

const inspector = load.Bridge + "/inspector"

// detachInspector makes inspector.Attach return its game. The inspector is no
// part of the game, and would hide its state.
func (f *file) detachInspector() {
	const engine = "_moltEngine"
	standIns := map[string]string{
		"Attach": fmt.Sprintf("func(game %[1]s.Game, _ ...interface{}) %[1]s.Game { return game }", engine),
		"View":   fmt.Sprintf("func(func() %s.GeoM) interface{} { return nil }", engine),
	}
	var edits []patch.Edit
	for node := range ast.Preorder(f.File) {
		if call, ok := node.(*ast.CallExpr); ok {
			if standIn, ok := standIns[f.imported(call.Fun, inspector)]; ok {
				edits = append(edits, patch.Edit{Start: call.Fun.Pos(), End: call.Fun.End(), Text: standIn})
			}
		}
	}
	for _, spec := range f.Imports {
		if importPath, _ := strconv.Unquote(spec.Path.Value); importPath == inspector && len(edits) > 0 {
			f.edits = append(f.edits, patch.Edit{Start: spec.Pos(), End: spec.End(), Text: fmt.Sprintf("%s %q", engine, load.Ebitengine)})
			f.edits = append(f.edits, edits...)
			return
		}
	}
}
