package edit

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/molt/molt/internal/load"
)

// Compile type-checks a game with some files changed. Edits may have taken away a variable's last use, which
// Go refuses, so it drops such variables.
func Compile(prog *load.Program, files map[string][]byte) (*load.Program, error) {
	for {
		edited, err := prog.With(files)
		var compile *load.CompileError
		if !errors.As(err, &compile) {
			return edited, err
		}
		mended := map[string][]byte{}
		for _, fault := range slices.Backward(compile.Faults) {
			if at := unusedFault.FindStringSubmatch(fault); at != nil {
				name := filepath.Join(prog.Dir, filepath.FromSlash(at[1]))
				line, _ := strconv.Atoi(at[2])
				column, _ := strconv.Atoi(at[3])
				// One at a time in each file, since an edit moves the others.
				if mended[name] == nil && files[name] != nil {
					mended[name] = dropUnused(files[name], line, column)
				}
			}
		}
		if maps.DeleteFunc(mended, func(_ string, text []byte) bool { return text == nil }); len(mended) == 0 {
			return nil, err
		}
		maps.Copy(files, mended)
	}
}

var unusedFault = regexp.MustCompile(`^(.*):(\d+):(\d+): (?:declared and not used: \S+|label \S+ declared and not used)$`)

// dropUnused returns the source without the variable or label that is declared at a place, or nil.
func dropUnused(source []byte, line, column int) []byte {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", source, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	tokens := fset.File(file.Package)
	pos := tokens.LineStart(line) + token.Pos(column-1)
	path, _ := astutil.PathEnclosingInterval(file, pos, pos+1)
	id, ok := path[0].(*ast.Ident)
	if !ok {
		return nil
	}
	e := Of(id, "_")
	switch parent := path[1].(type) {
	case *ast.LabeledStmt:
		e = Edit{Start: parent.Pos(), End: parent.Stmt.Pos(), Text: ""}
	case *ast.RangeStmt:
		if key := parent.Key.(*ast.Ident); key.Name == "_" || parent.Value == nil {
			e = Edit{Start: key.Pos(), End: parent.Range, Text: ""}
		} else if parent.Value == id {
			e = Edit{Start: key.End(), End: id.End(), Text: ""}
		}
	case *ast.AssignStmt:
		_, isListed := path[2].(*ast.BlockStmt)
		switch {
		case len(parent.Lhs) == 1 && isListed && onlyNames(parent.Rhs[0]):
			e = Edit{Start: parent.Pos(), End: skipLineEnd(source, tokens, parent.End()), Text: ""}
		case !slices.ContainsFunc(parent.Lhs, func(left ast.Expr) bool { return left != id && left.(*ast.Ident).Name != "_" }):
			e = Edit{Start: id.Pos(), End: parent.TokPos + 2, Text: "_" + string(source[tokens.Offset(id.End()):tokens.Offset(parent.TokPos)]) + "="}
		}
	}
	text, err := finish(string(source[:tokens.Offset(e.Start)])+e.Text+string(source[tokens.Offset(e.End):]), source)
	if err != nil {
		return nil
	}
	return text
}

// onlyNames reports whether working out an expression has no effect.
func onlyNames(e ast.Expr) bool {
	for node := range ast.Preorder(e) {
		if unary, ok := node.(*ast.UnaryExpr); ok && unary.Op == token.ARROW {
			return false
		}
		if _, ok := node.(*ast.CallExpr); ok {
			return false
		}
	}
	return true
}

func skipLineEnd(source []byte, tokens *token.File, pos token.Pos) token.Pos {
	rest := source[tokens.Offset(pos):]
	return pos + token.Pos(len(lineEnd.Find(rest)))
}

var lineEnd = regexp.MustCompile(`^[ \t]*\r?\n`)
