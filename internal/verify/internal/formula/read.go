package formula

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A Reader knows a game's constants and variables. It loads no library, so it knows only some of the types.
type Reader struct {
	fset     *token.FileSet
	info     types.Info
	packages importer
	// definitions holds those of the constants whose value depends on a library, such as math.Pi / 2.
	definitions map[types.Object]ast.Expr
	source      func(ast.Node) []byte
	sites       map[ast.Expr]*Site
	site        *Site // the comparison that is being read
}

type importer map[string]*types.Package

func (packages importer) Import(path string) (*types.Package, error) {
	if packages[path] == nil {
		return nil, errors.New("not the game's")
	}
	return packages[path], nil
}

// NewReader returns a reader that gets the text of a node from source.
func NewReader(fset *token.FileSet, source func(ast.Node) []byte) *Reader {
	return &Reader{
		fset: fset, source: source, packages: importer{}, definitions: map[types.Object]ast.Expr{}, sites: map[ast.Expr]*Site{},
		info: types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}, Defs: map[*ast.Ident]types.Object{}},
	}
}

// Add makes one of the game's packages known, after those that it imports.
func (r *Reader) Add(path string, files []*ast.File) {
	config := types.Config{Importer: r.packages, FakeImportC: true, Error: func(error) {}}
	// Each use of a library is an error.
	r.packages[path], _ = config.Check(path, r.fset, files, &r.info)
	r.packages[path].MarkComplete()
	for _, file := range files {
		for n := range ast.Preorder(file) {
			if spec, ok := n.(*ast.ValueSpec); ok && len(spec.Values) == len(spec.Names) {
				for i, name := range spec.Names {
					if c, ok := r.info.Defs[name].(*types.Const); ok && c.Val().Kind() == constant.Unknown {
						r.definitions[c] = spec.Values[i]
					}
				}
			}
		}
	}
}

// placed gives a node the place of the syntax that it stands for.
func (r *Reader) placed(n *Node, syntax ast.Node) *Node {
	n.Source, n.Line, n.Site = r.source(syntax), r.fset.PositionFor(syntax.Pos(), false).Line, cmp.Or(n.Site, r.site)
	return n
}

func (r *Reader) expr(e ast.Expr) *Node { return r.placed(r.bare(e), e) }

func (r *Reader) exprs(list []ast.Expr) (nodes []*Node) {
	for _, e := range list {
		nodes = append(nodes, r.expr(e))
	}
	return nodes
}

func (r *Reader) bare(e ast.Expr) *Node {
	if value := r.info.Types[e].Value; value != nil && value.Kind() != constant.Unknown {
		return constantNode(value)
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return r.bare(e.X)
	case *ast.StarExpr:
		return r.bare(e.X)
	case *ast.TypeAssertExpr:
		return r.bare(e.X)
	case *ast.IndexExpr:
		return r.bare(e.X)
	case *ast.BasicLit:
		return constantNode(constant.MakeFromLiteral(e.Value, e.Kind, 0))
	case *ast.Ident:
		return r.name(e)
	case *ast.SelectorExpr:
		return r.selector(e)
	case *ast.UnaryExpr:
		return r.unary(e)
	case *ast.BinaryExpr:
		return r.binary(e)
	case *ast.CallExpr:
		return r.call(e)
	case *ast.CompositeLit:
		return r.composite(e)
	case *ast.KeyValueExpr:
		if key, ok := e.Key.(*ast.Ident); ok && r.info.Types[key].Value == nil {
			return node(Operation, ":", node(Field, strings.ToLower(key.Name)), r.expr(e.Value))
		}
		return node(Operation, ":", r.expr(e.Key), r.expr(e.Value))
	case *ast.SliceExpr:
		bounds := slices.DeleteFunc([]ast.Expr{e.X, e.Low, e.High}, func(e ast.Expr) bool { return e == nil })
		return node(Operation, fmt.Sprint("slice ", e.Low != nil), r.exprs(bounds)...)
	}
	return node(Operation, "other")
}

func constantNode(value constant.Value) *Node {
	if kind := value.Kind(); kind != constant.Int && kind != constant.Float {
		return node(Literal, value.ExactString())
	}
	// A fraction is rounded to its type only where that is known, so both versions round it to the narrowest.
	rounded, _ := constant.Float32Val(value)
	label := fmt.Sprint(rounded)
	if whole := constant.ToInt(value); whole.Kind() == constant.Int && constant.BitLen(whole) <= 64 {
		value, label = whole, whole.ExactString()
	}
	n := node(Number, label)
	n.value = value
	return n
}

func (r *Reader) name(name *ast.Ident) *Node {
	label, object := strings.ToLower(name.Name), r.info.ObjectOf(name)
	if definition := r.definitions[object]; definition != nil {
		// A constant that names itself does not compile, but is read first.
		delete(r.definitions, object)
		defer func() { r.definitions[object] = definition }()
		return r.bare(definition)
	}
	switch object := object.(type) {
	case *types.Nil:
		return node(Literal, label)
	case *types.Builtin:
		return node(Imported, label)
	case *types.Func:
		return node(Function, label)
	case *types.Var:
		if object.Kind() == types.PackageVar {
			return node(Field, label)
		}
	}
	return node(Local, label)
}

func (r *Reader) selector(e *ast.SelectorExpr) *Node {
	if qualifier, ok := e.X.(*ast.Ident); ok {
		// A library whose name is not the end of its path is not even known by name.
		if _, isPackage := r.info.Uses[qualifier].(*types.PkgName); isPackage || r.info.Uses[qualifier] == nil {
			if r.info.Uses[e.Sel] != nil {
				return r.name(e.Sel)
			}
			n := node(Imported, strings.ToLower(e.Sel.Name))
			n.library = qualifier.Name
			return n
		}
	}
	return node(Field, strings.ToLower(e.Sel.Name))
}

// composite names the fields of a struct literal that leaves them out.
func (r *Reader) composite(e *ast.CompositeLit) *Node {
	elements := r.exprs(e.Elts)
	if t := r.info.TypeOf(e); t != nil {
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem()
		}
		if fields, ok := t.Underlying().(*types.Struct); ok && fields.NumFields() == len(elements) {
			for i, element := range elements {
				if !element.is(":") {
					elements[i] = r.placed(node(Operation, ":", node(Field, strings.ToLower(fields.Field(i).Name())), element), e.Elts[i])
				}
			}
		}
	}
	return node(Operation, "{}", elements...)
}

func (r *Reader) unary(e *ast.UnaryExpr) *Node {
	switch e.Op {
	case token.NOT:
		return r.expr(e.X).negated()
	case token.AND, token.ADD:
		return r.bare(e.X)
	}
	return node(Operation, e.Op.String(), r.expr(e.X))
}

func (r *Reader) binary(e *ast.BinaryExpr) *Node {
	if relationOf(e.Op) != 0 {
		return r.compared(e, e.Op, e.OpPos, e.X, e.Y)
	}
	n := node(Operation, e.Op.String(), r.expr(e.X), r.expr(e.Y))
	for _, operand := range n.Operands {
		if operand.Kind == Comparison {
			operand.Site.joined = true
		}
	}
	return n
}

func (r *Reader) compared(e ast.Expr, op token.Token, opPos token.Pos, sides ...ast.Expr) *Node {
	outer := r.site
	defer func() { r.site = outer }()
	if r.sites[e] == nil {
		r.sites[e] = &Site{Start: e.Pos(), OpPos: opPos, End: e.End(), Op: op}
	}
	r.site = r.sites[e]
	operands := r.exprs(sides)
	for i, operand := range operands {
		// What a library declares is mostly a constant, such as math.Pi.
		r.site.Constant[i] = !operand.Any(func(n *Node) bool { return n.Kind > Imported || n.is("call", "other", "{}") })
		if t := r.info.TypeOf(sides[i]); t != nil {
			basic, _ := t.Underlying().(*types.Basic)
			r.site.fractional = r.site.fractional || basic != nil && basic.Info()&types.IsFloat != 0
		}
	}
	return comparison(relationOf(op), r.site, operands...)
}

func (r *Reader) call(e *ast.CallExpr) *Node {
	if r.info.Types[e.Fun].IsType() && len(e.Args) == 1 {
		return r.bare(e.Args[0])
	}
	callee, args := r.expr(e.Fun), e.Args
	if callee.library == "bridge" && callee.Label == "same" && len(args) == 2 { // the full stage's ==
		return r.compared(e, token.EQL, token.NoPos, args...)
	}
	if method, ok := e.Fun.(*ast.SelectorExpr); ok && callee.Label == "len" && len(args) == 0 {
		args = []ast.Expr{method.X}
	} else if callee.Label == "make" && len(args) > 1 {
		// Room to spare changes nothing.
		_, isMap := args[0].(*ast.MapType)
		if args = args[:2]; isMap {
			args = args[:1]
		}
	}
	if callee.Kind == Field {
		callee.Kind = Function
	}
	return node(Operation, "call", append([]*Node{callee}, r.exprs(args)...)...)
}
