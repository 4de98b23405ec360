package patch_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/verify/internal/patch"
)

const source = `-- ui/image.go --
package ui

type Image struct {
	w, h int // in pixels
}

//go:linkname sleep time.Sleep
func Fill() { time.Sleep(1) }
func (i *Image) Fill() { Fill() }
`

func TestChangesFindDeclarationsAndKeepLines(t *testing.T) {
	dir, overlay := fixture.Folder(t, source), patch.Overlay{}
	require.NoError(t, overlay.Change(dir, "ui", append(
		patch.Displace("Image.Fill"),
		patch.AddField("Image", "hash uint64"),
		patch.Redirect("time.Sleep", "skip"),
		patch.Redirect("time.After", "skip").Optional(),
		patch.Redirect("time.Sleep", "never").In("Image.Fill").Optional(),
		patch.Redirect("Fill", "fill").In("Image.Fill"),
		patch.Relink("time.Sleep", "time.RealSleep"),
	)...))
	assert.Equal(t, `package ui

type Image struct {
	w, h int; hash uint64 // in pixels
}

//go:linkname sleep time.RealSleep
func Fill() { skip(1) }
func (i *Image) real_Fill() { fill() }
`, string(overlay[filepath.Join(dir, "ui", "image.go")]))
}

func TestAMissingDeclarationIsNamed(t *testing.T) {
	err := patch.Overlay{}.Change(fixture.Folder(t, source), "ui", patch.Displace("Fill", "Shader.Fill")...)
	assert.EqualError(t, err, `its package in "ui" has no func Shader.Fill`)
}
