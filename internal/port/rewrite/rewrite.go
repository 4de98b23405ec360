// Package rewrite turns plans into edits. What it writes stands where the old code stood, and is
// meant to be kept and changed by hand: nothing has to be generated again.
package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/plan"
	"github.com/molt/molt/internal/port/report"
)

// Options steer a rewrite.
type Options struct {
	// Names maps names that the port would choose to those that the owner wants.
	Names map[string]string
	// SharedWorld puts a new world in a package of its own, for a game with loops in several.
	SharedWorld bool
}

// Rewriter collects the edits for several types of one program.
type Rewriter struct {
	*plan.Planner
	Options
	state
	inUse map[*types.Package]map[string]bool
	// Proposed lists every name that the port would have chosen.
	Proposed []string
}

// state is what a type's edits add to, and what is restored if they have to be given up.
type state struct {
	buf    *edit.Buffer
	given  map[string]bool // package path and name
	claims []claim
	world  *world
}

// claim is code that a type's port moves. Another type that needs it has to wait for the next round.
type claim struct {
	start, end token.Pos
	by         *types.Named
}

// New returns a rewriter with no edits.
func New(p *plan.Planner, opts Options) *Rewriter {
	return &Rewriter{Planner: p, Options: opts, state: state{buf: edit.NewBuffer(p.Program), given: map[string]bool{}}, inUse: map[*types.Package]map[string]bool{}}
}

// Files returns the changed files, by absolute path.
func (r *Rewriter) Files() (map[string][]byte, error) { return r.buf.Files() }

// Apply makes a plan's edits, and adds the names that it chose to the report. If they meet another
// type's edits, it makes none and returns edit.ErrOverlap.
func (r *Rewriter) Apply(p *plan.Plan, into *report.Type) error {
	w, err := r.attempt(p, (*writer).write)
	if err == nil {
		w.describe(into)
	}
	return err
}

func (r *Rewriter) attempt(p *plan.Plan, write func(*writer)) (*writer, error) {
	before := r.state
	r.buf, r.given, r.claims = r.buf.Clone(), maps.Clone(r.given), slices.Clone(r.claims)
	w := &writer{
		Rewriter: r, plan: p, components: map[*plan.Component]*component{}, functions: map[*plan.Function]*function{},
		methods: map[*types.Func]*method{}, sets: map[setKey]string{}, factors: map[*ast.AssignStmt][]string{},
	}
	write(w)
	if w.err == nil {
		w.err = r.buf.Err()
	}
	if w.err != nil {
		r.state = before
	}
	return w, w.err
}

// writer makes one type's edits.
type writer struct {
	*Rewriter
	plan       *plan.Plan
	components map[*plan.Component]*component
	functions  map[*plan.Function]*function
	methods    map[*types.Func]*method
	sets       map[setKey]string
	factors    map[*ast.AssignStmt][]string
	binding    string
	link       string
	err        error
}

// write goes from the inside out, so that code which moves takes its own edits along.
func (w *writer) write() {
	w.chooseNames()
	w.writeLiterals()
	w.writeType()
	for _, run := range w.plan.Runs {
		w.writeRun(run)
	}
	for _, m := range w.plan.Methods {
		w.writeMethod(m)
	}
	for _, cut := range w.plan.Cuts {
		w.writeCut(cut)
	}
	for _, pass := range w.plan.Links {
		w.writeLink(pass)
	}
}

func (w *writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// replace replaces code that no other type may be moving.
func (w *writer) replace(start, end token.Pos, text string) {
	if slices.ContainsFunc(w.claims, func(c claim) bool { return c.by != w.plan.Type && c.start <= end && start <= c.end }) {
		w.fail(fmt.Errorf("%s: %w", w.Position(start), edit.ErrOverlap))
	}
	w.claims = append(w.claims, claim{start, end, w.plan.Type})
	w.buf.Replace(start, end, text)
}

// declare adds declarations after the top-level one that holds node.
func (w *writer) declare(node ast.Node, text string) {
	if text != "" {
		w.buf.Insert(w.buf.LineEnd(w.TopLevel(node).End()), "\n\n"+text)
	}
}

func (w *writer) fields() *types.Struct { return w.plan.Type.Underlying().(*types.Struct) }
func (w *writer) typeName() string      { return w.plan.Type.Obj().Name() }
func (w *writer) home() *types.Package  { return w.plan.Type.Obj().Pkg() }

// qualified returns how code at pos refers to a name of pkg.
func (w *writer) qualified(pos token.Pos, pkg *types.Package, name string) string {
	return w.buf.Import(pos, pkg.Path(), pkg.Name()) + name
}

func (w *writer) describe(into *report.Type) {
	for _, c := range w.plan.Components {
		described := report.Component{Name: w.components[c].name}
		if c.Existing != nil {
			for field := range c.Existing.Component.Underlying().(*types.Struct).Fields() {
				described.Fields = append(described.Fields, field.Name())
			}
		} else {
			for _, i := range c.Fields {
				described.Fields = append(described.Fields, w.fields().Field(i).Name())
			}
		}
		into.Components = append(into.Components, described)
	}
	for _, f := range w.allFunctions() {
		written := w.functions[f]
		into.Functions = append(into.Functions, written.name)
		if written.system == "" {
			continue
		}
		system := report.System{Name: written.system, Function: written.name, Component: w.components[f.Component].name, Reads: f.Reads, Writes: f.Writes}
		for _, param := range written.params {
			system.Inputs = append(system.Inputs, param.name)
		}
		into.Systems = append(into.Systems, system)
	}
	for i, pass := range w.plan.Passes {
		for _, cut := range w.plan.Cuts {
			if cut.Pass == pass.Pass {
				into.Passes[i].System = w.functions[cut.Function].system
			}
		}
	}
}

func (w *writer) allFunctions() []*plan.Function {
	all := slices.Clone(w.plan.Runs)
	for _, m := range w.plan.Methods {
		if m.Function != nil {
			all = append(all, m.Function)
		}
	}
	for _, cut := range w.plan.Cuts {
		if !slices.Contains(all, cut.Function) {
			all = append(all, cut.Function)
		}
	}
	return all
}
