package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/otiai10/copy"
)

// copyTree copies a folder without its git data, and makes the copy writable.
// No link in the copy leads out of it, so nothing that is done to the copy can
// reach the original.
func copyTree(from, to string) error {
	from, err := filepath.EvalSymlinks(from)
	if err != nil {
		return err
	}
	return copyLinked(from, to, nil)
}

// copyLinked copies from, which was reached by links out of the outer folders.
func copyLinked(from, to string, outer []string) error {
	outer = append(outer, from)
	return copy.Copy(from, to, copy.Options{
		PermissionControl: copy.AddPermission(0o200),
		Skip: func(info fs.FileInfo, src, dest string) (bool, error) {
			switch {
			case info.Name() == ".git":
				return true, nil
			case info.Mode()&fs.ModeSymlink != 0:
				return true, copyLink(src, dest, outer)
			case info.IsDir():
				// The scratch folder may lie inside the game's.
				_, holdsCopy := relative(src, to)
				return holdsCopy, nil
			}
			return !info.Mode().IsRegular(), nil
		},
	})
}

// copyLink keeps a link that stays in the folder being copied, and copies what
// any other leads to. It drops one that dangles or would never end.
func copyLink(link, dest string, folders []string) error {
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
	return copyLinked(target, dest, folders)
}

// writeFiles writes files under dir. A nil content removes the file.
func writeFiles(dir string, files snapshot) error {
	for name, data := range files {
		if err := writeFile(filepath.Join(dir, filepath.FromSlash(name)), data); err != nil {
			return err
		}
	}
	return nil
}

// writeFile writes a file, and makes its folder. Nil data removes the file,
// and the folders that this leaves empty.
func writeFile(file string, data []byte) error {
	if data != nil {
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		return os.WriteFile(file, data, 0o666)
	}
	if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for dir := filepath.Dir(file); isEmptyFolder(dir) && os.Remove(dir) == nil; {
		dir = filepath.Dir(dir)
	}
	return nil
}

func isEmptyFolder(dir string) bool {
	info, err := os.Lstat(dir)
	entries, _ := os.ReadDir(dir)
	return err == nil && info.IsDir() && len(entries) == 0
}

// readIfThere returns nil for a file that does not exist.
func readIfThere(file string) ([]byte, error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}
