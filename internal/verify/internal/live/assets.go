package live

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/otiai10/copy"

	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

// Assets holds one copy of each of the games' large files, to which every run
// gets a hard link. The probe copies a file before a game changes it, and what
// gets past the probe cannot reach the original.
type Assets struct {
	mu     sync.Mutex
	dir    string
	copies map[int64][]asset // by size
	count  int
}

type asset struct {
	original fs.FileInfo
	copy     string
}

// NewAssets keeps its copies in dir, which the caller must remove.
func NewAssets(dir string) *Assets { return &Assets{dir: dir, copies: map[int64][]asset{}} }

// provide gives a run the files of a game.
func (a *Assets) provide(from, to string) error {
	return copy.Copy(from, to, copy.Options{Skip: func(info fs.FileInfo, src, dest string) (bool, error) {
		if !info.Mode().IsRegular() || info.Size() < wire.SharedSize {
			return src == filepath.Join(from, "vendor"), nil
		}
		shared, err := a.copyOf(src, info)
		// Where there are no hard links, the file is copied.
		return err == nil && os.Link(shared, dest) == nil, err
	}})
}

func (a *Assets) copyOf(file string, info fs.FileInfo) (string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	known := a.copies[info.Size()]
	if i := slices.IndexFunc(known, func(k asset) bool { return os.SameFile(k.original, info) }); i >= 0 {
		return known[i].copy, nil
	}
	a.count++
	name := filepath.Join(a.dir, "asset"+strconv.Itoa(a.count))
	a.copies[info.Size()] = append(known, asset{info, name})
	return name, copy.Copy(file, name, copy.Options{PermissionControl: copy.AddPermission(0o200)})
}
