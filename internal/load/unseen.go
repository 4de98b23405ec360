package load

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// Unseen is a file of the game that was parsed but not type-checked, such as one for another
// platform. Only its names are known, and a port has to keep it working all the same.
type Unseen struct {
	Package string // import path of the folder that holds it, or "" in another module
	Syntax  *ast.File
	// Mentions holds every identifier in the file, and Declares its package-level names and methods.
	Mentions, Declares map[string]token.Pos
	// Works holds the functions that are more than a stub, and "" if a variable's value is more than a constant.
	Works map[string]bool
}

func (c *checker) addUnseen(pkg string, names []string) {
	for _, name := range names {
		if !strings.HasSuffix(name, ".go") {
			continue
		}
		file, _ := c.parseOwn(name) // what could be parsed is the best there is
		if file == nil {
			continue
		}
		path := pkg
		if own := c.done[pkg]; own != nil && own.Name != file.Name.Name { // a tool, or an external test
			if path = ""; !importsAny(file, c.prog.Module, c.prog.Module+"/") {
				continue
			}
		}
		u := Unseen{Package: path, Syntax: file, Mentions: map[string]token.Pos{}, Declares: map[string]token.Pos{}, Works: map[string]bool{}}
		for node := range ast.Preorder(file) {
			switch n := node.(type) {
			case *ast.Ident:
				u.Mentions[n.Name] = n.Pos()
			case *ast.FuncDecl:
				if u.Declares[n.Name.Name] = n.Pos(); n.Body == nil || !isStub(n.Body) {
					u.Works[n.Name.Name] = true
				}
			case *ast.TypeSpec:
				u.Declares[n.Name.Name], u.Works[n.Name.Name] = n.Pos(), true
			case *ast.ValueSpec:
				if slices.ContainsFunc(n.Values, func(value ast.Expr) bool { return !isStub(value) }) {
					u.Works[""] = true
				}
			}
		}
		c.prog.Unseen = append(c.prog.Unseen, u)
	}
}

// isStub reports whether code does no more than give a constant, as a release build's version of a debug function does.
func isStub(code ast.Node) bool {
	for node := range ast.Preorder(code) {
		switch n := node.(type) {
		case *ast.BlockStmt, *ast.ReturnStmt, *ast.BasicLit:
		case *ast.Ident:
			if !slices.Contains([]string{"true", "false", "nil"}, n.Name) {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// Imports reports whether the file imports one of the paths. One that ends in a slash is a prefix.
func (u *Unseen) Imports(paths ...string) bool { return importsAny(u.Syntax, paths...) }

func importsAny(file *ast.File, paths ...string) bool {
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		imported := strings.Trim(spec.Path.Value, "\"`")
		return slices.ContainsFunc(paths, func(p string) bool {
			return imported == p || strings.HasSuffix(p, "/") && strings.HasPrefix(imported, p)
		})
	})
}

// findStrays finds the packages that only another build has, and those of other modules that import the game.
func (l *listing) findStrays(module *packages.Module, others []string) {
	l.strays = map[string][]string{}
	if module.Path == Molt {
		return
	}
	listed := map[string]bool{}
	for _, o := range l.own {
		listed[o.dir] = true
	}
	for _, root := range append([]string{module.Dir}, others...) {
		foreign := map[string]bool{root: root != module.Dir}
		// What cannot be read cannot be built either.
		_ = filepath.WalkDir(root, func(dir string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return nil
			}
			if name := entry.Name(); dir != root && (name == "vendor" || name == "testdata" || strings.HasPrefix(name, ".")) {
				return fs.SkipDir
			}
			if _, err := os.Stat(filepath.Join(dir, "go.mod")); dir != root {
				foreign[dir] = err == nil || foreign[filepath.Dir(dir)]
			}
			importsGame := func(name string) bool { return importsModule(name, module.Path) }
			if files := goFilesIn(dir); !listed[dir] && slices.ContainsFunc(files, importsGame) {
				key := ""
				if rel, err := filepath.Rel(root, dir); err == nil && !foreign[dir] {
					key = path.Join(module.Path, filepath.ToSlash(rel))
				}
				l.strays[key] = append(l.strays[key], files...)
			}
			return nil
		})
	}
}

func goFilesIn(dir string) (files []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".go") {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}

func importsModule(name, module string) bool {
	file, _ := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
	return file != nil && importsAny(file, module, module+"/")
}
