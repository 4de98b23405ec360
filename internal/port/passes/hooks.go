package passes

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/index"
)

// GameObject is the import path of the package whose trees call hooks.
const GameObject = load.Molt + "/gameobject"

// IsHook reports whether fn is a method that a tree of GameObjects calls every frame.
func IsHook(fn *index.Func) bool {
	params := fn.Signature.Params()
	return fn.Signature.Recv() != nil && slices.Contains([]string{"FixedUpdate", "Update", "LateUpdate", "Draw"}, fn.Object.Name()) &&
		params.Len() == 2 && index.IsNamed(index.Deref(params.At(0).Type()), GameObject, "Object")
}

// ConcurrentStep returns the code that may make a tree call hooks on another goroutine, if any does.
func ConcurrentStep(ix *index.Index) token.Pos {
	concurrent := ix.ReachedFrom(ix.Concurrent())
	first := token.NoPos
	for id, obj := range ix.Uses {
		fn, ok := obj.(*types.Func)
		if !ok || !slices.Contains([]string{"Step", "StepAround", "Draw"}, fn.Name()) || !load.IsMolt(index.PackageOf(fn)) || ix.Enclosing(id) == nil {
			continue
		}
		if root := concurrent.Root(ix.Enclosing(id), id.Pos()); root.IsValid() && (!first.IsValid() || root < first) {
			first = root
		}
	}
	return first
}

// hooks returns the components' share of the frame. The game has one world, so none if they may run concurrently.
func hooks(ix *index.Index, funcs []*index.Func) (roots []ast.Node) {
	for _, fn := range funcs {
		if IsHook(fn) {
			roots = append(roots, fn.Node)
		}
	}
	if len(roots) > 0 && ConcurrentStep(ix).IsValid() {
		return nil
	}
	return roots
}
