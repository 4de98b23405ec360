package patch

import (
	"go/ast"
	"os"
	"regexp"
	"strconv"
	"strings"
)

// A Change is something to find in a package and edit.
type Change struct {
	what     string // for the message when it is missing
	word     string // a file without it need not be parsed
	optional bool
	imports  []string // that a file gains if it is edited
	find     func(*ast.File) []Edit
}

// Optional returns c as a change that need not apply.
func (c Change) Optional() Change {
	c.optional = true
	return c
}

// In returns c as a change to one function, given as Name or Type.Name.
func (c Change) In(function string) Change {
	return Change{what: c.what + " in " + function, word: c.word, optional: c.optional, find: func(file *ast.File) []Edit {
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && FuncName(f) == function {
				return c.find(&ast.File{Name: file.Name, Decls: []ast.Decl{f}})
			}
		}
		return nil
	}}
}

// Displace renames the declarations of functions, given as Name or Type.Name,
// from F to real_F. Their callers then reach a new F, which may call the old.
func Displace(functions ...string) []Change {
	var changes []Change
	for _, function := range functions {
		changes = append(changes, Rename(function, "real_"+function[strings.Index(function, ".")+1:]))
	}
	return changes
}

// Rename renames the declaration of a function, and none of its uses.
func Rename(function, to string) Change {
	word := function[strings.Index(function, ".")+1:] + "("
	return Change{what: "func " + function, word: word, find: func(file *ast.File) (edits []Edit) {
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && FuncName(f) == function {
				edits = append(edits, Edit{f.Name.Pos(), f.Name.End(), to})
			}
		}
		return edits
	}}
}

// Redirect makes the calls of a function, given as Name or pkg.Name, call another.
func Redirect(function, to string) Change {
	return Change{what: "call of " + function, word: function + "(", find: func(file *ast.File) (edits []Edit) {
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.CallExpr); ok && spelling(call.Fun) == function {
				edits = append(edits, Edit{call.Fun.Pos(), call.Fun.End(), to})
			}
		}
		return edits
	}}
}

func spelling(expr ast.Expr) string {
	switch e := expr.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return spelling(e.X) + "." + e.Sel.Name
	}
	return "?"
}

// AddField adds a field after the last one of a struct type.
func AddField(typeName, field string) Change {
	return Change{what: "struct " + typeName, word: typeName + " struct", find: func(file *ast.File) (edits []Edit) {
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok && spec.Name.Name == typeName {
				if s, ok := spec.Type.(*ast.StructType); ok && len(s.Fields.List) > 0 {
					edits = append(edits, Insert(s.Fields.List[len(s.Fields.List)-1].End(), "; "+field))
				}
			}
		}
		return edits
	}}
}

// Relink changes the symbol that a //go:linkname directive defines.
func Relink(symbol, to string) Change {
	return Change{what: "linkname for " + symbol, word: " " + symbol, find: func(file *ast.File) (edits []Edit) {
		for _, group := range file.Comments {
			for _, c := range group.List {
				if rest, ok := strings.CutSuffix(c.Text, " "+symbol); ok && strings.HasPrefix(rest, "//go:linkname ") {
					edits = append(edits, Edit{c.Pos(), c.End(), rest + " " + to})
				}
			}
		}
		return edits
	}}
}

// Prepend starts each function whose Name or Type.Name matches the pattern with
// a statement, so it works whatever the function's other parameters are. In the
// statement, $0 is the receiver, $1 the first parameter, $* all of them, and
// $name the function's name in quotes. The file gains the imports.
func Prepend(pattern, statement string, imports ...string) Change {
	matches := regexp.MustCompile("^(?:" + pattern + ")$").MatchString
	return Change{what: "func " + pattern, imports: imports, find: func(file *ast.File) (edits []Edit) {
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && f.Body != nil && matches(FuncName(f)) {
				text := os.Expand(statement, func(variable string) string { return argument(f, variable) })
				edits = append(edits, Insert(f.Body.Lbrace+1, text+";"))
			}
		}
		return edits
	}}
}

func argument(f *ast.FuncDecl, variable string) string {
	parameters := fieldNames(f.Type.Params)
	switch variable {
	case "name":
		return strconv.Quote(f.Name.Name)
	case "*":
		return strings.Join(parameters, ", ")
	case "0":
		return strings.Join(fieldNames(f.Recv), "")
	}
	if n, _ := strconv.Atoi(variable); n >= 1 && n <= len(parameters) {
		return parameters[n-1]
	}
	return "_" // which the compiler will refuse
}

func fieldNames(list *ast.FieldList) (names []string) {
	for _, field := range list.List {
		for _, name := range field.Names {
			names = append(names, name.Name)
		}
	}
	return names
}
