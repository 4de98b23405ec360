// Package write writes a plan's functions and systems, and edits the loops that they come from.
package write

import (
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/port/owner"
	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/port/steps"
	"github.com/molt/molt/internal/syntax"
)

// File is where a package's functions and systems are declared.
const File = "systems.go"

// A Writer writes one port.
type Writer struct {
	*steps.Planner
	Survey   *represent.Survey
	Buf      *edit.Buffer
	Registry *naming.Registry
	Objects  map[*types.Named]*represent.Object

	functions map[ast.Node]*function // by the first statement of a step, or a helper's declaration
	// declared has the name of each function or system, by its package and its text without that name.
	declared map[string]string
	frames   map[*types.Package]*frameType
	edited   map[*ast.FuncDecl]bool
	// bodies holds the text of each function, whose comments need no other place.
	bodies          []string
	rests           map[*ast.FuncDecl]string
	narrowedAlready map[ast.Stmt]bool
	locals          map[*ast.FuncDecl]map[string]bool
	worlds          *owner.Worlds
	written         map[*types.Named]*Written
	claims          map[verb][]*claim
	claimed         map[*steps.Step]*claim
}

// A function is a step or a helper, as a function of components.
type function struct {
	name   string
	pkg    *types.Package
	params []param
	inputs []*steps.Input // one for each parameter after those
	// returns is set if it returns the components that it writes. Otherwise it takes pointers to them.
	returns bool
}

type param struct {
	*represent.Component
	name               string
	written, isPointer bool
}

func (w *Writer) file(pkg *types.Package) *edit.Appendix {
	return w.Buf.Appendix(w.Own(pkg), File, w.Survey.IsShared)
}

// paramsFor names a parameter for each component that holds one of the fields, the written ones first.
func paramsFor(o *represent.Object, fields, writes []*types.Var, taken map[string]bool) (params []param) {
	written := o.HoldingAll(writes)
	for _, c := range o.HoldingAll(slices.Concat(writes, fields)) {
		word := naming.LastWord(strings.TrimSuffix(c.Name, "Component"))
		name := naming.First(func(name string) bool { return taken[name] }, taken, string([]rune(word)[:1]), word, edit.Unexported(c.Name), "the"+c.Name)
		params = append(params, param{Component: c, name: name, written: slices.Contains(written, c)})
	}
	return params
}

// A translation turns code that uses an element into code that uses its components.
type translation struct {
	*Writer
	object    *represent.Object
	file      *edit.Appendix
	isElement func(ast.Node) bool
	params    []param
	// suffix follows each parameter's name: in a system, the row's index.
	suffix string
	inputs map[ast.Expr]string
	// skipped is a test for a nil element, which a system leaves out.
	skipped *ast.BinaryExpr
}

func (t *translation) param(c *represent.Component) param {
	return t.params[slices.IndexFunc(t.params, func(p param) bool { return p.Component == c })]
}

func (t *translation) text(code ast.Node, extra ...edit.Edit) string {
	return t.Buf.Node(code, slices.Concat(t.edits(code), extra)...)
}

// edits lists inner ones first.
func (t *translation) edits(code ast.Node) []edit.Edit {
	var edits []edit.Edit
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		e, _ := node.(ast.Expr)
		if name, isInput := t.inputs[e]; isInput {
			edits = append(edits, edit.Of(e, name))
			return false
		}
		switch n := node.(type) {
		case *ast.BinaryExpr:
			if n.X == t.skipped {
				edits = append(edits, edit.Edit{Start: n.Pos(), End: n.Y.Pos()})
				ast.Inspect(n.Y, visit)
				return false
			}
		case *ast.CallExpr:
			if text := t.helperCall(n); text != "" {
				edits = append(edits, edit.Of(n, text))
				return false
			}
		case *ast.SelectorExpr:
			if t.isElement(n.X) {
				edits = append(edits, t.member(n))
				return false
			}
			if id, ok := n.X.(*ast.Ident); ok && syntax.IsGlobal(t.Uses[n.Sel]) && t.Uses[id] != nil {
				edits = append(edits, t.file.Requalify(t.Info, n)...)
				return false
			}
		case *ast.Ident:
			edits = append(edits, t.file.Requalify(t.Info, n)...)
		}
		return true
	}
	for _, node := range nodesOf(code) {
		ast.Inspect(node, visit)
	}
	return edits
}

// A run is neighbouring statements.
type run []ast.Stmt

func (r run) Pos() token.Pos { return r[0].Pos() }
func (r run) End() token.Pos { return r[len(r)-1].End() }

func nodesOf(code ast.Node) (nodes []ast.Node) {
	stmts, ok := code.(run)
	if !ok {
		return []ast.Node{code}
	}
	for _, stmt := range stmts {
		nodes = append(nodes, stmt)
	}
	return nodes
}

func (t *translation) member(sel *ast.SelectorExpr) edit.Edit {
	path := t.Selections[sel].Index()
	field := t.Var(sel)
	if field == nil || t.object.Holding(field) == nil || !t.object.Holding(field).Borrowed {
		field = syntax.Fields(t.object.Type)[path[0]]
	}
	p := t.param(t.object.Holding(field))
	name := p.name + t.suffix
	if !p.AsIs || len(path) > 1 {
		return edit.Of(sel, name+"."+sel.Sel.Name)
	}
	address, isUnary := t.Parent(sel).(*ast.UnaryExpr)
	_, isSelected := t.Parent(sel).(*ast.SelectorExpr)
	switch isAddress := isUnary && address.Op == token.AND; {
	case represent.IsBase(field) && !p.isPointer && !isSelected:
		return edit.Of(sel, "&"+name)
	case represent.IsBase(field):
	case isAddress && p.isPointer:
		return edit.Of(address, name)
	case isAddress:
		return edit.Of(address, "&"+name)
	case p.isPointer && !isSelected:
		return edit.Of(sel, "*"+name)
	}
	return edit.Of(sel, name)
}

// helperCall returns the call of a helper's function, or "" if the call is not given the element.
func (t *translation) helperCall(call *ast.CallExpr) string {
	arguments := t.Arguments(call)
	at := slices.IndexFunc(arguments, func(e ast.Expr) bool { return t.isElement(e) })
	h := t.Helper(t.Decl(t.Callee(call)))
	if at < 0 || h == nil || h.Type != t.object.Type {
		return ""
	}
	fn := t.helper(h)
	var texts []string
	for _, wanted := range fn.params {
		switch have := t.param(wanted.Component); {
		case wanted.isPointer && !have.isPointer:
			texts = append(texts, "&"+have.name+t.suffix)
		case !wanted.isPointer && have.isPointer:
			texts = append(texts, "*"+have.name)
		default:
			texts = append(texts, have.name+t.suffix)
		}
	}
	for _, argument := range slices.Delete(slices.Clone(arguments), at, at+1) {
		texts = append(texts, t.text(argument))
	}
	return t.file.Import(fn.pkg.Path(), fn.pkg.Name()) + fn.name + "(" + strings.Join(texts, ", ") + ")"
}

func (t *translation) signature() (params []string) {
	for _, p := range t.params {
		text := p.TypeText(t.file.Type, t.file.Import)
		if p.isPointer {
			text = "*" + text
		}
		params = append(params, p.name+" "+text)
	}
	return params
}

// takenIn returns the names that code uses, less the element's.
func takenIn(isElement func(ast.Node) bool, code ...ast.Node) map[string]bool {
	taken := map[string]bool{}
	for _, root := range code {
		ast.Inspect(root, func(node ast.Node) bool {
			if node != nil && isElement(node) {
				return false
			}
			if sel, ok := node.(*ast.SelectorExpr); ok {
				for name := range takenIn(isElement, sel.X) {
					taken[name] = true
				}
				return false
			}
			if id, ok := node.(*ast.Ident); ok {
				taken[id.Name] = true
			}
			return true
		})
	}
	return taken
}

// helper declares a helper as a function of components. It takes pointers if it, or another in the same
// statement, may write: when a component is copied would then matter.
func (w *Writer) helper(h *steps.Helper) *function {
	if fn := w.functions[h.Decl]; fn != nil {
		return fn
	}
	pkg, o := w.PackageAt(h.Decl.Pos()), w.Objects[h.Type]
	t := &translation{Writer: w, object: o, file: w.file(pkg), isElement: func(e ast.Node) bool { return w.Names(e, h.Element) }}
	taken := takenIn(t.isElement, h.Decl.Body, h.Decl.Type)
	t.params = paramsFor(o, h.Fields, h.Writes, taken)
	for i, p := range t.params {
		t.params[i].isPointer = p.written || w.isLarge(p.Component) || w.WrittenByHelpers(p.Fields)
	}
	params := t.signature()
	for _, v := range syntax.Parameters(w.Func(h.Decl)) {
		if v != h.Element {
			params = append(params, strings.TrimPrefix(v.Name()+" ", " ")+unnamed(v)+t.file.Type(v.Type()))
		}
	}
	var results string
	if h.Decl.Type.Results != nil {
		results = t.text(h.Decl.Type.Results)
	}
	fn := &function{pkg: pkg, params: t.params}
	name, object := h.Decl.Name.Name, h.Type.Obj().Name()
	candidates := []string{edit.Unexported(name), edit.Unexported(object) + edit.Exported(name), edit.Unexported(name) + "Components"}
	w.declare(fn, "("+strings.Join(params, ", ")+") "+results+" "+t.text(h.Decl.Body), h.Decl.Doc, name, candidates, w.isUsedOutside(h), nil)
	w.functions[h.Decl] = fn
	return fn
}

func unnamed(v *types.Var) string {
	if v.Name() == "" {
		return "_ "
	}
	return ""
}

func (w *Writer) isUsedOutside(h *steps.Helper) bool {
	return slices.ContainsFunc(w.Mentions(w.Func(h.Decl)), func(id *ast.Ident) bool {
		return w.PackageAt(id.Pos()) != w.PackageAt(h.Decl.Pos()) && w.IsMoved(id.Pos())
	})
}

// isLarge reports whether Go would copy a component through memory, twice a call.
func (w *Writer) isLarge(c *represent.Component) bool {
	var t types.Type = types.NewStruct(c.Fields, nil)
	if c.AsIs {
		t = syntax.Deref(c.Fields[0].Type())
	}
	return steps.Words(t) > 4 || len(c.Fields) > 4
}

// declare adds a function, unless the package has one with the same code. The doc comment was written for oldName.
func (w *Writer) declare(fn *function, text string, doc *ast.CommentGroup, oldName string, candidates []string, exported bool, fits func(string) bool) {
	key := fn.pkg.Path() + " func " + tokens(text)
	if name := w.earlier(fn.pkg)[key]; name != "" && (!exported || token.IsExported(name)) && (fits == nil || fits(name)) {
		fn.name = name
		return
	}
	if exported {
		for i := range candidates {
			candidates[i] = edit.Exported(candidates[i])
		}
	}
	fn.name = w.Registry.Declare(fn.pkg, candidates, func(name string) bool {
		return !strings.Contains(" "+tokens(text), " "+name+" ( ") && (fits == nil || fits(name))
	})
	w.declared[key], w.bodies = fn.name, append(w.bodies, text)
	w.file(fn.pkg).Add(w.takeDoc(doc, oldName, fn.name) + "func " + fn.name + text)
}

// takeDoc returns a doc comment for a declaration that takes over from the one that it was written for.
func (w *Writer) takeDoc(doc *ast.CommentGroup, oldName, name string) string {
	if doc == nil || slices.Contains(w.bodies, w.Buf.Node(doc)) {
		return ""
	}
	w.bodies = append(w.bodies, w.Buf.Node(doc))
	return strings.Replace(w.Buf.Node(doc), "// "+oldName+" ", "// "+name+" ", 1) + "\n"
}

// tokens returns code without its comments and layout.
func tokens(code string) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	var text strings.Builder
	for _, tok, literal := s.Scan(); tok != token.EOF; _, tok, literal = s.Scan() {
		if tok != token.SEMICOLON {
			if literal == "" {
				literal = tok.String()
			}
			text.WriteString(literal + " ")
		}
	}
	return text.String()
}

// earlier returns declared, with what earlier ports have left in a package.
func (w *Writer) earlier(pkg *types.Package) map[string]string {
	if w.declared[pkg.Path()] != "" {
		return w.declared
	}
	w.declared[pkg.Path()] = "read"
	for _, file := range w.Own(pkg).Syntax {
		if !strings.HasSuffix(w.Filename(file.Package), File) || !w.Survey.IsShared(file.Package) {
			continue
		}
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && fn.Body != nil {
				w.declared[pkg.Path()+" func "+tokens(w.Buf.Text(fn.Name.End(), fn.End()))] = fn.Name.Name
			} else if gen, ok := decl.(*ast.GenDecl); ok && gen.Tok == token.VAR && len(gen.Specs) > 0 {
				if spec := gen.Specs[0].(*ast.ValueSpec); len(spec.Values) == 1 {
					w.declared[pkg.Path()+" var "+tokens(w.Buf.Node(spec.Values[0]))] = spec.Names[0].Name
				}
			}
		}
	}
	return w.declared
}
