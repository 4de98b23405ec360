package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/plan"
)

// view is one phase of a unit, as it is being written.
type view struct {
	*writer
	phase plan.Phase
	// function is set in the Pure phase.
	function *function
	// exit is the statement that leaves it, or "" to keep the exits as they are.
	exit  string
	edits []edit.Edit
}

// block returns the statements of a block that are in the phase, with their comments.
func (v view) block(block *ast.BlockStmt, nodes []*plan.Node) string {
	return v.list(block.Lbrace, block.Rbrace, nodes)
}

func (v view) list(open, end token.Pos, nodes []*plan.Node) string {
	stmts := make([]ast.Stmt, len(nodes))
	for i, n := range nodes {
		stmts[i] = n.Stmt
	}
	first, chunks, rest := edit.Chunks(v.buf, open, end, stmts)
	var text string
	for i, n := range nodes {
		statement := v.statement(n)
		if statement == "" {
			continue
		}
		if i == 0 && first != "" {
			text += strings.TrimSpace(first) + "\n"
		}
		text += chunks[i].Before + statement + chunks[i].After + "\n" + v.keepDeclaredUsed(n)
		if i == len(nodes)-1 {
			text += rest
		}
	}
	if text = strings.Trim(text, "\n"); text != "" {
		text += "\n"
	}
	return text
}

// statement returns the node's text in the phase, or "" if it has none there.
func (v view) statement(n *plan.Node) string {
	switch {
	case n.Phases&v.phase == 0, n.Kind == plan.Alias && v.phase == plan.Pure:
		return ""
	case n.Kind == plan.Guard:
		return v.guard(n)
	case n.Kind == plan.Call:
		return v.call(n)
	case n.Ready != nil && v.phase == plan.Pure:
		return v.ready(n.Ready)
	}
	edits := slices.Clone(v.edits)
	if v.exit != "" {
		for _, exit := range v.ExitsIn(n.Stmt) {
			edits = append(edits, edit.Of(exit, v.exit))
		}
	}
	return v.buf.Node(n.Stmt, edits...)
}

func (v view) guard(n *plan.Node) string {
	s := n.Stmt.(*ast.IfStmt)
	then, otherwise := v.block(s.Body, n.Then), ""
	switch other := s.Else.(type) {
	case *ast.BlockStmt:
		otherwise = v.block(other, n.Else)
	case *ast.IfStmt:
		otherwise = v.statement(n.Else[0])
	}
	start, test := s.Cond.Pos(), n.NilTest
	switch {
	case v.phase != plan.Pure || test == nil:
	case test.Rest != nil:
		start = test.Rest.Pos()
	case test.Holds:
		return v.unguarded(n.Unit, s.Body, then)
	default:
		return v.unguarded(n.Unit, s.Else, otherwise)
	}
	header := "if "
	if s.Init != nil && (v.phase != plan.Pure || !v.declaresAlias(n.Unit, s.Init)) {
		header += v.buf.Node(s.Init, v.edits...) + "; "
	}
	cond := v.buf.Text(start, s.Cond.End(), v.edits...)
	_, chained := s.Else.(*ast.IfStmt)
	chained = chained && n.Else[0].Kind != plan.Call && n.Else[0].NilTest == nil
	switch {
	case otherwise == "":
		return header + cond + " {\n" + then + "}"
	case then == "":
		return header + v.negated(s.Cond, cond) + " {\n" + strings.TrimSpace(otherwise) + "\n}"
	case chained:
		return header + cond + " {\n" + then + "} else " + otherwise
	}
	return header + cond + " {\n" + then + "} else {\n" + strings.TrimSpace(otherwise) + "\n}"
}

// unguarded returns text, which is one side of a nil test, to stand in the test's place. It keeps its
// braces if it declares a name that the unit also has outside it.
func (v view) unguarded(u *plan.Unit, side ast.Stmt, text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	declared, outside := map[string]bool{}, []string{}
	for node := range ast.Preorder(u.Body) {
		switch id, ok := node.(*ast.Ident); {
		case !ok:
		case index.Within(side, id.Pos()):
			declared[id.Name] = declared[id.Name] || v.Defs[id] != nil
		case v.ObjectOf(id) != nil && v.ObjectOf(id).Parent() != nil:
			outside = append(outside, id.Name)
		}
	}
	if slices.ContainsFunc(outside, func(name string) bool { return declared[name] }) {
		return "{\n" + text + "\n}"
	}
	return text
}

func (v view) declaresAlias(u *plan.Unit, init ast.Stmt) bool {
	declared := v.Var(init.(*ast.AssignStmt).Lhs[0])
	return u.Scope.IsOwn(v.Mentions(declared)[0])
}

// negated returns the opposite of a condition, of which text is what follows any nil test.
func (v view) negated(cond ast.Expr, text string) string {
	opposites := map[token.Token]token.Token{token.EQL: token.NEQ, token.NEQ: token.EQL}
	switch c := cond.(type) {
	case *ast.UnaryExpr:
		if strings.Contains(text, "{") { // a literal needs its parentheses in a header
			return v.buf.Node(c.X, v.edits...)
		}
		return v.buf.Node(ast.Unparen(c.X), v.edits...)
	case *ast.BinaryExpr:
		if index.HasInfo(v.TypeOf(c.X), types.IsInteger) { // with floats, NaN makes both false
			maps.Copy(opposites, map[token.Token]token.Token{token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR})
		}
		if op, ok := opposites[c.Op]; ok {
			return v.buf.Node(c.X, v.edits...) + " " + op.String() + " " + v.buf.Node(c.Y, v.edits...)
		}
	default:
		return "!" + text
	}
	return "!(" + text + ")"
}

// call returns the phase's share of a call of one of the element's methods.
func (v view) call(n *plan.Node) string {
	m := v.methods[n.Callee.Method.Object]
	if m == nil && v.phase == plan.Head { // a head has no use for a result, not even to check it
		return v.buf.Node(n.Call)
	}
	if m == nil { // it stays whole
		return v.statement(&plan.Node{Stmt: n.Stmt, Phases: n.Phases})
	}
	sel := n.Call.Fun.(*ast.SelectorExpr).Sel
	switch own := sel.Name; {
	case v.phase == plan.Pure:
		callee := v.functions[m.Function]
		name := v.qualified(n.Stmt.Pos(), v.home(), callee.name)
		return v.function.apply(name, m.Function.Component.ByPointer, v.arguments(callee, n.Callee, v.edits, true))
	case v.phase == plan.Head:
		return v.buf.Node(n.Call, edit.Of(sel, m.head))
	case v.phase == plan.Tail && m.tail != own:
		return v.buf.Node(n.Stmt, edit.Of(sel, m.tail))
	}
	return v.buf.Node(n.Stmt)
}

func (v view) ready(ready *plan.Ready) string {
	var args []string
	for _, arg := range ready.Call.Args[1:] {
		args = append(args, v.buf.Node(arg, v.edits...))
	}
	return v.function.apply(v.buf.Node(ready.Call.Fun), ready.ByPointer, args)
}
