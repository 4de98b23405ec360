package workspace_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/workspace"
)

func editMain(t *testing.T, w *workspace.Workspace) {
	t.Helper()
	useLibrary(t, w, "gameobject")
	fixture.Write(t, filepath.Join(w.Root, "main.go"), "package main\n\nfunc main() { println() }\n")
}

func TestGitAppliesTheDiff(t *testing.T) {
	dir := fixture.Folder(t, plainGame)
	w := open(t, dir)
	editMain(t, w)
	diff, err := w.Diff()
	require.NoError(t, err)
	assert.NotContains(t, diff, "b/third_party")

	patch := filepath.Join(t.TempDir(), "patch")
	fixture.Write(t, patch, diff)
	fixture.Run(t, dir, "git", "apply", patch)
	for _, name := range []string{"main.go", "gameobject.go", "go.mod"} {
		assert.Equal(t, fixture.Read(t, w.Root, name), fixture.Read(t, dir, name))
	}

	// The library, which the diff leaves out, can be added afterwards.
	patched := open(t, dir)
	require.NoError(t, errors.Join(patched.RequireMolt(), patched.TrimMolt(), patched.Apply(t.Context())))
	assert.Equal(t, fixture.Files(t, w.Root), fixture.Files(t, dir))
}

func TestHeadHasItsSubmodules(t *testing.T) {
	dir := fixture.Folder(t, plainGame)
	fixture.Commit(t, filepath.Join(dir, "assets"))
	fixture.Commit(t, dir)
	require.Contains(t, fixture.Run(t, dir, "git", "ls-files", "--stage", "assets"), "160000")
	head, err := workspace.CheckOutHead(t.Context(), dir, t.TempDir())
	require.NoError(t, err)
	assert.Equal(t, "###\n", fixture.Read(t, head, "assets/map.txt"))
}

func TestExportNeedsAnEmptyFolder(t *testing.T) {
	dir := fixture.Folder(t, plainGame)
	w := open(t, dir)
	require.ErrorContains(t, w.Export(dir), "is not empty")
	require.ErrorContains(t, w.Export(filepath.Join(dir, "main.go")), "not a directory")

	empty := t.TempDir()
	require.NoError(t, w.Export(empty))
	assert.Equal(t, fixture.Files(t, dir), fixture.Files(t, empty))
}

func TestAFailedExportLeavesNoFolders(t *testing.T) {
	w, parent := open(t, fixture.Folder(t, plainGame)), t.TempDir()
	require.NoError(t, os.RemoveAll(w.Root))
	require.Error(t, w.Export(filepath.Join(parent, "a/b/c")))
	entries, err := os.ReadDir(parent)
	require.NoError(t, err)
	assert.Empty(t, entries)
}

func TestApplyReplacesOnlyWhatGitHoldsUnchanged(t *testing.T) {
	touch := func(t *testing.T, dir string) {
		fixture.Write(t, filepath.Join(dir, "main.go"), "package main\n\nfunc main() {} // mine\n")
	}
	git := func(args ...string) func(*testing.T, string) {
		return func(t *testing.T, dir string) { fixture.Run(t, dir, "git", args...) }
	}
	commit := func(t *testing.T, dir string) { fixture.Commit(t, dir) }
	const unheld = "uncommitted changes in main.go;"
	for name, c := range map[string]struct {
		steps []func(*testing.T, string)
		want  string
	}{
		"no repository":     {nil, "is not in a git repository"},
		"edited":            {[]func(*testing.T, string){commit, touch}, unheld},
		"staged":            {[]func(*testing.T, string){commit, touch, git("add", ".")}, unheld},
		"untracked":         {[]func(*testing.T, string){commit, git("rm", "--cached", "main.go")}, unheld},
		"assumed unchanged": {[]func(*testing.T, string){commit, git("update-index", "--assume-unchanged", "main.go"), touch}, unheld},
	} {
		t.Run(name, func(t *testing.T) {
			dir := fixture.Folder(t, plainGame)
			for _, step := range c.steps {
				step(t, dir)
			}
			before := fixture.Files(t, dir)
			w := open(t, dir)
			editMain(t, w)
			err := w.Apply(t.Context())
			require.ErrorAs(t, err, new(*workspace.UnsafeError))
			require.ErrorContains(t, err, c.want)
			assert.Equal(t, before, fixture.Files(t, dir))
		})
	}

	t.Run("edited meanwhile", func(t *testing.T) {
		dir := fixture.Folder(t, plainGame)
		w := open(t, dir)
		editMain(t, w)
		touch(t, dir)
		commit(t, dir)
		assert.ErrorContains(t, w.Apply(t.Context()), "main.go changed while molt was working")
	})
	t.Run("another file edited", func(t *testing.T) {
		dir := fixture.Folder(t, plainGame)
		commit(t, dir)
		touch(t, filepath.Join(dir, "cmd/editor"))
		w := open(t, dir)
		editMain(t, w)
		require.NoError(t, w.Apply(t.Context()))
		assert.Equal(t, fixture.Files(t, w.Root), fixture.Files(t, dir))
	})
}
