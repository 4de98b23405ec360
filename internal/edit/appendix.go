package edit

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"
)

// An Appendix is declarations to add to the end of a package's file, which is made if there is none.
type Appendix struct {
	buffer  *Buffer
	pkg     *packages.Package
	name    string
	end     token.Pos // of the file, if it exists
	imports []imported
	text    string
}

// Appendix returns the appendix of the package's file with that name. Usable reports whether a file that
// exists may be added to; if not, the name gets a prefix.
func (b *Buffer) Appendix(pkg *packages.Package, base string, usable func(token.Pos) bool) *Appendix {
	name := filepath.Join(pkg.Dir, base)
	if i := slices.IndexFunc(b.appendices, func(a *Appendix) bool { return a.name == name }); i >= 0 {
		return b.appendices[i]
	}
	a := &Appendix{buffer: b, pkg: pkg, name: name}
	// Some file systems do not tell letter cases apart.
	isIt := func(file *ast.File) bool { return strings.EqualFold(b.prog.Filename(file.Package), name) }
	if i := slices.IndexFunc(pkg.Syntax, isIt); i >= 0 && usable(pkg.Syntax[i].Package) {
		a.end = pkg.Syntax[i].FileEnd
	} else if i >= 0 || b.prog.Source(name) != nil {
		return b.Appendix(pkg, "ecs_"+base, usable)
	}
	b.appendices = append(b.appendices, a)
	return a
}

// Add adds a declaration.
func (a *Appendix) Add(text string) {
	if text = "\n" + text + "\n"; a.end.IsValid() {
		a.buffer.Insert(a.end, text)
		return
	}
	a.text += text
	var specs [2][]string
	for _, m := range a.imports {
		if !strings.Contains(a.text, m.name+".") {
			continue
		}
		spec := strconv.Quote(m.path)
		if m.needsName() {
			spec = m.name + " " + spec
		}
		first, _, _ := strings.Cut(m.path, "/")
		group := min(strings.Count(first, "."), 1)
		specs[group] = append(specs[group], spec)
	}
	block := strings.TrimSpace(strings.Join(specs[0], "\n") + "\n\n" + strings.Join(specs[1], "\n"))
	if strings.Contains(block, "\n") {
		block = "(\n" + block + "\n)"
	}
	if block != "" {
		block = "\nimport " + block + "\n"
	}
	a.buffer.Create(a.name, "package "+a.pkg.Name+"\n"+block+a.text)
}

// Import is [Buffer.Import] for the appendix.
func (a *Appendix) Import(importPath, name string) string {
	switch i := slices.IndexFunc(a.imports, func(m imported) bool { return m.path == importPath }); {
	case a.end.IsValid():
		return a.buffer.Import(a.end, importPath, name)
	case importPath == a.pkg.PkgPath:
		return ""
	case i >= 0:
		return a.imports[i].name + "."
	}
	alias := Fresh(name, func(n string) bool {
		return a.pkg.Types.Scope().Lookup(n) != nil || slices.ContainsFunc(a.imports, func(m imported) bool { return m.name == n })
	})
	a.imports = append(a.imports, imported{alias, name, importPath})
	return alias + "."
}

// Type returns t as the appendix can write it.
func (a *Appendix) Type(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string { return strings.TrimSuffix(a.Import(p.Path(), p.Name()), ".") })
}

// Requalify returns the edits that make moved code name other packages as the appendix does.
func (a *Appendix) Requalify(info *types.Info, code ast.Node) (edits []Edit) {
	ast.Inspect(code, func(node ast.Node) bool {
		id, isName := node.(*ast.Ident)
		if sel, ok := node.(*ast.SelectorExpr); ok {
			if x, ok := sel.X.(*ast.Ident); ok {
				_, isName = info.Uses[x].(*types.PkgName)
				id = sel.Sel
			}
		}
		if !isName {
			return true
		}
		if obj := info.Uses[id]; obj != nil && obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope() && (node != id || obj.Pkg() != a.pkg.Types) {
			edits = append(edits, Of(node, a.Import(obj.Pkg().Path(), obj.Pkg().Name())+id.Name))
		}
		return false
	})
	return edits
}

// appendixImports reports whether a new file of a package imports another.
func (b *Buffer) appendixImports(pkg *packages.Package, importPath string) bool {
	return slices.ContainsFunc(b.appendices, func(a *Appendix) bool {
		return a.pkg == pkg && slices.ContainsFunc(a.imports, func(m imported) bool { return m.path == importPath && strings.Contains(a.text, m.name+".") })
	})
}
