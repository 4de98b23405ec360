package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/molt/molt"
)

// A location is where the target's source lies.
type location struct {
	moduleDir string
	pkg       string // the package's folder in the module, with slashes; "." for its root
	workFile  string

	foreign bool           // the module is not the user's
	module  module.Version // of a foreign module
	replace module.Version // what the current module puts in its place, if anything
}

func (w *Workspace) locate(ctx context.Context, target string) (location, error) {
	info, err := os.Stat(target)
	switch {
	case err == nil && info.IsDir():
		return locateFolder(ctx, target)
	case err == nil:
		return location{}, fmt.Errorf("%s is a file; name its folder (%s) instead", target, filepath.Dir(target))
	case strings.Contains(target, "..."):
		return location{}, fmt.Errorf("%s is a pattern; name the folder of the game's main package", target)
	}
	importPath, version, _ := strings.Cut(target, "@")
	if build.IsLocalImport(target) || module.CheckImportPath(importPath) != nil {
		return location{}, fmt.Errorf("%s: no such folder", target)
	}
	if version == "" {
		if found, ok, err := locateImported(ctx, importPath); ok || err != nil {
			return found, err
		}
	}
	return w.download(ctx, importPath, version)
}

func locateFolder(ctx context.Context, target string) (location, error) {
	dir, err := filepath.Abs(target)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return location{}, err
	}
	out, err := run(ctx, dir, nil, "go", "env", "-json", "GOMOD", "GOWORK", "GOMODCACHE")
	if err != nil {
		return location{}, err
	}
	var env struct{ GOMOD, GOWORK, GOMODCACHE string }
	if err := json.Unmarshal(out, &env); err != nil {
		return location{}, fmt.Errorf("go env: %w", err)
	}
	if env.GOMOD == "" || env.GOMOD == os.DevNull {
		return location{}, fmt.Errorf("%s is not in a Go module; run \"go mod init\" and \"go mod tidy\" there", target)
	}
	found := location{moduleDir: filepath.Dir(env.GOMOD)}
	found.pkg, _ = relative(found.moduleDir, dir)
	if env.GOWORK != "off" {
		found.workFile = env.GOWORK
	}
	if cached, ok := relative(env.GOMODCACHE, found.moduleDir); ok {
		escapedPath, escapedVersion, _ := strings.Cut(cached, "@")
		modulePath, pathErr := module.UnescapePath(escapedPath)
		version, versionErr := module.UnescapeVersion(escapedVersion)
		found.foreign, found.module = true, module.Version{Path: modulePath, Version: version}
		return found, errors.Join(pathErr, versionErr)
	}
	return found, nil
}

// locateImported finds a package as the module in the current folder would.
func locateImported(ctx context.Context, importPath string) (_ location, ok bool, _ error) {
	var pkg struct {
		Dir    string
		Module *struct {
			Path, Version, Dir string
			Main               bool
			Replace            *struct{ Path, Version, Dir string }
		}
	}
	// Whatever is wrong with the current module, the package may be found without it.
	out, _ := run(ctx, "", nil, "go", "list", "-e", "-find", "-mod=readonly", "-json=Dir,Module", importPath)
	if json.Unmarshal(out, &pkg) != nil || pkg.Module == nil || pkg.Dir == "" {
		return location{}, false, nil
	}
	m := pkg.Module
	if m.Main {
		found, err := locateFolder(ctx, pkg.Dir)
		return found, true, err
	}
	found := location{moduleDir: m.Dir, foreign: true, module: module.Version{Path: m.Path, Version: m.Version}}
	found.pkg, _ = relative(m.Dir, pkg.Dir)
	if r := m.Replace; r != nil {
		found.replace = module.Version{Path: r.Path, Version: r.Version}
		if r.Version == "" {
			found.replace.Path = r.Dir
		}
	}
	return found, true, nil
}

// download fetches the module that holds a package. With no version, the
// package must belong to one of molt's own dependencies.
func (w *Workspace) download(ctx context.Context, importPath, version string) (location, error) {
	candidates, err := candidateModules(importPath, version)
	if err != nil {
		return location{}, err
	}
	// With molt's go.sum, its dependencies need no checksum server.
	dir := filepath.Join(w.scratch, "download")
	if err := writeFiles(dir, snapshot{"go.mod": []byte("module download\n"), "go.sum": moltFile("go.sum")}); err != nil {
		return location{}, err
	}
	var causes []error
	for _, candidate := range candidates {
		var got struct{ Version, Dir, Error string }
		out, err := run(ctx, dir, w.Env, "go", "mod", "download", "-json", candidate.String())
		if json.Unmarshal(out, &got) == nil && got.Error != "" {
			err = errors.New(got.Error)
		}
		if err != nil {
			causes = append(causes, err)
			continue
		}
		pkg := path.Join(".", strings.TrimPrefix(importPath, candidate.Path))
		if _, err := os.Stat(filepath.Join(got.Dir, pkg)); err != nil {
			return location{}, fmt.Errorf("module %s@%s has no package %s", candidate.Path, got.Version, pkg)
		}
		candidate.Version = got.Version
		return location{moduleDir: got.Dir, pkg: pkg, foreign: true, module: candidate}, nil
	}
	return location{}, fmt.Errorf("cannot download %s: %w", importPath, errors.Join(causes...))
}

// candidateModules lists the modules that may hold a package, longest path first.
func candidateModules(importPath, version string) ([]module.Version, error) {
	own, err := modfile.ParseLax("go.mod", moltFile("go.mod"), nil)
	if err != nil {
		return nil, err
	}
	for _, required := range own.Require {
		if m := required.Mod; within(importPath, m.Path) {
			if version != "" {
				m.Version = version
			}
			return []module.Version{m}, nil
		}
	}
	if module.CheckPath(strings.Split(importPath, "/")[0]) != nil {
		return nil, fmt.Errorf("%s: no such folder", importPath)
	}
	if version == "" {
		return nil, fmt.Errorf("%[1]s is neither a folder nor a package that the current module requires; to download it, name a version: %[1]s@latest", importPath)
	}
	var candidates []module.Version
	for prefix := importPath; prefix != "."; prefix = path.Dir(prefix) {
		candidates = append(candidates, module.Version{Path: prefix, Version: version})
	}
	return candidates, nil
}

// moltFile returns one of the files at molt's root, which are always embedded.
func moltFile(name string) []byte {
	data, err := molt.Source.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return data
}

// relative returns file's slash-separated path from dir, and whether it lies in dir.
func relative(dir, file string) (string, bool) {
	rel, err := filepath.Rel(dir, file)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}
