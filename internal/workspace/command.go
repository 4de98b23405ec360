package workspace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os/exec"
	"strings"
)

// run returns a command's output, even when it fails. A nil env inherits ours.
func run(ctx context.Context, dir string, env []string, name string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env = dir, env
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("the %s command is needed: %w", name, err)
	}
	if err != nil {
		return out, fmt.Errorf("%s %s: %s", name, args[0], cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return out, nil
}

// gitEntries splits what git prints under -z.
func gitEntries(out []byte) iter.Seq[string] {
	return strings.FieldsFuncSeq(string(out), func(r rune) bool { return r == 0 })
}

// goCommand runs the go command in Root.
func (w *Workspace) goCommand(ctx context.Context, args ...string) error {
	_, err := run(ctx, w.Root, w.Env, "go", args...)
	return err
}
