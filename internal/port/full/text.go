package full

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/index"
)

func (p *porter) text(node ast.Node) string { return p.buf.Node(node) }

// ecs returns the prefix by which code at pos names package ecs.
func (p *porter) ecs(pos token.Pos) string { return p.buf.Import(pos, load.ECS, "ecs") }

// qualified returns how code at pos refers to a name of pkg.
func (p *porter) qualified(pos token.Pos, pkg *types.Package, name string) string {
	return p.buf.Import(pos, pkg.Path(), pkg.Name()) + name
}

func (p *porter) worldAt(pos token.Pos) string {
	return p.qualified(pos, p.world.Pkg(), p.world.Name())
}

func (p *porter) packageAt(pos token.Pos) *types.Package {
	pkg, _ := p.buf.File(pos)
	return pkg.Types
}

// replace replaces a node. The comments that text lacks go above its statement.
func (p *porter) replace(node ast.Node, text string) {
	p.replaceRange(node, node.Pos(), node.End(), text)
}

func (p *porter) replaceRange(node ast.Node, start, end token.Pos, text string) {
	lost := p.buf.Lost(start, end, text)
	if stmt, ok := node.(ast.Stmt); ok && p.isListed(stmt) {
		text = lost + text
	} else if lost != "" && strings.Contains(text, "{") {
		text = strings.Replace(text, "{", "{\n"+lost, 1)
	} else if lost != "" {
		for comment := range strings.Lines(lost) {
			text += " /*" + strings.ReplaceAll(strings.Trim(comment, "/*\n"), "*/", "* /") + " */"
		}
	}
	p.buf.Replace(start, end, text)
}

// drop removes a statement, a field or an element that nothing else has to look at.
func (p *porter) drop(node ast.Node) {
	p.gone[node] = true
	p.later(node, func() { p.erase(node.Pos(), node.End(), p.buf.Lost(node.Pos(), node.End())) })
}

// erase replaces code, and the comma after it, by whole lines of comment. A line that it leaves empty goes too.
func (p *porter) erase(start, end token.Pos, comments string) {
	file := p.Fset.File(start)
	source := p.Source(file.Name())
	from, to := file.Offset(start), file.Offset(end)
	if rest := bytes.TrimLeft(source[to:], " \t"); bytes.HasPrefix(rest, []byte(",")) {
		to = len(source) - len(rest) + 1
	}
	before, after := bytes.TrimRight(source[:from], " \t"), bytes.TrimLeft(source[to:], " \t\r")
	if bytes.HasSuffix(before, []byte("\n")) && bytes.HasPrefix(after, []byte("\n")) {
		from, to = len(before), len(source)-len(after)+1
		// A block should not start with a blank line, and one with nothing left closes at once.
		opening, rest := bytes.TrimRight(before, " \t\r\n"), bytes.TrimLeft(source[to:], " \t\r")
		if comments == "" && bytes.HasSuffix(opening, []byte("struct {")) && bytes.HasPrefix(rest, []byte("}")) {
			from = len(opening)
		} else if comments == "" && bytes.HasSuffix(opening, []byte("{")) && bytes.HasPrefix(rest, []byte("\n")) {
			to = len(source) - len(rest) + 1
		}
	}
	p.buf.Replace(file.Pos(from), file.Pos(to), comments)
}

// prepend adds statements at the start of a block.
func (p *porter) prepend(block *ast.BlockStmt, text string) {
	if text == "" {
		return
	}
	at := p.buf.LineEnd(block.Lbrace + 1)
	if text = "\n" + text; p.Fset.Position(block.Lbrace).Line == p.Fset.Position(block.Rbrace).Line || len(block.List) > 0 && p.Fset.Position(block.List[0].Pos()).Line == p.Fset.Position(at).Line {
		text += "\n"
	}
	p.buf.Insert(at, text)
}

// negation returns the opposite of a condition.
func (p *porter) negation(cond ast.Expr) string {
	opposites := map[token.Token]token.Token{
		token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR,
	}
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return p.text(ast.Unparen(e.X))
		}
	case *ast.BinaryExpr:
		// A NaN is neither less nor greater, so an order of floats has no opposite.
		if opposite, ok := opposites[e.Op]; ok && index.HasInfo(p.TypeOf(e.X), types.IsInteger|types.IsString) {
			return p.text(e.X) + " " + opposite.String() + " " + p.text(e.Y)
		}
		return "!(" + p.text(e) + ")"
	}
	return "!" + p.text(cond)
}

// asInt returns an index or a length, which Go lets have any integer type, as an int.
func (p *porter) asInt(e ast.Expr) string {
	if t := types.Default(p.TypeOf(e)); types.Identical(t, types.Typ[types.Int]) {
		return p.text(e)
	}
	return "int(" + p.text(e) + ")"
}

func article(noun string) string {
	if strings.ContainsAny(noun[:1], "AEIOaeio") {
		return "an " + noun
	}
	return "a " + noun
}
