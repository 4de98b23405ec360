package workspace

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/molt/molt/internal/lines"
)

const (
	vendorList      = "vendor/modules.txt"
	vendoredLibrary = "vendor/" + libraryModule
)

func (w *Workspace) vendored() bool { return exists(w.path(vendorList)) }

// vendorLibrary does for the library what "go mod vendor" would. That command
// needs the network, and undoes any patch that the owner has made to a dependency.
func (w *Workspace) vendorLibrary(library snapshot) error {
	files := maps.Clone(library)
	delete(files, "go.mod")
	if err := w.replaceFolder(vendoredLibrary, files); err != nil {
		return err
	}
	entry := fmt.Sprintf("# %s %s => ./%s\n## explicit; go %s\n", libraryModule, zeroVersion(libraryModule), libraryDir, libraryGo)
	for _, dir := range packagesIn(files) {
		entry += libraryModule + "/" + dir + "\n"
	}
	return w.editFile(vendorList, func(list []byte) []byte {
		entries := slices.DeleteFunc(vendorEntries(string(list)), func(e string) bool {
			return strings.HasPrefix(e, "# "+libraryModule+" ")
		})
		// Modules stand in order, and then the replacements that name no version.
		at := slices.IndexFunc(entries, func(e string) bool { return e > entry || strings.Fields(e + " . .")[2] == "=>" })
		if at < 0 {
			at = len(entries)
		}
		entries = append(slices.Insert(entries, at, entry), fmt.Sprintf("# %s => ./%s\n", libraryModule, libraryDir))
		return lines.EndingLike(list, []byte(strings.Join(entries, "")))
	})
}

// vendorEntries splits a vendor list before each line that names a module.
func vendorEntries(list string) []string {
	var entries []string
	for line := range strings.Lines(list) {
		if len(entries) == 0 || strings.HasPrefix(line, "# ") {
			entries = append(entries, "")
		}
		entries[len(entries)-1] += line
	}
	return entries
}
