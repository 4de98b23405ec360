package verify

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/otiai10/copy"
)

// checkOutHead writes the commit that dir's repository is at into scratch, and
// returns where dir is there. It changes nothing in the repository.
func checkOutHead(ctx context.Context, dir, scratch string) (string, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder, so it has no HEAD to compare with; name both BEFORE and AFTER", dir)
	}
	out, err := git(ctx, dir, nil, "rev-parse", "--show-toplevel", "--show-prefix", "HEAD")
	if err != nil {
		return "", fmt.Errorf("%s has no HEAD to compare with; commit it, or name both BEFORE and AFTER (%w)", dir, err)
	}
	lines := strings.Split(out, "\n")
	top, prefix, head := lines[0], lines[1], filepath.Join(scratch, "HEAD")

	index := []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}
	if _, err := git(ctx, top, index, "read-tree", "HEAD"); err != nil {
		return "", err
	}
	if _, err := git(ctx, top, index, "checkout-index", "--all", "--ignore-skip-worktree-bits", "--prefix="+head+"/"); err != nil {
		return "", err
	}
	if _, err := os.Stat(filepath.Join(head, prefix)); err != nil {
		return "", fmt.Errorf("git's HEAD does not have %s; commit it, or name both BEFORE and AFTER", dir)
	}
	return filepath.Join(head, prefix), copyIgnored(ctx, top, moduleOf(top, prefix), head)
}

// moduleOf returns the folder, within the repository at top, of the module that holds dir.
func moduleOf(top, dir string) string {
	for dir = filepath.Clean(dir); dir != "."; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(top, dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}

// copyIgnored gives HEAD the module's files that git ignores, such as large assets.
func copyIgnored(ctx context.Context, top, module, head string) error {
	out, err := git(ctx, filepath.Join(top, module), nil, "ls-files", "-z", "--others", "--ignored", "--exclude-standard")
	for name := range strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 }) {
		to := filepath.Join(head, module, name)
		if _, missing := os.Lstat(to); missing != nil && err == nil {
			err = copy.Copy(filepath.Join(top, module, name), to)
		}
	}
	return err
}

func git(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		reason, _, _ := strings.Cut(stderr.String(), "\n")
		return "", fmt.Errorf("git %s: %s", args[0], cmp.Or(reason, err.Error()))
	}
	return string(out), nil
}
