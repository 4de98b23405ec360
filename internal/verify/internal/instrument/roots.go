package instrument

import (
	"fmt"
	"go/ast"
	"go/token"
	"strings"

	"github.com/molt/molt/internal/verify/internal/patch"
)

// watchVariables makes the file's package variables part of the state.
func (f *file) watchVariables() {
	for _, decl := range f.Decls {
		if general, ok := decl.(*ast.GenDecl); ok {
			for _, name := range variables(general) {
				f.init = append(f.init, watch(f.label+"."+name, name))
			}
		}
	}
}

func watch(label, variable string) string {
	return fmt.Sprintf("%s.Watch(%q, &%s);", probe, label, variable)
}

// variables lists what a var declaration declares, but for embedded files.
func variables(decl *ast.GenDecl) (names []string) {
	if _, embeds := directive(decl.Doc, "go:embed"); embeds || decl.Tok != token.VAR {
		return nil
	}
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		if _, embeds := directive(spec.Doc, "go:embed"); embeds {
			continue
		}
		for _, name := range spec.Names {
			if name.Name != "_" {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

func directive(doc *ast.CommentGroup, name string) (argument string, ok bool) {
	if doc != nil {
		for _, comment := range doc.List {
			if rest, ok := strings.CutPrefix(comment.Text+" ", "//"+name+" "); ok {
				return strings.TrimSpace(rest), true
			}
		}
	}
	return "", false
}

const standIn = "molt:state"

// markStandIns registers the functions that give a value which the original
// keeps in a field or a variable, and the port in some other form:
//
//	//molt:state sparks
//	func (g *Game) sparkStates() []Spark
func (in *instrumenter) markStandIns(f *file) error {
	for _, function := range f.functions() {
		name, ok := directive(function.Doc, standIn)
		if !ok {
			continue
		}
		if !token.IsIdentifier(name) || function.Type.Params.NumFields() != 0 || function.Type.Results.NumFields() != 1 {
			at := in.position(function.Pos())
			return fmt.Errorf("%s:%d: //molt:state needs the name of a field or variable, and a function with no parameter and one result", at.File, at.Line)
		}
		in.StandIns = true
		value := function.Name.Name
		if owner, _, isMethod := strings.Cut(patch.FuncName(function), "."); isMethod {
			value = "(*" + owner + ")." + value
		} else {
			name = f.label + "." + name
		}
		f.init = append(f.init, fmt.Sprintf("%s.StandIn(%q, %s)", probe, name, value))
	}
	return nil
}
