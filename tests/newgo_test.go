package tests

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
)

const newGo = "GOTOOLCHAIN=go1.27.3"

func TestAGameInGo127(t *testing.T) {
	slow(t)
	t.Parallel()
	game, out := newGame(t, "promoted"), t.TempDir()
	inNewGo := func(dir string, command ...string) string {
		return fixture.Run(t, dir, "env", append([]string{newGo, "CGO_ENABLED=0"}, command...)...)
	}
	if strings.HasPrefix(runtime.Version(), "go1.26") {
		old, err := moltBinary()
		require.NoError(t, err)
		said, err := exec.CommandContext(t.Context(), "env", newGo, old, "port", "--diff", game).CombinedOutput()
		require.Error(t, err)
		assert.Regexp(t, `built by go1\.26.* go1\.27\.3.*\n\t`+newGo+` go install \./cmd/molt\n`, string(said))
	}

	molt := filepath.Join(t.TempDir(), "molt.exe")
	inNewGo(repository, "go", "build", "-gcflags=all="+quickly, "-o", molt, "./cmd/molt")
	assert.Empty(t, inNewGo(game, molt, "vet"))
	assert.Contains(t, inNewGo(game, molt, "analyze", "--static", "."), "main.Ball")
	assert.Contains(t, inNewGo(game, molt, "port", "--verify", "--json", "--out", out, "."), `"verdict": "same"`)
}
