package tests

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Of the standard library, only math bears on the bits, by what is inlined from it.
const quickStd, optimisedMath = "-gcflags=std=" + quickly, "-gcflags=math/...="

// goTool runs the go command in the checkout, with more environment.
func goTool(t *testing.T, env []string, args ...string) (string, error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Env = repository, append(cmd.Environ(), env...)
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

// It is not parallel, so that the browser's test finds the standard library for wasm in the build cache.
func TestPhysicsGivesTheSameBitsInEveryBuild(t *testing.T) {
	slow(t)
	const digest = "./ecs/physics/internal/scenes/digest"
	want, err := goTool(t, []string{"CGO_ENABLED=0", "GOAMD64=v1"}, "run", digest)
	require.NoError(t, err, want)

	t.Run("v3 without vector code", func(t *testing.T) {
		if runtime.GOARCH != "amd64" {
			t.Skip("needs an amd64 processor")
		}
		got, err := goTool(t, []string{"CGO_ENABLED=0", "GOAMD64=v3"}, "run", quickStd, optimisedMath, "-tags=purego", digest)
		if strings.Contains(got, "microarchitecture") {
			t.Skip(got)
		}
		require.NoError(t, err, got)
		assert.Equal(t, want, got)
	})

	t.Run("wasm", func(t *testing.T) {
		if _, err := exec.LookPath("node"); err != nil {
			t.Skip("needs Node.js")
		}
		root, err := goTool(t, nil, "env", "GOROOT")
		require.NoError(t, err, root)
		got, err := goTool(t, []string{"GOOS=js", "GOARCH=wasm"}, "run", "-gcflags=all="+quickly, "-exec", filepath.Join(root, "lib/wasm/go_js_wasm_exec"), digest)
		require.NoError(t, err, got)
		assert.Equal(t, want, got)
	})
}

// A scene reaches only some of the code. The compiler for arm64 fuses whatever
// it may, so its listing shows every product that lacks its conversion.
func TestPhysicsHasNoFusedArithmetic(t *testing.T) {
	slow(t)
	t.Parallel()
	listing, err := goTool(t, []string{"CGO_ENABLED=0", "GOARCH=arm64"}, "build", quickStd, optimisedMath, "-gcflags=-S",
		"./ecs/physics/...", "./ecs/near", "./ecs/internal/geom", "./ecs/internal/bvh")
	require.NoError(t, err)
	require.Contains(t, listing, "FMULS")
	assert.Empty(t, regexp.MustCompile(`\S+\s+FN?M(ADD|SUB)[SD]\b`).FindAllString(listing, -1))
}
