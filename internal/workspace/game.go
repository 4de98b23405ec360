package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
)

// OpenGame is Open for a command that needs one package. A folder with no Go files, as a
// repository's root often is, stands for the one main package beneath it.
func OpenGame(ctx context.Context, target string) (*Workspace, error) {
	w, err := Open(ctx, target)
	if err != nil {
		return nil, err
	}
	if err := w.findMain(ctx, target); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func (w *Workspace) findMain(ctx context.Context, target string) error {
	if files, err := fs.Glob(os.DirFS(w.Dir()), "*.go"); err != nil || len(files) > 0 {
		return err
	}
	out, err := run(ctx, w.Dir(), w.Env, "go", "list", "-e", "-find", "-f", `{{if eq .Name "main"}}{{.ImportPath}}{{end}}`, "./...")
	if err != nil {
		return err
	}
	mains := strings.Fields(string(out))
	switch len(mains) {
	case 0:
		return fmt.Errorf("%s has no Go files, and no main package beneath it", target)
	case 1:
		w.Package = mains[0]
		return nil
	}
	for i, main := range mains {
		mains[i] = path.Join(".", strings.TrimPrefix(main, w.Package))
	}
	return fmt.Errorf("%s has several main packages beneath it; name the game's: %s", target, strings.Join(mains, ", "))
}
