package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/syntax"
)

// otherBuilds stands for the files that this build leaves out, and for other modules that import the game. Such a
// file may call every function that it names, and change every variable and field that it names.
type otherBuilds struct {
	otherUnits []*unit // one for each of Unseen
}

// MentionedElsewhere returns where a file of another build, or of another module, names one of the game's objects.
func (p *Program) MentionedElsewhere(obj types.Object) token.Pos {
	for i := range p.Unseen {
		if pos := mentionIn(&p.Unseen[i], obj); pos.IsValid() && p.Own(obj.Pkg()) != nil {
			return pos
		}
	}
	return token.NoPos
}

func mentionIn(u *load.Unseen, obj types.Object) token.Pos {
	switch {
	case u.Package == syntax.PathOf(obj):
		if syntax.IsGlobal(obj) || obj.Parent() == nil {
			return u.Mentions[obj.Name()]
		}
	case !obj.Exported() || obj.Pkg().Name() == "main" && u.Syntax.Name.Name == "main": // another program
	case obj.Parent() == nil, syntax.IsGlobal(obj) && u.Imports(syntax.PathOf(obj)):
		return u.Mentions[obj.Name()]
	}
	return token.NoPos
}

// redeclaredBy returns the index of a file that has another version of a function, or nil.
func (p *Program) redeclaredBy(obj types.Object) *int {
	for i, u := range p.Unseen {
		if u.Package == syntax.PathOf(obj) && u.Declares[obj.Name()].IsValid() && !p.InEveryBuild(obj.Pos()) {
			return &i
		}
	}
	return nil
}

// otherTargets returns the files in which another build may have the target of a call.
func (p *Program) otherTargets(site ssa.CallInstruction) (files []int) {
	call := site.Common()
	if _, isBuiltin := call.Value.(*ssa.Builtin); isBuiltin {
		return nil
	}
	for i, u := range p.Unseen {
		var may bool
		switch callee := call.StaticCallee(); {
		case call.IsInvoke():
			may = u.Works[call.Method.Name()]
		case callee == nil:
			may = p.PackageAt(site.Pos()) != nil && len(u.Works) > 0
		default:
			may = callee.Object() != nil && u.Package == syntax.PathOf(callee.Object()) && u.Works[callee.Name()] && p.redeclaredBy(callee.Object()) != nil
		}
		if may {
			files = append(files, i)
		}
	}
	return files
}

func (p *Program) readOtherBuilds() {
	for i := range p.Unseen {
		file := &p.Unseen[i]
		u := &unit{ordered: Cause{file.Syntax.Package, "runs code of another build"}}
		p.otherUnits = append(p.otherUnits, u)
		for _, obj := range p.namedBy(file) {
			pos := mentionIn(file, obj)
			switch obj := obj.(type) {
			case *types.Func:
				if fn := p.ssa.FuncValue(obj); fn != nil && obj.Name() != "main" && obj.Name() != "init" {
					u.callAll(p, []*ssa.Function{fn}, pos)
				}
			case *types.Var:
				if global := p.ssa.Package(obj.Pkg()).Var(obj.Name()); global != nil && !obj.IsField() {
					u.touch([]*Place{p.variablePlace(global)}, true, pos)
				} else if spec := syntax.Around[*ast.TypeSpec](p.Index, p.Definition(obj)); spec != nil && slices.Contains(fieldsOf(p.Defs[spec.Name].Type()), obj) {
					u.touch([]*Place{p.FieldPlace(p.Defs[spec.Name].Type(), obj)}, true, pos)
				}
				u.touch(p.reachOf(obj.Type(), false, false).memory, true, pos)
			}
		}
	}
}

func fieldsOf(t types.Type) []*types.Var {
	if s, ok := t.Underlying().(*types.Struct); ok {
		return slices.Collect(s.Fields())
	}
	return nil
}

// namedBy returns the game's objects that a file may name, in source order.
func (p *Program) namedBy(file *load.Unseen) (objects []types.Object) {
	for _, obj := range p.Defs {
		if obj != nil && obj.Pkg() != nil && mentionIn(file, obj).IsValid() {
			objects = append(objects, obj)
		}
	}
	slices.SortFunc(objects, func(a, b types.Object) int { return int(a.Pos() - b.Pos()) })
	return objects
}

// ReachedElsewhere returns where a file of another build can get hold of a value of a type: it names the
// type, or something that gives one, or gives anything that leads to one to a library that inspects it.
func (p *Program) ReachedElsewhere(t *types.Named) token.Pos {
	gives := func(from types.Type) bool {
		return syntax.Spells(from, func(part types.Type) bool {
			if !syntax.Is[*types.Struct](part) && !types.IsInterface(part) && syntax.Spells(part.Underlying(), syntax.Identical(t)) {
				return true
			}
			return types.Identical(part, t) || types.IsInterface(part) && slices.ContainsFunc(p.Implementations(part), func(held types.Type) bool {
				return types.Identical(syntax.Deref(held), t)
			})
		})
	}
	for i := range p.Unseen {
		file := &p.Unseen[i]
		inspects := file.Imports("reflect", "unsafe", "encoding/", "text/template", "html/template")
		for _, obj := range p.namedBy(file) {
			_, isVariable := obj.(*types.Var)
			if gives(obj.Type()) || (inspects || isVariable && file.Imports("fmt", "log")) && syntax.Leads(obj.Type(), syntax.Identical(t)) {
				return mentionIn(file, obj)
			}
		}
	}
	return token.NoPos
}
