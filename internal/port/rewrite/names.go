package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/packages"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/layout"
	"github.com/molt/molt/internal/port/plan"
	"github.com/molt/molt/internal/port/report"
)

// NameError is a name from Options.Names that cannot be used.
type NameError struct{ Old, New, Why string }

// Error names the flag and the cause.
func (e *NameError) Error() string { return fmt.Sprintf("--name %s=%s: %s", e.Old, e.New, e.Why) }

// component, function and method hold the names chosen for the parts of a plan.
type component struct{ name, get, set string }

type method struct {
	*plan.Method
	// head and tail are the methods that the loops call; each may be the method itself.
	head, tail string
}

func (w *writer) chooseNames() {
	p, name := w.plan, w.typeName()
	abroad := w.isUsedAbroad()
	madeAbroad := abroad || p.Layout != report.Mirror && slices.ContainsFunc(w.Survey().Of(p.Type).Literals, func(literal *ast.CompositeLit) bool {
		return w.packageOf(literal) != w.home()
	})
	for _, c := range p.Components {
		if ready := c.Existing; ready != nil {
			w.components[c] = &component{name: ready.Component.Obj().Name()}
			if ready.Get != nil {
				w.components[c].get, w.components[c].set = ready.Get.Name(), ready.Set.Name()
			}
			continue
		}
		w.components[c] = &component{name: w.global(w.home(), name+c.Role, madeAbroad || token.IsExported(name), madeAbroad)}
		if p.Layout == report.Mirror {
			exported := slices.ContainsFunc(p.Runs, func(f *plan.Function) bool { return w.packageOf(f.Unit.Body) != w.home() })
			w.components[c].get, w.components[c].set = w.member(c.Role, exported), w.member("set"+c.Role, exported)
		}
	}
	if len(p.Cuts)+len(p.Links) > 0 {
		w.binding = w.global(w.home(), name+"Binding", abroad, abroad)
	}
	if p.HoldsLink {
		w.link = w.member("link", false)
	}
	for _, f := range w.allFunctions() {
		w.nameFunction(f, abroad)
	}
	for _, m := range p.Methods {
		own := m.Unit.Method.Object.Name()
		named := &method{Method: m, head: own, tail: own}
		if m.Phases&plan.Head != 0 && (m.Shared || m.Phases&plan.Tail != 0) {
			named.head = w.member("begin"+edit.Exported(own), abroad)
		}
		if m.Phases&plan.Tail != 0 && m.Shared {
			named.tail = w.member("finish"+edit.Exported(own), abroad)
		}
		w.methods[m.Unit.Method.Object] = named
	}
}

// isUsedAbroad reports whether code that the port writes in another package needs the type's parts.
func (w *writer) isUsedAbroad() bool {
	var nodes []ast.Node
	for _, cut := range w.plan.Cuts {
		nodes = append(nodes, cut.Pass.Stmt)
	}
	for _, pass := range w.plan.Links {
		nodes = append(nodes, pass.Stmt)
	}
	for _, run := range w.plan.Runs {
		nodes = append(nodes, run.Unit.Body)
	}
	return slices.ContainsFunc(nodes, func(node ast.Node) bool { return w.packageOf(node) != w.home() })
}

func (w *writer) packageOf(node ast.Node) *types.Package {
	pkg, _ := w.buf.File(node.Pos())
	return pkg.Types
}

func (w *writer) nameFunction(f *plan.Function, abroad bool) {
	verb := map[string]string{"Motion": "move", "Timer": "tick", "State": "update"}[f.Component.Role]
	if f.Unit.Method != nil {
		verb = f.Unit.Method.Object.Name()
	} else if slices.ContainsFunc(w.plan.Methods, func(m *plan.Method) bool { return m.Function != nil }) {
		verb = "step"
	}
	pkg, noun := w.packageOf(f.Unit.Body), edit.Exported(w.typeName())
	runsSystem := slices.ContainsFunc(w.plan.Cuts, func(cut *plan.Cut) bool { return cut.Function == f })
	calledAbroad := abroad && f.Unit.Method != nil && slices.ContainsFunc(w.plan.Cuts, func(cut *plan.Cut) bool { return cut.Top == cut.Loop })
	written := &function{Function: f}
	if f.Ready != nil {
		written.name = w.Callee(f.Ready.Call).Name()
		verb = strings.Replace(written.name, noun, "", 1)
	} else {
		written.name = w.global(pkg, withObject(verb, noun), calledAbroad, calledAbroad)
	}
	if runsSystem {
		exported := abroad && pkg == w.home()
		written.system = w.global(pkg, plural(withObject(verb, noun)), exported, exported)
	}
	w.functions[f] = written
	w.nameParameters(written)
}

// withObject puts a noun after the first word of a method's name: stopAnimation gives stopTileAnimation.
func withObject(method, noun string) string {
	for i, letter := range method {
		if i > 0 && unicode.IsUpper(letter) && unicode.IsLower(rune(method[i-1])) {
			return method[:i] + noun + method[i:]
		}
	}
	return method + noun
}

func plural(noun string) string {
	lower := strings.ToLower(noun)
	hasSuffix := func(suffix string) bool { return strings.HasSuffix(lower, suffix) }
	switch {
	case slices.ContainsFunc([]string{"s", "x", "z", "ch", "sh"}, hasSuffix):
		return noun + "es"
	case hasSuffix("y") && !slices.ContainsFunc([]string{"ay", "ey", "oy", "uy"}, hasSuffix):
		return noun[:len(noun)-1] + "ies"
	}
	return noun + "s"
}

// global returns a package-level name that nothing uses, at any depth, in pkg or where that is imported with a dot.
func (w *writer) global(pkg *types.Package, name string, exported, mustExport bool) string {
	return w.choose(pkg, name, exported, mustExport, func(name string) bool {
		return w.usedIn(pkg)[name] || w.isMember(name) || token.IsExported(name) && slices.ContainsFunc(w.Packages, func(other *packages.Package) bool {
			return w.usedIn(other.Types)[dotImport(pkg)] && w.usedIn(other.Types)[name]
		})
	})
}

// dotImport is how usedIn lists a package that is imported with a dot.
func dotImport(pkg *types.Package) string { return ". " + pkg.Path() }

// member returns a name for a new field or method of the type.
func (w *writer) member(name string, exported bool) string {
	scope := types.NewPackage(w.home().Path()+"."+w.typeName(), "")
	// A new method must not hide one of a type that embeds this one, nor be hidden by it.
	embedded := len(w.Survey().Of(w.plan.Type).Embedders) > 0
	return w.choose(scope, name, exported, exported, func(name string) bool { return w.isMember(name) || embedded && w.isSelected(name) })
}

func (w *writer) choose(scope *types.Package, name string, exported, mustExport bool, used func(string) bool) string {
	if exported {
		name = edit.Exported(name)
	} else {
		name = edit.Unexported(name)
	}
	taken := func(name string) bool { return used(name) || w.given[scope.Path()+"."+name] }
	name = edit.Fresh(name, taken)
	w.Proposed = append(w.Proposed, name)
	if wanted, ok := w.Names[name]; ok && wanted != name {
		switch {
		case !token.IsIdentifier(wanted) || wanted == "_":
			w.fail(&NameError{name, wanted, "that is not a Go identifier"})
		case edit.Fresh(wanted, taken) != wanted:
			w.fail(&NameError{name, wanted, "that name is in use"})
		case mustExport && !token.IsExported(wanted):
			w.fail(&NameError{name, wanted, "another package uses it, so it needs a capital letter"})
		default:
			name = wanted
		}
	}
	w.given[scope.Path()+"."+name] = true
	return name
}

func (w *writer) isMember(name string) bool {
	for field := range w.fields().Fields() {
		if slices.Contains(layout.Names(field), name) {
			return true
		}
	}
	obj, _, _ := types.LookupFieldOrMethod(w.plan.Type, true, w.home(), name)
	return obj != nil
}

func (w *writer) isSelected(name string) bool {
	return slices.ContainsFunc(w.Packages, func(pkg *packages.Package) bool { return w.usedIn(pkg.Types)["."+name] || w.usedIn(pkg.Types)[name] })
}

// usedIn returns the identifiers of a package's files, those of other builds included. A name after
// a dot is listed with the dot.
func (r *Rewriter) usedIn(pkg *types.Package) map[string]bool {
	if r.inUse[pkg] != nil {
		return r.inUse[pkg]
	}
	names := map[string]bool{}
	for _, file := range r.Own(pkg).Syntax {
		maps.Copy(names, edit.Identifiers(file))
		for node := range ast.Preorder(file) {
			switch n := node.(type) {
			case *ast.SelectorExpr:
				names["."+n.Sel.Name] = true
			case *ast.ImportSpec:
				if imported := r.PkgNameOf(n); imported != nil && imported.Name() == "." {
					names[dotImport(imported.Imported())] = true
					for _, name := range imported.Imported().Scope().Names() {
						names[name] = names[name] || token.IsExported(name)
					}
				} else if imported != nil {
					names[imported.Name()] = true
				}
			}
		}
	}
	for _, u := range r.Unseen {
		for name := range u.Mentions {
			names[name] = names[name] || u.Package == pkg.Path()
		}
	}
	r.inUse[pkg] = names
	return names
}
