// Package journal changes several files as one step.
//
// New contents are written to a folder beside the files, then a journal of the old ones, and only then is
// each file renamed into place. So no file is ever cut short, another hard link to it keeps its content,
// and after a kill [Recover] puts back what was there.
package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gofrs/flock"
)

// Folder lies among the files while they are being written.
const Folder = ".molt-writing"

const version = 1

// A Change is one file's old and new content.
type Change struct {
	// Name is the file's slash-separated path.
	Name string
	// Before is nil for a new file, and After for a removed one.
	Before, After []byte
}

// record is the journal's format on disk.
type record struct {
	Version int
	Changes []Change
}

// A writer changes the files beneath root.
type writer struct {
	root string
	// step is called before each operation on the disk, for a test to stop there.
	step func()
}

// Write makes the changes beneath root: all of them or, if it returns an error, none.
func Write(root string, changes []Change) error {
	return writer{root, func() {}}.write(changes)
}

func (w writer) write(changes []Change) error {
	if len(changes) == 0 {
		return nil
	}
	if err := os.Mkdir(w.own(""), 0o777); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("another molt is writing in %s", w.root)
	} else if err != nil {
		return err
	}
	var failure error
	err := w.locked(func() error {
		if failure = w.commit(changes); failure == nil {
			return nil
		}
		_, err := w.undo()
		return err
	})
	return errors.Join(failure, err)
}

func (w writer) commit(changes []Change) error {
	for i, c := range changes {
		if err := w.stage(w.staged(i), c.Name, c.After); err != nil {
			return err
		}
	}
	journal, err := json.Marshal(record{version, changes})
	if err == nil {
		err = w.replace(Folder+"/journal.json", journal)
	}
	for i, c := range changes {
		if err == nil {
			err = w.install(w.staged(i), c.Name, c.After == nil)
		}
	}
	return err
}

// Recover undoes a [Write] beneath root that was killed, and reports whether there was one to undo. It
// waits for one that is still running.
func Recover(root string) (undone bool, err error) {
	w := writer{root, func() {}}
	if info, err := os.Lstat(w.own("")); err != nil || !info.IsDir() {
		return false, nil
	}
	err = w.locked(func() (err error) {
		undone, err = w.undo()
		return err
	})
	return undone, err
}

// locked runs work while no other molt can, and then removes the journal's folder unless work failed.
// The system releases the lock of a process that is killed.
func (w writer) locked(work func() error) error {
	lock := flock.New(w.own("lock"))
	if err := lock.Lock(); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("another molt was writing in %s; try again", w.root)
	}
	// Any other error is a file system without locks, where writing is still right for one molt at a time.
	err := work()
	if err == nil {
		// The journal goes first: without it, what is left of the folder means nothing.
		err = removeIfThere(w.own("journal.json"))
	}
	if err = errors.Join(err, lock.Close()); err != nil {
		return err
	}
	return os.RemoveAll(w.own(""))
}

// undo puts back the old contents, if the journal is of a write that began and did not end.
func (w writer) undo() (bool, error) {
	changes, err := w.read()
	if err != nil || len(changes) == 0 {
		return false, err
	}
	if _, err := os.Lstat(w.staged(len(changes) - 1)); err != nil {
		return false, nil // the last file is in place
	}
	var written []Change
	var edited []string
	for i, c := range changes {
		if _, err := os.Lstat(w.staged(i)); err == nil && c.After != nil {
			continue // its turn never came
		}
		switch now, _ := os.ReadFile(w.path(c.Name)); {
		case Same(now, c.After):
			written = append(written, c)
		case !Same(now, c.Before):
			edited = append(edited, c.Name)
		}
	}
	if len(edited) > 0 {
		return false, fmt.Errorf("molt was stopped while it wrote in %s, and cannot undo that without losing later edits to %s; "+
			"restore those files with git, or delete %s there to keep everything as it is", w.root, strings.Join(edited, ", "), Folder)
	}
	for _, c := range written {
		if err := w.replace(c.Name, c.Before); err != nil {
			return false, err
		}
	}
	for _, c := range changes {
		w.removeEmptyFolders(c.Name)
	}
	return true, nil
}

func (w writer) read() ([]Change, error) {
	file := w.own("journal.json")
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var r record
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	if err == nil && r.Version != version {
		err = fmt.Errorf("it has version %d, and this molt reads %d", r.Version, version)
	}
	for _, c := range r.Changes {
		// A journal can arrive with a download. Of what lies above a module, molt writes only its go.work.
		isGoWork := filepath.Ext(c.Name) == ".work"
		if !filepath.IsLocal(c.Name) && !isGoWork || ThroughLink(w.path(c.Name)) {
			err = fmt.Errorf("%s is not one of the game's files", c.Name)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot undo the write that %s records: %w; delete its folder to keep everything as it is", file, err)
	}
	return r.Changes, nil
}

// Same compares contents, of which nil is a file that does not exist.
func Same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

func (w writer) path(name string) string { return filepath.Join(w.root, filepath.FromSlash(name)) }
func (w writer) own(name string) string  { return filepath.Join(w.root, Folder, name) }
func (w writer) staged(i int) string     { return w.own(strconv.Itoa(i)) }
