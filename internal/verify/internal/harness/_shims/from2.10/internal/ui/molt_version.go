package ui

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2/internal/color"
	"github.com/hajimehoshi/ebiten/v2/internal/graphics"
	"github.com/hajimehoshi/ebiten/v2/internal/graphicsdriver"
)

func (i *Image) DrawTriangles(srcs [graphics.ShaderSrcImageCount]*Image, vertices []float32, indices []uint32, blend graphicsdriver.Blend, dstRegion image.Rectangle, srcRegions [graphics.ShaderSrcImageCount]image.Rectangle, shader *Shader, uniforms []uint32, canSkipMipmap bool) {
	i.moltDraw(srcs, vertices, indices, blend, dstRegion, srcRegions, shader, uniforms, 0)
	if i.submit() {
		i.real_DrawTriangles(srcs, vertices, indices, blend, dstRegion, srcRegions, shader, uniforms, canSkipMipmap)
	}
}

func (*moltDriver) End(graphicsdriver.FlushMode) error { return nil }
func (*moltDriver) ColorSpace() color.ColorSpace       { return color.ColorSpaceSRGB }

func (*moltDriver) DrawTriangles(graphicsdriver.ImageID, [graphics.ShaderSrcImageCount]graphicsdriver.ImageID, graphicsdriver.ShaderID, []graphicsdriver.DstRegion, int, graphicsdriver.Blend, []uint32) error {
	return nil
}

func moltNewContext(game Game, options *RunOptions) *context {
	return newContext(game, options.ScreenTransparent)
}

func (c *context) moltFrame(driver graphicsdriver.Graphics, size image.Point) error {
	return c.updateFrame(driver, float64(size.X), float64(size.Y), size.X, size.Y, 1, theUI, true)
}
