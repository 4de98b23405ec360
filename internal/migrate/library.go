package migrate

import (
	"context"
	"fmt"

	"github.com/molt/molt/internal/workspace"
)

// Library gives the module in dir the packages of molt that it imports, in
// place, and returns the files that this changed.
func Library(ctx context.Context, dir string) ([]workspace.Change, error) {
	ws, err := workspace.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer ws.Close()
	if err := ws.RequireMolt(); err != nil {
		return nil, err
	}
	if err := ws.TrimMolt(); err != nil {
		return nil, err
	}
	changes, err := ws.Changes()
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	if err := ws.KeepOldLoops(ctx); err != nil {
		return nil, err
	}
	if err = ws.Finish(ctx); err == nil {
		err = ws.Apply(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("nothing was written: %w", err)
	}
	return ws.Changes()
}
