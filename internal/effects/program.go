// Package effects is the one analysis of a game: what a piece of code may read, write and call, and where a
// pointer or a slice may go. It works on SSA form, in which most spellings of a loop or a call are the same.
//
// The game and third-party libraries are read. The standard library, the engine and molt are known by
// their signatures and by the table in facts.go. Files of other builds are known by the names in them.
package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"github.com/molt/molt/internal/syntax"
)

// Program is a game, analysed.
type Program struct {
	*syntax.Index
	ssa *ssa.Program
	// funcs are the game's functions and all that they may use, if they have bodies.
	funcs    []*ssa.Function
	bySyntax map[ast.Node]*ssa.Function
	units    map[*ssa.Function]*unit

	calls
	pointers
	places
	libraries
	otherBuilds
	concurrency
	gathering
	arrays     *arrays
	operands   map[*types.Named][]ssa.Instruction
	made       map[*Place][]ssa.Instruction
	positioned map[*ssa.Function][]positioned
	values     map[ast.Expr][]ssa.Value
}

// New analyses a game.
func New(ix *syntax.Index) *Program {
	p := &Program{Index: ix, bySyntax: map[ast.Node]*ssa.Function{}, units: map[*ssa.Function]*unit{}, positioned: map[*ssa.Function][]positioned{}}
	p.byVariable, p.values = map[ssa.Value]*Place{}, map[ast.Expr][]ssa.Value{}
	p.settings = &Place{Type: types.Typ[types.Invalid], name: "the engine's settings"}
	unread := map[*packages.Package]bool{}
	for failed := p.build(unread); failed != nil; failed = p.build(unread) {
		unread[failed] = true
	}
	p.findFunctions()
	p.resolveCalls()
	p.followPointers()
	p.arrays = newArrays(p)
	p.readOtherBuilds()
	p.summarise()
	p.numbers = map[Access]int{}
	return p
}

// build makes the SSA form. It returns a library that cannot have one, since it has faults or uses cgo.
func (p *Program) build(unread map[*packages.Package]bool) (failed *packages.Package) {
	p.ssa = ssa.NewProgram(p.Fset, ssa.InstantiateGenerics)
	read := map[*types.Package]*packages.Package{}
	var order []*packages.Package
	for _, pkg := range slices.Concat(p.Libraries, p.Packages) {
		if p.Own(pkg.Types) != nil || !unread[pkg] && !slices.ContainsFunc(pkg.Syntax, usesCgo) {
			read[pkg.Types], order = pkg, append(order, pkg)
		}
	}
	var create func(*types.Package)
	create = func(t *types.Package) {
		if p.ssa.Package(t) != nil {
			return
		}
		if pkg := read[t]; pkg == nil {
			p.ssa.CreatePackage(t, nil, nil, true)
		} else {
			files, info := withoutCgo(pkg)
			p.ssa.CreatePackage(t, files, info, true).SetDebugMode(p.Own(t) != nil)
		}
		for _, imported := range t.Imports() {
			create(imported)
		}
	}
	for _, pkg := range order {
		create(pkg.Types)
	}
	defer func() {
		if failed != nil && p.Own(failed.Types) == nil {
			_ = recover()
		}
	}()
	for _, failed = range order {
		p.ssa.Package(failed.Types).Build()
	}
	return nil
}

func usesCgo(file *ast.File) bool {
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
}

// withoutCgo leaves out the bodies and initial values that have parts of unknown type.
func withoutCgo(pkg *packages.Package) ([]*ast.File, *types.Info) {
	if !slices.ContainsFunc(pkg.Syntax, usesCgo) {
		return pkg.Syntax, pkg.TypesInfo
	}
	isUntyped := func(root ast.Node) bool {
		for id := range syntax.All[*ast.Ident](root) {
			switch obj := pkg.TypesInfo.ObjectOf(id).(type) {
			case *types.PkgName:
				if obj.Imported().Path() == "C" {
					return true
				}
			case *types.Var, *types.Const, *types.Func, *types.TypeName:
				if syntax.Spells(obj.Type().Underlying(), syntax.Identical(types.Typ[types.Invalid])) {
					return true
				}
			}
		}
		return false
	}
	var files []*ast.File
	for _, file := range pkg.Syntax {
		stripped := *file
		stripped.Decls = slices.Clone(file.Decls)
		for i, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && isUntyped(fn) {
				stripped.Decls[i] = &ast.FuncDecl{Recv: fn.Recv, Name: fn.Name, Type: fn.Type}
			}
		}
		files = append(files, &stripped)
	}
	info := *pkg.TypesInfo
	info.InitOrder = slices.DeleteFunc(slices.Clone(info.InitOrder), func(i *types.Initializer) bool { return isUntyped(i.Rhs) })
	return files, &info
}

// findFunctions starts from all of the game, and takes from libraries only what that may use.
func (p *Program) findFunctions() {
	add := func(fn *ssa.Function) {
		isTemplate := fn != nil && fn.TypeParams().Len() > 0 && len(fn.TypeArgs()) == 0
		if fn != nil && !isTemplate && fn.Blocks != nil && p.units[fn] == nil {
			p.units[fn], p.funcs = &unit{fn: fn}, append(p.funcs, fn)
		}
	}
	addMethods := func(t types.Type) {
		for _, method := range p.methods(t) {
			add(method)
		}
	}
	for _, pkg := range p.Packages {
		add(p.ssa.Package(pkg.Types).Func("init"))
	}
	for _, decl := range p.Funcs {
		fn := p.Func(decl)
		add(p.ssa.FuncValue(fn))
		if recv := fn.Signature().Recv(); recv != nil && !syntax.IsGeneric(fn) {
			addMethods(types.NewPointer(syntax.Deref(recv.Type())))
		}
	}
	for i := 0; i < len(p.funcs); i++ {
		fn := p.funcs[i]
		if fn.Syntax() != nil && fn.Origin() == nil && p.PackageAt(fn.Syntax().Pos()) != nil && (fn.Synthetic == "" || fn.Parent() != nil) {
			p.bySyntax[fn.Syntax()] = fn
		}
		for instr := range instructions(fn) {
			for _, operand := range instr.Operands(nil) {
				used, _ := (*operand).(*ssa.Function)
				add(used)
			}
			if boxing, ok := instr.(*ssa.MakeInterface); ok && p.boxed.add(boxing.X.Type()) {
				addMethods(boxing.X.Type())
			}
		}
	}
}

func (p *Program) methods(t types.Type) (methods []*ssa.Function) {
	if types.IsInterface(t) {
		return nil
	}
	for selection := range p.ssa.MethodSets.MethodSet(t).Methods() {
		if method := p.ssa.MethodValue(selection); method != nil {
			methods = append(methods, method)
		}
	}
	return methods
}

func instructions(fn *ssa.Function) func(func(ssa.Instruction) bool) {
	return func(yield func(ssa.Instruction) bool) {
		for _, block := range fn.Blocks {
			for _, instr := range block.Instrs {
				if !yield(instr) {
					return
				}
			}
		}
	}
}

// functionOf returns the function whose own instructions node's are, or nil if it has no SSA form.
func (p *Program) functionOf(node ast.Node) *ssa.Function {
	for inner := node; inner != nil; inner = p.Parent(inner) {
		switch outer := p.Parent(inner).(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			return p.bySyntax[outer]
		case *ast.RangeStmt:
			if fn := p.bySyntax[outer]; fn != nil && inner == outer.Body { // a range over a function
				return fn
			}
		case *ast.File:
			return p.ssa.Package(p.PackageAt(node.Pos())).Func("init")
		}
	}
	return nil
}

// Knows reports whether the code has been analysed. That in a generic function has not, nor that which uses cgo.
func (p *Program) Knows(node ast.Node) bool { return p.functionOf(node) != nil }

// A positioned instruction has the place in the source that it comes from, or none if that is unsure.
type positioned struct {
	ssa.Instruction
	pos token.Pos
}

// instructionsIn returns those that come from node, and may come from it. A load has no position of
// its own, but the expression that needs it ends later in the same block.
func (p *Program) instructionsIn(node ast.Node) (found []positioned) {
	fn := p.functionOf(node)
	if fn == nil {
		return nil
	}
	if p.positioned[fn] == nil {
		var all []positioned
		for _, block := range fn.Blocks {
			next := token.NoPos
			for _, instr := range slices.Backward(block.Instrs) {
				pos := positionOf(instr)
				switch instr.(type) {
				case *ssa.DebugRef, *ssa.Store, ssa.CallInstruction, *ssa.Return:
					if pos.IsValid() {
						next = pos
					}
				case *ssa.IndexAddr, *ssa.Index, *ssa.Phi: // a range loop gives these its operand's position
					pos = token.NoPos
				}
				if store, ok := instr.(*ssa.Store); !pos.IsValid() && (!ok || !isParameter(store.Val)) { // not the prologue
					pos = next
				}
				if !runsInits(instr) {
					all = append(all, positioned{instr, pos})
				}
			}
		}
		slices.Reverse(all)
		slices.SortStableFunc(all, func(a, b positioned) int { return int(a.pos - b.pos) })
		p.positioned[fn] = all
	}
	all := p.positioned[fn]
	from := func(pos token.Pos) int {
		i, _ := slices.BinarySearchFunc(all, pos, func(in positioned, pos token.Pos) int { return int(in.pos - pos) })
		return i
	}
	return slices.Concat(all[:from(1)], all[from(node.Pos()):from(node.End())])
}

// runsInits reports whether an instruction is a package's own way to run its imports and init functions, once. Those
// have no position, and belong to no variable's initialiser.
func runsInits(instr ssa.Instruction) bool {
	return slices.ContainsFunc(instr.Operands(nil), func(operand *ssa.Value) bool {
		member, ok := (*operand).(ssa.Member)
		return ok && instr.Parent().Synthetic == "package initializer" && !instr.Pos().IsValid() &&
			(member.Name() == "init" || member.Name() == "init$guard" || strings.HasPrefix(member.Name(), "init#"))
	})
}

func isParameter(v ssa.Value) bool {
	_, ok := v.(*ssa.Parameter)
	return ok
}

// positionOf gives the call that a range over a function makes the position of its loop.
func positionOf(instr ssa.Instruction) token.Pos {
	if call, ok := instr.(*ssa.Call); ok && !call.Pos().IsValid() && len(call.Call.Args) == 1 {
		if body := functionIn(call.Call.Args[0]); body != nil && body.Syntax() != nil {
			return body.Syntax().Pos()
		}
	}
	return instr.Pos()
}

// valuesOf returns the values that an expression has. For an element of a slice, that includes its address.
func (p *Program) valuesOf(e ast.Expr) []ssa.Value {
	values, isKnown := p.values[e]
	if !isKnown { // each statement of a function asks for all the mentions of its element
		values = slices.Clip(p.findValues(ast.Unparen(e)))
		p.values[e] = values
	}
	return values
}

func (p *Program) findValues(e ast.Expr) (values []ssa.Value) {
	for _, in := range p.instructionsIn(e) {
		if ref, ok := in.Instruction.(*ssa.DebugRef); ok && ref.Expr == e {
			values = append(values, ref.X)
		}
	}
	if index, ok := e.(*ast.IndexExpr); ok && p.functionOf(e) != nil {
		for _, in := range p.instructionsIn(syntax.Around[ast.Stmt](p.Index, e)) {
			if address, ok := in.Instruction.(*ssa.IndexAddr); ok && address.Pos() == index.Lbrack {
				values = append(values, address)
			}
		}
	}
	return values
}
