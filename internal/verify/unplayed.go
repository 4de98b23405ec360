package verify

import (
	"bytes"
	"fmt"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/workspace"
)

// This file finds the changes that are no statements, so that no count says whether they were put to the test.

// narrowed lists the integers that cannot hold in the port all that they could in the original.
func (s *session) narrowed() (found []string) {
	sizes := types.SizesFor("gc", "amd64")
	holds := func(now, old *types.Basic) bool {
		unsigned, wasUnsigned := now.Info()&types.IsUnsigned != 0, old.Info()&types.IsUnsigned != 0
		return unsigned == wasUnsigned && sizes.Sizeof(now) >= sizes.Sizeof(old) || wasUnsigned && sizes.Sizeof(now) > sizes.Sizeof(old)
	}
	for name, kinds := range s.games[diff.After].Integers {
		olds := s.games[diff.Before].Integers[name]
		for _, now := range kinds {
			if !slices.Contains(olds, now) && slices.ContainsFunc(olds, func(old *types.Basic) bool { return !holds(now, old) }) {
				found = append(found, fmt.Sprintf("%s (%s)", name, now))
			}
		}
	}
	return distinct(found)
}

// changedFiles lists the original's assets, and its source for other builds, that the port has changed or dropped.
func (s *session) changedFiles() (found []string) {
	before, after := s.games[diff.Before], s.games[diff.After]
	// What cannot be listed was not copied either.
	_ = fs.WalkDir(os.DirFS(before.Root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (name == "vendor" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case !entry.Type().IsRegular() || !mayReachPlayer(name) || slices.Contains(before.Files, name):
		case !sameContent(filepath.Join(before.Root, name), filepath.Join(after.Root, name)):
			found = append(found, name)
		}
		return nil
	})
	return found
}

func mayReachPlayer(name string) bool {
	base := path.Base(name)
	return !(workspace.Change{Name: name}).InLibrary() && !strings.HasPrefix(base, ".") && !strings.HasSuffix(base, "_test.go") &&
		!slices.Contains([]string{".md", ".mod", ".sum", ".work"}, path.Ext(base))
}

func sameContent(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA != nil || errB != nil || infoA.Size() != infoB.Size() {
		return false
	}
	if os.SameFile(infoA, infoB) {
		return true
	}
	textA, errA := os.ReadFile(a)
	textB, errB := os.ReadFile(b)
	return errA == nil && errB == nil && bytes.Equal(textA, textB)
}
