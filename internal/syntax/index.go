// Package syntax indexes a game's own syntax trees: parents, declarations and mentions.
package syntax

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/token"
	"go/types"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/report"
)

// Index covers the game's packages, with their tests, and no library.
type Index struct {
	*load.Program
	*types.Info
	// Funcs lists the functions and methods that have bodies, in source order.
	Funcs []*ast.FuncDecl

	files    map[*token.File]file
	own      map[*types.Package]*packages.Package
	parents  map[ast.Node]ast.Node
	mentions map[types.Object][]*ast.Ident
	defs     map[types.Object]*ast.Ident
}

type file struct {
	pkg       *packages.Package
	syntax    *ast.File
	generated bool
}

// New indexes a program.
func New(prog *load.Program) *Index {
	ix := &Index{
		Program: prog, files: map[*token.File]file{}, own: map[*types.Package]*packages.Package{},
		parents: map[ast.Node]ast.Node{}, mentions: map[types.Object][]*ast.Ident{}, defs: map[types.Object]*ast.Ident{},
		Info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
			Implicits: map[ast.Node]types.Object{}, Instances: map[*ast.Ident]types.Instance{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
		},
	}
	for _, pkg := range prog.Packages {
		ix.own[pkg.Types] = pkg
		maps.Copy(ix.Types, pkg.TypesInfo.Types)
		maps.Copy(ix.Defs, pkg.TypesInfo.Defs)
		maps.Copy(ix.Uses, pkg.TypesInfo.Uses)
		maps.Copy(ix.Implicits, pkg.TypesInfo.Implicits)
		maps.Copy(ix.Instances, pkg.TypesInfo.Instances)
		maps.Copy(ix.Selections, pkg.TypesInfo.Selections)
		for _, syntax := range pkg.Syntax {
			ix.files[prog.Fset.File(syntax.Package)] = file{pkg, syntax, ast.IsGenerated(syntax)}
			ast.PreorderStack(syntax, nil, ix.add)
		}
	}
	return ix
}

func (ix *Index) add(node ast.Node, stack []ast.Node) bool {
	if len(stack) > 0 {
		ix.parents[node] = stack[len(stack)-1]
	}
	switch n := node.(type) {
	case *ast.Ident:
		if obj := ix.Uses[n]; obj != nil {
			ix.mentions[Origin(obj)] = append(ix.mentions[Origin(obj)], n)
		}
		if obj := ix.Defs[n]; obj != nil {
			ix.defs[obj] = n
		}
	case *ast.FuncDecl:
		if n.Body != nil {
			ix.Funcs = append(ix.Funcs, n)
		}
	}
	return true
}

// Origin returns the declared object that a member of an instantiated type comes from.
func Origin(obj types.Object) types.Object {
	switch o := obj.(type) {
	case *types.Func:
		return o.Origin()
	case *types.Var:
		return o.Origin()
	}
	return obj
}

// TypeOf returns the type of e, which is invalid and not nil where cgo hides it.
func (ix *Index) TypeOf(e ast.Expr) types.Type {
	if t := ix.Info.TypeOf(e); t != nil {
		return t
	}
	return types.Typ[types.Invalid]
}

// Parent returns the node that holds node, looking through parentheses.
func (ix *Index) Parent(node ast.Node) ast.Node {
	parent := ix.parents[node]
	if paren, ok := parent.(*ast.ParenExpr); ok {
		return ix.Parent(paren)
	}
	return parent
}

// WithParentheses returns e with all the parentheses around it.
func (ix *Index) WithParentheses(e ast.Expr) ast.Expr {
	if paren, ok := ix.parents[e].(*ast.ParenExpr); ok {
		return ix.WithParentheses(paren)
	}
	return e
}

// Graft gives a parent to a node that is not in the source.
func (ix *Index) Graft(node, parent ast.Node) { ix.parents[node] = parent }

// Around returns the innermost node of type N that holds node, or the zero N.
func Around[N ast.Node](ix *Index, node ast.Node) (found N) {
	for node = ix.parents[node]; node != nil; node = ix.parents[node] {
		if n, ok := node.(N); ok {
			return n
		}
	}
	return found
}

// FuncAround returns the innermost function or function literal that holds node, or nil.
func (ix *Index) FuncAround(node ast.Node) ast.Node {
	for node = ix.parents[node]; node != nil; node = ix.parents[node] {
		switch node.(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			return node
		}
	}
	return nil
}

// Mentions returns every use of obj, its declaration aside.
func (ix *Index) Mentions(obj types.Object) []*ast.Ident { return ix.mentions[Origin(obj)] }

// MentionsIn returns the uses of obj inside node.
func (ix *Index) MentionsIn(node ast.Node, obj types.Object) (found []*ast.Ident) {
	for _, id := range ix.Mentions(obj) {
		if Within(node, id.Pos()) {
			found = append(found, id)
		}
	}
	return found
}

// Definition returns the identifier that declares one of the game's objects, or nil.
func (ix *Index) Definition(obj types.Object) *ast.Ident { return ix.defs[Origin(obj)] }

// Decl returns the declaration of one of the game's functions, or nil if it has no body here.
func (ix *Index) Decl(fn *types.Func) *ast.FuncDecl {
	if fn == nil {
		return nil
	}
	if decl, ok := ix.parents[ix.defs[fn.Origin()]].(*ast.FuncDecl); ok && decl.Body != nil {
		return decl
	}
	return nil
}

// Func returns the function that a declaration declares.
func (ix *Index) Func(decl *ast.FuncDecl) *types.Func { return ix.Defs[decl.Name].(*types.Func) }

// Callee returns the function or method that a call names, or nil.
func (ix *Index) Callee(call *ast.CallExpr) *types.Func {
	fn, _ := typeutil.Callee(ix.Info, call).(*types.Func)
	return fn
}

// Builtin returns e as a call of the built-in function with that name, or nil.
func (ix *Index) Builtin(e ast.Node, name string) *ast.CallExpr {
	if call, ok := Unparen(e).(*ast.CallExpr); ok {
		if b, ok := typeutil.Callee(ix.Info, call).(*types.Builtin); ok && b.Name() == name {
			return call
		}
	}
	return nil
}

// CallOf returns e as a call of a library's function, such as "slices.Delete", or nil.
func (ix *Index) CallOf(e ast.Node, fullName string) *ast.CallExpr {
	if call, ok := Unparen(e).(*ast.CallExpr); ok && ix.Callee(call) != nil && ix.Callee(call).FullName() == fullName {
		return call
	}
	return nil
}

// Var returns the variable or field that e names or selects, or nil.
func (ix *Index) Var(e ast.Node) *types.Var {
	e = Unparen(e)
	if sel, ok := e.(*ast.SelectorExpr); ok {
		e = sel.Sel
	}
	if id, ok := e.(*ast.Ident); ok {
		if v, ok := ix.ObjectOf(id).(*types.Var); ok {
			return v.Origin()
		}
	}
	return nil
}

// Names reports whether e is the plain name of v.
func (ix *Index) Names(e ast.Node, v *types.Var) bool {
	_, plain := Unparen(e).(*ast.Ident)
	return plain && v != nil && ix.Var(e) == v
}

// Own returns the game's package for pkg, or nil if pkg is not the game's.
func (ix *Index) Own(pkg *types.Package) *packages.Package { return ix.own[pkg] }

// PackageAt returns the game's package that holds pos, or nil.
func (ix *Index) PackageAt(pos token.Pos) *types.Package {
	if f, ok := ix.files[ix.Fset.File(pos)]; ok {
		return f.pkg.Types
	}
	return nil
}

// Imports reports whether from is to, or imports it at any depth.
func (ix *Index) Imports(from, to *types.Package) bool {
	seen := map[*types.Package]bool{}
	var visit func(*types.Package) bool
	visit = func(pkg *types.Package) bool {
		if pkg == to || seen[pkg] || ix.own[pkg] == nil {
			return pkg == to
		}
		seen[pkg] = true
		return slices.ContainsFunc(pkg.Imports(), visit)
	}
	return visit(from)
}

// MayImport reports whether from could import to.
func (ix *Index) MayImport(from, to *types.Package) bool {
	return from == to || to.Name() != "main" && !ix.Imports(to, from) && load.CanImport(from.Path(), to.Path())
}

// InTest reports whether pos lies in a test file.
func (ix *Index) InTest(pos token.Pos) bool { return load.IsTest(ix.Filename(pos)) }

// Editable reports whether pos lies in a file of the game's that no tool generates.
func (ix *Index) Editable(pos token.Pos) bool {
	f, ok := ix.files[ix.Fset.File(pos)]
	return ok && !f.generated
}

// InEveryBuild reports whether pos lies in a file of the game's that no build leaves out.
func (ix *Index) InEveryBuild(pos token.Pos) bool {
	f, ok := ix.files[ix.Fset.File(pos)]
	if !ok || ix.InTest(pos) {
		return false
	}
	for _, group := range f.syntax.Comments {
		for _, c := range group.List {
			// A line that only sets the language version leaves nothing out.
			if line, err := constraint.Parse(c.Text); err == nil && c.Pos() < f.syntax.Package && line.String() != f.syntax.GoVersion {
				return false
			}
		}
	}
	nowhere := build.Context{OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("package p")), nil }}
	unsuffixed, _ := nowhere.MatchFile("", filepath.Base(ix.Filename(pos)))
	return unsuffixed
}

// ProfileName returns the name that a CPU profile gives the function around node, or node itself, such as
// main.(*Game).Update. A literal goes by the function around it.
func (ix *Index) ProfileName(node ast.Node) string {
	decl, ok := node.(*ast.FuncDecl)
	if !ok {
		decl = Around[*ast.FuncDecl](ix, node)
	}
	pkg := ix.PackageAt(node.Pos())
	path := pkg.Path()
	if pkg.Name() == "main" {
		path = "main"
	}
	if decl == nil {
		return path + ".init"
	}
	recv := ix.Func(decl).Signature().Recv()
	if recv == nil {
		return path + "." + decl.Name.Name
	}
	name := types.TypeString(recv.Type(), func(*types.Package) string { return "" })
	if strings.HasPrefix(name, "*") {
		name = "(" + name + ")"
	}
	return path + "." + name + "." + decl.Name.Name
}

// Blocker returns a blocker at pos, whose reason is formatted.
func (ix *Index) Blocker(pos token.Pos, remedy, reason string, args ...any) *report.Blocker {
	return &report.Blocker{Position: ix.Position(pos), Reason: withArticles(fmt.Sprintf(reason, args...)), Remedy: withArticles(remedy)}
}

var beforeVowel = regexp.MustCompile(`(^| )a ([AEIOaeio]\w+)`)

// withArticles mends "a Enemy". It leaves a variable called a alone, as in "a is copied".
func withArticles(text string) string {
	return beforeVowel.ReplaceAllStringFunc(text, func(match string) string {
		if slices.Contains([]string{"is", "in", "into", "and", "at", "as", "of", "on", "or", "itself"}, match[strings.LastIndexByte(match, ' ')+1:]) {
			return match
		}
		return strings.Replace(match, "a ", "an ", 1)
	})
}

// StmtAt returns the innermost statement that holds pos, or nil.
func (ix *Index) StmtAt(pos token.Pos) ast.Stmt {
	f, ok := ix.files[ix.Fset.File(pos)]
	if !ok {
		return nil
	}
	path, _ := astutil.PathEnclosingInterval(f.syntax, pos, pos+1)
	for _, node := range path {
		if stmt, ok := node.(ast.Stmt); ok {
			return stmt
		}
	}
	return nil
}

// LoopAround returns the innermost loop or function literal around a node, or nil.
func (ix *Index) LoopAround(node ast.Node) ast.Node {
	for node = ix.Parent(node); node != nil; node = ix.Parent(node) {
		if _, isClosure := node.(*ast.FuncLit); isClosure || LoopBody(node) != nil {
			break
		}
	}
	return node
}
