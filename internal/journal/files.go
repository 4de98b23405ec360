package journal

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// replace gives one file a new content in one step. Nil data removes it.
func (w writer) replace(name string, data []byte) error {
	next := w.own("next")
	if err := errors.Join(removeIfThere(next), w.stage(next, name, data)); err != nil {
		return err
	}
	return w.install(next, name, data == nil)
}

// stage writes to the disk, with the permissions of the named file, what is to take its place.
func (w writer) stage(staged, name string, data []byte) error {
	w.step()
	f, err := os.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old, err := os.Stat(w.path(name)); err == nil {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Sync(), f.Close())
}

// install moves a staged file into place, or removes both.
func (w writer) install(staged, name string, remove bool) error {
	w.step()
	file := w.path(name)
	if remove {
		if err := removeIfThere(file); err != nil {
			return err
		}
		w.removeEmptyFolders(name)
		return os.Remove(staged)
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	w.step()
	return os.Rename(staged, file)
}

func (w writer) removeEmptyFolders(name string) {
	for dir := path.Dir(name); dir != "." && filepath.IsLocal(dir); dir = path.Dir(dir) {
		if info, err := os.Lstat(w.path(dir)); err == nil && info.IsDir() {
			_ = os.Remove(w.path(dir)) // it fails on one that holds something
		}
	}
}

func removeIfThere(file string) error {
	if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// ThroughLink reports whether writing to file, an absolute path, would follow a symbolic link.
func ThroughLink(file string) bool {
	for _, err := os.Lstat(file); err != nil && file != filepath.Dir(file); _, err = os.Lstat(file) {
		file = filepath.Dir(file)
	}
	resolved, err := filepath.EvalSymlinks(file)
	return err != nil || resolved != file
}
