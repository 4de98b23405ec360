package workspace

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/molt/molt/internal/lines"
)

// sumsFile lists the files of a copy of the library as molt wrote them, to tell them from the owner's.
const (
	sumsFile    = "molt.sum"
	sumsHeading = "# Version 1. What molt wrote here; it replaces no other file.\n"
)

// unlistedSums stands in for the list in a copy from before there was one.
//
//go:embed unlisted.sum
var unlistedSums []byte

// sumOf returns a file's line in the list. Git may change line endings, so they do not count.
func sumOf(name string, data []byte) string {
	return fmt.Sprintf("%.8x %s\n", sha256.Sum256(lines.EndingLike(nil, data)), name)
}

func sumsOf(files snapshot) []byte {
	sums := []byte(sumsHeading)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		sums = append(sums, sumOf(name, files[name])...)
	}
	return sums
}

// isHidden reports whether a file is such as a file manager or an editor leaves about. Those stay.
func isHidden(name string) bool { return strings.HasPrefix(path.Base(name), ".") }

// checkLibraryIsMolts refuses to lose a file that the owner has added to the library's copy, or edited there.
func (w *Workspace) checkLibraryIsMolts() error {
	changes, err := w.edits()
	if err != nil {
		return err
	}
	list := w.opened[path.Join(libraryDir, sumsFile)]
	if list == nil {
		list = unlistedSums
	}
	sums := lines.Split(lines.EndingLike(nil, list))
	var owners []string
	for _, c := range changes {
		name := strings.TrimPrefix(strings.TrimPrefix(c.Name, libraryDir+"/"), vendoredLibrary+"/")
		if c.InLibrary() && c.Before != nil && name != sumsFile && !slices.Contains(sums, sumOf(name, c.Before)) {
			owners = append(owners, c.Name)
		}
	}
	if len(owners) == 0 {
		return nil
	}
	return fmt.Errorf("molt writes its library again, and would lose these files, which it did not write as they are:\n\t%s\n"+
		"Move your work out of them, and delete them. To keep a library of your own, move it to another folder and point go.mod's replace line there",
		strings.Join(owners, "\n\t"))
}
