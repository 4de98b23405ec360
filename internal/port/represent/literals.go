package represent

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/syntax"
)

func isMolts(obj types.Object) bool { return load.IsMolt(syntax.PathOf(obj)) }

// A setting is one element of a literal.
type setting struct {
	field *types.Var
	value ast.Expr
	// index is its place in the literal as it was written.
	index int
}

// A group is the settings of one component, or one setting of a field that stays.
type group struct {
	component *Component
	settings  []setting
}

// groupsOf returns a literal's elements in the order in which they will be written.
func (s *Survey) groupsOf(o *Object, literal *ast.CompositeLit) (groups []*group) {
	byComponent := map[*Component]*group{}
	for i, element := range literal.Elts {
		one := setting{value: element, index: i}
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			one.field, one.value = s.Var(pair.Key), pair.Value
		} else {
			one.field = syntax.Fields(o.Type)[i]
		}
		c := o.Holding(one.field)
		g := byComponent[c]
		if g == nil || c == nil {
			g = &group{component: c}
			groups, byComponent[c] = append(groups, g), g
		}
		g.settings = append(g.settings, one)
	}
	return groups
}

// reordered returns the values whose order matters and would change, and whether they can be worked out beforehand.
func (s *Survey) reordered(o *Object, literal *ast.CompositeLit) (changes, canHoist bool) {
	var order []setting
	for _, g := range s.groupsOf(o, literal) {
		order = append(order, g.settings...)
	}
	if slices.IsSortedFunc(order, func(a, b setting) int { return a.index - b.index }) {
		return false, true
	}
	each := make([]*effects.Effects, len(order))
	for i, one := range order {
		if each[i] = (&effects.Effects{}); s.Types[one.value].Value == nil {
			each[i] = s.Of(effects.Scope{Private: one.value}, one.value)
		}
	}
	canHoist = s.isFirstInStatement(literal)
	for i, a := range each {
		for j, b := range each[:i] {
			x, _, conflicts := s.Conflict(a, b, true)
			isUnknown := a.Unknown.Found() && !b.Pure() || b.Unknown.Found() && !a.Pure()
			changes = changes || order[i].index < order[j].index && (conflicts || isUnknown || a.Ordered.Found() && b.Ordered.Found())
			// Go leaves open when a variable is read among calls that change it.
			if named, ok := types.Unalias(rootType(x)).(*types.Named); conflicts && (!ok || s.Own(named.Obj().Pkg()) != nil) {
				canHoist = false
			}
		}
	}
	return changes, canHoist
}

func rootType(a effects.Access) types.Type {
	if a.Place == nil {
		return nil
	}
	return a.Place.At(0).Type
}

// isFirstInStatement reports whether a literal is always worked out by a plain statement, before any call outside it.
func (s *Survey) isFirstInStatement(literal *ast.CompositeLit) bool {
	stmt := syntax.Around[ast.Stmt](s.Index, literal)
	switch stmt.(type) {
	case *ast.AssignStmt, *ast.ReturnStmt, *ast.ExprStmt, *ast.DeclStmt:
	default:
		return false
	}
	if _, at := s.Block(stmt); at < 0 || syntax.Has[*ast.LabeledStmt](s.FuncAround(stmt)) {
		return false
	}
	for node := range syntax.All[ast.Expr](stmt) {
		switch n := node.(type) {
		case *ast.CallExpr:
			if n.End() <= literal.Pos() {
				return false
			}
		case *ast.BinaryExpr:
			if syntax.Within(n, literal.Pos()) {
				return false
			}
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				return false
			}
		}
	}
	rest := s.Of(effects.Scope{Private: stmt, Ignored: []ast.Node{literal}}, stmt)
	_, _, conflicts := s.Conflict(rest, s.Of(effects.Scope{Private: literal}, literal), true)
	return !conflicts
}

func (s *Survey) checkLiteral(o *Object, literal *ast.CompositeLit) *report.Blocker {
	name, pos := o.Type.Obj().Name(), literal.Pos()
	if !s.Editable(pos) {
		return s.Blocker(pos, "have the generator call a constructor", "a generated file has a literal of %s", name)
	}
	if !s.MayImport(s.PackageAt(pos), o.Type.Obj().Pkg()) {
		return s.Blocker(pos, "call a constructor", "a %s is made where its package cannot be imported", name)
	}
	for _, g := range s.groupsOf(o, literal) {
		if field := g.settings[0].field; !syntax.HasField(o.Type, field) {
			return s.Blocker(pos, "write a literal of the embedded struct", "this literal names the promoted field %s", field.Name())
		}
	}
	for _, c := range o.Components {
		if field := c.Fields[0]; c.AsIs && s.PackageAt(pos) != field.Pkg() && (!field.Exported() || !s.Nameable(field.Type(), s.PackageAt(pos))) {
			return s.Blocker(pos, "call a constructor", "a %s is made where %s cannot be named", name, field.Name())
		}
	}
	if s.ReadsTooEarly(o, literal, o.Spawned[literal]) {
		return s.Blocker(pos, "make the call before the literal", "a call in this literal changes a variable that an earlier field is set to")
	}
	if changes, canHoist := s.reordered(o, literal); changes && !canHoist {
		return s.Blocker(pos, "list the fields of each vector together", "grouping the fields of this literal would change the order in which their values are worked out")
	}
	return nil
}

// ReadsTooEarly reports whether a value that becomes an argument reads a variable which a later call changes. Go
// reads a literal's variables after its calls.
func (s *Survey) ReadsTooEarly(o *Object, literal *ast.CompositeLit, isSpawned bool) bool {
	for _, g := range s.groupsOf(o, literal) {
		for _, one := range g.settings {
			isArgument := isSpawned || g.component != nil && g.component.AsIs && !isLiteral(one.value)
			later := slices.DeleteFunc(slices.Clone(literal.Elts[one.index+1:]), func(e ast.Expr) bool { return !syntax.Has[*ast.CallExpr](e) })
			if !isArgument || len(later) == 0 {
				continue
			}
			reads := s.Of(effects.Scope{Private: one.value}, one.value)
			reads.Accesses = slices.DeleteFunc(reads.Accesses, func(a effects.Access) bool { return a.Write || !syntax.Within(one.value, a.Pos) })
			if len(reads.Accesses) > 0 && slices.ContainsFunc(later, func(e ast.Expr) bool {
				_, changed, found := s.Conflict(reads, s.Of(effects.Scope{Private: e}, e), true)
				return found && s.IsGames(changed.Place)
			}) {
				return true
			}
		}
	}
	return false
}

func isLiteral(e ast.Expr) bool {
	if address, ok := ast.Unparen(e).(*ast.UnaryExpr); ok && address.Op == token.AND {
		e = address.X
	}
	_, ok := ast.Unparen(e).(*ast.CompositeLit)
	return ok
}

// lineWidth is the longest literal that stays on one line.
const lineWidth = 72

func (s *Survey) rewriteLiteral(buf *edit.Buffer, o *Object, literal *ast.CompositeLit) {
	first, chunks, rest := edit.Chunks(buf, literal.Lbrace, literal.Rbrace, literal.Elts)
	values := s.valuesOf(buf, o, literal)
	pos := literal.Pos()
	var items []item
	groups, isSpawned := s.groupsOf(o, literal), o.Spawned[literal]
	for _, g := range groups {
		c, one := g.component, g.settings[0]
		switch {
		case isSpawned && c.AsIs:
			items = append(items, item{chunks[one.index], s.byValue(buf, one.value, values[one.index])})
		case one.field.Name() == "_":
		case c == nil || c.AsIs && !s.becomesView(o, c):
			items = append(items, item{chunks[one.index], one.field.Name() + ": " + values[one.index]})
		case c.AsIs:
			items = append(items, item{chunks[one.index], c.Selector() + ": " + s.pointerTo(buf, one.value, values[one.index])})
		default:
			var inner []item
			for _, one := range g.settings {
				inner = append(inner, item{chunks[one.index], one.field.Name() + ": " + values[one.index]})
			}
			key := s.componentKey(buf, pos, o, c)
			if isSpawned {
				key = c.TypeAt(buf, pos)
			}
			items = append(items, item{text: key + braces("", inner, "", false)})
		}
	}
	for _, c := range o.Components {
		if !isSpawned && s.becomesView(o, c) && !slices.ContainsFunc(groups, func(g *group) bool { return g.component == c }) {
			items = append(items, item{text: s.componentKey(buf, pos, o, c) + "{}"})
		}
	}
	isTall := s.Fset.Position(literal.Lbrace).Line != s.Fset.Position(literal.Rbrace).Line
	text := braces(first, slices.DeleteFunc(items, func(it item) bool { return it.text == "" && strings.TrimSpace(it.Before+it.After) == "" }), rest, isTall && !isSpawned)
	if isSpawned {
		text = "(" + text[1:len(text)-1] + ")"
	}
	buf.Replace(literal.Lbrace, literal.Rbrace+1, text)
}

// byValue returns a component that a literal gives by value or by pointer, or "" if it is zero.
func (s *Survey) byValue(buf *edit.Buffer, value ast.Expr, text string) string {
	value = ast.Unparen(value)
	if address, ok := value.(*ast.UnaryExpr); ok && address.Op == token.AND {
		value, text = ast.Unparen(address.X), strings.TrimPrefix(text, "&")
	} else if call := s.CallOf(value, load.Bridge+".Ptr"); call != nil {
		value, text = call.Args[0], buf.Node(call.Args[0])
	} else if syntax.Is[*types.Pointer](s.TypeOf(value)) {
		return "*" + text
	}
	if literal, ok := value.(*ast.CompositeLit); ok && len(literal.Elts) == 0 {
		return ""
	}
	return text
}

// valuesOf returns the text of each value. Those whose order would change are first put in variables.
func (s *Survey) valuesOf(buf *edit.Buffer, o *Object, literal *ast.CompositeLit) []string {
	values := make([]string, len(literal.Elts))
	settings := make([]setting, len(literal.Elts))
	for _, g := range s.groupsOf(o, literal) {
		for _, one := range g.settings {
			values[one.index], settings[one.index] = buf.Node(one.value), one
		}
	}
	if changes, _ := s.reordered(o, literal); !changes {
		return values
	}
	stmt, fn := syntax.Around[ast.Stmt](s.Index, literal), s.FuncAround(literal)
	if s.temporaries[fn] == nil {
		s.temporaries[fn] = map[string]bool{}
	}
	used := s.variablesIn(fn)
	for i, one := range settings {
		if s.Types[one.value].Value == nil && !s.Of(effects.Scope{Private: one.value}, one.value).Pure() {
			name := edit.Unexported(one.field.Name())
			name = naming.First(func(n string) bool { return used[n] || s.temporaries[fn][n] }, s.temporaries[fn], name, "new"+naming.Title(name))
			buf.Insert(stmt.Pos(), name+" := "+values[i]+"\n")
			values[i] = name
		}
	}
	return values
}

// variablesIn returns the names in a function that a new variable could hide.
func (s *Survey) variablesIn(fn ast.Node) map[string]bool {
	names := map[string]bool{}
	for id := range syntax.All[*ast.Ident](fn) {
		if obj := s.ObjectOf(id); obj == nil || obj.Parent() != nil {
			names[id.Name] = true
		}
	}
	return names
}

// becomesView reports whether a component is to be held by pointer, and is not yet.
func (s *Survey) becomesView(o *Object, c *Component) bool {
	return o.Layout == report.Views && (!c.AsIs || !syntax.Is[*types.Pointer](c.Fields[0].Type()))
}

// TypeAt returns a component's type as code at pos can write it.
func (c *Component) TypeAt(buf *edit.Buffer, pos token.Pos) string {
	return c.TypeText(func(t types.Type) string { return buf.Type(pos, t) }, func(path, name string) string { return buf.Import(pos, path, name) })
}

func (s *Survey) componentKey(buf *edit.Buffer, pos token.Pos, o *Object, c *Component) string {
	if o.Layout == report.Views {
		return c.Selector() + ": &" + c.TypeAt(buf, pos)
	}
	return c.Selector() + ": " + c.TypeAt(buf, pos)
}

func (s *Survey) pointerTo(buf *edit.Buffer, value ast.Expr, text string) string {
	if _, isLiteral := ast.Unparen(value).(*ast.CompositeLit); isLiteral && strings.HasSuffix(text, "}") {
		return "&" + text
	}
	return buf.Import(value.Pos(), load.Bridge, "bridge") + "Ptr(" + text + ")"
}

// An item is one element of a literal, with its comments.
type item struct {
	edit.Chunk
	text string
}

func braces(first string, items []item, rest string, isTall bool) string {
	var wide []string
	tall := "{" + first + "\n"
	for _, it := range items {
		isTall = isTall || strings.TrimSpace(it.Before+it.After) != ""
		if wide = append(wide, it.text); it.text != "" {
			it.text += ","
		}
		tall += strings.TrimLeft(it.Before, "\n") + it.text + it.After + "\n"
	}
	if line := strings.Join(wide, ", "); !isTall && len(line) <= lineWidth && !strings.Contains(line+first+rest, "\n") && first == "" {
		return "{" + line + "}"
	}
	return tall + rest + "}"
}
