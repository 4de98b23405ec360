package instrument

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/verify/internal/formula"
	"github.com/molt/molt/internal/verify/internal/harness/probe/mix"
)

// A Statement is a simple statement, or the head of a compound one.
type Statement struct {
	At         report.Position
	Function   string // such as main.Game.Update
	FunctionAt report.Position
	Source     []byte
	Text       string          // its first line
	Tokens     []string        // without comments and nested statements
	Terms      []*formula.Node // what it computes
	// Meaning is a hash of its tokens, of the constants that they name and of the heads that it lies in.
	Meaning uint64
	// Block is the number under which the probe says that it ran.
	Block int
	// Guard is the index of the statement that decides whether its block runs, or -1 at a function's start.
	Guard int
	// Sees reports whether a name is a variable's there.
	Sees func(name string) bool
	// InLoop is also set for a loop's own head. EndsLoop is set for a jump out of one.
	InLoop, EndsLoop bool
}

// AtStart is the Block of what runs whenever the game does.
const AtStart = -1

// A scope is where a list of statements lies.
type scope struct {
	*file
	function string
	at       report.Position
	context  uint64
	guard    int
	block    int // -1 if the next statement starts one
	// inSwitch says that a break would end a switch or a select.
	inLoop, inSwitch bool
}

// markStatements lists the statements, and makes each block of them set its flag.
func (in *instrumenter) markStatements() {
	in.constants, in.formulas = in.constantMeanings(), in.newReader()
	in.Integers = in.formulas.Integers()
	for _, f := range in.files {
		for _, decl := range f.Decls {
			s := scope{file: f, function: f.label + "." + declName(decl), at: in.position(decl.Pos()), guard: -1, block: -1}
			function, ok := decl.(*ast.FuncDecl)
			if general, isGeneral := decl.(*ast.GenDecl); isGeneral && general.Tok == token.VAR {
				in.addInitialisers(f, general)
			}
			if !ok {
				for _, body := range bodiesIn(decl) {
					in.markList(s, body.List)
				}
			} else if _, isStandIn := directive(function.Doc, standIn); function.Body != nil && !isStandIn {
				s.context = in.meaning(in.tokens(f, function.Pos(), function.Body.Pos(), nil))
				in.markList(s, function.Body.List)
			}
		}
	}
}

// A declaration of this many bytes is a table or an embedded asset, which is compared as state.
const longestInitialiser = 16 << 10

func (in *instrumenter) addInitialisers(f *file, decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		if spec := spec.(*ast.ValueSpec); len(spec.Values) > 0 && spec.Names[0].Name != "_" && spec.End()-spec.Pos() < longestInitialiser {
			s := scope{file: f, function: "var " + f.label + "." + spec.Names[0].Name, guard: -1, block: AtStart}
			alone := &ast.DeclStmt{Decl: &ast.GenDecl{TokPos: spec.Pos(), Tok: token.VAR, Specs: []ast.Spec{spec}}}
			in.Initialisers = append(in.Initialisers, in.describe(s, alone, spec.End(), bodiesIn(spec)))
		}
	}
}

func (in *instrumenter) newReader() *formula.Reader {
	reader := formula.NewReader(in.fset, func(n ast.Node) []byte { return in.source(in.fileAt(n.Pos()), n.Pos(), n.End()) })
	var files []*ast.File
	for i, f := range in.files {
		if files = append(files, f.File); i+1 == len(in.files) || in.files[i+1].pkg.Path != f.pkg.Path {
			reader.Add(f.pkg.Path, files)
			files = nil
		}
	}
	return reader
}

func (in *instrumenter) newBlock(f *file, at token.Pos) int {
	f.insert(at, "%s.Reached[%d] = true;", probe, in.Blocks)
	in.Blocks++
	return in.Blocks - 1
}

func (in *instrumenter) markList(s scope, list []ast.Stmt) {
	for _, statement := range list {
		start := statement.Pos()
		for labeled, ok := statement.(*ast.LabeledStmt); ok; labeled, ok = statement.(*ast.LabeledStmt) {
			// A goto must not skip the flag, and a break needs its label next to the loop.
			if statement, s.block = labeled.Stmt, -1; !isCompound(statement) {
				start = labeled.Colon + 1
			}
		}
		if _, empty := statement.(*ast.EmptyStmt); empty {
			continue
		}
		if s.block < 0 {
			s.block = in.newBlock(s.file, start)
		}
		in.markStatement(s, statement)
		if isCompound(statement) {
			// It may leave the function or the loop.
			s.block = -1
			s.guard = in.lastHead
		}
	}
}

func isCompound(statement ast.Stmt) bool {
	switch statement.(type) {
	case *ast.BlockStmt, *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return true
	}
	return false
}

func (in *instrumenter) markStatement(s scope, statement ast.Stmt) {
	var body *ast.BlockStmt
	var otherwise ast.Stmt
	switch n := statement.(type) {
	case *ast.BlockStmt:
		in.markList(s, n.List)
		in.lastHead = s.guard
		return
	case *ast.IfStmt:
		body, otherwise = n.Body, n.Else
	case *ast.ForStmt:
		body, s.inLoop, s.inSwitch = n.Body, true, false
	case *ast.RangeStmt:
		body, s.inLoop, s.inSwitch = n.Body, true, false
	case *ast.SwitchStmt:
		body, s.inSwitch = n.Body, true
	case *ast.TypeSwitchStmt:
		body, s.inSwitch = n.Body, true
	case *ast.SelectStmt:
		body, s.inSwitch = n.Body, true
	}
	if body == nil {
		in.addStatement(s, statement, statement.End())
		return
	}
	inner := in.addStatement(s, statement, body.Pos())
	in.markBody(inner, body)
	if otherwise != nil {
		inner.context = mix.Pair(inner.context, 1)
		if _, chained := otherwise.(*ast.IfStmt); chained {
			s.insert(otherwise.Pos(), "{")
			s.insert(otherwise.End(), "}")
			inner.block = in.newBlock(s.file, otherwise.Pos())
		}
		in.markStatement(inner, otherwise)
	}
	in.lastHead = inner.guard
}

func (in *instrumenter) markBody(s scope, body *ast.BlockStmt) {
	for _, statement := range body.List {
		var colon token.Pos
		var list []ast.Stmt
		switch clause := statement.(type) {
		case *ast.CaseClause:
			colon, list = clause.Colon, clause.Body
		case *ast.CommClause:
			colon, list = clause.Colon, clause.Body
		default:
			in.markList(s, body.List)
			return
		}
		s.block = in.newBlock(s.file, colon+1)
		inner := in.addStatement(s, statement, colon+1)
		inner.block = s.block
		in.markList(inner, list)
	}
}

// addStatement lists a statement whose head ends at end, and those in its function literals.
// It returns the scope of its body.
func (in *instrumenter) addStatement(s scope, statement ast.Stmt, end token.Pos) scope {
	literals := slices.DeleteFunc(bodiesIn(statement), func(body *ast.BlockStmt) bool { return body.Pos() >= end })
	described := in.describe(s, statement, end, literals)
	in.Statements = append(in.Statements, described)
	s.block, s.guard = -1, len(in.Statements)-1
	inLiteral := s
	inLiteral.inLoop = false
	for _, literal := range literals {
		in.markList(inLiteral, literal.List)
	}
	s.context = described.Meaning
	return s
}

func (in *instrumenter) describe(s scope, statement ast.Stmt, end token.Pos, literals []*ast.BlockStmt) Statement {
	source, tokens := in.source(s.file, statement.Pos(), end), in.tokens(s.file, statement.Pos(), end, literals)
	text, _, _ := strings.Cut(string(source), "\n")
	return Statement{
		At: in.position(statement.Pos()), Function: s.function, FunctionAt: s.at,
		Source: source, Text: strings.TrimSpace(text), Tokens: tokens, Terms: in.formulas.Terms(statement, end),
		Meaning: mix.Pair(s.context, in.meaning(tokens)), Block: s.block, Guard: s.guard,
		Sees: in.formulas.Sees(s.pkg.Path, end-1), InLoop: s.inLoop, EndsLoop: s.endsLoop(statement),
	}
}

func (s scope) endsLoop(statement ast.Stmt) bool {
	switch jump := statement.(type) {
	case *ast.ReturnStmt:
		return s.inLoop
	case *ast.BranchStmt:
		return s.inLoop && (jump.Label != nil || jump.Tok == token.BREAK && !s.inSwitch)
	}
	return false
}

// bodiesIn returns the bodies of the outermost function literals in a node, outside its own blocks.
func bodiesIn(node ast.Node) (bodies []*ast.BlockStmt) {
	ast.Inspect(node, func(n ast.Node) bool {
		if literal, ok := n.(*ast.FuncLit); ok {
			bodies = append(bodies, literal.Body)
		}
		_, isBlock := n.(*ast.BlockStmt)
		return !isBlock
	})
	return bodies
}

// typeNames lists the file's types, as package reflect names them.
func (f *file) typeNames() (names []string) {
	for node := range ast.Preorder(f.File) {
		if spec, ok := node.(*ast.TypeSpec); ok {
			names = append(names, fmt.Sprint(f.pkg.Name, ".", spec.Name.Name))
		}
	}
	return names
}
