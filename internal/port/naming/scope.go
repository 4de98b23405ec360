package naming

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/syntax"
)

// A Registry hands out names for what a port declares at the top level of packages.
type Registry struct {
	ix      *syntax.Index
	renames map[string]string
	taken   map[*types.Package]map[string]bool
	// Proposed lists the names that the port would have chosen, had it not been told others.
	Proposed []string
	// Err is set if a name that it was told cannot be used.
	Err error
}

// An Error says that a name given by --name cannot be used.
type Error struct{ Old, New, Why string }

func (e *Error) Error() string { return fmt.Sprintf("--name %s=%s: %s", e.Old, e.New, e.Why) }

// NewRegistry returns a registry that uses the value of renames in place of each key.
func NewRegistry(ix *syntax.Index, renames map[string]string) *Registry {
	return &Registry{ix: ix, renames: renames, taken: map[*types.Package]map[string]bool{}}
}

// namesIn returns what a package-level name would collide with, in any build.
func (r *Registry) namesIn(pkg *types.Package) map[string]bool {
	if r.taken[pkg] != nil {
		return r.taken[pkg]
	}
	names := map[string]bool{"main": true, "init": true, "ecs": true, "bridge": true}
	addAll := func(scope *types.Scope) {
		for _, name := range scope.Names() {
			names[name] = true
		}
	}
	addAll(pkg.Scope())
	for file := range pkg.Scope().Children() {
		addAll(file)
	}
	for _, u := range r.ix.Unseen {
		if u.Package == pkg.Path() {
			for name := range edit.Identifiers(u.Syntax) {
				names[name] = true
			}
		}
	}
	r.taken[pkg] = names
	return names
}

// joinedByDots returns the game's packages whose names a dot import mixes with pkg's.
func (r *Registry) joinedByDots(pkg *types.Package) (joined []*types.Package) {
	for _, other := range r.ix.Packages {
		for _, file := range other.Syntax {
			for _, spec := range file.Imports {
				switch name := other.TypesInfo.PkgNameOf(spec); {
				case name == nil || name.Name() != ".":
				case name.Imported() == pkg:
					joined = append(joined, other.Types)
				case other.Types == pkg:
					joined = append(joined, name.Imported())
				}
			}
		}
	}
	return joined
}

// Declare takes the first of the candidates that is free in a package and passes the test, which may be nil.
func (r *Registry) Declare(pkg *types.Package, candidates []string, fits func(string) bool) string {
	names, joined := r.namesIn(pkg), r.joinedByDots(pkg)
	isTaken := func(name string) bool {
		return names[name] || slices.ContainsFunc(joined, func(other *types.Package) bool { return r.namesIn(other)[name] }) || token.IsKeyword(name) || types.Universe.Lookup(name) != nil || fits != nil && !fits(name)
	}
	name := edit.Fresh(candidates[len(candidates)-1], isTaken)
	if i := slices.IndexFunc(candidates, func(name string) bool { return !isTaken(name) }); i >= 0 {
		name = candidates[i]
	}
	names[name], r.Proposed = true, append(r.Proposed, name)
	told, ok := r.renames[name]
	switch {
	case !ok || told == name:
		return name
	case !token.IsIdentifier(told) || told == "_":
		r.Err = &Error{name, told, "that is not a Go name"}
	case isTaken(told):
		r.Err = &Error{name, told, "package " + pkg.Name() + " uses that name already"}
	}
	names[told] = true
	return told
}

// Shadowed reports whether a name means something inside a function at pos.
func Shadowed(ix *syntax.Index, pos token.Pos, name string) bool {
	scope := ix.PackageAt(pos).Scope().Innermost(pos)
	if scope == nil {
		return false
	}
	_, obj := scope.LookupParent(name, pos)
	return obj != nil && !syntax.IsGlobal(obj)
}

// Local returns the first of the candidates that no code in a function uses, and that is not among those given out.
func Local(fn ast.Node, given map[string]bool, candidates ...string) string {
	used := edit.Identifiers(fn)
	return First(func(name string) bool { return used[name] || given[name] }, given, candidates...)
}

// First returns the first of the candidates that is not taken, and notes it as given.
func First(taken func(string) bool, given map[string]bool, candidates ...string) string {
	name := edit.Fresh(candidates[len(candidates)-1], taken)
	if i := slices.IndexFunc(candidates, func(c string) bool { return edit.Fresh(c, taken) == c }); i >= 0 {
		name = candidates[i]
	}
	if given != nil {
		given[name] = true
	}
	return name
}

// HasMember reports whether a type has a field or a method of that name, at any depth.
func HasMember(t types.Type, pkg *types.Package, name string) bool {
	obj, path, _ := types.LookupFieldOrMethod(t, true, pkg, name)
	return obj != nil || path != nil
}
