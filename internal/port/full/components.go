package full

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/layout"
	"github.com/molt/molt/internal/port/report"
)

// component is a part of the type that has a column of its own.
type component struct {
	bit   parts
	pkg   *types.Package
	name  string
	field *types.Var // the embedded field; nil for the component that takes the remaining fields
	store *global
	query *global // yields it alone, with its entity
}

// parts is a set of components, and perhaps the entity.
type parts uint64

const theEntity parts = 1 << 63

func (p *porter) all() parts { return 1<<len(p.components) - 1 }

// among returns the components in a set, in the order in which every list has them.
func (p *porter) among(set parts) []*component {
	return slices.DeleteFunc(slices.Clone(p.components), func(c *component) bool { return set&c.bit == 0 })
}

func (p *porter) typeAt(pos token.Pos, c *component) string { return p.qualified(pos, c.pkg, c.name) }

func (p *porter) fields() *types.Struct { return p.named.Underlying().(*types.Struct) }

// componentOf returns the component that holds a field of the struct.
func (p *porter) componentOf(field *types.Var) *component {
	i := slices.IndexFunc(p.components, func(c *component) bool { return c.field == field })
	if i < 0 {
		return p.rest()
	}
	return p.components[i]
}

// rest returns the component of the remaining fields, or nil.
func (p *porter) rest() *component {
	if i := slices.IndexFunc(p.components, func(c *component) bool { return c.field == nil }); i >= 0 {
		return p.components[i]
	}
	return nil
}

// role returns what tells a component from the type's others: the motion of SparkMotion.
func (p *porter) role(c *component) string {
	if n := len(p.name()); len(c.name) > n && strings.EqualFold(c.name[:n], p.name()) && token.IsIdentifier(c.name[n:]) {
		return edit.Unexported(c.name[n:])
	}
	return edit.Unexported(c.name)
}

// findComponents reads the type's binding.
func (p *porter) findComponents() {
	uses := p.survey.Of(p.named)
	if uses.Fixed != nil {
		panic(stop{blocker: &report.Blocker{Position: uses.Fixed.Position, Reason: uses.Fixed.Reason, Remedy: "use another type there"}})
	}
	if p.named.TypeParams().Len() > 0 || layout.HoldsLock(p.named) {
		p.refuse(uses.Spec.Pos(), "keep what does not move in a type of its own", "%s is generic or holds a lock, and a component is copied when its row moves", p.name())
	}
	p.gone[uses.Spec.Name] = true
	binding := p.binding()
	for _, part := range binding.Args {
		p.readPart(part)
	}
	p.dropDeclaration(binding)
	var rest []string
	for field := range p.fields().Fields() {
		if field != p.link && p.componentOf(field) == nil {
			rest = append(rest, field.Name())
		}
	}
	if len(rest) > 0 {
		p.addRest(rest)
	}
	for i, c := range p.components {
		c.bit = 1 << i
	}
}

func (p *porter) binding() (found *ast.CallExpr) {
	for _, bind := range p.planner.BridgeCalls("Bind") {
		if !types.Identical(bind.Arguments.At(0), p.named) {
			continue
		}
		if found != nil {
			p.refuse(bind.Call.Pos(), "keep one binding", "%s has a second binding", p.name())
		}
		found = bind.Call
	}
	return found
}

// readPart reads one argument of bridge.Bind, such as View(func(s *Spark) **Motion { return &s.Motion }).
func (p *porter) readPart(part ast.Expr) {
	var field *types.Var
	for node := range ast.Preorder(part) {
		if address, ok := node.(*ast.UnaryExpr); ok && address.Op == token.AND {
			field = p.Field(address.X)
		}
	}
	own := slices.Contains(slices.Collect(p.fields().Fields()), field)
	switch {
	case own && p.calls(part, load.Bridge, "Linked") != nil:
		p.link = field
		return
	case !own || !field.Embedded() || p.calls(part, load.Bridge, "View") == nil && p.calls(part, load.Bridge, "Copy") == nil:
		p.refuse(part.Pos(), "embed the component in the struct, and bind it with bridge.View or bridge.Copy", "a component of %s is not embedded in it", p.name())
	}
	named, _ := types.Unalias(index.Deref(field.Type())).(*types.Named)
	if named == nil || p.Own(named.Obj().Pkg()) != p.Own(p.named.Obj().Pkg()) || named.TypeArgs().Len() > 0 {
		p.refuse(part.Pos(), "declare the component beside "+p.name(), "%s comes from another package or is generic, so it cannot take over methods", field.Name())
	}
	for _, embedder := range p.survey.Of(named).Embedders {
		if !index.Within(p.survey.Of(p.named).Spec, embedder.Pos()) {
			p.refuse(embedder.Pos(), "give "+p.name()+" a component of its own", "another type embeds %s too, so a query for it would find both", field.Name())
		}
	}
	p.checkNotBoxed(named)
	p.components = append(p.components, &component{pkg: named.Obj().Pkg(), name: named.Obj().Name(), field: field})
}

// checkNotBoxed refuses a component that goes into an interface, where the methods that it takes over could be called.
func (p *porter) checkNotBoxed(component *types.Named) {
	if p.named.NumMethods() == 0 {
		return
	}
	if slices.ContainsFunc(p.BoxedIn(types.NewInterfaceType(nil, nil)), func(t types.Type) bool { return types.Identical(index.Deref(t), component) }) {
		p.refuse(component.Obj().Pos(), "store another type there", "%s is stored in an interface, where it would show the methods that it takes over from %s", component.Obj().Name(), p.name())
	}
	p.inspect(func(node ast.Node) {
		call, ok := node.(*ast.CallExpr)
		if !ok || p.Callee(call) == nil || load.IsMolt(index.PackageOf(p.Callee(call))) || p.Own(p.Callee(call).Pkg()) != nil {
			return
		}
		for _, arg := range call.Args {
			if types.Identical(index.Deref(p.TypeOf(arg)), component) {
				p.refuse(arg.Pos(), "pass its fields instead", "%s goes to a library, which might call the methods that it would take over from %s", component.Obj().Name(), p.name())
			}
		}
	})
}

// dropDeclaration removes the package variable that value initialises, and returns it.
func (p *porter) dropDeclaration(value ast.Expr) *types.Var {
	decl, _ := p.TopLevel(value).(*ast.GenDecl)
	spec, _ := around[*ast.ValueSpec](p, value)
	if decl == nil || spec == nil || len(spec.Names) != 1 {
		p.refuse(value.Pos(), "declare it as the hybrid port does", "a binding or set of %s is not a package variable of its own", p.name())
	}
	p.dropSpec(spec)
	return p.Var(spec.Names[0])
}

// dropSpec removes a declaration, and returns the comments that go with it.
func (p *porter) dropSpec(spec ast.Spec) string {
	var node ast.Node = spec
	if decl := p.Parent(spec).(*ast.GenDecl); len(decl.Specs) == 1 {
		node = decl
	}
	if p.gone[node] {
		return ""
	}
	p.gone[node] = true
	start, end := withComments(node)
	p.later(node, func() { p.erase(start, end, "") })
	return p.buf.Lost(start, end)
}

// isView reports whether the struct embeds a pointer to the component.
func (c *component) isView() bool { return c.field != nil && index.Pointee(c.field.Type()) != nil }

// typeName returns the declaration of an embedded component.
func (c *component) typeName() *types.TypeName {
	return types.Unalias(index.Deref(c.field.Type())).(*types.Named).Obj()
}
