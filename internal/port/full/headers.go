package full

import (
	"fmt"
	"strings"
)

// This file writes each loop in the form that was chosen for it.

// writeLoop gives a loop its new header.
func (p *porter) writeLoop(l *loop) {
	if l.form == byChunk && l.self.needs == 0 {
		l.form = byIndex
	}
	header, prelude := p.loopStart(l)
	if l.predicate != nil {
		p.writeDeleteFunc(l, header, prelude)
		return
	}
	p.prepend(l.body, prelude)
	if header != "" {
		p.replaceRange(l.stmt, l.stmt.Pos(), l.body.Lbrace, header+" ")
	}
	if l.form == byChunk {
		p.buf.Replace(l.body.Rbrace, l.body.End(), "}\n}")
	}
	if l.despawns && l.kind == linked {
		p.buf.Replace(l.body.Rbrace, l.body.End(), "}\n"+p.commandsAt(l.stmt.Pos(), l.container)+".Apply()")
	}
}

// loopStart returns a loop's header, or "" if the old one stays, and the statements that start each turn.
func (p *porter) loopStart(l *loop) (header, prelude string) {
	pos, self := l.stmt.Pos(), l.self
	query := p.queryAt(pos, l.container)
	declare := func(entity string) string {
		if self.needs == 0 {
			return ""
		}
		return p.namesOf(self) + " := " + p.supply(&object{kind: entityObject, pos: pos, entity: func() string { return entity }}, self)
	}
	if l.form == byChunk {
		return p.chunkHeader(l)
	}
	if l.form == byIndex {
		header, i := p.indexHeader(l)
		return header, declare(query + ".At(" + i + ")")
	}
	all, entities := "All", "Entities"
	if l.form == inOrder {
		all, entities = "InOrder", "EntitiesInOrder"
	}
	var yields []parts
	switch needed := p.among(self.needs); {
	case self.needs&^theEntity == 0:
	case len(p.components) == 1:
		yields = []parts{theEntity, p.components[0].bit}
	case len(p.components) == 2 && self.needs&theEntity == 0:
		yields = []parts{p.components[0].bit, p.components[1].bit}
	case len(needed) == 1 && l.form == unordered && len(p.containers) == 1:
		query, yields = p.refer(pos, &needed[0].query, l.container, needed[0].name+"Query"), []parts{theEntity, needed[0].bit}
	}
	switch {
	case self.needs == 0:
		return fmt.Sprintf("for range %s.Count()", query), ""
	case yields == nil && self.needs&theEntity == 0:
		entity := p.local(l.stmt, "entity")
		return fmt.Sprintf("for %s := range %s.%s()", entity, query, entities), declare(entity)
	case yields == nil:
		rows := *self
		if rows.needs &^= theEntity; rows.needs != 0 {
			prelude = p.namesOf(&rows) + " := " + p.supply(&object{kind: entityObject, pos: pos, entity: func() string { return self.entity }}, &rows)
		}
		return fmt.Sprintf("for %s := range %s.%s()", self.entity, query, entities), prelude
	}
	variables := p.nameOf(self, yields[0])
	if self.needs&yields[1] != 0 {
		variables += ", " + p.nameOf(self, yields[1])
	}
	if self.form == copied {
		rows := *self
		rows.form = borrowed
		prelude = p.namesOf(self) + " := " + p.supply(&object{kind: variableObject, pos: pos, variable: &rows}, self)
	}
	return fmt.Sprintf("for %s := range %s.%s()", variables, query, all), prelude
}

func (p *porter) indexHeader(l *loop) (header, i string) {
	pos := l.stmt.Pos()
	if l.key != nil && l.kind != linked {
		i = l.key.Name()
	} else if l.self.needs != 0 || l.backward {
		i = p.local(l.stmt, "i")
	}
	switch length := p.lengthText(pos, l.window); {
	case l.counts && l.key != nil:
		return "", i
	case l.backward:
		return fmt.Sprintf("for %s := %s - 1; %[1]s >= 0; %[1]s--", i, length), i
	case i == "" || l.self.needs == 0 && !p.usesKey(l):
		return "for range " + length, i
	default:
		return "for " + i + " := range " + length, i
	}
}

// chunkHeader returns the two headers of a loop over runs of rows, and the statement that starts each turn.
func (p *porter) chunkHeader(l *loop) (header, prelude string) {
	pos, self := l.stmt.Pos(), l.self
	chunk, i := p.local(l.stmt, "chunk"), ""
	if l.key != nil {
		i = l.key.Name()
	} else {
		i = p.local(l.stmt, "i")
	}
	header = fmt.Sprintf("for %s := range %s.FirstChunks(%s) {\n", chunk, p.queryAt(pos, l.container), p.lengthText(pos, l.window))
	var columns, rows []string
	column := func(name, value, prefix string) {
		name = p.local(l.stmt, name)
		header += name + " := " + value + "\n"
		columns, rows = append(columns, name), append(rows, prefix+name+"["+i+"]")
	}
	prefix := "&"
	if self.form == copied {
		prefix = ""
	}
	for _, c := range p.among(self.needs) {
		column(p.role(c)+"Column", fmt.Sprintf("%sWrite[%s](%s)", p.ecs(pos), p.typeAt(pos, c), chunk), prefix)
	}
	if self.needs&theEntity != 0 {
		column("entities", chunk+".Entities()", "")
	}
	return header + "for " + i + " := range " + columns[0], p.namesOf(self) + " := " + strings.Join(rows, ", ")
}
