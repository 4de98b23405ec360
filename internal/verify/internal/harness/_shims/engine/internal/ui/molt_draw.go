package ui

import (
	"image"
	"moltprobe/canvas"
	"moltprobe/mix"
	"moltprobe/pin"
	"slices"

	"github.com/hajimehoshi/ebiten/v2/internal/atlas"
	"github.com/hajimehoshi/ebiten/v2/internal/graphics"
	"github.com/hajimehoshi/ebiten/v2/internal/graphicsdriver"
	"github.com/hajimehoshi/ebiten/v2/internal/shaderir"
	"github.com/hajimehoshi/ebiten/v2/internal/shaderir/glsl"
)

type (
	moltImage  = canvas.Image
	moltShader = canvas.Shader
)

func init() {
	NearestFilterShader.molt = canvas.Shader{Source: 1, NoCustom: true, Plain: true}
	LinearFilterShader.molt = canvas.Shader{Source: 2, NoCustom: true, Plain: true}
}

func NewShader(ir *shaderir.Program, name string) *Shader {
	s := real_NewShader(ir, name)
	if canvas.Follow {
		// The compiled text has no comments and no names.
		vertex, fragment := glsl.Compile(ir, glsl.GLSLVersionDefault)
		s.molt = canvas.Shader{Source: mix.String(vertex + fragment), NoCustom: !moltReadsCustom(ir.FragmentFunc.Block), Plain: name == "pixelated"}
	}
	return s
}

// moltReadsCustom reports whether a fragment function uses its fourth parameter, a vertex's custom values.
func moltReadsCustom(block *shaderir.Block) bool {
	var uses func(shaderir.Expr) bool
	uses = func(e shaderir.Expr) bool {
		return e.Type == shaderir.LocalVariable && e.Index == 3 || slices.ContainsFunc(e.Exprs, uses)
	}
	return block != nil && slices.ContainsFunc(block.Stmts, func(s shaderir.Stmt) bool {
		return slices.ContainsFunc(s.Exprs, uses) || slices.ContainsFunc(s.Blocks, moltReadsCustom)
	})
}

func (u *UserInterface) NewImage(width, height int, imageType atlas.ImageType) *Image {
	i := u.real_NewImage(width, height, imageType)
	i.Molt.Init(width, height)
	return i
}

func (i *Image) Deallocate() {
	i.Molt.Clear()
	i.real_Deallocate()
}

// submit reports whether a change is to be passed on. If not, the engine still
// learns that the screen has changed.
func (i *Image) submit() bool {
	if !canvas.Submit && i.modifyCallback != nil {
		i.modifyCallback()
	}
	return canvas.Submit
}

func (i *Image) Fill(r, g, b, a float32, region image.Rectangle) {
	// The engine fills by drawing, which must not count as well.
	kept := i.Molt
	if i.submit() {
		i.real_Fill(r, g, b, a, region)
	}
	i.Molt = kept
	i.Molt.Fill([4]float32{r, g, b, a}, region)
}

func (i *Image) WritePixels(pixels []byte, region image.Rectangle) {
	if i.submit() {
		i.real_WritePixels(pixels, region)
	}
	i.Molt.Write(pixels, region)
}

func (i *Image) ReadPixels(pixels []byte, region image.Rectangle) {
	if canvas.Display {
		i.real_ReadPixels(pixels, region)
	} else if !i.Molt.Read(pixels, region) {
		pin.Note(pin.ReadBack)
	}
}

// moltDraw adds a draw to the image's history. Its style is what the engine's version has besides the blend.
func (i *Image) moltDraw(srcs [graphics.ShaderSrcImageCount]*Image, vertices []float32, indices []uint32, b graphicsdriver.Blend, dstRegion image.Rectangle, srcRegions [graphics.ShaderSrcImageCount]image.Rectangle, shader *Shader, uniforms []uint32, style uint64) {
	if !canvas.Follow {
		return
	}
	var sources [graphics.ShaderSrcImageCount]*canvas.Image
	for n, src := range srcs {
		if src == i && style&moltAntialias == 0 {
			panic("atlas: Image.DrawTriangles: source must be different from the receiver")
		} else if src != nil {
			sources[n] = &src.Molt
		}
	}
	i.Molt.Draw(&canvas.Draw{
		Vertices: vertices, Stride: graphics.VertexFloatCount, Indices: indices,
		Clip: dstRegion, Sources: sources[:], Regions: srcRegions[:],
		Shader: shader.molt, Uniforms: uniforms,
		Style: uint64(b.BlendFactorSourceRGB) | uint64(b.BlendFactorSourceAlpha)<<8 |
			uint64(b.BlendFactorDestinationRGB)<<16 | uint64(b.BlendFactorDestinationAlpha)<<24 |
			uint64(b.BlendOperationRGB)<<32 | uint64(b.BlendOperationAlpha)<<40 | style<<48,
	})
}

const moltAntialias = 1 << 8
