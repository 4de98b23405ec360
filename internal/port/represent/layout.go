package represent

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/syntax"
)

// Rigid returns why a struct's fields cannot be rearranged or added to, or nil. A library that skips
// unexported fields matters only if exported is set.
func (s *Survey) Rigid(t *types.Named, exported bool) *report.Blocker {
	name := t.Obj().Name()
	if inspection, ok := s.Inspected(t); ok && (exported || !inspection.ExportedOnly) {
		return s.Blocker(s.orAt(inspection.Pos, t), "give it a struct of its own, with the fields that it is to see", "a %s can reach %s, which sees its fields", name, inspection.Callee)
	}
	switch {
	case exported && s.ComponentAt(t).IsValid():
		return s.Blocker(s.orAt(s.ComponentAt(t), t), "give it a baker in package convert, so that its entities own the values", "a %s belongs to a GameObject, whose clones, scene files and saves go by its fields", name)
	case s.converted[t].IsValid() || s.Punned(t) || s.Recast(t):
		return s.Blocker(s.orAt(s.converted[t], t), "copy its fields by name", "a %s is converted to or from another type, or its memory is measured", name)
	case !s.Editable(t.Obj().Pos()):
		return s.Blocker(t.Obj().Pos(), "declare it by hand", "%s is declared in a generated file", name)
	case Spec(s.Index, t) == nil:
		return s.Blocker(t.Obj().Pos(), "write out its fields", "%s is declared as another type", name)
	}
	for _, id := range s.Mentions(t.Obj()) {
		if spec, ok := s.Parent(s.Whole(id)).(*ast.TypeSpec); ok && !spec.Assign.IsValid() {
			return s.Blocker(id.Pos(), "embed it instead", "%s is declared as a %s", spec.Name.Name, name)
		}
	}
	return nil
}

func (s *Survey) orAt(pos token.Pos, t *types.Named) token.Pos {
	if !pos.IsValid() || s.Source(s.Filename(pos)) == nil {
		return t.Obj().Pos()
	}
	return pos
}

// Unembeddable returns why an object's struct cannot hold its components, or nil.
func (s *Survey) Unembeddable(o *Object) *report.Blocker {
	name := o.Type.Obj().Name()
	if why := s.Rigid(o.Type, true); why != nil {
		return why
	}
	if pos := s.ReachedElsewhere(o.Type); pos.IsValid() {
		return s.Blocker(pos, "reach it through functions that every build has", "a file of another build or module can get hold of a %s", name)
	}
	for _, literal := range s.literals[o.Type] {
		if why := s.checkLiteral(o, literal); why != nil {
			return why
		}
	}
	for _, c := range o.Components {
		for _, field := range c.Fields {
			for _, id := range s.Mentions(field) {
				if pair, ok := s.Parent(id).(*ast.KeyValueExpr); ok && pair.Key == id && structOf(s.TypeOf(s.Parent(pair).(ast.Expr))) != o.Type {
					return s.Blocker(id.Pos(), "write a literal of "+name+" for it", "the literal of another type sets %s", id.Name)
				}
			}
		}
	}
	return nil
}

// ChooseLayout picks the first layout that is safe, or a mirror if NoViews is set already.
// Sites are the expressions at which the object's rows may move.
func (s *Survey) ChooseLayout(o *Object, sites []ast.Node) {
	defer func() {
		for _, c := range o.Components {
			c.AsIs = c.AsIs && (o.Layout != report.Mirror || c.Borrowed)
		}
	}()
	if o.Layout = report.Mirror; o.NoViews == nil {
		o.NoViews = s.Unembeddable(o)
	}
	if o.NoViews != nil {
		return
	}
	if o.NoViews = s.HeldByValue(o.Type); o.NoViews == nil {
		o.NoViews = s.Unviewable(o, sites)
	}
	switch {
	case o.NoViews == nil:
		o.Layout, o.Linked = report.Views, true
	case !s.isPadded(o):
		o.Layout = report.Copy
	}
}

// isPadded reports whether embedding would change the size of a struct in a slice, and so when append moves that.
func (s *Survey) isPadded(o *Object) bool {
	var fields []*types.Var
	for _, c := range o.Components {
		fields = append(fields, types.NewField(token.NoPos, nil, "_", types.NewStruct(c.Fields, nil), false))
	}
	for _, field := range syntax.Fields(o.Type) {
		if o.Holding(field) == nil {
			fields = append(fields, field)
		}
	}
	sizes := types.SizesFor("gc", "amd64")
	return sizes.Sizeof(types.NewStruct(fields, nil)) != sizes.Sizeof(o.Type) && s.SeesGrowth(o.Type)
}

// HeldByValue returns where a struct may be copied, or made without its components, or nil.
func (s *Survey) HeldByValue(t *types.Named) *report.Blocker {
	name := t.Obj().Name()
	copied := func(pos token.Pos) *report.Blocker {
		return s.Blocker(pos, "use a *"+name+" here", "a %s is held by value here, and a copy would share its components", name)
	}
	for _, id := range s.Mentions(t.Obj()) {
		switch parent := s.Parent(s.Whole(id)).(type) {
		case *ast.StarExpr, *ast.CompositeLit:
		case *ast.CallExpr:
			if s.Builtin(parent, "new") == nil || !s.Editable(id.Pos()) {
				return copied(id.Pos())
			}
		case *ast.ValueSpec:
			if v := s.Var(parent.Names[0]); !s.StartsAsZero(v) || !s.isNeverCopied(v) || !s.Editable(id.Pos()) {
				return copied(id.Pos())
			}
		case *ast.IndexExpr, *ast.IndexListExpr: // instantiated has it, unless it is molt's
		default:
			return copied(id.Pos())
		}
	}
	if pos := s.instantiated[t]; pos.IsValid() {
		return copied(pos)
	}
	if pos := s.MadeByReflection(t); pos.IsValid() {
		return s.Blocker(s.orAt(pos, t), "call a constructor", "reflection may make a %s without its components", name)
	}
	for _, deref := range s.derefs[t] {
		if !s.StaysPut(deref) {
			return copied(deref.Pos())
		}
	}
	for _, literal := range s.literals[t] {
		if !syntax.Is[*types.Pointer](s.TypeOf(literal)) && !s.StaysPut(literal) && !s.isHomeOf(literal) {
			return copied(literal.Pos())
		}
	}
	return nil
}

// StaysPut reports whether a struct value is only pointed to, or has a part selected.
func (s *Survey) StaysPut(e ast.Expr) bool {
	switch parent := s.Parent(e).(type) {
	case *ast.UnaryExpr:
		return parent.Op == token.AND
	case *ast.SelectorExpr:
		return true
	}
	return false
}

// isHomeOf reports whether a literal is the value of a variable that is never copied: b := Ball{}; return &b.
func (s *Survey) isHomeOf(literal *ast.CompositeLit) bool {
	left, _ := syntax.Single(s.Parent(literal))
	if spec, ok := s.Parent(literal).(*ast.ValueSpec); ok && len(spec.Names) == 1 {
		left = spec.Names[0]
	}
	v := s.Var(left)
	_, isCopiedEachTurn := s.Parent(s.Parent(literal)).(*ast.ForStmt)
	return (syntax.IsLocal(v) || v != nil && s.Initial(v) == literal) && !isCopiedEachTurn && types.Identical(v.Type(), s.TypeOf(literal)) && s.isNeverCopied(v)
}

// isNeverCopied reports whether a struct variable is only pointed to, and has its parts selected. It may also be set
// to a literal, while nothing points to it yet.
func (s *Survey) isNeverCopied(v *types.Var) bool {
	mentions := s.Mentions(v)
	isSet := func(id *ast.Ident) bool {
		left, right := syntax.Single(s.Parent(id))
		_, isLiteral := right.(*ast.CompositeLit)
		return left == id && isLiteral
	}
	isPointedToEarly := func(id *ast.Ident) bool {
		isLast := id == mentions[len(mentions)-1] && s.LoopAround(id) == s.LoopAround(s.Definition(v)) && !syntax.Has[*ast.LabeledStmt](s.FuncAround(id))
		return !isLast && (s.UseOf(id) == syntax.Addressed || s.FuncAround(id) != s.FuncAround(s.Definition(v)))
	}
	if slices.ContainsFunc(mentions, isSet) && (!syntax.IsLocal(v) || slices.ContainsFunc(mentions, isPointedToEarly)) {
		return false
	}
	return !slices.ContainsFunc(mentions, func(id *ast.Ident) bool { return !s.StaysPut(s.Whole(id)) && !isSet(id) })
}

// StartsAsZero reports whether a variable is a local that is declared by itself, with no value.
func (s *Survey) StartsAsZero(v *types.Var) bool {
	if !syntax.IsLocal(v) {
		return false
	}
	spec, ok := s.Parent(s.Definition(v)).(*ast.ValueSpec)
	return ok && len(spec.Names) == 1 && len(spec.Values) == 0
}

// Unviewable returns why an object's components cannot live in rows that move, or nil.
func (s *Survey) Unviewable(o *Object, sites []ast.Node) *report.Blocker {
	name := o.Type.Obj().Name()
	isMoved := func(field *types.Var) bool { return field != nil && o.Holding(field) != nil }
	for _, field := range slices.DeleteFunc(syntax.Fields(o.Type), func(field *types.Var) bool { return !isMoved(field) }) {
		pos := s.Kept(field)
		if o.Holding(field).AsIs && syntax.Is[*types.Pointer](field.Type()) {
			for _, inner := range syntax.Fields(field.Type()) {
				pos = max(pos, s.Kept(inner))
			}
		}
		if pos.IsValid() {
			return s.Blocker(s.orAt(pos, o.Type), "keep a pointer to the "+name+" instead", "a pointer into %s.%s may be kept", name, field.Name())
		}
		for _, id := range s.Mentions(field) {
			if o.Holding(field).AsIs && !s.Editable(id.Pos()) {
				return s.Blocker(id.Pos(), "reach it through a method", "a generated file uses %s.%s", name, field.Name())
			}
		}
	}
	if _, started := s.OnGoroutine(func(a effects.Access) bool {
		return slices.ContainsFunc(syntax.Fields(o.Type), func(field *types.Var) bool { return isMoved(field) && s.Overlap(a.Place, s.FieldPlace(o.Type, field)) })
	}); started.IsValid() {
		return s.Blocker(s.orAt(started, o.Type), "give the goroutine copies of the fields that it needs", "a %s may be used on another goroutine", name)
	}
	for _, site := range sites {
		if pos := s.Concurrent(site); pos.IsValid() {
			return s.Blocker(s.orAt(pos, o.Type), "run the frame on one goroutine", "the loop over %s objects may run on another goroutine", name)
		}
	}
	if pos := s.HeldAcross(sites, func(v effects.Value) bool {
		return isMoved(v.Field) || slices.ContainsFunc(o.NewBases(), func(base *types.Var) bool { return types.Identical(v.Type, base.Type()) })
	}); pos.IsValid() {
		return s.Blocker(s.orAt(pos, o.Type), "take its address again afterwards", "a pointer into a %s is held while the loop over them runs", name)
	}
	return nil
}
