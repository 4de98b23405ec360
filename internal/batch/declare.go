package batch

import (
	"fmt"
	"go/ast"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/load"
)

const declaration = `// %[1]s submits the draws of a loop together. Between its Begin and
// End, call its Flush before using an image in any other way.
var %[1]s %[2]sBatch

`

// declare adds the game's batch as near to the places that use it as it can be, and returns how
// code at a position names it.
func declare(prog *load.Program, b *edit.Buffer, library string, places []token.Pos) func(token.Pos) string {
	var pkgs []*packages.Package
	var files []*ast.File
	for _, pos := range places {
		pkg, file := b.File(pos)
		pkgs, files = appendNew(pkgs, pkg), appendNew(files, file)
	}
	if len(pkgs) > 1 {
		return declarePackage(prog, b, library, pkgs)
	}
	pkg := pkgs[0]
	taken := map[string]bool{}
	for _, file := range pkg.Syntax {
		for name := range edit.Identifiers(file) {
			taken[name] = true
		}
	}
	name := edit.Fresh("spriteBatch", func(name string) bool {
		return taken[name] || slices.ContainsFunc(prog.Unseen, func(u load.Unseen) bool { return u.Mentions[name].IsValid() })
	})
	if len(files) == 1 {
		at := declarationStart(files[0], slices.Min(places))
		b.Insert(at, fmt.Sprintf(declaration, name, b.Import(at, library, path.Base(library))))
	} else {
		alias := edit.Fresh(path.Base(library), func(name string) bool { return pkg.Types.Scope().Lookup(name) != nil })
		b.Create(freshPath(prog, filepath.Join(pkg.Dir, "spritebatch"), ".go"), batchFile(pkg.Name, name, library, alias))
	}
	return func(token.Pos) string { return name }
}

// declarePackage puts the batch in a new package, which all of pkgs can import without a cycle.
func declarePackage(prog *load.Program, b *edit.Buffer, library string, pkgs []*packages.Package) func(token.Pos) string {
	dir, importPath := pkgs[0].Dir, pkgs[0].PkgPath
	for slices.ContainsFunc(pkgs, func(p *packages.Package) bool { return !strings.HasPrefix(p.PkgPath+"/", importPath+"/") }) {
		dir, importPath = filepath.Dir(dir), path.Dir(importPath)
	}
	if path.Base(importPath) != "internal" {
		dir, importPath = filepath.Join(dir, "internal"), path.Join(importPath, "internal")
	}
	name := "drawing"
	if stem := filepath.Join(dir, name); freshPath(prog, stem, "") != stem || slices.ContainsFunc(pkgs, func(p *packages.Package) bool { return p.Name == name }) {
		name = "spritebatch"
	}
	dir = freshPath(prog, filepath.Join(dir, name), "")
	name = filepath.Base(dir)
	comment := "// Package " + name + " holds the sprite batch that the game's packages share.\n"
	b.Create(filepath.Join(dir, "batch.go"), comment+batchFile(name, "Batch", library, path.Base(library)))
	return func(pos token.Pos) string { return b.Import(pos, path.Join(importPath, name), name) + "Batch" }
}

func batchFile(pkg, name, library, alias string) string {
	spec := fmt.Sprintf("%q", library)
	if alias != path.Base(library) {
		spec = alias + " " + spec
	}
	return "package " + pkg + "\n\nimport " + spec + "\n\n" + fmt.Sprintf(declaration, name, alias+".")
}

// freshPath returns stem+ext, with a number between them if that file or folder exists.
func freshPath(prog *load.Program, stem, ext string) string {
	return edit.Fresh(stem, func(stem string) bool {
		_, err := os.Lstat(stem + ext)
		return err == nil || prog.Source(stem+ext) != nil
	}) + ext
}

// declarationStart returns where the top-level declaration that holds pos begins, comment included.
func declarationStart(file *ast.File, pos token.Pos) token.Pos {
	decl := file.Decls[slices.IndexFunc(file.Decls, func(d ast.Decl) bool { return pos < d.End() })]
	var doc *ast.CommentGroup
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		doc = decl.Doc
	case *ast.GenDecl:
		doc = decl.Doc
	}
	if doc != nil {
		return doc.Pos()
	}
	return decl.Pos()
}
