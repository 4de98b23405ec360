package finish

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/syntax"
)

// elements returns the arguments that add a whole new slice's elements, or nil if it may not be new.
func (p *Plan) elements(value ast.Expr) func(*edit.Buffer) string {
	value = ast.Unparen(value)
	isSlice := syntax.Is[*types.Slice](p.TypeOf(value))
	makesNils := p.Builtin(value, "make") != nil && !p.slots && !p.byValue
	switch {
	case p.isEmpty(value):
		p.handled = append(p.handled, value)
		return noElements
	case p.isEmptyLocal(value):
		p.remove(p.Parent(p.Definition(p.Var(value))))
		return noElements
	case !isSlice, makesNils, p.containers[value] != nil, !p.IsHandedOver(value):
		return nil
	}
	if literal, ok := value.(*ast.CompositeLit); ok && !p.slots && !p.byValue && !slices.ContainsFunc(literal.Elts, needsItsSlice) {
		return func(buf *edit.Buffer) string { return buf.Text(literal.Lbrace+1, literal.Rbrace) }
	}
	return func(buf *edit.Buffer) string { return p.spread(buf, value) }
}

// needsItsSlice reports whether an element of a literal has an index, or leaves out its type.
func needsItsSlice(element ast.Expr) bool {
	switch element.(type) {
	case *ast.KeyValueExpr, *ast.CompositeLit:
		return true
	}
	return false
}

// makesLazily reports whether stmt is `if c == nil { c = make(…) }`, which a list has no need of.
func (p *Plan) makesLazily(stmt ast.Stmt, c ast.Expr) bool {
	check, ok := stmt.(*ast.IfStmt)
	if _, at := p.Block(stmt); !ok || at < 0 || check.Init != nil || check.Else != nil || len(check.Body.List) != 1 {
		return false
	}
	test, ok := ast.Unparen(check.Cond).(*ast.BinaryExpr)
	left, right := syntax.Single(check.Body.List[0])
	return ok && test.Op == token.EQL && test.X == c && left != nil && p.Same(left, c) && p.isEmpty(right) && (!p.isAlias(c) || p.aliasOf(c).isPointer)
}

// isEmptyLocal reports whether e is the only mention of a variable that a statement of its own makes empty.
func (p *Plan) isEmptyLocal(e ast.Expr) bool {
	v := p.Var(e)
	if !syntax.IsLocal(v) || len(p.Mentions(v)) != 1 || p.LoopAround(e) != p.LoopAround(p.Definition(v)) {
		return false
	}
	stmt, _ := p.Parent(p.Definition(v)).(*ast.AssignStmt)
	if stmt == nil || len(stmt.Lhs) > 1 || syntax.Has[*ast.LabeledStmt](p.FuncAround(e)) {
		return false
	}
	_, at := p.Block(stmt)
	return at >= 0 && p.isEmpty(ast.Unparen(stmt.Rhs[0]))
}

// isEmpty reports whether a value is a new container with nothing in it.
func (p *Plan) isEmpty(value ast.Expr) bool {
	literal, isLiteral := value.(*ast.CompositeLit)
	made := p.Builtin(value, "make")
	return p.CallOf(value, "container/list.New") != nil || p.Types[value].IsNil() || isLiteral && len(literal.Elts) == 0 ||
		made != nil && (p.isMap(value) || p.IsInt(made.Args[1], 0)) && p.Of(noScope, value).Pure()
}

// initialise plans a container's first value in its owner's literal.
func (p *Plan) initialise(pair *ast.KeyValueExpr) {
	elements := noElements
	if !p.fillsLiteral(pair) {
		elements = p.elements(pair.Value)
	}
	if elements == nil {
		p.notNew(pair.Value)
		return
	}
	p.edit(pair, func(buf *edit.Buffer) {
		if text := elements(buf); text != "" {
			buf.Replace(pair.Value.Pos(), pair.Value.End(), p.listOf(buf, pair, text))
		} else {
			buf.RemoveElement(pair)
		}
	})
}

func (p *Plan) notNew(value ast.Expr) {
	p.block(value.Pos(), "start with an empty one, and append each object as it is made", "%s may have empty slots, or objects that are somewhere else too", types.ExprString(value))
}

// declare plans the holder's own declaration.
func (p *Plan) declare(holder *types.Var) {
	id := p.Definition(holder)
	elements := noElements
	if value := p.Initial(holder); value != nil && !p.fill(syntax.Around[ast.Stmt](p.Index, id), id, value) {
		if elements = p.elements(value); elements == nil {
			p.notNew(value)
			return
		}
	}
	declaration := func(buf *edit.Buffer, keyword, assign string) string {
		if text := elements(buf); text != "" {
			return id.Name + assign + p.listOf(buf, id, text)
		}
		if isArray(holder.Type()) {
			return id.Name + assign + p.zeros(buf, id, holder)
		}
		return keyword + id.Name + " " + p.listType(buf, id, holder.Type())
	}
	isOther := func(name *ast.Ident) bool { return !p.holds(p.Var(name)) }
	switch parent := p.Parent(id).(type) {
	case *ast.Field:
		if slices.ContainsFunc(parent.Names, isOther) {
			break
		}
		if parent.Names[0] == id {
			p.handled = append(p.handled, parent.Type)
			p.replace(parent.Type, func(buf *edit.Buffer) string { return p.listType(buf, id, holder.Type()) })
		}
		return
	case *ast.ValueSpec:
		if slices.ContainsFunc(parent.Names, isOther) {
			break
		}
		if len(parent.Names) == 1 || len(parent.Values) == 0 && parent.Names[0] == id {
			if parent.Type != nil {
				p.handled = append(p.handled, parent.Type)
			}
			p.replace(parent, func(buf *edit.Buffer) string {
				if len(parent.Names) > 1 {
					return buf.Node(parent, edit.Of(parent.Type, p.listType(buf, id, holder.Type())))
				}
				return declaration(buf, "", " = ")
			})
		}
		if len(parent.Names) == 1 || len(parent.Values) == 0 {
			return
		}
	case *ast.AssignStmt:
		if len(parent.Lhs) == 1 {
			p.replace(parent, func(buf *edit.Buffer) string { return declaration(buf, "var ", " := ") })
			return
		}
	}
	p.block(id.Pos(), "declare it by itself", "%s is declared together with other variables", id.Name)
}

func (p *Plan) listType(buf *edit.Buffer, at ast.Node, container types.Type) string {
	if m, ok := container.Underlying().(*types.Map); ok && p.keyed {
		return bridge(buf, at) + "Keys[" + buf.Type(at.Pos(), p.t) + ", " + buf.Type(at.Pos(), m.Elem()) + "]"
	} else if ok {
		return bridge(buf, at) + "Map[" + buf.Type(at.Pos(), m.Key()) + ", " + buf.Type(at.Pos(), p.t) + "]"
	}
	if p.slots {
		return bridge(buf, at) + "Slots[" + buf.Type(at.Pos(), loops.ElementsOf(container)) + "]"
	}
	return bridge(buf, at) + "List[" + buf.Type(at.Pos(), p.t) + "]"
}

func (p *Plan) listOf(buf *edit.Buffer, at ast.Node, elements string) string {
	if p.slots {
		return bridge(buf, at) + "SlotsOf(" + elements + ")"
	}
	return bridge(buf, at) + "ListOf(" + elements + ")"
}

// elementType returns the type that a container's elements will have.
func (p *Plan) elementType(buf *edit.Buffer, container ast.Expr) string {
	if p.slots {
		return buf.Type(container.Pos(), loops.ElementsOf(p.TypeOf(container)))
	}
	return "*" + buf.Type(container.Pos(), p.t)
}

func noElements(*edit.Buffer) string { return "" }
