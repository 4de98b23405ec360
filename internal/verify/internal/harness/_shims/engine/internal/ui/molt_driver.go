package ui

import (
	"github.com/hajimehoshi/ebiten/v2/internal/graphicsdriver"
	"github.com/hajimehoshi/ebiten/v2/internal/shaderir"
)

// A moltDriver is a graphics card that draws nothing.
type moltDriver struct{ made int }

func (*moltDriver) Initialize() error                     { return nil }
func (*moltDriver) Begin() error                          { return nil }
func (*moltDriver) SetTransparent(bool)                   {}
func (*moltDriver) SetVertices([]float32, []uint32) error { return nil }
func (*moltDriver) SetVsyncEnabled(bool)                  {}
func (*moltDriver) NeedsClearingScreen() bool             { return true }
func (*moltDriver) MaxImageSize() int                     { return 16384 }

func (d *moltDriver) NewImage(_, _ int) (graphicsdriver.Image, error) {
	d.made++
	return moltTexture(d.made), nil
}

func (d *moltDriver) NewScreenFramebufferImage(width, height int) (graphicsdriver.Image, error) {
	return d.NewImage(width, height)
}

func (d *moltDriver) NewShader(*shaderir.Program) (graphicsdriver.Shader, error) {
	d.made++
	return moltProgram(d.made), nil
}

type moltTexture int

func (t moltTexture) ID() graphicsdriver.ImageID                  { return graphicsdriver.ImageID(t) }
func (moltTexture) Dispose()                                      {}
func (moltTexture) ReadPixels([]graphicsdriver.PixelsArgs) error  { return nil }
func (moltTexture) WritePixels([]graphicsdriver.PixelsArgs) error { return nil }

type moltProgram int

func (p moltProgram) ID() graphicsdriver.ShaderID { return graphicsdriver.ShaderID(p) }
func (moltProgram) Dispose()                      {}
