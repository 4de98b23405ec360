package edit

import (
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/packages"
)

// imported is an import that the edits may need.
type imported struct{ name, declared, path string }

// needsName reports whether a reader could not tell the package's name from its path.
func (m imported) needsName() bool {
	unversioned, _, _ := module.SplitPathVersion(m.path)
	return m.name != m.declared || m.name != path.Base(unversioned)
}

// File returns the game's package and file that hold pos, or nils.
func (b *Buffer) File(pos token.Pos) (*packages.Package, *ast.File) {
	for _, pkg := range b.prog.Packages {
		for _, file := range pkg.Syntax {
			if file.FileStart <= pos && pos <= file.FileEnd {
				return pkg, file
			}
		}
	}
	return nil, nil
}

// Import returns the prefix, such as "bridge.", by which code at pos can refer to a package that
// calls itself name. The import is added if the edited file uses it, under another name if needed.
func (b *Buffer) Import(pos token.Pos, importPath, name string) string {
	pkg, file := b.File(pos)
	if pkg.PkgPath == importPath {
		return ""
	}
	scope := pkg.Types.Scope().Innermost(pos)
	for _, spec := range file.Imports {
		existing := pkg.TypesInfo.PkgNameOf(spec)
		if existing == nil || existing.Imported().Path() != importPath || existing.Name() == "_" {
			continue
		}
		if existing.Name() == "." {
			return ""
		}
		if scope == nil {
			return existing.Name() + "."
		}
		if _, found := scope.LookupParent(existing.Name(), pos); found == existing {
			return existing.Name() + "."
		}
	}
	tokens := b.prog.Fset.File(pos)
	if i := slices.IndexFunc(b.imports[tokens], func(m imported) bool { return m.path == importPath }); i >= 0 {
		return b.imports[tokens][i].name + "."
	}
	taken := Identifiers(file)
	alias := Fresh(name, func(n string) bool {
		return taken[n] || pkg.Types.Scope().Lookup(n) != nil || b.unseenMentions(pkg.PkgPath, n) ||
			slices.ContainsFunc(b.imports[tokens], func(m imported) bool { return m.name == n })
	})
	b.imports[tokens] = append(slices.Clip(b.imports[tokens]), imported{alias, name, importPath})
	return alias + "."
}

func (b *Buffer) unseenMentions(pkg, name string) bool {
	for _, u := range b.prog.Unseen {
		if u.Package == pkg && u.Mentions[name].IsValid() {
			return true
		}
	}
	return false
}

// Type returns t as code at pos can write it.
func (b *Buffer) Type(pos token.Pos, t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		return strings.TrimSuffix(b.Import(pos, p.Path(), p.Name()), ".")
	})
}

// fixImports adds the imports that text needs, and drops those that only the removed code used. One whose
// initialisation may matter stays, as a blank import, unless it has moved to another file of the package.
func (b *Buffer) fixImports(tokens *token.File, text string) (string, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return "", err
	}
	used := map[string]bool{}
	for node := range ast.Preorder(file) {
		if sel, ok := node.(*ast.SelectorExpr); ok {
			if id, ok := sel.X.(*ast.Ident); ok {
				used[id.Name] = true
			}
		}
	}
	var added []string
	for _, m := range b.imports[tokens] {
		switch {
		case !used[m.name]:
		case !m.needsName():
			added = append(added, strconv.Quote(m.path))
		default:
			added = append(added, m.name+" "+strconv.Quote(m.path))
		}
	}
	if pkg, before := b.File(token.Pos(tokens.Base())); before != nil {
		dropped := false
		for _, spec := range before.Imports {
			name := pkg.TypesInfo.PkgNameOf(spec)
			if name == nil || used[name.Name()] || name.Name() == "_" || name.Name() == "C" || name.Name() == "." && usesAny(file, name.Imported()) {
				continue
			}
			alias := ""
			if spec.Name != nil {
				alias = spec.Name.Name
			}
			if from := name.Imported().Path(); astutil.DeleteNamedImport(fset, file, alias, from) {
				if dropped = true; mayInitialise(pkg.Imports[from]) && !b.appendixImports(pkg, from) {
					added = append(added, "_ "+strconv.Quote(from))
				}
			}
		}
		if dropped {
			var out strings.Builder
			if err := format.Node(&out, fset, file); err != nil {
				return "", err
			}
			text = out.String()
		}
	}
	return addImports(text, added)
}

// usesAny reports whether the file has a name that a dot import of pkg would give it.
func usesAny(file *ast.File, pkg *types.Package) bool {
	names := Identifiers(file)
	return slices.ContainsFunc(pkg.Scope().Names(), func(name string) bool { return token.IsExported(name) && names[name] })
}

// mayInitialise reports whether importing a package of the game's or a third party's may run its code, or another's.
func mayInitialise(pkg *packages.Package) bool {
	if pkg == nil || pkg.TypesInfo == nil {
		return false
	}
	for id := range pkg.TypesInfo.Defs {
		if id.Name == "init" {
			return true
		}
	}
	return len(pkg.TypesInfo.InitOrder) > 0 || len(pkg.Imports) > 0
}

// addImports puts specs at the end of the last import block: in its last group if that holds
// modules, and in a new group after the standard library's.
func addImports(text string, specs []string) (string, error) {
	if len(specs) == 0 {
		return text, nil
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", text, parser.ImportsOnly)
	if err != nil {
		return "", err
	}
	offset := fset.File(file.Package).Offset
	lineEnd := func(pos token.Pos) int { return offset(pos) + strings.IndexByte(text[offset(pos):]+"\n", '\n') }
	lines := strings.Join(specs, "\n") + "\n"
	var last *ast.ImportSpec
	var block *ast.GenDecl
	at := lineEnd(file.Name.End())
	for _, decl := range file.Decls {
		gen := decl.(*ast.GenDecl) // only imports were parsed
		at = lineEnd(gen.End())
		if n := len(gen.Specs); n > 0 && gen.Specs[n-1].(*ast.ImportSpec).Path.Value != `"C"` {
			block, last = gen, gen.Specs[n-1].(*ast.ImportSpec)
		}
	}
	if block == nil {
		if len(specs) > 1 {
			lines = "(\n" + lines + ")\n"
		}
		return text[:at] + "\n\nimport " + lines + text[at:], nil
	}
	if first, _, _ := strings.Cut(last.Path.Value, "/"); !strings.Contains(first, ".") {
		lines = "\n" + lines
	}
	if block.Lparen.IsValid() {
		return strings.TrimRight(text[:offset(block.Rparen)], " \t\n") + "\n" + lines + text[offset(block.Rparen):], nil
	}
	end := lineEnd(last.End())
	return text[:offset(last.Pos())] + "(\n" + text[offset(last.Pos()):end] + "\n" + lines + ")" + text[end:], nil
}
