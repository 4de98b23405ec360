package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/otiai10/copy"
)

// sharedSize is the size from which a scratch copy takes an asset as a hard link.
const sharedSize = 256 << 10

// ownPrefix opens the names of the folders that molt keeps among a user's files while it writes.
const ownPrefix = ".molt-"

// A copier copies folders without their git data, and makes the copies writable. No symbolic link in a
// copy leads out of it.
type copier struct {
	// shareAssets links large assets where the file system allows, so nothing may write to those.
	shareAssets bool
	// unreadable are the files and folders that were left out for want of permission.
	unreadable []string
}

func (c *copier) tree(from, to string) error {
	from, err := filepath.EvalSymlinks(from)
	if err != nil {
		return err
	}
	return c.linked(from, to, nil)
}

// entry copies one file or folder, and a symbolic link as a link to the same place.
func (c *copier) entry(from, to string) error {
	if target, err := os.Readlink(from); err == nil {
		return os.Symlink(target, to)
	}
	return c.tree(from, to)
}

// linked copies from, which was reached by links out of the outer folders.
func (c *copier) linked(from, to string, outer []string) error {
	outer = append(outer, from)
	skip := func(info fs.FileInfo, src, dest string) (bool, error) {
		_, holdsCopy := relative(src, to) // the scratch folder may lie inside the game's
		switch {
		case info.Name() == ".git" || info.IsDir() && (holdsCopy || strings.HasPrefix(info.Name(), ownPrefix)):
			return true, nil
		case info.Mode()&fs.ModeSymlink != 0:
			return true, c.link(src, dest, outer)
		case !info.IsDir() && !info.Mode().IsRegular():
			return true, nil
		}
		return c.needsNoCopy(info, src, dest), nil
	}
	if info, err := os.Stat(from); err != nil || c.needsNoCopy(info, from, to) {
		return err
	}
	return copy.Copy(from, to, copy.Options{PermissionControl: copy.AddPermission(0o200), Skip: skip})
}

// needsNoCopy reports whether src is unreadable, or has become a hard link at dest.
func (c *copier) needsNoCopy(info fs.FileInfo, src, dest string) bool {
	probe := src
	if info.IsDir() {
		probe += string(filepath.Separator) + "." // it must be possible to enter it too
	}
	f, err := os.Open(probe)
	// Without a Go file, the rest would be another program.
	if errors.Is(err, fs.ErrPermission) && filepath.Ext(src) != ".go" {
		c.unreadable = append(c.unreadable, src)
		return true
	}
	f.Close()
	isLargeAsset := info.Mode().IsRegular() && info.Size() >= sharedSize && !isEditable(info.Name())
	return c.shareAssets && isLargeAsset && os.MkdirAll(filepath.Dir(dest), 0o777) == nil && share(info, src, dest)
}

// firstCopies maps an asset that lies on another file system to where this process has copied it.
var firstCopies sync.Map

// share makes dest a hard link to src, or else to an earlier copy of it. Without one, the caller makes it.
func share(info fs.FileInfo, src, dest string) bool {
	if os.Link(src, dest) == nil {
		return true
	}
	asset := fmt.Sprint(src, info.Size(), info.ModTime())
	if first, ok := firstCopies.Load(asset); ok && os.Link(first.(string), dest) == nil {
		return true
	}
	firstCopies.Store(asset, dest)
	return false
}

// isEditable reports whether molt or the go command may write to a file of this name.
func isEditable(name string) bool {
	return filepath.Ext(name) == ".go" || strings.HasPrefix(name, "go.") || name == filepath.Base(vendorList)
}

// link keeps a link that stays in the folder being copied, and copies what
// any other leads to. It drops one that dangles or would never end.
func (c *copier) link(link, dest string, folders []string) error {
	target, err := filepath.EvalSymlinks(link)
	if err != nil {
		return nil
	}
	if _, inside := relative(folders[len(folders)-1], target); inside {
		rel, _ := relative(filepath.Dir(link), target)
		return os.Symlink(filepath.FromSlash(rel), dest)
	}
	for _, folder := range folders {
		if _, loops := relative(target, folder); loops {
			return nil
		}
	}
	if info, err := os.Stat(target); err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return nil
	}
	return c.linked(target, dest, folders)
}
