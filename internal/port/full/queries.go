package full

import (
	"fmt"
	"go/ast"
	"go/token"

	"github.com/molt/molt/internal/edit"
)

// writeDeclarations puts the queries, and whatever else the edits have used, where the containers were declared.
func (p *porter) writeDeclarations() {
	erased := map[ast.Node]bool{}
	for _, c := range p.containers {
		for _, component := range p.components {
			if c.spawn != nil { // the stores are declared with the first container
				p.storeAt(c.holder.Pos(), component)
			}
		}
	}
	for i, c := range p.containers {
		declaration := p.Parent(p.identOf(c.holder))
		top := p.TopLevel(declaration).(*ast.GenDecl)
		if spec, ok := declaration.(*ast.ValueSpec); ok && len(top.Specs) == 1 && len(spec.Names) == 1 {
			declaration = top
		}
		start, end := withComments(declaration)
		comments := p.buf.Lost(start, end) + c.typeComments
		text := p.declareQuery(top.Pos(), c, comments) + p.declareHelpers(top.Pos(), c)
		for _, component := range p.components {
			if i == 0 && component.query != nil {
				text += fmt.Sprintf("\n\n// %s finds the %s of every %s, with its entity.\nvar %[1]s = %[4]sNewQuery1[%[5]s](%[6]s)",
					component.query.name, component.name, p.name(), p.ecs(top.Pos()), p.typeAt(top.Pos(), component), p.worldAt(top.Pos()))
			}
			if i == 0 && component.store != nil {
				text += fmt.Sprintf("\n\n// %s finds the %s of an entity.\nvar %[1]s = %[3]sStoreOf[%[4]s](%[5]s)",
					component.store.name, component.name, p.ecs(top.Pos()), p.typeAt(top.Pos(), component), p.worldAt(top.Pos()))
			}
		}
		if declaration == top {
			p.buf.Replace(start, end, text)
			continue
		}
		if !erased[declaration] {
			erased[declaration] = true
			p.erase(start, end, "")
		}
		p.buf.Insert(p.buf.LineEnd(top.End()), "\n\n"+text)
	}
}

// withComments returns the extent of a declaration together with the comments that belong to it.
func withComments(node ast.Node) (start, end token.Pos) {
	start, end = node.Pos(), node.End()
	ast.Inspect(node, func(inner ast.Node) bool {
		if group, ok := inner.(*ast.CommentGroup); ok {
			start, end = min(start, group.Pos()), max(end, group.End())
		}
		return true
	})
	return start, end
}

func (p *porter) declareQuery(pos token.Pos, c *container, comments string) string {
	ecs, arguments := p.ecs(pos), p.worldAt(pos)
	types := p.join(p.all(), func(c *component) string { return p.typeAt(pos, c) })
	constructor := fmt.Sprintf("NewQuery%d[%s]", len(p.components), types)
	if len(p.components) > 2 {
		constructor = "NewQuery"
		arguments += ", " + p.join(p.all(), func(c *component) string { return ecs + "Writes[" + p.typeAt(pos, c) + "]()" })
	}
	which := ""
	if len(p.containers) > 1 {
		arguments += ", " + ecs + "With[" + p.tagAt(pos, c) + "]()"
		which = " that is tagged " + c.tag.name
	}
	if comments != "" {
		comments = "//\n" + comments
	}
	return fmt.Sprintf("// %s finds every %s%s.\n%svar %[1]s = %[5]s%[6]s(%[7]s)", c.query.name, p.name(), which, comments, ecs, constructor, arguments)
}

func (p *porter) declareHelpers(pos token.Pos, c *container) (text string) {
	if c.tag != nil {
		text += fmt.Sprintf("\n\n// %s tags the entities of %s.\ntype %[1]s struct{}", c.tag.name, c.query.name)
	}
	if c.spawn != nil {
		text += p.declareSpawn(pos, c)
	}
	if c.spawner != nil || c.length != nil {
		zeroes := p.join(p.all(), func(c *component) string { return p.typeAt(pos, c) + "{}" })
		if c.tag != nil {
			zeroes += ", " + c.tag.name + "{}"
		}
		text += fmt.Sprintf("\n\n// %s adds entities with zero fields to %s.\nvar %[1]s = %[3]sNewSpawner(%[4]s, %[5]s)", p.spawnerAt(pos, c), c.query.name, p.ecs(pos), p.worldAt(pos), zeroes)
	}
	if c.commands != nil {
		text += fmt.Sprintf("\n\n// %s holds despawns back until a loop over %s has ended.\nvar %[1]s = %[3]sNewCommands(%[4]s)", c.commands.name, c.query.name, p.ecs(pos), p.worldAt(pos))
	}
	if c.length != nil {
		length := p.Types[c.length].Value.ExactString()
		if id, ok := c.length.(*ast.Ident); ok && p.Uses[id].Parent() == c.holder.Pkg().Scope() {
			length = p.asInt(id)
		}
		text += "\n\nfunc init() {\n" + p.spawnerAt(pos, c) + ".SpawnBatch(" + length + ", nil)" + "\n}"
	}
	return text
}

// declareSpawn returns the function that spawns an object. World.Spawn would allocate for each component.
func (p *porter) declareSpawn(pos token.Pos, c *container) string {
	spawner := p.spawnerAt(pos, c)
	free := func(name string) string {
		return edit.Fresh(name, func(name string) bool { return p.globals[c.holder.Pkg().Path()+"."+name] })
	}
	entity, stores := free("e"), ""
	parameters := p.join(p.all(), func(c *component) string {
		stores += fmt.Sprintf("*%s.Edit(%s) = %s\n", p.storeAt(pos, c), entity, free(p.role(c)))
		return free(p.role(c)) + " " + p.typeAt(pos, c)
	})
	return fmt.Sprintf("\n\n// %s adds %s to %s.\nfunc %[1]s(%[4]s) {\n%[5]s := %[6]s.Spawn()\n%[7]s}", c.spawn.name, article(p.name()), c.query.name, parameters, entity, spawner, stores)
}
