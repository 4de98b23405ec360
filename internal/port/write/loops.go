package write

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/port/owner"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/port/steps"
	"github.com/molt/molt/internal/syntax"
)

// A Run is one call of a world, for the objects of some types.
type Run struct {
	*owner.Site
	Types []*types.Named
	// Pass is nil if no step is lifted here.
	Pass *steps.Pass
	// Hook is set if the site is a tree's loop over its components.
	Hook *loops.Loop
	// Late is set if the call goes after the loop.
	Late bool

	// The text of its world, its argument and its container, and the pointer to a turn's element.
	world, argument, container, element string
	isRisky                             bool
	// roster is the variable to which the types that the site cannot name add their systems, and values what those read.
	roster string
	values []frameValue
}

// Written is what a type has been given.
type Written struct {
	Functions []string
	Systems   []report.System
	// Schedules has the name of the systems that take the place of each loop.
	Schedules map[*loops.Loop]string
}

// Write makes all the edits.
func (w *Writer) Write(objects []*represent.Object, runs []*Run) map[*types.Named]*Written {
	w.functions, w.declared, w.frames, w.edited = map[ast.Node]*function{}, map[string]string{}, map[*types.Package]*frameType{}, map[*ast.FuncDecl]bool{}
	w.rests, w.narrowedAlready, w.locals = map[*ast.FuncDecl]string{}, map[ast.Stmt]bool{}, map[*ast.FuncDecl]map[string]bool{}
	w.Objects, w.written = map[*types.Named]*represent.Object{}, map[*types.Named]*Written{}
	for _, o := range objects {
		w.Objects[o.Type], w.written[o.Type] = o, &Written{Schedules: map[*loops.Loop]string{}}
	}
	var sites []*owner.Site
	heaviest := map[*types.Named]int{}
	for _, r := range runs {
		for _, t := range r.Types {
			heaviest[t] = max(heaviest[t], r.weight(t))
		}
		if r.Hook == nil {
			sites = append(sites, r.Site)
		}
	}
	w.noteClaims()
	changes := w.Survey.Rewrite(w.Buf, objects)
	w.worlds = owner.NewWorlds(w.Survey, w.Buf, w.Registry, sites)
	for _, r := range runs {
		if r.Hook != nil {
			continue
		}
		r.world, r.argument, r.container = w.worlds.Text(r.Site), w.worlds.Argument(r.Site), w.Buf.Node(r.Container)
		if r.Pass != nil && r.Pass.ByTurns {
			r.element = w.element(r.Pass.Loop)
		}
	}
	represent.Apply(append(changes, w.worlds.Changes...))

	// Every function is written before any statement is taken away.
	calls := map[*Run][]string{}
	var declarations []func()
	for _, r := range runs {
		for _, t := range r.Types {
			text, declare := w.schedule(r, t, w.scheduleNames(r, t, heaviest[t]))
			calls[r], declarations = append(calls[r], text), append(declarations, declare)
		}
		if r.roster != "" {
			calls[r] = []string{r.roster + w.with(r.values, r) + "..."}
		}
	}
	changes = nil
	for _, pass := range w.Passes {
		for _, s := range pass.Steps {
			if s.OnlyCalls() == nil {
				w.written[s.Frame.Type].Functions = append(w.written[s.Frame.Type].Functions, w.step(s).name)
			}
		}
		changes = append(changes, w.editFrame(pass, pass.Root)...)
	}
	w.declareFrames()
	for _, declare := range declarations {
		declare()
	}
	for _, r := range runs {
		changes = append(changes, represent.Change{Node: r.Stmt, Make: w.editSite(r, calls[r])})
	}
	represent.Apply(append(changes, w.editHelpers()...))
	return w.written
}

// schedule writes a type's systems for a site. It returns the site's argument, and a function that declares the variable.
func (w *Writer) schedule(r *Run, t *types.Named, candidates []string) (string, func()) {
	sched, o, out := &schedule{pkg: w.PackageAt(r.Stmt.Pos())}, w.Objects[t], w.written[t]
	site := sched.pkg
	needsRoster := slices.ContainsFunc(r.Types, func(t *types.Named) bool { return !w.Nameable(t, site) })
	if needsRoster {
		sched.values = r.values
	}
	if !w.Nameable(t, site) {
		sched.pkg, sched.frames = t.Obj().Pkg(), site
	}
	for _, s := range r.steps(t) {
		if system := w.system(sched, s); !slices.ContainsFunc(out.Systems, func(other report.System) bool { return other.Name == system.Name }) {
			out.Systems = append(out.Systems, system)
		}
	}
	file := w.file(sched.pkg)
	list := strings.Join(sched.systems, ", ")
	if len(list) > 60 {
		list = "\n" + strings.Join(sched.systems, ",\n") + ",\n"
	}
	text := file.Import(load.Bridge, "bridge") + "NewSystems[" + file.Type(t) + "](" + list + ")"
	if o.Layout == report.Mirror {
		var components []string
		for _, c := range o.Components {
			if !c.Borrowed {
				components = append(components, c.TypeText(file.Type, file.Import)+"{}")
			}
		}
		if len(components) > 0 {
			text += ".Mirror(" + strings.Join(components, ", ") + ")"
		}
	}
	declare, key := func() {}, sched.pkg.Path()+" var "+tokens(text)
	if w.declared[key] == "" {
		name := w.Registry.Declare(sched.pkg, candidates, func(name string) bool { return !naming.Shadowed(w.Index, r.Stmt.Pos(), name) })
		w.declared[key] = name
		declare = func() { w.declareSchedule(file, name, text, t, r, len(sched.systems) == 0) }
	}
	if r.Pass != nil && len(sched.systems) > 0 {
		out.Schedules[r.Pass.Loop] = w.declared[key]
	}
	r.isRisky = r.isRisky || sched.isRisky
	if !needsRoster {
		return w.declared[key] + w.with(sched.values, r), declare
	}
	r.values = sched.values
	w.declareRoster(r, site)
	return "", func() {
		declare()
		file.Add("func init() { " + file.Import(site.Path(), site.Name()) + r.roster + ".Add(" + w.declared[key] + ") }")
	}
}

func (w *Writer) declareRoster(r *Run, site *types.Package) {
	if r.roster != "" {
		return
	}
	holder, file := naming.Title(r.Holder.Name()), w.file(site)
	candidates := []string{holder + "Systems", holder + "Roster"}
	if element, ok := loops.ElementsOf(r.Holder.Type()).(*types.Named); ok {
		candidates = slices.Insert(candidates, 0, naming.Title(element.Obj().Name())+"Systems")
	}
	r.roster = w.Registry.Declare(site, candidates, func(name string) bool { return !naming.Shadowed(w.Index, r.Stmt.Pos(), name) })
	file.Add("// " + r.roster + " has the systems of each type in " + r.Holder.Name() + ". Their packages add them.\nvar " + r.roster + " " + file.Import(load.Bridge, "bridge") + "Roster")
}

func (w *Writer) declareSchedule(file *edit.Appendix, name, text string, t *types.Named, r *Run, isEmpty bool) {
	object, doc := t.Obj().Name(), ""
	if isEmpty {
		doc = "// " + name + " is where to add systems for each " + object + ".\n"
	}
	if r.Pass != nil {
		for _, n := range r.Pass.Root.Nodes {
			for _, f := range n.Frames {
				if f.Type == t && f.HasLifted() && !n.Stays() && w.canDelete(f.Decl) {
					doc += w.takeDoc(f.Decl.Doc, f.Decl.Name.Name, name)
				}
			}
		}
	}
	file.Add(doc + "var " + name + " = " + text)
}

func (w *Writer) with(values []frameValue, r *Run) string {
	var literals []string
	for _, pkg := range w.Packages {
		var fields []string
		for _, value := range values {
			if value.pkg == pkg.Types {
				fields = append(fields, value.field+": "+value.text)
			}
		}
		if len(fields) > 0 {
			literals = append(literals, w.Buf.Import(r.Stmt.Pos(), pkg.PkgPath, pkg.Name)+w.frames[pkg.Types].name+"{"+strings.Join(fields, ", ")+"}")
		}
	}
	if len(literals) == 0 {
		return ""
	}
	return ".With(" + strings.Join(literals, ", ") + ")"
}

// editSite returns the edit that puts the world's call before a loop, or in its place if nothing is left of it.
func (w *Writer) editSite(r *Run, systems []string) func() {
	if r.Hook != nil {
		return w.editHook(r, systems[0])
	}
	arguments := "(" + strings.Join(append([]string{r.argument}, systems...), ", ") + ")"
	call := r.world + ".Run" + arguments
	if r.isRisky {
		call = "if len(" + r.container + ") > 0 {\n" + call + "\n}"
	}
	start, _ := w.Buf.Lines(r.Stmt)
	switch {
	case r.Pass == nil:
		return func() { w.Buf.Insert(start, call+"\n") }
	case r.Late:
		return func() { w.Buf.Insert(w.Buf.LineEnd(r.Stmt.End()), "\n"+call) }
	case !r.Pass.Root.Stays():
		return func() { w.Buf.Replace(r.Stmt.Pos(), r.Stmt.End(), w.lost(r.Stmt, "")+call) }
	case !r.Pass.ByTurns:
		return func() { w.Buf.Insert(r.Stmt.Pos(), call+"\n") }
	}
	l := r.Pass.Loop
	name := naming.Local(w.FuncAround(r.Stmt), w.localsOf(r.Stmt), "pass", edit.Unexported(r.Holder.Name())+"Pass", "nextPass")
	at := syntax.LoopBody(l.Stmt).Lbrace + 1
	if len(l.Opening) > 0 {
		at = l.Opening[len(l.Opening)-1].End()
	}
	begin, turn := name+" := "+r.world+".Begin"+arguments+"\n", "\n"+name+".Turn("+r.element+");"
	return func() {
		w.Buf.Insert(w.Buf.LineEnd(at), turn)
		w.Buf.Insert(r.Stmt.Pos(), begin)
	}
}

func (w *Writer) localsOf(node ast.Node) map[string]bool {
	fn := syntax.Around[*ast.FuncDecl](w.Index, node)
	if w.locals[fn] == nil {
		w.locals[fn] = map[string]bool{}
	}
	return w.locals[fn]
}

// element returns a pointer to a loop's element.
func (w *Writer) element(l *loops.Loop) string {
	var text string
	switch {
	case l.Held != nil && !syntax.Is[*types.Struct](l.Held.Type()):
		return l.Held.Name()
	case l.Form == loops.OverList:
		return l.Key.Name() + ".Value"
	case syntax.Is[*types.Struct](l.Element):
		text = "&"
	}
	return text + w.Buf.Node(l.Container) + "[" + l.Key.Name() + "]"
}

// lost returns the comments in a node that neither the text that takes its place nor any function has.
func (w *Writer) lost(node ast.Node, text string) string {
	return w.Buf.Lost(node.Pos(), node.End(), append(w.bodies, text)...)
}
