package instrument

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/molt/molt/internal/verify/internal/patch"
)

// A function is a declaration and its file.
type function struct {
	*ast.FuncDecl
	file *file
}

// A loop is a candidate for the frame loop.
type loop struct {
	in    function
	stmt  ast.Stmt
	body  *ast.BlockStmt
	score int
}

// markFrames tells the probe when the program ends and, if no engine does,
// when each frame starts.
func (in *instrumenter) markFrames() error {
	mains := in.named(func(f function) bool { return f.file.pkg.Name == "main" && patch.FuncName(f.FuncDecl) == "main" })
	if len(mains) == 0 {
		return errors.New("it has no func main")
	}
	main := mains[0]
	main.file.insert(main.Body.Lbrace+1, "defer %s.End();", probe)
	switch {
	case in.Engine:
	case in.FrameFunc != "":
		found := in.named(func(f function) bool { return f.isCalled(in.FrameFunc) })
		if len(found) != 1 {
			return fmt.Errorf("%d of its functions are called %s; name one as Func or Type.Method", len(found), in.FrameFunc)
		}
		in.markLap(found[0], found[0].Body, parameters(found[0]))
	default:
		if best := in.frameLoop(main); best != nil {
			in.markLap(best.in, best.body, best.variables())
		}
	}
	return nil
}

func (in *instrumenter) named(match func(function) bool) (found []function) {
	for _, f := range in.files {
		for _, decl := range f.functions() {
			if match(function{decl, f}) {
				found = append(found, function{decl, f})
			}
		}
	}
	return found
}

// isCalled accepts Update, Game.Update, (*Game).Update and main.Game.Update.
func (f function) isCalled(name string) bool {
	name = strings.NewReplacer("(", "", ")", "", "*", "").Replace(name)
	return strings.HasSuffix("."+f.file.pkg.Name+"."+patch.FuncName(f.FuncDecl), "."+name)
}

func (in *instrumenter) markLap(f function, body *ast.BlockStmt, variables []string) {
	in.Loop = in.position(body.Lbrace)
	var watches strings.Builder
	for _, name := range variables {
		watches.WriteString(watch(name, name))
	}
	f.file.insert(body.Lbrace+1, "if %[1]s.Starting() { %[2]s }; %[1]s.Lap();", probe, &watches)
}

// frameLoop picks the likeliest of the outermost loops in main and in what main
// calls outside them. Of two that are as likely, the later wins, since set-up comes first.
func (in *instrumenter) frameLoop(main function) (best *loop) {
	visited := map[*ast.FuncDecl]bool{}
	var visit func(f function, depth int)
	visit = func(f function, depth int) {
		if visited[f.FuncDecl] {
			return
		}
		visited[f.FuncDecl] = true
		ast.Inspect(f.Body, func(node ast.Node) bool {
			if l := in.asLoop(f, node); l != nil {
				if l.score -= depth; l.score > 0 && (best == nil || l.score >= best.score) {
					best = l
				}
				return false
			}
			for _, callee := range in.callees(f.file, node) {
				visit(callee, depth+1)
			}
			_, isLiteral := node.(*ast.FuncLit)
			return !isLiteral
		})
	}
	visit(main, 0)
	return best
}

// callees returns the game's functions that a call may reach, going by their names.
func (in *instrumenter) callees(from *file, node ast.Node) []function {
	call, ok := node.(*ast.CallExpr)
	if !ok {
		return nil
	}
	switch fun := call.Fun.(type) {
	case *ast.Ident:
		return in.named(func(f function) bool {
			return f.file.pkg.Path == from.pkg.Path && patch.FuncName(f.FuncDecl) == fun.Name
		})
	case *ast.SelectorExpr:
		pkg := from.importPath(types.ExprString(fun.X))
		return in.named(func(f function) bool {
			return f.Name.Name == fun.Sel.Name && (pkg == "" && f.Recv != nil || pkg == f.file.pkg.Path)
		})
	}
	return nil
}

var frameWords = regexp.MustCompile(`(?i)frame|tick|update|step|turn|advance|simulat`)

// asLoop scores a loop by how much it looks like a game's.
func (in *instrumenter) asLoop(f function, node ast.Node) *loop {
	l := &loop{in: f}
	switch s := node.(type) {
	case *ast.ForStmt:
		l.stmt, l.body, l.score = s, s.Body, 2
	case *ast.RangeStmt:
		l.stmt, l.body = s, s.Body
		if s.Value == nil {
			l.score = 2
		}
	default:
		return nil
	}
	var works, worded bool
	for node := range ast.Preorder(l.stmt) {
		switch n := node.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			works = works || n != l.stmt
		case *ast.ExprStmt:
			works = works || len(in.callees(f.file, n.X)) > 0
		case *ast.Ident:
			worded = worded || frameWords.MatchString(n.Name)
		}
	}
	if works {
		l.score += 3
	}
	if worded {
		l.score += 6
	}
	return l
}

// variables lists the function's variables that are in scope in the loop's
// body, and outlive a turn of it.
func (l *loop) variables() []string {
	names := parameters(l.in)
	for node := range ast.Preorder(l.in.Body) {
		if block, ok := node.(*ast.BlockStmt); ok && block.Pos() < l.stmt.Pos() && l.stmt.End() < block.End() {
			for _, statement := range block.List {
				if statement.End() <= l.stmt.Pos() {
					names = append(names, declared(statement)...)
				}
			}
		}
	}
	var own []string
	switch s := l.stmt.(type) {
	case *ast.ForStmt:
		own = declared(s.Init)
	case *ast.RangeStmt:
		own = declared(&ast.AssignStmt{Lhs: []ast.Expr{s.Key, s.Value}, Tok: s.Tok})
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "_" || slices.Contains(own, name) })
}

func declared(statement ast.Stmt) (names []string) {
	switch s := statement.(type) {
	case *ast.DeclStmt:
		return variables(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		for _, left := range s.Lhs {
			if name, ok := left.(*ast.Ident); ok && s.Tok == token.DEFINE {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

func parameters(f function) (names []string) {
	fields := f.Type.Params.List
	if f.Recv != nil {
		fields = slices.Concat(f.Recv.List, fields)
	}
	for _, field := range fields {
		for _, name := range field.Names {
			if name.Name != "_" {
				names = append(names, name.Name)
			}
		}
	}
	return names
}
