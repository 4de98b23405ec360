// Package full takes a type from the hybrid stage to the last one, at which its objects are gone.
//
// It rests on one invariant: element i of a container is the entity that comes i-th in the spawn
// order of the container's query. Every use of the container or of an object must be of a form that
// keeps it. The first that is not leaves the type as it was, and is the reason given.
//
//	g.sparks = append(g.sparks, &Spark{…})   spawnSpark(SparkMotion{…})
//	for _, s := range g.sparks {             for _, s := range sparks.InOrder() {
//	g.target = s                             g.target = entity
package full

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/layout"
	"github.com/molt/molt/internal/port/passes"
	"github.com/molt/molt/internal/port/plan"
	"github.com/molt/molt/internal/port/report"
)

// Result is one type's port.
type Result struct {
	// Files holds the changed files by absolute path, unless there is a Blocker.
	Files   map[string][]byte
	Blocker *report.Blocker
	// Rest is the new component for the fields that no system uses, if there are any.
	Rest    *report.Component
	Queries []string
	// Proposed lists every name that the port would have chosen.
	Proposed []string
}

// porter ports one type.
type porter struct {
	*effects.Analysis
	planner *plan.Planner
	survey  *layout.Survey
	named   *types.Named
	renamed map[string]string
	result  Result

	components []*component
	link       *types.Var
	world      *types.Var
	containers []*container
	passes     []*pass
	loops      []*loop
	changes    []change
	variables  []*variable
	uses       []*use
	hazards

	// known holds the mentions that some rule accounts for, and gone the code that it rewrites whole.
	known, gone map[ast.Node]bool
	// restarts holds both sides of each *g = *NewGame(), and remade the literal in each such NewGame.
	restarts, remade map[ast.Node]bool
	reached          map[*ast.CallExpr]map[*index.Func]token.Pos

	buf     *edit.Buffer
	steps   []step
	globals map[string]bool
	locals  []local
}

// step is an edit that has to wait for those inside its node.
type step struct {
	node ast.Node
	edit func()
}

// stop ends a port early. Any rule, however deep, may find a reason, so it travels as a panic.
type stop struct {
	blocker *report.Blocker
	err     error
}

// Port removes the objects of a type that an earlier port has put in the ECS. Names maps names that
// the port would choose to those that it should use.
func Port(planner *plan.Planner, named *types.Named, names map[string]string) (result Result, err error) {
	p := newPorter(planner, named)
	p.renamed = names
	if stopped := attempt(func() { p.prove(); p.write() }); stopped != nil {
		return Result{Blocker: stopped.blocker}, stopped.err
	}
	p.result.Files, err = p.buf.Files()
	return p.result, err
}

// NoTracking returns why the passes over a type may not start to track its objects, or nil. Tracking
// spawns and despawns, which the code of a type at this stage does not allow everywhere.
func NoTracking(planner *plan.Planner, named *types.Named, loops []*passes.Pass) *report.Blocker {
	if !usesQueries(planner.Index) {
		return nil
	}
	p := newPorter(planner, named)
	var nodes []ast.Node
	for _, pass := range loops {
		nodes = append(nodes, pass.Container)
	}
	p.own = p.hazardOf(nodes)
	if stopped := attempt(p.checkECSUsers); stopped != nil {
		return stopped.blocker
	}
	return nil
}

func newPorter(planner *plan.Planner, named *types.Named) *porter {
	return &porter{
		Analysis: planner.Analysis, planner: planner, survey: planner.Survey(), named: named,
		known: map[ast.Node]bool{}, gone: map[ast.Node]bool{}, reached: map[*ast.CallExpr]map[*index.Func]token.Pos{},
		restarts: map[ast.Node]bool{}, remade: map[ast.Node]bool{},
		buf: edit.NewBuffer(planner.Program), globals: map[string]bool{},
	}
}

// attempt returns what stopped the work, or nil.
func attempt(work func()) (stopped *stop) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case stop:
			stopped = &r
		default:
			panic(r)
		}
	}()
	work()
	return nil
}

func (p *porter) prove() {
	p.findComponents()
	p.findPasses()
	p.findLoops()
	p.findContainerUses()
	p.findHazards()
	p.chooseLoopForms()
	p.findObjectUses()
	p.chooseVariableForms()
	p.checkOwners()
	p.checkLifetimes()
	p.checkSurroundings()
	p.checkFloats()
}

func (p *porter) write() {
	p.nameVariables()
	p.keepUsed()
	slices.Reverse(p.steps) // of two edits of one node, the rule for its context was found first
	slices.SortStableFunc(p.steps, func(a, b step) int {
		return cmp.Or(cmp.Compare(a.node.End(), b.node.End()), cmp.Compare(b.node.Pos(), a.node.Pos()))
	})
	for _, s := range p.steps {
		s.edit()
	}
	p.writeType()
	p.writeDeclarations()
}

// later makes an edit of node once the proof is complete, and the edits inside node are made.
func (p *porter) later(node ast.Node, edit func()) { p.steps = append(p.steps, step{node, edit}) }

// refuse leaves the type at the hybrid stage.
func (p *porter) refuse(pos token.Pos, remedy, reason string, args ...any) {
	panic(stop{blocker: &report.Blocker{Position: p.Position(pos), Reason: fmt.Sprintf(reason, args...), Remedy: remedy}})
}

func (p *porter) name() string { return p.named.Obj().Name() }

// inspect visits the game's code, less what is gone.
func (p *porter) inspect(visit func(ast.Node)) {
	for _, pkg := range p.Packages {
		for _, file := range pkg.Syntax {
			ast.Inspect(file, func(node ast.Node) bool {
				if node != nil && !p.gone[node] {
					visit(node)
				}
				return node != nil && !p.gone[node]
			})
		}
	}
}

// isGone reports whether node lies in code that is rewritten whole.
func (p *porter) isGone(node ast.Node) bool {
	for ; node != nil; node = p.Parent(node) {
		if p.gone[node] {
			return true
		}
	}
	return false
}
