package owner

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/syntax"
)

// Embedded returns the fields by which a selector reaches a promoted field.
func Embedded(ix *syntax.Index, sel *ast.SelectorExpr) (fields []*types.Var) {
	t, path := ix.TypeOf(sel.X), ix.Selections[sel].Index()
	for _, i := range path[:len(path)-1] {
		fields = append(fields, syntax.Struct(t).Field(i))
		t = fields[len(fields)-1].Type()
	}
	return fields
}

// StructOf returns the type that declares a field.
func StructOf(ix *syntax.Index, field *types.Var) types.Type {
	declaration := syntax.Around[*ast.StructType](ix, ix.Definition(field))
	if spec, ok := ix.Parent(declaration).(*ast.TypeSpec); ok {
		return types.Unalias(ix.Defs[spec.Name].Type())
	}
	return ix.TypeOf(declaration)
}

// WorldField returns the world that a struct has, or nil.
func WorldField(t types.Type) *types.Var {
	fields := syntax.Fields(t)
	if i := slices.IndexFunc(fields, func(field *types.Var) bool { return represent.IsWorld(field.Type()) }); i >= 0 {
		return fields[i]
	}
	return nil
}

// Worlds declares worlds as they are needed.
type Worlds struct {
	*represent.Survey
	buf   *edit.Buffer
	names *naming.Registry
	// byOwner has the name of the world of a struct type, a package or a function.
	byOwner  map[any]string
	exported map[any]bool
	// Changes are the edits to literals and calls.
	Changes []represent.Change
}

// NewWorlds returns the worlds for some sites.
func NewWorlds(s *represent.Survey, buf *edit.Buffer, names *naming.Registry, sites []*Site) *Worlds {
	w := &Worlds{Survey: s, buf: buf, names: names, byOwner: map[any]string{}, exported: map[any]bool{}}
	for _, site := range sites {
		for _, caller := range site.Callers {
			if caller != nil {
				sites = append(sites, caller)
			}
		}
	}
	for _, site := range sites {
		if site.Path != nil && !site.Lent && s.PackageAt(site.Path.Pos()) != site.Holder.Pkg() {
			w.exported[w.ownerOf(site)] = true
		}
	}
	return w
}

func (w *Worlds) ownerOf(site *Site) any {
	switch {
	case site.Lent:
		return w.PackageAt(site.Path.Pos())
	case site.Holder.IsField():
		return StructOf(w.Index, site.Holder)
	case syntax.IsGlobal(site.Holder):
		return site.Holder.Pkg()
	}
	return syntax.Around[*ast.FuncDecl](w.Index, w.Definition(site.Holder))
}

// Text returns the expression for a site's world.
func (w *Worlds) Text(site *Site) string {
	if site.Path == nil {
		return w.thread(site)
	}
	key := w.ownerOf(site)
	candidates := []string{"world", "ecsWorld", "entityWorld"}
	if w.exported[key] {
		candidates = []string{"World", "ECSWorld", "EntityWorld"}
	}
	switch key := key.(type) {
	case *types.Package:
		if w.byOwner[key] == "" {
			w.byOwner[key] = w.inPackage(key, candidates)
		}
		return w.buf.Import(site.Path.Pos(), key.Path(), key.Name()) + w.byOwner[key]
	case *ast.FuncDecl:
		if w.byOwner[key] == "" {
			w.byOwner[key] = w.inFunction(key, candidates)
		}
		return w.byOwner[key]
	}
	if w.byOwner[key] == "" {
		w.byOwner[key] = w.inStruct(site.Holder, candidates)
	}
	sel := site.Path.(*ast.SelectorExpr)
	text := w.buf.Node(sel.X)
	for _, embedded := range Embedded(w.Index, sel) {
		text += "." + embedded.Name()
	}
	return text + "." + w.byOwner[key]
}

func (w *Worlds) inPackage(pkg *types.Package, candidates []string) string {
	// Any function may need it, so no function may hide it.
	isFree := func(name string) bool {
		for id, obj := range w.Own(pkg).TypesInfo.Defs {
			if id.Name == name && obj != nil && obj.Parent() != nil && !syntax.IsGlobal(obj) {
				return false
			}
		}
		return true
	}
	for _, name := range pkg.Scope().Names() {
		if v, ok := pkg.Scope().Lookup(name).(*types.Var); ok && represent.IsWorld(v.Type()) && (v.Exported() || !w.exported[pkg]) && isFree(name) {
			return name
		}
	}
	name := w.names.Declare(pkg, candidates, isFree)
	file := w.buf.Appendix(w.Own(pkg), "systems.go", w.IsShared)
	file.Add("// " + name + " holds the entities of the package's containers.\nvar " + name + " " + file.Import(load.Bridge, "bridge") + "World")
	return name
}

func (w *Worlds) inFunction(decl *ast.FuncDecl, candidates []string) string {
	if first, ok := decl.Body.List[0].(*ast.DeclStmt); ok {
		for id := range syntax.All[*ast.Ident](first) {
			if w.Defs[id] != nil && represent.IsWorld(w.Defs[id].Type()) {
				return id.Name
			}
		}
	}
	name := naming.Local(decl, nil, candidates...)
	w.buf.Insert(w.buf.LineEnd(decl.Body.Lbrace+1), "\nvar "+name+" "+w.buf.Import(decl.Pos(), load.Bridge, "bridge")+"World;")
	return name
}

func (w *Worlds) inStruct(holder *types.Var, candidates []string) string {
	t := StructOf(w.Index, holder)
	if existing := WorldField(t); existing != nil {
		return existing.Name()
	}
	name, fields := w.FreeMember(t, holder.Pkg(), candidates...), syntax.Around[*ast.StructType](w.Index, w.Definition(holder)).Fields
	if w.Fset.Position(fields.Opening).Line == w.Fset.Position(fields.List[0].Pos()).Line {
		w.buf.Insert(fields.Opening+1, "\n")
	}
	w.buf.Insert(fields.Closing, "\n"+name+" "+w.buf.Import(holder.Pos(), load.Bridge, "bridge")+"World\n")
	named, _ := t.(*types.Named)
	for _, literal := range w.Literals(named) {
		if named == nil || !represent.IsUnkeyed(literal) {
			continue
		}
		// An edit of the whole literal, for a struct that is ported too, names the fields itself.
		for i, element := range literal.Elts {
			if key := syntax.Fields(t)[i].Name(); !w.Rewrites(named) {
				w.Changes = append(w.Changes, represent.Change{Node: element, Make: func() { w.buf.Insert(element.Pos(), key+": ") }})
			}
		}
	}
	return name
}

// thread gives a function a parameter for the world of the container that it is passed.
func (w *Worlds) thread(site *Site) string {
	decl := syntax.Around[*ast.FuncDecl](w.Index, site.Stmt)
	type key struct {
		decl   *ast.FuncDecl
		holder *types.Var
	}
	if name := w.byOwner[key{decl, site.Holder}]; name != "" {
		return name
	}
	name := naming.First(func(name string) bool { return edit.Identifiers(decl)[name] || w.byOwner[key{decl, nil}] == name }, nil, "world", site.Holder.Name()+"World")
	w.byOwner[key{decl, site.Holder}], w.byOwner[key{decl, nil}] = name, name
	add := func(after ast.Node, last ast.Node, text string) {
		if last != nil {
			w.buf.Insert(last.End(), ", "+text)
		} else {
			w.buf.Insert(after.End()-1, text+",")
		}
	}
	add(decl.Type.Params, lastOf(decl.Type.Params.List), name+" *"+w.buf.Import(decl.Pos(), load.Bridge, "bridge")+"World")
	for _, id := range w.Mentions(w.Func(decl)) {
		call := w.CallAt(id)
		if caller := site.Callers[call]; caller != nil {
			add(call, lastOf(call.Args), "&"+w.Text(caller))
		} else {
			add(call, lastOf(call.Args), "new("+w.buf.Import(call.Pos(), load.Bridge, "bridge")+"World)")
		}
	}
	return name
}

func lastOf[N ast.Node](nodes []N) ast.Node {
	if len(nodes) == 0 {
		return nil
	}
	return nodes[len(nodes)-1]
}

// Argument returns the text by which a site gives its container to the world.
func (w *Worlds) Argument(site *Site) string {
	text, t := w.buf.Node(site.Container), w.TypeOf(site.Container)
	switch pointer, isDeref := site.Container.(*ast.StarExpr); {
	case site.IsDirect() && !site.Lent:
		text = "&" + text
	case syntax.Is[*types.Array](t):
		text = "(" + text + ")[:]"
		if !isDeref {
			text = w.buf.Node(site.Container) + "[:]"
		}
	case isDeref && !site.Lent:
		text = w.buf.Node(pointer.X)
	}
	if site.Limit == nil {
		return text
	}
	limit := w.buf.Node(site.Limit)
	if !types.Identical(types.Default(w.TypeOf(site.Limit)), types.Typ[types.Int]) {
		limit = "int(" + limit + ")"
	}
	return w.buf.Import(site.Stmt.Pos(), load.Bridge, "bridge") + "First(" + text + ", " + limit + ")"
}
