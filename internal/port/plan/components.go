package plan

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/layout"
	"github.com/molt/molt/internal/port/report"
)

// The compiler keeps a struct of up to this many fields and words in registers. A larger one would be
// copied through memory twice a call, so its functions take a pointer.
const registerStruct = 4

// arrange groups the fields into components and picks the layout. It returns false if the struct
// turns out to be unable to embed them.
func (d *draft) arrange() bool {
	if !d.Changes() {
		return true
	}
	for _, f := range d.functions {
		t := d.owner[f]
		f.Component = &Component{Fields: t.fields(), Helpers: t.helpers(), Role: t.role(t.in(Pure))}
		d.Components = append(d.Components, f.Component)
	}
	var used []int
	for _, c := range d.Components {
		used = append(used, c.Fields...)
	}
	// A component is stored back whole, which would undo a goroutine's write to a field that only joined it.
	isUnfit := func(i int) bool {
		return layout.HoldsLock(d.fields().Field(i).Type()) || !slices.Contains(used, i) && d.trees[0].isWrittenConcurrently(i)
	}
	for d.mergeOne() || !d.mirror && !d.reuse && d.growOne() {
		continue
	}
	for _, c := range d.Components {
		if i := slices.IndexFunc(d.ready(), func(n *Node) bool { return n.Ready.Field == c.Fields[0] }); i >= 0 {
			c.Existing = d.ready()[i].Ready
		} else if !d.mirror && slices.ContainsFunc(c.Fields, isUnfit) {
			return false
		}
		c.ByPointer = d.byPointer(c)
	}
	d.pickLayout()
	return d.Layout == report.Mirror || d.reuse || d.planner.survey.Of(d.Type).Copied == nil || d.keepsSize()
}

// keepsSize reports whether embedding the components leaves the struct's size alone. The size
// decides when append moves a slice of them, and a pointer to an element can tell.
func (d *draft) keepsSize() bool {
	var fields []*types.Var
	for _, c := range d.Components {
		fields = append(fields, types.NewField(token.NoPos, nil, "_", d.structOf(c), false))
	}
	for i := range d.fields().NumFields() {
		if !slices.ContainsFunc(d.Components, func(c *Component) bool { return slices.Contains(c.Fields, i) }) {
			fields = append(fields, d.fields().Field(i))
		}
	}
	return !slices.ContainsFunc([]string{"amd64", "386"}, func(arch string) bool {
		sizes := types.SizesFor("gc", arch)
		return sizes.Sizeof(types.NewStruct(fields, nil)) != sizes.Sizeof(d.Type)
	})
}

func (d *draft) structOf(c *Component) *types.Struct {
	var fields []*types.Var
	for _, i := range c.Fields {
		fields = append(fields, d.fields().Field(i))
	}
	return types.NewStruct(fields, nil)
}

func (d *draft) fields() *types.Struct { return d.Type.Underlying().(*types.Struct) }

// mergeOne joins two components that share a field, and reports whether there were any.
func (d *draft) mergeOne() bool {
	for i, c := range d.Components {
		for j, other := range d.Components[i+1:] {
			if !slices.ContainsFunc(other.Fields, func(field int) bool { return slices.Contains(c.Fields, field) }) {
				continue
			}
			c.Fields = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.Fields, other.Fields))))
			c.Helpers = append(c.Helpers, other.Helpers...)
			for _, f := range d.functions {
				if f.Component == other {
					f.Component = c
				}
			}
			d.Components = slices.Delete(d.Components, i+1+j, i+2+j)
			return true
		}
	}
	return false
}

// growOne adds a field that cannot stay behind to a component, and reports whether there was one.
func (d *draft) growOne() bool {
	for _, c := range d.Components {
		var methods []string
		for _, helper := range c.Helpers {
			methods = append(methods, helper.Object.Name())
		}
		if field := d.planner.survey.Tied(d.Type, c.Fields, methods); field >= 0 {
			c.Fields = slices.Sorted(slices.Values(append(c.Fields, field)))
			return true
		}
	}
	return false
}

func (d *draft) byPointer(c *Component) bool {
	if c.Existing != nil {
		return c.Existing.ByPointer
	}
	if d.mirror && len(d.Runs) > 0 {
		return false
	}
	const word = 8
	large := len(c.Fields) > registerStruct || d.planner.Target.TypesSizes.Sizeof(d.structOf(c)) > registerStruct*word
	return large || slices.ContainsFunc(d.functions, func(f *Function) bool {
		t := d.owner[f]
		return f.Component == c && !t.pass.Copies && t.forwards(t.in(Pure))
	})
}

func (d *draft) pickLayout() {
	uses := d.planner.survey.Of(d.Type)
	existing := d.Components[0].Existing
	switch {
	case existing != nil && existing.Get != nil, existing == nil && d.mirror:
		d.Layout, d.NoViews = report.Mirror, uses.Fixed
		return
	case !d.Outcome.InECS():
		d.Layout = report.Copy
	default:
		d.Layout, d.NoViews = report.Views, d.whyNoViews()
		if d.NoViews != nil || d.mirror {
			d.Layout = report.Copy
		}
	}
	d.HoldsLink = (d.Outcome.InECS() || len(d.Links) > 0) && !d.mirror && uses.Copied == nil
}

func (d *draft) whyNoViews() *report.Blocker {
	p, uses := d.planner, d.planner.survey.Of(d.Type)
	if uses.Fixed != nil {
		return uses.Fixed
	}
	var fields []int
	var helpers []*index.Func
	for _, c := range d.Components {
		fields, helpers = append(fields, c.Fields...), append(helpers, c.Helpers...)
	}
	if d.reuse {
		for _, literal := range uses.Literals {
			for i, field := range p.survey.FieldsOf(d.fields(), literal) {
				if _, written := layout.ValueOf(literal.Elts[i]).(*ast.CompositeLit); slices.Contains(fields, field) && !written {
					return p.blocker(literal.Elts[i].Pos(), "the component is set from another value", "write it out as a literal")
				}
			}
		}
	}
	return cmp.Or(p.survey.NoViews(d.Type, fields, helpers), d.viewsPartAProduct())
}
