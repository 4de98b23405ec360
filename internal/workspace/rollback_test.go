package workspace

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
)

func TestAFailedWriteUndoesTheOthers(t *testing.T) {
	dir := fixture.Folder(t, "-- edited --\nold\n-- removed --\nold\n")
	before := fixture.Files(t, dir)
	require.Error(t, writeAllOrNone(dir, []Change{
		{"edited", []byte("old\n"), []byte("new\n")},
		{"removed", []byte("old\n"), nil},
		{"new/file", nil, []byte("new\n")},
		{"edited/is/no/folder", nil, []byte("new\n")},
	}))
	assert.Equal(t, before, fixture.Files(t, dir))
	assert.NoDirExists(t, filepath.Join(dir, "new"))
}
