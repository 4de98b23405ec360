package workspace

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strconv"
)

// A snapshot holds files' contents by their slash-separated names.
type snapshot map[string][]byte

// takeSnapshot reads the files under root that a port may change.
func takeSnapshot(root string) (snapshot, error) {
	return readFiles(os.DirFS(root), func(name string) bool {
		return path.Ext(name) == ".go" || path.Base(name) == "go.mod" || name == "go.sum" ||
			within(name, libraryDir) || within(name, "vendor")
	})
}

func readFiles(fsys fs.FS, wanted func(name string) bool) (snapshot, error) {
	files := snapshot{}
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && wanted(name) {
			files[name], err = fs.ReadFile(fsys, name)
		}
		return err
	})
	return files, err
}

// An importSpec is an import path, and the bytes that its literal takes up.
type importSpec struct {
	path       string
	start, end int
}

// importsOf lists a Go file's imports, whatever platform the file is for. A
// file that does not parse is left for the compiler to report.
func importsOf(name string, src []byte) []importSpec {
	if src == nil || path.Ext(name) != ".go" {
		return nil
	}
	fset := token.NewFileSet()
	file, _ := parser.ParseFile(fset, name, src, parser.ImportsOnly)
	var specs []importSpec
	for _, spec := range file.Imports {
		if imported, err := strconv.Unquote(spec.Path.Value); err == nil {
			start := fset.Position(spec.Path.Pos()).Offset
			specs = append(specs, importSpec{imported, start, start + len(spec.Path.Value)})
		}
	}
	return specs
}
