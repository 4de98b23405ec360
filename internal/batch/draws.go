package batch

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/molt/molt/internal/syntax"
)

// This file decides which of the engine's calls go through the batch.

const drawImage = "ebiten.Image.DrawImage"

// standIns gives the batch's method for each function that it stands for.
var standIns = map[string]string{
	drawImage:                 "DrawImage",
	"colorm.DrawImage":        "DrawColorM",
	"ebitenutil.DrawCircle":   "DrawCircle",
	"ebitenutil.DrawLine":     "DrawLine",
	"ebitenutil.DrawRect":     "DrawRect",
	"vector.DrawFilledCircle": "FillCircle",
	"vector.DrawFilledRect":   "FillRect",
	"vector.FillCircle":       "FillCircle",
	"vector.FillRect":         "FillRect",
	"vector.StrokeCircle":     "StrokeCircle",
	"vector.StrokeLine":       "StrokeLine",
	"vector.StrokeRect":       "StrokeRect",
}

// isShape reports whether the stand-in for a function is only in package shapes.
func isShape(name string) bool { return standIns[name] != "" && !strings.HasSuffix(name, ".DrawImage") }

// whyNotBatched returns why a call of the engine's that paints stays as it is, or nil if it can go through the batch.
func (g *graph) whyNotBatched(f *function, c *call, callee *types.Func) *refusal {
	expr, name := c.at.Node().(*ast.CallExpr), engineName(callee)
	no := func(reason, remedy string) *refusal { return &refusal{expr.Pos(), c.name + " " + reason, remedy} }
	switch {
	case strings.HasPrefix(name, "text") && !g.hasKnownAtlas():
		return no("draws text, which the batch takes from Ebitengine 2.10 on", "move to Ebitengine 2.10")
	case name == "ebiten.Image.Set":
		return no("sets one pixel, which the batch does not take", "set the pixels of an image.RGBA, and pass them to one WritePixels")
	case standIns[name] == "" && !isText(name):
		return no("is not among the calls that the batch takes", "")
	case !f.editable:
		return no("is in a library or a generated file", "draw from the game's own code")
	case !under(c.at, edge.ExprStmt_X) || name == drawImage && !g.isCalledOnImage(expr) || isText(name) && len(expr.Args) == 1:
		return no("is not a plain statement that names its image", "write it as one")
	case isShape(name) && !g.hasPlainShapes():
		return no("builds its shape from a path in Ebitengine 2.8", "move to Ebitengine 2.9 or later")
	case strings.HasPrefix(name, "vector") && g.isTrue(expr.Args[len(expr.Args)-1]):
		return no("is anti-aliased, which only the engine can draw", "pass false, or draw the shape once on an image and then that image; both change some pixels")
	case name == drawImage && g.setsColorM(c.at):
		return no("has a ColorM that does more than scale, which only the engine can draw", "tint with ColorScale, or use colorm.DrawImage with one matrix for many sprites")
	}
	return nil
}

// isCalledOnImage reports whether a call has the form dst.DrawImage(src, options).
func (g *graph) isCalledOnImage(expr *ast.CallExpr) bool {
	method, ok := expr.Fun.(*ast.SelectorExpr)
	return ok && len(expr.Args) == 2 && !g.Types[method.X].IsType() && isImagePointer(g.typeOf(method.X))
}

// hasPlainShapes reports whether the engine is 2.9 or later.
func (g *graph) hasPlainShapes() bool { return g.imageHas("DrawTriangles32") }

// hasKnownAtlas reports whether the engine is 2.10 or later, where separate images such as glyphs can share a call.
func (g *graph) hasKnownAtlas() bool { return g.imageHas("RecyclableSubImage") }

func (g *graph) imageHas(method string) bool {
	return g.engine != nil && types.NewMethodSet(types.NewPointer(g.engine.Scope().Lookup("Image").Type())).Lookup(nil, method) != nil
}

// subImageIn returns the call in dst.DrawImage(src.SubImage(r).(*ebiten.Image), options), if the batch can make it in
// the game's place. That would be after options is evaluated, so options may call nothing.
func (p *program) subImageIn(draw *ast.CallExpr) *ast.CallExpr {
	assertion, ok := draw.Args[0].(*ast.TypeAssertExpr)
	if !ok {
		return nil
	}
	sub, ok := assertion.X.(*ast.CallExpr)
	if !ok || engineName(p.callee(sub)) != "ebiten.Image.SubImage" || len(sub.Args) != 1 {
		return nil
	}
	if method, ok := sub.Fun.(*ast.SelectorExpr); !ok || !isImagePointer(p.typeOf(method.X)) || p.Types[method.X].IsType() {
		return nil
	}
	for range syntax.All[*ast.CallExpr](draw.Args[1]) {
		return nil
	}
	return sub
}

func (g *graph) isTrue(expr ast.Expr) bool {
	value := g.Types[expr].Value
	return value != nil && value.Kind() == constant.Bool && constant.BoolVal(value)
}

// setsColorM reports whether a statement before a DrawImage, in the same block, gives its options
// a matrix for which the batch would hand the draw to the engine.
func (g *graph) setsColorM(draw inspector.Cursor) bool {
	options := strings.TrimPrefix(types.ExprString(draw.Node().(*ast.CallExpr).Args[1]), "&")
	for at, ok := draw.Parent().PrevSibling(); ok; at, ok = at.PrevSibling() {
		if stmt, ok := at.Node().(*ast.ExprStmt); ok {
			if expr, ok := stmt.X.(*ast.CallExpr); ok {
				if method, ok := strings.CutPrefix(types.ExprString(expr.Fun), options+".ColorM."); ok && !strings.HasPrefix(method, "Scale") {
					return slices.Contains([]string{"ChangeHSV", "RotateHue", "Translate"}, method)
				}
			}
		}
	}
	return false
}
