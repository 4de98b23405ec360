package oldgo

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/molt/molt/internal/load"
)

const (
	holdComment   = "// The go1.21 above keeps this file's loop variables shared by all the turns of a loop."
	byteOrderMark = "\uFEFF"
)

// holdAtOldLoops returns a Go file with go1.21 among its build constraints,
// which sets the version of the language for that file alone.
func holdAtOldLoops(src []byte) ([]byte, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", src, parser.PackageClauseOnly)
	if err != nil {
		return nil, err
	}
	header := string(src[:fset.Position(file.Package).Offset])
	header, marked := strings.CutPrefix(header, byteOrderMark)
	var rest string
	var goBuild, plusBuild []constraint.Expr
	for line := range strings.Lines(header) {
		expr, err := constraint.Parse(strings.TrimSpace(line))
		switch {
		case err != nil:
			rest += line
		case constraint.IsGoBuild(line):
			goBuild = append(goBuild, expr)
		default:
			plusBuild = append(plusBuild, expr)
		}
	}
	if goBuild == nil {
		goBuild = plusBuild
	}
	var held constraint.Expr = &constraint.TagExpr{Tag: "go1.21"}
	for _, expr := range goBuild {
		held = &constraint.AndExpr{X: held, Y: expr}
	}
	top := fmt.Sprintf("//go:build %s\n\n%s\n\n", held, holdComment)
	if bytes.Contains(src, []byte("\r\n")) {
		top = strings.ReplaceAll(top, "\n", "\r\n")
	}
	if marked {
		top = byteOrderMark + top
	}
	return append([]byte(top+strings.TrimLeft(rest, "\r\n")), src[fset.Position(file.Package).Offset:]...), nil
}

// holdUnchecked holds the module's files that have no types, such as those for
// other platforms, if by their syntax they may share a loop variable.
func holdUnchecked(prog *load.Program) (map[string][]byte, error) {
	checked, fields := map[string]bool{}, plainFields(prog)
	for _, pkg := range prog.Packages {
		for _, name := range pkg.GoFiles {
			checked[name] = true
		}
	}
	held := map[string][]byte{}
	err := filepath.WalkDir(prog.Dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != prog.Dir && !inModule(name):
			return fs.SkipDir
		case !entry.Type().IsRegular() || filepath.Ext(name) != ".go" || checked[name]:
			return nil
		}
		src, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		file, broken := parser.ParseFile(token.NewFileSet(), name, src, parser.ParseComments|parser.SkipObjectResolution)
		if broken == nil && file.GoVersion == "" && mayShare(file, fields) {
			held[name], err = holdAtOldLoops(src)
		}
		return err
	})
	return held, err
}

// inModule reports whether the module's go line governs a folder beneath its root.
func inModule(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err != nil && !slices.Contains([]string{"vendor", "testdata"}, filepath.Base(dir))
}

// plainFields returns the names that the game gives to fields, and to no method.
func plainFields(prog *load.Program) map[string]bool {
	var files []*ast.File
	for _, pkg := range prog.Packages {
		files = append(files, pkg.Syntax...)
	}
	for _, unseen := range prog.Unseen {
		files = append(files, unseen.Syntax)
	}
	fields, all := map[string]bool{}, inspector.New(files)
	for structure := range inspector.All[*ast.StructType](all) {
		for _, field := range structure.Fields.List {
			for _, name := range field.Names {
				fields[name.Name] = true
			}
		}
	}
	for function := range inspector.All[*ast.FuncDecl](all) {
		delete(fields, function.Name.Name)
	}
	return fields
}

// mayShare reports whether a name that a loop declares is used in a closure, or may have its address taken.
func mayShare(file *ast.File, fields map[string]bool) bool {
	for loop := range inspector.New([]*ast.File{file}).Root().Preorder((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil)) {
		variables := declared(loop.Node())
		for use := range loop.Preorder((*ast.Ident)(nil)) {
			if !slices.ContainsFunc(variables, func(v *ast.Ident) bool { return v.Name == use.Node().(*ast.Ident).Name }) {
				continue
			}
			for closure := range use.Enclosing((*ast.FuncLit)(nil)) {
				if loop.Contains(closure) {
					return true
				}
			}
			if mayBeAddressed(use, fields) {
				return true
			}
		}
	}
	return false
}

func mayBeAddressed(c inspector.Cursor, fields map[string]bool) bool {
	parent := c.Parent()
	switch c.ParentEdgeKind() {
	case edge.ParenExpr_X, edge.IndexExpr_X:
		return mayBeAddressed(parent, fields)
	case edge.SelectorExpr_X:
		isCalled := parent.ParentEdgeKind() == edge.CallExpr_Fun
		return isCalled || !fields[parent.Node().(*ast.SelectorExpr).Sel.Name] || mayBeAddressed(parent, fields)
	case edge.SliceExpr_X:
		return true
	case edge.UnaryExpr_X:
		return parent.Node().(*ast.UnaryExpr).Op == token.AND
	}
	return false
}
