package oldgo_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/oldgo"
)

// keep returns what Keep changes in the game, by name.
func keep(t *testing.T, dir, goVersion string) map[string]string {
	t.Helper()
	prog, err := load.Game(t.Context(), load.Config{Dir: dir, Package: "example.com/old"})
	require.NoError(t, err)
	files, err := oldgo.Keep(prog, goVersion)
	require.NoError(t, err)
	changed := map[string]string{}
	for file, text := range files {
		name, err := filepath.Rel(dir, file)
		require.NoError(t, err)
		changed[filepath.ToSlash(name)] = string(text)
	}
	return changed
}

func TestLoopsKeepTheirMeaning(t *testing.T) {
	dir := fixture.Folder(t, fixture.Read(t, "testdata/loops.txtar"))
	play := func() string { return fixture.Run(t, dir, "go", "run", "-tags", "extra", ".") }
	before := play()
	fixture.Write(t, filepath.Join(dir, "go.mod"), "module example.com/old\n\ngo 1.23\n")
	require.NotEqual(t, before, play())
	assert.Empty(t, keep(t, dir, "1.22.0"))

	how := map[string]string{}
	for name, text := range keep(t, dir, "1.19") {
		fixture.Write(t, filepath.Join(dir, name), text)
		how[name], _, _ = strings.Cut(text, "\n")
	}
	assert.Equal(t, before, play())
	assert.Equal(t, map[string]string{
		"shared.go":     "package main",
		"names.go":      "package main",
		"main_test.go":  "package main",
		"hidden.go":     "//go:build go1.21",
		"jumps.go":      "//go:build go1.21",
		"unwritable.go": "//go:build go1.21 && !plan9",
		"extra.go":      "//go:build go1.21 && (extra || other)",
		"web/web_js.go": "//go:build go1.21",
	}, how)
	assert.Contains(t, fixture.Read(t, dir, "main_test.go"), "\tvar name string\n\tfor _, name = range")
	assert.Empty(t, keep(t, dir, "1.19"), "a second run")
}

func TestFilesStayAsWindowsSavedThem(t *testing.T) {
	dir := fixture.Folder(t, fixture.Read(t, "testdata/loops.txtar"))
	want := keep(t, dir, "1.19")
	asOnWindows := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
	for name, text := range want {
		want[name] = asOnWindows(text)
		fixture.Write(t, filepath.Join(dir, name), asOnWindows(fixture.Read(t, dir, name)))
	}
	assert.Equal(t, want, keep(t, dir, "1.19"))
}
