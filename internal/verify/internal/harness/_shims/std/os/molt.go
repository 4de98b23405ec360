package os

import (
	"moltprobe/pin"
	"time"
)

func moltTempName() uint64 { return pin.TempName() }

func Exit(code int) {
	pin.Exit(code)
	real_Exit(code)
}

// moltGuard runs a change, unless one of its files lies outside the scratch folder.
func moltGuard(op string, change func() error, names ...string) error {
	for _, name := range names {
		if !pin.MayWrite(name) {
			pin.Note(pin.OutsideWrite)
			return &PathError{Op: op, Path: name, Err: ErrPermission}
		}
	}
	return change()
}

func OpenFile(name string, flag int, perm FileMode) (f *File, err error) {
	if flag&(O_WRONLY|O_RDWR|O_CREATE|O_TRUNC) == 0 {
		return real_OpenFile(name, flag, perm)
	}
	err = moltGuard("open", func() (err error) { f, err = real_OpenFile(name, flag, perm); return err }, name)
	return f, err
}

// OpenRoot is refused outside, since a Root changes files by other ways.
func OpenRoot(name string) (r *Root, err error) {
	err = moltGuard("open", func() (err error) { r, err = real_OpenRoot(name); return err }, name)
	return r, err
}

func Mkdir(name string, perm FileMode) error {
	return moltGuard("mkdir", func() error { return real_Mkdir(name, perm) }, name)
}

func Remove(name string) error {
	return moltGuard("remove", func() error { return real_Remove(name) }, name)
}

func RemoveAll(name string) error {
	return moltGuard("remove", func() error { return real_RemoveAll(name) }, name)
}

func Rename(from, to string) error {
	return moltGuard("rename", func() error { return real_Rename(from, to) }, from, to)
}

func Link(from, to string) error {
	return moltGuard("link", func() error { return real_Link(from, to) }, from, to)
}

func Symlink(from, to string) error {
	return moltGuard("symlink", func() error { return real_Symlink(from, to) }, from, to)
}

func Truncate(name string, size int64) error {
	return moltGuard("truncate", func() error { return real_Truncate(name, size) }, name)
}

func Chmod(name string, mode FileMode) error {
	return moltGuard("chmod", func() error { return real_Chmod(name, mode) }, name)
}

func Chtimes(name string, atime, mtime time.Time) error {
	return moltGuard("chtimes", func() error { return real_Chtimes(name, atime, mtime) }, name)
}
