package batchtext

import (
	"reflect"
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font"

	"github.com/molt/molt/bridge/render"
	"github.com/molt/molt/bridge/render/internal/queue"
)

// NewGoXFace stands for [text.NewGoXFace] in code that runs every frame. The engine keeps glyphs by the result, so with
// a new one it rasterises them all again. This returns the one that it returned before, for the faces of
// golang.org/x/image, freetype and bitmapfont. Any other face may have changed, and gets a new one.
func NewGoXFace(batch render.AnyBatch, face font.Face) *text.GoXFace {
	if !isFixed(face) {
		return text.NewGoXFace(face)
	}
	wrappers := queue.Kept[[]wrapper](queue.Of(batch))
	for _, w := range *wrappers {
		if w.face == face && (w.fields == nil || reflect.DeepEqual(w.fields, face)) {
			return w.wrapped
		}
	}
	made := wrapper{face: face, wrapped: text.NewGoXFace(face)}
	if fields := reflect.ValueOf(face).Elem(); fields.Type().PkgPath() == "golang.org/x/image/font/basicfont" {
		copied := reflect.New(fields.Type())
		copied.Elem().Set(fields)
		made.fields = copied.Interface()
	}
	*wrappers = slices.Insert((*wrappers)[:min(len(*wrappers), keptWrappers-1)], 0, made)
	return made.wrapped
}

// keptWrappers bounds the memory where the face itself is new each time.
const keptWrappers = 16

type wrapper struct {
	face    font.Face
	fields  any // a copy of a basicfont.Face, whose fields are the game's to change
	wrapped *text.GoXFace
}

// fixedFaces are the beginnings of the paths of the packages whose faces draw a rune the same way each time.
var fixedFaces = []string{"golang.org/x/image/font/", "github.com/golang/freetype/truetype", "github.com/hajimehoshi/bitmapfont/"}

func isFixed(face font.Face) bool {
	value := reflect.ValueOf(face)
	if value.Kind() != reflect.Pointer || value.IsNil() {
		return false
	}
	path := value.Type().Elem().PkgPath()
	return slices.ContainsFunc(fixedFaces, func(start string) bool { return strings.HasPrefix(path, start) })
}
