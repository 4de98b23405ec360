package analyze

import (
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/molt/molt/internal/batch"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/workspace"
)

// A source holds what the game's text says about the lines of a profile.
type source struct {
	drawLoops   []report.DrawLoop
	objectLoops []*objectLoop // each before those inside it
	functions   []*function
	wrappers    []report.Position // the calls of NewGoXFace
}

// A span is some lines of one file.
type span struct {
	start   report.Position
	endLine int
}

func (s span) holds(c call) bool {
	return c.file == s.start.File && s.start.Line <= c.line && c.line <= s.endLine
}

type function struct {
	span
	callees []*function
	// makes has the first line on which it makes an image, and the first on which it makes a font.
	makes map[Kind]report.Position
}

func loadSource(ctx context.Context, ws *workspace.Workspace) (*source, error) {
	if err := ws.RequireMolt(); err != nil {
		return nil, err
	}
	prog, err := load.Game(ctx, load.Config{Dir: ws.Root, Package: ws.Package, Env: ws.Env, Others: ws.Siblings(), Extra: []string{batch.Render, batch.Shapes}})
	if err != nil {
		return nil, err
	}
	s := &source{}
	if _, s.drawLoops, err = batch.Rewrite(prog); err != nil {
		return nil, err
	}
	spanOf := func(node ast.Node) span { return span{prog.Position(node.Pos()), prog.Position(node.End()).Line} }
	declared := map[types.Object]*function{}
	functionOf := func(object types.Object) *function {
		if declared[object] == nil {
			declared[object] = &function{makes: map[Kind]report.Position{}}
		}
		return declared[object]
	}
	for _, pkg := range prog.Packages {
		for _, file := range pkg.Syntax {
			var f *function
			for node := range ast.Preorder(file) {
				switch node := node.(type) {
				case *ast.FuncDecl:
					f = functionOf(pkg.TypesInfo.Defs[node.Name])
					f.span, s.functions = spanOf(node), append(s.functions, f)
				case *ast.GenDecl:
					if node.Tok == token.VAR && slices.Contains(file.Decls, ast.Decl(node)) {
						f = nil // it runs once
					}
				case *ast.CallExpr:
					if callee := typeutil.StaticCallee(pkg.TypesInfo, node); callee != nil && f != nil {
						f.callees = append(f.callees, functionOf(callee))
						if callee.FullName() == engine+"/text/v2.NewGoXFace" {
							s.wrappers = append(s.wrappers, prog.Position(node.Pos()))
						}
						if kind := madeBy(callee); kind != "" && f.makes[kind].Line == 0 {
							f.makes[kind] = prog.Position(node.Pos())
						}
					}
				case *ast.ForStmt, *ast.RangeStmt:
					if loop := newObjectLoop(pkg.TypesInfo, node); loop != nil {
						loop.span, s.objectLoops = spanOf(node), append(s.objectLoops, loop)
					}
				}
			}
		}
	}
	return s, nil
}

func madeBy(f *types.Func) Kind {
	switch name := f.FullName(); {
	case strings.HasPrefix(name, engine+".NewImage"), strings.HasPrefix(name, engine+"/ebitenutil.NewImage"):
		return Images
	case name == opentype+".NewFace", strings.HasPrefix(name, engine+"/text/v2.NewGo"):
		return Fonts
	}
	return ""
}

// rewrites reports whether --batch puts a stand-in in place of a call on a line.
func (s *source) rewrites(line report.Position) bool {
	return slices.ContainsFunc(s.drawLoops, func(loop report.DrawLoop) bool { return loop.Blocker == nil && slices.Contains(loop.Draws, line) })
}

// keepsFace reports whether --batch remembers the face that is made on a line.
func (s *source) keepsFace(line report.Position) bool {
	return slices.Contains(s.wrappers, line) && s.rewrites(line)
}

// holdsBack reports whether a stack is in a loop that --batch rewrites, and whose draws include a line.
func (s *source) holdsBack(line report.Position, stack []call) bool {
	return slices.ContainsFunc(s.drawLoops, func(loop report.DrawLoop) bool {
		return loop.Blocker == nil && slices.Contains(loop.Draws, line) && slices.ContainsFunc(stack, span{loop.Position, loop.EndLine}.holds)
	})
}

// blockerOn returns why the innermost draw loop on a stack that is left alone is so.
func (s *source) blockerOn(stack []call) *report.Blocker {
	for _, c := range stack {
		for _, loop := range slices.Backward(s.drawLoops) {
			if loop.Blocker != nil && (span{loop.Position, loop.EndLine}).holds(c) {
				return loop.Blocker
			}
		}
	}
	return nil
}

// maker finds the line that made the image or font that a sample is busy with. The engine does most of that
// work at first use, so the line is looked for in each function on the stack, innermost first, and in its callees.
func (s *source) maker(kind Kind, stack []call) report.Position {
	for _, c := range stack {
		if i := slices.IndexFunc(s.functions, func(f *function) bool { return f.holds(c) }); i >= 0 {
			for _, f := range append([]*function{s.functions[i]}, s.functions[i].callees...) {
				if line, ok := f.makes[kind]; ok {
					return line
				}
			}
		}
	}
	return report.Position{}
}
