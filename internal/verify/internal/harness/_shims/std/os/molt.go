package os

import (
	"internal/filepathlite"
	"moltprobe/pin"
	"time"
)

func moltTempName() uint64 { return pin.TempName() }

func Exit(code int) {
	pin.Exit(code)
	real_Exit(code)
}

// moltGuard runs a change, unless one of its files lies outside the scratch folder.
func moltGuard(op string, how pin.Change, change func() error, names ...string) error {
	for _, name := range names {
		if !pin.MayChange(name, how) {
			pin.Note(pin.OutsideWrite)
			return &PathError{Op: op, Path: name, Err: ErrPermission}
		}
	}
	err := change()
	for _, name := range names {
		pin.Changed(name, how)
	}
	return err
}

func moltWrites(flag int) bool { return flag&(O_WRONLY|O_RDWR|O_CREATE|O_TRUNC) != 0 }

// moltLocal keeps a name from leading out of its Root. No file has the name that it gives instead.
func moltLocal(name string) string {
	if !filepathlite.IsLocal(name) {
		return "\x00"
	}
	return name
}

// moltUse is told of each call on an open file.
func moltUse(f *File, op string) error {
	switch {
	case f == nil:
	case op == "write" || op == "truncate":
		pin.Wrote(f.name)
	case (op == "chmod" || op == "chown") && !pin.Owns(f.name):
		return &PathError{Op: op, Path: f.name, Err: ErrPermission}
	}
	return nil
}

func OpenFile(name string, flag int, perm FileMode) (f *File, err error) {
	if !moltWrites(flag) {
		return real_OpenFile(name, flag, perm)
	}
	err = moltGuard("open", pin.InPlace, func() (err error) { f, err = real_OpenFile(name, flag, perm); return err }, name)
	return f, err
}

// OpenRoot is refused outside, since a Root changes files by other ways.
func OpenRoot(name string) (r *Root, err error) {
	err = moltGuard("open", pin.InPlace, func() (err error) { r, err = real_OpenRoot(name); return err }, name)
	return r, err
}

func Mkdir(name string, perm FileMode) error {
	return moltGuard("mkdir", pin.ByName, func() error { return real_Mkdir(name, perm) }, name)
}

func Remove(name string) error {
	return moltGuard("remove", pin.ByName, func() error { return real_Remove(name) }, name)
}

func RemoveAll(name string) error {
	return moltGuard("remove", pin.ByName, func() error { return real_RemoveAll(name) }, name)
}

func Rename(from, to string) error {
	return moltGuard("rename", pin.ByName, func() error { return real_Rename(from, to) }, from, to)
}

func Link(from, to string) error {
	return moltGuard("link", pin.ByName, func() error { return real_Link(from, to) }, from, to)
}

func Symlink(from, to string) error {
	return moltGuard("symlink", pin.ByName, func() error { return real_Symlink(from, to) }, from, to)
}

func Truncate(name string, size int64) error {
	return moltGuard("truncate", pin.InPlace, func() error { return real_Truncate(name, size) }, name)
}

func Chmod(name string, mode FileMode) error {
	return moltGuard("chmod", pin.InPlace, func() error { return real_Chmod(name, mode) }, name)
}

func Chown(name string, uid, gid int) error {
	return moltGuard("chown", pin.InPlace, func() error { return real_Chown(name, uid, gid) }, name)
}

func Lchown(name string, uid, gid int) error {
	return moltGuard("lchown", pin.InPlace, func() error { return real_Lchown(name, uid, gid) }, name)
}

func Chtimes(name string, atime, mtime time.Time) error {
	return moltGuard("chtimes", pin.InPlace, func() error { return real_Chtimes(name, atime, mtime) }, name)
}
