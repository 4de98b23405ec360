package full

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/molt/molt/internal/port/index"
)

// A query belongs to the world, and a field to each value of its struct. So a field can become a query
// only if the game makes one such struct, once, and never copies it.

func (p *porter) checkOwners() {
	for _, c := range p.containers {
		if !c.holder.IsField() {
			continue
		}
		owner := p.ownerOf(p.Parent(p.identOf(c.holder)))
		if owner == nil {
			p.refuse(c.holder.Pos(), "declare its struct at package level", "%s is a field of a struct that has no name, or is local or generic", c.holder.Name())
		}
		if fixed := p.survey.Of(owner).Fixed; fixed != nil {
			p.refuse(c.holder.Pos(), "keep the container in a package variable", "%s cannot lose its field %s: at %s, %s", owner.Obj().Name(), c.holder.Name(), fixed.Position, fixed.Reason)
		}
		p.checkSingle(owner, c)
	}
}

// ownerOf returns the package-level struct type that declares a field, or nil.
func (p *porter) ownerOf(field ast.Node) *types.Named {
	spec, _ := p.Parent(p.Parent(p.Parent(field))).(*ast.TypeSpec)
	if spec == nil || spec.Assign.IsValid() || spec.TypeParams != nil || p.Enclosing(spec) != nil {
		return nil
	}
	return p.Defs[spec.Name].Type().(*types.Named)
}

// checkSingle makes sure that at most one value of a struct type ever exists.
func (p *porter) checkSingle(owner *types.Named, c *container) {
	var made ast.Node
	refuse := func(node ast.Node, why string) {
		p.refuse(node.Pos(), "make one "+owner.Obj().Name()+" and reset its fields or overwrite it, or keep the container in a package variable",
			"%s %s; each has its own %s, and one query cannot stand for them all", article(owner.Obj().Name()), why, c.holder.Name())
	}
	makes := func(node ast.Node) {
		lasts, once := p.makesTheOwner(node)
		if !lasts {
			return
		}
		if made != nil || !once {
			refuse(node, "may be made more than once")
		}
		made = node
	}
	p.inspect(func(node ast.Node) {
		e, ok := node.(ast.Expr)
		if id, isName := node.(*ast.Ident); isName {
			for argument := range p.Instances[id].TypeArgs.Types() {
				if types.Identical(argument, owner) {
					refuse(id, "is a type argument")
				}
			}
		}
		if literal, isLiteral := node.(*ast.CompositeLit); isLiteral && types.Identical(index.Deref(p.TypeOf(literal)), owner) {
			makes(literal)
		}
		if !ok || e != ast.Unparen(e) || !types.Identical(p.Types[e].Type, owner) {
			return
		}
		if p.Types[e].IsType() {
			if !p.readOwnerType(e, c, makes) {
				refuse(e, "is stored or passed by value")
			}
		} else if p.isCopied(e) && !p.restartsWith(e, c) {
			refuse(e, "is copied or overwritten")
		}
	})
}

// readOwnerType reports whether a mention of the owner's type makes at most the one value.
func (p *porter) readOwnerType(e ast.Expr, c *container, makes func(ast.Node)) bool {
	switch parent := p.Parent(e).(type) {
	case *ast.StarExpr, *ast.CompositeLit, *ast.SelectorExpr:
		return true
	case *ast.CallExpr:
		makes(parent)
		return p.Builtin(parent, "new") != nil
	case *ast.ValueSpec:
		if len(parent.Values) == 0 {
			makes(parent)
		}
		return len(parent.Names) == 1
	case *ast.Field:
		if decl, ok := p.Parent(p.Parent(parent)).(*ast.FuncDecl); ok && decl.Recv == p.Parent(parent) {
			return p.touches(c, decl.Body) == nil // or it would work on a copy
		}
		outer := p.ownerOf(parent)
		if _, inStruct := p.Parent(p.Parent(parent)).(*ast.StructType); !inStruct || outer == nil || len(parent.Names) > 1 {
			return false
		}
		makes(parent)
		p.checkSingle(outer, c)
		return true
	}
	return false
}

// isCopied reports whether a struct value is used as a whole, other than to give a new variable its value.
func (p *porter) isCopied(e ast.Expr) bool {
	_, literal := e.(*ast.CompositeLit)
	switch parent := p.Parent(e).(type) {
	case *ast.SelectorExpr:
		return false
	case *ast.UnaryExpr:
		return parent.Op != token.AND
	case *ast.AssignStmt:
		return !literal || parent.Tok != token.DEFINE
	case *ast.ValueSpec:
		return !literal
	}
	return true
}

// runsOnce reports whether node runs at most once in the life of the program.
func (p *porter) runsOnce(node ast.Node, seen ...*index.Func) bool {
	fn := p.Enclosing(node)
	if fn == nil {
		return true
	}
	if fn.Object == nil || p.loopAround(node) != nil || len(seen) > len(p.Funcs) {
		return false
	}
	mentions := p.Mentions(fn.Object)
	switch {
	case p.HasGoto(fn) || len(mentions) > 1 || p.MayBeCalledIndirectly(fn.Object):
		return false
	case len(mentions) == 0: // main, init, or a library's function that its users may call at will
		return fn.Package.Name == "main" && !p.InTest(node.Pos()) || !fn.Object.Exported()
	}
	return fn.Object.Name() != "main" && p.runsOnce(mentions[0], append(seen, fn)...)
}
