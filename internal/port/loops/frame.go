package loops

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/suggest"
	"github.com/molt/molt/internal/syntax"
)

// Frame returns the code that runs once a frame: the function called name if that is not empty, else the
// methods by which a library drives the game, else the loops in main.
func Frame(p *effects.Program, name string) ([]ast.Node, error) {
	funcs := slices.DeleteFunc(slices.Clone(p.Funcs), func(fn *ast.FuncDecl) bool {
		return p.InTest(fn.Pos()) || !p.Imports(p.Target.Types, p.PackageAt(fn.Pos()))
	})
	var roots, hooks []ast.Node
	var main *ast.FuncDecl
	for _, decl := range funcs {
		switch fn := p.Func(decl); {
		case IsHook(fn):
			hooks = append(hooks, decl.Body)
		case isDriven(fn):
			roots = append(roots, decl.Body)
		case fn.Pkg() == p.Target.Types && fn.Name() == "main" && decl.Recv == nil:
			main = decl
		}
	}
	if name != "" {
		roots, err := namedFrame(p, funcs, name)
		return append(roots, hooks...), err
	}
	if len(roots) == 0 && main != nil {
		roots = mainLoops(p, main)
	}
	if len(roots)+len(hooks) == 0 {
		return nil, errors.New(p.Target.PkgPath + " has no ebiten.Game and no loop in main: name the function that runs each frame with --frame, such as --frame Game.Update")
	}
	return append(roots, hooks...), nil
}

func namedFrame(p *effects.Program, funcs []*ast.FuncDecl, name string) ([]ast.Node, error) {
	plain := strings.NewReplacer("(", "", ")", "", "*", "", "/", ".")
	var roots []ast.Node
	var known []string
	for _, fn := range funcs {
		full := p.ProfileName(fn)
		if strings.HasSuffix("."+plain.Replace(full), "."+plain.Replace(name)) {
			roots = append(roots, fn.Body)
		}
		_, short, _ := strings.Cut(plain.Replace(full[strings.LastIndex(full, "/")+1:]), ".")
		known = append(known, short)
	}
	if len(roots) == 0 {
		return nil, fmt.Errorf("--frame: the game has no function %s%s", name, suggest.Hint(name, known))
	}
	return roots, nil
}

// IsHook reports whether fn is a method that a tree of GameObjects calls every frame.
func IsHook(fn *types.Func) bool {
	return effects.IsHook(fn) && fn.Signature().Params().Len() == 2
}

// isDriven reports whether fn updates or shows an ebiten.Game, or a terminal program's model in the Elm style.
func isDriven(fn *types.Func) bool {
	recv := fn.Signature().Recv()
	if recv == nil {
		return false
	}
	method := func(name string) *types.Signature {
		if found, _, _ := types.LookupFieldOrMethod(recv.Type(), true, nil, name); found != nil {
			signature, _ := found.Type().(*types.Signature)
			return signature
		}
		return nil
	}
	update, draw := method("Update"), method("Draw")
	isGame := update != nil && method("Layout") != nil && draw != nil && draw.Params().Len() == 1 &&
		syntax.IsNamed(syntax.Deref(draw.Params().At(0).Type()), load.Ebitengine, "Image")
	isModel := update != nil && method("Init") != nil && method("View") != nil && update.Params().Len() == 1 && update.Results().Len() == 2
	return isGame && (fn.Name() == "Update" || fn.Name() == "Draw") || isModel && (fn.Name() == "Update" || fn.Name() == "View")
}

// mainLoops returns the bodies of the outermost loops that do something with the game, in main or in the
// nearest functions beneath it that have any. A loop that only fills a container is not a frame.
func mainLoops(p *effects.Program, main *ast.FuncDecl) []ast.Node {
	seen := map[*ast.FuncDecl]bool{main: true}
	var idle []ast.Node // the first loop of all, in case none has another beneath it
	for level := []*ast.FuncDecl{main}; len(level) > 0; {
		var bodies []ast.Node
		var next []*ast.FuncDecl
		for _, fn := range level {
			ast.Inspect(fn.Body, func(node ast.Node) bool {
				if body := syntax.LoopBody(node); body != nil {
					if reachesLoop(p, body) {
						bodies = append(bodies, body)
					} else if idle == nil {
						idle = []ast.Node{body}
					}
					return false
				}
				if call, ok := node.(*ast.CallExpr); ok {
					targets, _ := p.Targets(call)
					for _, target := range targets {
						if decl := p.Decl(target); !seen[decl] {
							seen[decl], next = true, append(next, decl)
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
	return idle
}

func reachesLoop(p *effects.Program, body *ast.BlockStmt) bool {
	depth := p.Depths([]ast.Node{body})
	for stmt := range syntax.All[ast.Stmt](p.Funcs...) {
		// An earlier port may have put a world's call in place of each loop.
		call, _ := stmt.(*ast.ExprStmt)
		isRun := call != nil && p.CallOf(call.X, "(*"+load.Bridge+".World).Run") != nil
		if (isRun || syntax.LoopBody(stmt) != nil) && depth(stmt) >= 0 {
			return true
		}
	}
	return false
}
