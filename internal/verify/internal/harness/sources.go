package harness

import (
	"bytes"
	"embed"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/molt/molt/internal/verify/internal/instrument"
	"github.com/molt/molt/internal/verify/internal/patch"
)

// sources holds the probe, and the shims: files that are added to packages of
// the standard library and of the engine, and compile only there.
//
//go:embed probe all:_shims
var sources embed.FS

// probeInMolt is the import path that the probe has here, and loses in a game.
const probeInMolt = "github.com/molt/molt/internal/verify/internal/harness/probe"

// addSources lays an embedded folder over dir.
func addSources(overlay patch.Overlay, folder, dir string) error {
	return fs.WalkDir(sources, folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		src, err := sources.ReadFile(name)
		overlay[filepath.Join(dir, strings.TrimPrefix(name, folder))] = bytes.ReplaceAll(src, []byte(probeInMolt), []byte(instrument.Probe))
		return err
	})
}
