package full

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/port/index"
)

// This file rewrites the places that declare or assign a variable, a field or a result of the type.

// readSignature gives a function one parameter or result for each part that it needs.
func (p *porter) readSignature(decl *ast.FuncDecl) {
	fn := p.FuncOf(p.Defs[decl.Name].(*types.Func))
	if fn == nil {
		return
	}
	changed := false
	if recv := fn.Signature.Recv(); recv != nil && p.isObject(recv.Type()) {
		p.readReceiver(decl, p.variableOf(recv))
	}
	n := 0
	for _, field := range decl.Type.Params.List {
		var params []*variable
		for range max(len(field.Names), 1) {
			if param := fn.Signature.Params().At(n); p.isObject(param.Type()) {
				params = append(params, p.variableOf(param))
			}
			n++
		}
		if len(params) > 0 {
			changed, p.gone[field] = true, true
			p.later(field, func() {
				var texts []string
				for _, v := range params {
					texts = append(texts, p.parameters(field.Pos(), v, len(field.Names) > 0))
				}
				p.replace(field, strings.Join(texts, ", "))
			})
		}
	}
	if results := fn.Signature.Results(); results.Len() == 1 && p.isObject(results.At(0).Type()) && results.At(0).Name() == "" {
		changed = true
		p.readResult(fn, decl.Type.Results)
	}
	if changed && p.MayBeCalledIndirectly(fn.Object) {
		p.refuse(decl.Pos(), "call it by name only", "%s takes or returns %s, and may be called through a variable or an interface", decl.Name.Name, article(p.name()))
	}
}

func (p *porter) readReceiver(decl *ast.FuncDecl, receiver *variable) {
	field, params := decl.Recv.List[0], decl.Type.Params
	p.gone[field] = true
	p.later(decl.Type.Params, func() {
		first, others := p.splitReceiver(receiver)
		if first.field != nil {
			if clash, _, _ := types.LookupFieldOrMethod(first.typeName().Type(), true, first.pkg, decl.Name.Name); clash != nil {
				p.refuse(decl.Pos(), "rename one of them", "%s would move to %s, which has something of that name already", decl.Name.Name, first.name)
			}
		}
		self := *receiver
		self.needs = first.bit
		p.replace(field, p.parameters(field.Pos(), &self, len(field.Names) > 0))
		if others.needs == 0 {
			return
		}
		if len(params.List) > 0 && len(params.List[0].Names) == 0 {
			p.refuse(params.Pos(), "name them", "the parameters of %s have no names", decl.Name.Name)
		}
		text := p.parameters(field.Pos(), others, true)
		if len(params.List) > 0 {
			text += ", "
		}
		p.buf.Insert(params.Opening+1, text)
	})
}

// splitReceiver returns the component that gets a method, and the rest of what the method needs.
func (p *porter) splitReceiver(receiver *variable) (*component, *variable) {
	first, others := p.primary(receiver), *receiver
	others.needs &^= first.bit
	return first, &others
}

// parameters returns a variable as a list of parameters.
func (p *porter) parameters(pos token.Pos, v *variable, named bool) string {
	one := func(name, typ string) string {
		if !named {
			return typ
		}
		return name + " " + typ
	}
	text := p.join(v.needs, func(c *component) string {
		if v.form == borrowed {
			return one(p.nameOf(v, c.bit), "*"+p.typeAt(pos, c))
		}
		return one(p.nameOf(v, c.bit), p.typeAt(pos, c))
	})
	if v.needs&theEntity != 0 {
		text = strings.TrimPrefix(text+", "+one(v.entity, p.ecs(pos)+"Entity"), ", ")
	}
	return text
}

func (p *porter) readResult(fn *index.Func, results *ast.FieldList) {
	if !p.isConstructor(fn) {
		p.becomesEntity(results.List[0].Type)
		return
	}
	p.gone[results] = true
	p.later(results, func() {
		p.replace(results, "("+p.join(p.all(), func(c *component) string { return p.typeAt(results.Pos(), c) })+")")
	})
}

// becomesEntity replaces the type *T.
func (p *porter) becomesEntity(typ ast.Expr) {
	p.gone[typ] = true
	p.later(typ, func() { p.replace(typ, p.ecs(typ.Pos())+"Entity") })
}

func (p *porter) isPointer(t types.Type) bool { return types.Identical(t, types.NewPointer(p.named)) }

// readStoredFields turns the fields that point to an object into entities.
func (p *porter) readStoredFields(s *ast.StructType) {
	for _, field := range s.Fields.List {
		if len(field.Names) == 0 || !p.isPointer(p.TypeOf(field.Type)) {
			continue
		}
		spec, _ := p.Parent(s).(*ast.TypeSpec)
		if spec == nil || spec.Assign.IsValid() || p.survey.Of(p.Defs[spec.Name].Type().(*types.Named)).Fixed != nil {
			p.refuse(field.Pos(), "keep the pointer in a struct that nothing converts or reflects on", "the struct that holds this pointer has to stay as it is")
		}
		p.checkKept(field.Names[0])
		p.becomesEntity(field.Type)
	}
}

// checkKept refuses a pointer that lasts from frame to frame, if its object may be removed meanwhile.
func (p *porter) checkKept(name *ast.Ident) {
	for _, c := range p.changes {
		if c.kind != spawns {
			p.refuse(name.Pos(), "keep a copy of the fields that you need, or an id to look the "+p.name()+" up by",
				"%s may still point to %s after %s removes it", name.Name, article(p.name()), p.Position(c.node.Pos()))
		}
		if c.container.kind == values {
			p.refuse(name.Pos(), "keep the objects in a []*"+p.name(), "%s points into a slice that %s may move", name.Name, p.Position(c.node.Pos()))
		}
	}
}

func (p *porter) readValueSpec(spec *ast.ValueSpec) {
	v := p.Var(spec.Names[0])
	switch {
	case v == nil || !p.isObject(v.Type()):
	case index.IsGlobal(v) && p.isPointer(v.Type()) && len(spec.Values) == 0:
		p.checkKept(spec.Names[0])
		p.becomesEntity(spec.Type)
	case index.IsGlobal(v) || len(spec.Names) > 1 || len(spec.Values) > 1 || p.declarationOf(v) == nil:
		p.refuse(spec.Pos(), "keep each "+p.name()+" in its container only", "%s holds %s outside its container", v.Name(), article(p.name()))
	default:
		p.readLocal(spec, p.variableOf(v))
	}
}

func (p *porter) readLocal(spec *ast.ValueSpec, v *variable) {
	p.gone[spec.Type] = spec.Type != nil
	if len(spec.Values) > 0 {
		p.hand(spec.Values[0], v)
	}
	stmt := p.declarationOf(v.Var)
	p.later(stmt, func() {
		switch {
		case len(spec.Values) > 0:
			p.replace(stmt, p.namesOf(v)+" := "+p.text(spec.Values[0]))
		case v.form == handle:
			p.replace(stmt, "var "+v.entity+" "+p.ecs(stmt.Pos())+"Entity")
		default:
			p.replace(stmt, p.namesOf(v)+" := "+p.valuesOf(&object{kind: newObject, pos: stmt.Pos()}, v.needs))
		}
	})
}

func (p *porter) readAssignment(s *ast.AssignStmt) {
	if len(s.Lhs) != len(s.Rhs) || p.known[s] {
		return
	}
	for i, left := range s.Lhs {
		left, right := ast.Unparen(left), s.Rhs[i]
		id, _ := left.(*ast.Ident)
		switch v := p.Var(left); {
		case id != nil && id.Name == "_" && p.isObject(p.TypeOf(right)) && p.Var(right) != nil:
			p.known[id] = true
			u := p.addUse(right, use{})
			p.later(right, func() { p.replace(right, p.anyName(u.object)) })
		case !p.isObject(p.TypeOf(left)):
		case p.Defs[id] != nil, v != nil && !index.IsGlobal(v) && p.isPointer(v.Type()):
			p.known[left] = true
			p.hand(right, p.variableOf(v))
			p.later(left, func() { p.replace(left, p.namesOf(p.variableOf(v))) })
		case p.isPointer(p.TypeOf(left)) && p.holderOf(left) != nil:
			p.known[left] = true
			p.store(right)
		default:
			p.overwrite(s, left, right)
		}
	}
}

// overwrite assigns every component of an object.
func (p *porter) overwrite(s *ast.AssignStmt, left, right ast.Expr) {
	var from *object
	if i := slices.IndexFunc(p.uses, func(u *use) bool { return u.spends && u.expr == ast.Unparen(right) }); i >= 0 {
		from = p.uses[i].object
	} else if p.isPointer(p.TypeOf(left)) {
		p.refuse(s.Pos(), keepOrder, "objects change places in their container, and entities keep their spawn order")
	} else {
		from = p.addWhole(right, false).object
	}
	to := p.addUse(left, use{needs: p.all(), lends: true})
	p.later(left, func() { p.replace(left, p.join(p.all(), func(c *component) string { return p.placeOf(to.object, c) })) })
	p.later(right, func() { p.replace(right, p.valuesOf(from, p.all())) })
}

// anyName returns one of the names that a variable has turned into.
func (p *porter) anyName(o *object) string {
	if o.isEntity() {
		return p.entityOf(o)
	}
	return p.operandOf(o, p.primary(o.variable))
}
