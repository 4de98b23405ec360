package probe

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/molt/molt/internal/verify/internal/harness/probe/mix"
	"github.com/molt/molt/internal/verify/internal/harness/probe/pin"
	"github.com/molt/molt/internal/verify/internal/harness/probe/state"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

// A file of up to textLimit is reported by its content, and a larger one by its hash.
// From largeFile on, that waits for a frame that is read thoroughly.
const textLimit, largeFile = 64 << 10, 1 << 20

// What stands for the content of a file that is not there, and of a folder.
const absent, folder = "(no file)", "(a folder)"

var files = struct {
	sync.Mutex
	own   []os.FileInfo     // those that the run has made or copied
	paths map[string]string // the full path, by the name under which the game opened it
	dirty map[string]bool   // the full paths that have changed since they were reported
}{paths: map[string]string{}, dirty: map[string]bool{}}

// locate returns a file's real path, and whether it lies in the scratch folder.
func locate(name string) (file string, inside bool) {
	file, err := filepath.Abs(name)
	if err != nil {
		return "", false
	}
	file = resolve(file)
	rel, err := filepath.Rel(config.Sandbox, file)
	return file, err == nil && filepath.IsLocal(rel)
}

// resolve follows the links in a path, of which the end need not exist.
func resolve(file string) string {
	if resolved, err := filepath.EvalSymlinks(file); err == nil {
		return resolved
	}
	if dir := filepath.Dir(file); dir != file {
		return filepath.Join(resolve(dir), filepath.Base(file))
	}
	return file
}

// mayChange keeps the game's changes inside its scratch folder. The assets there
// are hard links that other runs share, so it first gives the run a copy of its own.
func mayChange(name string, how pin.Change) bool {
	file, inside := locate(name)
	if !inside {
		return slices.Contains([]string{os.DevNull, "/dev/stdout", "/dev/stderr"}, name)
	}
	start := absent
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		start = folder
	} else if err == nil {
		start = "(as it was)"
	}
	effects.assume(wire.File, shortName(file), start)
	return how == pin.ByName || owns(file) || unshare(file) == nil
}

func owns(name string) bool {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() < wire.SharedSize {
		return true
	}
	files.Lock()
	defer files.Unlock()
	return slices.ContainsFunc(files.own, func(own os.FileInfo) bool { return os.SameFile(own, info) })
}

func unshare(file string) error {
	shared, err := os.Open(file)
	if err != nil {
		return err
	}
	defer shared.Close()
	info, err := shared.Stat()
	if err != nil {
		return err
	}
	copied, err := os.OpenFile(file+".molt-copy", os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode())
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, shared)
	if err := errors.Join(err, copied.Close(), shared.Close()); err != nil {
		return err
	}
	return os.Rename(copied.Name(), file)
}

func changed(name string, how pin.Change) {
	file, inside := locate(name)
	if !inside {
		return
	}
	info, err := os.Stat(file)
	files.Lock()
	defer files.Unlock()
	files.paths[name], files.dirty[file] = file, true
	if err == nil && how == pin.InPlace && !slices.ContainsFunc(files.own, func(own os.FileInfo) bool { return os.SameFile(own, info) }) {
		files.own = append(files.own, info)
	}
}

func wrote(name string) {
	files.Lock()
	defer files.Unlock()
	if file, ok := files.paths[name]; ok {
		files.dirty[file] = true
	}
}

// describeFiles notes what the files that have changed now hold.
func describeFiles(thorough bool) {
	files.Lock()
	defer files.Unlock()
	for file := range files.dirty {
		content := absent
		if info, err := os.Stat(file); err == nil && info.IsDir() {
			content = folder
		} else if err == nil && info.Size() >= largeFile && !thorough {
			continue
		} else if data, err := os.ReadFile(file); err == nil && len(data) > textLimit {
			content = fmt.Sprintf("%d bytes #%x", len(data), mix.Bytes(data))
		} else if err == nil {
			content = strings.ReplaceAll(string(data), config.Sandbox, state.SandboxName)
		}
		effects.set(wire.File, shortName(file), content)
		delete(files.dirty, file)
	}
}

func shortName(file string) string {
	name, _ := filepath.Rel(config.Sandbox, file)
	return strings.TrimPrefix(filepath.ToSlash(name), "game/")
}
