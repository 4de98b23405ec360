package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/passes"
	"github.com/molt/molt/internal/port/plan"
)

// setKey identifies a container in the source. Loops over one container share its set.
type setKey struct {
	pkg    *types.Package
	holder *types.Var
	loop   ast.Stmt // for a container that has no name
	source string
	tree   bool // a set with branches reads its container as only a range may
}

func (w *writer) keyOf(pass *passes.Pass, source string) setKey {
	key := setKey{pkg: pass.Func.Package.Types, holder: pass.Holder(), source: strings.TrimSuffix(source, "Backward"), tree: len(pass.Branches) > 0}
	if key.holder == nil {
		key.loop = pass.Stmt
	}
	return key
}

// set returns the name of the pass's set, and declares it the first time.
func (w *writer) set(pass *passes.Pass, source string) string {
	key := w.keyOf(pass, source)
	if name, ok := w.sets[key]; ok {
		return name
	}
	noun := w.typeName()
	if named, ok := types.Unalias(pass.Element).(*types.Named); ok {
		noun = named.Obj().Name()
	}
	if owner, field, _ := strings.Cut(w.describeContainer(pass), "."); w.hasSeveralSets() && token.IsIdentifier(owner+field) {
		if noun = owner; field != "" {
			noun += edit.Exported(field)
		}
	}
	name := w.global(key.pkg, noun+"Set", false, false)
	w.sets[key] = name
	pos := w.TopLevel(pass.Stmt).Pos()
	text := fmt.Sprintf("// %s holds an entity for each object in %s.\n", name, w.describeContainer(pass))
	if key.tree {
		text += "// Where that holds a branch too, its objects are updated one by one.\n"
	}
	arguments := slices.Concat([]string{w.worldAt(pos)}, w.branches(key, pos), []string{w.qualified(pos, w.home(), w.binding)})
	text += fmt.Sprintf("var %s = %sNewSet(%s)", name, w.bridge(pos), strings.Join(arguments, ", "))
	if len(w.plan.Links) > 0 && pass.Kind != passes.Values || slices.ContainsFunc(w.plan.Cuts, func(cut *plan.Cut) bool {
		return cut.SkipsNil && w.keyOf(cut.Pass, source) == key
	}) {
		text += ".SkipNil()"
	}
	w.declare(pass.Stmt, text)
	return name
}

// branches returns a binding for each branch of the loops that share a set.
func (w *writer) branches(key setKey, pos token.Pos) (bindings []string) {
	for _, cut := range w.plan.Cuts {
		if w.keyOf(cut.Pass, key.source) != key {
			continue
		}
		for _, branch := range cut.Pass.Branches {
			if binding := w.bridge(pos) + "Branch[" + w.buf.Type(pos, branch) + "]()"; !slices.Contains(bindings, binding) {
				bindings = append(bindings, binding)
			}
		}
	}
	return bindings
}

func (w *writer) hasSeveralSets() bool {
	return slices.ContainsFunc(w.plan.Cuts, func(cut *plan.Cut) bool { return cut.Pass.Holder() != w.plan.Cuts[0].Pass.Holder() })
}

func (w *writer) describeContainer(pass *passes.Pass) string {
	container := ast.Unparen(pass.Container)
	if slice, ok := container.(*ast.SliceExpr); ok {
		container = slice.X
	}
	if sel, ok := container.(*ast.SelectorExpr); ok && w.Field(sel) != nil {
		return types.TypeString(index.Deref(w.TypeOf(sel.X)), func(*types.Package) string { return "" }) + "." + sel.Sel.Name
	}
	return strings.Join(strings.Fields(types.ExprString(container)), " ")
}

// writeLink tracks a container ahead of its loop, and runs a schedule that the owner fills.
func (w *writer) writeLink(pass *passes.Pass) {
	pos := w.TopLevel(pass.Stmt).Pos()
	schedule := w.global(pass.Func.Package.Types, w.typeName()+"Systems", false, false)
	source, container, _ := w.source(pass)
	set := w.set(pass, source)
	start := startOf(pass).Pos()
	w.replace(start, start, fmt.Sprintf("for range %s%s(%s, %s) { // brings the entities up to date\n}\n%[1]sRunSystems(%[5]s, %[6]s.Run)\n",
		w.bridge(start), source, set, container, w.worldAt(start), schedule))
	w.declare(pass.Stmt, fmt.Sprintf("// %s runs just before the loop over %s. Add systems here.\nvar %[1]s = %[3]sNewSchedule()",
		schedule, w.describeContainer(pass), w.buf.Import(pos, load.ECS, "ecs")))
}

// world is the package variable that holds the game's one world.
type world struct{ path, packageName, name string }

const worldComment = "holds the entities of every type that has been ported to the ECS."

// worldAt returns how code at pos refers to the world, which it declares if the game has none.
func (w *writer) worldAt(pos token.Pos) string {
	pkg, _ := w.buf.File(pos)
	if w.world == nil {
		w.world = w.existingWorld()
	}
	if w.world == nil || w.world.path != pkg.PkgPath && !token.IsExported(w.world.name) {
		dir, found := pkg.Dir, &world{path: pkg.PkgPath, packageName: pkg.Name}
		if w.SharedWorld || w.world != nil {
			root, rootPath := w.Dir, w.Module
			if w.Module == load.Molt {
				root, rootPath = w.Target.Dir, w.Target.PkgPath
			}
			name := edit.Fresh("ecsworld", func(name string) bool { return w.exists(filepath.Join(root, "internal", name)) })
			dir, found = filepath.Join(root, "internal", name), &world{path.Join(rootPath, "internal", name), name, "World"}
		} else {
			found.name = w.global(pkg.Types, "world", false, false)
		}
		w.createWorld(dir, found, pkg.Types)
		w.world = found
	}
	return w.buf.Import(pos, w.world.path, w.world.packageName) + w.world.name
}

func (w *writer) createWorld(dir string, found *world, beside *types.Package) {
	doc, ecs, alias := "", "ecs", ""
	if found.path != beside.Path() {
		doc = "// Package " + found.packageName + " holds the game's one ECS world, for all of its packages to share.\n"
	} else if ecs = edit.Fresh(ecs, func(name string) bool { return beside.Scope().Lookup(name) != nil }); ecs != "ecs" {
		alias = ecs + " "
	}
	file := "world"
	if w.exists(filepath.Join(dir, file+".go")) {
		file = edit.Fresh("ecsworld", func(name string) bool { return w.exists(filepath.Join(dir, name+".go")) })
	}
	w.buf.Create(filepath.Join(dir, file+".go"), fmt.Sprintf("%spackage %s\n\nimport %s%q\n\n// %s %s\nvar %[5]s = %[7]s.NewWorld()\n",
		doc, found.packageName, alias, load.ECS, found.name, worldComment, ecs))
}

// exists reports whether a file or folder has the name, in any letter case.
func (w *writer) exists(name string) bool {
	entries, _ := os.ReadDir(filepath.Dir(name)) // a folder that is not there holds nothing
	return w.Source(name) != nil || slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.EqualFold(e.Name(), filepath.Base(name)) })
}

// existingWorld returns the package variable that an earlier port's sets use, or nil.
func (w *writer) existingWorld() *world {
	for _, set := range slices.Concat(w.BridgeCalls("NewSet"), w.BridgeCalls("BakedSystem")) {
		if v := w.Var(set.Call.Args[0]); v != nil && index.IsGlobal(v) && w.Initial(v) != nil {
			return &world{v.Pkg().Path(), v.Pkg().Name(), v.Name()}
		}
	}
	return nil
}
