package oldgo

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/packages"

	"github.com/molt/molt/internal/edit"
)

const hoistComment = "// Declared once: every turn of the loop shares this, as before Go 1.22.\n"

// A hoister moves the declarations of loop variables out in front of their loops.
type hoister struct {
	edits *edit.Buffer
	pkg   *packages.Package
	added map[*types.Scope][]string
}

func newHoister(edits *edit.Buffer, pkg *packages.Package) *hoister {
	return &hoister{edits, pkg, map[*types.Scope][]string{}}
}

// hoistAll reports whether it could hoist every one of the loops, which stand in source order.
func (h *hoister) hoistAll(loops []inspector.Cursor) bool {
	// Backwards, because an inner loop may stand in the text that an outer one moves.
	for _, loop := range slices.Backward(loops) {
		if !h.hoist(loop) {
			return false
		}
	}
	return h.edits.Err() == nil
}

func (h *hoister) hoist(loop inspector.Cursor) bool {
	statement := loop
	for statement.ParentEdgeKind() == edge.LabeledStmt_Stmt {
		statement = statement.Parent()
		// A jump to the loop would no longer declare its variables anew.
		if slices.Contains(gotoLabels(statement), statement.Node().(*ast.LabeledStmt).Label.Name) {
			return false
		}
	}
	var declarations string
	switch node := loop.Node().(type) {
	case *ast.ForStmt:
		declarations = h.edits.Node(node.Init) + "\n"
		h.edits.Replace(node.Init.Pos(), node.Init.End(), "")
	case *ast.RangeStmt:
		var ok bool
		if declarations, ok = h.rangeDeclarations(node); !ok {
			return false
		}
		h.edits.Replace(node.TokPos, node.TokPos+token.Pos(len(":=")), "=")
	}
	declarations = hoistComment + declarations
	if !h.claimNames(loop, statement) {
		declarations = "{\n" + declarations
		h.edits.Insert(statement.Node().End(), "\n}")
	}
	h.edits.Insert(statement.Node().Pos(), declarations)
	return true
}

// rangeDeclarations declares a range loop's variables, if their types can be
// written there and they would hide no name that the loop's head needs.
func (h *hoister) rangeDeclarations(loop *ast.RangeStmt) (text string, ok bool) {
	needed := edit.Identifiers(loop.X)
	for _, name := range slices.Backward(declared(loop)) {
		t := h.pkg.TypesInfo.TypeOf(name)
		if t == nil || needed[name.Name] {
			return "", false
		}
		spelling := h.edits.Type(loop.Pos(), t)
		expr, err := parser.ParseExpr(spelling)
		if err != nil || !h.means(loop.Pos(), spelling, t) {
			return "", false
		}
		maps.Copy(needed, edit.Identifiers(expr))
		text = "var " + name.Name + " " + spelling + "\n" + text
	}
	return text, true
}

// means reports whether the spelling denotes t at pos. It does not where the
// type is unexported, hidden by another name, or of a package that the file does not import.
func (h *hoister) means(pos token.Pos, spelling string, t types.Type) bool {
	value, err := types.Eval(h.pkg.Fset, h.pkg.Types, pos, spelling)
	return err == nil && value.IsType() && types.Identical(value.Type, t)
}

// claimNames reports whether the loop's variables can be declared in the block
// around it without a clash, and without hiding anything.
func (h *hoister) claimNames(loop, statement inspector.Cursor) bool {
	info := h.pkg.TypesInfo
	scope := info.Scopes[loop.Node()].Parent()
	var names []string
	for _, name := range declared(loop.Node()) {
		if scope.Lookup(name.Name) != nil || slices.Contains(h.added[scope], name.Name) {
			return false
		}
		names = append(names, name.Name)
	}
	for c := range statement.Parent().Preorder((*ast.Ident)(nil)) {
		use := c.Node().(*ast.Ident)
		if object := info.Uses[use]; object != nil && object.Parent() != nil && use.Pos() > statement.Node().Pos() &&
			slices.Contains(names, use.Name) && !scope.Contains(object.Pos()) {
			return false
		}
	}
	h.added[scope] = append(h.added[scope], names...)
	return len(gotoLabels(statement)) == 0 // a goto may not jump over a declaration
}

// gotoLabels lists the targets of the goto statements in the function around c.
func gotoLabels(c inspector.Cursor) []string {
	var labels []string
	for function := range c.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		for branch := range function.Preorder((*ast.BranchStmt)(nil)) {
			if jump := branch.Node().(*ast.BranchStmt); jump.Tok == token.GOTO {
				labels = append(labels, jump.Label.Name)
			}
		}
		break
	}
	return labels
}
