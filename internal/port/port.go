// Package port ports a game's source to molt, one type at a time.
//
// A port goes through the packages beneath this one in turn: workspace makes a scratch copy, load
// type-checks it, passes finds the per-frame loops, effects summarises their statements, plan decides
// what may move, and rewrite makes the edits; full then removes the objects. The result is type-checked
// before anything is written.
package port

import (
	"context"
	"fmt"

	"github.com/molt/molt/internal/batch"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/oldgo"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/workspace"
)

// Stage says how far to port.
type Stage string

// The stages.
const (
	Split  Stage = "split"  // components and pure functions, with no ECS yet
	Hybrid Stage = "hybrid" // objects as before, with their steps as systems
	Full   Stage = "full"   // entities and queries, with the objects gone
)

// Options say what to port. The zero value ports every type that it can to the hybrid stage.
type Options struct {
	// Types are names such as Sprite or main.Sprite.
	Types []string
	Stage Stage
	// Frame names the function that runs each frame, where it cannot be found.
	Frame string
	// Link puts a type in the ECS even if nothing of it can be lifted.
	Link bool
	// Batch rewrites the loops that draw each object to use a sprite batch.
	Batch bool
	// BatchOnly does that, and ports no type.
	BatchOnly bool
	// Names maps names that the port would choose to those that it should use.
	Names map[string]string
}

func (o Options) check() error {
	switch o.Stage {
	case "", Hybrid, Full:
	case Split:
		if o.Link {
			return fmt.Errorf("--link puts a type in the ECS, and --stage %s stops before that", Split)
		}
	default:
		return fmt.Errorf("unknown stage %q: it is %s, %s or %s", o.Stage, Split, Hybrid, Full)
	}
	return nil
}

// Port ports the game in the workspace. A type that is left alone is a result, and not an error.
func Port(ctx context.Context, ws *workspace.Workspace, opts Options) (*report.Report, error) {
	opts.Batch = opts.Batch || opts.BatchOnly
	p, err := run(ctx, ws, opts)
	if err != nil {
		return nil, err
	}
	if opts.Batch {
		if err := p.batchDrawing(); err != nil {
			return nil, fmt.Errorf("batching the drawing: %w", err)
		}
	}
	if !p.changed {
		return p.report, nil
	}
	return p.report, p.prog.Save()
}

// Analyze reports what Port would do, with how each function uses each type's fields. It leaves
// the workspace as it was.
func Analyze(ctx context.Context, ws *workspace.Workspace, opts Options) (*report.Report, error) {
	p, err := run(ctx, ws, opts)
	if err != nil {
		return nil, err
	}
	addUses(p.first, p.report)
	return p.report, ws.TrimMolt()
}

func run(ctx context.Context, ws *workspace.Workspace, opts Options) (*porter, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	if err := ws.RequireMolt(); err != nil {
		return nil, err
	}
	extra := []string{load.ECS, load.Bridge}
	if opts.Batch {
		extra = append(extra, batch.Render, batch.Shapes)
	}
	prog, err := load.Game(ctx, load.Config{Dir: ws.Root, Package: ws.Package, Env: ws.Env, Extra: extra})
	if err != nil {
		return nil, err
	}
	if opts.Stage != Split || opts.Batch { // the others import molt, which raises the go line
		kept, err := oldgo.Keep(prog, ws.GoVersion)
		if err == nil && len(kept) > 0 {
			prog, err = prog.With(kept)
		}
		if err != nil {
			return nil, fmt.Errorf("keeping the meaning of Go %s loops: %w", ws.GoVersion, err)
		}
	}
	return port(ctx, prog, opts)
}
