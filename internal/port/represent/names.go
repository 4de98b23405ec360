package represent

import (
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/syntax"
)

// File is where a package's components are declared.
const File = "components.go"

// shape is equal for components that can be one type.
func shape(pkg *types.Package, fields []*types.Var) string {
	var parts []string
	for _, field := range fields {
		parts = append(parts, field.Name()+" "+types.TypeString(field.Type(), nil))
	}
	slices.Sort(parts)
	return pkg.Path() + "\n" + strings.Join(parts, "\n")
}

// Name names the components. Those whose fields agree in name and type are one type, also with one that an
// earlier port has declared.
func (s *Survey) Name(objects []*Object, names *naming.Registry) {
	var order []string
	alike := map[string][]*Component{}
	for _, o := range objects {
		for _, c := range o.Components {
			if c.AsIs {
				c.Name = syntax.Short(syntax.Deref(c.Fields[0].Type()))
				continue
			}
			key := shape(o.Type.Obj().Pkg(), c.Fields)
			if alike[key] == nil {
				order = append(order, key)
			}
			alike[key] = append(alike[key], c)
		}
	}
	// The plain name goes to the component that most types have.
	slices.SortStableFunc(order, func(a, b string) int { return len(alike[b]) - len(alike[a]) })
	given := map[string]bool{}
	for _, key := range order {
		first := alike[key][0]
		var holders []*types.Named
		for _, c := range alike[key] {
			holders = append(holders, c.object.Type)
		}
		pkg, object := first.object.Type.Obj().Pkg(), naming.Common(holders)
		fits := func(name string) bool {
			return !slices.ContainsFunc(alike[key], func(c *Component) bool { return !s.mayEmbed(c.object, name) })
		}
		name := s.earlier(pkg, key, fits)
		if first.declares = name == ""; first.declares {
			candidates := naming.Component(object, first.leading, first.Fields)
			if first.isMixed && len(first.Fields) > 1 {
				candidates = naming.Mixed(object, first.Fields)
			} else if given[pkg.Path()+candidates[0]] || isEarlier(s, pkg.Scope().Lookup(candidates[0])) {
				candidates = append([]string{object + candidates[0]}, candidates...)
			}
			name = names.Declare(pkg, candidates, fits)
		}
		given[pkg.Path()+name] = true
		for _, c := range alike[key] {
			c.Name = name
		}
	}
}

func isEarlier(s *Survey, obj types.Object) bool {
	t, ok := obj.(*types.TypeName)
	return ok && syntax.Is[*types.Struct](t.Type()) && strings.HasSuffix(filepath.Base(s.Filename(t.Pos())), File) && !t.IsAlias() &&
		t.Type().(*types.Named).NumMethods() == 0 && t.Type().(*types.Named).TypeParams().Len() == 0 && t.Exported()
}

// earlier returns the name of a component of that shape that the package has, or "".
func (s *Survey) earlier(pkg *types.Package, key string, fits func(string) bool) string {
	for _, name := range pkg.Scope().Names() {
		if obj := pkg.Scope().Lookup(name); isEarlier(s, obj) && shape(pkg, syntax.Fields(obj.Type())) == key && fits(name) {
			return name
		}
	}
	return ""
}

// mayEmbed reports whether an object can get a field of that name with no selector or literal changing its meaning.
func (s *Survey) mayEmbed(o *Object, name string) bool {
	for _, t := range s.withEmbedders(o.Type) {
		if naming.HasMember(t, o.Type.Obj().Pkg(), name) {
			return false
		}
	}
	for _, literal := range s.literals[o.Type] {
		if naming.Shadowed(s.Index, literal.Pos(), name) {
			return false
		}
	}
	return true
}

func (s *Survey) withEmbedders(t types.Type) []types.Type {
	all := []types.Type{t}
	for i := 0; i < len(all); i++ {
		named, _ := all[i].(*types.Named)
		for _, outer := range s.embedders[named] {
			if !slices.Contains(all, outer) {
				all = append(all, outer)
			}
		}
	}
	return all
}

// FreeMember returns the first of the candidates that a struct can be given as a field or a method.
func (s *Survey) FreeMember(t types.Type, pkg *types.Package, candidates ...string) string {
	return naming.First(func(name string) bool {
		return slices.ContainsFunc(s.withEmbedders(t), func(t types.Type) bool { return naming.HasMember(t, pkg, name) })
	}, nil, candidates...)
}
