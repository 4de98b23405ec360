// Package patch prepares an overlay for the go command: changes to source
// files that leave the files on disk alone.
//
// It finds what to change by declaration, so it survives most new versions of
// the source, and it never moves a line.
package patch

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// An Overlay holds the new content of files, by absolute path. Nil removes a file.
type Overlay map[string][]byte

// An Edit replaces the source from Start to End.
type Edit struct {
	Start, End token.Pos
	Text       string
}

// Insert returns an edit that adds text at a place.
func Insert(at token.Pos, text string) Edit { return Edit{at, at, text} }

// Apply returns src with the edits made. They must not overlap.
func Apply(file *token.File, src []byte, edits []Edit) []byte {
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.Start, b.Start) })
	var out []byte
	done := 0
	for _, e := range edits {
		out = append(append(out, src[done:file.Offset(e.Start)]...), e.Text...)
		done = file.Offset(e.End)
	}
	return append(out, src[done:]...)
}

// Change makes changes to the package in root/dir, in its files for every
// platform. Each must apply somewhere.
func (o Overlay) Change(root, dir string, changes ...Change) error {
	files, err := GoFiles(filepath.Join(root, dir))
	if err != nil {
		return fmt.Errorf("it has no package %s", dir)
	}
	applied := make([]bool, len(changes))
	for _, name := range files {
		if err := o.changeFile(name, changes, applied); err != nil {
			return err
		}
	}
	for i, change := range changes {
		if !applied[i] && !change.optional {
			return fmt.Errorf("its package in %q has no %s", dir, change.what)
		}
	}
	return nil
}

func (o Overlay) changeFile(name string, changes []Change, applied []bool) (err error) {
	src, changed := o[name]
	if changed && src == nil {
		return nil // the file has been removed
	} else if !changed {
		if src, err = os.ReadFile(name); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(changes, func(c Change) bool { return bytes.Contains(src, []byte(c.word)) }) {
		return nil
	}
	fset := token.NewFileSet()
	// A newer Go's library may have syntax that this parser objects to, and still reads. The compiler is the judge.
	syntax, _ := parser.ParseFile(fset, name, src, parser.ParseComments|parser.SkipObjectResolution|parser.AllErrors)
	var edits []Edit
	for i, change := range changes {
		found := change.find(syntax)
		applied[i] = applied[i] || len(found) > 0
		edits = append(edits, found...)
		for _, spec := range change.imports {
			if e := Insert(syntax.Name.End(), "; import "+spec); len(found) > 0 && !slices.Contains(edits, e) && !bytes.Contains(src, []byte(e.Text)) {
				edits = append(edits, e)
			}
		}
	}
	if len(edits) > 0 {
		o[name] = Apply(fset.File(syntax.FileStart), src, edits)
	}
	return nil
}

// GoFiles lists a folder's Go files, without its tests.
func GoFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var files []string
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return files, err
}

// Write saves the overlay in dir. It returns the file for the -overlay flag, and
// a replacer that turns the names of the saved files into those that they stand for.
func (o Overlay) Write(dir string) (index string, names *strings.Replacer, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", nil, err
	}
	replace := map[string]string{}
	var pairs []string
	for name, content := range o {
		if replace[name] = ""; content == nil {
			continue
		}
		replace[name] = filepath.Join(dir, strconv.Itoa(len(replace))+".go")
		pairs = append(pairs, replace[name], name)
		if err := os.WriteFile(replace[name], content, 0o666); err != nil {
			return "", nil, err
		}
	}
	text, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", nil, err
	}
	index = filepath.Join(dir, "overlay.json")
	return index, strings.NewReplacer(pairs...), os.WriteFile(index, text, 0o666)
}

// FuncName names a function as Name, and a method as Type.Name.
func FuncName(decl *ast.FuncDecl) string {
	if decl.Recv == nil || len(decl.Recv.List) == 0 {
		return decl.Name.Name
	}
	for node := range ast.Preorder(decl.Recv.List[0].Type) {
		if ident, ok := node.(*ast.Ident); ok {
			return ident.Name + "." + decl.Name.Name
		}
	}
	return decl.Name.Name
}
