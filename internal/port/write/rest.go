package write

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/port/steps"
	"github.com/molt/molt/internal/syntax"
)

// editFrame returns the changes to a loop's body or a function, and to those that it calls.
func (w *Writer) editFrame(pass *steps.Pass, f *steps.Frame) (changes []represent.Change) {
	if !f.HasLifted() {
		return nil
	}
	isFirst := f.Decl == nil || !w.edited[f.Decl] && w.functions[f.Decl] == nil
	w.edited[f.Decl] = true
	keeps := w.InPlace || w.Fates[f.Decl] > steps.Cut || f.Decl != nil && w.MayBeKept(f)
	var visit func([]*steps.Node)
	visit = func(nodes []*steps.Node) {
		for _, n := range nodes {
			for _, inner := range n.Frames {
				changes = append(changes, w.editFrame(pass, inner)...)
			}
			visit(n.Children)
			if isFirst && !keeps {
				changes = append(changes, represent.Change{Node: n, Make: func() { w.cut(n) }})
			}
			if callee := n.Frames; n.Kind == steps.Call && w.Fates[callee[0].Decl] == steps.Parted && callee[0].HasLifted() {
				name := calledName(n.CallExpr)
				changes = append(changes, represent.Change{Node: name, Make: func() { w.Buf.Replace(name.Pos(), name.End(), w.restName(callee[0])) }})
			}
		}
	}
	visit(f.Nodes)
	if !isFirst {
		return changes
	}
	for _, s := range pass.Steps {
		if s.Frame == f && keeps && s.OnlyCalls() == nil && w.Objects[f.Type].Layout != report.Mirror {
			changes = append(changes, represent.Change{Node: run(s.Stmts()), Make: func() { w.callInPlace(s) }})
		}
	}
	if f.Decl != nil {
		changes = append(changes, represent.Change{Node: f.Decl, Make: func() { w.finishFunction(f, keeps) }})
	}
	return changes
}

func calledName(call *ast.CallExpr) *ast.Ident {
	if sel, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		return sel.Sel
	}
	return ast.Unparen(call.Fun).(*ast.Ident)
}

// cut takes a node away if it is no longer needed.
func (w *Writer) cut(n *steps.Node) {
	switch {
	case n.Kind == steps.Definition:
		used := n.StillUsed()
		if text, _ := w.narrowed(n.Stmts[0], func(obj types.Object) bool { return slices.Contains(used, obj) }, w.Buf.Node); text == "" {
			w.remove(n)
		} else if tokens(text) != tokens(w.Buf.Node(n)) {
			w.Buf.Replace(n.Pos(), n.End(), text)
		}
	case n.Lifted && w.endsWithResult(n.Frame, n.Stmts):
		start, end := w.Buf.Lines(n)
		w.Buf.Replace(start, end, w.Buf.Lost(start, end, w.bodies...)+"return nil\n")
	case !n.Stays() && (n.Kind != steps.Leaf || n.Lifted):
		w.remove(n)
	}
}

// endsWithResult reports whether a function needs another return statement in place of its last ones.
func (w *Writer) endsWithResult(f *steps.Frame, stmts []ast.Stmt) bool {
	last, body := stmts[len(stmts)-1], f.Body().List
	return f.Decl != nil && f.Decl.Type.Results != nil && len(w.Jumps(last)) > 0 && last == body[len(body)-1]
}

// remove takes away a node's lines, but for comments that went nowhere else.
func (w *Writer) remove(node ast.Node) {
	start, end := w.Buf.Lines(node)
	if decl, ok := node.(*ast.FuncDecl); ok && decl.Doc != nil {
		start = min(start, decl.Doc.Pos())
	}
	w.Buf.Replace(start, end, w.Buf.Lost(start, end, w.bodies...))
}

// callInPlace puts the call of a step's function where its statements stood.
func (w *Writer) callInPlace(s *steps.Step) {
	fn, stmts := w.step(s), run(s.Stmts())
	var inputs []string
	for _, in := range fn.inputs {
		inputs = append(inputs, w.Buf.Node(in.Expr))
	}
	var element string
	for e := range syntax.All[ast.Expr](append(s.Stmts(), firstStatements(s.Definitions)...)...) {
		if _, isAddress := e.(*ast.UnaryExpr); s.Frame.IsElement(e) && !isAddress && element == "" {
			element = w.Buf.Node(e)
		}
	}
	start, end := w.Buf.Lines(stmts)
	text := fn.call(fn.name, w.heldBy(element, w.Objects[s.Frame.Type]), inputs)
	if w.endsWithResult(s.Frame, stmts) {
		text += "\nreturn nil"
	}
	w.Buf.Replace(start, end, w.Buf.Lost(start, end, w.bodies...)+text+"\n")
	for _, definition := range s.Definitions {
		w.dropUnused(definition, s.Frame)
	}
}

// dropUnused takes away what a definition declares only for statements that are now calls.
func (w *Writer) dropUnused(definition *steps.Node, f *steps.Frame) {
	if w.narrowedAlready[definition.Stmts[0]] {
		return
	}
	w.narrowedAlready[definition.Stmts[0]] = true
	text, _ := w.narrowed(definition.Stmts[0], func(obj types.Object) bool { return f.UsesOutsideSteps(obj) }, w.Buf.Node)
	if text == "" {
		w.remove(definition)
	} else {
		w.Buf.Replace(definition.Pos(), definition.End(), text)
	}
}

func firstStatements(nodes []*steps.Node) (stmts []ast.Stmt) {
	for _, n := range nodes {
		stmts = append(stmts, n.Stmts[0])
	}
	return stmts
}

// heldBy returns the way to write each component of an object.
func (w *Writer) heldBy(element string, o *represent.Object) func(param, bool) string {
	return func(p param, wantPointer bool) string {
		switch text, isView := element+"."+p.Selector(), o.Layout == report.Views; {
		case isView && !wantPointer:
			return "*" + text
		case !isView && wantPointer:
			return "&" + text
		default:
			return text
		}
	}
}

// canDelete reports whether only code that has moved or gone needs a function.
func (w *Writer) canDelete(decl *ast.FuncDecl) bool {
	fn := w.Func(decl)
	if w.MentionedElsewhere(fn).IsValid() || decl.Recv != nil && w.MayImplement(fn) || w.InPlace && w.functions[decl] == nil {
		return false
	}
	isGone := func(id *ast.Ident) bool { return w.IsDropped(id.Pos(), w.keepsSteps) }
	return !slices.ContainsFunc(w.Mentions(fn), func(id *ast.Ident) bool { return !isGone(id) }) && len(w.Callers(fn)) <= len(w.Mentions(fn))
}

// keepsSteps reports whether a function that is kept has its lifted statements as they were.
func (w *Writer) keepsSteps(t *types.Named) bool { return w.Objects[t].Layout == report.Mirror }

func (w *Writer) finishFunction(f *steps.Frame, keeps bool) {
	decl := f.Decl
	switch {
	case w.Fates[decl] == steps.Parted:
		w.part(f)
	case !w.InPlace && !f.Call.Stays() && w.canDelete(decl):
		w.remove(decl)
	case keeps && w.Objects[f.Type].Layout == report.Mirror && !w.InPlace:
		w.note(decl, "The loops run the same statements as systems, so make any change in "+File+" too.")
	case !keeps && f.Stays():
		w.note(decl, "This is the part that keeps its order. The systems in "+File+" do the rest.")
	case !keeps:
		w.note(decl, "The systems in "+File+" do all of this.")
	}
}

// note adds a line to a function's doc comment.
func (w *Writer) note(decl *ast.FuncDecl, line string) {
	w.Buf.Insert(decl.Pos(), "// "+line+"\n")
}

// restName returns the name of the function that the end of a parted one becomes.
func (w *Writer) restName(f *steps.Frame) string {
	if name := w.rests[f.Decl]; name != "" {
		return name
	}
	old, pkg := f.Decl.Name, w.PackageAt(f.Decl.Pos())
	name := "finish" + edit.Exported(old.Name)
	if old.IsExported() {
		name = edit.Exported(name)
	}
	if f.Decl.Recv != nil {
		w.rests[f.Decl] = w.Survey.FreeMember(f.Type, pkg, name, name+"Turn")
	} else {
		w.rests[f.Decl] = w.Registry.Declare(pkg, []string{name, name + naming.Title(f.Type.Obj().Name())}, nil)
	}
	return w.rests[f.Decl]
}

// part makes a function of the statements that stay, which the old one ends by calling.
func (w *Writer) part(f *steps.Frame) {
	decl, name := f.Decl, w.restName(f)
	start, _ := w.Buf.Lines(f.Nodes[f.FirstStaying()])
	var arguments []string
	for _, v := range syntax.Parameters(w.Func(decl)) {
		arguments = append(arguments, w.passedOn(v))
	}
	call, receiver := name, ""
	if decl.Recv != nil {
		call, receiver, arguments = arguments[0]+"."+name, w.Buf.Node(decl.Recv)+" ", arguments[1:]
	}
	if call += "(" + strings.Join(arguments, ", ") + ")"; decl.Type.Results != nil {
		call = "return " + call
	}
	header := "// " + name + " is the part of " + decl.Name.Name + " that keeps its order. The loops call it after the systems.\n" +
		"func " + receiver + name + w.Buf.Text(decl.Name.End(), decl.Body.Lbrace)
	w.Buf.Insert(start, call+"\n}\n\n"+header+"{\n")
}

// passedOn returns a parameter's name or, if it has none, any value of its type.
func (w *Writer) passedOn(v *types.Var) string {
	if v.Name() != "" && v.Name() != "_" {
		return v.Name()
	}
	switch t := v.Type().Underlying().(type) {
	case *types.Struct, *types.Array:
		return w.Buf.Type(v.Pos(), v.Type()) + "{}"
	case *types.Basic:
		return map[types.BasicInfo]string{0: "0", types.IsBoolean: "false", types.IsString: `""`}[t.Info()&(types.IsBoolean|types.IsString)]
	}
	return "nil"
}

// editHelpers deletes each helper, or has it call its function.
func (w *Writer) editHelpers() (changes []represent.Change) {
	for _, decl := range w.Funcs {
		fn, h := w.functions[decl], w.Helper(decl)
		if fn == nil {
			continue
		}
		changes = append(changes, represent.Change{Node: decl, Make: func() {
			o := w.Objects[h.Type]
			if w.canDelete(decl) {
				w.remove(decl)
				return
			}
			var arguments []string
			for _, v := range syntax.Parameters(w.Func(decl)) {
				if v != h.Element {
					arguments = append(arguments, w.passedOn(v))
				}
			}
			call := fn.call(fn.name, w.heldBy(h.Element.Name(), o), arguments)
			if decl.Type.Results != nil {
				call = "return " + call
			}
			if o.Layout != report.Mirror && h.Forwards && !naming.Shadowed(w.Index, decl.Body.Lbrace+1, fn.name) {
				w.Buf.Replace(decl.Body.Pos(), decl.Body.End(), "{\n"+w.lost(decl.Body, "")+call+"\n}")
			}
		}})
	}
	return changes
}
