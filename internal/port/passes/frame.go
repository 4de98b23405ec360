package passes

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/suggest"
)

// Frame returns the code that runs once a frame: the function called name if that is not empty,
// else the Update and Draw of each ebiten.Game, else what a loop in main does. The
// hooks of GameObjects' components count too.
func Frame(ix *index.Index, name string) ([]ast.Node, error) {
	funcs := gameFuncs(ix)
	if name != "" {
		roots, err := namedFrame(ix, funcs, name)
		return append(roots, hooks(ix, funcs)...), err
	}
	var roots []ast.Node
	var main *index.Func
	for _, fn := range funcs {
		switch {
		case isGameMethod(fn):
			roots = append(roots, fn.Node)
		case fn.Package == ix.Target && fn.Object.Name() == "main" && fn.Signature.Recv() == nil:
			main = fn
		}
	}
	if len(roots) == 0 && main != nil {
		roots = mainLoops(ix, main)
	}
	if roots = append(roots, hooks(ix, funcs)...); len(roots) == 0 && !slices.ContainsFunc(funcs, IsHook) {
		return nil, errors.New(ix.Target.PkgPath + " has no ebiten.Game and no loop in main: name the function that runs each frame with --frame, such as --frame Game.Update")
	}
	return roots, nil
}

// gameFuncs returns the declared functions of the target and of the game's packages that it imports.
func gameFuncs(ix *index.Index) []*index.Func {
	imported := ix.Imported(ix.Target.Types)
	return slices.DeleteFunc(slices.Clone(ix.Funcs), func(fn *index.Func) bool {
		return fn.Object == nil || !imported[fn.Package.Types] || ix.InTest(fn.Node.Pos())
	})
}

func namedFrame(ix *index.Index, funcs []*index.Func, name string) ([]ast.Node, error) {
	plain := strings.NewReplacer("(", "", ")", "", "*", "")
	var roots []ast.Node
	var known []string
	for _, fn := range funcs {
		full := plain.Replace(ix.ProfileName(fn))
		if strings.HasSuffix("."+strings.ReplaceAll(full, "/", "."), "."+strings.ReplaceAll(plain.Replace(name), "/", ".")) {
			roots = append(roots, fn.Node)
		}
		_, short, _ := strings.Cut(full[strings.LastIndex(full, "/")+1:], ".")
		known = append(known, short)
	}
	if len(roots) == 0 {
		return nil, fmt.Errorf("--frame: the game has no function %s%s", name, suggest.Hint(name, known))
	}
	return roots, nil
}

// isGameMethod reports whether fn is the Update or Draw of a type with the methods of ebiten.Game.
func isGameMethod(fn *index.Func) bool {
	recv := fn.Signature.Recv()
	if recv == nil || fn.Object.Name() != "Update" && fn.Object.Name() != "Draw" {
		return false
	}
	method := func(name string) *types.Func {
		obj, _, _ := types.LookupFieldOrMethod(recv.Type(), true, nil, name)
		found, _ := obj.(*types.Func)
		return found
	}
	draw := method("Draw")
	return method("Update") != nil && method("Layout") != nil && draw != nil && draw.Signature().Params().Len() == 1 &&
		index.IsNamed(index.Deref(draw.Signature().Params().At(0).Type()), load.Ebitengine, "Image")
}

// mainLoops returns the bodies of the outermost loops that do something with the game, in main or
// in the nearest functions beneath it that have any.
func mainLoops(ix *index.Index, main *index.Func) []ast.Node {
	seen := map[*index.Func]bool{main: true}
	for level := []*index.Func{main}; len(level) > 0; {
		var bodies []ast.Node
		var next []*index.Func
		for _, fn := range level {
			ast.Inspect(fn.Body, func(node ast.Node) bool {
				if body := loopBody(node); body != nil {
					if len(ix.Reach(body)) > 0 || hasLoop(body) {
						bodies = append(bodies, body)
					}
					return false
				}
				if call, ok := node.(*ast.CallExpr); ok {
					for _, target := range ix.Targets(call) {
						if !seen[target] && ix.Own(target.Package.Types) != nil {
							seen[target], next = true, append(next, target)
						}
					}
				}
				return true
			})
		}
		if len(bodies) > 0 {
			return bodies
		}
		level = next
	}
	return nil
}

func loopBody(node ast.Node) *ast.BlockStmt {
	switch n := node.(type) {
	case *ast.ForStmt:
		return n.Body
	case *ast.RangeStmt:
		return n.Body
	}
	return nil
}

func hasLoop(root ast.Node) bool {
	for node := range ast.Preorder(root) {
		if loopBody(node) != nil {
			return true
		}
	}
	return false
}
