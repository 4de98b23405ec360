package ui

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2/internal/graphics"
	"github.com/hajimehoshi/ebiten/v2/internal/graphicsdriver"
	"github.com/hajimehoshi/ebiten/v2/internal/restorable"
)

func (i *Image) DrawTriangles(srcs [graphics.ShaderSrcImageCount]*Image, vertices []float32, indices []uint32, blend graphicsdriver.Blend, dstRegion image.Rectangle, srcRegions [graphics.ShaderSrcImageCount]image.Rectangle, shader *Shader, uniforms []uint32, fillRule graphicsdriver.FillRule, canSkipMipmap bool, antialias bool, hint restorable.Hint) {
	style := uint64(fillRule)
	if antialias {
		style |= moltAntialias
	}
	i.moltDraw(srcs, vertices, indices, blend, dstRegion, srcRegions, shader, uniforms, style)
	if i.submit() {
		i.real_DrawTriangles(srcs, vertices, indices, blend, dstRegion, srcRegions, shader, uniforms, fillRule, canSkipMipmap, antialias, hint)
	}
}

func (*moltDriver) End(bool) error { return nil }

func (*moltDriver) DrawTriangles(graphicsdriver.ImageID, [graphics.ShaderSrcImageCount]graphicsdriver.ImageID, graphicsdriver.ShaderID, []graphicsdriver.DstRegion, int, graphicsdriver.Blend, []uint32, graphicsdriver.FillRule) error {
	return nil
}

func moltNewContext(game Game, options *RunOptions) *context {
	return newContext(game)
}

func (c *context) moltFrame(driver graphicsdriver.Graphics, size image.Point) error {
	return c.updateFrame(driver, float64(size.X), float64(size.Y), 1, theUI)
}
