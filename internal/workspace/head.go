package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// CheckOutHead writes the commit that dir's repository is at into scratch, and
// returns where dir is there. It changes nothing in the repository.
func CheckOutHead(ctx context.Context, dir, scratch string) (string, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder, so it has no HEAD to compare with; name both BEFORE and AFTER", dir)
	}
	out, err := run(ctx, dir, nil, "git", "rev-parse", "--show-toplevel", "--show-prefix", "HEAD")
	if err != nil {
		return "", fmt.Errorf("%s has no HEAD to compare with; commit it, or name both BEFORE and AFTER (%w)", dir, err)
	}
	lines := strings.Split(string(out), "\n")
	top, prefix, head := lines[0], lines[1], filepath.Join(scratch, "HEAD")

	index := append(os.Environ(), "GIT_INDEX_FILE="+filepath.Join(scratch, "index"))
	if _, err := run(ctx, top, index, "git", "read-tree", "HEAD"); err != nil {
		return "", err
	}
	if _, err := run(ctx, top, index, "git", "checkout-index", "--all", "--ignore-skip-worktree-bits", "--prefix="+head+"/"); err != nil {
		return "", err
	}
	if err := copySubmodules(ctx, top, index, head); err != nil {
		return "", err
	}
	if !exists(filepath.Join(head, prefix)) {
		return "", fmt.Errorf("git's HEAD does not have %s; commit it, or name both BEFORE and AFTER", dir)
	}
	return filepath.Join(head, prefix), copyIgnored(ctx, top, moduleOf(top, prefix), head)
}

// moduleOf returns the folder, within the repository at top, of the module that holds dir.
func moduleOf(top, dir string) string {
	for dir = filepath.Clean(dir); dir != "."; dir = filepath.Dir(dir) {
		if exists(filepath.Join(top, dir, "go.mod")) {
			break
		}
	}
	return dir
}

// copySubmodules fills the empty folders that git writes for submodules, from the working tree.
func copySubmodules(ctx context.Context, top string, index []string, head string) error {
	const submoduleMode = "160000 "
	out, err := run(ctx, top, index, "git", "ls-files", "-z", "--stage")
	for entry := range gitEntries(out) {
		if _, name, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, submoduleMode) && exists(filepath.Join(top, name)) && err == nil {
			err = (&copier{shareAssets: true}).tree(filepath.Join(top, name), filepath.Join(head, name))
		}
	}
	return err
}

// copyIgnored gives HEAD the module's files that git ignores, such as large assets.
func copyIgnored(ctx context.Context, top, module, head string) error {
	out, err := run(ctx, filepath.Join(top, module), nil, "git", "ls-files", "-z", "--others", "--ignored", "--exclude-standard")
	for name := range gitEntries(out) {
		if to := filepath.Join(head, module, name); !exists(to) && err == nil {
			err = errors.Join(os.MkdirAll(filepath.Dir(to), 0o777), (&copier{shareAssets: true}).entry(filepath.Join(top, module, name), to))
		}
	}
	return err
}
