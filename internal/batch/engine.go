package batch

import (
	"go/types"
	"strings"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/syntax"
)

// engineFacts lists what is known of Ebitengine 2.8 to 2.10: for each effect, the functions of a
// package or the methods of a type. Whatever is missing counts as hidden. The effects of its
// callbacks, which are its function and interface arguments, are added at each call.
var engineFacts = map[effect]map[string]string{
	0: {
		"ebiten": `ActualFPS ActualTPS AppendGamepadIDs AppendInputChars AppendTouchIDs CurrentFPS CurrentTPS CursorMode
			CursorPosition CursorPositionF CursorShape DeviceScaleFactor GamepadAxisValue IsFocused IsFullscreen
			IsGamepadButtonPressed IsKeyPressed IsMouseButtonPressed IsStandardGamepadButtonPressed IsVsyncEnabled KeyName
			MaxTPS Monitor NewImage NewImageWithOptions NewShader ScreenSizeInFullscreen SetCursorMode SetCursorShape
			SetWindowTitle StandardGamepadAxisValue TPS Tick TouchIDs TouchPosition TouchPositionF Wheel WindowPosition WindowSize`,
		"ebiten.ColorM":      colorMMethods,
		"ebiten.ColorScale":  "A B G R Reset Scale ScaleAlpha ScaleWithColor ScaleWithColorScale Set SetA SetB SetG SetR SetWithColor String",
		"ebiten.GeoM":        "Apply Concat Element Invert IsInvertible Reset Rotate Scale SetElement Skew String Translate",
		"ebiten.Image":       "Bounds ColorModel RecyclableSubImage Size SubImage",
		"ebiten.Key":         "String",
		"ebiten.MonitorType": "DeviceScaleFactor Name Size",
		"audio.Player":       "IsPlaying Volume",
		"colorm.ColorM":      colorMMethods + " ReadElements",
		"inpututil": `AppendJustPressedKeys AppendJustPressedTouchIDs AppendJustReleasedKeys AppendPressedKeys IsKeyJustPressed
			IsKeyJustReleased IsMouseButtonJustPressed IsMouseButtonJustReleased KeyPressDuration MouseButtonPressDuration`,
		"text":                    "BoundString FaceWithLineHeight",
		"text.faceWithCache":      faceMethods, // these three wrap a face, whose own methods are found as any font.Face's
		"text.faceWithLineHeight": faceMethods,
		"text/v2.faceWithCache":   faceMethods,
		"text/v2":                 "Advance AdvanceAt AppendVectorPath Measure NewGoXFace",
		"text/v2.Face":            "Metrics",
		"text/v2.GoTextFace":      "Metrics",
		"text/v2.GoXFace":         "Metrics",
		"text/v2.LimitedFace":     "Metrics",
		"text/v2.MultiFace":       "Metrics",
		"vector.Path": `AddPath AddStroke AppendVerticesAndIndicesForFilling AppendVerticesAndIndicesForStroke Arc ArcTo Bounds
			Close CubicTo LineTo MoveTo QuadTo Reset`,
	},
	touches: {
		"ebiten":            "NewImageFromImage NewImageFromImageWithOptions",
		"ebiten.Image":      "At Deallocate Dispose RGBA64At ReadPixels Recycle",
		"ebiten.Shader":     "Deallocate Dispose",
		"ebitenutil":        "NewImageFromFile NewImageFromFileSystem NewImageFromReader",
		"text":              "AppendGlyphs CacheGlyphs",
		"text/v2":           "AppendGlyphs AppendLazyGlyphs CacheGlyphs",
		"text/v2.LazyGlyph": "Image",
	},
	touches | paints: {
		"ebiten.Image": `Clear DrawImage DrawRectShader DrawTriangles DrawTriangles32 DrawTrianglesShader DrawTrianglesShader32
			Fill ReplacePixels Set WritePixels`,
		"colorm":     "DrawImage DrawTriangles",
		"ebitenutil": "DebugPrint DebugPrintAt DrawCircle DrawLine DrawRect",
		"text":       "Draw DrawWithOptions",
		"text/v2":    "Draw",
		"vector":     "DrawFilledCircle DrawFilledRect FillCircle FillPath FillRect StrokeCircle StrokeLine StrokePath StrokeRect",
	},
}

const faceMethods = "Close Glyph GlyphAdvance GlyphBounds Kern Metrics"

const colorMMethods = "Apply ChangeHSV Concat Element Invert IsInvertible Reset RotateHue Scale ScaleWithColor SetElement String Translate"

// engineEffects is engineFacts by engineName.
var engineEffects = func() map[string]effect {
	effects := map[string]effect{}
	for e, owners := range engineFacts {
		for owner, names := range owners {
			for name := range strings.FieldsSeq(names) {
				effects[owner+"."+name] = e
			}
		}
	}
	return effects
}()

// engineName returns a name such as ebiten.Image.Fill or text/v2.Draw, or "" for a function that is not the engine's.
func engineName(function *types.Func) string {
	if function == nil || !load.IsEngine(syntax.PathOf(function)) {
		return ""
	}
	name := "ebiten"
	if below, ok := strings.CutPrefix(syntax.PathOf(function), load.Ebitengine+"/"); ok {
		name = below
	}
	if recv := function.Signature().Recv(); recv != nil {
		if named, ok := types.Unalias(syntax.Deref(recv.Type())).(*types.Named); ok {
			name += "." + named.Obj().Name()
		}
	}
	return name + "." + function.Name()
}

func engineEffect(function *types.Func) effect {
	if e, known := engineEffects[engineName(function)]; known {
		return e
	}
	if !function.Exported() { // of an interface such as text.Face, and counted with the function that calls it
		return 0
	}
	// If it can be given an image it also touches one, which matters when another goroutine calls it.
	if recv := function.Signature().Recv(); recv != nil && isImagePointer(recv.Type()) || mentions(function.Type(), isImagePointer) {
		return hidden | touches
	}
	return hidden
}
