package write

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/steps"
	"github.com/molt/molt/internal/syntax"
)

// A frameType is a package's resource for the inputs of its systems.
type frameType struct {
	name string
	// spec is nil if it is yet to be declared.
	spec   *ast.StructType
	fields []*types.Var
	known  int // how many of them it has already
}

const frameDoc = " holds what the systems read from the rest of the game."

func (w *Writer) frame(pkg *types.Package) *frameType {
	if w.frames[pkg] != nil {
		return w.frames[pkg]
	}
	for decl := range syntax.All[*ast.GenDecl](w.Own(pkg).Syntax...) {
		if len(decl.Specs) != 1 {
			continue
		}
		if spec, ok := decl.Specs[0].(*ast.TypeSpec); ok && strings.Contains(decl.Doc.Text(), frameDoc) {
			if fields, ok := spec.Type.(*ast.StructType); ok && spec.Name.IsExported() {
				w.frames[pkg] = &frameType{name: spec.Name.Name, spec: fields, fields: syntax.Fields(w.TypeOf(fields))}
				w.frames[pkg].known = len(w.frames[pkg].fields)
				return w.frames[pkg]
			}
		}
	}
	w.frames[pkg] = &frameType{name: w.Registry.Declare(pkg, []string{"Frame", "FrameInputs", "SystemInputs"}, nil)}
	return w.frames[pkg]
}

// declareFrames declares each resource, or adds to it, once all its fields are known.
func (w *Writer) declareFrames() {
	for _, pkg := range w.Packages {
		f := w.frames[pkg.Types]
		if f == nil {
			continue
		}
		var body string
		for _, field := range f.fields[f.known:] {
			body += field.Name() + " " + w.file(pkg.Types).Type(field.Type()) + "\n"
		}
		if f.spec == nil {
			w.file(pkg.Types).Add("// " + f.name + frameDoc + "\ntype " + f.name + " struct {\n" + body + "}")
		} else if body != "" {
			w.Buf.Insert(f.spec.Fields.Closing, body)
		}
	}
}

// A schedule is the systems of one type at one site.
type schedule struct {
	pkg *types.Package // the site's, if that can name the type
	// frames is the site's package if it cannot. The systems' inputs are then declared there.
	frames  *types.Package
	systems []string
	// values has the value of each field of the frames that the systems use, as the site writes it.
	values  []frameValue
	isRisky bool
}

type frameValue struct {
	pkg         *types.Package
	field, text string
}

// field returns the field of a package's frame that carries an input to a schedule.
func (w *Writer) field(sched *schedule, pkg *types.Package, in *steps.Input) string {
	f, text := w.frame(pkg), w.atLoop(in.Frame, in.Expr, true)
	sched.isRisky = sched.isRisky || in.Risky
	var candidates []string
	if named, ok := syntax.Deref(in.Type).(*types.Named); ok && len(pathNames(in.Expr)[0]) == 1 { // Game says more than G
		candidates = append(candidates, naming.Title(named.Obj().Name()))
	}
	for _, name := range pathNames(in.Expr) {
		candidates = append(candidates, naming.Title(name))
	}
	name := naming.First(func(name string) bool {
		return slices.ContainsFunc(f.fields, func(v *types.Var) bool { return v.Name() == name && !types.Identical(v.Type(), in.Type) }) ||
			slices.ContainsFunc(sched.values, func(v frameValue) bool { return v.pkg == pkg && v.field == name && v.text != text })
	}, nil, append(candidates, naming.Title(in.Frame.Loop.Objects()[0].Obj().Name())+candidates[0])...)
	if !slices.ContainsFunc(f.fields, func(v *types.Var) bool { return v.Name() == name }) {
		f.fields = append(f.fields, types.NewField(token.NoPos, pkg, name, in.Type, false))
	}
	if value := (frameValue{pkg, name, text}); !slices.Contains(sched.values, value) {
		sched.values = append(sched.values, value)
	}
	return name
}

// atLoop returns an expression of a frame as it can be written before the loop. One that stands alone
// is assigned to a variable of its type, and needs neither parentheses nor a conversion.
func (w *Writer) atLoop(f *steps.Frame, e ast.Expr, standsAlone bool) string {
	var edits []edit.Edit
	for id := range syntax.All[*ast.Ident](e) {
		obj := w.Uses[id]
		if obj != nil && syntax.IsGlobal(obj) && w.Filename(id.Pos()) != w.Filename(f.Loop.Stmt.Pos()) {
			edits = append(edits, edit.Of(w.Whole(id), w.Buf.Import(f.Loop.Stmt.Pos(), obj.Pkg().Path(), obj.Pkg().Name())+id.Name))
		}
		argument := f.Argument(w.Var(id))
		if argument == nil {
			continue
		}
		isAlone := standsAlone && id == e
		text := w.atLoop(f.Call.Frame, argument, isAlone && types.Identical(w.TypeOf(argument), obj.Type()))
		_, isSelected := w.Parent(id).(*ast.SelectorExpr)
		switch outer := ast.Unparen(argument).(type) {
		case *ast.UnaryExpr, *ast.BinaryExpr, *ast.StarExpr:
			if address, ok := outer.(*ast.UnaryExpr); ok && address.Op == token.AND && isSelected {
				text = w.atLoop(f.Call.Frame, address.X, false)
			} else if !isAlone {
				text = "(" + text + ")"
			}
		}
		// A constant takes its type from the parameter.
		if !isAlone && (w.Types[argument].Value != nil || !types.Identical(w.TypeOf(argument), obj.Type()) && !isSelected) {
			text = w.Buf.Type(f.Loop.Stmt.Pos(), obj.Type()) + "(" + text + ")"
		}
		edits = append(edits, edit.Of(id, text))
	}
	return w.Buf.Node(e, edits...)
}

// system declares the system that runs a step, and adds it to a schedule.
func (w *Writer) system(sched *schedule, s *steps.Step) report.System {
	o, pkg := w.Objects[s.Frame.Type], w.PackageAt(s.Nodes[0].Pos())
	t := &translation{Writer: w, object: o, file: w.file(pkg), isElement: s.Frame.IsElement, inputs: map[ast.Expr]string{}}
	existing := s.OnlyCalls()
	var conditions []ast.Node
	for _, guard := range s.Guards {
		conditions = append(conditions, guard.Cond)
	}
	taken := takenIn(func(e ast.Node) bool {
		return t.isElement(e) || slices.ContainsFunc(s.Guards, func(guard *steps.Node) bool { return guard.Frame.IsElement(e) })
	}, conditions...)
	var fn *function
	if existing == nil {
		fn = w.step(s)
	} else {
		fn = &function{name: existing.Name()}
	}
	taken[fn.name] = true
	isTaken := func(name string) bool { return taken[name] }
	row, frame := naming.First(isTaken, taken, "i", "row"), naming.First(isTaken, taken, "frame", "inputs")
	t.params, t.suffix = paramsFor(o, s.AllFields(), s.Writes, taken), "["+row+"]"
	described := report.System{Function: fn.name, Component: t.params[0].Name, Reads: namesOf(s.AllFields()), Writes: namesOf(s.Writes)}
	framePkg := cmp.Or(sched.frames, pkg)
	for _, in := range slices.Concat(s.Guarding.Inputs, s.Inputs) {
		t.inputs[in.Expr] = frame + ".Value." + w.field(sched, framePkg, in)
		if text := types.ExprString(in.Expr); !slices.Contains(described.Inputs, text) {
			described.Inputs = append(described.Inputs, text)
		}
	}
	body, closing := t.guards(s)
	if t.isElement = s.Frame.IsElement; existing != nil {
		body += t.text(s.Stmts()[0])
	} else {
		var inputs []string
		for _, in := range fn.inputs {
			inputs = append(inputs, t.inputs[in.Expr])
		}
		body += fn.call(fn.name, func(p param, wantPointer bool) string {
			if wantPointer {
				return "&" + t.param(p.Component).name + t.suffix
			}
			return t.param(p.Component).name + t.suffix
		}, inputs)
	}
	ecs := t.file.Import(load.ECS, "ecs")
	var params []string
	for _, p := range t.params {
		if typeText := p.TypeText(t.file.Type, t.file.Import); p.written {
			params = append(params, p.name+" []"+typeText)
		} else {
			params = append(params, p.name+" "+ecs+"In["+typeText+"]")
		}
	}
	if len(t.inputs) > 0 {
		params = append(params, frame+" "+ecs+"Res["+t.file.Import(framePkg.Path(), framePkg.Name())+w.frame(framePkg).name+"]")
	}
	text := ecs + "Columns" + strconv.Itoa(len(params)) + "(" + strconv.Quote(fn.name) + ", func(" + strings.Join(params, ", ") + ") {\nfor " + row + " := range " + t.params[0].name + " {\n" + body + closing + "\n}\n})"
	described.Name = w.declareSystem(pkg, text, fn.name, o.Type.Obj().Name(), pkg != sched.pkg)
	sched.systems = append(sched.systems, w.file(sched.pkg).Import(pkg.Path(), pkg.Name())+described.Name)
	return described
}

// guards returns the tests to put before and after a step's call, each once and in the form that it had.
func (t *translation) guards(s *steps.Step) (opening, closing string) {
	var passed []string
	for _, guard := range s.Guards {
		t.isElement, t.skipped = guard.Frame.IsElement, guard.NilTest()
		tested := guard.Cond
		if both, ok := tested.(*ast.BinaryExpr); ok && both.X == t.skipped {
			tested = both.Y
		}
		holds, encloses := t.text(tested), guard.Encloses(s.Nodes[0])
		text := "if " + holds + " {\n"
		if !encloses {
			holds, text = edit.Negated(t.Info, tested, t.text), text+"continue\n}\n"
		}
		if slices.Contains(passed, holds) {
			continue
		}
		if passed, opening = append(passed, holds), opening+text; encloses {
			closing += "\n}"
		}
	}
	return opening, closing
}

func (w *Writer) declareSystem(pkg *types.Package, text, function, object string, exported bool) string {
	key := pkg.Path() + " var " + tokens(text)
	if name := w.earlier(pkg)[key]; name != "" && (!exported || token.IsExported(name)) {
		return name
	}
	if function = edit.Unexported(function); exported {
		function = edit.Exported(function)
	}
	w.declared[key] = w.Registry.Declare(pkg, []string{function + "System", function + naming.Title(object) + "System"}, nil)
	w.file(pkg).Add("var " + w.declared[key] + " = " + text)
	return w.declared[key]
}

func namesOf(fields []*types.Var) (names []string) {
	for _, field := range fields {
		names = append(names, field.Name())
	}
	return names
}
