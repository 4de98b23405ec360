package vet

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/molt/molt/internal/load"
)

// What the checks know about functions whose bodies they do not read, by the names that nameOf gives.
var (
	// These are structural changes.
	structural = []string{
		"ecs.World.Spawn", "ecs.World.Despawn", "ecs.World.Instantiate", "ecs.World.RemoveAny", "ecs.World.SetParent",
		"ecs.World.Reset", "ecs.World.Restore", "ecs.World.Rollback", "ecs.World.Shrink",
		"ecs.Store.Remove", "ecs.Store.SetAll", "ecs.Store.RemoveAll",
		"ecs.Spawner.Spawn", "ecs.Spawner.SpawnBatch", "ecs.Spawner.Reserve",
		"ecs.Query.Despawn", "ecs.Commands.Apply",
	}
	// These may be structural: Set is, for example, if the entity lacks the component.
	maybeStructural = []string{
		"ecs.World.SetAny", "ecs.World.Join", "ecs.Store.Set",
		"ecs.Schedule.Run", "ecs.Schedule.RunFor", "ecs.Schedule.RunGroup", "ecs.Schedule.Start",
		"bridge.Track", "bridge.TrackBackward", "bridge.TrackWindow", "bridge.TrackValues", "bridge.TrackMap",
		"bridge.TrackKeys", "bridge.TrackList", "bridge.RunSystems", "bridge.Set.Release",
		"bridge.World.Run", "bridge.World.RunAll", "bridge.World.Begin", "bridge.RunMembers", "bridge.Turns",
	}
	// These return a pointer or a slice into a column, or a view of one entity's components.
	columnAccess = []string{"ecs.Store.Edit", "ecs.Read", "ecs.Write", "ecs.Chunk.Entities", "bridge.List.At", "bridge.Map.At", "bridge.Slots.At"}
	// A range over these yields such pointers and slices.
	columnLoops = []string{"ecs.Query1.All", "ecs.Query1.InOrder", "ecs.Query2.All", "ecs.Query2.InOrder", "bridge.Column", "bridge.List.All"}
	// These return pointers into columns, one for each result.
	rowAccess = []string{"ecs.Row2.Get", "ecs.Row3.Get", "ecs.Row4.Get"}
	// A range over these cannot go on past a structural change, and one over chunkLoops refuses it.
	entityLoops = []string{
		"ecs.Query.Entities", "ecs.Query.EntitiesInOrder", "ecs.Query1.All", "ecs.Query1.InOrder",
		"ecs.Query2.All", "ecs.Query2.InOrder", "ecs.Query2.Rows", "ecs.Query3.Rows", "ecs.Query4.Rows",
	}
	chunkLoops   = []string{"ecs.Query.Chunks", "ecs.Query.FirstChunks"}
	typedQueries = []string{"ecs.NewQuery1", "ecs.NewQuery2", "ecs.NewQuery3", "ecs.NewQuery4"}
	// These write what their first operand refers to.
	mutators = []string{
		"clear", "copy", "delete", "maps.Copy", "maps.DeleteFunc", "maps.Insert",
		"slices.Compact", "slices.CompactFunc", "slices.Delete", "slices.DeleteFunc", "slices.Insert", "slices.Replace",
		"slices.Reverse", "slices.Sort", "slices.SortFunc", "slices.SortStableFunc",
		"sort.Float64s", "sort.Ints", "sort.Slice", "sort.SliceStable", "sort.Strings",
	}
)

// nameOf names a library's function, as in "ecs.World.Spawn", "slices.Sort" or "copy".
func nameOf(callee types.Object) string {
	switch callee := callee.(type) {
	case *types.Builtin:
		return callee.Name()
	case *types.Func:
		if callee.Pkg() == nil {
			break
		}
		name := strings.TrimPrefix(callee.Pkg().Path(), load.Molt+"/") + "."
		if recv := callee.Signature().Recv(); recv != nil {
			if named := namedType(recv.Type()); named != nil {
				name += named.Obj().Name() + "."
			}
		}
		return name + callee.Name()
	}
	return ""
}

// calls reports whether expr is a call of one of the named functions.
func calls(info *types.Info, expr ast.Expr, names ...string) bool {
	call, ok := ast.Unparen(expr).(*ast.CallExpr)
	return ok && slices.Contains(names, nameOf(typeutil.Callee(info, call)))
}

// drawsRandom reports whether a function advances a generator: its receiver, or else the global one.
func drawsRandom(callee types.Object) bool {
	f, ok := callee.(*types.Func)
	return ok && strings.HasPrefix(nameOf(f), "math/rand") && !strings.HasPrefix(f.Name(), "New")
}

// namedType returns the named type that t is or points to, or nil.
func namedType(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

func isECSType(t types.Type, name string) bool {
	named := namedType(t)
	return named != nil && named.Obj().Name() == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == load.ECS
}

func is[T types.Type](t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(T)
	return ok
}

func typeName(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }

func isGlobal(v *types.Var) bool { return v != nil && v.Kind() == types.PackageVar }

func isBlank(expr ast.Expr) bool {
	ident, ok := expr.(*ast.Ident)
	return ok && ident.Name == "_"
}
