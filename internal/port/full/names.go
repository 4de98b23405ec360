package full

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/rewrite"
)

// global is a package-level name that the port declares.
type global struct {
	pkg  *types.Package
	name string
}

// local is a name that the port declares inside a function.
type local struct {
	scope ast.Node
	name  string
}

// choose returns a package-level name that nothing in pkg uses, at any depth.
func (p *porter) choose(pkg *types.Package, name string, exported bool) string {
	if name = edit.Unexported(name); exported {
		name = edit.Exported(name)
	}
	taken := func(name string) bool { return p.globals[pkg.Path()+"."+name] || p.isTaken(pkg, name) }
	name = edit.Fresh(name, taken)
	p.result.Proposed = append(p.result.Proposed, name)
	if wanted, ok := p.renamed[name]; ok && wanted != name {
		if !token.IsIdentifier(wanted) || wanted == "_" || edit.Fresh(wanted, taken) != wanted || exported && !token.IsExported(wanted) {
			panic(stop{err: &rewrite.NameError{Old: name, New: wanted, Why: "that name is in use, is not a Go identifier, or lacks the capital letter that another package needs"}})
		}
		name = wanted
	}
	p.globals[pkg.Path()+"."+name] = true
	return name
}

func (p *porter) isTaken(pkg *types.Package, name string) bool {
	own := p.Own(pkg)
	for _, objects := range []map[*ast.Ident]types.Object{own.TypesInfo.Defs, own.TypesInfo.Uses} {
		for id, obj := range objects {
			if id.Name == name && obj != nil && obj.Parent() != nil && p.containerNamed(id) == nil {
				return true
			}
		}
	}
	for _, unseen := range p.Unseen {
		if unseen.Package == pkg.Path() && unseen.Mentions[name].IsValid() {
			return true
		}
	}
	return false
}

// local returns a name for a new variable that lasts through scope.
func (p *porter) local(scope ast.Node, name string) string {
	var reach ast.Node = p.TopLevel(scope)
	if _, ok := scope.(ast.Stmt); ok && p.Var(leftOf(scope)) == nil {
		reach = scope
	}
	mentioned := edit.Identifiers(reach)
	name = edit.Fresh(name, func(name string) bool {
		return mentioned[name] || p.globals[p.packageAt(scope.Pos()).Path()+"."+name] || name == p.world.Name() || slices.ContainsFunc(p.locals, func(l local) bool {
			return l.name == name && (index.Within(l.scope, reach.Pos()) || index.Within(reach, l.scope.Pos()))
		})
	})
	p.locals = append(p.locals, local{reach, name})
	return name
}

// leftOf returns the first variable that a statement declares, or nil.
func leftOf(node ast.Node) ast.Expr {
	if s, ok := node.(*ast.AssignStmt); ok && s.Tok == token.DEFINE {
		return s.Lhs[0]
	}
	return nil
}

func (p *porter) nameVariables() {
	p.nameQueries()
	for _, v := range p.variables {
		primary, named := p.primary(v), v.Var != nil && v.Name() != "" && !v.isRedeclared()
		if v.names == nil {
			v.names = map[parts]string{}
		}
		for _, c := range p.among(v.needs) {
			switch {
			case v.names[c.bit] != "":
			case named && (c == primary || v.Name() == "_"):
				v.names[c.bit] = v.Name()
			case len(p.components) == 1:
				v.names[c.bit] = p.local(v.scope, edit.Unexported(p.name()))
			case named && len(v.Name()) > 1:
				v.names[c.bit] = p.local(v.scope, v.Name()+edit.Exported(p.role(c)))
			default:
				v.names[c.bit] = p.local(v.scope, p.role(c))
			}
		}
		if v.needs == theEntity && named {
			v.entity = v.Name()
		} else if v.needs&theEntity != 0 {
			v.entity = p.local(v.scope, "entity")
		}
	}
}

// nameOf returns the name under which a variable holds one part, which is blank if it has no use for it.
func (p *porter) nameOf(v *variable, part parts) string {
	switch {
	case v.needs&part == 0:
		return "_"
	case part == theEntity:
		return v.entity
	}
	return v.names[part]
}

func (p *porter) namesOf(v *variable) string {
	text := p.join(v.needs, func(c *component) string { return p.nameOf(v, c.bit) })
	if v.needs&theEntity != 0 {
		text = strings.TrimPrefix(text+", "+v.entity, ", ")
	}
	return text
}

// nameQueries names each query after its container, which is how molt verify pairs the two.
func (p *porter) nameQueries() {
	for _, c := range p.containers {
		pkg, name := c.holder.Pkg(), c.holder.Name()
		if p.isTaken(pkg, edit.Unexported(name)) || p.isTaken(pkg, edit.Exported(name)) && p.isShared(c) {
			name += "Query"
		}
		c.query = &global{pkg, p.choose(pkg, name, p.isShared(c))}
		p.result.Queries = append(p.result.Queries, c.query.name)
	}
}

// isShared reports whether code outside the container's package uses it.
func (p *porter) isShared(c *container) bool {
	return slices.ContainsFunc(p.Mentions(c.holder), func(id *ast.Ident) bool { return p.packageAt(id.Pos()) != c.holder.Pkg() })
}

// refer returns how code at pos names a global of the container's package, and names it the first time.
func (p *porter) refer(pos token.Pos, g **global, c *container, name string) string {
	if *g == nil {
		*g = &global{c.holder.Pkg(), p.choose(c.holder.Pkg(), name, p.isShared(c))}
	}
	return p.qualified(pos, (*g).pkg, (*g).name)
}

// noun names what belongs to one container: after the type if that has no other.
func (p *porter) noun(c *container) string {
	if len(p.containers) == 1 {
		return edit.Exported(p.name())
	}
	return edit.Exported(c.holder.Name())
}

func (p *porter) queryAt(pos token.Pos, c *container) string { return p.refer(pos, &c.query, c, "") }

// untypedQueryAt returns the container's *ecs.Query.
func (p *porter) untypedQueryAt(pos token.Pos, c *container) string {
	if len(p.components) > 2 {
		return p.queryAt(pos, c)
	}
	return p.queryAt(pos, c) + ".Query"
}

func (p *porter) commandsAt(pos token.Pos, c *container) string {
	return p.refer(pos, &c.commands, c, p.noun(c)+"Commands")
}

func (p *porter) tagAt(pos token.Pos, c *container) string {
	return p.refer(pos, &c.tag, c, "in"+p.noun(c))
}

// spawnAt returns the function that takes an object's components and spawns it.
func (p *porter) spawnAt(pos token.Pos, c *container) string {
	if len(p.containers) == 1 {
		return p.refer(pos, &c.spawn, c, "spawn"+p.noun(c))
	}
	return p.refer(pos, &c.spawn, c, "spawnIn"+p.noun(c))
}

func (p *porter) spawnerAt(pos token.Pos, c *container) string {
	return p.refer(pos, &c.spawner, c, p.noun(c)+"Spawner")
}

func (p *porter) storeAt(pos token.Pos, c *component) string {
	return p.refer(pos, &c.store, p.containers[0], c.name+"Store")
}
