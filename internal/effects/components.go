package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/syntax"
)

// components is what a game does with package gameobject, which calls, copies and makes its values by reflection.
type components struct {
	componentTypes typeSet
	componentAt    map[types.Type]token.Pos
	// multiplies is set if one literal may become many objects: by a clone, or by a scene file.
	multiplies bool
}

var hooks = []string{"Awake", "OnEnable", "Start", "FixedUpdate", "Update", "LateUpdate", "Draw", "OnDisable", "OnDestroy", "OnRestore"}

// IsHook reports whether fn is a method that a tree of GameObjects calls.
func IsHook(fn *types.Func) bool {
	params := fn.Signature().Params()
	return fn.Signature().Recv() != nil && slices.Contains(hooks, fn.Name()) && params.Len() > 0 &&
		syntax.IsNamed(syntax.Deref(params.At(0).Type()), load.GameObject, "Object")
}

// ComponentAt returns a line by which a type is a gameobject component, or a part of one that a scene file may set.
func (p *Program) ComponentAt(t *types.Named) token.Pos { return p.componentAt[t] }

// ManyComponents reports whether there may be many of a component.
func (p *Program) ManyComponents(t *types.Named) bool { return p.multiplies || p.MadeOften(t) }

// MayBeCloned reports whether a field may be copied with a component.
func (p *Program) MayBeCloned(field *types.Var) bool {
	var seen typeSet
	var holds func(types.Type) bool
	holds = func(t types.Type) bool {
		parts := syntax.Parts(t.Underlying())
		if types.IsInterface(t) {
			parts = p.Implementations(t)
		}
		return seen.add(t) && !syntax.Is[*types.Pointer](t) && (slices.Contains(fieldsOf(t), field) || slices.ContainsFunc(parts, holds))
	}
	return p.multiplies && slices.ContainsFunc(p.componentTypes.list, holds)
}

// lendComponents lets any call into molt run a hook, or hand back a component. A scene file can make one that the
// game's code never hands over.
func (p *Program) lendComponents() {
	p.componentAt = map[types.Type]token.Pos{}
	for _, fn := range p.funcs {
		if method, ok := fn.Object().(*types.Func); ok && IsHook(method) {
			p.pools[library].callAll(p, []*ssa.Function{fn}, fn.Pos())
			p.noteComponent(fn.Signature.Recv().Type(), method.Pos(), false)
		}
	}
	for _, pkg := range p.Packages {
		for id := range syntax.All[*ast.Ident](pkg.Syntax...) {
			if fn, ok := p.Uses[id].(*types.Func); ok && load.IsMolt(syntax.PathOf(fn)) {
				p.noteGiven(id, fn)
			}
		}
	}
}

func (p *Program) noteGiven(id *ast.Ident, fn *types.Func) {
	path := syntax.PathOf(fn)
	readsFiles := strings.HasPrefix(path, load.GameObject+"/") || path == load.Molt+"/convert/hybrid"
	if path != load.GameObject && !readsFiles || fn.Name() == "Service" {
		return
	}
	p.multiplies = p.multiplies || readsFiles || fn.Name() == "Clone" || fn.Name() == "Instantiate"
	for t := range p.Instances[id].TypeArgs.Types() {
		p.noteComponent(t, id.Pos(), readsFiles)
	}
	if call := p.CallAt(id); call != nil && path == load.GameObject && fn.Name() == "New" {
		for _, argument := range call.Args[1:] {
			p.noteComponent(p.TypeOf(argument), id.Pos(), false)
		}
	}
}

func (p *Program) noteComponent(t types.Type, pos token.Pos, withParts bool) {
	var seen typeSet
	var visit func(types.Type)
	visit = func(t types.Type) {
		if t = types.Unalias(t); !seen.add(t) {
			return
		}
		named, _ := t.(*types.Named)
		if named != nil && !types.IsInterface(t) && p.isRead(named.Obj().Pkg()) && p.componentTypes.add(t) {
			p.componentAt[named.Origin()] = pos
			p.lent.add(types.NewPointer(t))
		}
		var parts []types.Type
		switch u := t.Underlying().(type) {
		case *types.Interface:
			parts = p.Implementations(t)
		case *types.Struct:
			for field := range u.Fields() {
				if withParts && (field.Exported() || field.Embedded()) {
					parts = append(parts, field.Type())
				}
			}
		case *types.Pointer, *types.Slice, *types.Array, *types.Map:
			parts = syntax.Parts(u)
		}
		for _, part := range parts {
			visit(part)
		}
	}
	visit(t)
}
