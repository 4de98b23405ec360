package diff

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/verify/internal/harness/probe/state"
)

// A Line is a line of a game's source.
type Line struct {
	report.Position
	Text string `json:"text"`
}

// Writers lists the lines that write the last of the fields, which lies in
// those before it. Assignments come first, and then literals.
func Writers(prog *load.Program, fields []state.FieldInfo) []Line {
	var assignments, literals []token.Pos
	for _, pkg := range prog.Packages {
		w := writers{pkg.TypesInfo, fields}
		for _, file := range pkg.Syntax {
			if load.IsTest(prog.Filename(file.Pos())) {
				continue
			}
			for node := range ast.Preorder(file) {
				switch n := node.(type) {
				case *ast.AssignStmt:
					if slices.ContainsFunc(n.Lhs, w.isTarget) {
						assignments = append(assignments, n.Pos())
					}
				case *ast.IncDecStmt:
					if w.isTarget(n.X) {
						assignments = append(assignments, n.Pos())
					}
				case *ast.CallExpr:
					if w.changesArgument(n) {
						assignments = append(assignments, n.Pos())
					}
				case *ast.CompositeLit:
					literals = append(literals, w.inLiteral(n)...)
				}
			}
		}
	}
	var lines []Line
	for _, pos := range slices.Concat(assignments, literals) {
		line := Line{Position: prog.Position(pos)}
		line.Text = string(bytes.TrimSpace(bytes.Split(prog.Source(prog.Filename(pos)), []byte("\n"))[line.Line-1]))
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

type writers struct {
	info   *types.Info
	fields []state.FieldInfo
}

// isTarget reports whether assigning to expr changes the value.
func (w writers) isTarget(expr ast.Expr) bool {
	expr = container(expr)
	last := len(w.fields) - 1
	if w.is(expr, w.fields[last]) {
		// In a type such as Vec, only the X that lies in the same outer field counts.
		outer, ok := expr.(*ast.SelectorExpr)
		if !ok || !w.inValue(last) {
			return true
		}
		_, inField := ast.Unparen(outer.X).(*ast.SelectorExpr)
		return !inField || w.is(ast.Unparen(outer.X), w.fields[last-1])
	}
	return w.inValue(last) && w.is(expr, w.fields[last-1])
}

// inValue reports whether field i lies in a named field of another struct.
func (w writers) inValue(i int) bool {
	return i > 0 && w.fields[i-1].Owner != "" && !w.fields[i-1].Embedded
}

// container strips indexes from expr, since to write an element is to write its container.
func container(expr ast.Expr) ast.Expr {
	for {
		switch e := ast.Unparen(expr).(type) {
		case *ast.IndexExpr:
			expr = e.X
		case *ast.SliceExpr:
			expr = e.X
		case *ast.StarExpr:
			expr = e.X
		default:
			return e
		}
	}
}

func (w writers) changesArgument(call *ast.CallExpr) bool {
	name, _ := call.Fun.(*ast.Ident)
	builtin, ok := w.info.Uses[name].(*types.Builtin)
	return ok && slices.Contains([]string{"delete", "clear", "copy"}, builtin.Name()) && w.isTarget(call.Args[0])
}

// is reports whether expr names the field, or the package variable that a root is.
func (w writers) is(expr ast.Expr, field state.FieldInfo) bool {
	name, _ := expr.(*ast.Ident)
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		if selection := w.info.Selections[selector]; selection != nil {
			return selector.Sel.Name == field.Declared && typeName(declarer(selection)) == field.Owner
		}
		name = selector.Sel
	}
	v, ok := w.info.Uses[name].(*types.Var)
	return ok && field.Owner == "" && v.Pkg() != nil && (v.Pkg().Name()+"."+v.Name() == field.Declared || v.Name() == field.Declared)
}

func (w writers) inLiteral(literal *ast.CompositeLit) (places []token.Pos) {
	last := len(w.fields) - 1
	field := w.fields[last]
	if w.inValue(last) {
		field = w.fields[last-1]
	}
	t := w.info.TypeOf(literal)
	s, ok := pointee(t).Underlying().(*types.Struct)
	if !ok || typeName(t) != field.Owner {
		return nil
	}
	for i, element := range literal.Elts {
		name := s.Field(i).Name()
		if pair, keyed := element.(*ast.KeyValueExpr); keyed {
			name = types.ExprString(pair.Key)
		}
		if name == field.Declared {
			places = append(places, element.Pos())
		}
	}
	return places
}

// declarer returns the struct that declares a selected field.
func declarer(selection *types.Selection) types.Type {
	t, path := selection.Recv(), selection.Index()
	for _, i := range path[:len(path)-1] {
		t = pointee(t).Underlying().(*types.Struct).Field(i).Type()
	}
	return t
}

func pointee(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// typeName spells a type as package reflect does.
func typeName(t types.Type) string {
	return types.TypeString(types.Unalias(pointee(t)), (*types.Package).Name)
}
