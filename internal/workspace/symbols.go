package workspace

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"strconv"
	"strings"
)

// A symbol is a package of the library, a name that one declares, or a method of any type.
type symbol struct {
	dir, name string
	isMethod  bool
}

// method returns the symbol of a method as the package in dir spells it.
func method(dir, name string) symbol {
	if token.IsExported(name) {
		dir = ""
	}
	return symbol{dir, name, true}
}

// symbols is what some Go files declare and use.
type symbols struct {
	declared, used map[symbol]bool
	// receivers has the types to which each method is added.
	receivers map[symbol][]symbol
}

func newSymbols() *symbols {
	return &symbols{map[symbol]bool{}, map[symbol]bool{}, map[symbol][]symbol{}}
}

func (s *symbols) has(name symbol) bool { return s.declared[name] || s.receivers[name] != nil }

// read adds a Go file's symbols, as far as it parses.
func (s *symbols) read(name string, src []byte) {
	file, _ := parser.ParseFile(token.NewFileSet(), name, src, parser.AllErrors)
	r := symbolReader{symbols: s, dir: path.Dir(name), imports: map[string]string{}}
	r.unqualified = []string{r.dir}
	for _, spec := range file.Imports {
		r.addImport(spec)
	}
	for _, decl := range file.Decls {
		r.declare(decl)
		ast.Inspect(decl, r.use)
	}
}

// A symbolReader reads one file.
type symbolReader struct {
	*symbols
	dir         string
	imports     map[string]string // a package's name to its folder in the library, or else to ""
	unqualified []string          // the folders whose names the file may use bare
}

func (r *symbolReader) addImport(spec *ast.ImportSpec) {
	imported, _ := strconv.Unquote(spec.Path.Value)
	name := path.Base(imported)
	if spec.Name != nil {
		name = spec.Name.Name
	}
	r.imports[name] = ""
	if dir, ok := strings.CutPrefix(imported, libraryModule+"/"); ok {
		r.imports[name], r.used[symbol{dir: dir}] = dir, true
		if name == "." {
			r.unqualified = append(r.unqualified, dir)
		}
	}
}

func (r *symbolReader) declare(decl ast.Decl) {
	ast.Inspect(decl, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.TypeSpec:
			r.declared[symbol{dir: r.dir, name: n.Name.Name}] = true
		case *ast.ValueSpec:
			for _, name := range n.Names {
				r.declared[symbol{dir: r.dir, name: name.Name}] = true
			}
		case *ast.FuncDecl:
			r.declareFunc(n)
		}
		return n == decl
	})
}

func (r *symbolReader) declareFunc(f *ast.FuncDecl) {
	switch {
	case f.Recv.NumFields() > 0:
		for n := range ast.Preorder(f.Recv.List[0].Type) {
			if receiver, ok := n.(*ast.Ident); ok {
				name := method(r.dir, f.Name.Name)
				r.receivers[name] = append(r.receivers[name], symbol{dir: r.dir, name: receiver.Name})
				return
			}
		}
	case f.Name.Name == "init":
		// Whoever calls one of package friend's variables needs the file that sets it.
		for n := range ast.Preorder(f) {
			if assign, ok := n.(*ast.AssignStmt); ok {
				if variable, ok := r.qualified(assign.Lhs[0]); ok {
					r.declared[variable] = true
				}
			}
		}
	default:
		r.declared[symbol{dir: r.dir, name: f.Name.Name}] = true
	}
}

func (r *symbolReader) use(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.FuncDecl:
		n.Name.Name = "" // which is no use of that name
	case *ast.Ident:
		for _, dir := range r.unqualified {
			if n.Name != "" && n.Name != "_" && !isDeclaredInFile(n) {
				r.used[symbol{dir: dir, name: n.Name}] = true
			}
		}
	case *ast.SelectorExpr:
		if name, ok := r.qualified(n); ok {
			r.used[name] = true
		} else {
			r.used[method(r.dir, n.Sel.Name)] = true
			ast.Inspect(n.X, r.use)
		}
		return false
	case *ast.InterfaceType:
		for _, m := range n.Methods.List {
			for _, name := range m.Names {
				r.used[method(r.dir, name.Name)] = true
			}
		}
	}
	return true
}

// qualified returns the symbol of an expression such as ecs.World.
func (r *symbolReader) qualified(e ast.Expr) (symbol, bool) {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		if pkg, ok := selector.X.(*ast.Ident); ok && !isDeclaredInFile(pkg) {
			dir, isImport := r.imports[pkg.Name]
			return symbol{dir: dir, name: selector.Sel.Name}, isImport
		}
	}
	return symbol{}, false
}

// isDeclaredInFile goes by the parser's scopes, which are enough here and need no types.
func isDeclaredInFile(name *ast.Ident) bool { return name.Obj != nil }
