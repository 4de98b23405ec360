package full

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/molt/molt/internal/port/passes"
)

// This file turns what adds to a container, or takes from it, into spawns and despawns.

// change is a statement that adds or removes objects.
type change struct {
	node ast.Node
	*container
	kind changeKind
	// added holds the objects that it stores.
	added []ast.Expr
	// index is the element that it removes or replaces, if it is one.
	index ast.Expr
	// after is the loop at whose end it takes effect, if it waits.
	after *loop
}

type changeKind uint8

const (
	spawns   changeKind = iota
	despawns            // the others keep their order
	replaces            // an entity lives on, as another object
	deferred            // despawns when the function returns
)

const keepOrder = "remove with slices.DeleteFunc, slices.Delete or a filter loop, which keep the order"

func (p *porter) readChange(s *ast.AssignStmt) {
	left, right := assignment(s, token.ASSIGN)
	if element, ok := left.(*ast.IndexExpr); ok && p.containerOf(element.X) != nil && p.containerOf(element.X).kind == pointers && !p.known[s] {
		p.changes = append(p.changes, change{node: s, container: p.containerOf(element.X), kind: replaces, added: []ast.Expr{right}, index: element.Index})
	}
	c := p.containerOf(left)
	if left == nil || c == nil || c.isArray || !p.isListed(s) {
		return
	}
	p.known[left] = true
	appended := p.Builtin(right, "append")
	switch {
	case p.isEmpty(right, c):
		p.gone[right] = true
		p.despawn(s, c, func() string { return p.queryAt(s.Pos(), c) + ".Despawn()" })
	case len(appended) > 1 && p.containerOf(appended[0]) == c && !right.(*ast.CallExpr).Ellipsis.IsValid():
		p.known[ast.Unparen(appended[0])] = true
		p.spawn(s, c, appended[1:])
	case len(p.Builtin(right, "make")) == 2:
		p.readMake(s, c, right.(*ast.CallExpr))
	case !p.readSplice(s, c, right) && !p.readReslice(s, c, right) && !p.readDeleteFunc(s, c, right):
		p.refuse(s.Pos(), keepOrder, "%s is changed in a way that spawns and despawns cannot follow", c.holder.Name())
	}
}

func (p *porter) spawn(s ast.Stmt, c *container, objects []ast.Expr) {
	if !p.isListed(s) {
		p.refuse(s.Pos(), "make it a statement of its own", "this addition stands in the head of another statement")
	}
	if len(objects) > 1 && slices.ContainsFunc(objects, func(e ast.Expr) bool { return p.touches(c, e) != nil }) {
		p.refuse(s.Pos(), "append one object at a time", "these objects look at %s before any of them is in it", c.holder.Name())
	}
	p.changes = append(p.changes, change{node: s, container: c, kind: spawns, added: objects})
	p.later(s, func() {
		var lines []string
		for _, e := range objects {
			lines = append(lines, p.spawnAt(s.Pos(), c)+"("+p.valuesOf(p.objectOf(e), p.all())+")")
		}
		p.replace(s, strings.Join(lines, "\n"))
	})
}

func (p *porter) despawn(s ast.Stmt, c *container, text func() string) {
	p.changes = append(p.changes, change{node: s, container: c, kind: despawns})
	p.later(s, func() { p.replace(s, text()) })
}

// readSplice accepts append(c[:i], c[i+1:]...) and slices.Delete(c, i, i+1).
func (p *porter) readSplice(s ast.Stmt, c *container, value ast.Expr) bool {
	var from, to ast.Expr
	var mentions []ast.Expr
	if call := p.calls(value, "slices", "Delete"); call != nil && len(call.Args) == 3 {
		from, to, mentions = call.Args[1], call.Args[2], call.Args[:1]
	} else if args := p.Builtin(value, "append"); len(args) == 2 {
		head, _ := ast.Unparen(args[0]).(*ast.SliceExpr)
		tail, _ := ast.Unparen(args[1]).(*ast.SliceExpr)
		if head != nil && tail != nil && head.Low == nil && head.High != nil && head.Max == nil && tail.Low != nil && tail.High == nil {
			from, to, mentions = head.High, tail.Low, []ast.Expr{head.X, tail.X}
		}
	}
	next, _ := ast.Unparen(to).(*ast.BinaryExpr)
	if next == nil || next.Op != token.ADD || !p.Same(next.X, from) || !p.IsInt(next.Y, "1") ||
		slices.ContainsFunc(mentions, func(e ast.Expr) bool { return p.containerOf(e) != c }) {
		return false
	}
	for _, mention := range mentions {
		p.known[ast.Unparen(mention)] = true
	}
	p.despawn(s, c, func() string {
		return fmt.Sprintf("%s.Despawn(%s.At(%s))", p.worldAt(s.Pos()), p.queryAt(s.Pos(), c), p.asInt(from))
	})
	p.changes[len(p.changes)-1].index = from
	return true
}

// readReslice accepts c[:len(c)-1] and c[n:].
func (p *porter) readReslice(s ast.Stmt, c *container, value ast.Expr) bool {
	slice, _ := value.(*ast.SliceExpr)
	if slice == nil || p.containerOf(slice.X) != c || slice.Max != nil {
		return false
	}
	p.known[ast.Unparen(slice.X)] = true
	switch last, _ := ast.Unparen(slice.High).(*ast.BinaryExpr); {
	case slice.Low == nil && last != nil && last.Op == token.SUB && p.isLength(last.X, c) && p.IsInt(last.Y, "1"):
		p.despawn(s, c, func() string {
			return fmt.Sprintf("%s.Despawn(%s.At(%s))", p.worldAt(s.Pos()), p.queryAt(s.Pos(), c), p.text(last))
		})
	case slice.Low != nil && slice.High == nil:
		p.despawn(s, c, func() string {
			i, commands := p.local(s, "i"), p.commandsAt(s.Pos(), c)
			return fmt.Sprintf("for %s := range %s {\n%s.Despawn(%s.At(%[1]s))\n}\n%[3]s.Apply()", i, p.asInt(slice.Low), commands, p.queryAt(s.Pos(), c))
		})
	default:
		return false
	}
	return true
}

// readMake accepts a new slice of zero values, or of pointers that the next statement fills in.
func (p *porter) readMake(s *ast.AssignStmt, c *container, call *ast.CallExpr) {
	length := call.Args[1]
	p.gone[call.Args[0]] = true
	if p.looksAt(c, length) {
		p.refuse(length.Pos(), "put the length in a variable first", "the new length depends on the old container")
	}
	if c.kind == values {
		p.despawn(s, c, func() string {
			return p.queryAt(s.Pos(), c) + ".Despawn()\n" + p.spawnerAt(s.Pos(), c) + ".SpawnBatch(" + p.asInt(length) + ", nil)"
		})
		return
	}
	fill, store := p.filling(s, c, length)
	if store == nil {
		p.refuse(s.Pos(), "start empty and append, or fill every slot in a loop right after this", "%s starts with nil slots, and an entity cannot be missing", c.holder.Name())
	}
	p.known[store], p.gone[store.Lhs[0]] = true, true
	var count string
	p.despawn(s, c, func() string {
		count = p.asInt(length)
		return p.queryAt(s.Pos(), c) + ".Despawn()"
	})
	p.spawn(store, c, store.Rhs)
	p.loops = slices.DeleteFunc(p.loops, func(l *loop) bool { return l == fill })
	p.later(fill.stmt, func() {
		header := "for range "
		if len(p.mentionsIn(fill.key, fill.body)) > 1 {
			header = "for " + fill.key.Name() + " := range "
		}
		p.replaceRange(fill.stmt, fill.stmt.Pos(), fill.body.Lbrace, header+count+" ")
	})
}

// filling returns the loop that gives each slot of a new slice its object, and the statement that does.
func (p *porter) filling(made ast.Stmt, c *container, length ast.Expr) (*loop, *ast.AssignStmt) {
	list, at := passes.Siblings(p.Index, made)
	for _, stmt := range list[at+1:] {
		i := slices.IndexFunc(p.loops, func(l *loop) bool { return l.stmt == stmt && l.container == c && l.bound == nil })
		if i < 0 {
			// The loop takes over the length, which must mean the same there.
			if left, _ := assignment(stmt, token.ASSIGN); left == nil || p.Types[length].Value == nil || p.touches(c, stmt) != nil {
				break
			}
			continue
		}
		l := p.loops[i]
		if continues, exits := p.jumps(l.stmt); len(continues)+len(exits) > 0 || l.key == nil || l.value != nil || l.backward {
			break
		}
		var store *ast.AssignStmt
		for _, stmt := range l.body.List {
			rest := ast.Node(stmt)
			if left, right := assignment(stmt, token.ASSIGN); store == nil && left != nil && p.isCurrent(l, left) {
				store, rest = stmt.(*ast.AssignStmt), right
			}
			if p.touches(c, rest) != nil {
				return nil, nil
			}
		}
		return l, store
	}
	return nil, nil
}

// readListRemoval accepts l.Remove(e) for the element that a loop over l is at.
func (p *porter) readListRemoval(call *ast.CallExpr, c *container) {
	i := slices.IndexFunc(p.loops, func(l *loop) bool { return l.container == c && l.key != nil && l.key == p.Var(call.Args[0]) })
	if i < 0 {
		return
	}
	l := p.loops[i]
	switch stmt := p.Parent(call).(type) {
	case *ast.DeferStmt:
		p.changes = append(p.changes, change{node: stmt, container: c, kind: deferred})
		p.later(call, func() { p.replace(call, p.worldAt(call.Pos())+".Despawn("+l.self.entity+")") })
	case *ast.ExprStmt:
		if !l.keepsPlace {
			p.refuse(call.Pos(), "save e.Next() before the removal", "removing the element ends this loop, because it no longer has a next one")
		}
		p.changes, l.despawns = append(p.changes, change{node: stmt, container: c, kind: despawns, after: l}), true
		p.later(call, func() { p.replace(call, p.commandsAt(call.Pos(), c)+".Despawn("+l.self.entity+")") })
	default:
		return
	}
	l.self.needs |= theEntity
	p.gone[call] = true
}

// changesOf returns the changes that match, as nodes.
func (p *porter) changesOf(match func(change) bool) (nodes []ast.Node) {
	for _, c := range p.changes {
		if match(c) {
			nodes = append(nodes, c.node)
		}
	}
	return nodes
}

// isAdded reports whether the variable's object goes into a container at this mention.
func (p *porter) isAdded(e ast.Expr) bool {
	return slices.ContainsFunc(p.changes, func(c change) bool {
		return slices.ContainsFunc(c.added, func(added ast.Expr) bool { return ast.Unparen(added) == e })
	})
}
